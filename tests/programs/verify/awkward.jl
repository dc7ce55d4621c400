# Calls that must return, and do the same when optimized, though Julia's effects or types mislead.

mutable struct Cell
    n::Int
    x::Float64
end
@noinline look(c) = c.n
@noinline set!(xs, x) = xs[1] = x

# A splat reads the array, and so does `sizeof`.

@noinline snapshot(xs) = Tuple(xs)
@noinline total(xs) = +(xs...)
@noinline bytes_in(xs) = sizeof(xs)

# call: two_snapshots([1, 2])
two_snapshots(xs) = (before = Tuple(xs); xs[1] = 9; (before, Tuple(xs)))

# call: states_seen([1, 2])
function states_seen(xs)
    seen = Set{Any}()
    for _ in 1:3
        push!(seen, (xs...,))
        xs[1] += 1
    end
    return length(seen)
end

# call: in_callees([1, 2])
# call: in_callees(Any[1, 2])
# call: in_callees([1 2; 3 4])
# call: in_callees(VERSION < v"1.11" ? [1, 2] : [1, 2].ref.mem)
in_callees(xs) = (snapshot(xs), total(xs), set!(xs, 5), snapshot(xs), total(xs))

# call: into_calls([1, 2])
into_calls(xs) = (Core.svec(xs...), max(xs...), set!(xs, 5), Core.svec(xs...), max(xs...))

# call: shrunk([1, 2])
shrunk(xs) = (snapshot(xs), bytes_in(xs), pop!(xs), snapshot(xs), bytes_in(xs))

# call: own_array(1)
own_array(n) = (xs = [n, 2]; (snapshot(xs), (xs..., 1), set!(xs, 5), snapshot(xs), (xs..., 1)))

# call: own_item(1)
own_item(n) = (c = Cell(n, 2); items = ([c]...,); (look(c), items[1].n += 1, look(c)))

# Julia says that these cannot throw, so only the test keeps them safe.

# call: guarded_splat(Vector{Any}(undef, 2), 2)
function guarded_splat(xs, n)
    s = 0
    for _ in 1:n
        isassigned(xs, 1) && (s += length(snapshot(xs)))
    end
    return s
end

@noinline divide(a, b) = Core.Intrinsics.sdiv_int(a, b)
# call: guarded_division(1, 0, 2)
function guarded_division(a, b, n)
    s = 0
    for _ in 1:n
        b != 0 && (s += divide(a, b))
    end
    return s
end

# An array may be laid over any object.

over(c, T = Int) = unsafe_wrap(Array, Ptr{T}(pointer_from_objref(c)), 1)
with_array(c, T) = (c, over(c, T))

# call: through_wrapper(Ref(1))
function through_wrapper(r)
    GC.@preserve r begin
        w = unsafe_wrap(Array, Base.unsafe_convert(Ptr{Int}, r), 1)
        before = r[]
        w[1] = 77
        return before, r[]
    end
end

# call: array_writes(with_array(Cell(1, 2), Int)...)
# call: array_writes(with_array(Cell(1, 2), Float64)...)
array_writes(c, w) = (look(c), set!(w, 77), look(c))

# call: field_writes(with_array(Cell(1, 2), UInt8)...)
field_writes(c, w) = (before = w[1]; c.n = 5; (before, w[1]))

# call: counted_through(Cell(1, 2))
function counted_through(c)
    w, s = over(c), 0
    for _ in 1:3
        s += c.n
        w[1] += 1
    end
    return s
end

# call: own_object(1)
own_object(n) = (c = Cell(n, 2); w = over(c, UInt8); (look(c), set!(w, 4), look(c)))

# call: own_reference(1)
function own_reference(n)
    r = Ref(n)
    GC.@preserve r begin
        w = unsafe_wrap(Array, Base.unsafe_convert(Ptr{Int}, r), (1, 1))
        before = w[1, 1]
        r[] = 5
        return before, w[1, 1]
    end
end

# call: reinterpreted([1, 2])
reinterpreted(xs) = (r = reinterpret(UInt8, xs); (r[1], xs[1], set!(r, 7), xs[1], set!(xs, 3), r[1]))

# call: two_copies(Cell(1, 2))
two_copies(c) = (p = Ptr{Cell}(pointer_from_objref(c)); (unsafe_load(p), unsafe_load(p)))

@noinline initial(text) = codeunit(text, 1)
@noinline hashed(text) = hash(text)
@inline facts(text) = (initial(text), hashed(text), length(text), text == "abc", text * "d")
# call: rewritten(String(UInt8['a', 'b', 'c']))
function rewritten(text)
    bytes, before = unsafe_wrap(Vector{UInt8}, text), facts(text)
    bytes[1], bytes[2] = 0xc3, 0xa9
    return before, facts(text)
end

# A handler can get at its exception without naming it.
@noinline in_hand() = current_exceptions()[end].exception::Cell
# call: caught_unnamed(1)
function caught_unnamed(n)
    c = Cell(n, 2)
    try
        throw(c)
    catch
        other = in_hand()
        return (look(c), other.n += 1, look(c))
    end
end

# Types that are built at run time.

# call: vectors_below(Real)
vectors_below(T) = Vector{<:T}

# call: nested(3)
nested(n) = (T = Int; for _ in 1:n; T = Vector{<:T}; end; T)

# call: bounded(Int, Real)
bounded(A, B) = Dict{K,V} where {A<:K<:B,V<:AbstractVector{K}}

# call: variadic(Any[Int], 2)
variadic(types, n) = (Tuple{Vararg{types[1],n}}, NTuple{N,types[1]} where {N}, Vararg)

# call: left_open(Real)
left_open(T) = (S = TypeVar(:S, T); (S, Vector{S}, Core.svec(S, [1])))

@noinline open_vector(T) = Vector{TypeVar(:S, T)}
# call: two_variables(Real)
two_variables(T) = (open_vector(T), open_vector(T))

# These callees have branches and are inlined, so they merge and move only as whole calls.
root_of_squares(v) = (s = 0.0; for x in v; s += x * x; end; sqrt(s))
signed_pair(x) = x > 0 ? (1, x) : (-1, -x)

# call: both_halves(-3)
both_halves(x) = signed_pair(x)[1] + signed_pair(x)[2]

# call: around_a_write([1.0, 2.0])
around_a_write(v) = (a = root_of_squares(v); v[1] = 5.0; (a, root_of_squares(v), root_of_squares(v)))

# call: out_of_bounds([1.0], 2)
out_of_bounds(v, i) = try v[i] + v[i] catch; v[1] + v[1] end

# call: each_turn([1.0, 2.0], 2)
# call: each_turn(Float64[], 2)
each_turn(v, i) = (t = 0.0; for x in v; t += root_of_squares(v) * v[i] - x; end; t)

Base.@propagate_inbounds is_checked(x) = (@boundscheck return x; -x)
# call: checked_and_not(1)
checked_and_not(x) = (@inbounds(is_checked(x)), is_checked(x))
