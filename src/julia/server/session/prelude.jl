# What the session holds, and the verbs that it answers.

using ..Rlyeh: Rlyeh, ATOMS, CHANNEL, FREE, MODULES, NUMBERED, OUT, PRIVATE_PATHS,
    PROGRAM_DIRECTORY, SCOPE, SERIALS, VARIABLES, add!, after_sigil, answer_all, bound,
    bytes, escape, fcntl, find_module, find_type_name, hex, is_enter, is_users, line_of, lookup,
    module_atom, name_atom, number, optional_method, place_of, portable_file, position_in, put,
    put_body, put_operand, put_operands, put_string, put_symbol, put_term, read_bits, read_int,
    read_method, read_term, read_terms, read_text, send, store!

# The program's absolute path, or empty.
const PROGRAM = Any[""]
# The files that loading it has included, and the text that each had then.
const INCLUDED = Any[]
const LOADED_TEXTS = IdDict()
# The signatures of the calls that were not written as text, by the text that stands for each.
const HELD = IdDict()
# The code that `load` has brought, which a REPL is sent again each time that it explores.
const LOADED = Any[]

# Answers the verbs that the compiled code does not. `load` brings the code for most.
function answer(verb::Symbol, request::Vector{Any})::Any
    verb === :signature && return answer_signature(read_text(request[2]))
    verb === :expansion && return answer_expansion(request)
    verb === :recursion && return answer_recursion(request)
    verb === :worlds && return answer_worlds(find_type_name(request[2])::Core.TypeName)
    verb === :core && return answer_core(request)
    GC.enable(true)
    if verb === :load
        code = read_text(request[2])
        position_in(LOADED, code) > 0 || (include_string(Session, code, "rlyeh"); add!(LOADED, code))
        return put(" ready")
    end
    answerer = Base.invokelatest(getglobal, Session, Symbol("answer_", verb))
    return Base.invokelatest(answerer, request)
end

# The standard libraries name their files by where Julia was built, which ends in this.
const LIBRARIES = "/share/julia/stdlib"

# `text` without this machine's directories.
function anonymous(text::String)::String
    occursin(LIBRARIES, text) && (text = replace(text, Regex("/[^\\s\"]*" * LIBRARIES) => "…"))
    for path in PRIVATE_PATHS
        occursin(path::String, text) && (text = replace(text, path::String => "…")::String)
    end
    return text
end
