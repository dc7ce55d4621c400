# What runs though inference does not visit it. Each case names the causes that `check` must give, in order,
# as `cause: KIND NAME`, or `none`. `loops` is the depth of the first finding, `note` a note's cause,
# and `libraries` a cause under `--libraries`.

rate = 0.5

# The signature that Julia compiles.

@noinline function weighted(weight, xs)
    ws = map(weight, xs)
    total = 0.0
    for w in ws
        total += w
    end
    return total
end
# call: weighted(sqrt, ones(9)) ;; cause: unspecialized-argument weight ;; loops: 1

one_up(xs) = weighted(sqrt, xs)
# call: one_up(ones(9)) ;; cause: unspecialized-argument weight

function weighted_where(weight::F, xs) where {F}
    total = 0.0
    for w in map(weight, xs)
        total += w
    end
    return total
end
# call: weighted_where(sqrt, ones(9)) ;; cause: none

@noinline function weighted_call(weight, xs)
    total = 0.0
    for x in xs
        total += weight(x)
    end
    return total
end
# call: weighted_call(sqrt, ones(9)) ;; cause: none

@noinline function chosen(@nospecialize(weight), xs)
    total = 0.0
    for w in map(weight, xs)
        total += w
    end
    return total
end
# call: chosen(sqrt, ones(9)) ;; cause: none

inlined(weight, x) = map(weight, (x, x))
inlines_it(xs) = sum(x -> first(inlined(sqrt, x)), xs)
# call: inlines_it(ones(9)) ;; cause: none
# call: inlined(sqrt, 1.0) ;; cause: none ;; note: unspecialized-argument weight

@noinline function filled(T, n)
    v = zeros(T, n)
    for i in 1:n
        v[i] = i
    end
    return v
end
# call: filled(Float64, 9) ;; cause: unspecialized-argument T ;; loops: 1

@noinline length_of(scale, parts...) = scale * hypot(parts...)
lengths(n) = sum(i -> length_of(2.0, 1.0i, 2.0, 3.0, 4.0), 1:n)
# call: lengths(9) ;; cause: unspecialized-argument parts ;; loops: 1

@noinline by_type(f, x) = x isa Int ? map(f, [x])[1] + 1 : x
# call: by_type(sqrt, 1.0) ;; cause: none

with_default(f, xs, start = 0.0) = (for x in xs; start += f(x); end; start)
# call: with_default(sqrt, ones(9)) ;; cause: none

# Splats.

function joined(batches)
    total = 0.0
    for x in vcat(batches...)
        total += x
    end
    return total
end
# call: joined([ones(2)]) ;; cause: unknown-length-splat batches ;; loops: 1

largest(xs) = max(xs...)
# call: largest(ones(9)) ;; cause: unknown-length-splat xs ;; loops: 0
# call: largest(Any[1]) ;; cause: unknown-length-splat xs ;; cause: abstract-element Vector{Any}
# call: largest((1.0, 2.0, 3.0)) ;; cause: none

# Tasks.

function threaded!(out)
    Threads.@threads for i in eachindex(out)
        out[i] = rate * i
    end
    return out
end
# call: threaded!(zeros(9)) ;; cause: untyped-global rate ;; loops: 1

function threaded_clean!(out, k)
    Threads.@threads for i in eachindex(out)
        out[i] = k * i
    end
    return out
end
# call: threaded_clean!(zeros(9), 2.0) ;; cause: none

spawned(x) = wait(Threads.@spawn rate * x)
# call: spawned(1.0) ;; cause: untyped-global rate ;; loops: 0

function synced!(out)
    @sync for i in eachindex(out)
        @async out[i] = rate * i
    end
end
# call: synced!(zeros(9)) ;; cause: untyped-global rate ;; loops: 1

function synced_clean!(out)
    @sync for i in eachindex(out)
        Threads.@spawn out[i] = 2.0 * i
    end
end
# call: synced_clean!(zeros(9)) ;; cause: none

produced(n) = Channel{Float64}(channel -> foreach(i -> put!(channel, rate * i), 1:n))
# call: produced(9) ;; cause: untyped-global rate ;; loops: 1

background() = rate + 1
by_hand() = schedule(Task(background))
# call: by_hand() ;; cause: untyped-global rate

# Every method that can run.

abstract type Term end
struct Loose <: Term
    value
end
struct Hot <: Term end
term(t::Loose, xs) = t.value
term(::Hot, xs) = sum(x -> x * rate, xs)
either(t, xs) = term(t, xs)
# call: either(::Union{Loose, Hot}, ones(9)) ;; cause: untyped-global rate ;; loops: 1

abstract type Shape end
for name in (:Disc, :Square, :Ring, :Star)
    @eval struct $name <: Shape end
end
area(::Disc) = 1.0
area(::Square) = 2.0
area(::Ring) = 3.0
area(::Star) = 4.0 * rate
first_area(shapes) = area(shapes[1])
# call: first_area(Shape[Disc()]) ;; cause: untyped-global rate ;; cause: too-many-methods area

struct Metres
    value::Float64
end
Base.:-(a::Metres, b::Metres) = Metres(a.value - rate * b.value)
gap(pair) = pair[1] - pair[2]
# call: gap(Any[1, 2]) ;; cause: untyped-global rate ;; cause: abstract-element Vector{Any}

struct Table
    column::AbstractVector
end
handed_on(table) = map(x -> rate * 2, table.column)
# call: handed_on(Table([1.0])) ;; cause: abstract-field Table.column ;; cause: untyped-global rate

# Function barriers.

kernel(xs) = sum(abs2, xs)
barrier(table) = kernel(table.column)::Float64
# call: barrier(Table([1.0])) ;; cause: none ;; note: abstract-field Table.column ;; libraries: abstract-field Table.column

unused(table) = (kernel(table.column); nothing)
# call: unused(Table([1.0])) ;; cause: none ;; note: abstract-field Table.column

leaky(table) = kernel(table.column) + 1
# call: leaky(Table([1.0])) ;; cause: abstract-field Table.column

in_a_loop(tables) = sum(barrier, tables)
# call: in_a_loop([Table([1.0])]) ;; cause: abstract-field Table.column ;; loops: 1

struct Link
    next
end
visit(link::Link) = (visit(link.next); nothing)
visit(::Nothing) = nothing
visit(::Int) = nothing
visit(::String) = nothing
# call: visit(Link(nothing)) ;; cause: too-many-methods visit

# Types that Julia folds.

is_real(x) = x isa Vector{<:Real}
# call: is_real([1]) ;; cause: none

# The deepest loops come first.

offset = 1.0
function nested(n)
    first = offset + 1
    for i in 1:n, j in 1:n
        rate * i
    end
    return first
end
# call: nested(3) ;; cause: untyped-global rate ;; cause: untyped-global offset ;; loops: 2

scaled(x) = (rate * x)::Float64
function vectorized(xs)
    total = scaled(1.0)
    @simd for i in eachindex(xs)
        total += scaled(xs[i])
    end
    return total
end
# call: vectorized(ones(9)) ;; cause: untyped-global rate ;; loops: 1

# What cannot be seen into.

struct Callback
    f::Function
end
through(callback) = callback.f(1.0)
# call: through(Callback(sqrt)) ;; cause: abstract-field Callback.f

printed(x) = println(x)
# call: printed(1) ;; cause: none ;; libraries: untyped-global stdout
