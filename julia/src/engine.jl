# The one process that runs `rlyeh check` for every assertion. It ends when its socket closes, and
# so with this Julia.

"Its number changes whenever this package and the program must change together."
const GREETING = "rlyeh assertions 1"
const GREETING_SECONDS = 30

struct Engine
    child::Child
    server::Module
end

const ENGINE = Ref{Union{Engine,Nothing}}(nothing)
const ENGINE_LOCK = ReentrantLock()

struct PollEntry
    descriptor::Cint
    events::Cshort
    seen::Cshort
end

"The child's first line. It is empty if none comes, as from a program that is not rlyeh."
function greeting(child::Child)::String
    entry = Ref(PollEntry(socket(child), #=POLLIN=# 1, 0))
    deadline = time() + GREETING_SECONDS
    while time() < deadline
        ccall(:poll, Cint, (Ref{PollEntry}, Culong, Cint), entry, 1, 100) > 0 && return readline(child.channel)
    end
    return ""
end

function start_engine()::Engine
    path = program()
    child = Child(`$path assertions`)
    try
        server = greeting(child) == GREETING ? receive_server(child) : nothing
        server === nothing && throw(RlyehError(
            "the program $path does not match the Julia package in $(dirname(@__DIR__)). " *
            "Install both from the same commit, or name another program in RLYEH_PROGRAM."))
        return Engine(child, server)
    catch
        stop(child)
        rethrow()
    end
end

function stop_engine()::Nothing
    engine, ENGINE[] = ENGINE[], nothing
    return engine === nothing ? nothing : stop(engine.child)
end

"What `check` prints of a signature or a module, as text or as JSON's objects, and whether it passes."
function check(@nospecialize(subject::Union{Type,Module}), arguments::Vector{String}, wants_data::Bool)::Tuple{Any,Bool}
    verdict = @lock ENGINE_LOCK begin
        ENGINE[] === nothing || process_running(ENGINE[].child.process) || stop_engine()
        engine = ENGINE[] = @something(ENGINE[], start_engine())
        answer = nothing
        try
            answer = call_server(engine.server, :consult, socket(engine.child), subject, arguments, wants_data)
        catch thrown
            is_broken_channel(thrown) || rethrow()
        finally
            # After half an exchange, the two no longer agree on whose turn it is.
            answer === nothing && stop_engine()
        end
        answer
    end
    verdict === nothing && throw(RlyehError("the program ended before it gave an answer"))
    status, printed, complaints = verdict
    status > 1 && throw(RlyehError(chopprefix(rstrip(complaints), "error: ")))
    print(stderr, complaints)
    return printed, status == 0
end
