# Serves one `check` to the engine of a test suite, and takes in its verdict.

"What is asked: the subject, the arguments of `check`, and whether data is wanted in place of text."
const ASSERTION = Any[nothing, nothing, nothing]
const VERDICT = Any[nothing]

"""
The exit status of `check`, what it printed, and its complaints; or `nothing` if the engine is lost.
The package calls this, so a change of its meaning needs a new `GREETING`.
"""
function consult(socket::Cint, subject::Union{Type,Module}, arguments::Vector{String}, wants_data::Bool)::Any
    ASSERTION[1], ASSERTION[2], ASSERTION[3] = subject, arguments, wants_data
    VERDICT[1] = nothing
    try
        attach(socket, subject isa Module ? Tuple : subject)
    finally
        ASSERTION[1] = nothing
    end
    return VERDICT[1]
end

function answer_assertion(::Vector{Any})::Nothing
    subject, arguments, wants_data = ASSERTION[1], ASSERTION[2], ASSERTION[3]
    put(" ", ERA[1])
    put_term(wants_data)
    put_string(pwd())
    put_string(something(subject isa Module ? pkgdir(subject) : nothing, pwd()))
    put_string(subject isa Module ? "--package=" * hold_module(subject) : "--call=" * hold(subject))
    for argument in arguments
        put_string(argument)
    end
    return nothing
end

"A module of a test may be one that no name leads to."
function hold_module(mod::Module)::String
    name = join(fullname(mod), ".")
    store!(HELD, name, mod)
    return name
end

function answer_verdict(request::Vector{Any})::Nothing
    VERDICT[1] = Any[read_data(request[2]), read_data(request[3]), read_data(request[4])]
    return put(" done")
end

"A value of JSON. An object becomes a named tuple."
function read_data(x::Any)::Any
    x isa String && return read_term(x)
    x[1] == "float" && return parse(Float64, x[2])
    values = Any[]
    for i in 2:length(x)
        add!(values, read_data(x[i]))
    end
    x[1] == "list" && return values
    half = length(values) ÷ 2
    return NamedTuple{Core.tuple(values[1:half]...)}(Core.tuple(values[half+1:end]...))
end
