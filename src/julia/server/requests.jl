# Reads a request, and builds the types and values that it spells.

# The items of a line: an atom is a `String`, and a list a `Vector{Any}`.
@noinline function parse_request(line::String)::Vector{Any}
    enclosing = Any[]
    items = Any[]
    from = 1
    for i in 1:sizeof(line)+1
        byte = i > sizeof(line) ? 0x20 : codeunit(line, i)
        byte == 0x20 || byte == 0x28 || byte == 0x29 || continue
        from < i && add!(items, bytes(line, from, i - 1))
        from = i + 1
        if byte == 0x28
            add!(enclosing, items)
            items = Any[]
        elseif byte == 0x29
            add!(item(enclosing, length(enclosing))::Vector{Any}, items)
            items = lazily(pop!)(enclosing)::Vector{Any}
        end
    end
    return items
end

@noinline word(atom::Any)::Symbol = Symbol(atom::String)
@noinline after_sigil(atom::Any)::String = bytes(atom::String, 2, sizeof(atom::String))
@noinline read_text(atom::Any)::String = unescape(after_sigil(atom))
@noinline read_int(atom::Any)::Int = ccall(:atoll, Clonglong, (Ptr{UInt8},), atom::String)
@noinline read_method(atom::Any)::Method = item(NUMBERED, read_int(atom))::Method
@noinline read_wrapper(atom::Any)::Any = (find_type_name(atom::String)::Core.TypeName).wrapper

@noinline function read_atom(atom::String)::Any
    sigil = Char(codeunit(atom, 1))
    sigil == ':' && return Symbol(read_text(atom))
    sigil == '"' && return read_text(atom)
    sigil == '@' && return find_module(after_sigil(atom))::Module
    sigil == '\'' && return SCOPE[read_int(after_sigil(atom))]
    (sigil == '-' || '0' <= sigil <= '9') && return read_int(atom)
    atom === "bottom" && return Union{}
    atom === "nothing" && return nothing
    atom === "true" && return true
    atom === "false" && return false
    wrapper = read_wrapper(atom)
    return wrapper === Tuple ? Tuple{} : wrapper
end

@noinline function read_terms(items::Vector{Any}, from::Int)::Vector{Any}
    terms = Any[]
    for i in from:length(items)
        add!(terms, read_term(item(items, i)))
    end
    return terms
end

const RARE_HEADS = Any[:where, :var, :bits, :object, :typename, :intrinsic, :svec]

@noinline function read_term(x::Any)::Any
    x isa String && return read_atom(x)
    list = x::Vector{Any}
    head = word(item(list, 1))
    if head === :struct
        fields = read_terms(list, 3)
        type = read_term(item(list, 2))
        return ccall(:jl_new_structv, Any, (Any, Ptr{Any}, UInt32), type, fields, length(fields))
    end
    position_in(RARE_HEADS, head) > 0 && return lazily(Session.read_rare_term)(head, list)
    applied = head === :union ? Union : head === :vararg ? Vararg : read_wrapper(item(list, 1))
    return Core.apply_type(applied, read_terms(list, 2)...)
end

# The variables of this request, by their structure. One that is spelled twice is one object, so a
# type that an earlier fold unwrapped can be wrapped again.
const VARIABLES = IdDict()

function read_bits(type::Any, digits::String)::Any
    isprimitivetype(type) && Core.sizeof(type) <= 16 || error("not a primitive type")
    bits = UInt128(0)
    for i in 1:sizeof(digits)
        digit = codeunit(digits, i)
        bits = bits << 4 | (digit < 0x61 ? digit - 0x30 : digit - 0x57)
    end
    return ccall(:jl_new_bits, Any, (Any, Ref{UInt128}), type, bits)
end
