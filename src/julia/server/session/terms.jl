# The rare cases of naming, writing and reading terms.

replace_escapes(text::String)::String = unescape_string(join(split(text, '\\'), "\\x"))

# A module's dotted path. One that was replaced, or shares its name, gets `#2` and so on.
function name_module!(mod::Module)::String
    path = escape(String(nameof(mod)), false)
    parent = parentmodule(mod)
    initial = path[1]
    starts_well = 'a' <= initial <= 'z' || 'A' <= initial <= 'Z' || initial == '\\'
    if parent !== mod && mod !== Base && mod !== Core
        path = string(module_atom(parent), ".", path)
    elseif !starts_well
        path = string("\\", hex(codeunit(path, 1)), after_sigil(path))
    end
    atom, count = path, 1
    while (holder = find_module(atom)) !== nothing && holder !== mod
        atom = string(path, "#", count += 1)
    end
    store!(MODULES, atom, mod)
    return store!(ATOMS, mod, atom)
end

# Julia's own `isvalid(::String)` is slow to compile.
function is_unicode(text::String)::Bool
    for char in text
        isvalid(char) || return false
    end
    return true
end

function is_filled(x::Core.SimpleVector)::Bool
    for i in 1:length(x)
        isassigned(x, i) || return false
    end
    return true
end

function read_rare_term(head::Symbol, list::Vector{Any})::Any
    if head === :where
        add!(SCOPE, read_variable(list))
        body = read_term(list[6])
        return UnionAll(pop!(SCOPE), body)
    elseif head === :var
        var = read_variable(list)
        add!(FREE, var)
        return var
    end
    head === :bits && return read_bits(read_term(list[2]), after_sigil(list[3]))
    head === :object && return NUMBERED[read_int(list[3])]
    head === :typename && return find_type_name(list[2])::Core.TypeName
    head === :intrinsic && return getglobal(Core.Intrinsics, Symbol(read_text(list[2])))
    return Core.svec(read_terms(list, 2)...)
end

function read_variable(list::Vector{Any})::TypeVar
    name, serial = Symbol(read_text(list[2])), read_int(list[3])
    lower, upper = read_term(list[4]), read_term(list[5])
    key = Core.svec(name, serial, lower, upper)
    var = lookup(VARIABLES, key)
    var === nothing && (var = store!(VARIABLES, key, TypeVar(name, lower, upper)))
    serial == 0 || store!(SERIALS, var, serial)
    return var::TypeVar
end
