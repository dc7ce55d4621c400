# Each call names a root that `check` must find, or `none`.

# call: case1(Dict{Symbol,Any}()) ;; cause: abstract-element Dict{Symbol, Any}
case1(d) = d[:a] + 1

# call: case2(Dict{Symbol,Any}()) ;; cause: abstract-element Dict{Symbol, Any}
function case2(d); s = 0; for (k,v) in d; s += v; end; s; end

# call: case3(Real[1]) ;; cause: abstract-element Vector{Real}
case3(v) = sum(v)

# call: case4(Set{Any}()) ;; cause: abstract-element Set{Any}
case4(v) = first(v) * 2

# call: case5(Function[sin]) ;; cause: abstract-element Vector{Function}
case5(fs) = [f(1.0) for f in fs]
mutable struct M
    t::Union{Nothing,Float64}
    "doc"
    v::Any
    f::Function
    items::Vector{Any}
    w::Vector
    T::DataType
end

# call: case6(::M) ;; cause: unnarrowed-field M.t
case6(m) = m.t === nothing ? 0.0 : m.t * 2

# call: case7(::M) ;; cause: unnarrowed-field M.v
case7(m) = m.v isa Int ? m.v + 1 : 0
has(m) = !isnothing(m.t)
gett(m) = m.t

# call: case8(::M) ;; cause: unnarrowed-field M.t
case8(m) = has(m) ? sqrt(gett(m)) : 0.0

# call: case9(::M) ;; cause: abstract-field M.f
case9(m) = m.f(1)

# call: case10(::M) ;; cause: abstract-element Vector{Any}
case10(m) = pop!(m.items) + 1

# call: case11(::M) ;; cause: abstract-field M.w
function case11(m); s = 0.0; for x in m.w; s += x; end; s; end

# call: case12(::M) ;; cause: abstract-field M.v
case12(m) = m.v > 0 ? m.v + 1 : 0

# call: case13(::Real) ;; cause: abstract-argument x
case13(x) = sin(x) + 1
count = 0

# call: case14() ;; cause: untyped-global count
function case14()
    global count += 1
end
function counter()
    n = 0
    () -> n += 1
end

# call: case15() ;; cause: captured-variable n
case15() = counter()() * 2

# call: case16(3) ;; cause: value-in-type Tuple
case16(n) = sum(ntuple(identity, n))

# call: case17(3) ;; cause: value-in-type Array
case17(n) = length(Array{Float64,n}(undef, 1, 2)) + 1
nest(x, n) = n == 0 ? x : nest((x,), n-1)

# call: case18(3) ;; cause: recursion-limit nest
case18(n) = length(nest(1, n)) + 1

# call: case19(3) ;; cause: undefined-name tpyo
case19(n) = tpyo(n) + Base.nosuch

# call: case20(3) ;; cause: no-method helper
helper(s::String) = 1
case20(n) = n > 0 ? helper(n) : 0
struct Q; a::Int; end

# call: case21([Q(1)]) ;; cause: no-method isless
case21(v) = sort(v)

# call: case22([1]) ;; cause: no-method convert
case22(v) = push!(v, "a")
k = 2

# call: case23([1.0]) ;; cause: untyped-global k
case23(v) = sum(x -> x * k, v)

# call: case24([1.0]) ;; cause: untyped-global k
case24(v) = v .* k

# call: case25(3) ;; cause: none
function case25(n); x = n == 1 ? 1 : n == 2 ? 2.0 : n == 3 ? 1//2 : n == 4 ? 1f0 : im; x + 1; end
const CFG = Dict{String,Any}()

# call: case26(3) ;; cause: abstract-element Dict{String, Any}
case26(n) = get(CFG, "a", 1) * n

# call: case27(Ref{Any}(1)) ;; cause: abstract-element Base.RefValue{Any}
case27(r) = r[] + 1

# call: case28(IdDict{Any,Any}()) ;; cause: abstract-element IdDict{Any, Any}
case28(r) = r[1] + 1

# call: case29(1) ;; cause: abstract-field Task.result
case29(n) = fetch(Threads.@spawn n) + 1

# call: case30(1) ;; cause: opaque-result eval
case30(n) = eval(:(1)) + n
pair(m) = (m.v, k)

# call: case31(::M) ;; cause: untyped-global k
function case31(m); a, b = pair(m); b + 1; end

# call: case32((1,2.0,"a",:b,'c')) ;; cause: abstract-element Tuple{Int64, Float64, String, Symbol, Char}
function case32(t); n = 0; for x in t; n += hash(x); end; n; end
struct W{T}; x::T; end

# call: case33(W{Real}(1)) ;; cause: abstract-field W.x
case33(w) = w.x + 1

# call: case34(3) ;; cause: captured-variable fact
function case34(n); fact(k) = k < 1 ? 1 : k * fact(k-1); fact(n); end

# call: case35(3) ;; cause: captured-variable r
function case35(r; by=2)
    if r < 0
        r = -r
    end
    map(x -> x * r * by, 1:3)
end

# call: case36(::M) ;; cause: value-in-type Vector
case36(m) = length(Vector{m.T}(undef, 1)) + 1

# call: case37(:a) ;; cause: value-in-type Val
mode(::Val{:a}) = 1; mode(::Val{:b}) = 2.0; mode(::Val{:c}) = 3; mode(::Val{:d}) = 4
case37(s) = mode(Val(s)) + 1

# call: case38(Any[1]) ;; cause: abstract-element Vector{Any}
case38(v) = map(x -> 2x, v)

# call: case39(Any[1]) ;; cause: abstract-element Vector{Any}
case39(v) = max(v...)
data = [1.0]

# call: case40() ;; cause: untyped-global data
function case40(); while true; s = 0.0; for x in data; s += x; end; s > 1 && error("no"); end; end

# call: case41(Dict{String,Real}()) ;; cause: abstract-element Dict{String, Real}
case41(d) = sum(values(d))

# call: case42(:a) ;; cause: value-in-type NamedTuple
case42(s) = NamedTuple{(s,)}((1,))[1] + 1

# call: case43(Matrix{Any}(undef,1,1)) ;; cause: abstract-element Matrix{Any}
case43(A) = (A .+ 1)[1]
abstract type Sh end
struct Sc; s::Sh; end
struct A1 <: Sh; r::Float64; end
area(a::A1) = a.r * k

# call: case44(::Sc) ;; cause: untyped-global k
case44(s) = area(s.s)
gg = 1
struct Node; val::Int; next::Union{Nothing,Node}; end

# call: case52(3) ;; cause: value-in-type Val
case52(n) = ntuple(i -> i, Val(n))

# call: case53([1]) ;; cause: abstract-element Vector{Any}
function case53(xs); out = []; for x in xs; push!(out, x); end; sum(out); end

# call: case54(1) ;; cause: abstract-element Dict{Any, Any}
function case54(x); d = Dict(); d[x] = 1; d[x] + 1; end

# call: case55(1) ;; cause: abstract-element Dict{String, Any}
function case55(x); d = Dict("a"=>1, "b"=>"c"); d["a"] + x; end
struct Un; a; end

# call: case56([Un(1)]) ;; cause: abstract-field Un.a
case56(v) = sort(v; by = u -> u.a)

# call: case57([Un(1)]) ;; cause: abstract-field Un.a
case57(v) = [u.a + 1 for u in v]
fn = sin

# call: case58([1.0]) ;; cause: untyped-global fn
case58(v) = map(fn, v)

# call: case59(::AbstractVector) ;; cause: abstract-argument v
case59(v) = sum(v)

# call: case60(3) ;; cause: captured-variable acc
function case60(n); acc = 0.0; Threads.@threads for i in 1:n; acc += i; end; acc; end

# call: case61(3) ;; cause: captured-variable best
function case61(n); best::Int = 0; foreach(1:n) do i; g = () -> best = i; g(); end; nothing; end

# call: case62(3) ;; cause: no-method kw
kw(x; a=1) = x
case62(n) = kw(n, n; a=2)

# call: case63(3) ;; cause: no-method Node
case63(n) = Node(n)

# call: case64(3) ;; cause: no-method length
case64(n) = length(Node(n, nothing))
abstract type E end
struct Add <: E; l::E; r::E; end; struct Mul <: E; l::E; r::E; end; struct Neg <: E; x::E; end; struct Lit <: E; v::Int; end
ev(e::Add) = ev(e.l) + ev(e.r); ev(e::Mul) = ev(e.l) * ev(e.r); ev(e::Neg) = -ev(e.x); ev(e::Lit) = e.v

# call: ev(::Add) ;; cause: too-many-methods ev
# call: case65(E[]) ;; cause: too-many-methods ev
case65(v) = sum(ev, v)

# call: case66(3) ;; cause: recursion-limit grow
grow(t, n) = n == 0 ? t : grow((t..., n), n-1)
case66(n) = sum(grow((), n))

# call: case67(3) ;; cause: recursion-limit wrap
wrap(x, n) = n == 0 ? x : wrap([x], n-1)
case67(n) = length(wrap(1, n))
struct Opt; s::Union{Nothing,String}; end

# call: case68(::Opt) ;; cause: unnarrowed-field Opt.s
function case68(o); isnothing(o.s) && return 0; length(o.s); end

# call: case69(::Opt) ;; cause: unnarrowed-field Opt.s
function case69(o); if o.s !== nothing; return uppercase(o.s); end; ""; end
struct Tm; t::Union{Nothing,Float64}; end
tof(s) = s.t === nothing ? 30.0 : s.t

# call: case70(::Tm) ;; cause: unnarrowed-field Tm.t
case70(s) = 2 * tof(s)

# call: case71(::Tm) ;; cause: unnarrowed-field Tm.t
case71(s) = s.t !== nothing && s.t > 1.0

# call: case72(1) ;; cause: untyped-global gg
case72(x) = (println("v: $(gg)"); x)

# call: case73(1) ;; cause: untyped-global gg
case73(x) = (v = zeros(3); v[1] = gg; v)

# call: case74(1) ;; cause: untyped-global gg
function case74(x); y = 0; try; y = gg; sqrt(x); catch; return y + 1; end; 0; end

# call: case75(Int[]) ;; cause: value-in-type Tuple
case75(v) = sum(Tuple(v))
struct SV{N}; x::Int; end

# call: case76(2) ;; cause: value-in-type SV
case76(n) = SV{n}(1).x

# call: case77(Vector{Vector}()) ;; cause: abstract-element Vector{Vector}
case77(v) = sum(v[1])

# call: case78(1) ;; cause: no-method +
case78(x) = (x, nothing)[2] + 1
case79(nt, k) = hash(nt[k])
case80(u, k) = getfield(u, k) + 1
