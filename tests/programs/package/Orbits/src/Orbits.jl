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
function unwrapped((xs,)::Ref{Any})
    kept = []
    push!(kept, xs)
    return kept[1] + 1
end
columns(all::Union{Vector{Any},Vector{AbstractVector}}) = sum(length, all; init = 0) + 1
no_columns() = columns([])
copied(all::Vector{Real}) = collect(all)[1] + 1
narrowest(n::Int) = findfirst(T -> n < typemax(T), [UInt8, UInt16, UInt32])
keys_of(names::Vector{Symbol}) = (names...,)
looked_up(from::Module, name::Symbol) = getproperty(from, name) + 1
rendered(io::IO, x) = show(io, MIME"text/x-orbit"(), x)
function rewound(source)
    source isa String || (start = position(source))
    source isa IO && seek(source, start)
end
spread(all::Vector{Body{Int}}) = hypot(all[1].mass...)
warm() = precompile(Tuple{typeof(total),Vector{<:Real}})
function doubled(terms::Vector{Expr})
    terms = reverse(terms)
    return [(terms[i], terms[i]) for i in eachindex(terms)]
end

# A field that is read again after its test is one cause, however often that happens.
mutable struct Log
    notes::Union{Nothing,Vector{String}}
    hooks::Union{Nothing,Vector{Any}}
end
note_count(log::Log) = log.notes === nothing ? 0 : length(log.notes)
last_note(log::Log) = log.notes === nothing ? "" : last(log.notes)
hooked(log::Log, x) = log.hooks[1](x)

# Only some types make these wrong.
bumped(x) = x - 1

end
