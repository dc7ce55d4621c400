# Julia's side: infers each method of a package for its declared types, all with one cache that
# starts empty. Prints the seconds and the number of methods.
include("fresh.jl")

function written_methods(modules::Vector{Module})::Vector{Method}
    is_written(method::Method)::Bool =
        Base.moduleroot(method.module) in modules && isabspath(String(method.file)) &&
        !isdefined(method, :generator) &&
        Base.unwrap_unionall(method.sig).parameters[1] !== typeof(Core.kwcall)
    found = filter(is_written, Base.MethodList(Core.methodtable).ms)
    return sort!(found; by = method -> (method.file, method.line))
end

function infer_all(methods::Vector{Method})::Nothing
    interp = Fresh(true)
    for method in methods
        met = ccall(:jl_type_intersection_with_env, Any, (Any, Any), method.sig, method.sig)
        CC.typeinf_type(interp, CC.specialize_method(method, met[1], met[2]))
    end
    return nothing
end

"The package, and its extensions, which in the standard library need only the standard library."
function load(name::String)::Vector{Module}
    package = Base.require(Main, Symbol(name))
    project = Base.parsed_toml(joinpath(pkgdir(package), "Project.toml"))
    foreach(weak -> Base.require(Main, Symbol(weak)), keys(get(project, "weakdeps", Dict())))
    extensions = keys(get(project, "extensions", Dict()))
    return Module[package, (Base.get_extension(package, Symbol(it)) for it in extensions)...]
end

const METHODS = written_methods(load(ARGS[1]))
# The first run compiles Julia's compiler for this interpreter, and is not counted.
infer_all(METHODS[1:10:end])
println(@elapsed(infer_all(METHODS)), " ", length(METHODS))
