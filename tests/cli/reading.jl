# Types with aliases and `show` methods, and frames that lowering renames.
# capture: pull(Vec3((1.0, 2.0, 3.0)), 2.0)
# capture: inverse(Quantity{Float64,Unit{1}()}(2.0))
# capture: pick(true)
# capture: start(3)
# capture: squares((1, 2))

module Measures
    export Row, Quantity, Unit
    struct Grid{S<:Tuple,T,L}
        data::NTuple{L,T}
    end
    const Row{S,T} = Grid{Tuple{S},T,S}
    struct Unit{P} end
    Base.show(io::IO, ::Unit{P}) where {P} = print(io, "m^", P)
    struct Quantity{T,U}
        value::T
    end
end
using .Measures

struct Point{N,T}
    xs::NTuple{N,T}
end
const Vec3 = Point{3,Float64}

pull(a::Vec3, b) = Row{3,Float64}((a.xs[1], b, b))

inverse(q::Quantity{T,U}) where {T,U} = Quantity{T,negated(U)}(1 / q.value)
negated(::Unit{P}) where {P} = Unit{-P}()

struct Mesh{Cells,Faces,Edge} end
const WIDE = Dict{Symbol,Vector{Float64}}
function pick(periodic)
    a = Ref{Mesh{WIDE,WIDE,Val{:periodic}}}
    b = Ref{Mesh{WIDE,WIDE,Val{:reflecting}}}
    return periodic ? Mesh{WIDE,WIDE,Val{:periodic}}() : Mesh{WIDE,WIDE,Val{:reflecting}}()
end

function simulate(cfg; seed = 1, verbose = false, rest...)
    shifted(x) = x + seed
    return map((cfg, cfg)) do x
        verbose ? shifted(x) : x
    end
end
start(n) = simulate(n; seed = 2, verbose = n > 2)

squares(xs) = iterate(x * x for x in xs)
