# `same:` and `skipped:` give words of the notes or of the reason; `-` is no note, `*` any.
# `merge: DIFFERENCE` is what `verify` must see once the call's second `invoke` is replaced by its
# first.

mutable struct Cell
    n::Int
end
const SHARED = Cell(0)
ticks::Int = 0
@noinline look(c) = c.n
@noinline bump!(c) = c.n += 1
@noinline fresh(n) = Cell(n)
@noinline say(x) = (print(x); nothing)
@noinline spend!(c) = (c.n -= 1; c.n < 0 ? throw(DomainError(c.n)) : nothing)
@noinline append_one!(xs) = (push!(xs, 1); nothing)
@noinline tick!() = (global ticks += 1; nothing)

# call: stale(Cell(1)) ;; same: - ;; merge: the result is 7 in the original and 2 in
stale(c) = (a = look(c); c.n += 5; a + look(c))

# call: aliased(fill(Cell(1), 2)...) ;; same: - ;; merge: the result is 3 in the original and 2 in
aliased(a, b) = (x = look(a); b.n += 1; x + look(a))

# call: through_constant(SHARED) ;; same: - ;; merge: the result is 1 in the original and 0 in
through_constant(c) = (x = look(c); SHARED.n += 1; x + look(c))

# call: twins(1) ;; same: - ;; merge: and the same object as the result[1] in the optimized code
twins(n) = (fresh(n), fresh(n))

# call: bumps(Cell(1)) ;; same: - ;; merge: argument 1.n is 3 in the original and 2 in
bumps(c) = (bump!(c); bump!(c); nothing)

# call: pushes([0]) ;; same: - ;; merge: argument 1 is an existing Vector{Int64} of size (3,)
pushes(xs) = (append_one!(xs); append_one!(xs))

# call: echo("a") ;; same: - ;; merge: the output is "aa" in the original and "a" in
echo(x) = (say(x); say(x))

# call: overspend(Cell(1)) ;; same: both throw ;; merge: the original throws `DomainError with -1
overspend(c) = (spend!(c); spend!(c))

# call: two_ticks() ;; same: - ;; merge: global ticks is 2 in the original and 1 in
two_ticks() = (tick!(); tick!())

@noinline roll() = rand()
# call: rolls() ;; same: random numbers ;; merge: the result is
rolls() = roll() - roll()

# call: clock() ;; skipped: the original gives different results from run to run
clock() = time_ns()

# call: look(::Cell) ;; skipped: give a value
# call: sort([2, 1]; rev=::Bool) ;; skipped: give a value

# call: opaque(1) ;; skipped: new_opaque_closure
opaque(n) = Base.Experimental.@opaque x -> x + n

# call: nested_handlers(3) ;; same: -
function nested_handlers(n)
    log = Any[]
    for i in 1:n
        step = 0
        try
            try
                step = 1
                i == 1 && continue
                step = 2
                error("inner $i")
            catch
                push!(log, length(current_exceptions()))
                i == 2 && rethrow()
                return log
            finally
                push!(log, step)
            end
        catch thrown
            push!(log, thrown)
        end
        push!(log, length(current_exceptions()))
    end
end

# call: swapping(5) ;; same: -
function swapping(n)
    a, b = 1, 2
    for _ in 1:n
        a, b = b, a
    end
    return a, b
end

# call: unset(false) ;; same: both throw `UndefVarError: `x` not defined
unset(flag) = (flag && (x = 1); x)

# call: not_a_condition(1) ;; same: both throw `TypeError: non-boolean
not_a_condition(x) = x ? 1 : 2

# call: getindex([1, 2], 3) ;; same: both throw `BoundsError
# call: getindex((1, 2), 3) ;; same: both throw `BoundsError
# call: div(1, 0) ;; same: both throw `DivideError: integer division error`
# call: Int8(300) ;; same: both throw `InexactError
# call: look("no field") ;; same: both throw

mutable struct Late
    value::Vector{Int}
    Late() = new()
end
# call: fill_once!(Late()) ;; same: -
fill_once!(late) = isdefined(late, :value) ? error("filled") : (late.value = [1])

# call: ring(2) ;; same: -
ring(n) = (xs = Any[n]; push!(xs, xs))

chosen(::Int) = :specific
@noinline chosen(::Real) = Symbol("gen", "eral", SHARED.n)
# call: via_invoke(1) ;; same: -
via_invoke(x) = invoke(chosen, Tuple{Real}, x)

# call: rest_of("abc") ;; same: -
rest_of(text) = @noinline SubString{String}(text, 2, 3)

# call: element_type(Any[[1.0]]) ;; same: -
@inline parameter(::Vector{T}) where {T} = T
element_type(xs) = parameter(xs[1]::Vector)

# call: unbound(nothing) ;; same: both throw `UndefVarError
unbound(::Union{Nothing,Vector{T}}) where {T} = T

# call: keywords(1, 2, by=3; [:plus => 4]...) ;; same: -
keywords(xs...; by = 1, plus = 0) = sum(xs) * by + plus

# call: simd_sum([1 / i for i in 1:1000]) ;; same: *
function simd_sum(xs)
    total = 0.0
    @simd for x in xs
        total += x
    end
    return total
end

const DEPTH = isdefined(Base, :ScopedValues) ? Base.ScopedValues.ScopedValue(0) : Ref(0)
# call: scoped(2) ;; same: -
@static if DEPTH isa Ref
    scoped(n) = n
else
    scoped(n) = (Base.ScopedValues.@with(DEPTH => n, DEPTH[]), DEPTH[])
end

# call: is_variable_of(Any[Vector]) ;; skipped: a free `TypeVar` as a constant
is_variable_of(types) = types[1].var === Vector.var

# call: c_length("four") ;; same: -
c_length(text) = ccall(:strlen, Csize_t, (Cstring,), text)

# call: +(big(2)^70, big(1)) ;; same: -
# call: setindex!(Dict(1 => 2), 3, 4) ;; same: -
# call: copy(trues(3)) ;; same: -
# call: write(IOBuffer(), "text") ;; same: -
# call: println(stdout, 1.5) ;; same: -
# call: match(r"b+", "abbc") ;; same: -
