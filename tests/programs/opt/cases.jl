# The optimizer's test programs. Each `# call:` is analysed; after `;;` comes what must hold of it:
#   keeps: f 2 -> 1   two calls of f in the optimized code, and one after CSE
#   stays: TEXT       the reason for a repeat that stays contains TEXT
#   merges: TEXT      the reason for a removal contains TEXT
#   hoists: f, TEXT   a call of f moves out of a loop, for a reason that starts with TEXT
#   leaves: f, TEXT   an invariant call of f stays in its loop, likewise
#   attributes: LIST  all the attributes
#   lacks: NAME, TEXT the statements that cost an attribute, and why
#   site: TEXT        what became of a call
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

# call: write_between(Counter(1)) ;; keeps: look 2 -> 2 ;; stays: %2 may write to `c`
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

heavy(x) = sqrt(x) / (x / 3) + sin(x) * cos(x) + tan(x) + exp(x) + log(x)
# call: calls_heavy(2.0) ;; site: over 100
calls_heavy(x) = heavy(x)
# call: refused(1.0) ;; site: not inlined: @noinline at the call
# call: forced(1.0) ;; site: inlined: @inline at the call
# call: unknown(::Any, 2) ;; site: not inlined: the method is chosen at run time

# Attributes.

const SHARED = Counter(0)
@noinline look_shared() = SHARED.n
@noinline head(xs) = xs[1]
@noinline outer_bump!(c) = 2 * bump!(c)

# call: cube(1.0) ;; attributes: readnone nothrow willreturn
# call: look(Counter(1)) ;; attributes: readonly argmemonly nothrow willreturn
# call: look_shared() ;; attributes: readonly nothrow willreturn ;; lacks: reads `Counter.n`
# call: bump!(Counter(1)) ;; attributes: argmemonly nothrow willreturn
# call: fresh(1) ;; attributes: argmemonly nothrow willreturn fresh
# call: head([1.0]) ;; attributes: readonly argmemonly willreturn
# call: clock() ;; lacks: runs foreign code
# call: counted(1) ;; attributes: readnone nothrow ;; lacks: loops, perhaps for ever
# call: outer_bump!(Counter(1)) ;; lacks: readonly, bump!(c) > setproperty!(c, :n

# Reads that merge.

# call: read_twice(Counter(1)) ;; keeps: look 2 -> 1 ;; merges: is readonly
read_twice(c) = look(c) + cube(2.0 * c.n) + look(c)

# call: head_twice([1.0]) ;; keeps: head 2 -> 1
head_twice(xs) = head(xs) * head(xs)

# call: indexed_twice([1.0], 1) ;; keeps: memoryrefget 2 -> 1
indexed_twice(xs, i) = xs[i] * xs[i]

# call: unrelated_write(Counter(1)) ;; keeps: look 2 -> 1
unrelated_write(c) = look(c) + bump!(Counter(0)) + look(c)

# call: made_elsewhere(Counter(1)) ;; keeps: look 2 -> 1
made_elsewhere(c) = look(c) + bump!(fresh(0)) + look(c)

@noinline set_head!(xs) = xs[1] = 5.0
@noinline publish(x) = ccall(:jl_breakpoint, Cvoid, (Any,), x)
# call: scratch([1.0]) ;; keeps: head 2 -> 1
scratch(xs) = (own = [0.0]; s = head(xs) + set_head!(own) + head(xs); publish(own); s)

# call: other_kind(Counter(1), [1.0]) ;; keeps: look 2 -> 2
other_kind(c, xs) = look(c) + set_head!(xs) + look(c)

# call: write_aside(Counter(1), true) ;; keeps: look 2 -> 1
write_aside(c, flag) = (a = look(c); flag ? bump!(c) : a + look(c))

# call: write_after(Counter(1), 3) ;; keeps: look 2 -> 1
function write_after(c, n)
    s = 0
    for _ in 1:n
        s += look(c) + look(c)
        bump!(c)
    end
    return s
end

# call: pure_across(1.0) ;; keeps: cube 2 -> 1 ;; merges: is readnone
pure_across(x) = cube(x) + clock() + cube(x)

@noinline own_counter(n) = (c = Counter(n); bump!(c); look(c))
# call: private_twice(1) ;; keeps: own_counter 2 -> 1
private_twice(n) = own_counter(n) + own_counter(n)

mutable struct Link
    value::Int
    next::Union{Link, Nothing}
end
@noinline total(link) = (next = link.next; next === nothing ? link.value : link.value + total(next))
# call: total_twice(Link(1, nothing)) ;; keeps: total 2 -> 1
total_twice(link) = total(link) + total(link)

@noinline lookup(table, key) = table[key]
# call: looked_up_twice(Dict(:a => 1), :a) ;; keeps: lookup 2 -> 1
looked_up_twice(table, key) = lookup(table, key) + lookup(table, key)

level::Int = 1
@noinline get_level() = level
@noinline raise!() = global level += 1
# call: level_twice() ;; keeps: get_level 2 -> 1
level_twice() = get_level() + get_level()

# Reads that must stay.

# call: level_raised() ;; keeps: get_level 2 -> 2 ;; stays: may write to a global variable
level_raised() = get_level() + raise!() + get_level()

# call: alias_between(SHARED, SHARED) ;; keeps: look 2 -> 2
alias_between(c, other) = look(c) + bump!(other) + look(c)

# call: global_alias(SHARED) ;; keeps: look_shared 2 -> 2
global_alias(c) = look_shared() + bump!(c) + look_shared()

# call: head_after_store([1.0]) ;; keeps: head 2 -> 2
head_after_store(xs) = (a = head(xs); xs[1] = 5.0; a * head(xs))

# call: write_on_one_arm(Counter(1), true) ;; keeps: look 2 -> 2
write_on_one_arm(c, flag) = (a = look(c); flag && bump!(c); a + look(c))

# call: write_in_loop(Counter(1), 3) ;; keeps: look 2 -> 2 ;; leaves: may write to `c`
function write_in_loop(c, n)
    s = look(c)
    for _ in 1:n
        s += look(c)
        bump!(c)
    end
    return s
end

# call: write_then_throw(Counter(1)) ;; keeps: look 2 -> 2
function write_then_throw(c)
    a = look(c)
    try
        bump!(c)
        throw(DomainError(a))
    catch
        return a + look(c)
    end
end

# call: unknown_between(Counter(1), Ref{Any}(bump!)) ;; keeps: look 2 -> 2 ;; stays: unknown code
unknown_between(c, callback) = (a = look(c); callback[](c); a + look(c))

# call: foreign_between(Counter(1)) ;; keeps: look 2 -> 2 ;; stays: or yield
foreign_between(c) = look(c) + clock() + look(c)

# call: own_written(1) ;; keeps: look 2 -> 2
own_written(n) = (c = fresh(n); look(c) + bump!(c) + look(c))

# call: either_object(Counter(1), true) ;; keeps: look 2 -> 2
either_object(c, flag) = look(c) + bump!(flag ? c : Counter(0)) + look(c)

mutable struct Holder
    inner::Counter
end
@noinline bump_inner!(holder) = bump!(holder.inner)
@noinline look_inner(holder) = look(holder.inner)
@noinline hold(c) = Holder(c)
@noinline place!(holder, c) = (holder.inner = c; nothing)
@noinline itself(c) = c

# call: holds_old(Counter(1)) ;; keeps: look 2 -> 2
holds_old(c) = look(c) + bump_inner!(Holder(c)) + look(c)

# call: made_to_hold_old(Counter(1)) ;; keeps: look 2 -> 2
made_to_hold_old(c) = look(c) + bump_inner!(hold(c)) + look(c)

# call: comes_to_hold_old(Counter(1)) ;; keeps: look 2 -> 2
comes_to_hold_old(c) = (h = hold(fresh(0)); place!(h, c); look(c) + bump_inner!(h) + look(c))

# call: holds_old_next_time(Counter(1), 2) ;; keeps: look 2 -> 2
function holds_old_next_time(c, n)
    h, s = hold(fresh(0)), 0
    for _ in 1:n
        s += look(c) + bump_inner!(h) + look(c)
        place!(h, c)
    end
    return s
end

# call: held_by_old(Holder(Counter(1))) ;; keeps: look_inner 2 -> 2
held_by_old(h) = (c = fresh(0); place!(h, c); look_inner(h) + bump!(c) + look_inner(h))

# call: passed_back(Counter(1)) ;; keeps: look 2 -> 2
passed_back(c) = look(c) + bump!(itself(c)) + look(c)

@noinline put_and_get!(a, b, c) = (a.inner = c; b.inner)
# call: arguments_alias(Counter(1)) ;; keeps: look 2 -> 2
arguments_alias(c) = (h = hold(fresh(0)); look(c) + bump!(put_and_get!(h, h, c)) + look(c))

@noinline bump_last!(cs...) = bump!(cs[end])
# call: among_many(Counter(1)) ;; keeps: look 2 -> 2
among_many(c) = look(c) + bump_last!(fresh(0), fresh(1), c) + look(c)

# call: captured(Counter(1)) ;; keeps: look 2 -> 2
captured(c) = (step = () -> bump!(c); look(c) + @noinline(step()) + look(c))

# call: caught(1) ;; keeps: look 2 -> 2
function caught(n)
    c = fresh(n)
    try
        throw(c)
    catch thrown
        return look(c) + bump!(thrown::Counter) + look(c)
    end
end

@noinline zero_all!(link) = (next = link.next; next === nothing ? (link.value = 0) : zero_next!(next))
@noinline zero_next!(link) = zero_all!(link)
# call: written_in_recursion(Link(1, nothing)) ;; keeps: total 2 -> 2
written_in_recursion(link) = total(link) + zero_next!(Link(0, link)) + total(link)

# call: through_pointer([1.0]) ;; keeps: head 2 -> 2
through_pointer(xs) = (a = head(xs); GC.@preserve xs unsafe_store!(pointer(xs), 5.0); a + head(xs))

# call: through_wrapper() ;; keeps: head 2 -> 2
function through_wrapper()
    xs = [1.0]
    GC.@preserve xs begin
        same = unsafe_wrap(Array, pointer(xs), 1)
        return head(xs) + set_head!(same) + head(xs)
    end
end

# call: through_view([1.0]) ;; keeps: head 2 -> 2
through_view(xs) = head(xs) + set_head!(view(xs, 1:1)) + head(xs)

@noinline wrapped(n) = (1, Counter(n))
# call: two_wrapped(1) ;; keeps: wrapped 2 -> 2 ;; stays: new mutable object
two_wrapped(n) = (wrapped(n), wrapped(n))

mutable struct Token
    const id::Int
end
@noinline token(id) = Token(id)
# call: two_tokens(1) ;; keeps: token 2 -> 2
two_tokens(id) = token(id) === token(id)

# Julia calls this consistent.
@noinline listed(n) = Core.svec(Counter(n))
# call: two_hidden(1) ;; keeps: listed 2 -> 2
two_hidden(n) = (listed(n), listed(n))

# Their error paths make objects too, but only to throw them.
# call: with_error_paths(2.0) ;; keeps: log 2 -> 1 ;; keeps: ^ 2 -> 1
with_error_paths(x) = log(x) + x^x + log(x) + x^x

@noinline roll() = rand()
# call: two_rolls() ;; keeps: roll 2 -> 2
two_rolls() = roll() - roll()

mutable struct Flag
    @atomic state::Int
end
@noinline poll(flag) = @atomic flag.state
@noinline glance(flag) = flag.state
@noinline acquire(flag) = (@atomic :acquire flag.state; nothing)

# call: two_polls(Flag(1)) ;; keeps: poll 2 -> 2 ;; keeps: glance 2 -> 2 ;; stays: atomic
two_polls(flag) = poll(flag) + poll(flag) + glance(flag) + glance(flag)

# call: acquired_between(Counter(1), Flag(1)) ;; keeps: look 2 -> 2 ;; stays: synchronise
acquired_between(c, flag) = (a = look(c); acquire(flag); a + look(c))

# Code motion.

# call: guarded_loop(-1, 0) ;; hoists: positive, it is readnone, with the same operands in every iteration; the first
function guarded_loop(x, n)
    n > 0 || return 0
    while true
        n -= positive(x)
        n > 0 || return n
    end
end

# call: nested_loops(Counter(1), 1.0, 2) ;; hoists: look, it is readonly ;; hoists: exp, it is readnone
function nested_loops(c, x, n)
    s = 0.0
    for i in 1:n, j in 1:n
        s += look(c) * exp(x) + i * j
    end
    return s
end

@noinline function spin(x)
    while x != 0
        x -= 2
    end
    return x
end
# call: maybe_never(-1, 0) ;; leaves: positive, it may throw, and the loop may end ;; leaves: spin, it may never return ;; hoists: cube, it is readnone
function maybe_never(x, n)
    while n > 0
        n -= positive(x) + spin(x) + cube(x)
    end
    return n
end

# call: write_first(Counter(1), -1, 2) ;; leaves: positive, it may throw, and %
function write_first(c, x, n)
    for _ in 1:n
        bump!(c)
        positive(x)
    end
end

# call: tried_each_time(-1, 2) ;; leaves: positive, it may throw
function tried_each_time(x, n)
    s = 0
    for _ in 1:n
        s += try
            positive(x)
        catch
            1
        end
    end
    return s
end

# call: under_guard([1.0], 9, 2) ;; leaves: memoryrefnew, it may
function under_guard(xs, i, n)
    s = 0.0
    for _ in 1:n
        1 <= i <= length(xs) && (s += @inbounds xs[i])
    end
    return s
end

# call: maybe_assigned(false, 2) ;; leaves: look, it may be valid only under a test
function maybe_assigned(flag, n)
    flag && (c = fresh(n))
    s = 0
    for _ in 1:n
        flag && (s += look(c))
    end
    return s
end

# call: two_ways_in(true, 1.0, 2) ;; hoists: cube, it is readnone
function two_ways_in(flag, x, n)
    s = 0.0
    flag && (s = 1.0)
    while n > 0
        s += cube(x)
        n -= 1
    end
    return s
end

# call: spin_on(Flag(1), Counter(1)) ;; leaves: poll, it uses an atomic ;; leaves: look, %
function spin_on(flag, c)
    while poll(flag) + look(c) == 0
    end
end

# call: made_each_time(2) ;; leaves: fresh, it may make a new mutable object
function made_each_time(n)
    s = 0
    for _ in 1:n
        s += bump!(fresh(n))
    end
    return s
end
