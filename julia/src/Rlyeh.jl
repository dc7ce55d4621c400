"""
Uses rlyeh on the code in this Julia. [`@rlyeh`](@ref) opens the explorer on a call,
[`@test_rlyeh`](@ref) tests that a call or a module has no findings, and [`findings`](@ref) gives
them as data.

This package only starts the `rlyeh` program, which sends the code that serves it.
"""
module Rlyeh

export @rlyeh, rlyeh, @test_rlyeh

const SUPPORTED = "rlyeh supports Julia 1.10 to 1.13"

# One `startup.jl` serves every version, so an old Julia loads this file and refuses only a use.
if VERSION >= v"1.10-"
    include("program.jl")
    include("process.jl")
    include("calls.jl")
    include("explore.jl")
    include("engine.jl")
    include("findings.jl")
    include("assertion.jl")
else
    rlyeh(arguments::Any...; options...)::Nothing =
        println(stderr, "rlyeh: this is Julia $VERSION, and $SUPPORTED")

    macro rlyeh(expressions::Any...)
        return :(rlyeh())
    end

    macro test_rlyeh(expressions::Any...)
        return :(error($("this is Julia $VERSION, and $SUPPORTED")))
    end
end

end
