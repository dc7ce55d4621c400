# Usage: julia measure.jl PROGRAM CALL...
# Prints, for each call, how many more allocations it makes for each further element of its input.
# The arguments of a call are built from the size `n`, and building them is not counted.

include(abspath(ARGS[1]))

function allocations(call::Expr, n::Int)::Int
    f, arguments... = eval(:(let n = $n; Any[$(call.args...)] end))
    # The first run compiles, and a task that outlives it may compile during the second.
    return minimum(_ -> @allocations(Base.invokelatest(f, arguments...)), 1:3)
end

for call in Meta.parse.(ARGS[2:end])
    println((allocations(call, 2000) - allocations(call, 1000)) / 1000)
end
