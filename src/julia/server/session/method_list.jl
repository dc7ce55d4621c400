# The methods that the program defines, its methods of other modules' functions included.

function is_listed(method::Method)::Bool
    is_users(method.module) && !startswith(String(method.name), r"[#@]") || return false
    nameof(method.module) === :Rlyeh && return false
    file = String(method.file)
    return (isabspath(file) || startswith(file, "REPL[")) &&
        Base.unwrap_unionall(method.sig).parameters[1] !== typeof(Core.kwcall)
end

"Those of the program or, if it has none, of the packages."
function answer_defined(::Vector{Any})::Nothing
    own, others = Any[], Any[]
    for table in method_tables(), method in Base.MethodList(table).ms
        is_listed(method) && add!(Base.moduleroot(method.module) === Main ? own : others, method)
    end
    for method in (isempty(own) ? others : own)
        is_default_constructor(method) || is_replaced(method) || put_defined(method)
    end
    return nothing
end

"Whether it takes a type's fields, by their names."
function is_default_constructor(method::Method)::Bool
    called = Base.unwrap_unionall(argument_types(method.sig)[1])
    type = Base.isType(called) ? Base.unwrap_unionall(called.parameters[1]) : nothing
    return type isa DataType && isstructtype(type) &&
        Base.method_argnames(method)[2:end] == collect(Symbol, type.name.names)
end

function put_defined(method::Method)::Nothing
    types, names = argument_types(method.sig), Base.method_argnames(method)
    put_string(function_text(types[1]))
    put_string(portable_file(method.module, String(method.file)))
    put(" ", max(current_line(method, Int(method.line)), 0))
    put(" (parameters")
    for i in 2:length(types)
        put_string(Base.isidentifier(names[i]) ? String(names[i]) : "")
        put_string(argument_text(types[i]))
        put_term(Base.isvarargtype(types[i]) || !Base.isdispatchtuple(Tuple{types[i]}))
    end
    return put(")")
end
