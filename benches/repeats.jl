# Times a program for each form of the advice on repeats, before and after that advice is followed.
#
#     julia benches/repeats.jl

using LinearAlgebra, Statistics

const Floats = Vector{Float64}

clipped(v::Floats)::Float64 = norm(v) > 1 ? 1 / norm(v) : 1.0
function clipped_after(v::Floats)::Float64
    norm_v = norm(v)
    return norm_v > 1 ? 1 / norm_v : 1.0
end

function damped(v::Floats, rate::Float64)::Float64
    total = 0.0
    for x in v
        total += x * exp(rate)
    end
    return total
end
function damped_after(v::Floats, rate::Float64)::Float64
    total = 0.0
    exp_rate = exp(rate)
    for x in v
        total += x * exp_rate
    end
    return total
end

function spread(v::Floats)::Float64
    total = 0.0
    for x in v
        total += abs(x - mean(v))
    end
    return total
end
function spread_after(v::Floats)::Float64
    total = 0.0
    mean_v = isempty(v) ? 0.0 : mean(v)
    for x in v
        total += abs(x - mean_v)
    end
    return total
end

centred(v::Floats)::Floats = [x - mean(v) for x in v]
function centred_after(v::Floats)::Floats
    mean_v = isempty(v) ? 0.0 : mean(v)
    return [x - mean_v for x in v]
end

function solved(a::Matrix{Float64}, y::Floats, steps::Int)::Floats
    for _ in 1:steps
        y = inv(a + 200I) * y
    end
    return y
end
function solved_after(a::Matrix{Float64}, y::Floats, steps::Int)::Floats
    if !isempty(1:steps)
        inv_a = inv(a + 200I)
        for _ in 1:steps
            y = inv_a * y
        end
    end
    return y
end

function entropy(v::Floats, p::Float64)::Float64
    total = 0.0
    for x in v
        if p > 0
            total -= x * log(p)
        end
    end
    return total
end
function entropy_after(v::Floats, p::Float64)::Float64
    total = 0.0
    log_p = nothing
    for x in v
        if p > 0
            log_p === nothing && (log_p = log(p))
            total -= x * log_p
        end
    end
    return total
end

function grid(v::Floats, n::Int)::Float64
    total = 0.0
    for x in v, j in 1:n
        total += j * exp(x)
    end
    return total
end
function grid_after(v::Floats, n::Int)::Float64
    total = 0.0
    for x in v
        exp_x = exp(x)
        for j in 1:n
            total += j * exp_x
        end
    end
    return total
end

"The least of 200 timings, in microseconds."
function least(f::F, arguments::Tuple)::Float64 where {F}
    return 1e6 * minimum(_ -> @elapsed(Base.donotdelete(f(arguments...))), 1:200)
end

BLAS.set_num_threads(1)
v = sin.(1:1000)
for (before, after, arguments) in [
    (clipped, clipped_after, (v,)),
    (damped, damped_after, (v, 0.5)),
    (spread, spread_after, (v,)),
    (centred, centred_after, (v,)),
    (solved, solved_after, (reshape(v[1:900], 30, 30), v[1:30], 20)),
    (entropy, entropy_after, (v, 0.3)),
    (grid, grid_after, (v, 20)),
]
    before(arguments...) == after(arguments...) || error("$after gives another result")
    old, new = least(before, arguments), least(after, arguments)
    println(rpad(before, 8), " $(round(old; sigdigits = 3)) µs → $(round(new; sigdigits = 3)) µs")
end
