# Generates types, and asks Julia's compiler how it limits, merges, subtracts and splats them.

const UNKNOWN = Ref{Any}()

# The iterators are singletons, which inference holds as constants. For any other iterator,
# Julia 1.12 compiles a part of its own compiler anew, which takes 0.2 s for each type.

"An iterator whose first step, and whose steps from each kind of state, have the given types."
struct Scripted{First,FromInt,FromSymbol} end
Base.iterate(::Scripted{T}) where {T} = UNKNOWN[]::T
Base.iterate(::Scripted{<:Any,T}, ::Int) where {T} = UNKNOWN[]::T
Base.iterate(::Scripted{<:Any,<:Any,T}, ::Symbol) where {T} = UNKNOWN[]::T

"Yields `N` items, and inference can count them."
struct Counted{N,T} end
Base.iterate(::Counted{N,T}, i::Int = 1) where {N,T} = i > N ? nothing : (UNKNOWN[]::T, i + 1)

spread(xs::Any) = (xs...,)
spread(xs::Any, ys::Any) = (xs..., ys...)

module Draw

using Random
using Core: svec
using Main: Counted, Scripted, spread
const Compiler = Core.Compiler

# Julia would compile anew for each type that is passed.
Base.Experimental.@compiler_options optimize=0 compile=min infer=no
@nospecialize

const RNG = Xoshiro(parse(Int, get(ENV, "RLYEH_SEED", "1")))
below(n::Int) = rand(RNG, 1:n)
pick(items::Vector) = items[below(length(items))]
function several(draw::Function, count::Int)
    items = Any[]
    for _ in 1:count
        push!(items, draw())
    end
    return items
end

const LEAVES = Any[
    Int, Int, Int, Float64, Bool, Nothing, Symbol, String, Integer, Real, Any, Vector, Ref, Tuple,
    Vector{Int}, AbstractVector{Int}, AbstractVector, UnitRange{Int}, Val{0}, Val{1}, Val{2},
    Val{3}, Val{:a}, Type{Int}, Tuple{}, Matrix{Int},
]

"A type that is built around `T`."
function wrap(T::Type)
    var = TypeVar(:T, T)
    roll = below(16)
    roll <= 2 && return Tuple{T}
    roll <= 4 && return Tuple{T,pick(LEAVES)}
    roll == 5 && return Tuple{pick(LEAVES),T}
    roll == 6 && return Tuple{Vararg{T}}
    roll <= 8 && return Union{T,pick(LEAVES)}
    roll <= 10 && return Type{T}
    roll == 11 && return UnionAll(var, pick(Any[Vector, Ref, Type]){var})
    roll == 12 && return Pair{pick(LEAVES),T}
    return pick(Any[Vector, AbstractVector, Base.RefValue, Val]){T}
end
type(depth::Int = 3) = depth == 0 || below(4) == 1 ? pick(LEAVES) : wrap(type(depth - 1))

"`T` with one part wrapped, unwrapped or replaced, as a recursive call would change it."
function vary(T::Any)
    T isa Int && return below(4) - 1
    T isa Core.TypeofVararg && return Vararg{vary(Base.unwrapva(T))}
    T isa Type || return T
    roll = below(10)
    roll == 1 && return type(1)
    roll == 2 && return wrap(T)
    T isa Union && return roll <= 5 ? pick(Any[T.a, T.b]) : Union{vary(T.a),T.b}
    T isa UnionAll && return try T{vary(T.var.ub)} catch; wrap(T) end
    isempty(T.parameters) && return wrap(T)
    parts = Any[T.parameters...]
    at = below(length(parts))
    roll == 3 && parts[at] isa Type && return parts[at]
    roll == 4 && return supertype(T)
    T <: Tuple && roll == 5 && return Tuple{pick(LEAVES),parts...}
    T <: Tuple && roll == 6 && return Tuple{parts[2:end]...}
    parts[at] = vary(parts[at])
    return try T.name.wrapper{parts...} catch; T end
end

function next_call(signature::DataType)
    arguments = Any[]
    for T in signature.parameters
        push!(arguments, below(3) == 1 ? T : vary(T))
    end
    roll = below(8)
    roll == 1 && append!(arguments, several(type, below(3)))
    roll == 2 && length(arguments) > 1 && popfirst!(arguments)
    return Tuple{arguments...}
end

function growth()
    earlier = Tuple{several(type, below(3))...}
    caller = below(2) == 1 ? earlier : next_call(earlier)
    call, longest = next_call(pick(Any[earlier, earlier, caller])), below(4)
    has_grown = Compiler.type_more_complex(call, earlier, svec(earlier, caller), 1, 3, longest)
    limited = Compiler.limit_type_size(call, earlier, caller, 3, longest)
    return svec(call, earlier, caller, longest, has_grown, limited)
end

function relatives(T::Type, count::Int)
    members = Any[]
    for _ in 1:count
        push!(members, below(3) == 1 ? type(2) : vary(T))
    end
    return Union{members...}
end

function merge()
    T = type()
    a, b = relatives(T, below(3)), relatives(T, below(2))
    return svec(a, b, Compiler.tmerge(a, b))
end

small_union() = Union{several(() -> pick(LEAVES), below(3))...}
tuple_type(n::Int) = below(6) == 1 ? Tuple{several(small_union, n - 1)...,Vararg{type(1)}} : Tuple{several(small_union, n)...}

function tuple_merge()
    n = below(3)
    a, b = tuple_type(n), tuple_type(below(2) == 1 ? n : below(3))
    return svec(a, b, Compiler.tuplemerge(a, b))
end

"A type that holds part of `T`, or all of it."
function portion(T::Any)
    T isa Union && return below(3) == 1 ? T : pick(Base.uniontypes(T))
    T isa DataType && T <: Tuple || return T isa Type && below(4) == 1 ? Any : T
    return Tuple{Base.mapany(portion, Any[T.parameters...])...}
end

function subtraction()
    T = Union{several(() -> below(3) == 1 ? type() : tuple_type(below(3)), below(2))...}
    removed = portion(portion(T))
    return svec(T, removed, Compiler.typesubtract(T, removed, 4))
end

item() = below(8) == 1 ? Any : pick(Any[Int, Float64, String, Real, Vector{Int}, small_union()])
state() = pick(Any[Int, Int, Symbol, Symbol, Union{Int,Symbol}, Float64])
function step()
    roll = below(12)
    roll <= 2 && return Nothing
    roll == 3 && return pick(Any[Any, Int, Tuple, Tuple{Int}])
    yielded = Tuple{item(),state()}
    return roll <= 7 ? yielded : Union{Nothing,yielded}
end

"A collection that is read off its type."
function stored()
    roll = below(4)
    roll == 1 && return tuple_type(below(3))
    roll == 2 && return NamedTuple{(:a, :b),Tuple{item(),item()}}
    roll == 3 && return Union{several(() -> Tuple{item(),item()}, below(5))...}
    return pick(Any[Vector{item()}, Vector{<:item()}, Vector, Core.SimpleVector, Tuple, Any, NamedTuple])
end

function collection()
    roll = below(12)
    roll <= 6 && return Scripted{step(),step(),step()}
    roll == 7 && return Counted{pick(Any[0, 1, 3, 31, 32, 33]),item()}
    roll == 8 && return Union{stored(),pick(Any[stored(), Counted{2,Int}, UnitRange{Int}])}
    return stored()
end

function splat()
    arguments = Tuple{several(collection, below(4) == 1 ? 2 : 1)...}
    return svec(Base.signature_type(spread, arguments), only(Base.return_types(spread, arguments)))
end

cases(draw::Function, count::Int) = svec(several(draw, count)...)

end
