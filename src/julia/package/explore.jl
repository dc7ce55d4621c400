# Starts the explorer, and runs the server that it sends.

using InteractiveUtils: gen_call_with_extracted_types_and_kwargs

# Defines `PROGRAM`, the path of the rlyeh that wrote this package.
include("program.jl")

"The module that serves rlyeh, by its source."
const SERVERS = Dict{String,Module}()

"""
    @rlyeh f(x)
    @rlyeh layers="all" f(x; key=1)

Evaluates the arguments, and explores the call for their types without running it. It takes the
expressions that `@code_typed` takes, and the options of [`rlyeh`](@ref).
"""
macro rlyeh(expressions::Any...)
    return gen_call_with_extracted_types_and_kwargs(__module__, :code_rlyeh, expressions)
end

"""
    rlyeh(f, Tuple{Int}; options...)
    rlyeh(f, (Int,); options...)
    rlyeh(Tuple{typeof(f), Int}; options...)

Explores the call of `f` on arguments of these types, which can be left out if it has one method.
The options are those of the command line, such as `layers="+alias"`, `theme="light"` and
`no_reference=true`.
"""
function rlyeh(@nospecialize(f::Any), @nospecialize(types::Any = Base.default_tt(f)); options...)::Nothing
    return rlyeh(Base.signature_type(f, types); options...)
end

function rlyeh(@nospecialize(signature::Type{<:Tuple}); options...)::Nothing
    flags = String[]
    for (name, value) in options
        flag = "--" * replace(String(name), "_" => "-")
        value === false || push!(flags, value === true ? flag : "$flag=$value")
    end
    return explore(`$(program()) --repl $flags`, signature)
end

# Julia fuses a broadcast into one call only for a function whose name starts like this.
const code_rlyeh = rlyeh

function program()::String
    found = isfile(PROGRAM) ? PROGRAM : Sys.which("rlyeh")
    found === nothing && error("rlyeh is neither at $PROGRAM nor on PATH; run `rlyeh setup` again")
    return found
end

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

function explore(command::Cmd, @nospecialize(signature::Type))::Nothing
    ours, theirs = socket_pair()
    channel, child = fdio(ours, true), nothing
    try
        try
            child = run(command, RawFD(theirs), RawFD(1), RawFD(2); wait = false)
        finally
            ccall(:close, Cint, (Cint,), theirs)
        end
        serve(channel, signature)
    catch thrown
        # Ctrl-C, and the explorer closing while an answer is on its way, both end the session.
        is_leaving = thrown isa InterruptException ||
            thrown isa SystemError && thrown.prefix == "flush"
        is_leaving || rethrow()
    finally
        disable_sigint() do
            close(channel)
            # The prompt must wait until the explorer has given the terminal back.
            child === nothing || (process_running(child) && kill(child); wait(child))
        end
    end
    return nothing
end

function load_server(source::String)::Module
    try
        return include_string(Module(:Rlyeh), source, "rlyeh")
    catch thrown
        thrown isa LoadError || rethrow()
        thrown.error isa InterruptException && throw(thrown.error)
        error("rlyeh's own code does not load in Julia $VERSION; $SUPPORTED. Please report this.")
    end
end

function serve(channel::IOStream, @nospecialize(signature::Type))::Nothing
    size = tryparse(Int, readline(channel))
    # An explorer that ends this early has printed why.
    size === nothing && return nothing
    source = String(read(channel, size))
    server = get!(() -> load_server(source), SERVERS, source)
    attach = Base.invokelatest(getglobal, server, :attach)
    # What the user's code prints would land on the explorer's screen.
    redirect_stdio(stdout = devnull, stderr = devnull) do
        Base.invokelatest(attach, Base.cconvert(Cint, fd(channel)), signature)
    end
    return nothing
end
