# The methods of whole modules, and the extensions and the workload of a package.

"The loaded module that has this dotted name."
function module_named(path::String)::Module
    lookup(HELD, path) isa Module && return HELD[path]
    for root in Base.loaded_modules_array()
        String(nameof(root)) == path && return root
    end
    dot = Rlyeh.last_dot(path)
    found = dot == 0 ? bound(Main, Symbol(path)) :
        bound(module_named(bytes(path, 1, dot - 1)), Symbol(bytes(path, dot + 1, sizeof(path))))
    return found isa Module ? found : throw(BadCall("no module " * path * " is loaded"))
end

"The `Project.toml` of a package. It is empty for any other module."
function project_of(mod::Module)::Dict{String,Any}
    entry = Base.moduleroot(mod) === mod ? pathof(mod) : nothing
    file = entry === nothing ? false : Base.env_project_file(dirname(dirname(entry)))
    project = file isa String ? Base.parsed_toml(file) : Dict{String,Any}()
    return get(project, "name", "") == String(nameof(mod)) ? project : Dict{String,Any}()
end

section(project::Dict{String,Any}, name::String)::Dict{String,Any} =
    get(project, name, Dict{String,Any}())

"The packages that must be loaded for an extension to load."
function triggers(project::Dict{String,Any}, extension::String)::Vector{Any}
    names, packages = section(project, "extensions")[extension], Any[]
    for name in (names isa String ? Any[names] : names)
        uuid = get(section(project, "weakdeps"), name, get(section(project, "deps"), name, ""))
        isempty(uuid) || add!(packages, Base.PkgId(Base.UUID(uuid), name))
    end
    return packages
end

"Loads each extension whose packages are installed. One that fails is named by `answer_roots`."
function answer_extensions(request::Vector{Any})::Nothing
    project = project_of(module_named(read_text(request[2])))
    for extension in keys(section(project, "extensions"))
        packages = triggers(project, extension)
        isempty(missing_among(packages)) || continue
        for package in packages
            try
                Base.invokelatest(Base.require, package)
            catch
                log_exception()
            end
        end
    end
    return put(" done")
end

function missing_among(packages::Vector{Any})::Vector{Any}
    names = Any[]
    for package in packages
        Base.locate_package(package) === nothing && add!(names, package.name)
    end
    return names
end

"Runs a script as `julia` would, or a test suite in its own folder as `Pkg.test` would."
function answer_workload(request::Vector{Any})::Nothing
    file = read_text(request[2])
    folder, before = dirname(file), pwd()
    isfile(joinpath(folder, "Project.toml")) && push!(LOAD_PATH, folder)
    basename(file) == "runtests.jl" && cd(folder)
    setglobal!(Base, :PROGRAM_FILE, file)
    try
        Base.invokelatest(Base.include, Main, file)
        put(" done")
    catch thrown
        place = ""
        while thrown isa LoadError
            place, thrown = string(" at ", thrown.file, ":", thrown.line), thrown.error
        end
        refuse(string("the workload threw", place, "\n", describe(thrown)))
    end
    return cd(before)
end

"""
The user's own among some methods. What a macro of Base or of another package writes, as `@enum`
does, names a file of that package. A method that only sorts keywords is left out too.
"""
function written_among(methods::Vector{Any})::Vector{Any}
    found, is_own_file = Any[], IdDict{Any,Any}()
    for method in methods
        is_own = lookup(is_own_file, method.file)
        is_own === nothing &&
            (is_own = store!(is_own_file, method.file, is_file_of(method.module, String(method.file))))
        is_own && Base.unwrap_unionall(method.sig).parameters[1] !== typeof(Core.kwcall) &&
            !is_implicit(method) && !is_replaced(method) && add!(found, method)
    end
    return found
end

"Before 1.12 every module has methods `eval` and `include` of its own."
is_implicit(method::Method)::Bool =
    VERSION < v"1.12-" && (method.name === :eval || method.name === :include) &&
    Base.unwrap_unionall(method.sig).parameters[1] === typeof(bound(method.module, method.name))

function is_file_of(mod::Module, file::String)::Bool
    startswith(file, "/") || return startswith(file, "REPL[")
    Base.moduleroot(mod) === Main && lookup(LOADED_TEXTS, file) !== nothing && return true
    for package in Base.loaded_modules_array()
        entry = package === Base.moduleroot(mod) ? nothing : pathof(package)
        entry !== nothing && endswith(dirname(entry), "/src") &&
            startswith(file, dirname(entry) * "/") && return false
    end
    return nameof(mod) !== :Rlyeh
end

function methods_in(modules::Vector{Any})::Vector{Any}
    found = Any[]
    for table in method_tables()
        Rlyeh.add_methods_in!(found, Base.MethodList(table).ms, modules)
    end
    for method in found
        adopt!(method.module)
    end
    return written_among(found)
end

"The modules and their extensions that are loaded. Whoever asks about them can change them."
function with_extensions(modules::Vector{Any})::Vector{Any}
    all = copy(modules)
    for mod in modules, name in keys(section(project_of(mod), "extensions"))
        extension = Base.get_extension(mod, Symbol(name))
        extension === nothing || add!(all, extension)
    end
    for mod in all
        adopt!(mod)
    end
    return all
end

function put_unloaded(mod::Module)::Nothing
    project = project_of(mod)
    for name in keys(section(project, "extensions"))
        Base.get_extension(mod, Symbol(name)) === nothing || continue
        put(" (extension")
        put_string(name)
        for package in missing_among(triggers(project, name))
            put_string(package)
        end
        put(")")
    end
    return nothing
end

"Makes a module the user's, though it be installed or part of Julia."
function adopt!(mod::Module)::Nothing
    store!(Rlyeh.IS_USERS, mod, true)
    store!(Rlyeh.IS_INSTALLED, mod, false)
    return nothing
end

function put_compiled(method::Method)::Nothing
    for compiled in Base.specializations(method)
        signature = compiled.specTypes
        Base.isdispatchtuple(signature) && signature !== method.sig && put_term(signature)
    end
    return nothing
end

"""
The extensions that are not loaded, the modules with those that are, and their methods. On request,
each method comes with the concrete signatures that Julia has compiled it for.
"""
function answer_roots(request::Vector{Any})::Nothing
    modules = Any[]
    try
        for i in 3:length(request)
            add!(modules, module_named(read_text(request[i])))
        end
    catch thrown
        return thrown isa BadCall ? refuse(thrown.message) : rethrow()
    end
    put(" done (unloaded")
    for mod in modules
        put_unloaded(mod)
    end
    put(") (modules")
    modules = with_extensions(modules)
    for mod in modules
        put_term(mod)
    end
    put(")")
    for method in methods_in(modules)
        put(" (method ", number(method))
        request[2] == "true" && put_compiled(method)
        put(")")
    end
    return nothing
end
