# The methods that the program defines, its methods of other modules' functions included.

"Those of the program or, if it has none, of the packages."
function users_methods()::Vector{Any}
    own, others = Any[], Any[]
    for table in method_tables(), method in Base.MethodList(table).ms
        is_users(method.module) && add!(Base.moduleroot(method.module) === Main ? own : others, method)
    end
    own = written_among(own)
    return isempty(own) ? written_among(others) : own
end

"The request may name a package, whose methods are then wanted."
function answer_defined(request::Vector{Any})::Nothing
    all = length(request) == 1 ? users_methods() :
        methods_in(with_extensions(Any[module_named(read_text(request[2]))]))
    by_line = IdDict{Any,Any}()
    for method in all
        add!(get!(Vector{Any}, by_line, Core.svec(method.file, method.line)), method)
    end
    for method in all
        startswith(String(method.name), r"[#@]") || is_default_constructor(method) ||
            put_defined(method, by_line[Core.svec(method.file, method.line)])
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

"""
The method that holds the body of one with keywords, or `nothing`. Its arguments are the keywords,
the function and the positional arguments, of which `method` may lack those that have defaults.
"""
function keyword_body(method::Method, neighbours::Vector{Any})::Any
    types = argument_types(method.sig)
    for body in neighbours
        positional = body.nkw == 0 ? Any[] : argument_types(body.sig)[body.nkw+2:end]
        length(positional) >= length(types) && positional[1:length(types)] == types && return body
    end
    return nothing
end

"Called without keywords, a method throws an `UndefKeywordError` for each that has no default."
function required_keywords(body::Method, neighbours::Vector{Any})::Vector{Any}
    names, calls_body = Any[], x::Any -> x isa GlobalRef && x.name === body.name
    for stub in neighbours
        code = isdefined(stub, :source) ? Base.uncompressed_ir(stub).code : Any[]
        calls = Any[]
        for x in code
            is_head(x, :(=)) && (x = x.args[2])
            is_head(x, :call) && add!(calls, Any[a isa Core.SSAValue ? code[a.id] : a for a in x.args])
        end
        any(call -> calls_body(call[1]), calls) || continue
        for call in calls
            call[1] == GlobalRef(Core, :UndefKeywordError) && call[end] isa QuoteNode &&
                add!(names, call[end].value)
        end
    end
    return names
end

function put_parameter(name::Symbol, type::Any)::Nothing
    put_string(Base.isidentifier(name) ? String(name) : "")
    put_string(argument_text(type))
    return put_term(Base.isvarargtype(type) || !Base.isdispatchtuple(Tuple{type}))
end

"`neighbours` are the methods that start on its line."
function put_defined(method::Method, neighbours::Vector{Any})::Nothing
    types, names = argument_types(method.sig), Base.method_argnames(method)
    put_string(function_text(types[1]))
    put_string(portable_file(method.module, String(method.file)))
    put(" ", max(current_line(method, Int(method.line)), 0))
    put(" (parameters")
    for i in 2:length(types)
        put_parameter(names[i], types[i])
    end
    put(") (required")
    body, optional = keyword_body(method, neighbours), Any[]
    if body !== nothing
        types, names = argument_types(body.sig), Base.method_argnames(body)
        required = required_keywords(body, neighbours)
        for i in 2:body.nkw+1
            position_in(required, names[i]) > 0 ? put_parameter(names[i], types[i]) :
                add!(optional, String(names[i]) * (types[i] <: Base.Pairs ? "..." : "=…"))
        end
    end
    put(") (optional")
    foreach(put_string, optional)
    return put(")")
end
