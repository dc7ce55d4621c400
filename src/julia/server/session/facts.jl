# The questions, and the parts of answers, that seldom come up.

# Core's own type names, which the engine may mention without having been told of them.
function answer_core(::Vector{Any})::Nothing
    for symbol in names(Core; all = true)
        type = Base.isdeprecated(Core, symbol) ? nothing : Base.unwrap_unionall(bound(Core, symbol))
        type isa DataType && type.name.module === Core && put(" ", name_atom(type.name))
    end
end

# The worlds in which a type that has been defined again held its name.
function answer_worlds(name::Core.TypeName)::Nothing
    worlds = Base.invokelatest(Base.check_world_bounded, name)::UnitRange{Int}
    put(" ", first(worlds))
    return put(" ", last(worlds))
end

# A REPL replaces these two, since there code outlives an edit: see `Rlyeh.line_now`.
current_line(method::Method, line::Int)::Int = line
kept_lines(method::Method)::Any = nothing

# The path of each file that has been named, by that name, and the name of each package's file.
const FULL_PATHS = IdDict()
const PACKAGE_FILES = IdDict()

function relative_file(mod::Module, file::String)::String
    root, directory = Base.moduleroot(mod), PROGRAM_DIRECTORY[1]::String
    name = if root !== Main
        known = lookup(PACKAGE_FILES, file)
        known === nothing ? store!(PACKAGE_FILES, file, package_file(root, file)) : known
    elseif startswith(file, directory)
        bytes(file, sizeof(directory) + 1, sizeof(file))
    else
        basename(file)
    end
    store!(FULL_PATHS, name, file)
    return name
end

# `Shop/src/cart.jl`, or `Shop/ext/ShopPlotsExt.jl` for an extension, whose module has its own name.
function package_file(root::Module, file::String)::String
    entry = is_users(root) ? pathof(root) : nothing
    if entry !== nothing
        folder = dirname(dirname(entry))
        is_extension = basename(dirname(entry)) != "src"
        is_extension && basename(folder) == "ext" && (folder = dirname(folder))
        name = is_extension ? package_name(folder) : String(nameof(root))
        name != "" && startswith(file, folder * "/") &&
            return name * bytes(file, sizeof(folder) + 1, sizeof(file))
    end
    # The standard libraries name their files by where Julia was built.
    at = sizeof(file) - 4
    while at > 0 && bytes(file, at, at + 4) != "/src/"
        at -= 1
    end
    return at <= 0 ? basename(file) : String(nameof(root)) * bytes(file, at, sizeof(file))
end

# Empty if the folder is no package's.
function package_name(folder::String)::String
    project = Base.env_project_file(folder)
    return project isa String ? get(Base.invokelatest(Base.parsed_toml, project), "name", "") : ""
end

function answer_located(request::Vector{Any})::Nothing
    path = lookup(FULL_PATHS, read_text(request[2]))
    return path isa String && isfile(path) ? put_string(path) : nothing
end

function answer_loaded(request::Vector{Any})::Nothing
    path = Any[Symbol(part) for part in split(read_text(request[2]), ".")]
    for found in Base.loaded_modules_array()
        nameof(found) === path[1] || continue
        for name in path[2:end]
            found = found isa Module ? bound(found, name) : nothing
        end
        found isa Module && return put(" true")
    end
    return put(" false")
end

# Pkg puts what it installs under `packages`. A package that is loaded by its path is somebody
# else's too if it is a copy of a release: it has a version of its own, and no branch to work on.
function is_released_copy(mod::Module)::Bool
    entry = something(pathof(Base.moduleroot(mod)), "")
    # With a closure, Julia would compile `any` in each run.
    for depot in DEPOT_PATH
        startswith(entry, abspath(joinpath(depot, "packages", ""))) && return true
    end
    folder, version = dirname(dirname(entry)), Base.pkgversion(mod)
    (version === nothing || version <= v"0.1.0" || !isempty(version.prerelease)) && return false
    return dirname(something(Base.active_project(), "")) != folder && !is_on_branch(folder)
end

# The repository may lie further up, or be a work tree whose `.git` is a file.
function is_on_branch(folder::String)::Bool
    git = joinpath(folder, ".git")
    isdir(git) && return startswith(read(joinpath(git, "HEAD"), String), "ref:")
    return isfile(git) || (dirname(folder) != folder && is_on_branch(dirname(folder)))
end

# The method's specialization, or `nothing` if Julia finds that it does not apply after all.
function instance(method::Method, signature::Any)::Union{Core.MethodInstance,Nothing}
    met = ccall(:jl_type_intersection_with_env, Any, (Any, Any), signature, method.sig)
    shared, params = (met::Core.SimpleVector)[1], (met::Core.SimpleVector)[2]
    shared === Union{} && return nothing
    return ccall(:jl_specializations_get_linfo, Any, (Any, Any, Any), method, shared, params)
end

function answer_expansion(request::Vector{Any})::Nothing
    method = read_method(request[2])
    specialized = instance(method, read_term(request[3]))
    specialized === nothing && return put(" refused")
    code = Base.invokelatest(Core.Compiler.get_staged, specialized, Base.get_world_counter())
    return code isa Core.CodeInfo ? put_body(method, code) : put(" refused")
end

function prepare_application!(call::Vector{Any})::Nothing
    # A bare `Vararg` is spelled as `Vararg{Any}`, and only the bare one takes an element type.
    head = call[2] === Vararg{Any} ? Vararg : call[2]
    call[2] = isempty(FREE) ? head : with_fresh_variables(head)
    return nothing
end

# Keeps the variables of `type` from capturing free ones that have the same name and bounds.
function with_fresh_variables(type::Any)::Any
    type isa UnionAll || return type
    var = TypeVar(type.var.name, type.var.lb, type.var.ub)
    return UnionAll(var, with_fresh_variables(type{var}))
end

# Julia would compile Base's own `getproperty` anew for each type, only to call `getfield`.
function read_directly!(call::Vector{Any})::Nothing
    length(call) == 3 || return nothing
    signature = Tuple{typeof(getproperty),Core.Typeof(call[2]),typeof(call[3])}
    method = Base.invokelatest(which, signature)::Method
    is_usual = method.module === Base && method.sig === Tuple{typeof(getproperty),Any,Symbol}
    is_usual && (call[1] = getfield)
    return nothing
end

function invocation(method::Method, call::Vector{Any})::Vector{Any}
    # The function's own type may bind variables of the signature, as a constructor's does.
    signature = typeintersect(method.sig, Tuple{Core.Typeof(call[1]),Vararg{Any}})
    types = (Base.unwrap_unionall(signature)::DataType).parameters
    arguments = Base.rewrap_unionall(Tuple{types[2:end]...}, signature)
    return Any[invoke, call[1], arguments, call[2:end]...]
end

function answer_recursion(request::Vector{Any})::Nothing
    method, callee = read_method(request[2]), optional_method(request[3])
    relation = method.recursion_relation
    signature, parent = read_term(request[4]), read_term(request[5])
    return put_term(Base.invokelatest(relation, method, callee, signature, parent)::Bool)
end
