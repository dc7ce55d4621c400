struct Point
    x::Float64
    y::Float64
end

square(x::Float64) = x * x
length2(p::Point) = square(p.x) + square(p.y)
length2(x::Float64, y::Float64) = length2(Point(x, y))

waves(t::Float64) = sin(t) + sin(2t) + sin(3t) + cos(t) + cos(2t) + cos(3t)
signal(t::Float64) = 0.5 * waves(t)

mutable struct Counter
    count::Int
end

bump!(c::Counter) = c.count += 1
change(a::Counter, b::Counter) = a.count + bump!(b) + a.count

function decay(rate::Float64, n::Int)
    total = 0.0
    while n > 0
        total += exp(rate)
        n -= 1
    end
    return total
end
