# Runs every builtin and intrinsic on awkward values, and records what came of it in `TRIALS`.
using Random: Xoshiro
# Compiling each trial would take far longer than running it.
Base.Experimental.@compiler_options compile=min optimize=0 infer=false

struct Point; x::Int; y::Float64; end
struct Partly; a::Int; b::String; Partly(a) = new(a); end
struct Padded; a::UInt8; b::Union{Nothing,Int64}; end
mutable struct Cell; x::Int; const k::Int; s::Any; Cell(x) = new(x, 2); end
mutable struct Shared; @atomic x::Int; end
primitive type Bits24 24 end
module Globals
    const fixed = 1
    typed::Int = 2
    loose = 3
    global unset
end

const HAS_MEMORY = isdefined(Core, :Memory)
memory(T, n) = HAS_MEMORY ? Core.Memory{T}(undef, n) : Vector{T}(undef, n)
filled(T, items...) = copyto!(memory(T, length(items)), items)
reference(m) = HAS_MEMORY ? Core.memoryrefnew(m) : m
const BUFFER = zeros(Int, 8)

# A pool holds expressions, so that each trial has objects of its own.
pool(expression) = expression.args
const TYPES = pool(:[Int, UInt8, Float64, Bool, String, Symbol, Any, Union{}, Real, Vector, Vector{Int},
    Point, Cell, Padded, Bits24, Tuple, Tuple{}, Tuple{Int,Vararg{String}}, Tuple{1}, Type, Type{Int},
    DataType, UnionAll, Union, Module, Union{Int,Nothing}, Union{Int,String}, Union{Point,Cell},
    NamedTuple, NamedTuple{(:a,)}, typeof((a = 1,)), Ptr, Core.SimpleVector, typeof(memory(Int, 0)),
    typeof(Union{})])
const OBJECTS = pool(:[Point(1, -0.0), Partly(1), Padded(1, nothing), Cell(1), Shared(1), (), (1, "a"),
    (a = 1, b = 2.0), Ref(1), Ref{String}(), [1, 2], zeros(2, 2), UInt8[], filled(Int, 1, 2), "", "é",
    :x, Core.svec(), Core.svec(1, Int), nothing, 1 => 2, Globals, sin, Int, Vector, Union{Int,String}])
const ANYTHING = [TYPES; OBJECTS; pool(:[0, -1, 0x01, true, NaN, 'x', TypeVar(:T), Vararg{Int}])]
const FIELDS = pool(:[:x, :x, :y, :k, :s, :a, :b, :name, :length, :missing, 1, 1, 2, 3, 0, -1, 0x01, "x"])
const MUTABLE = pool(:[Cell(1), Cell(1), Cell(1), Shared(1), Ref(1), Ref{Any}(), Point(1, 2.0)])
const STORED = pool(:[1, 1, 7, 2.0, "s", nothing])
const ORDERS = pool(:[:not_atomic, :not_atomic, :monotonic, :acquire, :release, :sequentially_consistent, :bad, 1])
const ATOMIC = pool(:[:sequentially_consistent, :monotonic, :bad])
const CHECKS = pool(:[true, true, false, 1])
const INDICES = pool(:[1, 1, 2, 3, 0, -1, typemax(Int), 0x01])
const MODULES = pool(:[Globals, Globals, Globals, 1])
const NAMES = pool(:[:fixed, :typed, :loose, :unset, :absent, 1])
const WRITABLE = pool(:[:typed, :loose, 1])
const MEMORIES = pool(:[filled(Int, 1, 2), memory(Int, 0), memory(String, 1), filled(Any, 1, "a"),
    filled(Union{Int,Nothing}, nothing, 1), filled(Nothing, nothing)])
const REFERENCES = [[:(reference($m)) for m in MEMORIES]; MEMORIES[1]; 1]
const ARRAYS = pool(:[[1, 2], Int[], Vector{String}(undef, 1), Any[1, "a"], [1 2; 3 4], fill(1), (1, 2)])
const POINTERS = pool(:[pointer(BUFFER), Ptr{UInt8}(pointer(BUFFER)), Ptr{Float64}(pointer(BUFFER))])
const FUNCTIONS = pool(:[+, tuple, identity, 1])
const HEADS = pool(:[Tuple, Tuple, Tuple, Union, Vector, Array, Pair, Val, Type, Vararg, NTuple, NamedTuple,
    Complex, Ptr, Int, Vararg{Int}, 1])
const PARAMETERS = pool(:[Int, Int, Real, Union{}, Union{}, Any, 0, 2, -1, :a, (:a,), (:a, :a), (), "s", 1.5,
    nothing, Tuple{Int}, Tuple{}, Vararg, Vararg{Int}, Vararg{Int,2}, Vararg{Union{}}, Vector, [1], TypeVar(:T)])

const BY_WIDTH = map(pool, [:[0, 1, -1, 64, 65, typemin(Int), typemax(Int)], :[0x00, 0x01, 0x80, 0xff],
    :[Int32(0), Int32(-1), typemin(Int32)], :[true, false], :[typemin(Int128), Int128(-1), Int128(3)],
    :[0.0, -0.0, 1.5, -2.5, NaN, Inf, 5e-324, 1e300], :[0f0, -1.5f0, NaN32], :[Float16(1.5), Float16(-0.0)]])
const NUMBERS = [reduce(vcat, BY_WIDTH); pool(:['x', "1", nothing, (1,)])]
const FLOATS = [reduce(vcat, BY_WIDTH[6:8]); "1"]
const INTEGER_TYPES = pool(:[Int, Int, UInt8, Int32, UInt128, Integer, 1])
const FLOAT_TYPES = pool(:[Float64, Float64, Float32, Float16, Point])
const TARGETS = [INTEGER_TYPES; FLOAT_TYPES; pool(:[Bool, Ptr{Int}])]

# For each builtin, the pools of its arguments in each form that it has on any version.
const ONE, PLAIN = pool(:[1]), pool(:[:not_atomic, :not_atomic, :not_atomic, :monotonic, :bad])
optionally(first, more...) = [[first; collect(more[1:n])] for n in 0:length(more)]
const SHAPES = Dict(
    :(===) => [[ANYTHING, ANYTHING], [OBJECTS[1:4], OBJECTS[1:4]]], :<: => [[ANYTHING, TYPES], [TYPES, TYPES]],
    :isa => [[ANYTHING, TYPES], [TYPES, TYPES], [OBJECTS, ANYTHING]], :typeassert => [[ANYTHING, TYPES], [TYPES, ANYTHING]],
    :typeof => [[ANYTHING]], :sizeof => [[ANYTHING]], :nfields => [[ANYTHING]], :throw => [[ANYTHING]],
    :tuple => optionally([], ANYTHING, ANYTHING), :svec => optionally([], ANYTHING, ANYTHING),
    :donotdelete => optionally([], ANYTHING), :ifelse => [[CHECKS, ANYTHING, ANYTHING]],
    :fieldtype => optionally([TYPES, FIELDS], CHECKS[1:1]), :apply_type => optionally([HEADS], PARAMETERS, PARAMETERS),
    :_typevar => [[FIELDS, TYPES, ANYTHING]], :_expr => optionally([FIELDS], ANYTHING),
    :_svec_len => [[OBJECTS]], :_svec_ref => [[pool(:[Core.svec(), Core.svec(1, Int), ()]), INDICES]],
    :compilerbarrier => [[pool(:[:type, :const, :conditional, :bad, 1]), ANYTHING]], :current_scope => [[]],
    :getfield => [optionally([OBJECTS, FIELDS], ORDERS, CHECKS); [[OBJECTS, FIELDS, CHECKS], [MODULES, NAMES]]],
    :isdefined => [optionally([OBJECTS, FIELDS], ORDERS); [[MODULES, NAMES]]],
    :setfield! => optionally([MUTABLE, FIELDS, STORED], ORDERS), :swapfield! => optionally([MUTABLE, FIELDS, STORED], ORDERS),
    :modifyfield! => optionally([MUTABLE, FIELDS, FUNCTIONS, STORED], ORDERS),
    :replacefield! => optionally([MUTABLE, FIELDS, STORED, STORED], ORDERS, ORDERS),
    :setfieldonce! => optionally([MUTABLE, FIELDS, STORED], ORDERS, ORDERS),
    :getglobal => optionally([MODULES, NAMES], ORDERS), :get_binding_type => [[MODULES, NAMES]],
    :isdefinedglobal => optionally([MODULES, NAMES], CHECKS, ORDERS),
    :setglobal! => optionally([MODULES, WRITABLE, STORED], ORDERS), :swapglobal! => optionally([MODULES, WRITABLE, STORED], ORDERS),
    :modifyglobal! => optionally([MODULES, WRITABLE, FUNCTIONS, STORED], ORDERS),
    :replaceglobal! => optionally([MODULES, WRITABLE, STORED, STORED], ORDERS, ORDERS),
    :setglobalonce! => optionally([MODULES, WRITABLE, STORED], ORDERS, ORDERS),
    :memorynew => [[[[:(typeof($m)) for m in MEMORIES]; TYPES[1:2]], INDICES]],
    :memoryrefnew => [[[MEMORIES], [ANYTHING]]; optionally([REFERENCES, INDICES], CHECKS)], :memoryrefoffset => [[REFERENCES]],
    :memoryrefget => [[REFERENCES, PLAIN, CHECKS]], :memoryref_isassigned => [[REFERENCES, PLAIN, CHECKS]],
    :memoryrefset! => [[REFERENCES, STORED, PLAIN, CHECKS]], :memoryrefswap! => [[REFERENCES, STORED, PLAIN, CHECKS]],
    :memoryrefmodify! => [[REFERENCES, FUNCTIONS, STORED, PLAIN, CHECKS]],
    :memoryrefreplace! => [[REFERENCES, STORED, STORED, PLAIN, PLAIN, CHECKS]],
    :memoryrefsetonce! => [[REFERENCES, STORED, PLAIN, PLAIN, CHECKS]],
    :arrayref => optionally([CHECKS, ARRAYS, INDICES], INDICES), :const_arrayref => [[CHECKS, ARRAYS, INDICES]],
    :arrayset => [[CHECKS, ARRAYS, STORED, INDICES]], :arraysize => [[ARRAYS, INDICES]], :arraylen => [[ARRAYS[1:end-1]]],
    :finalizer => [[pool(:[identity]), MUTABLE[1:5]]], :applicable => optionally([FUNCTIONS], STORED),
    :throw_methoderror => optionally([FUNCTIONS], STORED), :invoke => [[FUNCTIONS, pool(:[Tuple{Any}, Tuple{Number}, 1]), STORED]],
    :_apply_iterate => [[pool(:[iterate]), FUNCTIONS, ARRAYS]], :_compute_sparams => [[pool(:[which(eltype, (Type{Ref{Int}},))]), pool(:[eltype]), pool(:[Ref{Int}])]],
    :invokelatest => [[FUNCTIONS, STORED]], :_call_latest => [[FUNCTIONS, STORED]],
    (name => [[pool(:[Base.get_world_counter()]), FUNCTIONS, STORED]] for name in (:invoke_in_world, :_call_in_world, :_call_in_world_total))...,
    :pointerref => [[POINTERS, INDICES[[1, 3, 8]], ONE]], :pointerset => [[POINTERS, STORED, INDICES[[1, 3, 8]], ONE]],
    :atomic_pointerref => [[POINTERS, ATOMIC]], :atomic_pointerset => [[POINTERS, STORED, ATOMIC]],
    :atomic_pointerswap => [[POINTERS, STORED, ATOMIC]], :atomic_pointermodify => [[POINTERS, FUNCTIONS, STORED, ATOMIC]],
    :atomic_pointerreplace => [[POINTERS, STORED, STORED, ATOMIC, ATOMIC]], :atomic_fence => [[ORDERS]],
    (name => [[[POINTERS; pool(:[UInt(8)])], pool(:[UInt(8), 8])]] for name in (:add_ptr, :sub_ptr))...,
    :have_fma => [[TARGETS]], :cglobal => optionally([pool(:[:jl_n_threads, :no_such_symbol])], TARGETS[1:3]),
    # It exists only as compiled code, so a call of the function itself throws.
    :llvmcall => [[pool(:["ret void"]), pool(:[Nothing]), pool(:[Tuple{}])]],
    (name => [[TARGETS, NUMBERS]] for name in (:bitcast, :sext_int, :zext_int, :trunc_int))...,
    (name => [[INTEGER_TYPES, FLOATS]] for name in (:fptoui, :fptosi))...,
    (name => [[FLOAT_TYPES, reduce(vcat, BY_WIDTH[1:5])]] for name in (:uitofp, :sitofp))...,
    (name => [[FLOAT_TYPES, FLOATS]] for name in (:fptrunc, :fpext))...,
    # The interpreter, unlike compiled code, reads only the low bits of the distance.
    (name => [[NUMBERS, pool(:[0, 1, 7, 64, 65, 0x80, -1, true, nothing])]] for name in (:shl_int, :lshr_int, :ashr_int))...,
    # Division that is not checked has no defined result for these divisors.
    (name => [[numbers, filter(x -> !(eval(x) in (0, -1, 0xff)), numbers)] for numbers in BY_WIDTH[[1, 2, 5]]]
     for name in (:sdiv_int, :udiv_int, :srem_int, :urem_int))...,
)

function shapes(f)
    haskey(SHAPES, nameof(f)) && return SHAPES[nameof(f)]
    f isa Core.IntrinsicFunction || return []
    count = Core.Compiler.T_IFUNC[reinterpret(Int32, f) + 1][1]
    # Julia 1.10 corrupts its memory when it takes an integer for a float.
    takes_floats = occursin(r"_float|_llvm|fpiseq", string(nameof(f)))
    pools = takes_floats ? BY_WIDTH[[HAS_MEMORY ? 1 : 6, 6, 7, 8]] : BY_WIDTH
    return [fill(numbers, count) for numbers in [pools; [[reduce(vcat, pools); "1"]]]]
end

# Changes whatever can change behind a value.
disturb!(x) = nothing
disturb!(x::Union{Cell,Base.RefValue{Int}}) = (x.x += 1; nothing)
disturb!(x::Base.RefValue{String}) = (x.x = "set"; nothing)
disturb!(x::Shared) = (@atomic x.x += 1; nothing)
disturb!(x::AbstractArray{<:Union{Int,Float64}}) = (x .+= 1; x isa Vector && push!(x, 5); nothing)
disturb!(x::Vector{UInt8}) = (push!(x, 5); nothing)
disturb!(x::AbstractArray{String}) = (fill!(x, "set"); nothing)
disturb!(x::Ptr) = (BUFFER[1] += 1; nothing)
disturb!(x::Module) = (Globals.typed += 1; nothing)
HAS_MEMORY && @eval disturb!(x::Core.GenericMemoryRef) = disturb!(x.mem)

function contents(x)
    x isa AbstractArray && return Any[isassigned(x, i) ? x[i] : :undefined for i in eachindex(x)]
    HAS_MEMORY && x isa Core.GenericMemoryRef && return contents(x.mem)
    x isa Union{Cell,Shared,Base.RefValue} || return []
    return Any[isdefined(x, i) ? getfield(x, i) : :undefined for i in 1:nfields(x)]
end
state(arguments) = Core.svec(BUFFER..., Globals.typed, Globals.loose, (item for x in arguments for item in contents(x))...)

# `true` and the result, or `false` and the type of the exception.
function outcome(f, arguments)
    try
        return Core.svec(true, Core._apply_iterate(iterate, Base.invokelatest, (f,), arguments))
    catch thrown
        return Core.svec(false, Core.Typeof(thrown))
    end
end

const RANDOM = Xoshiro(14)
const TRIALS_PER_PRIMITIVE = Dict(:apply_type => 1000, :getfield => 1000, :isdefined => 600, :fieldtype => 600, :isa => 600, :sizeof => 300)
const trials, verified = [], []

function try_out(f, written)
    arguments = Any[eval(x) for x in written]
    before = state(arguments)
    first = outcome(f, arguments)
    has_written = state(arguments) !== before
    for x in arguments
        disturb!(x)
    end
    second = outcome(f, arguments)
    # A bad index is undefined behaviour when bounds are not checked.
    is_unchecked = any(x -> x === false, arguments) && (f === getfield || first[2] === BoundsError)
    is_unchecked && !(first[1] && second[1]) && return false
    push!(trials, Core.svec(f, Core.svec(arguments...), has_written, first[1] == second[1] && (!first[1] || first[2] === second[2]), first, second))
    return first[1]
end

# A method that runs the primitive twice, and changes its arguments in between.
function add_method(f, written)
    name, parameters = Symbol(nameof(f) in (:(===), :<:) ? :compare : nameof(f), :_twice, length(verified)), [Symbol(:x, i) for i in eachindex(written)]
    given = [x isa Union{Number,QuoteNode} && rand(RANDOM, Bool) ? x : p for (x, p) in zip(written, parameters)]
    @eval $name($(parameters...)) = ($f($(given...)), $((:(disturb!($p)) for p in parameters)...), $f($(given...)))
    push!(verified, string(Expr(:call, name, written...)))
end

const PRIMITIVES = unique(f for mod in (Core, Core.Intrinsics) for name in names(mod; all = true)
    if isdefined(mod, name) && !Base.isdeprecated(mod, name) for f in (getglobal(mod, name),) if f isa Core.Builtin)
# Their operands must be written out in the source, or lead outside the arguments, which `verify` copies.
const NOT_VERIFIED = r"llvmcall|cglobal|pointer|_ptr|global|_compute_sparams|world|finalizer"

for f in PRIMITIVES
    forms = shapes(f)
    isempty(forms) && continue
    count = get(TRIALS_PER_PRIMITIVE, nameof(f), f isa Core.IntrinsicFunction ? 60 : 150)
    drawn = unique(string, Any[rand(RANDOM, values) for values in rand(RANDOM, forms)] for _ in 1:count)
    returned = [try_out(f, written) for written in drawn]
    occursin(NOT_VERIFIED, string(nameof(f))) && continue
    wanted = f isa Core.IntrinsicFunction ? 1 : count ÷ 150
    foreach(written -> add_method(f, written), [first(drawn[returned], wanted); first(drawn[.!returned], wanted ÷ 2)])
end

function price(f)
    compiler = Core.Compiler
    f isa Core.IntrinsicFunction || return nothing
    return compiler.T_IFUNC_COST[reinterpret(Int32, f) + 1]
end

const TRIALS = Core.svec(trials...)
const PRICES = Core.svec((Core.svec(f, price(f)) for f in PRIMITIVES)...)
const VERIFIED = Core.svec(verified...)
# `verify` copies whatever a global can reach, each time.
foreach(empty!, (trials, verified, SHAPES))
const LIMITS = let p = Core.Compiler.InferenceParams()
    Core.svec(p.max_methods, p.max_union_splitting, p.max_apply_union_enum, p.max_tuple_splat)
end
