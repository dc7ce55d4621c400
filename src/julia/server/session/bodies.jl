# Writes the statements that are rare.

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

# By a C symbol's name, what running it needs and the engine does not: its call, and its library.
const FOREIGN_CALLS = IdDict()
const LIBRARY_ENTRIES = IdDict()

function put_foreign_call(args::Vector{Any})::Nothing
    name = foreign_name(args[1])
    name === nothing || store!(FOREIGN_CALLS, name, args)
    put(" (foreigncall")
    name === nothing ? put(" nothing") : put_symbol(name::Symbol)
    put_term(args[2])
    put_term(args[3])
    convention = (args[5]::QuoteNode).value
    put(" ", convention isa Tuple ? assumptions(Int(getfield(convention, 2))::Int) : 0)
    put_operand(args[1])
    return put_operands(args, 6)
end

function foreign_name(x::Any)::Any
    x isa QuoteNode && return foreign_name(x.value)
    x isa Tuple && return foreign_name(getfield(x, 1))
    is_library_entry(x) && return foreign_name((x::Expr).args[2])
    return x isa String ? Symbol(x) : x isa Symbol ? x : nothing
end

# Whether `x` is the `(name, library)` of a `ccall` or `cglobal`, which lowering leaves nested.
function is_library_entry(x::Any)::Bool
    x isa Expr && x.head === :call && length(x.args) > 1 || return false
    callee = x.args[1]
    return callee isa GlobalRef && callee.name === :tuple
end

# Notes the library of the one expression that may stand for an operand, and gives the name in it.
function library_entry!(x::Expr)::Any
    is_library_entry(x) || error("the code is not linear")
    store!(LIBRARY_ENTRIES, foreign_name(x), x)
    return x.args[2]
end
