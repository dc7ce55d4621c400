# Code that runs though inference does not visit it. After a change, make the capture again.

rate = 0.5

# call: weighted(sqrt, [1.0])
@noinline function weighted(weight::Any, xs::Vector{Float64})
    total = 0.0
    for w in map(weight, xs)
        total += w
    end
    return total
end

# call: one_up([1.0])
function one_up(xs::Vector{Float64})
    count = length(xs)
    return weighted(sqrt, xs) / count
end

# call: threaded!([1.0])
function threaded!(out::Vector{Float64})
    Threads.@threads for i in eachindex(out)
        half = i / 2
        out[i] = rate * half
    end
    return out
end

# call: clean!([1.0])
function clean!(out::Vector{Float64})
    Threads.@threads for i in eachindex(out)
        out[i] = 2.0 * i
    end
    return out
end

# call: spawned(1)
function spawned(x::Int)
    first = Threads.@spawn begin
        y = x + 1
        rate * y
    end
    second = @async 2x
    return first, second
end

# call: produced(1)
function produced(n::Int)
    return Channel{Float64}() do channel
        put!(channel, n / 2)
    end
end

struct Metres
    value::Float64
end
Base.:-(a::Metres, b::Metres) = Metres(a.value - rate * b.value)
# call: gap(::Base.RefValue{Any})
gap(cell::Base.RefValue{Any}) = cell.x - cell.x

# call: handed_on(::Base.RefValue{Any})
handed_on(cell::Base.RefValue{Any}) = map(x -> (rate * 2, x), cell.x)

@noinline kernel(x::Any) = 2x
# call: barrier(::Base.RefValue{Any})
barrier(cell::Base.RefValue{Any}) = (kernel(cell.x); nothing)
