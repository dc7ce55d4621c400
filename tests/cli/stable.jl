# Ordinary, well-typed programs: `check` must find nothing in them.

using Printf, LinearAlgebra, Random, Dates
struct P; x::Float64; y::Float64; end
Base.:+(a::P,b::P)=P(a.x+b.x,a.y+b.y)
Base.isless(a::P,b::P)=a.x<b.x

# call: case1([1.0]) ;; cause: none
case1(xs) = sum(abs2, xs) + maximum(xs) + sort(xs)[1] + sum(x for x in xs if x > 0)

# call: case2(["a"]) ;; cause: none
function case2(ws); d = Dict{String,Int}(); for w in ws; d[w] = get(d,w,0)+1; end; sort(collect(d); by=last, rev=true); end

# call: case3(1, 2.0, :a, 'c') ;; cause: none
function case3(a,b,c,d); s = "a $a $b $c $d"; println(s, a, b, c); println(stderr, s); print(stdout, a); flush(stdout); @show a; s; end

# call: case4([1.0], [2]) ;; cause: none
case4(a,b) = (a .+ b .* 2) ./ sum(a) |> x -> map(sqrt, x)

# call: case5("1,2") ;; cause: none
case5(s) = [parse(Int, t) for t in split(strip(s), ",")] .+ parse(Float64, s)

# call: case6(1.0) ;; cause: none
function case6(x); @info "hi" x; @warn "x is $x"; @debug "d"; @printf("%f\n", x); @assert x > 0 "bad $x"; @sprintf("%d", 3); end

# call: case7([P(1,2)]) ;; cause: none
case7(ps) = (sum(ps), sort(ps), maximum(ps), unique(ps), Set(ps), string(ps), repr(ps[1]), ps == ps, hash(ps))

# call: case8("abc") ;; cause: none
function case8(s); m = match(r"a(b)", s); m === nothing && return 0; i = findfirst('b', s); length(m[1]) + i + length(replace(uppercase(s), "A"=>"b")) + length(join([s,s], ", ")); end

# call: case9(rand(2,2)) ;; cause: none
case9(A) = norm(A*A' + I) + det(A) + sum(A \ A[:,1]) + dot(A,A) + sum(A, dims=1)[1] + sum(hcat(A,A)) + sum([A; A])

# call: case10("f") ;; cause: none
function case10(f); open(f, "w") do io; println(io, 1); write(io, "a"); end; n = 0; for l in eachline(f); n += length(l); end; n + length(read(f, String)) + length(readlines(joinpath(f,"a"))); end

# call: case11([1,2]) ;; cause: none
function case11(xs); s = 0; for (i,(a,b)) in enumerate(zip(xs,xs)); s += a/b*i; end; t = try; parse(Int,"a"); catch e; println(e); showerror(stdout, e); 0; end; s+t; end

# call: case12([1,2]) ;; cause: none
function case12(xs); t = @elapsed sum(xs); @time sum(xs); Threads.@threads for i in eachindex(xs); xs[i] = i; end; t; end

# call: case13([1,2]) ;; cause: none
case13(xs) = (filter(iseven, xs), reduce(vcat, [xs,xs]), cumsum(xs), Dict(x=>2x for x in xs), reverse(xs), collect(Iterators.flatten([xs,xs])), extrema(xs), argmax(xs), any(>(1), xs), shuffle(xs), rand(3), round(1.5; digits=2), lpad(1,3), deepcopy(xs), sortperm(xs))

# call: case14(1) ;; cause: none
case14(n) = (string(Date(2020,1,n) + Day(1)), now(), big(n)^2, n//2, get(ENV,"A","b"), sprint(show, n), display(n), sleep(0.1), time())
@enum Color red green

# call: case15(red) ;; cause: none
case15(c) = (println(c); Int(c) + length(string(c)))
Base.@kwdef struct O; a::Int = 1; b::Union{Nothing,Float64} = nothing; end

# call: case16(1) ;; cause: none
function case16(n); o = O(a=n); b = o.b; b === nothing ? 1.0 : b * 2; end
g = 1
function fail(xs); io = IOBuffer(); for x in xs; print(io, x + g); end; throw(ArgumentError(String(take!(io)))); end

# call: case17([1]) ;; cause: none
case17(xs) = isempty(xs) ? fail(xs) : xs[1]

# call: case18(3) ;; cause: none
case18(n) = n < 2 ? n : case18(n-1) + case18(n-2) + sum(ntuple(i->i, Val(3))) + sum(ntuple(identity, 4))

# call: case19(3) ;; cause: none
function case19(n); ch = Channel{Int}(2); put!(ch, n); l = ReentrantLock(); lock(l) do; take!(ch); end + (@isdefined(nope) ? nope : 0)*0; end

# call: case20(3) ;; cause: none
function case20(n); @sync for i in 1:n; Threads.@spawn sqrt(i); end; for x in (1, 2.0); n += 1; end; d = Dict{Symbol,Any}(); d[:a] = n; push!(Any[], n); length(d); end

# call: println(1) ;; cause: none
# call: sort([1]) ;; cause: none
# call: string(1, 2.0, :a, 'c', "s") ;; cause: none
# call: parse(Float64, "1") ;; cause: none
# call: case21([1.0]) ;; cause: none
function case21(xs; scale=2, kw...); m = sum(xs)/length(xs); v = sum((x-m)^2 for x in xs); (; m, v, kw...); end
struct Node; val::Int; next::Union{Nothing,Node}; end

# call: case22(::Node) ;; cause: none
function case22(n); s = 0; while n !== nothing; s += n.val; n = n.next; end; s; end
mutable struct Tree; l::Union{Nothing,Tree}; r::Union{Nothing,Tree}; end
depth(::Nothing) = 0
depth(t::Tree) = 1 + max(depth(t.l), depth(t.r))

# call: depth(::Tree) ;; cause: none
abstract type S end
struct C <: S; r::Float64; end
struct R <: S; w::Float64; end
ar(c::C) = c.r; ar(r::R) = r.w

# call: case23(S[]) ;; cause: none
function case23(v); t = 0.0; for s in v; t += ar(s); end; t; end

# call: case24(Any[1]) ;; cause: none
function case24(v); t = 0; for x in v; x isa Int && (t += x); end; t + (v[1]::Int) + length(v); end
gg = 1
const cc = 2
tg::Int = 3

# call: case25(1) ;; cause: none
case25(x) = x + cc + tg + gg::Int

# call: case26(3) ;; cause: none
function case26(r); r < 0 && (r = -r); let r = r; map(x -> x*r, 1:3); end; end

# call: case27(Union{Missing,Float64}[1.0]) ;; cause: none
case27(v) = (sum(skipmissing(v)), sum(v), v .+ 1, map(x -> 2x, v), coalesce.(v, 0.0), maximum(v))

# call: case28(Dict("a"=>[1])) ;; cause: none
case28(d) = (push!(get!(d, "b") do; Int[]; end, 1), merge(d, d), sort(collect(keys(d))), string(d), get(d, "c", nothing))

# call: case29(IOBuffer()) ;; cause: none
case29(io) = (show(io, [1.0 2.0]); show(io, MIME"text/plain"(), [1]); printstyled(io, "a"; color=:red); show(IOContext(io, :compact=>true), (1,"a",2.0,:b)); join(io, (1,2.0,"a",'c',:d), ","))

# call: case30(Float32, 3) ;; cause: none
case30(::Type{T}, n) where {T} = (zeros(T, n), Vector{T}(undef, n), convert(T, n), fill(one(T), n, n), range(0, 1; length=n), eltype(zeros(n)), typeof(n)(1))

# call: case31(3) ;; cause: none
function case31(n); A = zeros(n,n,n); @views A[:,1,:] .= 1; for I in CartesianIndices(A); A[I] += 1; end; (permutedims(A,(2,1,3)), reshape(A,:), [i*j for i in 1:n, j in 1:n], [i for i in 1:n for j in 1:i], [1 2.0; 3 4], vcat(1, [2.0]), repeat([1],2), findall(>(0), A), size(A)[n]); end
