# The optimizer's test programs. Each `# call:` is analysed; after `;;` comes what must hold of it:
#   keeps: f 2 -> 1   two calls of f in the optimized code, and one after CSE
#   stays: TEXT       the reason for a repeat that stays contains TEXT
#   verdict: TEXT     the verdict on inlining
#   effects: TEXT     the refined effects start with TEXT
#   total: N          the cost of the optimized code

# call: exp_twice(1.0) ;; keeps: exp 2 -> 1 ;; verdict: 42 within 100: inlined
exp_twice(x) = exp(x) + exp(x)

# call: sin_twice(1) ;; keeps: sin 2 -> 1 ;; keeps: sitofp 2 -> 1
sin_twice(x) = sin(x) + sin(x)

# call: cube(2.0) ;; verdict: 16, but @noinline: not inlined
@noinline cube(x) = x * x * x

# call: nested(2.0) ;; keeps: cube 4 -> 2
nested(x) = cube(cube(x)) - cube(cube(x))

# call: commuted(2, 3) ;; keeps: cube 2 -> 1 ;; keeps: add_int 2 -> 1
commuted(a, b) = cube(a + b) * cube(b + a)

# call: subtracted(2, 3) ;; keeps: cube 2 -> 2
subtracted(a, b) = cube(a - b) * cube(b - a)

# call: float_sums(2.0, 3.0) ;; keeps: cube 2 -> 2
float_sums(a, b) = cube(a + b) * cube(b + a)

# call: dominated(2.0, true) ;; keeps: cube 2 -> 1
dominated(x, flag) = (y = cube(x); flag ? y + cube(x) : y)

# call: not_dominated(2.0, true, true) ;; keeps: cube 2 -> 2 ;; stays: does not run on every path
not_dominated(x, a, b) = (a ? cube(x) : 1.0) + (b ? cube(x) : 2.0)

# call: changed_in_loop(2.0, 3) ;; keeps: cube 2 -> 2
function changed_in_loop(x, n)
    s = cube(x)
    while n > 0
        s += cube(x)
        x += 1.0
        n -= 1
    end
    return s
end

@noinline with_sign(x, zero) = copysign(x, zero)
# call: two_zeros(1.0) ;; keeps: with_sign 2 -> 2
two_zeros(x) = with_sign(x, 0.0) + with_sign(x, -0.0)

@noinline positive(x) = x > 0 ? x : throw(DomainError(x))
# call: checked_twice(2) ;; keeps: positive 2 -> 1
checked_twice(x) = positive(x) + positive(x)

# call: retried(2) ;; keeps: positive 2 -> 2 ;; stays: inside a try ;; verdict: ∞ over 100: not inlined
function retried(x)
    y = 0
    try
        y = positive(x)
    catch
    end
    return y + positive(x)
end

# call: before_try(2) ;; keeps: positive 3 -> 1
function before_try(x)
    y = positive(x)
    try
        return y + positive(x)
    catch
        return positive(x)
    end
end

# call: progress(2) ;; keeps: positive 2 -> 2
function progress(x)
    try
        x = positive(x) - 5
        x = positive(x)
    catch
        return -x
    end
    return x
end

struct Point
    x::Int
    y::Int
end
@noinline norm1(p) = p.x + p.y
# call: same_point(1) ;; keeps: norm1 2 -> 1
same_point(x) = norm1(Point(x, x)) * norm1(Point(x, x))

mutable struct Counter
    n::Int
end
@noinline look(c) = c.n
@noinline bump!(c) = c.n += 1
@noinline fresh(n) = Counter(n)

# call: write_between(Counter(1)) ;; keeps: look 2 -> 2 ;; stays: reads mutable memory
write_between(c) = look(c) + bump!(c) + look(c)

# call: load_between(Counter(1)) ;; keeps: getfield 2 -> 2
load_between(c) = c.n + bump!(c) + c.n

# call: two_bumps(Counter(1)) ;; keeps: bump! 2 -> 2 ;; stays: may write
two_bumps(c) = bump!(c) + bump!(c)

# call: two_objects(1) ;; keeps: fresh 2 -> 2 ;; stays: new mutable object
two_objects(n) = (fresh(n), fresh(n))

@noinline clock() = ccall(:jl_hrtime, UInt64, ())
# call: two_clocks() ;; keeps: clock 2 -> 2 ;; stays: side effects
two_clocks() = clock() - clock()

# call: map(sqrt, (4,)) ;; total: 21

# call: counted(3) ;; keeps: setfield! 0 -> 0 ;; keeps: getfield 0 -> 0 ;; keeps: tuple 0 -> 0
function counted(n)
    c = Counter(0)
    for i in 1:n
        c.n += i
    end
    return c.n
end

# call: escaped(3) ;; keeps: setfield! 1 -> 1
escaped(n) = (c = Counter(0); c.n = n; look(c))

# The field is read through an abstract type, which says nothing of whether it can change.
function some_counter(n)
    box = Ref{Any}(Counter(n))
    n > 0 && (box[] = Counter(-n))
    return box[]
end
# call: overwritten(1) ;; keeps: getfield 1 -> 1
overwritten(n) = (c = some_counter(n); setfield!(c, 1, 0); getfield(c, 1))

# call: maybe_set(true) ;; effects: (+c,+e,!n
function maybe_set(flag)
    flag && (x = 1)
    return x
end

size_of(x::Int) = x + 1
size_of(x::Float64) = 2
# call: either(::Union{Int, Float64}) ;; keeps: isa 1 -> 1 ;; keeps: size_of 0 -> 0
# call: either(::Union{Int, Float64, Nothing}) ;; keeps: isa 2 -> 2 ;; keeps: throw_methoderror 1 -> 1
either(x) = size_of(x)

# call: unknown(::Any, 1) ;; verdict: 1000 over 100: not inlined
unknown(f, x) = f(x)

# call: forced(2.0) ;; keeps: cube 0 -> 0 ;; total: 16
forced(x) = @inline cube(x)

double(x) = x + x
# call: refused(2.0) ;; keeps: double 1 -> 1
refused(x) = @noinline double(x)

add3(a, b, c) = a + b + c
gather(xs...) = add3(xs...)
# call: spread((1, 2), 3) ;; keeps: add_int 2 -> 2 ;; total: 2
spread(pair, last) = gather(pair..., last)

# call: iterated(1 => 2) ;; keeps: _apply_iterate 0 -> 0
iterated(pair) = add3(pair..., 3)

pick(x::Integer) = x - x
pick(x::Int) = x * x
# call: invoked(2) ;; keeps: sub_int 1 -> 1 ;; total: 1
invoked(x) = invoke(pick, Tuple{Integer}, x)

# call: quoted() ;; effects: (!c,+e,+n
quoted() = :(a + b)

# call: answer() ;; verdict: 0, a constant: inlined
@noinline answer() = double(21)

# call: fail(1) ;; verdict: 20, never returns: not inlined
fail(x) = throw(DomainError(x))

# call: countdown(3) ;; keeps: countdown 1 -> 1 ;; effects: (+c,+e,+n,!t
@noinline countdown(n) = n <= 0 ? n : countdown(n - 1)

# The result of the read is dropped, which only the optimized code shows; callers learn it too.
# call: peek(Counter(1), 2) ;; effects: (+c,+e,+n,+t
@noinline peek(c, x) = (c.n; x)
# call: peek_in_try(Counter(1), 2) ;; effects: (+c
function peek_in_try(c, x)
    y = peek(c, x)
    try
        positive(y)
    catch
    end
    return y
end

# A branch on mutable memory decides the result.
# call: swayed(Counter(1)) ;; effects: (?c
swayed(c) = c.n > 0 ? 1 : 2
