# Foreign calls, pointers, error messages and fresh results. The notes are those of `cases.jl`, and
# each call that is written with values is also run by `verify`.
using LinearAlgebra

@noinline head(v) = v[1]
@noinline bump!(v) = v[1] += 1

# Foreign functions.

@noinline inner(v, w) = dot(v, w)
@noinline scale!(v) = BLAS.scal!(length(v), 2.0, v, 1)

# call: inner_twice([1.0, 2.0]) ;; keeps: inner 2 -> 1
inner_twice(v) = inner(v, v) + inner(v, v)

# call: scaled_between([1.0], [2.0]) ;; keeps: inner 2 -> 2 ;; stays: may write to `v`
scaled_between(v, w) = (a = inner(v, v); scale!(w); a + inner(v, v))

# call: copy_scaled_between([1.0]) ;; keeps: inner 2 -> 1 ;; attributes: readonly argmemonly
copy_scaled_between(v) = (a = inner(v, v); scale!(copy(v)); a + inner(v, v))

# call: own_call("abc") ;; attributes: readonly argmemonly
own_call(text) = ccall(:strlen, Csize_t, (Ptr{UInt8},), text)

# call: other_library(::String) ;; lacks: runs foreign code
other_library(text) = ccall((:strlen, "libother"), Csize_t, (Ptr{UInt8},), text)

const ENTRY = (:strlen, "libother")
# call: other_entry(::String) ;; lacks: runs foreign code
other_entry(text) = ccall(ENTRY, Csize_t, (Ptr{UInt8},), text)

# call: too_few(::Vector{UInt8}) ;; lacks: runs foreign code
too_few(v) = ccall(:memcmp, Cint, (Ptr{UInt8},), v)

# Pointers.

@noinline poke!(p) = unsafe_store!(p, unsafe_load(p) + 1)
@noinline number(v) = UInt(pointer(v))
@noinline poke_number!(n) = poke!(Ptr{Int}(n))
@noinline poke_lost!(v) = poke_number!(number(v))

# call: poked_own([1]) ;; keeps: head 2 -> 1 ;; attributes: readonly argmemonly willreturn
poked_own(v) = (own = [0]; a = head(v); GC.@preserve own poke!(pointer(own)); a + head(v))

# call: poked_either([1], true) ;; keeps: head 2 -> 2
function poked_either(v, flag)
    own, a = [0], head(v)
    GC.@preserve own poke!(flag ? pointer(v) : pointer(own))
    return a + head(v)
end

# call: poked_by_number() ;; keeps: head 2 -> 2
function poked_by_number()
    own = [0]
    n, a = number(own), head(own)
    poke_number!(n)
    return a + head(own)
end

# call: poked_by_lost_pointer() ;; keeps: head 2 -> 2
poked_by_lost_pointer() = (own = [0]; a = head(own); poke_lost!(own); a + head(own))

@noinline blank() = Base._string_n(1)
@noinline spell!(text, byte) = (GC.@preserve text unsafe_store!(pointer(text), byte); text)
@noinline initial(text) = codeunit(text, 1)

# call: two_blanks() ;; keeps: blank 2 -> 2
two_blanks() = (a = blank(); b = blank(); (spell!(a, 0x61), spell!(b, 0x62)))

# call: respelled() ;; keeps: initial 2 -> 2
function respelled()
    text = Base._string_n(1)
    GC.@preserve text begin
        unsafe_store!(pointer(text), 0x61)
        a = initial(text)
        unsafe_store!(pointer(text), 0x62)
        return a + initial(text)
    end
end

# Error messages.

@noinline checked(v) = v[1] > 0 ? v[1] : error("$(v[1]) is the first of $v")
# call: checked_twice([1]) ;; keeps: checked 2 -> 1
checked_twice(v) = checked(v) + checked(v)

# call: joined([1.0], [2.0]) ;; attributes: readonly argmemonly
joined(v, w) = sum(vcat(v, w))

# call: printing(::Int) ;; lacks: readonly, println
printing(x) = x > 0 ? x : (println("bad ", x); error("bad"))

# call: popping(::Vector{Int}) ;; lacks: readonly, pop!
popping(v) = v[1] > 0 ? v[1] : error("bad $(pop!(v))")

# call: reading(::IOStream, ::Int) ;; lacks: readonly, readline
reading(io, x) = x > 0 ? x : error(readline(io))

struct Loud
    v::Vector{Int}
end
Base.show(io::IO, loud::Loud) = print(io, bump!(loud.v))
@noinline refuse(loud, x) = x > 0 ? x : error("$loud and $x")

# call: survived([1], 0) ;; keeps: head 2 -> 2
function survived(v, x)
    a = head(v)
    try
        refuse(Loud(v), x)
    catch
    end
    return a + head(v)
end

function changed_by_message(v, x)
    a = head(v)
    x > 0 && return a
    text = "$(Loud(v)) and $x"
    error(text, head(v))
end
# call: changed_by_message(::Vector{Int}, ::Int) ;; keeps: head 2 -> 2 ;; stays: words an error

# call: not_survived([1], 1) ;; keeps: head 2 -> 1
not_survived(v, x) = head(v) + refuse(Loud(v), x) + head(v)

# Fresh results.

@noinline copied(v) = copy(v)
@noinline alike(v, w) = v === w
@noinline identify(v) = objectid(v)
const KEPT = Ref([0])

# call: only_read([1]) ;; keeps: copied 2 -> 1 ;; merges: fresh result that is only read
only_read(v) = head(copied(v)) + head(copied(v))

# call: compared_with_other([1]) ;; keeps: copied 2 -> 1
compared_with_other(v) = alike(copied(v), v) + Base.mightalias(copied(v), v)

# call: source_written([1]) ;; keeps: copied 2 -> 2
source_written(v) = head(copied(v)) + bump!(v) + head(copied(v))

# call: first_written([1]) ;; keeps: copied 2 -> 2
first_written(v) = bump!(copied(v)) + head(copied(v))

# call: written_late([1]) ;; keeps: copied 2 -> 2
written_late(v) = (a = copied(v); b = copied(v); bump!(b); head(a))

# call: returned([1]) ;; keeps: copied 2 -> 2
returned(v) = (copied(v), copied(v))

# call: stored([1]) ;; keeps: copied 2 -> 2
stored(v) = (KEPT[] = copied(v); head(copied(v)))

# call: compared([1]) ;; keeps: copied 2 -> 2
compared(v) = alike(copied(v), copied(v))

# call: overlapping([1]) ;; keeps: copied 2 -> 2
overlapping(v) = Base.mightalias(copied(v), copied(v))

# call: numbered([1]) ;; keeps: copied 2 -> 2
numbered(v) = (a = copied(v); b = copied(v); GC.@preserve a b number(a) == number(b))

# call: identified([1]) ;; keeps: copied 2 -> 2
identified(v) = (a = copied(v); b = copied(v); GC.@preserve a b identify(a) == identify(b))

# call: each_turn([1], 3) ;; hoists: copied, it is fresh but only read
function each_turn(v, n)
    s = 0
    for _ in 1:n
        s += head(copied(v))
    end
    return s
end

# call: compared_with_last([1], 3) ;; leaves: copied, it may make a new mutable object
function compared_with_last(v, n)
    s, last = 0, v
    for _ in 1:n
        next = copied(v)
        s += alike(last, next)
        last = next
    end
    return s
end

@noinline inverse(a) = inv(a)
# call: smoothed([1.0, 2.0], [2.0 0.0; 0.0 4.0]) ;; hoists: inverse, it is fresh but only read
function smoothed(y, a)
    for _ in 1:3
        y = inverse(a) * y
    end
    return y
end

@noinline sorted(v) = sort(v)
# call: range_of([2.0, 1.0]) ;; keeps: sorted 2 -> 1
range_of(v) = sorted(v)[end] - sorted(v)[1]
