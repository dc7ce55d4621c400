# What a run did, as a flat list that later runs cannot change.
#
# Values are listed depth first. A mutable object that was there before the run is listed with its
# number, and one that is met again as a reference, so two lists are equal only if they alias alike.

struct Entry
    "The entry that holds this one, or 0."
    parent::Int
    "A root's name, a field's name or an element's index."
    label::Any
    value::Any
end

"Stands for an object whose parts follow it."
struct Header
    type::Any
    size::Any
    "Its number in the saved state, or 0."
    number::Int
    "Only for showing, since later runs may change it."
    object::Any
end

"An object that is already listed, at this entry."
struct Repeat
    entry::Int
end

"A copy of the elements of an array of plain data."
struct Block
    elements::Any
end

"`waiting` has the roots, last first."
@noinline function snapshot(waiting::Vector{Entry}, state::State)::Vector{Entry}
    entries, seen = Entry[], IdDict{Any,Any}()
    while !isempty(waiting)
        (; parent, label, value) = pop!(waiting)
        at = length(entries) + 1
        if value isa String
            # Its bytes may belong to a buffer that is about to be put back.
            value = copy_of(value)
        elseif value isa BigInt || value isa BigFloat
            value = Header(typeof(value), lazily(string)(value), 0, value)
        elseif is_composed(value)
            add_terms!(waiting, at, value)
            value = Header(typeof(value), nothing, 0, value)
        elseif ismutable(value) && (earlier = lookup(seen, value)) !== nothing
            value = Repeat(earlier::Int)
        elseif value isa TypeVar || !(value isa Atom || value isa Block || value isa Ptr ||
                                      isbits(value) && nfields(value) == 0)
            ismutable(value) && store!(seen, value, at)
            add_parts!(waiting, at, value)
            number = ismutable(value) ? lookup(state.numbers, value) : nothing
            value = Header(typeof(value), value isa Union{Array,Buffer} ? size(value) : nothing,
                           number === nothing ? 0 : number::Int, value)
        end
        push!(entries, Entry(parent, label, value))
    end
    return entries
end

"Whether an atom may hold what a run has made, such as a `TypeVar`, and so is listed by its parts."
@noinline is_composed(x::Any)::Bool =
    x isa Core.SimpleVector || x isa Core.TypeofVararg || is_open_type(x)

@noinline function add_terms!(waiting::Vector{Entry}, at::Int, x::Any)::Nothing
    if x isa DataType
        push!(waiting, Entry(at, :parameters, x.parameters), Entry(at, :name, x.name))
    elseif x isa Core.TypeofVararg
        # The engine does not tell a bare `Vararg` from `Vararg{Any}`.
        push!(waiting, Entry(at, :N, field(x, 2)), Entry(at, :T, Base.unwrapva(x)))
    elseif x isa Core.SimpleVector
        for i in length(x):-1:1
            push!(waiting, Entry(at, i, isassigned(x, i) ? x[i] : UNSET))
        end
    else
        add_parts!(waiting, at, x)
    end
    return nothing
end

"Leaves out unused space, addresses, and what only tells where or when an error arose."
@noinline function add_parts!(waiting::Vector{Entry}, at::Int, x::Any)::Nothing
    if x isa Union{Array,Buffer} && isbitstype(eltype(x))
        push!(waiting, Entry(at, nothing, Block(lazily(copy)(x))))
    elseif x isa Union{Array,Buffer,Dict,IdDict,IOBuffer}
        parts = x isa Union{Array,Buffer} ? elements(x) : lazily(live_parts)(x)::Vector{Any}
        for i in length(parts):-1:1
            push!(waiting, Entry(at, i, parts[i]))
        end
    elseif !(x isa Union{Task,IO,Base.GenericCondition} && is_external(x))
        for i in nfields(x):-1:1
            name = fieldname(typeof(x), i)
            is_incidental = ismutable(x) && field(x, i) isa Ptr && is_external(x) ||
                x isa Union{MethodError,UndefVarError} && (name === :world || name === :scope) ||
                x isa TypeError && (name === :func || name === :context) ||
                x isa BitVector && name === :dims ||
                x isa CapturedException && name === :processed_bt
            is_incidental || push!(waiting, Entry(at, name, field(x, i)))
        end
    end
    return nothing
end

live_parts(x::AbstractDict)::Vector{Any} = Any[pair for pair in x]
live_parts(x::IOBuffer)::Vector{Any} = Any[x.ptr, x.data[1:x.size]]

@noinline is_alike(a::Any, b::Any, is_rough::Bool)::Bool =
    a === b || a isa Type && b isa Type && lazily(==)(a, b)::Bool ||
    a isa Header && b isa Header && a.number == b.number && a.size === b.size && a.type == b.type ||
    is_rough && a isa AbstractFloat && typeof(a) === typeof(b) && lazily(isapprox)(a, b)::Bool ||
    a isa Base.IEEEFloat && typeof(a) === typeof(b) && lazily(isequal)(a, b)::Bool

"The index of the first element that differs, or 0."
@noinline function first_unlike(a::Block, b::Block, is_rough::Bool)::Int
    x, y = a.elements, b.elements
    bytes = lazily(sizeof)(x)::Int
    GC.@preserve x y ccall(:memcmp, Cint, (Ptr{Cvoid}, Ptr{Cvoid}, Csize_t),
                           pointer(x)::Ptr, pointer(y)::Ptr, bytes) == 0 && return 0
    for i in 1:length(x)::Int
        is_alike_throughout(x[i], y[i], is_rough) || return i
    end
    return 0
end

@noinline function is_alike_throughout(a::Any, b::Any, is_rough::Bool)::Bool
    nfields(a) == 0 && return is_alike(a, b, is_rough)
    for i in 1:nfields(a)
        is_alike_throughout(getfield(a, i), getfield(b, i), is_rough) || return false
    end
    return true
end

"""
The first entry at which two snapshots differ, or 0. Two NaNs are alike, since their bits are not
specified. With `is_rough`, so are two floats that are close.
"""
@noinline function first_unlike(a::Vector{Entry}, b::Vector{Entry}, is_rough::Bool)::Int
    for at in 1:min(length(a), length(b))
        x, y = a[at].value, b[at].value
        a[at].parent == b[at].parent && a[at].label === b[at].label || return at
        is_same = x isa Block && y isa Block ? first_unlike(x, y, is_rough) == 0 :
                  is_alike(x, y, is_rough)
        is_same || return at
    end
    return 0
end
