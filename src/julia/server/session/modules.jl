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

function is_inside(mod::Module, modules::Vector{Any})::Bool
    position_in(modules, mod) > 0 && return true
    return parentmodule(mod) !== mod && is_inside(parentmodule(mod), modules)
end

"Whether the user wrote it. What Base's macros write, as `@enum` does, names a file of Base."
function is_written(method::Method)::Bool
    file = String(method.file)
    (isabspath(file) || startswith(file, "REPL[")) && nameof(method.module) !== :Rlyeh &&
        Base.unwrap_unionall(method.sig).parameters[1] !== typeof(Core.kwcall)
end

"Each module is looked at once, since Julia has tens of thousands of methods."
function methods_in(modules::Vector{Any})::Vector{Any}
    found, latest, is_wanted = Any[], nothing, false
    for table in method_tables()
        all = Base.MethodList(table).ms
        for i in 1:length(all)
            method = all[i]
            mod = getfield(method, :module)
            mod === latest || (latest = mod; (is_wanted = is_inside(mod, modules)) && adopt!(mod))
            is_wanted && is_written(method) && !is_replaced(method) && add!(found, method)
        end
    end
    return found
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
