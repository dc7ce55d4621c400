# Calls that run more often than their results change. Under each `capture:` line are the causes that
# `check --repeats` must give, and words of what it says; or, after `stays:`, of what the explorer says.

function size_of(v)
    total = 0.0
    for x in v
        total += x * x
    end
    return sqrt(total)
end

function above(v, limit)
    count = 0
    for x in v
        count += x > limit
    end
    return count
end

function scaled(v; by = 1.0)
    total = 0.0
    for x in v
        total += by * x
    end
    return total
end

# capture: spread(::Vector{Float64})
# finds: invariant-call size_of ;; `size_of(v)` is computed on every turn of the loop at line 33 and never changes ;; readonly
function spread(v)
    total = 0.0

    for x in v
        total += abs(x - size_of(v))
    end
    return total
end

# capture: clipped(::Vector{Float64}, ::Float64)
# finds: repeated-call size_of ;; `size_of(v)` was already computed on this line
clipped(v, limit) = size_of(v) > limit ? limit / size_of(v) : 1.0

# capture: decayed!(::Vector{Float64})
# finds: repeated-call size_of ;; was already computed at line 47 ;; local size_of_v
# The loop writes to `v`, so its test is no repeat.
function decayed!(v)
    while size_of(v) > 1
        v[1] *= 0.5
    end
    return size_of(v)
end

# capture: normalised!(::Vector{Float64}, ::Vector{Float64})
# stays: `out` may be `v`, and line 57 writes to it
function normalised!(out, v)
    for i in eachindex(v)
        out[i] = v[i] / size_of(v)
    end
    return out
end

# capture: normalised(::Vector{Float64})
# finds: invariant-call size_of ;; isempty(eachindex(v)) ? 0.0 : size_of(v)
function normalised(v)
    out = similar(v)
    for i in eachindex(v)
        out[i] = v[i] / size_of(v)
    end
    return out
end

# capture: climb(::Vector{Float64}, ::Float64)
# finds: invariant-call size_of ;; size_of_v === nothing && (size_of_v = size_of(v))
function climb(v, limit)
    height = 0.0
    while height < limit
        height += size_of(v)
    end
    return height
end

# capture: nested(::Vector{Float64}, ::Int)
# finds: invariant-call above ;; `above(v, i)` ;; for j in 1:n
# finds: invariant-call scaled ;; `scaled(v; by = 2.0)`
function nested(v, n)
    total = 0.0
    for i in 1:n, j in 1:n
        total += j * above(v, i)
        total -= scaled(v; by = 2.0)
    end
    return total
end

# capture: centred(::Vector{Float64})
# finds: invariant-call size_of ;; for every item of the comprehension ;; function centred(v)
centred(v) = [x - size_of(v) for x in v]

# capture: variance(::Vector{Float64})
# finds: invariant-call size_of ;; for every item that `sum` goes through
function variance(v)
    return sum((x - size_of(v))^2 for x in v)
end

# capture: mapped(::Vector{Float64})
# finds: invariant-call size_of ;; for every item that `map` goes through
function mapped(v)
    shares = map(v) do x
        x / size_of(v)
    end
    return shares
end

# capture: dotted(::Vector{Float64})
# finds: invariant-call size_of ;; for every element of the broadcast
dotted(v) = (x -> x / size_of(v)).(v)

# capture: once(::Vector{Float64})
once(v) = v ./ size_of(v)

# capture: in_place!(::Vector{Float64})
# stays: may write to what this function captured
in_place!(v) = foreach(i -> v[i] /= size_of(v), eachindex(v))

# capture: outer(::Vector{Float64})
# finds: repeated-call exp ;; readnone ;; Use `rise`
outer(v) = inner(first(v)) + 1
function inner(x)
    rise = exp(x)
    return rise / (1 + exp(x))
end

# capture: cheap(::Vector{Float64}, ::Float64)
function cheap(v, x)
    total = v[length(v)] + v[length(v)]
    for i in 1:3, j in 1:2:length(v)
        total += sqrt(x) * v[1] + i * j
    end
    return total
end

# capture: checked(::Vector{Float64})
checked(v) = size_of(v) > 1 ? throw(DomainError(size_of(v))) : v

# One of its calls writes, so no call of it has a finding.
# capture: both_ways(::Vector{Float64})
both_ways(v) = stepped(v, nothing) + stepped(v, 1.0)
step!(v, ::Nothing) = nothing
step!(v, by) = v[1] += by
function stepped(v, by)
    total = 0.0
    for _ in 1:3
        total += size_of(v)
        step!(v, by)
    end
    return total
end

# The constant hides the write, which other calls would reach.
# capture: by_flag(::Vector{Float64})
by_flag(v) = flagged(v, false)
Base.@constprop :aggressive function flagged(v, writes)
    before = size_of(v)
    writes && (v[1] = 0.0)
    return before - size_of(v)
end

# capture: whole(::Vector{Float64})
# finds: repeated-call size_of
whole(v) = size_of(v) + size_of(v)
