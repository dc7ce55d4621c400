# Draws types and calls from Base's method tables. Each question comes with Julia's answer.

using Random
using Core: svec

# Julia would compile anew for each type that is passed, captured by a closure or put in a tuple.
Base.Experimental.@compiler_options optimize=0 compile=min infer=no
@nospecialize

"The `items` for which `test(item, other)` holds."
function such_that(test, items, other)
    kept = Any[]
    for item in items
        test(item, other) && push!(kept, item)
    end
    return kept
end
overlaps(a, b) = typeintersect(a, b) !== Union{}

const RNG = Xoshiro(parse(Int, get(ENV, "RLYEH_SEED", "1")))
pick(items) = items[rand(RNG, 1:length(items))]
chance(p) = rand(RNG) < p

const CONCRETE = Any[
    Int, Int, Int32, UInt8, UInt64, Bool, Float64, Float32, BigInt, BigFloat, Rational{Int},
    ComplexF64, Irrational{:π}, Char, String, SubString{String}, Symbol, Nothing, Missing, Expr,
    Vector{Int}, Vector{Float64}, Vector{Any}, Vector{UInt8}, Vector{Union{Missing,Int}},
    Vector{Vector}, Matrix{Float64}, Array{Int,3}, Array{Int,0}, BitVector, UnitRange{Int},
    Base.OneTo{Int}, StepRange{Int,Int}, typeof(0.0:0.5), typeof(view([1], 1:1)),
    typeof(view(ones(1, 1), :, 1)), typeof(reinterpret(UInt8, [1])), CartesianIndex{2},
    CartesianIndices{1,Tuple{Base.OneTo{Int}}}, Dict{String,Int}, Dict{Any,Any}, Set{Int}, BitSet,
    Pair{Symbol,Int}, Tuple{}, Tuple{Int}, Tuple{Int,Int}, Tuple{Int,Float64,String},
    typeof((a = 1, b = 2.0)), typeof((;)), Ptr{UInt8}, Base.RefValue{Int}, Val{1}, Val{:a},
    Some{Nothing}, IOBuffer, IOContext{IOBuffer}, Regex, Colon, typeof(+), typeof(identity),
    typeof(isequal(1)), typeof(Iterators.map(sin, [1])), typeof(zip([1], 1:2)), Module,
    RoundingMode{:Up}, Base.Order.ForwardOrdering, Type{Int}, Type{Float64}, Type{Vector},
    Type{Vector{Int}}, Type{Union{Int,Nothing}}, Type{Any}, Type{Union{}}, Type{Tuple{Int,Int}},
]
const ABSTRACT = Any[
    Any, Number, Real, Integer, Signed, AbstractFloat, Complex, Rational, AbstractString, Function,
    IO, Vector, Matrix, Array, Array{Int}, Vector{<:Real}, AbstractVector, AbstractArray,
    AbstractVector{Int}, AbstractMatrix{<:Number}, AbstractRange, UnitRange, AbstractDict, Dict,
    Dict{Symbol}, AbstractSet, Pair, Ptr, Ref, Val, NamedTuple, Tuple, Tuple{Vararg{Int}},
    Tuple{Any,Any}, Tuple{Integer,Vararg{Any}}, NTuple, Type, Type{<:Integer}, Type{<:AbstractArray},
    DataType, UnionAll, Union{Int,Float64}, Union{Nothing,String}, Union{Missing,Bool},
]
const PARAMETERS = Any[CONCRETE; ABSTRACT]
const FITTING = IdDict(CONCRETE => IdDict(), PARAMETERS => IdDict())

"One of `pool` that lies below `upper`, else `upper`."
function below(upper, pool)
    known = FITTING[pool]
    fitting = haskey(known, upper) ? known[upper] : (known[upper] = such_that(<:, pool, upper))
    return isempty(fitting) ? upper : pick(fitting)
end

function parameter(var, vague)
    name = string(var.name)
    var.ub === Any && name in ("N", "M", "n", "N1", "N2") && return pick(0:3)
    return below(var.ub, chance(vague) ? PARAMETERS : CONCRETE)
end

"A subtype of `T`. With `vague` zero it is concrete wherever the pools allow."
function narrow(T, vague)
    T isa Type || return T
    chance(vague / 2) && return T
    if T isa UnionAll
        known = Base.unwrap_unionall(T) <: Tuple ? T : below(T, CONCRETE)
        known !== T && chance(0.5) && return known
        return try narrow(T{parameter(T.var, vague)}, vague) catch; known end
    end
    T isa Union && return narrow(pick(Base.uniontypes(T)), vague)
    T === Union{} && return T
    T <: Tuple || return below(T, chance(vague) ? PARAMETERS : CONCRETE)
    elements = Any[]
    for P in T.parameters
        if !Base.isvarargtype(P)
            push!(elements, narrow(P, vague))
            continue
        end
        repeated = narrow(Base.unwrapva(P), vague)
        for _ in 1:pick([0, 1, 1, 2, 3, 7])
            push!(elements, chance(0.5) ? repeated : narrow(Base.unwrapva(P), vague))
        end
        chance(vague) && push!(elements, Vararg{repeated})
    end
    return Tuple{elements...}
end

"A signature that differs from `T` in one argument."
function disturb(T)
    elements = collect(Base.unwrap_unionall(T).parameters)
    length(elements) > 1 || return T
    at = pick(2:length(elements))
    old = elements[at]
    elements[at] = old isa DataType && chance(0.6) ?
        pick(svec(old <: Type ? Type : old.super, Union{old,pick(CONCRETE)})) : pick(PARAMETERS)
    return Base.rewrap_unionall(Tuple{elements...}, T)
end

is_signature(T) = Base.unwrap_unionall(T) isa DataType && !Base.has_free_typevars(T)
is_callable(f, _) = f isa Union{Function,Type} && !(f isa Core.Builtin) && f !== Union{}
const EXPORTED = Any[getglobal(Base, name) for name in sort(names(Base)) if isdefined(Base, name)]
const CALLABLES = push!(such_that(is_callable, EXPORTED, nothing), Core.kwcall)
const TABLES = filter(!isempty, [Any[m.sig for m in methods(CALLABLES[i])] for i in eachindex(CALLABLES)])
const WEIGHTED = [table for table in TABLES for _ in 1:isqrt(length(table))]

function call_near(signature, vague)
    call = narrow(signature, vague)
    is_signature(call) && chance(vague + 0.1) && (call = disturb(call))
    return is_signature(call) ? call : signature
end

"Signatures that overlap one of them, and calls that fit or nearly fit each."
function related_types()
    table = pick(WEIGHTED)
    types = first(shuffle(RNG, such_that(overlaps, table, pick(table))), 6)
    for index in 1:length(types), vague in (0.0, 0.2, 0.5)
        push!(types, call_near(types[index], vague))
    end
    return distinct(types)
end

distinct(types) = types[unique(index -> objectid(types[index]), 1:length(types))]

"Groups of types. For each ordered pair, `<` for a subtype, `x` for an overlap, else a space."
function groups(pairs)
    found = Any[]
    while pairs > 0
        types = related_types()
        relations = Char[]
        for a in types, b in types
            push!(relations, a <: b ? '<' : overlaps(a, b) ? 'x' : ' ')
        end
        push!(found, svec(svec(types...), String(relations)))
        pairs -= length(types) * (length(types) - 1)
    end
    return svec(found...)
end

"`(a, b, intersection)` for types that overlap while neither contains the other."
function overlapping_pairs(count)
    found = Any[]
    while length(found) < count
        types = related_types()
        for _ in 1:length(types)
            a = pick(types)
            b = pick(types)
            met = typeintersect(a, b)
            a <: b || b <: a || met === Union{} || push!(found, svec(a, b, met))
        end
    end
    return svec(found...)
end

function facts_of_match(match)
    compiled = Core.Compiler.get_compileable_sig(match.method, match.spec_types, match.sparams)
    params = collect(match.sparams)
    for (index, param) in enumerate(params)
        (Base.isvarargtype(param) || Base.has_free_typevars(param)) && (params[index] = :undetermined)
    end
    return svec(match.method.sig, match.spec_types, svec(params...), match.fully_covers, compiled)
end

"`(call, matches or nothing for too many, ambiguous)`, with at most `limit` matches."
function calls(count, limit)
    return svec(map(1:count) do index
        call = call_near(pick(pick(WEIGHTED)), (0.0, 0.0, 0.3, 0.6)[mod1(index, 4)])
        ambiguous = Ref{Int32}(0)
        found = Base._methods_by_ftype(call, nothing, limit, Base.get_world_counter(), false,
                                       Ref(typemin(UInt)), Ref(typemax(UInt)), ambiguous)
        svec(call, found isa Vector ? svec(map!(facts_of_match, found, found)...) : nothing, ambiguous[] != 0)
    end...)
end

"Each type with Julia's answers on its layout and its place in the hierarchy."
function properties(count)
    odd = Any[
        Val{-1}, Val{Int8(-3)}, Val{0x01}, Val{1.5}, Val{'\n'}, Val{:+}, Val{Symbol("a b\"")},
        Val{(1, :a)}, Val{(a = 1,)}, Val{nothing}, Val{sin}, Val{1:2}, Val{Base}, Val{:end},
        Val{RoundUp}, typeof(:), typeof(==), typeof(⊊), typeof(x -> x), typeof(getfield),
        Tuple{Int8,Union{Int16,Nothing},Int128}, Some{Union{Int8,Float32}}, Some{Tuple{String,Bool}},
        Pair{T,Pair{T,S} where S<:T} where T, Vector{T} where Int<:T<:Real, Vector{>:Int},
        Tuple{T,Vector{T} where T} where T, DataType, UnionAll, Union, Core.TypeofBottom, Union{},
    ]
    types = Any[odd; PARAMETERS; such_that(isa, CALLABLES, Type)]
    while length(types) < count
        signature = call_near(pick(pick(WEIGHTED)), pick([0, 0.5, 2]))
        for P in Base.unwrap_unionall(signature).parameters
            push!(types, Base.rewrap_unionall(Base.unwrapva(P), signature))
        end
        push!(types, signature)
    end
    records = Any[]
    for T in distinct(such_that(isa, types, Type))
        size = isconcretetype(T) ? (try Core.sizeof(T) catch; nothing end) : nothing
        push!(records, svec(T, isconcretetype(T), isdispatchtuple(T), isbitstype(T),
                            Base.issingletontype(T), Base.ismutationfree(T), Base.isidentityfree(T), size))
    end
    return svec(records...)
end

# A qualified name can be evaluated only where the root of its module is known.
for root in Base.loaded_modules_array()
    isdefined(Main, nameof(root)) || @eval const $(nameof(root)) = $root
end
evaluates_to(text, T) = Core.eval(Main, Meta.parse(text)) == T
