# Takes over the channel, loads the program, and starts to answer.
#
# `serve` stays in the world from before the program was loaded, so no method of the program's can
# change or invalidate it. Whatever must see the program goes through `invokelatest`.

# A blocking copy of descriptor 0 that no child inherits.
function duplicate_input()::Cint
    socket = fcntl(Cint(0), #=F_DUPFD=# 0, 0)
    fcntl(socket, #=F_SETFD=# 2, #=FD_CLOEXEC=# 1)
    fcntl(socket, #=F_SETFL=# 4, 0)
    return socket
end

# Moves the socket from standard input, where the program could read it, to streams of our own.
function take_channel()::Nothing
    socket = duplicate_input()
    add!(CHANNEL, fdio("requests", socket, false))
    add!(CHANNEL, fdio("answers", socket, false))
    # The old stream is kept, since its finalizer would shut the socket down.
    add!(CHANNEL, stdin)
    redirect_stdin(open("/dev/null"))
    return nothing
end

# Ends at once, without running the exit hooks.
quit()::Nothing = ccall(:_exit, Cvoid, (Cint,), 0)

# Tells why there will be no more answers.
function give_up(message::String)::Nothing
    take!(OUT)
    put(" fatal")
    put_string(message)
    send()
    return quit()
end

# Shows why an answer is `unknown`, in the file that `RLYEH_LOG` names.
function log_exception()::Nothing
    haskey(ENV, "RLYEH_LOG") || return nothing
    log = try
        open(ENV["RLYEH_LOG"], "a")
    catch thrown
        give_up("cannot write the log that RLYEH_LOG names: " * describe(thrown))
    end
    Base.invokelatest(Base.display_error, log, current_exceptions())
    return close(log)
end

# The innermost line of the user's own files on a stack, as ` at FILE:LINE`.
function users_line(stack::Any)::String
    for frame in stacktrace(stack)::Vector{Base.StackTraces.StackFrame}
        file = String(frame.file)
        startswith(file, PROGRAM_DIRECTORY[1]) && isfile(file) &&
            return string(" at ", file, ":", string(frame.line))
    end
    return ""
end

# The line at which the top-level expression that is running starts.
function running_line()::String
    file = unsafe_string(unsafe_load(cglobal(:jl_filename, Ptr{UInt8})))
    return isfile(file) ? string(" at ", file, ":", unsafe_load(cglobal(:jl_lineno, Cint))) : ""
end

function report_exit()::Nothing
    # Julia was asked to end as it precompiled. Its later hooks remove the partial files.
    LOCKS[1] == 0 || return remove_locks(joinpath(DEPOT_PATH[1], "compiled"))
    place = users_line(backtrace())
    isempty(place) && (place = running_line())
    (bound(Session, :Verifier) !== nothing || bound(Session, :Profiler) !== nothing) &&
        give_up(string("the call ended Julia with exit()", place))
    return give_up(string("the program called exit()", place, "\n",
        "Put the code that runs it under `if abspath(PROGRAM_FILE) == @__FILE__`."))
end

function explain_load(thrown::Any, stack::Any)::String
    place = users_line(stack)
    while thrown isa LoadError
        isempty(place) && (place = string(" at ", thrown.file, ":", string(thrown.line)))
        thrown = thrown.error
    end
    problem = thrown isa Meta.ParseError ? "does not parse" : "threw while loading"
    return string("the program ", problem, place, "\n", describe(thrown), "\n",
                  "Fix it so that Julia can `include` it.")
end

function load_package(package::String)::Nothing
    try
        statement = Meta.parse("using " * package)
        is_head(statement, :using) || error("this is not the name of a package")
        evaluate(statement)
    catch thrown
        give_up(string("cannot load the package ", package, "\n", describe(thrown), "\n",
                       "Check its name, and pass the environment that has it with --project."))
    end
    return nothing
end

function note_included(::Module, path::String)::Nothing
    add!(INCLUDED, path)
    isfile(path) && store!(LOADED_TEXTS, path, read(path, String))
    return nothing
end

function load_program(path::String)::Nothing
    add!(Base.include_callbacks, note_included)
    try
        Base.invokelatest(Base.include, Main, path)
    catch thrown
        give_up(Base.invokelatest(explain_load, thrown, catch_backtrace())::String)
    end
    return nothing
end

# The directory that `find` gives, or empty where the environment has none.
function directory_or_empty(find::Function)::String
    try
        return find()
    catch thrown
        thrown isa Base.IOError || rethrow()
        return ""
    end
end

function hide_directory(path::String)::Nothing
    # A relative or a root directory would match strings that have nothing to do with it.
    path = startswith(path, "/") ? dirname(normpath(path * "/")) : ""
    sizeof(path) > 1 && add!(PRIVATE_PATHS, path)
    return nothing
end

# `program` is an absolute path, or empty if there is none.
function set_program(program::String)::Nothing
    PROGRAM[1] = isempty(program) ? "" : normpath(program)
    directory = isempty(program) ? directory_or_empty(pwd) : dirname(PROGRAM[1])
    # No file's name starts with a null.
    PROGRAM_DIRECTORY[1] = isempty(directory) ? "\0" : joinpath(directory, "")
    for path in Any[directory, dirname(Sys.BINDIR), LIBRARIES, directory_or_empty(homedir)]
        hide_directory(path)
    end
    isempty(DEPOT_PATH) || hide_directory(DEPOT_PATH[1])
    return nothing
end

# The name of a replaced type holds numbers of worlds. The server takes up more of those when it is
# loaded from source than from its image, so the program starts in the same later one either way.
function skip_to_first_world()::Nothing
    isdefined(Base, :get_require_world) || return nothing
    first = Base.get_require_world() + 10_000
    first > Base.get_world_counter() && unsafe_store!(cglobal(:jl_world_counter, UInt), first)
    return nothing
end

# `arguments` are the program, then the packages to use. No task of ours may run while they load.
function load(arguments::Vector{String}, helper::Union{Task,Nothing})::Nothing
    program = arguments[1]
    set_program(program)
    atexit(report_exit)
    tell_progress()
    isempty(program) && length(arguments) == 1 && return nothing
    helper === nothing || wait(helper)
    skip_to_first_world()
    GC.enable(true)
    put(" loading")
    send()
    for i in 2:length(arguments)
        load_package(arguments[i])
    end
    return isempty(program) ? nothing : load_program(program)
end

function name_root_modules()::Nothing
    store!(MODULES, "Core", Core)
    store!(MODULES, "Base", Base)
    store!(MODULES, "Main", Main)
    return nothing
end

# `helper` may still be compiling the server.
function serve(helper::Union{Task,Nothing})::Nothing
    take_channel()
    try
        delete!(ENV, "RLYEH_SERVER")
        delete!(ENV, "RLYEH_LOADER")
        arguments = copy(ARGS)
        empty!(ARGS)
        name_root_modules()
        load(arguments, helper)
        put(" ready")
        send()
        answer_all()
    catch thrown
        # If Julia handled this error, it would run our exit hook, which blames the program.
        give_up(string("rlyeh's own code failed in Julia ", VERSION, ": ", describe(thrown),
                       "\nPlease report this."))
    end
    return quit()
end
