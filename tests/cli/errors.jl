# Calls that must throw, and calls that look as if they might.
#
# A case is `# call: CALL ;; cause: KIND NAME`, or `cause: none`. Each is run: it must throw the
# exception that its last cause names, or nothing. `;; before: NAME` gives the name before Julia 1.12,
# `;; says: TEXT` is part of the cause's message or advice, and `;; throws` marks a deliberate throw.

struct Parcel
    mass::Float64
end
mutable struct Account
    const id::Int
    balance::Int
end
struct Count
    n::Int
end
struct Circle
    radius::Float64
end
struct Square
    side::Float64
end
struct Polar
    r::Float64
end
Base.getproperty(p::Polar, name::Symbol) = name === :d ? 2 * getfield(p, :r) : getfield(p, name)
Base.@kwdef struct Options
    depth::Int = 1
    label::String
end
@enum Light red amber green
const LIMIT = 3
level::Int = 0
tally = 0

# Fields.

f1(p) = 2 * p.mas
# call: f1(Parcel(1.0)) ;; cause: certain-error FieldError ;; before: ErrorException ;; says: Did you mean `mass`?
f2(p, heavy) = heavy ? p.mas : 0.0
# call: f2(Parcel(1.0), true) ;; cause: certain-error FieldError ;; before: ErrorException
f3(a) = (a.balanse = 1; a)
# call: f3(Account(1, 2)) ;; cause: certain-error FieldError ;; before: ErrorException ;; says: `balance`
f4(t) = t.widht
# call: f4((width = 1, height = 2)) ;; cause: certain-error FieldError ;; before: ErrorException ;; says: `width`
f5(t) = t[:depth]
# call: f5((width = 1, height = 2)) ;; cause: certain-error FieldError ;; before: ErrorException ;; says: width, height
f6(p) = (p.mass = 0.0; p)
# call: f6(Parcel(1.0)) ;; cause: certain-error ErrorException ;; says: mutable struct
# call: f6((mass = 1.0,)) ;; cause: certain-error ErrorException ;; says: merge
f7(a) = (a.id += 1; a)
# call: f7(Account(1, 2)) ;; cause: certain-error ErrorException ;; says: Account.id is const
f8(xs) = xs.length
# call: f8([1]) ;; cause: certain-error FieldError ;; before: ErrorException ;; says: `length(x)`
# call: f8(nothing) ;; cause: certain-error FieldError ;; before: ErrorException
f9(ps) = sum(p -> p.mas, ps)
# call: f9([Parcel(1.0)]) ;; cause: certain-error FieldError ;; before: ErrorException
f10(p) = p.dd
# call: f10(Polar(1.0)) ;; cause: certain-error FieldError ;; before: ErrorException
f11(p) = p.d
# call: f11(Polar(1.0)) ;; cause: none
f12(p) = ((; weight) = p; weight)
# call: f12(Parcel(1.0)) ;; cause: certain-error FieldError ;; before: ErrorException
f13(a) = setfield!(a, :balance, 1.5)
# call: f13(Account(1, 2)) ;; cause: certain-error TypeError
f14() = Parcel(1.0).mas
# call: f14() ;; cause: certain-error FieldError ;; before: ErrorException ;; says: `mass`
f15(p) = (p.weight = 1.0; p)
# call: f15(Parcel(1.0)) ;; cause: certain-error FieldError ;; before: ErrorException
f16(x) = Base.lenght(x)
# call: f16([1]) ;; cause: undefined-name lenght
f17(p, n) = n < 0 ? error("bad $(p.mas)") : n
# call: f17(Parcel(1.0), -1) ;; cause: certain-error FieldError ;; before: ErrorException
f18(ps) = [p.mas for p in ps]
# call: f18([Parcel(1.0)]) ;; cause: certain-error FieldError ;; before: ErrorException
f19(xs) = isempty(xs) ? 0 : xs.lenght
# call: f19([1]) ;; cause: certain-error FieldError ;; before: ErrorException
f20(p) = getfield(p, :mas)
# call: f20(Parcel(1.0)) ;; cause: certain-error FieldError ;; before: ErrorException

# Keywords.

settle(x; tolerance::Float64 = 1e-6, steps = 3) = x + tolerance * steps
need(x, y = 1; unit) = x * y * unit
plain(x) = x
forward(x; options...) = settle(x; options...)
k1(x) = settle(x; tolerence = 1e-3)
# call: k1(1.0) ;; cause: certain-error MethodError ;; says: Did you mean `tolerance`?
k2(x) = plain(x; loud = true)
# call: k2(1.0) ;; cause: certain-error MethodError ;; says: Leave `loud` out
k3(x) = need(x)
# call: k3(1.0) ;; cause: certain-error UndefKeywordError ;; says: unit
k4(x) = settle(x; tolerance = 1)
# call: k4(1.0) ;; cause: certain-error TypeError ;; says: declared Float64
k5(xs) = sort(xs; reverse = true)
# call: k5([2, 1]) ;; cause: certain-error MethodError
k6(xs) = sum(xs; dim = 1)
# call: k6([2, 1]) ;; cause: certain-error MethodError ;; says: `dims`
k7(x) = forward(x; step = 2)
# call: k7(1.0) ;; cause: certain-error MethodError ;; says: `steps`
k8(n) = Options(depth = n)
# call: k8(1) ;; cause: certain-error UndefKeywordError ;; says: label
k9(n) = Options(dept = n, label = "a")
# call: k9(1) ;; cause: certain-error MethodError ;; says: `depth`
k10(x) = need(x; unit = 2) + forward(x; steps = 2)
# call: k10(1.0) ;; cause: none
k11(x) = round(x; digit = 2)
# call: k11(1.0) ;; cause: certain-error MethodError
k12() = settle(1.0; tolerence = 1e-3)
# call: k12() ;; cause: certain-error MethodError ;; says: `tolerance`
k13(x) = plain(x, x; loud = true)
# call: k13(1.0) ;; cause: no-method plain ;; says: define plain(
# call: settle(1.0; stepz = 1) ;; cause: certain-error MethodError ;; says: `steps`
# call: need(1.0) ;; cause: certain-error UndefKeywordError

# Tuples.

t1(t) = t[3]
# call: t1((1, 2)) ;; cause: certain-error BoundsError ;; says: from 1 to 2
# call: t1((1, 2, 3)) ;; cause: none
t2(t) = ((a, b, c) = t; a + b + c)
# call: t2((1, 2)) ;; cause: certain-error BoundsError ;; says: fewer than 3
# call: t2(1 => 2) ;; cause: certain-error BoundsError
# call: t2(1) ;; cause: certain-error BoundsError
# call: t2([1, 2, 3]) ;; cause: none
t3(xs) = size(xs)[2]
# call: t3([1]) ;; cause: certain-error BoundsError
t4(t) = t[0]
# call: t4((1, 2.0)) ;; cause: certain-error BoundsError
t5(t) = length(t) >= 3 ? t[3] : 0
# call: t5((1, 2)) ;; cause: none
t6(xs) = ndims(xs) > 1 ? size(xs)[2] : 1
# call: t6([1]) ;; cause: none
t7(xs) = ((rows, columns) = size(xs); rows * columns)
# call: t7([1]) ;; cause: certain-error BoundsError

# Conditions and assertions.

c1(n) = n ? 1 : 2
# call: c1(1) ;; cause: certain-error TypeError ;; says: x != 0
# call: c1(nothing) ;; cause: certain-error TypeError
# call: c1(true) ;; cause: none
c2(n) = (while n; n -= 1; end; n)
# call: c2(1) ;; cause: certain-error TypeError
c3(xs) = length(xs) && xs[1] > 0
# call: c3([1]) ;; cause: certain-error TypeError
c4(xs) = filter(x -> x % 2, xs)
# call: c4([1]) ;; cause: certain-error TypeError
c5(xs) = any(x -> x - 1, xs)
# call: c5([1]) ;; cause: certain-error TypeError
# call: c5((1, 2)) ;; cause: certain-error TypeError
c6(xs) = count(x -> x % 2, xs)
# call: c6([1]) ;; cause: certain-error TypeError
c7(xs) = [x for x in xs if x % 2]
# call: c7([1]) ;; cause: certain-error TypeError
c8(xs) = findfirst(x -> x % 2, xs)
# call: c8([1]) ;; cause: certain-error TypeError
c9(xs) = xs .> 0 ? 1 : 2
# call: c9([1]) ;; cause: certain-error TypeError
c10(xs) = (i = findfirst(iszero, xs); i ? 1 : 2)
# call: c10([1]) ;; cause: certain-error TypeError
a1(x) = (x / 2)::Int
# call: a1(1) ;; cause: certain-error TypeError ;; says: `::Float64`
a2(x) = (@assert x isa String "text only"; x)
# call: a2(1) ;; cause: certain-error AssertionError
# call: a2("a") ;; cause: none
a3(t, n) = @assert n > 0 && length(t) == 3 "got $(length(t))"
# call: a3((1, 2), 1) ;; cause: certain-error AssertionError
a4(n) = n > 0 ? n : @assert false "unreachable"
# call: a4(1) ;; cause: none
a5(x, n) = (@assert x isa String || n > 0; n)
# call: a5(1, 1) ;; cause: none
positive(n) = (@assert n > 0; n)
a6() = positive(0)
# call: a6() ;; cause: certain-error AssertionError
a7(x, n) = x isa String ? n : (@assert n > 0; n)
# call: a7(1, 1) ;; cause: none

# Assignments, conversions and calls.

g1(x) = (global LIMIT = x)
# call: g1(1.5) ;; cause: certain-error ErrorException ;; says: constant
g2(x) = setglobal!(@__MODULE__, :level, x)
# call: g2("a") ;; cause: certain-error TypeError ;; before: ErrorException
g3(x) = (global level = x)
# call: g3("a") ;; cause: no-method convert ;; says: parse(Int64, text)
# call: g3(1) ;; cause: none
g4() = (n::Int = 1.5; n)
# call: g4() ;; cause: certain-error InexactError
g5(x) = (n::Int = x; n)
# call: g5("a") ;; cause: no-method convert ;; says: Give it a value of type Int64
g6(a) = (a.balance = "a"; a)
# call: g6(Account(1, 2)) ;; cause: no-method convert
g7(xs) = push!(xs, "a")
# call: g7([1]) ;; cause: no-method convert
g8(x) = Count(x)
# call: g8("a") ;; cause: no-method convert
# call: g8(Parcel(1.0)) ;; cause: no-method convert ;; says: define convert
g9(x)::Int = x
# call: g9("a") ;; cause: no-method convert
g10(xs) = xs(1)
# call: g10([1]) ;; cause: certain-error MethodError ;; says: cannot be called
g11(d) = (d["a"] = "b"; d)
# call: g11(Dict("a" => 1)) ;; cause: no-method convert
g12(xs) = (xs[1] = nothing; xs)
# call: g12([1]) ;; cause: no-method convert
g13(t) = (t[1] = 2; t)
# call: g13((1, 2)) ;; cause: no-method setindex! ;; says: arguments of other types
g14() = Count(1.5)
# call: g14() ;; cause: certain-error InexactError

# A library that refuses its arguments.

l1(x) = x + sqrt(-1.0)
# call: l1(1.0) ;; cause: certain-error DomainError ;; says: sqrt(-1.0)
l2(x) = x + Int(1.5)
# call: l2(1) ;; cause: certain-error InexactError
l3(x) = x + div(1, 0)
# call: l3(1) ;; cause: certain-error DivideError
l4(x) = x % 0
# call: l4(1) ;; cause: certain-error DivideError
# call: l4(1.0) ;; cause: none
l5(t) = first(t)
# call: l5(()) ;; cause: certain-error ArgumentError
l6(t) = only(t)
# call: l6((1, 2)) ;; cause: certain-error ArgumentError
l7(r) = (r[1] = 2; r)
# call: l7(1:3) ;; cause: certain-error CanonicalIndexError
l8(x) = something(x)
# call: l8(nothing) ;; cause: certain-error ArgumentError
root(x) = sqrt(x)
l9() = root(-1.0)
# call: l9() ;; cause: certain-error DomainError
l10(x) = Complex{String}(x)
# call: l10(1) ;; cause: certain-error TypeError

# Throws that are meant.

complain(x) = throw(ArgumentError("bad $x"))
checked(x) = x < 0 ? error("negative") : x
area(shape) = error("not implemented")
q1(x) = x < 0 ? complain(x) : x
# call: q1(1) ;; cause: none
q2() = checked(-1)
# call: q2() ;; cause: none ;; throws
q3(x) = area(x)
# call: q3(1) ;; cause: none ;; throws
q4(xs, i) = i > 0 ? i : Base.throw_boundserror(xs, i)
# call: q4([1], 1) ;; cause: none
q5(n) = n > 0 ? n : exit(1)
# call: q5(1) ;; cause: none
q6(n) = (n > 0 || while true end; n)
# call: q6(1) ;; cause: none
q7(n) = try checked(n) catch; rethrow() end
# call: q7(1) ;; cause: none
q8(n) = n > 0 ? n : ArgumentError("negative") |> throw
# call: q8(1) ;; cause: none
q9(n) = n > 0 ? n : error("got ", n)
# call: q9(1) ;; cause: none
q11(n) = @something(find(n), find(-n)).mass
# call: q11(1) ;; cause: none
q10(n) = n > 0 ? n : throw(UndefKeywordError(:n))
# call: q10(1) ;; cause: none

# A mistake hides nothing that comes before it.

function late_field(p)
    x = tally * p.mass
    return x + p.mas
end
# call: late_field(Parcel(1.0)) ;; cause: untyped-global tally, certain-error FieldError ;; before: ErrorException
function late_keyword(x)
    y = tally * x
    return y + settle(x; stepz = 1)
end
# call: late_keyword(1.0) ;; cause: untyped-global tally, certain-error MethodError
function late_assert(x)
    y = tally * x
    @assert x isa Int "got $x"
    return y
end
# call: late_assert(1.0) ;; cause: untyped-global tally, certain-error AssertionError

# Guards.

u1(p) = hasproperty(p, :name) ? p.name : "none"
# call: u1(Parcel(1.0)) ;; cause: none
u2(p) = hasfield(typeof(p), :name) ? p.name : "none"
# call: u2(Parcel(1.0)) ;; cause: none
u3(p) = isdefined(p, :name) ? p.name : "none"
# call: u3(Parcel(1.0)) ;; cause: none
u4(s) = s isa Circle ? s.radius : s.side
# call: u4(Square(1.0)) ;; cause: none
u5(p) = applicable(length, p) ? length(p) : 0
# call: u5(Parcel(1.0)) ;; cause: none
u6(p) = hasmethod(length, Tuple{typeof(p)}) ? length(p) : 0
# call: u6(Parcel(1.0)) ;; cause: none
u7(p) = VERSION < v"1.0" ? p.weight : p.mass
# call: u7(Parcel(1.0)) ;; cause: none
name_of(p) = p.name
u8(p) = (known = :name in propertynames(p); known || return "none"; name_of(p))
# call: u8(Parcel(1.0)) ;; cause: none
u9(p) = try p.name catch; "none" end
# call: u9(Parcel(1.0)) ;; cause: none
u10(p) = hasproperty(p, :mass) ? p.mas : 0.0
# call: u10(Parcel(1.0)) ;; cause: certain-error FieldError ;; before: ErrorException
u11(t) = haskey(t, :depth) ? t.depth : 0
# call: u11((width = 1,)) ;; cause: none

# Unions.

@noinline find(n) = n > 0 ? Parcel(n) : nothing
@noinline shape(n) = n > 0 ? Circle(n) : Square(n)
mass_of(p) = p.mass
girth(c::Circle) = c.raduis
girth(s::Square) = s.side
n1(n) = find(n).mass
# call: n1(1) ;; cause: none
n2(n) = mass_of(find(n))
# call: n2(1) ;; cause: none
n3(n) = shape(n).radius
# call: n3(0) ;; cause: certain-error FieldError ;; before: ErrorException ;; says: Square has no field
n4(n) = (s = shape(n); n > 0 ? s.radius : s.side)
# call: n4(0) ;; cause: none
n5(n) = girth(shape(n))
# call: n5(1) ;; cause: certain-error FieldError ;; before: ErrorException ;; says: `radius`
n6(n) = find(n).mas
# call: n6(1) ;; cause: certain-error FieldError ;; before: ErrorException ;; says: `mass`

# Variables that may have no value.

v1(c) = (if c; x = 1; end; x)
# call: v1(false) ;; cause: maybe-undefined x
v2(xs) = (local seen; for x in xs; seen = x; end; seen)
# call: v2(Int[]) ;; cause: maybe-undefined seen
v3(n) = (if n > 0; s = 1; elseif n < 0; s = -1; end; s)
# call: v3(0) ;; cause: maybe-undefined s
v4(text) = (local n; try n = parse(Int, text) catch end; n)
# call: v4("a") ;; cause: maybe-undefined n
v5() = (tally += 1)
# call: v5() ;; cause: maybe-undefined tally ;; says: global tally
v6(n) = (s = 0; for i in 1:n; i == 1 && (p = 0); s += p; end; s)
# call: v6(2) ;; cause: maybe-undefined p ;; says: before the loop
v7(a, b) = (if a && b; x = 1; end; a ? x : 0)
# call: v7(true, false) ;; cause: maybe-undefined x
v8(n) = (if n > 0; x = 1; end; n += 1; n > 0 ? x : 0)
# call: v8(0) ;; cause: maybe-undefined x
v9(xs) = (isempty(xs) && return 0; local hit; for x in xs; x > 0 && (hit = x); end; hit)
# call: v9([0]) ;; cause: maybe-undefined hit
v10(n) = (n > 0 || return 0; local x; for i in 2:n; x = i; end; x)
# call: v10(1) ;; cause: maybe-undefined x
v11(n) = (local x; while n > 0; x = n; n -= 1; end; x)
# call: v11(0) ;; cause: maybe-undefined x
v12(c) = (if c; x = 1; end; c ? 0 : x)
# call: v12(false) ;; cause: maybe-undefined x
v13(a) = (if a.balance > 0; x = 1; end; a.balance = 1; a.balance > 0 ? x : 0)
# call: v13(Account(1, 0)) ;; cause: maybe-undefined x
v14(x) = (if x > 0; y = 1; elseif x <= 0; y = 2; end; y)
# call: v14(NaN) ;; cause: maybe-undefined y
# call: v14(1) ;; cause: none
v15(l) = (if l == red; t = 1; elseif l == green; t = 2; end; t)
# call: v15(amber) ;; cause: maybe-undefined t
v16(n) = (s = 0; for i in 1:n; i > 1 && (s += p); p = i; end; s)
# call: v16(2) ;; cause: maybe-undefined p
v17(xs, ys) = (isempty(ys) && return 0; local seen; for x in xs; seen = x; end; seen)
# call: v17(Int[], [1]) ;; cause: maybe-undefined seen

w1(c) = (if c; x = 1; end; c ? x : 0)
# call: w1(false) ;; cause: none
w2(a, b) = (if a && b > 0; x = 1; end; a && b > 0 ? x : 0)
# call: w2(true, 0) ;; cause: none
w3(xs) = (found = false; local hit; for x in xs; if x > 0; hit = x; found = true; end; end; found ? hit : 0)
# call: w3([0]) ;; cause: none
function w4(xs)
    best = nothing
    local at
    for (i, x) in enumerate(xs)
        if best === nothing || x > best
            best, at = x, i
        end
    end
    return isnothing(best) ? 0 : at
end
# call: w4(Int[]) ;; cause: none
w5(c) = (if c; x = 1; end; @isdefined(x) ? x : 0)
# call: w5(false) ;; cause: none
w6(n) = (s = 0; local p; for i in 1:n; i > 1 && (s += p); p = i; end; s)
# call: w6(2) ;; cause: none
w7(xs) = (isempty(xs) && return 0; local seen; for x in xs; seen = x; end; seen)
# call: w7([1]) ;; cause: none
w8(n) = (n >= 1 || throw(DomainError(n)); local x; for i in 1:n; x = i; end; x)
# call: w8(1) ;; cause: none
w9(xs) = (n = length(xs); n == 0 && return 0; local x; for i in eachindex(xs); x = i; end; x)
# call: w9([1]) ;; cause: none
w10(c) = (if !c; x = 1; end; c && return 0; x)
# call: w10(true) ;; cause: none
w11(n) = (if n > 0; s = 1; elseif n < 0; s = -1; elseif n == 0; s = 0; end; s)
# call: w11(0) ;; cause: none
w12(l) = (if l == red; t = 1; elseif l == green; t = 2; elseif l == amber; t = 3; end; t)
# call: w12(amber) ;; cause: none
w13(m) = (m in (:a, :b) || error("mode"); if m == :a; t = 1; elseif m == :b; t = 2; end; t)
# call: w13(:b) ;; cause: none
w14(xs) = (s = 0; local p; for (i, x) in enumerate(xs); i == 1 || (s += p); p = x; end; s)
# call: w14([1, 2]) ;; cause: none
w15(n) = (big = n > 9; if big; x = 1; end; n = 0; big ? x + n : 0)
# call: w15(1) ;; cause: none
w16(a) = (if a.id > 0; x = 1; end; a.balance += 1; a.id > 0 ? x : 0)
# call: w16(Account(0, 0)) ;; cause: none
w17(n) = (if n > 5; x = 1; end; n > 10 ? x : 0)
# call: w17(1) ;; cause: none
# call: w17(1.0) ;; cause: none
w18(n) = (local x; try x = sqrt(n) finally n = 0 end; x)
# call: w18(1.0) ;; cause: none
w19() = (local x; for i in [1, 2]; x = i; end; for i in 1:3; x += i; end; x)
# call: w19() ;; cause: none
w20(n) = (local x; done = false; while !done; x = n; n -= 1; done = n < 0; end; x)
# call: w20(1) ;; cause: none
w21(xs) = (hits = 0; local x; for y in xs; if y > 0; hits += 1; x = y; end; end; hits > 0 ? x : 0)
# call: w21([0]) ;; cause: none
w22(lo, hi) = (lo <= hi || return 0; local x; for i in lo:hi; x = i; end; x)
# call: w22(1, 1) ;; cause: none
w23(xs) = (low = Inf; local at; for x in xs; if x < low; low = x; at = x; end; end; isinf(low) ? 0.0 : at)
# call: w23(Float64[]) ;; cause: none
w24(xs) = (kept = Int[]; local y; for x in xs; if x > 0; push!(kept, x); y = x; end; end; isempty(kept) ? 0 : y)
# call: w24([0]) ;; cause: none
w25(n) = (n > 0 || return 0; i = 1; local x; while i <= n; x = i; i += 1; end; x)
# call: w25(1) ;; cause: none
w26(n) = (local x; while true; x = n; n -= 1; n < 0 && break; end; x)
# call: w26(1) ;; cause: none
w27(xs) = (@assert length(xs) >= 2; local x; for i in 2:length(xs); x = xs[i]; end; x)
# call: w27([1, 2]) ;; cause: none
w28(m) = (isempty(m) && return 0; local x; for j in axes(m, 2), i in axes(m, 1); x = i; end; x)
# call: w28(ones(2, 2)) ;; cause: none

# The cases that are also checked without Julia.

# capture: f1(Parcel(1.0))
# capture: f6(Parcel(1.0))
# capture: f10(Polar(1.0))
# capture: k1(1.0)
# capture: k3(1.0)
# capture: k4(1.0)
# capture: k7(1.0)
# capture: t2((1, 2))
# capture: c1(1)
# capture: a2(1)
# capture: g8("a")
# capture: l2(1)
# capture: q2()
# capture: u1(Parcel(1.0))
# capture: late_field(Parcel(1.0))
# capture: n1(1)
# capture: n2(1)
# capture: v1(false)
# capture: v6(2)
# capture: w1(false)
# capture: w6(2)
