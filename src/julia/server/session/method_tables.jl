# Finds every method that Julia has.

function add_modules!(modules::Vector{Any}, mod::Module)::Vector{Any}
    add!(modules, mod)
    for value in values_in(mod)
        value isa Module && value !== mod && parentmodule(value) === mod &&
            position_in(modules, value) == 0 && add_modules!(modules, value)
    end
    return modules
end

values_in(mod::Module)::Vector{Any} =
    Any[getglobal(mod, name) for name in names(mod; all = true, imported = true)
        if isdefined(mod, name) && !Base.isdeprecated(mod, name)]

"Before 1.12 each function and each closure has a table of its own."
function method_tables()::Vector{Any}
    isdefined(Core, :methodtable) && return Any[Core.methodtable]
    tables = IdDict{Any,Any}(Type.body.name.mt => true, Symbol.name.mt => true)
    for root in Base.loaded_modules_array(), mod in add_modules!(Any[], root), value in values_in(mod)
        type = value isa Type ? Base.unwrap_unionall(value) : typeof(value)
        type isa DataType && type <: Function && isdefined(type.name, :mt) &&
            store!(tables, type.name.mt, true)
    end
    return collect(Any, keys(tables))
end

function is_replaced(method::Method)::Bool
    latest = ccall(:jl_gf_invoke_lookup, Any, (Any, Any, UInt), method.sig, nothing,
                   Base.get_world_counter())
    return latest isa Method && latest !== method && latest.sig == method.sig
end
