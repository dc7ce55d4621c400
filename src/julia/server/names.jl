# The atoms of the fact grammar, and the tables that turn names and numbers back into objects.
#
# The server is compiled anew at each start, at some milliseconds a function. So it specializes on
# nothing, inlines little, and keeps to the methods for which Julia ships compiled code. It also
# does without docstrings and every macro but `@noinline`, since Julia compiles each macro at its
# first use: the lines below are what `@nospecialize` and `@compiler_options` expand to. What runs
# less than some hundred times is not compiled at all: see `session/`.
Core.eval(Rlyeh, Expr(:meta, :nospecialize))
Core.eval(Rlyeh, Expr(:meta, :optlevel, 0))
Core.eval(Rlyeh, Expr(:meta, :max_methods, 1))

# Hides `f` from the compiler, so that it is not inlined, and is compiled only if it is reached.
lazily(f::Any)::Any = Core.compilerbarrier(:type, f)

const OUT = IOBuffer()

@noinline put(text::String)::Nothing = (write(OUT, text); nothing)
@noinline put(prefix::String, word::Any)::Nothing = (put(prefix); lazily(print)(OUT, word); nothing)
@noinline flag(word::String, isset::Bool)::Nothing = isset ? put(" ", word) : nothing

@noinline lookup(table::IdDict{Any,Any}, key::Any)::Any = get(table, key, nothing)
@noinline store!(table::IdDict{Any,Any}, key::Any, value::Any)::Any =
    (lazily(setindex!)(table, value, key); value)
@noinline add!(list::Vector{Any}, x::Any)::Int = (lazily(push!)(list, x); length(list))
@noinline item(list::Vector{Any}, at::Int)::Any = list[at]

# The caller keeps an argument alive across a call that is not inlined.
@noinline bytes(text::String, from::Int, to::Int)::String =
    unsafe_string(pointer(text) + from - 1, to - from + 1)

@noinline function hex(byte::UInt8)::String
    digits, high, low = "0123456789abcdef", byte >> 4 + 1, byte & 15 + 1
    return bytes(digits, high, high) * bytes(digits, low, low)
end

# Writes as `\xx` each byte that the grammar reserves or that is not printable ASCII.
@noinline function escape(text::String, dots::Bool)::String
    escaped, from = nothing, 1
    for i in 1:sizeof(text)
        byte = codeunit(text, i)
        plain = 0x20 < byte < 0x7e && byte != 0x28 && byte != 0x29 && byte != 0x5c
        plain && (byte != 0x2e || !dots) && continue
        from == 1 && (escaped = lazily(IOBuffer)())
        lazily(write)(escaped, string(bytes(text, from, i - 1), "\\", hex(byte)))
        from = i + 1
    end
    return from == 1 ? text : taken(escaped) * bytes(text, from, sizeof(text))
end

@noinline taken(buffer::Any)::String = lazily(String)(lazily(take!)(buffer))::String

@noinline unescape(text::String)::String =
    lazily(occursin)("\\", text)::Bool ? lazily(Session.replace_escapes)(text)::String : text

# The atom of each module and type name, and the reverse.
const ATOMS = IdDict()
const MODULES = IdDict()
const TYPE_NAMES = IdDict()

# The value of a global as the program left it, or `nothing`.
@noinline function bound(mod::Module, name::Symbol)::Any
    Base.invokelatest(isdefined, mod, name)::Bool || return nothing
    return Base.invokelatest(getglobal, mod, name)
end

@noinline function module_atom(mod::Module)::String
    known = lookup(ATOMS, mod)
    return (known === nothing ? lazily(Session.name_module!)(mod) : known)::String
end

@noinline function last_dot(atom::String)::Int
    dot = sizeof(atom)
    while dot > 0 && codeunit(atom, dot) != 0x2e
        dot -= 1
    end
    return dot
end

# What a dotted path is bound to, or `nothing`.
@noinline function resolve(atom::String)::Any
    dot = last_dot(atom)
    dot == 0 && return nothing
    parent = find_module(bytes(atom, 1, dot - 1))
    parent === nothing && return nothing
    return bound(parent::Module, Symbol(unescape(bytes(atom, dot + 1, sizeof(atom)))))
end

@noinline function find_module(atom::String)::Any
    found = lookup(MODULES, atom)
    found === nothing || return found
    found = resolve(atom)
    return found isa Module ? found : nothing
end

@noinline qualified(mod::Module, name::Symbol)::String =
    string(module_atom(mod), ".", escape(String(name), true))

# A type name's atom. Of types with one name, only the current one has no serial.
@noinline function name_atom(name::Core.TypeName)::String
    known = lookup(ATOMS, name)
    known === nothing || return known::String
    plain = qualified(name.module, name.name)
    atom, serial = plain, 0
    while (holder = find_type_name(atom)) !== nothing && holder !== name
        atom = lazily(string)(plain, "~", serial += 1)::String
    end
    store!(TYPE_NAMES, atom, name)
    return store!(ATOMS, name, atom)::String
end

@noinline function find_type_name(atom::String)::Any
    found = lookup(TYPE_NAMES, atom)
    found === nothing || return found
    found = Base.unwrap_unionall(resolve(atom))
    found isa DataType && qualified(found.name.module, found.name.name) == atom || return nothing
    return store!(TYPE_NAMES, atom, found.name)
end

# Methods and opaque objects, numbered in the order in which they were first mentioned.
const NUMBERED = Any[]
const NUMBERS = IdDict()

@noinline function number(object::Any)::Int
    known = lookup(NUMBERS, object)
    return (known === nothing ? store!(NUMBERS, object, add!(NUMBERED, object)) : known)::Int
end

# This machine's directories, which must stay out of captures.
const PRIVATE_PATHS = Any[]

@noinline function is_private(text::String)::Bool
    for i in 1:length(PRIVATE_PATHS)
        lazily(occursin)(item(PRIVATE_PATHS, i), text)::Bool && return true
    end
    return false
end
