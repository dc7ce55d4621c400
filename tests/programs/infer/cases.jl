# Each case is `# call: CALL ;; returns: ELEMENT`, then any of `layers:`, `effects:` and `remark:`.

# call: choose(1) ;; returns: Int64
# call: choose(1) ;; layers: none ;; returns: Union{Int64, String}
choose(x) = (quiet = true; quiet ? x : "loud")

# call: plus_one(1) ;; layers: none ;; returns: Int64
plus_one(x) = x + 1

# call: flagged(1) ;; layers: const ;; returns: Union{Int64, String}
# call: flagged(1) ;; layers: const,partial ;; returns: Int64
flagged(x) = getfield((true, x), 1) ? x : "no"

# call: or_one(::Union{Int,Nothing}) ;; returns: Int64
# call: or_one(::Union{Int,Nothing}) ;; layers: -conditional ;; returns: Union{Nothing, Int64}
or_one(x) = !isnothing(x) ? x : 1

# call: is_text(::Any) ;; returns: Conditional(x, String, Any)
is_text(x) = x isa String

# A test dies with the value that it tested, even in the middle of an expression.
# call: retested(::Union{Int,String}, "a") ;; returns: Union{Int64, String}
function retested(x, y)
    was_int = x isa Int
    x = y
    return was_int ? x : 0
end

# call: local_once(1) ;; returns: Int64 ;; effects: (+c,+e,+n,+t
# call: local_once(1) ;; layers: -undef ;; returns: Int64 ;; effects: (+c,+e,!n,+t
local_once(x) = (y = x; y = y; y)

# call: maybe_unset(true) ;; returns: Const(1) ;; effects: (+c,+e,!n
# call: guarded_unset(true) ;; returns: Int64 ;; effects: (+c,+e,+n
maybe_unset(flag) = (flag && (y = 1); y)
guarded_unset(flag) = (flag && (y = 1); @isdefined(y) ? y : 0)

# call: halve_all(8) ;; returns: Union{Float64, Int64} ;; effects: !t
function halve_all(n)
    while n > 1
        n = n / 2
    end
    return n
end

# call: is_even(4) ;; returns: Bool ;; effects: !t
is_even(n) = n == 0 || is_odd(n - 1)
is_odd(n) = n != 0 && is_even(n - 1)

# call: wrap_deep(1, 3) ;; returns: Union{Int64, Some} ;; remark: recursion was cut short
# call: wrap_deep(1, 3) ;; layers: -limited ;; returns: Union{Int64, Some}
wrap_deep(x, n) = n == 0 ? x : wrap_deep(Some(x), n - 1)

# call: tuple_sum((1, 2.0, 3, 4)) ;; returns: Float64 ;; effects: +t
tuple_sum(t::Tuple{}) = 0
tuple_sum(t::Tuple) = t[1] + tuple_sum(Base.tail(t))

struct Oops <: Exception end
# call: caught(1) ;; returns: Union{Oops, Int64} ;; effects: +n
function caught(x)
    try
        x > 0 && throw(Oops())
        return x
    catch e
        return e
    end
end

# Nothing in the `try` can throw, so its handler is dead.
# call: never_caught(1) ;; returns: Int64
never_caught(x) = try x + 1 catch; "unreachable" end

# call: adder(1.0) ;; returns: Float64
adder(k) = (x -> x + k)(2)

# call: keyword_user(1) ;; returns: Float64
stretch(x; by = 2) = x * by
keyword_user(x) = stretch(x; by = 0.5)

# call: spread(1 => 2.0) ;; returns: Tuple{Int64, Float64, Int64}
# call: spread(::Vector{Int}) ;; returns: Tuple{Vararg{Int64}}
spread(xs) = (xs..., length(xs) % 7 + xs[1])

# call: arity((1, 2, 3)) ;; returns: Const(3)
@generated arity(t) = fieldcount(t)

# call: folded() ;; returns: Const(1024)
folded() = 1 << (2 * 5)

# call: by_invoke(1) ;; returns: Const(:number)
kind(::Number) = :number
kind(::Int) = 1
by_invoke(x) = invoke(kind, Tuple{Number}, x)

# call: opaque(1) ;; returns: Int64
opaque(k) = (Base.Experimental.@opaque (x::Int) -> x + k)(2)

# call: many(::Any) ;; returns: Any ;; remark: more than 3 methods match
size_class(::Int8) = 1
size_class(::Int16) = 2
size_class(::Int32) = 3
size_class(::Int64) = 4
many(x) = size_class(x)

# call: few(::Any) ;; returns: Int64
Base.Experimental.@max_methods 4 function rank end
rank(::Int8) = 1
rank(::Int16) = 2
rank(::Int32) = 3
rank(::Int64) = 4
few(x) = rank(x)

# call: unmatched("a") ;; returns: Union{} ;; remark: no method matches
unmatched(x) = size_class(x)

# call: after_dispatch(::Any) ;; returns: Int64
only_int(::Int) = nothing
after_dispatch(x) = (only_int(x); x)

# What a program is told of its own types is Julia's answer under any layers.
# call: asks_type(1) ;; returns: Const(Int64)
# call: asks_type(1) ;; layers: const ;; returns: Const(Int64)
asks_type(x) = Core.Compiler.return_type(flagged, Tuple{typeof(x)})

# call: can_call(1) ;; returns: Const((true, false))
can_call(x) = (applicable(only_int, x), hasmethod(only_int, Tuple{String}))

# call: sized(3) ;; returns: Val
sized(n) = Val{n}()

# call: later(1) ;; returns: Any ;; remark: another world
later(x) = invokelatest(plus_one, x)

# call: promised(1) ;; returns: Int64 ;; effects: (+c,+e,+n,+t
Base.@assume_effects :terminates_locally function promised(n)
    while n > 0
        n -= 1
    end
    return n
end

# call: scratch(1) ;; returns: Int64 ;; effects: (+c,+e,+n,+t
scratch(x) = (r = Ref(0); r[] = x; r[])

struct Fixed{T}
    item::T
end
mutable struct Loose{T}
    item::T
end
# call: item_or_one(::Fixed{Union{Int,Nothing}}) ;; returns: Union{Nothing, Int64}
# call: item_or_one(::Fixed{Union{Int,Nothing}}) ;; layers: +alias ;; returns: Int64
# call: item_or_one(::Fixed{Union{Int,Nothing}}) ;; layers: +alias,-partial ;; returns: Int64
# call: item_or_one(::Loose{Union{Int,Nothing}}) ;; layers: +alias ;; returns: Union{Nothing, Int64}
item_or_one(w) = !isnothing(w.item) ? w.item : 1

# call: nested_item(::Fixed{Fixed{Any}}) ;; layers: +alias ;; returns: Int64
@noinline inner_item(w) = w.item.item
holds_int(w) = inner_item(w) isa Int
nested_item(w) = holds_int(w) ? inner_item(w) : 1

# call: swapped(::Fixed{Any}, ::Fixed{Any}) ;; layers: +alias ;; returns: Any
function swapped(w, other)
    seen = w.item
    w = other
    return identity(seen) isa Int ? w.item : 1
end

# call: masked(1) ;; layers: +range ;; returns: Int64 in 1:16
masked(x) = (x & 15) + 1

# call: clamped(1) ;; layers: +range ;; returns: Int64 in 0:99
clamped(x) = x < 0 ? 0 : x < 100 ? x : 99

# call: overflows(1) ;; layers: +range ;; returns: Union{Int64, String}
overflows(x) = x < 0 ? 0 : x + 1 > 0 ? x : "wrapped"

# call: counts_up(1) ;; layers: +range ;; returns: Const(true)
function counts_up(n)
    i = 0
    while i < n
        i += 1
    end
    return i >= 0
end

# call: picks(true, 1, 2) ;; layers: +taint ;; returns: Int64 from c, a, b
# call: picks_first(true, 1, 2) ;; layers: +taint ;; returns: Int64 from a
# call: branches(true, 1, 2) ;; layers: +taint ;; returns: Int64 from c, b
# call: second_field(1, 2) ;; layers: +taint ;; returns: Int64 from b
# call: loads(Loose(1), 2) ;; layers: +taint ;; returns: Int64 from w, memory
picks(c, a, b) = ifelse(c, a, b)
picks_first(c, a, b) = ifelse(true, a, b)
branches(c, a, b) = c ? 0 : b
second_field(a, b) = last((Fixed(a), Fixed(b))).item
loads(w, b) = w.item

struct EmptyOrEndless
    is_empty::Bool
end
Base.iterate(source::EmptyOrEndless) = source.is_empty ? nothing : (1, nothing)
Base.iterate(::EmptyOrEndless, ::Nothing) = (1, nothing)
# call: all_of(::EmptyOrEndless) ;; returns: Const(()) ;; effects: !t
all_of(source) = (source...,)

# call: bad_bound() ;; returns: Union{}
# call: bad_lookup(1) ;; returns: Union{}
bad_bound() = TypeVar(:T, 1)
bad_lookup(x) = invoke(kind, Number, x)

# The example of an added layer is tried on this one.
# call: odd_one(1) ;; returns: Int64
odd_one(x) = 2x + 1

# The root does not count as a level of recursion, so its call is not widened.
abstract type Chain end
struct Tip <: Chain end
struct Left <: Chain
    rest::Chain
end
struct Right <: Chain
    rest::Chain
end
# call: tip_of(::Left) ;; returns: Union{Tip, Left, Right}
tip_of(chain::Tip) = chain
tip_of(chain::Union{Left,Right}) = rand_bit() ? chain : tip_of(chain.rest)
@noinline rand_bit() = ccall(:rand, Cint, ()) == 0
