# Edits a file under a stand-in for Revise, which takes in only what each case gives it.

module Revise
const pending = Any[]
revise(; throw) = (foreach(Main.eval, pending); empty!(pending))
const watched_files = Dict(@__DIR__() => (trackedfiles = Dict("body.jl" => 0),))
end

const FILE = joinpath(@__DIR__, "body.jl")
const TEXT = """
Base.@kwdef struct Body{T<:Real} <: Number
    "In kilograms."
    mass::Real = 1
    path::Vector{<:T}
end
macro twice(x) :(2 * \$(esc(x))) end
const SCALE = 2
const WEIGHTS = [1, 2]
limit = 1.0
function energy(b::Body)
    m = @twice b.mass
    return m * SCALE
end
heft(b) = b.mass
struct Only; global make; make() = new(); end
"""
write(FILE, TEXT)
include(FILE)
const ENERGY = only(methods(energy))
const CALL = S.hold(Tuple{typeof(heft),Body{Int}})

function edit(changes...; revised = Any[])
    write(FILE, replace(TEXT, changes...))
    append!(Revise.pending, revised)
    S.answer_revise(Any[])
    @same said() " done true"
end

lines() = [S.Rlyeh.line_now(ENERGY, line) for line in 10:12]

function notes()
    lines(), S.number(ENERGY)
    S.put_term(S.HELD[CALL])
    Base.invokelatest(S.answer_stale, S.Rlyeh.parse_request("stale" * said()))
    return [S.read_text(String(atom)) for atom in split(said())]
end

function is_noted(words, changes...; revised = Any[])
    edit(changes...; revised)
    found = notes()
    any(contains(words), found) || error("no note has `$words`: $found")
end

@same notes() []
edit("macro" => "\n# Doubles.\nmacro", "    return m * SCALE" => "\n    return m*SCALE # Joules")
@same (lines(), notes()) ([12, 13, 15], [])
S.answer_source(Any["source", string(S.number(ENERGY))])
@same first(split(said()), 2) ["12", "\"function\\20energy\\28b::Body\\29"]
edit("limit = 1.0" => "limit = 2.0", "In kilograms" => "Kilograms", "Vector{<:T}" => "Array{<:T,1}")
@same (lines(), notes()) ([10, 11, 12], [])

for change in ["::Real" => "::Float64", "<:T}" => "T}", " <: Number" => "", "path" => "way",
               "struct" => "mutable struct", "{T<:Real}" => "{T,N}", "    path::Vector{<:T}\n" => ""]
    is_noted("the struct Body that body.jl", change)
end
is_noted("the global SCALE", "SCALE = 2" => "SCALE = 2.0")
is_noted("the global WEIGHTS", "[1, 2]" => "[1.5]")
is_noted("the global limit", "limit =" => "const limit =")
is_noted("the global limit", "limit =" => "limit::Float64 =")

empty!(Revise.watched_files)
edit("macro" => "# Doubles.\nmacro")
@same (lines(), notes()) ([11, 12, 13], [])
is_noted("Revise does not track it", "m * SCALE" => "m / SCALE")
@same S.method_lines(ENERGY)[12] "    return m * SCALE"
edit()
@same notes() []
is_noted("@twice was redefined", revised = [:(macro twice(x) x end)])

if VERSION >= v"1.12-"
    is_noted("energy in body.jl still takes the earlier Body",
             revised = [:(struct Body{T}; mass::Float64; end)])
    @same fieldtype(S.HELD[CALL].parameters[2], :mass) Float64
    is_noted("has parameters now", revised = [:(struct Body{T,N}; mass::T; end)])
    is_noted("on an earlier Body", revised = [:(struct Body; mass::Int; end)])
end
