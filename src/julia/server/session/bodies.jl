# Writes the statements that are rare, and the flags that differ between versions.

# The promises of `@assume_effects`, in the order of their bits in a fact.
const ASSUMPTIONS = Any[:consistent, :effect_free, :nothrow, :terminates_globally,
                        :terminates_locally, :notaskstate, :inaccessiblememonly, :noub,
                        :noub_if_noinbounds, :consistent_overlay, :nortcall]

# Julia's own bits are in the order of a struct's fields. A promise that we do not know is dropped.
function assumptions(bits::Int, compiler::Module = Core.Compiler)::Int
    names, ours = compiler.EffectsOverride.name.names, 0
    for i in 1:length(names)
        at = bits & (1 << (i - 1)) == 0 ? 0 : position_in(ASSUMPTIONS, names[i])
        at > 0 && (ours |= 1 << (at - 1))
    end
    # Before 1.11, to promise `:consistent` was also to promise `:noub` and `:nortcall`.
    return length(names) < 8 && ours & 1 != 0 ? ours | 1 << 7 | 1 << 10 : ours
end

# `@inbounds`, `@inline` and `@noinline`, then the promises, which 1.10 lacks and 1.11 keeps higher.
function statement_flags(bits::Int, compiler::Module = Core.Compiler)::Int
    ours = (bits & Int(compiler.IR_FLAG_INBOUNDS) == 0 ? 0 : 1) +
           (bits & Int(compiler.IR_FLAG_INLINE) == 0 ? 0 : 2) +
           (bits & Int(compiler.IR_FLAG_NOINLINE) == 0 ? 0 : 4)
    promised = isdefined(compiler, :NUM_IR_FLAGS) ? bits >> compiler.NUM_IR_FLAGS : 0
    return promised == 0 ? ours : ours + (assumptions(promised, compiler) << 3)
end

const MARKERS = Any[:meta, :loopinfo, :inbounds, :inline, :noinline, :purity, :aliasscope,
                    :popaliasscope, :code_coverage_effect]

function put_rare_expression(head::Symbol, args::Vector{Any}, statements::Vector{Any})::Nothing
    if position_in(MARKERS, head) > 0
        put(" (marker")
        put_symbol(head)
    elseif head === :foreigncall
        put_foreign_call(args)
    elseif head === :(=) && args[1] isa GlobalRef && !isa(args[2], Expr)
        put(" (call &Core.setglobal!")
        put_term(args[1].mod)
        put_symbol(args[1].name)
        put_operand(args[2])
    elseif head === :cfunction
        # To inference it is foreign code that returns a pointer to the function.
        put(" (foreigncall")
        put_symbol(head)
        put_term(args[1])
        put_term(Core.svec())
        put(" 0")
        put_operand(args[2])
    elseif head === :new_opaque_closure
        at = args[4] isa Method ? 4 : 5
        put(" (new_opaque_closure ", number(args[at]::Method))
        put_operands(Any[args[1], args[2], args[3], at == 4 || args[4] === true], 1)
        put_operands(args, at + 1)
    elseif head === :throw_undef_if_not
        put(" (throw_undef_if_not")
        put_symbol(args[1]::Symbol)
        put_operand(args[2])
    elseif head === :enter
        put(" (enter ", args[1]::Int)
    elseif head === :leave
        put(" (leave")
        for arg in args
            at = arg isa Core.SSAValue ? getfield(arg, :id) : 0
            at > 0 && is_enter(statements[at]) && put(" ", at)
        end
    else
        put(" (unmodelled")
        put_symbol(head)
        for arg in args
            (arg isa Core.SSAValue || arg isa Core.SlotNumber) && put_operand(arg)
        end
    end
    return nothing
end

# For each C symbol's name, its call and its library. Only `verify` needs them.
const FOREIGN_CALLS = IdDict()
const LIBRARY_ENTRIES = IdDict()

function put_foreign_call(args::Vector{Any})::Nothing
    name = foreign_name(args[1])
    name === nothing || store!(FOREIGN_CALLS, name, args)
    put(" (foreigncall")
    name === nothing ? put(" nothing") : put_symbol(name::Symbol)
    put_term(args[2])
    put_term(args[3]::Core.SimpleVector)
    convention = (args[5]::QuoteNode).value
    flags = convention isa Tuple ? assumptions(Int(getfield(convention, 2))::Int) : 0
    put(" ", names_no_library(args[1]) ? flags | 1 << 15 : flags)
    put_operand(args[1])
    return put_operands(args, 6)
end

function names_no_library(x::Any)::Bool
    x isa QuoteNode && return names_no_library(x.value)
    x isa Expr && return x.head !== :static_parameter && length(entry_parts(x)) == 1
    return x isa Symbol || x isa String
end

function foreign_name(x::Any)::Any
    x isa QuoteNode && return foreign_name(x.value)
    x isa Tuple && return foreign_name(getfield(x, 1))
    x isa Expr && x.head !== :static_parameter && return foreign_name(entry_parts(x)[1])
    return x isa String ? Symbol(x) : x isa Symbol ? x : nothing
end

# The name, and any library, of the one expression that lowering leaves nested in a `ccall` or a
# `cglobal`. It is a call of `tuple` or, for every named `ccall` from 1.13 on, a tuple expression.
function entry_parts(x::Expr)::Vector{Any}
    x.head === :tuple && return x.args
    callee = x.head === :call ? x.args[1] : nothing
    callee isa GlobalRef && callee.name === :tuple || error("the code is not linear")
    return x.args[2:end]
end

# Notes the library of such an expression, and gives the name in it.
function library_entry!(x::Expr)::Any
    parts = entry_parts(x)
    length(parts) > 1 && store!(LIBRARY_ENTRIES, foreign_name(parts[1]), x)
    return parts[1]
end
