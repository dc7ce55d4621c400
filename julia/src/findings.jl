# Findings as data.

"One cause and the lines that it harms. Its properties are the fields of a finding in `check`'s JSON."
struct Finding
    fields::NamedTuple
end

Base.getproperty(finding::Finding, name::Symbol)::Any = getproperty(getfield(finding, :fields), name)
Base.propertynames(finding::Finding)::Tuple = keys(getfield(finding, :fields))
Base.:(==)(a::Finding, b::Finding)::Bool = getfield(a, :fields) == getfield(b, :fields)
Base.hash(finding::Finding, seed::UInt)::UInt = hash(getfield(finding, :fields), seed)

function Base.show(io::IO, finding::Finding)::Nothing
    cause = finding.cause
    return print(io, finding.file, ":", finding.line, ": ", finding.kind, " (", cause.kind, " ", cause.name, ")")
end

function Base.show(io::IO, ::MIME"text/plain", finding::Finding)::Nothing
    show(io, finding)
    # In a list there is room for one line.
    haskey(io, :typeinfo) && return nothing
    return print(io, "\n  ", finding.message, "\n  ", finding.cause.message, "\n  ", finding.cause.advice)
end

"""
    Rlyeh.findings(f, Tuple{Int}; options...)
    Rlyeh.findings(f, (Int,); options...)
    Rlyeh.findings(Tuple{typeof(f), Int}; options...)
    Rlyeh.findings(MyPackage; options...)

What `rlyeh check` finds in the call of `f` on arguments of these types, or in every method of a
module. The types can be left out if `f` has one method. Nothing is run. The options are those of
`check`, such as `allocations=true`.

Each finding has the fields of `check --format json` as properties, such as `kind`, `file`, `line`,
`message` and `cause.name`. What cannot be checked is an error, never an empty list.
"""
function findings(@nospecialize(f::Any), @nospecialize(types::Any = Base.default_tt(f)); options...)::Vector{Finding}
    return findings(Base.signature_type(f, types); options...)
end

function findings(@nospecialize(subject::Union{Type{<:Tuple},Module}); options...)::Vector{Finding}
    found = Finding[]
    for checked in check(subject, flags(options), true)[1], fields in checked.findings
        push!(found, Finding(fields))
    end
    return found
end
