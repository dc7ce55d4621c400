# Answers the questions about types, methods, globals and foldable calls.

# What Julia 1.12 records, and earlier versions leave to be worked out.
const HAS_MAX_ARGS = hasfield(Core.TypeName, :max_args)
const HAS_SINGLETON_NAME = hasfield(Core.TypeName, :singletonname)
const HAS_HEURISTIC = hasfield(Core.TypeName, :constprop_heuristic)
const HAS_INTERFERENCES = hasfield(Method, :interferences)

@noinline function answer_definition(name::Core.TypeName)::Nothing
    type = Base.unwrap_unionall(name.wrapper)::DataType
    put_binders(name.wrapper)
    put_term(type.super)
    isprimitivetype(type) ? put(" ", Core.sizeof(type)) :
        put(isabstracttype(type) ? " abstract" : ismutabletype(type) ? " mutable" : " immutable")
    count = name === Base._NAMEDTUPLE_NAME ? 0 : length(name.names)
    put(" (fields")
    for i in 1:count
        put_symbol(name.names[i]::Symbol)
        put_term(Base.datatype_fieldtypes(type)[i])
        put(" ", has_bit(name.constfields, i) + 2 * has_bit(name.atomicfields, i))
    end
    put(") ", count - Int(name.n_uninitialized))
    if type <: Function && type !== Function
        own = function_name(name)
        put(" (function")
        put_symbol(own === :_call_latest ? :invokelatest :
                   own === :_call_in_world ? :invoke_in_world : own)
        put_term(typeof(bound(name.module, own)) === type && is_constant(name.module, own))
        put(")")
    else
        put(" nothing")
    end
    put(" ", constprop_heuristic(name))
    put(" ", Int(name.max_methods))
    HAS_MAX_ARGS && return put(" ", Int(name.max_args))
    return put(" ", isdefined(name, :mt) ? Int(name.mt.max_args) : 0)
end

@noinline function has_bit(bits::Ptr{Cvoid}, i::Int)::Int
    bits == C_NULL && return 0
    return unsafe_load(Ptr{UInt32}(bits), (i - 1) >> 5 + 1) >> ((i - 1) & 31) & 1
end

@noinline is_constant(mod::Module, name::Symbol)::Bool = Base.invokelatest(isconst, mod, name)::Bool

@noinline function function_name(name::Core.TypeName)::Symbol
    HAS_SINGLETON_NAME && return name.singletonname
    text = String(name.name)
    # Builtins share one method table, and callable structs may too.
    name.wrapper <: Core.Builtin && startswith(text, "#") && return Symbol(after_sigil(text))
    return startswith(text, "#") && isdefined(name, :mt) ? name.mt.name : name.name
end

@noinline function constprop_heuristic(name::Core.TypeName)::Int
    HAS_HEURISTIC && return Int(name.constprop_heuristic)
    type = name.wrapper
    isdefined(type, :instance) || return 0
    f = type.instance
    (f === getproperty || f === setproperty!) && return 1
    (f === getindex || f === setindex!) && return 2
    f === iterate && return 3
    return position_in(Any[+, -, *, ==, !=, <, <=, >, >=, <<, >>], f) > 0 ? 4 : 0
end

@noinline function overlapping(signature::Any)::Vector{Any}
    least, most, ambiguous = Ref(typemin(UInt)), Ref(typemax(UInt)), Ref(Int32(0))
    world = Base.get_world_counter()
    return Base._methods_by_ftype(signature, nothing, -1, world, true, least, most, ambiguous)
end

@noinline function answer_methods(pattern::Any)::Nothing
    waiting = overlapping(pattern)
    for i in 1:length(waiting)
        item(waiting, i) === nothing || put_entry!(waiting, i, i)
    end
end

# Lists a method after all that override it. Before 1.12, Julia's own order does not promise that
# among methods which a chain of ambiguities connects. Nothing before `first` is still waiting.
@noinline function put_entry!(waiting::Vector{Any}, at::Int, first::Int)::Nothing
    method = (item(waiting, at)::Core.MethodMatch).method
    waiting[at] = nothing
    if !HAS_INTERFERENCES
        for i in first:length(waiting)
            rival = item(waiting, i)
            rival isa Core.MethodMatch && overrides(rival.method, method) &&
                put_entry!(waiting, i, first)
        end
    end
    put(" ", number(method))
    return put_term(method.sig)
end

@noinline overrides(a::Method, b::Method)::Bool =
    ccall(:jl_has_empty_intersection, Cint, (Any, Any), a.sig, b.sig) == 0 && is_more_specific(a, b)

# The directory that the user's files are named from.
const PROGRAM_DIRECTORY = Any[""]
const IS_USERS = IdDict()

@noinline function is_users(mod::Module)::Bool
    known = lookup(IS_USERS, mod)
    known === nothing || return known::Bool
    root = Base.moduleroot(mod)
    is_julias = root === Core || root === Base || root === Base.moduleroot(Core.Compiler) ||
        root !== Main && lazily(ispath)(string(Sys.STDLIB::String, "/", String(nameof(root))))::Bool
    return store!(IS_USERS, mod, !is_julias)::Bool
end

const IS_INSTALLED = IdDict()

@noinline function is_installed(mod::Module)::Bool
    is_users(mod) && Base.moduleroot(mod) !== Main || return false
    known = lookup(IS_INSTALLED, mod)
    return (known === nothing ? store!(IS_INSTALLED, mod, lazily(Session.is_released_copy)(mod)) : known)::Bool
end

# A file of the module's, named from the program's directory or from its package.
portable_file(mod::Module, file::String)::String =
    isabspath(file) ? lazily(Session.relative_file)(mod, file)::String : file

@noinline function answer_method(method::Method)::Nothing
    put_symbol(method.name)
    put_term(method.module)
    place = place_of(method)
    put_string(portable_file(method.module, String(item(place, 1)::Symbol)))
    put(" ", max(line_now(method, item(place, 2)::Int), 0))
    put_term(method.sig)
    put(" ", Int(method.nargs))
    put(" (flags")
    flag("users", is_users(method.module))
    flag("installed", is_installed(method.module))
    flag("vararg", method.isva)
    flag("generated", isdefined(method, :generator))
    flag("opaque_closure", method.is_for_opaque_closure)
    flag("recursion_relation", isdefined(method, :recursion_relation))
    flag("nospecializeinfer", method.nospecializeinfer)
    flag("aggressive_constprop", method.constprop == 1)
    flag("no_constprop", method.constprop == 2)
    put(") ", method.purity == 0 ? 0 : lazily(Session.assumptions)(Int(method.purity)))
    put(" ", Int(method.nospecialize % UInt32))
    put(" ", Int(method.called % UInt8))
    put(" ", Int(method.nkw))
    method.max_varargs == 0xff ? put(" nothing") : put(" ", Int(method.max_varargs))
    # Neither kind is dispatched on, and a builtin's `Tuple` would overlap every method there is.
    method.is_for_opaque_closure || method.sig === Tuple || put_ambiguities(method)
    return nothing
end

@noinline is_more_specific(a::Method, b::Method)::Bool =
    ccall(:jl_type_morespecific, Cint, (Any, Any), a.sig, b.sig) != 0

@noinline function put_ambiguities(method::Method)::Nothing
    rivals = HAS_INTERFERENCES ? method.interferences : overlapping(method.sig)
    for i in 1:length(rivals)
        isassigned(rivals, i) || continue
        entry = rivals[i]
        rival = entry isa Core.MethodMatch ? entry.method : entry::Method
        rival === method || is_more_specific(rival, method) || is_more_specific(method, rival) ||
            put(" ", number(rival))
    end
end

@noinline function answer_body(method::Method)::Nothing
    source = isdefined(method, :source) ? method.source : nothing
    source === nothing && return put(" unknown")
    source isa Core.CodeInfo && return put_body(method, source)
    code = ccall(:jl_uncompress_ir, Any, (Any, Ptr{Cvoid}, Any), method, C_NULL, source::String)
    return put_body(method, code::Core.CodeInfo)
end

# Julia 1.12 drops an image's code for a method that calls no other, hence `lazily`.
@noinline declared_type(mod::Module, name::Symbol)::Any =
    ccall(:jl_get_binding_type, Any, (Any, Any), mod, lazily(name))

@noinline function answer_global(mod::Module, name::Symbol)::Nothing
    is_assigned = Base.invokelatest(isdefined, mod, name)::Bool
    if is_assigned && is_constant(mod, name)
        put(" constant")
        return put_term(bound(mod, name))
    end
    declared = Base.invokelatest(declared_type, mod, name)
    declared === nothing && !is_assigned && return put(" undefined")
    put(" variable")
    put_term(declared === nothing ? Any : declared)
    return put_term(is_assigned)
end

@noinline function answer_max_methods(mod::Module)::Nothing
    limit = Int(ccall(:jl_get_module_max_methods, Cint, (Any,), mod))
    return put(" ", limit < 0 ? 3 : limit)
end

@noinline function answer_fold(method::Any, call::Vector{Any})::Nothing
    item(call, 1) === Core.apply_type && length(call) > 1 &&
        lazily(Session.prepare_application!)(call)
    method === nothing && item(call, 1) === getproperty && lazily(Session.read_directly!)(call)
    method isa Method && (call = lazily(Session.invocation)(method, call)::Vector{Any})
    result = try
        Core._apply_iterate(iterate, Base.invokelatest, call)
    catch thrown
        # Running out of stack or memory does not show that the call always throws.
        (thrown isa StackOverflowError || thrown isa OutOfMemoryError) && rethrow()
        put(" threw")
        return put_symbol((typeof(thrown)::DataType).name.name)
    end
    put(" returned")
    return put_term(result)
end

# Compiled, since it goes through all of Julia's tens of thousands of methods.
@noinline function add_methods_in!(found::Vector{Any}, all::Vector{Method}, modules::Vector{Any})::Nothing
    for i in 1:length(all)
        mod = all[i].module
        # Base has Main for its parent, but is no part of the program.
        while position_in(modules, mod) == 0 && parentmodule(mod) !== mod && mod !== Base
            mod = parentmodule(mod)
        end
        position_in(modules, mod) > 0 && add!(found, all[i])
    end
end
