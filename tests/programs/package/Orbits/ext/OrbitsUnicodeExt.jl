__precompile__(false)
module OrbitsUnicodeExt

using Orbits, Unicode

Orbits.plot(s::String, n::Int) = graphemse(s)
heavy(b::Orbits.Body{Float64}) = b.mass > 1

end
