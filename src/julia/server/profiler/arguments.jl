# A call's values, and whether running it changes them.

"A value that a loop must read anew each time, so that no call is hoisted out of the loop."
mutable struct Held{T}
    value::T
end

hold(@nospecialize(x::Any))::Held = Held{Core.Typeof(x)}(x)

function hold_all(@nospecialize(parts::Any...); keywords...)::Tuple
    isempty(keywords) && return map(hold, parts)
    return map(hold, (Core.kwcall, values(keywords), parts...))
end

"A function that evaluates the function and the arguments of a call, and holds each."
function evaluator(text::String)::Function
    call = parse_call(text)
    parts = is_head(call, :where) ? nothing : call_parts(call)
    (parts === nothing || any(is_written_type, parts)) &&
        throw(BadCall("an argument is a ::Type, and a run needs a value for each"))
    keywords = Any[part for part in parts if is_head(part, :parameters)]
    others = Any[part for part in parts if !is_head(part, :parameters)]
    return evaluate(Expr(:->, Expr(:tuple), Expr(:call, hold_all, keywords..., others...)))
end

const Storage = isdefined(Core, :Memory) ? Union{Array,Core.Memory} : Array
const Opaque = Union{Type,Module,Symbol,String,Task,Method,Core.MethodInstance}

"Comparing more objects than this would take longer than to make them again."
const MOST_OBJECTS = 1_000_000

"A hash of all that a value holds, or `nothing` if that is too much."
function fingerprint(@nospecialize(root::Any))::Union{UInt,Nothing}
    sum, seen, waiting = UInt(0), Base.IdSet{Any}(), Any[root]
    for _ in 1:MOST_OBJECTS
        isempty(waiting) && return sum
        x = pop!(waiting)
        if isbits(x) || x isa Opaque
            sum = hash(objectid(x), sum)
        elseif !ismutable(x) || !(x in seen)
            ismutable(x) && push!(seen, x)
            x isa Storage && (sum = hash(elements!(waiting, x)::UInt, sum); continue)
            for i in 1:nfields(x)
                isdefined(x, i) && push!(waiting, getfield(x, i))
            end
        end
    end
    return nothing
end

"Hashes an array of plain data. Of any other it hashes the size, and leaves the elements waiting."
function elements!(waiting::Vector{Any}, array::Storage)::UInt
    isbitstype(eltype(array)) &&
        return hash(ccall(:jl_crc32c, UInt32, (UInt32, Ptr{Cvoid}, Csize_t), 0, array, sizeof(array)))
    for i in 1:min(length(array), MOST_OBJECTS)
        isassigned(array, i) && push!(waiting, array[i])
    end
    return hash(length(array))
end
