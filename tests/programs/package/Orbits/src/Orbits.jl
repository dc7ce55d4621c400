__precompile__(false)
module Orbits

export Body, energy, total

gravity = 9.81

struct Body{T}
    mass::Real
    speed::T
end

# Each of these has a cause that no argument takes away.
energy(b::Body) = b.mass * b.speed^2 / 2
weight(b::Body) = b.mass * gravity
fall(t) = gravity * t^2 / 2
misspelt(x) = x + ofset
label(n::Int) = "orbit " + n
function counter(xs)
    count = 0
    foreach(x -> count += x, xs)
    return count
end
function distinct(xs)
    seen = Set()
    union!(seen, xs)
    return sum(x + 1 for x in seen)
end
scaled(x::Float64; by::Int, shift = 0, others...) = x * by + shfit

module Inner
halved(x::Float64) = x / tow
end

# These are only generic, or mean what they do.
abstract type Shape end
function plot end
function draw end
struct Circle <: Shape end
area(::Circle) = 3.14
total(xs) = sum(xs)
twice(f, x) = f(f(x))
sized(t::Tuple) = tagged(length(t))
tagged(n) = ntuple(identity, Val(n))
speed(b::Body) = 2 * b.speed
described(s::Shape) = perimeter(s)
drawn(x) = draw(x)
perimeter(::Int) = 0
pick(x, y) = x isa Circle ? y.name : 0
picked(x) = pick(x, 1)
either(x) = (x isa Int ? 1 : x isa Char ? "a" : x isa Bool ? 2.0 : x isa Symbol ? :a : [1]) == x
function anything(x)
    kept = Any[x]
    return kept[1] + 1
end
function position(xs::Vector{Bool})
    at::Int = findfirst(xs)
    return at
end
struct Lost <: Exception
    why
end
Base.showerror(io::IO, lost::Lost) = print(io, "lost: ", lost.why)
first_name(call::Expr) = string(call.args[1])
@generated count_fields(x) = fieldcount(x)
macro twice(ex) :($(ex.args[1]); $ex) end

# Only some types make these wrong.
bumped(x) = x - 1

end
