# Answers one line with one line.

"The streams that requests come from and answers go to."
const CHANNEL = Any[]

@noinline function send()::Nothing
    answers = CHANNEL[2]::IOStream
    line = String(take!(OUT))
    write(answers, isempty(line) ? line : after_sigil(line))
    write(answers, "\n")
    flush(answers)
    return nothing
end

@noinline optional_method(item::Any)::Any = item === "nothing" ? nothing : read_method(item)

@noinline function answer(request::Vector{Any})::Any
    verb = request[1]::String
    verb == "core" && return lazily(answer_core)
    verb == "verify" && return lazily(Session.answer_verify, request)
    first = request[2]
    verb == "definition" && return lazily(answer_definition, find_type_name(first::String))
    verb == "methods" && return lazily(answer_methods, read_term(first))
    verb == "method" && return lazily(answer_method, read_method(first))
    verb == "body" && return lazily(answer_body, read_method(first))
    verb == "global" && return lazily(answer_global, read_term(first), read_term(request[3]))
    verb == "fold" && return lazily(answer_fold, optional_method(first), read_terms(request, 3))
    verb == "max_methods" && return lazily(answer_max_methods, read_term(first))
    verb == "signature" && return lazily(Session.answer_signature, read_text(first))
    verb == "declarations" && return lazily(Session.answer_declarations, read_terms(request, 2)...)
    method = read_method(first)
    verb == "source" && return lazily(Session.answer_source, method)
    verb == "expansion" && return lazily(answer_expansion, method, read_term(request[3]))
    verb == "reference" && return lazily(Session.answer_reference, method, read_term(request[3]))
    verb == "recursion" || error("unknown request")
    return lazily(answer_recursion, method, optional_method(request[3]), read_terms(request, 4)...)
end

function answer_all()::Nothing
    while (line = readline(CHANNEL[1]::IOStream)) != ""
        empty!(SCOPE)
        empty!(FREE)
        VARIABLES.count == 0 || empty!(VARIABLES)
        SERIALS.count == 0 || empty!(SERIALS)
        try
            answer(parse_request(line))
        catch
            lazily(Session.log_exception)
            take!(OUT)
            put(" unknown")
        end
        send()
    end
    return nothing
end
