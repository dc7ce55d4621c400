# The calls that the tests of `explore` open. After a change, make the capture again.

struct Body
    mass::Real
    speed::Float64
end

# call: plain(1, ::Body)
function plain(n::Int, body::Body)
    total = 2n + body.speed^2
    for i in 1:n
        total += i
    end
    return total * body.mass
end

same(x::Any) = x

# call: repeated(::Union{Int,Nothing})
function repeated(x::Union{Int,Nothing})
    y = x === nothing ? same(x) : same(x)
    z = 1; z = same(z); z = 2.5; z = same(z)
    return (y, z)
end

macro dropped(code::Any)
    return nothing
end

# call: macros([1.0])
function macros(xs::Vector{Float64})
    @dropped same(xs); n = same(xs)
    @inbounds for i in 1:length(xs)
        xs[i] = same(i)
    end
    @assert same(n) === xs
    return @fastmath xs[1] + 1.0
end

# call: dotted((1, 2))
dotted(xs::Tuple{Int,Int}) = same.(xs) .+ 0.5, same.(xs)

# call: closures(1)
function closures(x::Int)
    a = (x -> x + 1)(0.5); b = (x -> x * 2)(x)
    count = 0
    foreach((1.5,)) do step
        count += step + x
    end
    return a, b, count
end

# call: keywords(1)
# call: keywords(1; by=2.0)
# call: calls_keywords(1)
keywords(x::Int, y::Int = 2; by::Real = 3) = same(x * by) + y
calls_keywords(x::Int) = keywords(x; by = 0.5)
forwards(x::Int) = same(x)
# call: forwards(1)
# call: sum((1, 2))

area(side::Int) = side * side
area(side::Float64) = side * side
area(side::Float32) = side * side
area(sides::Tuple) = sides[1]

# call: dispatches(::Union{Int,Float64}, ::Ref{Any})
function dispatches(split::Union{Int,Float64}, unknown::Ref{Any})
    return area(split), through(unknown)
end
through(unknown::Ref{Any}) = area((unknown::Base.RefValue{Any}).x)

# call: tasks(1)
tasks(n::Int) = Task(() -> area(n))

# call: nested(1)
nested(n::Int) = middle(n) + middle(2)
middle(n::Int) = area(n)
