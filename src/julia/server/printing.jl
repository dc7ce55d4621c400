# Answers how a type's name is printed in `Main`, and which aliases stand for the type.

# For each module, the name and the type of each constant that Julia may print as an alias.
const ALIASES = IdDict()

@noinline function answer_naming(name::Core.TypeName)::Nothing
    own = name.wrapper <: Function ? function_name(name) : name.name
    put_prefix(name.module, own !== name.name && is_constant(name.module, own) ? own : name.name)
    home = home_of(name)
    aliases = aliases_in(home)
    for i in 1:2:length(aliases)
        alias, type = item(aliases, i)::Symbol, item(aliases, i + 1)
        last_name_in(home, type) === name || continue
        put_term(home)
        put_symbol(alias)
        put_prefix(home, alias)
        put_term(type)
    end
end

# Julia looks for an alias only in the module that defines the type.
@noinline home_of(name::Core.TypeName)::Module = name.module === Core ? Base : name.module

# A union's alias is told with one of its members only.
@noinline function last_name_in(home::Module, type::Any)::Any
    type isa UnionAll && return last_name_in(home, type.body)
    if type isa Union
        last = last_name_in(home, type.b)
        return last === nothing ? last_name_in(home, type.a) : last
    end
    return type isa DataType && type.name !== Tuple.name && home_of(type.name) === home ? type.name : nothing
end

@noinline function aliases_in(mod::Module)::Vector{Any}
    known = lookup(ALIASES, mod)
    known === nothing || return known::Vector{Any}
    found, public = Any[], Base.invokelatest(names, mod)::Vector{Symbol}
    for i in 1:length(public)
        name = public[i]
        # Julia warns of each read of a deprecated name.
        type = Base.invokelatest(Base.isdeprecated, mod, name)::Bool ? nothing : bound(mod, name)
        type isa Type && is_constant(mod, name) && !Base.has_free_typevars(type) || continue
        body = Base.unwrap_unionall(type)
        body isa DataType && body.name.wrapper === type || (add!(found, name); add!(found, type))
    end
    return store!(ALIASES, mod, found)::Vector{Any}
end

@noinline is_root(mod::Module)::Bool = mod === Main || mod === Base || mod === Core

# `usual` is the module's path without `Core`, `Base` or `Main`.
@noinline function put_prefix(mod::Module, name::Symbol)::Nothing
    Base.invokelatest(Base.isvisible, name, mod, Main)::Bool && return put(is_root(mod) ? " usual" : " none")
    is_nested = !is_root(mod)
    while !is_root(mod)
        parentmodule(mod) === mod && return put(" usual")
        name, mod = nameof(mod), parentmodule(mod)
    end
    meant = bound(mod, name)
    is_taken = is_other(bound(Main, name), meant) || mod === Core && is_other(bound(Base, name), meant)
    return put(is_taken || is_nested && is_package_name(name, meant) ? " whole" : " usual")
end

@noinline is_other(rival::Any, meant::Any)::Bool = rival !== nothing && rival !== meant

@noinline function is_package_name(name::Symbol, meant::Any)::Bool
    packages = lazily(Base.loaded_modules_array)()::Vector{Module}
    for i in 1:length(packages)
        nameof(packages[i]) === name && packages[i] !== meant && return true
    end
    return false
end
