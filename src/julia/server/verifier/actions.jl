# The commands that compute a value.

@noinline apply(f::Any, arguments::Vector{Any})::Any = Core._apply_iterate(iterate, f, arguments)
@noinline apply(call::Vector{Any})::Any = apply(popfirst!(call), call)
@noinline signature_of(call::Vector{Any})::Any = Tuple{Any[Core.Typeof(x) for x in call]...}
@eval @noinline the_exception()::Any = $(Expr(:the_exception))

"The value of a command in the code of `method` for `call`, or an `Unverifiable`."
@noinline function perform(method::Method, call::Vector{Any}, action::Symbol,
                           operands::Vector{Any})::Any
    action === :the_exception && return the_exception()
    head = popfirst!(operands)
    action === :call && return apply(head, operands)
    action === :intrinsic && return intrinsic(head::Symbol, operands)
    action === :builtin && return builtin(head::Symbol, operands)
    if action === :invoke
        @static VERSION < v"1.12-" && return apply(lazily(invocation)(head, operands)::Vector{Any})
        return apply(invoke, insert!(operands, 2, head))
    elseif action === :new
        count = length(operands)
        return ccall(:jl_new_structv, Any, (Any, Ptr{Any}, UInt32), head, operands, count)
    elseif action === :throw_undef_if_not
        return operands[1]::Bool ? nothing : throw(UndefVarError(head::Symbol))
    end
    action === :splatnew && return ccall(:jl_new_structt, Any, (Any, Any), head, operands[1])
    action === :copyast && return ccall(:jl_copy_ast, Any, (Any,), head)
    action === :foreigncall && return lazily(foreign_call)(head, popfirst!(operands), operands)
    action === :unsupported && return lazily(unsupported)(head)
    value = lazily(static_parameter)(method, call, head)
    action === :has_static_parameter && return !(value isa TypeVar)
    return value isa TypeVar ? throw(UndefVarError(value.name)) : value
end

unsupported(what::Any)::Unverifiable =
    Unverifiable(string("the optimized code reaches a `", what, "`, which verify cannot execute"))

static_parameter(method::Method, call::Vector{Any}, index::Int)::Any =
    (instance(method, signature_of(call))::Core.MethodInstance).sparam_vals[index]

@noinline function builtin(name::Symbol, operands::Vector{Any})::Any
    # A bare `Vararg` is spelled as `Vararg{Any}`, and only the bare one takes an element type.
    name === :apply_type && length(operands) > 1 && operands[1] === Vararg{Any} &&
        (operands[1] = Vararg)
    name === :_compute_sparams && !(operands[1] isa Method) &&
        pushfirst!(operands, lazily(which)(signature_of(operands)))
    @static if VERSION < v"1.12-"
        name === :_svec_ref && return apply(getindex, operands[end-1:end])
        name === :invokelatest && return apply(Core._call_latest, operands)
        name === :invoke_in_world && return apply(Core._call_in_world, operands)
        name === :throw_methoderror && throw(MethodError(operands[1], (operands[2:end]...,)))
    end
    return apply(getglobal(Core, name), operands)
end

"Most intrinsics can be called as functions. The rest exist, or round alike, only when compiled."
@noinline function intrinsic(name::Symbol, operands::Vector{Any})::Any
    name === :muladd_float && return apply(muladd, operands)
    f = getglobal(Core.Intrinsics, name)
    name === :llvmcall && return lazily(compiled_intrinsic)(f, operands, 3)
    (name === :have_fma || name === :cglobal) &&
        return lazily(compiled_intrinsic)(f, operands, length(operands))
    return apply(f, operands)
end

"The first `fixed` operands must be constants of the code."
function compiled_intrinsic(f::Any, operands::Vector{Any}, fixed::Int)::Any
    constants = Any[QuoteNode(x) for x in operands[1:fixed]]
    f === Core.Intrinsics.cglobal && (constants[1] = with_library(operands[1]))
    key = Core.svec(f, operands[1:fixed]...)
    return run_compiled(key, Expr(:call, f, constants...), operands[fixed+1:end])
end

"The engine keeps only the name of a C symbol; the server saw the rest when it sent the code."
function with_library(name::Any)::Any
    entry = name isa Union{Symbol,String} ? lookup(LIBRARY_ENTRIES, Symbol(name)) : nothing
    return entry === nothing ? QuoteNode(name) : copy(entry::Expr)
end

function foreign_call(returns::Any, parameters::Core.SimpleVector, operands::Vector{Any})::Any
    target = operands[1]
    written = lookup(FOREIGN_CALLS, target isa Ptr ? nothing : foreign_name(target))
    required, convention = written === nothing ? (0, QuoteNode(:ccall)) : (written[4], written[5])
    call = Expr(:foreigncall, target isa Ptr ? target : with_library(target), returns, parameters,
                required, convention)
    key = Core.svec(target, returns, parameters)
    return GC.@preserve operands run_compiled(key, call, operands[2:length(parameters)+1])
end

"A function for each expression that only compiled code can hold."
const STUBS = IdDict{Any,Any}()

"Runs `expression` with the operands added to its arguments."
function run_compiled(key::Core.SimpleVector, expression::Expr, operands::Vector{Any})::Any
    stub = lookup(STUBS, key)
    if stub === nothing
        names = Any[Symbol("x", i) for i in 1:length(operands)]
        append!(expression.args, names)
        stub = try
            Core.eval(STUB_HOME, Expr(:->, Expr(:tuple, names...), expression))
        catch thrown
            return Unverifiable("Julia could not compile a foreign call: " * error_text(thrown))
        end
        store!(STUBS, key, stub)
    end
    return apply(Base.invokelatest, pushfirst!(operands, stub))
end

"A module with the compiler's usual settings, which this one lacks."
const STUB_HOME = Module(:Stubs)

"The same, but LLVM does not optimize its code."
const PLAIN_HOME = Module(:Plain)
Core.eval(PLAIN_HOME, Expr(:meta, :optlevel, 0))

"A call that runs Julia's own optimized IR for `call`, compiled without LLVM's optimizations."
function without_llvm_passes(call::Vector{Any})::Vector{Any}
    names = Any[Symbol("x", i) for i in 1:length(call)]
    parameters = Any[Expr(:(::), names[i], Core.Typeof(call[i])) for i in 1:length(call)]
    stub = Core.eval(PLAIN_HOME, :(($(parameters...),) -> @inline $(Expr(:call, names...))))
    return pushfirst!(copy(call), stub)
end
