# What `rlyeh doctor` asks: which Julia this is, some calls that it has compiled, and its verdicts.

const LONGEST_SAMPLED_CALL = 300
# A method's call is chosen from among this many of its specializations.
const MOST_SPECIALIZATIONS = 8

function answer_installation(::Vector{Any})::Nothing
    put_string(joinpath(Sys.BINDIR, Base.julia_exename()))
    put_string(string(VERSION))
    return put_string(Sys.MACHINE)
end

# Each method is ranked by its signature and the seed alone. So what this process happens to have
# compiled does not reorder the others, and a larger sample starts with the smaller.
function answer_sample(request::Vector{Any})::Nothing
    count, salt = read_int(request[2]), hash(read_int(request[3]))
    candidates = methods_of_base()
    ranks = UInt[rank(method.sig, salt) for method in candidates]
    for at in sortperm(ranks)
        count == 0 && break
        signature = compiled_call(candidates[at], salt)
        signature === nothing && continue
        text = hold(signature)
        length(text) <= LONGEST_SAMPLED_CALL && !occursin("Rlyeh", text) || continue
        put_string(text)
        count -= 1
    end
end

rank(signature::Any, salt::UInt)::UInt = hash(objectid(signature) ⊻ salt)

"The compiler and the parser are programs of their own, which user code does not call."
is_base(mod::Module)::Bool =
    mod === Base || parentmodule(mod) === Base && !(nameof(mod) in (:Compiler, :JuliaSyntax))

"The methods that Base gives to functions with a name."
function methods_of_base()::Vector{Any}
    modules, seen, found = Any[Core, Base], IdDict(), Any[]
    for mod in modules, name in names(mod; all = true)
        value = Base.isdeprecated(mod, name) ? nothing : bound(mod, name)
        value isa Union{Module,Function} && !haskey(seen, value) || continue
        store!(seen, value, true)
        if value isa Module
            value !== Base && is_base(value) && add!(modules, value)
        elseif Base.issingletontype(typeof(value)) && Base.isidentifier(nameof(value))
            for method in methods(value)
                is_base(method.module) && add!(found, method)
            end
        end
    end
    return found
end

"The signature of a call that Julia has compiled the method for, or `nothing`."
function compiled_call(method::Method, salt::UInt)::Any
    best = nothing
    for compiled in Iterators.take(Base.specializations(method), MOST_SPECIALIZATIONS)
        signature = compiled.specTypes
        signature isa DataType && Base.isdispatchtuple(signature) || continue
        best === nothing || rank(signature, salt) < rank(best, salt) || continue
        # `invoke` compiles a method for calls that go to another.
        matches = Base._methods_by_ftype(signature, -1, Base.get_world_counter())
        length(matches) == 1 && matches[1].method === method && (best = signature)
    end
    return best
end

function answer_verdicts(request::Vector{Any})::Nothing
    specialized = asked_instance(request)
    types = specialized.specTypes.parameters
    effects = Base.infer_effects(types[1].instance, Tuple{types[2:end]...})
    put_term(Core.Compiler.is_consistent(effects))
    put_term(Core.Compiler.is_effect_free(effects))
    put_term(Core.Compiler.is_nothrow(effects))
    put_term(Core.Compiler.is_terminates(effects))
    optimized, _ = only(Base.code_typed_by_type(specialized.specTypes))
    return put_term(Core.Compiler.is_inlineable(optimized))
end
