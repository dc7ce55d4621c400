# Whether a struct or a global in Julia is the one that its source declares. Of the source, only
# names and the types built from them are evaluated.

"""
The last declaration of each name at the top level of the module `within`, or of the file if it
has no such module. What a condition or an unknown macro encloses is left out.
"""
function top_declarations(x::Expr, within::Symbol)::IdDict{Any,Any}
    found = IdDict()
    add_declarations!(found, something(module_body(x, within), x))
    return found
end

function module_body(x::Any, name::Symbol)::Any
    x isa Expr && position_in(Any[:toplevel, :block, :module, :macrocall], x.head) > 0 || return nothing
    x.head === :module && x.args[end-1] === name && return x.args[end]
    for arg in x.args
        body = module_body(arg, name)
        body === nothing || return body
    end
    return nothing
end

function add_declarations!(found::IdDict{Any,Any}, x::Any)::Nothing
    x = undecorated(x)
    if is_head(x, :toplevel) || is_head(x, :block)
        for arg in x.args
            add_declarations!(found, arg)
        end
    elseif is_head(x, :struct)
        store!(found, declared_name(x.args[2], Any[:(<:), :curly]), x)
    elseif is_head(x, :const) || is_head(x, :global) || is_head(x, :(=))
        name = declared_name(x, DECLARING_HEADS)
        # A later assignment changes only the value.
        is_declaration = x.head === :const || written_type_of(x) !== nothing
        name isa Symbol && is_declaration && store!(found, name, x)
    end
    return nothing
end

"Without the macros that leave a declaration's name and types as they are."
function undecorated(x::Any)::Any
    is_head(x, :macrocall) || return x
    name = x.args[1]
    name = name isa GlobalRef ? name.name : is_head(name, :.) ? name.args[2].value : name
    is_plain = position_in(Any["@doc", "@kwdef", "@atomic"], string(name)) > 0
    return is_plain ? undecorated(x.args[end]) : x
end

const DECLARING_HEADS = Any[:const, :global, :(=), :(::)]

declared_name(x::Any, heads::Vector{Any})::Any =
    x isa Expr && position_in(heads, x.head) > 0 ? declared_name(undecorated(x.args[1]), heads) : x

"What follows the `::` in the declaration of a field or a global, or `nothing`."
function written_type_of(x::Any)::Any
    x isa Expr && position_in(DECLARING_HEADS, x.head) > 0 || return nothing
    return x.head === :(::) ? x.args[end] : written_type_of(undecorated(x.args[1]))
end

function is_plain_type(x::Any)::Bool
    x isa Expr || return true
    position_in(Any[:curly, :., :where, :(<:), :(>:), :comparison, :tuple], x.head) > 0 || return false
    for arg in x.args
        is_plain_type(arg) || return false
    end
    return true
end

"Whether the expression `x` may evaluate to `type`, given the values of its type parameters."
function may_spell(x::Any, type::Any, mod::Module, parameters::Vector{Any} = Any[])::Bool
    is_plain_type(x) || return true
    try
        return Core.eval(mod, Expr(:let, Expr(:block, parameters...), x)) == type
    catch
        return false
    end
end

"The file of a type's constructors, or empty."
function defining_file(name::Core.TypeName)::String
    first = nothing
    for method in (name.wrapper <: Function ? Any[] : methods(name.wrapper))
        method.module === name.module || continue
        (first === nothing || method.primary_world < first.primary_world) && (first = method)
    end
    return first === nothing ? "" : String(first.file)
end

function is_struct_current(x::Expr, mod::Module, name::Symbol)::Bool
    type = Base.unwrap_unionall(bound(mod, name))
    # One that the user has defined again at the prompt is not the file's.
    type isa DataType && !startswith(defining_file(type.name), "REPL[") || return true
    heading, super = is_head(x.args[2], :(<:)) ? x.args[2].args : Any[x.args[2], Any]
    written = is_head(heading, :curly) ? heading.args[2:end] : Any[]
    x.args[1] === ismutabletype(type) && length(written) == length(type.parameters) || return false
    parameters = Any[]
    for i in 1:length(written)
        variable = is_head(written[i], :comparison) ? written[i].args[3] : written[i]
        add!(parameters, Expr(:(=), declared_name(variable, Any[:(<:), :(>:)]), type.parameters[i]))
    end

    count = 0
    for field in x.args[3].args
        field = undecorated(field)
        (is_head(field, :macrocall) || is_head(field, :block) || is_head(field, :if)) && return true
        declared_name(field, DECLARING_HEADS) isa Symbol && !is_head(field, :global) || continue
        is_field_current(field, type, count += 1, parameters) || return false
    end
    return count == length(type.name.names) && may_spell(super, type.super, mod, parameters)
end

function is_field_current(x::Any, type::DataType, at::Int, parameters::Vector{Any})::Bool
    names = type.name.names
    at <= length(names) && declared_name(x, DECLARING_HEADS) === names[at] || return false
    ismutabletype(type) && is_head(x, :const) != isconst(type, at) && return false
    written = something(written_type_of(x), Any)
    return may_spell(written, Base.datatype_fieldtypes(type)[at], type.name.module, parameters)
end

"For each constant: its value, and the expression that the source had when we first saw that value."
const CONSTANTS = IdDict()

function is_global_current(x::Expr, mod::Module, name::Symbol)::Bool
    if x.head !== :const
        return !isconst(mod, name) && may_spell(written_type_of(x), Rlyeh.declared_type(mod, name), mod)
    end
    isconst(mod, name) || return false
    key, value, written = Core.svec(mod, name), bound(mod, name), x.args[1]
    is_head(written, :(=)) && written.args[1] === name || return true
    written = written.args[2]
    (written isa Number || written isa String) && return written === value
    seen = lookup(CONSTANTS, key)
    # In a package Revise evaluates it again, and may come to the same value.
    seen !== nothing && seen[1] === value && Base.moduleroot(mod) === Main &&
        return is_same_code(seen[2], written)
    store!(CONSTANTS, key, Core.svec(value, written))
    return true
end
