# A library that the user has installed, and so cannot change.
__precompile__(false)
module Tables

export precision_now

struct Table
    columns::Vector{AbstractVector}
    title::Any
end
table() = Table(AbstractVector[[1.0, 2.0]], 7)
column(table::Table, index::Int) = table.columns[index]
settings() = Dict{String,Any}("steps" => 3)
const DEFAULTS = Dict{String,Any}("steps" => 4)

struct Groups end
const UNGROUPS = Ref(true)
combined() = UNGROUPS[] ? table() : Groups()

struct Tally{V}
    counts::Dict{String,V}
end
Tally{V}() where {V} = Tally(Dict{String,V}("steps" => 3))
Base.getindex(tally::Tally, key::String) = tally.counts[key]

precision_now = 0.5
tolerance() = precision_now

nest(x, n::Int) = n == 0 ? x : nest((x,), n - 1)
parsed(n::Int) = n > 0 ? n : "none"
weight_of(item) = item.weight * 2

function total(xs::Vector{Float64})
    sum = 0.0
    foreach(x -> sum += x, xs)
    return sum
end

end
