# Writes types and values. Every function here starts what it writes with a space.

# The variables that enclosing binders introduced, outermost first.
const SCOPE = Any[]
# The variables that are free in the request or the answer in hand.
const FREE = Any[]
# The serials above zero in the request and the answer in hand.
const SERIALS = IdDict()

const DEEPEST_TERM = 300
const LONGEST_ANSWER = 1 << 26
const LARGEST_VALUE = 4096
const DEEPEST_VALUE = 32

@noinline put_symbol(name::Symbol)::Nothing = put(" :", escape(String(name), false))
@noinline put_string(text::String)::Nothing = put(" \"", escape(text, false))

put_term(x::Any)::Nothing = put_term(x, 0)

@noinline function put_term(x::Any, depth::Int)::Nothing
    depth > DEEPEST_TERM && error("the type is too deep to spell out")
    depth += 1
    if x isa DataType
        isempty(x.parameters) && return put(" ", name_atom(x.name))
        position(OUT) > LONGEST_ANSWER && error("the type is too long to spell out")
        put(" (", name_atom(x.name))
        put_terms(x.parameters, depth)
    elseif x === Union{}
        return put(" bottom")
    elseif x isa Union
        put(" (union")
        put_members(x, depth)
    elseif x isa UnionAll
        put(" (where")
        outside = serial_of(x.var)
        bind!(x.var, depth)
        put_term(x.body, depth)
        lazily(pop!)(SCOPE)
        serial_of(x.var) == outside || store!(SERIALS, x.var, outside)
    elseif x isa TypeVar
        level = position_in(SCOPE, x)
        level > 0 && return put(" '", level)
        position_in(FREE, x) > 0 || (choose_serial!(x); add!(FREE, x))
        put(" (var")
        put_variable(x, depth)
    elseif x isa Core.TypeofVararg
        put(" (vararg")
        put_term(isdefined(x, :T) ? x.T : Any, depth)
        isdefined(x, :N) && put_term(x.N, depth)
    else
        return put_value(x, depth)
    end
    return put(")")
end

@noinline function put_terms(terms::Core.SimpleVector, depth::Int)::Nothing
    for i in 1:length(terms)
        put_term(terms[i], depth)
    end
end

@noinline function put_members(x::Any, depth::Int)::Nothing
    x isa Union || return put_term(x, depth)
    put_members(x.a, depth)
    return put_members(x.b, depth)
end

@noinline function position_in(list::Vector{Any}, wanted::Any)::Int
    i = length(list)
    while i > 0 && item(list, i) !== wanted
        i -= 1
    end
    return i
end

@noinline function serial_of(var::TypeVar)::Int
    known = lookup(SERIALS, var)
    return known === nothing ? 0 : known::Int
end

@noinline function is_taken(list::Vector{Any}, var::TypeVar, serial::Int)::Bool
    for i in 1:length(list)
        other = item(list, i)::TypeVar
        other !== var && other.name === var.name && serial_of(other) == serial && return true
    end
    return false
end

# A variable keeps the serial that it came with, unless another in scope has that name and serial.
@noinline function choose_serial!(var::TypeVar)::Nothing
    serial = serial_of(var)
    while is_taken(SCOPE, var, serial) || is_taken(FREE, var, serial)
        serial += 1
    end
    serial == 0 || store!(SERIALS, var, serial)
    return nothing
end

@noinline function put_variable(var::TypeVar, depth::Int)::Nothing
    put_symbol(var.name)
    put(" ", serial_of(var))
    put_term(var.lb, depth)
    return put_term(var.ub, depth)
end

@noinline function bind!(var::TypeVar, depth::Int)::Nothing
    choose_serial!(var)
    put_variable(var, depth)
    add!(SCOPE, var)
    return nothing
end

# Lists the outer variables of `type`, which stay in scope for the rest of the answer.
@noinline function put_binders(type::Any)::Nothing
    put(" (vars")
    while type isa UnionAll
        bind!(type.var, 0)
        type = type.body
    end
    return put(")")
end

@noinline function put_value(x::Any, depth::Int)::Nothing
    x isa Int && return put(" ", x)
    x isa Bool && return put(x ? " true" : " false")
    x === nothing && return put(" nothing")
    x isa Module && return put(" @", module_atom(x))
    x isa Symbol && is_spellable(String(x)) && return put_symbol(x)
    x isa String && sizeof(x) <= 1 << 16 && !is_private(x) && return put_string(x)
    type = typeof(x)
    if x isa Core.TypeName
        put(" (typename ", name_atom(x))
    elseif x isa Core.IntrinsicFunction
        put(" (intrinsic")
        put_symbol(nameof(x))
    elseif x isa Core.SimpleVector && lazily(Session.is_filled)(x)::Bool
        put(" (svec")
        put_terms(x, depth)
    elseif isprimitivetype(type) && Core.sizeof(type) <= 16
        put(" (bits")
        put_term(type, depth)
        put_bits(x)
    elseif is_plain_struct(x) && room_after(x, LARGEST_VALUE, 0) >= 0
        put(" (struct")
        put_term(type, depth)
        for i in 1:nfields(x)
            isdefined(x, i) && put_term(getfield(x, i), depth)
        end
    else
        put(" (object")
        put_term(type, depth)
        put(" ", number(x))
    end
    return put(")")
end

@noinline is_spellable(name::String)::Bool =
    (lazily(isascii)(name)::Bool || lazily(Session.is_unicode)(name)::Bool) && !is_private(name)

@noinline function put_bits(x::Any)::Nothing
    data = ccall(:jl_value_ptr, Ptr{UInt8}, (Any,), x)
    put(" #")
    for i in Core.sizeof(x):-1:1
        put(hex(unsafe_load(data, i)))
    end
    return nothing
end

# Whether `x` is an immutable struct that can be rebuilt from a prefix of its fields.
@noinline function is_plain_struct(x::Any)::Bool
    (ismutable(x) || isprimitivetype(typeof(x)) || x isa Core.OpaqueClosure) && return false
    for i in 2:nfields(x)
        isdefined(x, i) && !isdefined(x, i - 1) && return false
    end
    return true
end

# What is left of `room` once `x` is spelled out: negative when it does not fit.
@noinline function room_after(x::Any, room::Int, depth::Int)::Int
    depth > DEEPEST_VALUE && return -1
    (x isa Type || !is_plain_struct(x)) && return room - 1
    for i in 1:nfields(x)
        room < 0 && break
        isdefined(x, i) && (room = room_after(getfield(x, i), room, depth + 1))
    end
    return room - 1
end
