# What only the image of the server has.

# Takes this module out of Julia's lists of what is loaded, whose names differ between versions. So
# the program finds Julia as it is without the image, and can load a package of the same name.
function unregister()::Nothing
    package = Base.PkgId("Rlyeh")
    delete!(Base.loaded_modules, package)
    delete!(Base.pkgorigins, package)
    @static isdefined(Base, :explicit_loaded_modules) && delete!(Base.explicit_loaded_modules, package)
    @static isdefined(Base, :loaded_precompiles) && delete!(Base.loaded_precompiles, package)
    @static isdefined(Base, :module_keys) && delete!(Base.module_keys, Rlyeh)
    filter!(mod -> mod !== Rlyeh, Base.loaded_modules_order)
    filter!(mod -> Base.moduleroot(mod) !== Rlyeh, Base.Docs.modules)
    return nothing
end

function serve_from_image()::Nothing
    unregister()
    supply_code()
    return Session.serve(nothing)
end

# Julia's system image has inferred some calls and not compiled them. It lets no other image supply
# their code, and compiles them again in each run. So on the versions where that has been tested,
# we compile such a call as if it were new, and hand Julia the code once the image is loaded.
const SUPPLIES_CODE = VERSION.major == 1 && VERSION.minor in (10, 12)
const SUPPLIED = Core.CodeInstance[]

function codes_of(instance::Core.MethodInstance)::Vector{Core.CodeInstance}
    codes = isdefined(instance, :cache) ? Core.CodeInstance[instance.cache] : Core.CodeInstance[]
    while !isempty(codes) && isdefined(codes[end], :next)
        push!(codes, codes[end].next)
    end
    return filter!(code -> code.max_world == typemax(UInt), codes)
end

function supply_code()::Nothing
    for code in SUPPLIED
        instance = code.def::Core.MethodInstance
        code.max_world == typemax(UInt) && code.invoke != C_NULL && !(code in codes_of(instance)) &&
            ccall(:jl_mi_cache_insert, Cvoid, (Any, Any), instance, code)
    end
    return nothing
end

function compile_call(signature::Type)::Nothing
    instance = Core.Compiler.specialize_method(Base._which(signature))
    is_bare(code::Core.CodeInstance)::Bool =
        code.invoke == C_NULL && ccall(:jl_object_in_image, Bool, (Any,), code)
    bare = SUPPLIES_CODE ? filter(is_bare, codes_of(instance)) : []
    order = Base.isfieldatomic(Core.CodeInstance, :max_world) ? :monotonic : :not_atomic
    foreach(code -> setfield!(code, :max_world, UInt(0), order), bare)
    precompile(signature)
    isempty(bare) || append!(SUPPLIED, codes_of(instance))
    return nothing
end

# Compiles every method of the compiled part, and what `--trace-compile` saw a rehearsal compile.
function compile_all(trace::String)::Nothing
    for line in eachline(trace)
        # Julia may have compiled for the rehearsal's program, or for types that it cannot spell.
        try
            call = Meta.parse(replace(line, "Main.Rlyeh." => "Rlyeh."))::Expr
            Base.invokelatest(compile_call, Core.eval(Rlyeh, call.args[2]))
        catch
        end
    end
    for name in names(Rlyeh; all = true)
        f = bound(Rlyeh, name)
        f isa Function && parentmodule(f) === Rlyeh && !(name in BUILDING) || continue
        foreach(method -> precompile(method.sig), methods(f))
    end
    return nothing
end

const BUILDING = (:eval, :include, :compile_all, :compile_call)
