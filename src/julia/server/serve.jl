# Takes over the channel, loads the program, and answers one line with one line.
#
# `serve` stays in the world from before the program was loaded, so no method of the program's can
# change or invalidate it. Whatever must see the program goes through `invokelatest`.

"""
Moves the socket from standard input, where the program could read it, to descriptors of our own.
Returns the streams to read and to write.
"""
function take_channel()::Vector{Any}
    set_descriptor_flags, set_status_flags, close_on_exec = 2, 4, 1
    socket = ccall(:dup, Cint, (Cint,), 0)
    ccall(:fcntl, Cint, (Cint, Cint, Cint...), socket, set_descriptor_flags, close_on_exec)
    ccall(:fcntl, Cint, (Cint, Cint, Cint...), socket, set_status_flags, 0)
    # The old stream is kept, since its finalizer would shut the socket down.
    streams = Any[fdio("requests", socket, false), fdio("answers", socket, false), stdin]
    redirect_stdin(open("/dev/null"))
    return streams
end

const CHANNEL = take_channel()

@noinline function send()::Nothing
    answers = CHANNEL[2]::IOStream
    line = String(take!(OUT))
    write(answers, isempty(line) ? line : after_sigil(line))
    write(answers, "\n")
    flush(answers)
    return nothing
end

"Tells why there will be no more answers."
@noinline function give_up(message::String)::Nothing
    take!(OUT)
    put(" fatal")
    put_string(message)
    send()
    return ccall(:_exit, Cvoid, (Cint,), 1)
end

"The innermost line of the user's own files on a stack, as ` at FILE:LINE`."
@noinline function users_line(stack::Any)::String
    for frame in stacktrace(stack)::Vector{Base.StackTraces.StackFrame}
        file = String(frame.file)
        startswith(file, PROGRAM_DIRECTORY[]) && isfile(file) &&
            return string(" at ", file, ":", string(frame.line))
    end
    return ""
end

function report_exit()::Nothing
    return give_up(string("the program called exit()", users_line(backtrace()), "\n",
        "Put the code that runs it under `if abspath(PROGRAM_FILE) == @__FILE__`."))
end

@noinline function explain_load(thrown::Any, stack::Any)::String
    place = users_line(stack)
    while thrown isa LoadError
        isempty(place) && (place = string(" at ", thrown.file, ":", string(thrown.line)))
        thrown = thrown.error
    end
    problem = thrown isa Meta.ParseError ? "does not parse" : "threw while loading"
    return string("the program ", problem, place, "\n", describe(thrown), "\n",
                  "Fix it so that Julia can `include` it.")
end

@noinline function load_package(package::String)::Nothing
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

@noinline function load_program(path::String)::Nothing
    try
        Base.invokelatest(Base.include, Main, path)
    catch thrown
        give_up(Base.invokelatest(explain_load, thrown, catch_backtrace())::String)
    end
    return nothing
end

"`arguments` are the program's absolute path, empty if there is none, then the packages to use."
function load(arguments::Vector{String})::Nothing
    program = arguments[1]
    PROGRAM_DIRECTORY[] = joinpath(isempty(program) ? pwd() : dirname(program), "")
    build = @static isdefined(Sys, :BUILD_STDLIB_PATH) ? Sys.BUILD_STDLIB_PATH : "/"
    for path in String[PROGRAM_DIRECTORY[], dirname(Sys.BINDIR), build, homedir(), DEPOT_PATH...]
        sizeof(path) > 1 && add!(PRIVATE_PATHS, endswith(path, "/") ? bytes(path, 1, sizeof(path) - 1) : path)
    end
    atexit(report_exit)
    for i in 2:length(arguments)
        load_package(arguments[i])
    end
    return isempty(program) ? nothing : load_program(program)
end

@noinline optional_method(item::Any)::Any = item === "nothing" ? nothing : read_method(item)

"""
Calls `answer` without letting the compiler look into it, so that an answer is compiled only if it
is asked for.
"""
@noinline lazily(answer::Any, arguments::Any...)::Any = Base.inferencebarrier(answer)(arguments...)

@noinline function answer(request::Vector{Any})::Any
    verb = request[1]::String
    verb == "core" && return lazily(answer_core)
    first = request[2]
    verb == "definition" && return lazily(answer_definition, find_type_name(first::String))
    verb == "methods" && return lazily(answer_methods, read_term(first))
    verb == "method" && return lazily(answer_method, read_method(first))
    verb == "body" && return lazily(answer_body, read_method(first))
    verb == "global" && return lazily(answer_global, read_term(first), read_term(request[3]))
    verb == "fold" && return lazily(answer_fold, optional_method(first), read_terms(request, 3))
    verb == "max_methods" && return lazily(answer_max_methods, read_term(first))
    verb == "signature" && return lazily(answer_signature, read_text(first))
    method = read_method(first)
    verb == "source" && return lazily(answer_source, method)
    verb == "expansion" && return lazily(answer_expansion, method, read_term(request[3]))
    verb == "reference" && return lazily(answer_reference, method, read_term(request[3]))
    verb == "recursion" || error("unknown request")
    return lazily(answer_recursion, method, optional_method(request[3]), read_terms(request, 4)...)
end

function serve()::Nothing
    arguments = copy(ARGS)
    empty!(ARGS)
    store!(MODULES, "Core", Core)
    store!(MODULES, "Base", Base)
    store!(MODULES, "Main", Main)
    put(" julia ", Int(VERSION.major))
    put(" ", Int(VERSION.minor))
    put(" ", Int(VERSION.patch))
    send()
    load(arguments)
    put(" ready")
    send()
    while (line = readline(CHANNEL[1]::IOStream)) != ""
        empty!(SCOPE)
        empty!(FREE)
        isempty(VARIABLES) || empty!(VARIABLES)
        isempty(SERIALS) || empty!(SERIALS)
        try
            answer(parse_request(line))
        catch thrown
            take!(OUT)
            put(" unknown")
            haskey(ENV, "RLYEH_DEBUG") && Base.invokelatest(Base.display_error, thrown, catch_backtrace())
        end
        send()
    end
    return ccall(:_exit, Cvoid, (Cint,), 0)
end

serve()
