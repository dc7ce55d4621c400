# Finds and starts the program, and loads the server that it sends.

"Why rlyeh gave no answer."
struct RlyehError <: Exception
    message::String
end

Base.showerror(io::IO, error::RlyehError)::Nothing = print(io, "rlyeh: ", error.message)

const INSTALLING = "Install it with `cargo install --git URL`, from the repository that this " *
    "package came from, and put it on PATH or name it in RLYEH_PROGRAM."

function program()::String
    named = get(ENV, "RLYEH_PROGRAM", "")
    found = Sys.which(!isempty(named) ? named : isfile(PROGRAM) ? PROGRAM : "rlyeh")
    found === nothing || return found
    isempty(named) || throw(RlyehError("RLYEH_PROGRAM is $named, which is no program. $INSTALLING"))
    isempty(PROGRAM) && throw(RlyehError("the `rlyeh` program is not on PATH. $INSTALLING"))
    throw(RlyehError("the program is neither at $PROGRAM nor on PATH; run `rlyeh setup` again"))
end

"Options as the command line has them. A list gives its option once for each item."
function flags(@nospecialize(options::Any))::Vector{String}
    words = String[]
    for (name, values) in options, value in (values isa Union{AbstractVector,Tuple} ? values : Any[values])
        flag = "--" * replace(String(name), "_" => "-")
        push!(words, value === true ? flag : string(flag, "=", value isa Module ? dotted(value) : value))
    end
    return words
end

dotted(mod::Module)::String = join(fullname(mod), ".")

"Two connected sockets. They have no name, so no other process can reach them."
function socket_pair()::Vector{Cint}
    ends = Cint[0, 0]
    made = ccall(:socketpair, Cint, (Cint, Cint, Cint, Ptr{Cint}), #=AF_UNIX=# 1, #=SOCK_STREAM=# 1, 0, ends)
    systemerror("socketpair", made != 0)
    for socket in ends
        ccall(:fcntl, Cint, (Cint, Cint, Cint...), socket, #=F_SETFD=# 2, #=FD_CLOEXEC=# 1)
    end
    return ends
end

"The program, and our end of the socket that is its standard input."
struct Child
    process::Base.Process
    channel::IOStream
end

function Child(command::Cmd)::Child
    ours, theirs = socket_pair()
    channel = fdio(ours, true)
    try
        return Child(run(command, RawFD(theirs), RawFD(1), RawFD(2); wait = false), channel)
    catch
        close(channel)
        rethrow()
    finally
        ccall(:close, Cint, (Cint,), theirs)
    end
end

socket(child::Child)::Cint = Base.cconvert(Cint, fd(child.channel))

function stop(child::Child)::Nothing
    disable_sigint() do
        close(child.channel)
        process_running(child.process) && kill(child.process)
        wait(child.process)
    end
    return nothing
end

"Whether the error comes of the program's ending while an answer was on its way."
is_broken_channel(@nospecialize(thrown::Any))::Bool = thrown isa SystemError && thrown.prefix == "flush"

"The module that serves rlyeh, by its source."
const SERVERS = Dict{String,Module}()

"`nothing` if the program has ended. One that ends this early has printed why."
function receive_server(child::Child)::Union{Module,Nothing}
    size = tryparse(Int, readline(child.channel))
    size === nothing && return nothing
    source = String(read(child.channel, size))
    return get!(() -> load_server(source), SERVERS, source)
end

function load_server(source::String)::Module
    try
        return include_string(Module(:Rlyeh), source, "rlyeh")
    catch thrown
        thrown isa LoadError || rethrow()
        thrown.error isa InterruptException && throw(thrown.error)
        throw(RlyehError("its own code does not load in Julia $VERSION; $SUPPORTED. Please report this."))
    end
end

"Calls a function of a server, which is newer than our caller."
call_server(server::Module, name::Symbol, @nospecialize(arguments::Any...))::Any =
    Base.invokelatest(Base.invokelatest(getglobal, server, name), arguments...)
