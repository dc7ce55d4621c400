# Hands `verify` requests to the module that runs calls, which is loaded by the first of them.

"The module's source, and then the module."
const VERIFIER = Any[]

function answer_verify(request::Vector{Any})::Nothing
    if VERIFIER[1] isa String
        VERIFIER[1] = include_string(parentmodule(@__MODULE__), VERIFIER[1], "rlyeh")
    end
    return Base.invokelatest(Base.invokelatest(getglobal, VERIFIER[1], :answer), request)
end
