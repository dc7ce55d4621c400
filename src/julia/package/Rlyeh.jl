"""
Opens rlyeh's explorer on a call in this Julia: see [`@rlyeh`](@ref) and [`rlyeh`](@ref).

`rlyeh setup` wrote this package. It only starts the program, which sends the code that serves it.
"""
module Rlyeh

export @rlyeh, rlyeh

const SUPPORTED = "rlyeh supports Julia 1.10 to 1.13"

# One `startup.jl` serves every version, so an old Julia loads this file and refuses only a use.
if VERSION >= v"1.10-"
    include("explore.jl")
else
    rlyeh(arguments::Any...; options...)::Nothing =
        println(stderr, "rlyeh: this is Julia $VERSION, and $SUPPORTED")

    macro rlyeh(expressions::Any...)
        return :(rlyeh())
    end
end

end
