# Calls for the tests of diffs, attributes and inlining verdicts. After a change, run
# `samples/regenerate`.

mutable struct Counter
    count::Int
end

@noinline reading(counter::Counter) = counter.count
@noinline bump!(counter::Counter) = step!(counter, 1)
@noinline step!(counter::Counter, by::Int) = counter.count += by
@noinline cube(x::Float64) = x * x * x

# capture: audit(::Counter)
function audit(counter::Counter)
    opening = reading(counter)
    again = reading(counter)
    bump!(counter)
    closing = reading(counter)
    return opening + again + closing
end

# capture: repeated(::Float64, ::Int)
function repeated(x::Float64, times::Int)
    total = 0.0
    while times > 0
        total += cube(x)
        times -= 1
    end
    return total
end

struct Point
    x::Float64
    y::Float64
end

norm2(point::Point) = point.x * point.x + point.y * point.y

# capture: distance2(::Float64, ::Float64)
distance2(x::Float64, y::Float64) = norm2(Point(x, y))

function polynomial(x::Float64)
    low = 1.0 / cube(x) + x / cube(1.0 - x)
    return cube(x) / low + cube(low) / x
end
halfway(x::Float64) = polynomial(x) * 0.5

# capture: wrapped(::Float64)
wrapped(x::Float64) = halfway(x) + polynomial(x)
