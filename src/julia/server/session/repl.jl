# Serves from inside the user's own Julia, which must come through unharmed and is served from again.

using ..Rlyeh: TYPE_NAMES

"The signature that the user asked to explore."
const OPENING = Any[nothing]

"Replaces the `quit` that would end the user's Julia."
quit()::Nothing = error("rlyeh cannot go on")

"Answers requests on a socket until its other end is closed."
function attach(socket::Cint, signature::Type)::Nothing
    # Names may have gone to other types and modules since the last time.
    foreach(empty!, Any[ATOMS, TYPE_NAMES, MODULES, HELD, PRIVATE_PATHS, CHANNEL])
    forget_declarations()
    take!(OUT)
    add!(CHANNEL, fdio("requests", socket, false))
    add!(CHANNEL, fdio("answers", socket, false))
    OPENING[1] = signature
    set_program("")
    name_root_modules()
    put(" julia ", Int(VERSION.major))
    put(" ", Int(VERSION.minor))
    put(" ", Int(VERSION.patch))
    send()
    return answer_all()
end

forget_declarations()::Any =
    Base.invokelatest(isdefined, Session, :DECLARATIONS) &&
    empty!(Base.invokelatest(getglobal, Session, :DECLARATIONS))

answer_opening(::Vector{Any})::Nothing = put_string(hold(OPENING[1]))

"Revise, whether or not `Main` has its name, or `nothing`."
function find_revise()::Any
    for mod in Base.loaded_modules_array()
        nameof(mod) === :Revise && return mod
    end
    return isdefined(Main, :Revise) && Main.Revise isa Module ? Main.Revise : nothing
end

function answer_revise(::Vector{Any})::Nothing
    forget_declarations()
    revise = find_revise()
    if revise !== nothing
        # Revise learns of edits in tasks, which cannot run while we wait for a request.
        sleep(0.2)
        try
            Base.invokelatest(revise.revise; throw = true)
        catch thrown
            return refuse("Revise could not take in the edit: " * describe(thrown))
        end
    end
    put(" done")
    return put_term(revise !== nothing)
end
