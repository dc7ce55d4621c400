# Serves from inside the user's own Julia, which must stay unharmed and may be explored many times.

using ..Rlyeh: TYPE_NAMES

# These are defined anew for a REPL. `Pkg.test` would warn of a method that is overwritten.
for replaced in Any[quit, current_line, kept_lines, Rlyeh.line_now]
    Base.delete_method(methods(replaced)[1])
end

"The signature that the user asked to explore."
const OPENING = Any[nothing]

"The world counter at the latest visit. Each definition of a method or a type raises it."
const VISITED_WORLD = Any[0]
"Assertions of one era see the same methods, and give their types the same names."
const ERA = Any[0]

"Replaces the `quit` that would end the user's Julia."
quit()::Nothing = error("rlyeh cannot go on")

"Answers requests on a socket until its other end is closed."
function attach(socket::Cint, signature::Type)::Nothing
    # Types and modules may have been redefined since the last time.
    world = Int(Base.get_world_counter())
    if world != VISITED_WORLD[1] || ASSERTION[1] === nothing
        forget_names()
        ERA[1] += 1
    end
    VISITED_WORLD[1] = world
    foreach(empty!, Any[HELD, SPELLED, WIDENED, PRIVATE_PATHS, CHANNEL, Rlyeh.IS_USERS, Rlyeh.IS_INSTALLED])
    forget_files()
    take!(OUT)
    add!(CHANNEL, fdio("requests", socket, false))
    add!(CHANNEL, fdio("answers", socket, false))
    OPENING[1] = signature
    set_program("")
    put(" julia ", Int(VERSION.major))
    put(" ", Int(VERSION.minor))
    put(" ", Int(VERSION.patch))
    send()
    return answer_all()
end

"Drops what was read from the user's files, which may have been edited."
function forget_files()::Nothing
    foreach(empty!, Any[LOADED_TEXTS, LINE_MAPS, REACHED, NOTES, CHECKED, Rlyeh.ALIASES])
    CHECKED_NUMBERS[1] = 0
    declarations = bound(Session, :DECLARATIONS)
    declarations === nothing || empty!(declarations)
    return nothing
end

answer_opening(::Vector{Any})::Nothing = put_string(hold(OPENING[1]))

"Revise, whether or not `Main` has its name, or `nothing`."
function find_revise()::Any
    for mod in Base.loaded_modules_array()
        nameof(mod) === :Revise && return mod
    end
    return isdefined(Main, :Revise) && Main.Revise isa Module ? Main.Revise : nothing
end

function answer_revise(::Vector{Any})::Nothing
    spell_held_calls!()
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
    forget_files()
    has_replaced_names() && forget_names()
    renew_held_calls!()
    put(" done")
    return put_term(revise !== nothing)
end
