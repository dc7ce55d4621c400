# The samples that `rlyeh` opens when it has no arguments. Each `tour:` line gives a call and the
# hint shown above it. After a change, run `samples/regenerate`.

# tour: greeting(1) ;; const: a known `verbose` kills a branch. Press 1 to forget it.
function greeting(count::Int)
    verbose = false
    return verbose ? "many" : count
end

struct Parcel
    content::Any
end

# tour: unwrapped(1.5) ;; partial: an Any field is known. S shows it; 2 forgets it.
function unwrapped(weight::Float64)
    parcel = Parcel(weight)
    return parcel.content
end

# tour: or_zero(::Union{Int,Nothing}) ;; conditional: the test narrows `x`. Press 3 and it does not.
function or_zero(x::Union{Int,Nothing})
    x === nothing && return 0
    return x
end

# tour: whole_content(::Parcel) ;; alias: Julia forgets a test on a field. Press 4 to keep it.
whole_content(parcel::Parcel) = parcel.content isa Int ? parcel.content : 0

# tour: nested_twice(1) ;; limited: a result cut short is not reused. Press 5 and it is.
nest(item::Any, depth::Int) = depth == 0 ? item : go_on((item,), depth)
go_on(item::Any, depth::Int) = nest(item, depth - 1)
function nested_twice(n::Int)
    plain = nest(n, n)
    boxed = nest((n,), n)
    return (plain, boxed)
end

# tour: magnitude(-2) ;; undef: both branches assign `size`. Press 6 to forget that.
function magnitude(x::Int)
    if x < 0
        size = -x
    else
        size = x
    end
    return size
end

# tour: low_bits(200) ;; range: `x & 7` is always below 8. Press 7 to prove it.
low_bits(x::Int) = (x & 7) < 8 ? x : "out of range"

# tour: bill(9.5, 0.2, 3) ;; taint: press 8 to see the arguments behind each value.
function bill(net::Float64, rate::Float64, weeks::Int)
    tax = net * rate
    days = 7 * weeks
    return (net + tax, days)
end

struct Crate
    mass::Real
    speed::Float64
end
mass_of(crate::Crate) = crate.mass
momentum(crate::Crate) = mass_of(crate) * crate.speed

# tour: impact(::Crate) ;; why: the result is Any. Press y for the cause, K for the calls.
impact(crate::Crate) = momentum(crate) / 2

# tour: map(sqrt, (4,)) ;; costs: i shows the inliner's prices, o optimizes, d shows the inlining.

# tour: shares([1.0, 3.0]) ;; repeats: `sum` runs on every turn. Press f for what to write.
function shares(weights::Vector{Float64})
    result = similar(weights)
    for i in eachindex(weights)
        result[i] = weights[i] / sum(weights)
    end
    return result
end

# tour: twice(0.5) ;; CSE: Julia calls `exp` twice. Press c to see one call removed.
twice(x::Float64) = exp(x) + exp(x)

# tour: tail_sum([1.0, 2.0]) ;; allocations: a slice copies. Press @ for what to write.
function tail_sum(xs::Vector{Float64})
    tail = xs[2:end]
    return first(tail) + last(tail)
end
