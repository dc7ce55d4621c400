# Everyday calls that change nothing that their caller can see, then calls that do.
using Dates, LinearAlgebra, Random, Statistics

# Linear algebra.
# call: norm(::Vector{Float64}, ::Int) ;; has: readonly
# call: norm(::Matrix{Float64}) ;; has: readonly
# call: norm(::Vector{ComplexF64}) ;; has: readonly
# call: norm(::Vector{Int}) ;; has: readonly
# call: dot(::Vector{Float32}, ::Vector{Float32}) ;; has: readonly
# call: dot(::Vector{ComplexF64}, ::Vector{ComplexF64}) ;; has: readonly
# call: dot(::Vector{Float64}, ::Matrix{Float64}, ::Vector{Float64}) ;; has: readonly
# call: tr(::Matrix{Float64}) ;; has: readonly
# call: det(::Matrix{Int}) ;; has: readonly
# call: logdet(::Matrix{Float64}) ;; has: readonly
# call: logabsdet(::Matrix{Float64}) ;; has: readonly
# call: opnorm(::Matrix{Float64}, ::Int) ;; has: readonly
# call: opnorm(::Matrix{Float64}) ;; has: readonly
# call: cond(::Matrix{Float64}) ;; has: readonly
# call: rank(::Matrix{Float64}) ;; has: readonly
# call: issymmetric(::Matrix{Float64}) ;; has: readonly
# call: ishermitian(::Matrix{ComplexF64}) ;; has: readonly
# call: isposdef(::Matrix{Float64}) ;; has: readonly
# call: istriu(::Matrix{Float64}) ;; has: readonly
# call: isdiag(::Matrix{Float64}) ;; has: readonly
# call: isapprox(::Vector{Float64}, ::Vector{Float64}) ;; has: readonly
# call: *(::Adjoint{Float64, Vector{Float64}}, ::Vector{Float64}) ;; has: readonly

# Statistics.
# call: mean(::Vector{Float64}) ;; has: readonly
# call: mean(::Vector{Int}) ;; has: readonly
# call: mean(::typeof(abs), ::Matrix{Float64}) ;; has: readonly
# call: var(::Vector{Float64}) ;; has: readonly
# call: stdm(::Vector{Float64}, ::Float64) ;; has: readonly
# call: median(::Vector{Int}) ;; has: readonly
# call: middle(::Vector{Float64}) ;; has: readonly
# call: quantile(::Vector{Float64}, ::Float64) ;; has: readonly
# call: cor(::Vector{Float64}, ::Vector{Float64}) ;; has: readonly
# call: cov(::Vector{Float64}, ::Vector{Float64}) ;; has: readonly

# Reductions.
# call: sum(::Vector{Float64}) ;; has: readonly
# call: sum(::typeof(abs2), ::Matrix{Float64}) ;; has: readonly
# call: prod(::Vector{Int}) ;; has: readonly
# call: maximum(::Vector{Float64}) ;; has: readonly
# call: minimum(::Vector{Int}) ;; has: readonly
# call: extrema(::Vector{Float64}) ;; has: readonly
# call: argmax(::Vector{Float64}) ;; has: readonly
# call: findmin(::Vector{Float64}) ;; has: readonly
# call: count(::typeof(isodd), ::Vector{Int}) ;; has: readonly
# call: count(::BitVector) ;; has: readonly
# call: any(::typeof(isnan), ::Vector{Float64}) ;; has: readonly
# call: all(::Vector{Bool}) ;; has: readonly
# call: reduce(::typeof(max), ::Vector{Int}) ;; has: readonly
# call: mapreduce(::typeof(abs), ::typeof(+), ::Vector{Float64}) ;; has: readonly
# call: foldl(::typeof(-), ::Vector{Int}) ;; has: readonly
# call: evalpoly(::Float64, ::Vector{Float64}) ;; has: readonly
# call: gcd(::Vector{Int}) ;; has: readonly

# Searching and comparing.
# call: in(::Int, ::Vector{Int}) ;; has: readonly
# call: in(::String, ::Vector{String}) ;; has: readonly
# call: findfirst(::typeof(iszero), ::Vector{Float64}) ;; has: readonly
# call: findlast(::BitVector) ;; has: readonly
# call: searchsortedfirst(::Vector{Float64}, ::Float64) ;; has: readonly
# call: searchsorted(::Vector{Int}, ::Int) ;; has: readonly
# call: insorted(::Int, ::Vector{Int}) ;; has: readonly
# call: issorted(::Vector{Float64}) ;; has: readonly
# call: allunique(::Vector{Int}) ;; has: readonly
# call: allequal(::Vector{Int}) ;; has: readonly
# call: isperm(::Vector{Int}) ;; has: readonly
# call: issubset(::Vector{Int}, ::Vector{Int}) ;; has: readonly
# call: partialsort(::Vector{Float64}, ::Int) ;; has: readonly
# call: ==(::Matrix{Float64}, ::Matrix{Float64}) ;; has: readonly
# call: ==(::Vector{UInt8}, ::Vector{UInt8}) ;; has: readonly
# call: isless(::Vector{Int}, ::Vector{Int}) ;; has: readonly
# call: hash(::Vector{Int}) ;; has: readonly

# Strings.
# call: length(::String) ;; has: readonly
# call: endswith(::String, ::String) ;; has: readonly
# call: contains(::String, ::Char) ;; has: readonly
# call: findfirst(::String, ::String) ;; has: readonly
# call: findlast(::Char, ::String) ;; has: readonly
# call: count(::Char, ::String) ;; has: readonly
# call: cmp(::String, ::String) ;; has: readonly
# call: ==(::SubString{String}, ::String) ;; has: readonly
# call: hash(::String) ;; has: readonly
# call: isascii(::String) ;; has: readonly
# call: isvalid(::String) ;; has: readonly
# call: textwidth(::String) ;; has: readonly
# call: strip(::String) ;; has: readonly
# call: getindex(::String, ::UnitRange{Int}) ;; has: readonly
# call: uppercase(::String) ;; has: readonly
# call: *(::String, ::String) ;; has: readonly
# call: repeat(::String, ::Int) ;; has: readonly
# call: string(::Int) ;; has: readonly
# call: isletter(::Char) ;; has: readonly

# Parsing.
# call: parse(::Type{Float64}, ::String) ;; has: readonly
# call: tryparse(::Type{Int}, ::String) ;; has: readonly
# call: parse(::Type{Bool}, ::String) ;; has: readonly
# call: parse(::Type{Int}, ::SubString{String}) ;; has: readonly

# Dictionaries and sets.
# call: haskey(::Dict{String, Int}, ::String) ;; has: readonly
# call: get(::Dict{String, Float64}, ::String, ::Float64) ;; has: readonly
# call: getindex(::Dict{Symbol, Int}, ::Symbol) ;; has: readonly
# call: getindex(::Dict{Tuple{Int, Int}, Float64}, ::Tuple{Int, Int}) ;; has: readonly
# call: in(::String, ::Set{String}) ;; has: readonly
# call: in(::Int, ::BitSet) ;; has: readonly
# call: issubset(::Set{Int}, ::Set{Int}) ;; has: readonly
# call: ==(::Dict{String, Int}, ::Dict{String, Int}) ;; has: readonly

# Numbers and dates.
# call: binomial(::Int, ::Int) ;; has: readonly
# call: factorial(::Int) ;; has: readonly
# call: dayofweek(::Date) ;; has: readonly

# Calls that write to an argument.
# call: sort!(::Vector{Float64}) ;; has: effects
# call: reverse!(::Vector{Int}) ;; has: effects
# call: push!(::Vector{Int}, ::Int) ;; has: effects
# call: pop!(::Vector{Int}) ;; has: effects
# call: popfirst!(::Vector{Int}) ;; has: effects
# call: append!(::Vector{Int}, ::Vector{Int}) ;; has: effects
# call: resize!(::Vector{Float64}, ::Int) ;; has: effects
# call: empty!(::Vector{Int}) ;; has: effects
# call: deleteat!(::Vector{Int}, ::Int) ;; has: effects
# call: fill!(::Vector{UInt8}, ::UInt8) ;; has: effects
# call: copyto!(::Vector{String}, ::Vector{String}) ;; has: effects
# call: unsafe_copyto!(::Ptr{Int}, ::Ptr{Int}, ::Int) ;; has: effects
# call: unsafe_store!(::Ptr{Int}, ::Int) ;; has: effects
# call: partialsort!(::Vector{Float64}, ::Int) ;; has: effects
# call: quantile!(::Vector{Float64}, ::Float64) ;; has: effects
# call: normalize!(::Vector{Float64}) ;; has: effects
# call: mul!(::Vector{Float64}, ::Matrix{Float64}, ::Vector{Float64}) ;; has: effects
# call: mul!(::Matrix{Float64}, ::Matrix{Float64}, ::Matrix{Float64}) ;; has: effects
# call: axpy!(::Float64, ::Vector{Float64}, ::Vector{Float64}) ;; has: effects
# call: rmul!(::Vector{Float64}, ::Float64) ;; has: effects
# call: BLAS.scal!(::Float64, ::Vector{Float64}) ;; has: effects
# call: ldiv!(::UpperTriangular{Float64, Matrix{Float64}}, ::Vector{Float64}) ;; has: effects
# call: cholesky!(::Matrix{Float64}) ;; has: effects
# call: LAPACK.potrf!(::Char, ::Matrix{Float64}) ;; has: effects
# call: svdvals!(::Matrix{Float64}) ;; has: effects
# call: setindex!(::Dict{String, Int}, ::Int, ::String) ;; has: effects
# call: delete!(::Dict{String, Int}, ::String) ;; has: effects
# call: push!(::Set{String}, ::String) ;; has: effects
# call: String(::Vector{UInt8}) ;; has: effects

# Input and output.
# call: println(::String) ;; has: effects
# call: print(::IOBuffer, ::Int) ;; has: effects
# call: write(::IOStream, ::String) ;; has: effects
# call: read(::IOBuffer, ::Type{UInt8}) ;; has: effects
# call: readline(::IOBuffer) ;; has: effects
# call: read(::String, ::Type{String}) ;; has: effects
# call: isfile(::String) ;; has: effects
# call: pwd() ;; has: effects

# Chance, clocks and the state of the process.
# call: rand() ;; has: effects
# call: randn() ;; has: effects
# call: rand(::Xoshiro, ::Type{Int}) ;; has: effects
# call: rand(::Vector{Int}) ;; has: effects
# call: randstring(::Int) ;; has: effects
# call: time() ;; has: effects
# call: time_ns() ;; has: effects
# call: now() ;; has: effects
# call: sleep(::Float64) ;; has: effects
# call: gensym() ;; has: effects
# call: getindex(::Base.EnvDict, ::String) ;; has: effects
# call: BLAS.set_num_threads(::Int) ;; has: effects
# call: Libc.errno() ;; has: effects

# Iterators with state.
# call: iterate(::Base.Stateful{Vector{Int}, Union{Nothing, Tuple{Int, Int}}}) ;; has: effects
# call: sum(::Base.Stateful{Vector{Int}, Union{Nothing, Tuple{Int, Int}}}) ;; has: effects
# call: first(::Base.EachLine{IOBuffer}) ;; has: effects
# call: take!(::Channel{Int}) ;; has: effects
