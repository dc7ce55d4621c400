# Answers one line with one line.

fcntl(file::Cint, command::Int, argument::Int)::Cint =
    ccall(:fcntl, Cint, (Cint, Cint, Cint...), file, command % Cint, argument % Cint)

# The streams that requests come from and answers go to.
const CHANNEL = Any[]

@noinline function send()::Nothing
    line, answers = taken(OUT) * "\n", item(CHANNEL, 2)
    lazily(print)(answers, sizeof(line) == 1 ? line : bytes(line, 2, sizeof(line)))
    lazily(flush)(answers)
    return nothing
end

optional_method(atom::Any)::Any = word(atom) === :nothing ? nothing : read_method(atom)

@noinline function answer(request::Vector{Any})::Any
    verb = word(item(request, 1))
    first = length(request) > 1 ? item(request, 2) : nothing
    verb === :definition && return lazily(answer_definition)(find_type_name(first::String))
    verb === :naming && return lazily(answer_naming)(find_type_name(first::String))
    verb === :methods && return lazily(answer_methods)(read_term(first))
    verb === :method && return lazily(answer_method)(read_method(first))
    verb === :body && return lazily(answer_body)(read_method(first))
    verb === :global && return lazily(answer_global)(read_term(first), read_term(item(request, 3)))
    verb === :fold && return lazily(answer_fold)(optional_method(first), read_terms(request, 3))
    verb === :max_methods && return lazily(answer_max_methods)(read_term(first))
    return lazily(Session.answer)(verb, request)
end

const UNCOLLECTED_BYTES = 128 << 20

function answer_all()::Nothing
    while (line = lazily(readline)(item(CHANNEL, 1))::String) !== ""
        lazily(Base.gc_bytes)()::Int64 > UNCOLLECTED_BYTES && lazily(GC.enable)(true)
        lazily(empty!)(SCOPE)
        lazily(empty!)(FREE)
        VARIABLES.count == 0 || lazily(empty!)(VARIABLES)
        SERIALS.count == 0 || lazily(empty!)(SERIALS)
        try
            answer(parse_request(line))
        catch
            lazily(Session.log_exception)()
            taken(OUT)
            put(" unknown")
        end
        send()
    end
    return nothing
end
