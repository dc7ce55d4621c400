# Loops for `check --loops`. Each case names all its causes. `advice` has words of the advice, and
# `julia` has words of what is said of Julia's LLVM IR.

const V = Vector{Float64}
const M = Matrix{Float64}

struct Field
    u::M
    weights::V
end

# Sums that `@simd` frees.

function product_sum(a, b)
    s = 0.0
    for i in eachindex(a, b)
        s += a[i] * b[i]
    end
    return s
end
# call: product_sum(::V, ::V) ;; cause: float-reduction s ;; advice: The order of the additions changes ;; julia: not vectorized; no bounds checks

twice(a) = 2 * product_sum(a, a)
# call: twice(::V) ;; cause: float-reduction s

function moments(a)
    first, second, count = 0.0, 0.0, 0
    for x in a
        if x > 0
            first += x
            second = muladd(x, x, second)
            count += 1
        end
    end
    return first, second, count
end
# call: moments(::V) ;; cause: float-reduction first, float-reduction second

function growth(rates)
    p = 1.0
    for r in rates
        p *= 1 + r
    end
    return p
end
# call: growth(::V) ;; cause: float-reduction p ;; advice: multiplications

gap(x, y) = abs(x - y)^2
function roughness(a)
    s = 0.0
    for i in 2:length(a)
        @inbounds s += gap(a[i], a[i-1])
    end
    return s
end
# call: roughness(::V) ;; cause: float-reduction s

function path_length(dx, dy)
    s::Float64 = 0
    for i in eachindex(dx, dy)
        s += sqrt(dx[i]^2 + abs2(dy[i]) + 1)
    end
    return s
end
# call: path_length(::V, ::V) ;; cause: float-reduction s

function basel(n)
    s = 0.0
    for k in 1:n
        s += 1 / k^2
    end
    return s
end
# call: basel(::Int) ;; cause: float-reduction s

function weighted(f)
    s = 0.0
    for j in axes(f.u, 2), i in axes(f.u, 1)
        s += f.u[i, j] * f.weights[i]
    end
    return s
end
# call: weighted(::Field) ;; cause: float-reduction s ;; advice: Give `i` a `for` of its own

function one_column(f, j)
    s = 0.0
    for i in eachindex(f.weights)
        s += f.u[i, j] * f.weights[i]
    end
    return s
end
# call: one_column(::Field, ::Int) ;; cause: float-reduction s

mutable struct Samples
    values::Vector{Float32}
    count::Int
end
function power(samples)
    s = 0.0f0
    for i in 1:samples.count
        s -= samples.values[i]^2
    end
    return s
end
# call: power(::Samples) ;; cause: float-reduction s

function nested(m)
    s = 0.0
    @inbounds for j in axes(m, 2)
        for i in axes(m, 1)
            s += m[i, j]
        end
    end
    return s
end
# call: nested(::M) ;; cause: float-reduction s ;; advice: directly before `for i`

function scaled!(out, a)
    s = 0.0
    for i in 1:length(a)
        out[i] = 2a[i]
        s += out[i]
    end
    return s
end
# call: scaled!(::V, ::V) ;; cause: float-reduction s ;; julia: loop over `eachindex(a, out)`

function column_sum(m, j)
    s, column = 0.0, view(m, :, j)
    for i in eachindex(column)
        s += column[i]
    end
    return s
end
# call: column_sum(::M, ::Int) ;; cause: float-reduction s

function by_place(m)
    s = 0.0
    for place in CartesianIndices(m)
        s += m[place]
    end
    return s
end
# call: by_place(::M) ;; cause: float-reduction s

# Sums that it does not.

function with_simd(a)
    s = 0.0
    @simd for i in eachindex(a)
        s += a[i]
    end
    for x in a
        s = 0.5s + x
    end
    return s
end
# call: with_simd(::V) ;; cause: none ;; julia: loop over i: Julia's LLVM: vectorized ;; julia: loop over x: Julia's LLVM: not vectorized

function with_fastmath(a)
    s = 0.0
    @fastmath for x in a
        s += x
    end
    return s
end
# call: with_fastmath(::V) ;; cause: none ;; julia: LLVM: vectorized

function total(a, s)
    for x in a
        s += x
    end
    return s
end
# call: total(::Vector{Int}, ::Int) ;; cause: none ;; julia: LLVM: vectorized
# call: total(::V, ::Int) ;; cause: none
# call: total(::Vector{ComplexF64}, ::ComplexF64) ;; cause: none
# call: total(::NTuple{3,Float64}, ::Float64) ;; cause: none ;; julia: no loop is left
# call: total(::Set{Float64}, ::Float64) ;; cause: none

function running!(out, a)
    s = 0.0
    for i in eachindex(out, a)
        out[i] = s += a[i]
    end
    return out
end
# call: running!(::V, ::V) ;; cause: none

function compensated(a)
    s = lost = 0.0
    for x in a
        y = x - lost
        t = s + y
        lost = (t - s) - y
        s = t
    end
    return s
end
# call: compensated(::V) ;; cause: none

function recurrence!(a)
    s = 0.0
    for i in 2:length(a)
        a[i] += a[i-1]
        s += a[i]
    end
    return s
end
# call: recurrence!(::V) ;; cause: none

function until_negative(a)
    s = 0.0
    for x in a
        x < 0 && break
        s += x
    end
    return s
end
# call: until_negative(::V) ;; cause: none

function skipping(a)
    s = 0.0
    @inbounds for x in a
        if x < 0
            continue
        end
        s += x
    end
    return s
end
# call: skipping(::V) ;; cause: none

function resetting(a)
    s = 0.0
    for x in a
        s = x < 0 ? 0.0 : s + x
    end
    return s
end
# call: resetting(::V) ;; cause: none

function mapped(f, a)
    s = 0.0
    for x in a
        s += f(x)
    end
    return s
end
@noinline opaque(x) = 2x
# call: mapped(abs2, ::V) ;; cause: float-reduction s
# call: mapped(sin, ::V) ;; cause: none
# call: mapped(sqrt, ::V) ;; cause: none
# call: mapped(opaque, ::V) ;; cause: none

function zipped(a, b)
    s = 0.0
    for (x, y) in zip(a, b)
        s += x * y
    end
    return s
end
# call: zipped(::V, ::V) ;; cause: none

function gathered(a, places)
    s = 0.0
    for i in eachindex(places)
        s += a[places[i]]
    end
    return s
end
# call: gathered(::V, ::Vector{Int}) ;; cause: none ;; julia: bounds checks remain

function three(a)
    s = 0.0
    for i in 1:3
        s += a[i]
    end
    return s
end
# call: three(::V) ;; cause: none

# Loops across columns.

function by_rows!(grid)
    for i in axes(grid, 1)
        for j in axes(grid, 2)
            grid[i, j] += i * j
        end
    end
    return grid
end
# call: by_rows!(::M) ;; cause: strided-access grid ;; advice: `j` is outside and `i` is inside. The result stays the same.
# call: by_rows!(view(ones(3, 3), 1:2, :)) ;; cause: strided-access grid
# call: by_rows!(ones(3, 3)') ;; cause: none
# call: by_rows!(transpose(ones(3, 3))) ;; cause: none
# call: by_rows!(PermutedDimsArray(ones(3, 3), (2, 1))) ;; cause: none

function cube_sum(a)
    s = zero(eltype(a))
    @inbounds for i in axes(a, 1), j in axes(a, 2), k in axes(a, 3)
        s += a[i, j, k]
    end
    return s
end
# call: cube_sum(::Array{Float64,3}) ;; cause: strided-access a ;; advice: order `k`, `j`, `i` ;; advice: may be rounded differently
# call: cube_sum(::Array{Int,3}) ;; cause: strided-access a ;; advice: The result stays the same.

function multiply!(c, a, b)
    for i in axes(a, 1), j in axes(b, 2), k in axes(a, 2)
        c[i, j] += a[i, k] * b[k, j]
    end
    return c
end
# call: multiply!(::M, ::M, ::M) ;; cause: strided-access a ;; advice: order `j`, `k`, `i` ;; advice: provided that `c` shares no memory with `a` or `b`

function relax!(f)
    for i in 2:size(f.u, 1)-1, j in 2:size(f.u, 2)-1
        f.u[i, j] = (f.u[i-1, j] + f.u[i+1, j] + f.u[i, j-1] + f.u[i, j+1]) / 4
    end
    return f
end
# call: relax!(::Field) ;; cause: strided-access f.u ;; advice: The result stays the same.

function skew!(a)
    for i in 2:size(a, 1), j in 1:size(a, 2)-1
        a[i, j] = a[i-1, j+1]
    end
    return a
end
# call: skew!(::M) ;; cause: strided-access a ;; advice: an element of `a` that another writes

function row_sums!(out, a)
    for i in axes(a, 1)
        s = 0.0
        @simd for j in axes(a, 2)
            s += a[i, j]
        end
        out[i] = s
    end
    return out
end
# call: row_sums!(::V, ::M) ;; cause: strided-access a ;; advice: the loop over `i` has statements of its own ;; julia: loop over j: Julia's LLVM: vectorized

function upper!(a)
    for i in axes(a, 1), j in i:size(a, 2)
        a[i, j] = 0
    end
    return a
end
# call: upper!(::M) ;; cause: strided-access a ;; advice: the range of the loop over `j` depends on

function flatten!(out, a)
    for i in axes(a, 1), j in axes(a, 2)
        push!(out, a[i, j])
    end
    return out
end
# call: flatten!(::V, ::M) ;; cause: strided-access a ;; advice: the calls of `push!` would happen in another order

function numbered!(a)
    n = 0
    for i in axes(a, 1), j in axes(a, 2)
        a[i, j] = n += 1
    end
    return a
end
# call: numbered!(::M) ;; cause: strided-access a ;; advice: `n` passes from one turn to the next

function first_negative(a)
    for i in axes(a, 1), j in axes(a, 2)
        a[i, j] < 0 && return (i, j)
    end
    return (0, 0)
end
# call: first_negative(::M) ;; cause: strided-access a ;; advice: can end early

function by_hand!(a)
    i = 1
    while i <= size(a, 1)
        j = 1
        while j <= size(a, 2)
            a[i, j] = 0
            j += 1
        end
        i += 1
    end
    return a
end
# call: by_hand!(::M) ;; cause: strided-access a ;; advice: no plain `for`

function threaded!(a)
    Threads.@threads for i in axes(a, 1)
        for j in axes(a, 2)
            a[i, j] = 0
        end
    end
    return a
end
# call: threaded!(::M) ;; cause: strided-access a ;; advice: `@threads` must move

function clear_row!(a, i)
    for j in axes(a, 2)
        a[i, j] = 0
    end
end
function clear!(a)
    for i in axes(a, 1)
        clear_row!(a, i)
    end
end
# call: clear_row!(::M, ::Int) ;; cause: none
# call: clear!(::M) ;; cause: strided-access a ;; advice: is called for each

function flip!(b, a)
    for i in axes(a, 1), j in axes(a, 2)
        b[j, i] = a[i, j]
    end
    return b
end
# call: flip!(::M, ::M) ;; cause: none

function stack_rows!(a, rows)
    for i in axes(a, 1), j in axes(a, 2)
        a[i, j] = rows[i][j]
    end
    return a
end
# call: stack_rows!(::M, ::Vector{V}) ;; cause: none

function drift!(positions)
    for i in axes(positions, 1), d in 1:3
        positions[i, d] += 1
    end
    return positions
end
# call: drift!(::M) ;; cause: none

# What Julia made of a loop.

function halve!(a, n)
    for _ in 1:n
        a .*= 0.5
    end
    return a
end
# call: halve!(::V, ::Int) ;; cause: none ;; julia: LLVM: not vectorized

@noinline bucket(x) = (x & 3) + 1
function looked_up(t, a)
    s = 0
    for x in a
        s += t[bucket(x)]
    end
    return s
end
# call: looked_up(::NTuple{4,Int}, ::Vector{Int}) ;; cause: none ;; julia: `@inbounds(t[k])` is safe
# call: looked_up(::NTuple{3,Int}, ::Vector{Int}) ;; cause: none ;; julia: bounds checks remain

function shifted(t, a)
    s, offset = 0, bucket(length(a))
    for x in a
        s += t[(x & 7) + offset]
    end
    return s
end
# call: shifted(::NTuple{11,Int}, ::Vector{Int}) ;; cause: none ;; julia: lies in 1:11. With that index in a variable `k`, `@inbounds
# call: shifted(::NTuple{10,Int}, ::Vector{Int}) ;; cause: none ;; julia: bounds checks remain
