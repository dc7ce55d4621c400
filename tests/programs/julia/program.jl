println("what a program prints cannot reach the channel")
const AT_START = Core.svec(length(ARGS), read(stdin, String), haskey(ENV, "RLYEH_SERVER"),
                           isdefined(Main, :Rlyeh), PROGRAM_FILE)

mutable struct Account{T<:Real} <: AbstractVector{T}
    const owner::String
    @atomic balance::T
    history::Vector{T}
    Account(owner, balance::T) where {T} = new{T}(owner, balance)
end
primitive type Rgb 24 end

untyped = 1
typed::Float64 = 2.0
global declared::Int

module Picky
Base.Experimental.@max_methods 1
end

pick(x::Int, y) = 1
pick(x, y::Int) = 2
pick(x, y) = 3
pick(x::Bool, y::Bool) = 4

function guarded(xs::Vector{T}, i) where {T}
    try
        @inbounds xs[i]
        @noinline identity(T)
    catch
        @info "failed"
    end
    return ccall((:cos, Base.Math.libm), Float64, (Float64,), 1.0)
end
# The end of `guarded`.

Base.@constprop :aggressive Base.@assume_effects :foldable @inline function promised(
    f, @nospecialize(x), rest...)
    return f(x)
end

@generated function count_fields(x)
    println("a generator may print")
    x <: Integer && error("or throw")
    return fieldcount(x)
end

opaque(x) = Base.Experimental.@opaque y -> x + y
location() = @__FILE__

const VALUES = Core.svec(
    -7, 0x01, typemin(Int128), -0.0, NaN32, 'λ', true, nothing, missing, "", "a b\n(\\)~\xff\0",
    Symbol(""), Symbol("a.b (c)"), Symbol("\xff"), (), (1, (2.0, :x)), (a = 1,), 1:3, 1 // 2, sin,
    Core.getfield, Core.Intrinsics.add_int, Base.Math, Picky, Module(Symbol("1 odd.name")),
    Core.svec(1, Core.svec()), Int, Union{}, Vector, Tuple, Tuple{}, NTuple, Union{Int,Nothing},
    Union{Vector{T},T} where {Int<:T<:Real}, Val{:x}, Val{(1, 'c')}, Vararg{Int,2}, Array.body.body.name,
    Pair{T,Vector{T} where T} where T, [1], Ref(1), big(2), Base.Math.J_TABLE, ntuple(identity, 5000),
    Base.ImmutableDict{Symbol,Int}(), reinterpret(Rgb, (0x01, 0x02, 0x03)), x -> x, @__FILE__,
    foldl((list, i) -> Pair{Int,Any}(i, list), 1:10_000; init = nothing), Ptr{Int}(8), :(a + b))
is_value(i, x) = VALUES[i] === x
