# What the explorer marks as allocating. After a change, run its tests with RLYEH_RECAPTURE=1.

mutable struct Counter
    count::Int
end
const LATEST = Ref{Counter}()

@noinline function remember(count::Int)
    counter = Counter(count)
    LATEST[] = counter
    return count
end

# call: tally(3)
function tally(n::Int)
    total = remember(0)
    double = 2n
    for i in 1:n
        total += remember(i)
    end
    return total + double
end

# call: tails([1.0])
function tails(xs::Vector{Float64})
    scratch = Vector{Float64}(undef, 2)
    total = 0.0
    for i in 1:length(xs)
        total += first(xs[i:end]) + head(xs)
    end
    return total, scratch
end
@noinline head(xs::AbstractVector{Float64}) = xs[1]

# call: second([1.0])
second(xs::Vector{Float64}) = xs[2]

# call: foreign(1)
foreign(n::Int) = ccall(:not_known_to_rlyeh, Int, (Int,), n)

# call: unstable(::Base.RefValue{Any})
unstable(cell::Base.RefValue{Any}) = (cell[], Counter(1))[1].count
