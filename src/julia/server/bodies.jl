# Writes lowered code, in the form that Julia 1.12 gives it whatever the version.

# The heads whose arguments are all operands, and that keep their names.
const PLAIN_HEADS = Any[:the_exception, :pop_exception, :gc_preserve_begin, :gc_preserve_end,
                        :copyast, :isdefined, :splatnew, :new, :call]

# What later versions of Julia changed in lowered code.
const HAS_ENTER_NODES = isdefined(Core, :EnterNode)
const HAS_DEBUG_INFO = hasfield(Core.CodeInfo, :debuginfo)
const HAS_ARGUMENT_COUNT = hasfield(Core.CodeInfo, :nargs)

@noinline function put_body(method::Method, code::Core.CodeInfo)::Nothing
    put_binders(method.sig)
    shaped = HAS_ARGUMENT_COUNT && code.nargs != 0 ? code : method
    put(" ", Int(shaped.nargs)::Int)
    put(" (flags")
    flag("vararg", shaped.isva)
    flag("inline", code.inlining == 1)
    flag("noinline", code.inlining == 2)
    flag("propagate_inbounds", code.propagate_inbounds)
    put(")")
    stand_in = code.method_for_inference_limit_heuristics
    stand_in isa Method ? put(" ", number(stand_in)) : put(" nothing")
    put(" (slots")
    for name in code.slotnames
        put_symbol(name)
    end
    put(")")

    statements = HAS_ENTER_NODES ? code.code : name_left_handlers(code.code)
    line, flags = 0, 0
    for i in 1:length(statements)
        next = line_now(method, line_of(method, code, i))
        next > 0 && next != line && (put(" +", next - line); line = next)
        next = Int(code.ssaflags[i])
        next == flags || (put(" !", lazily(Session.statement_flags)(next)); flags = next)
        put_statement(item(statements, i), statements)
    end
end

# Whether one of Julia's macros for tasks made the method of the user's code, and gave it its own file.
@noinline is_task_body(method::Method)::Bool =
    (method.file === Symbol("threadingconstructs.jl") || method.file === Symbol("task.jl")) &&
    is_users(method.module)

# The file and the line where the user sees the method.
@noinline place_of(method::Method)::Vector{Any} =
    is_task_body(method) ? lazily(Session.task_place)(method)::Vector{Any} : Any[method.file, Int(method.line)]

# The line of a statement in that file, outside any macro, or 0.
@noinline function line_of(method::Method, code::Core.CodeInfo, i::Int)::Int
    if is_task_body(method)
        return lazily(Session.task_line)(method, code, i)::Int
    elseif HAS_DEBUG_INFO
        return Int(Core.Compiler.getdebugidx(code.debuginfo, i)[1])
    else
        entry, line = Int(code.codelocs[i]), 0
        while entry > 0
            place = (code.linetable::Vector{Any})[entry]::Core.LineInfoNode
            entry, line = Int(place.inlined_at), place.file === method.file ? Int(place.line) : 0
        end
        return line
    end
end

# Where a line of the method's code is after the user's edits. Only a REPL's code outlives one.
line_now(method::Method, line::Int)::Int = line

@noinline function is_enter(x::Any)::Bool
    HAS_ENTER_NODES && x isa Core.EnterNode && return true
    return x isa Expr && x.head === :enter
end

@noinline function put_statement(x::Any, statements::Vector{Any})::Nothing
    if x isa Expr && x.head === :(=) && item(x.args, 1) isa Core.SlotNumber
        put(" =", (item(x.args, 1)::Core.SlotNumber).id)
        return put_statement(item(x.args, 2), statements)
    elseif x isa Expr && position_in(PLAIN_HEADS, x.head) > 0
        put(" (", String(x.head))
        put_operands(x.args, 1)
    elseif x isa Expr && x.head !== :static_parameter && x.head !== :boundscheck
        lazily(Session.put_rare_expression)(x.head, x.args, statements)
    elseif x isa Core.GotoNode
        put(" (goto ", x.label)
    elseif x isa Core.GotoIfNot
        put(" (gotoifnot ", x.dest)
        put_operand(x.cond)
    elseif x isa Core.ReturnNode
        put(" (return")
        put_operand(x.val)
    elseif x isa Core.NewvarNode
        put(" (newvar ", x.slot.id)
    elseif HAS_ENTER_NODES && x isa Core.EnterNode
        put(" (enter ", x.catch_dest)
        isdefined(x, :scope) && put_operand(x.scope)
    else
        return put_operand(x)
    end
    return put(")")
end

@noinline function put_operands(args::Vector{Any}, from::Int)::Nothing
    for i in from:length(args)
        put_operand(item(args, i))
    end
end

@noinline function put_operand(x::Any)::Nothing
    x isa Core.SSAValue && return put(" %", x.id)
    x isa Core.SlotNumber && return put(" _", x.id)
    x isa Core.Argument && return put(" _", x.n)
    x isa GlobalRef && return put(" &", qualified(x.mod, x.name))
    x isa QuoteNode && return put_term(x.value)
    # A node of optimized code, or of a later Julia, must not be mistaken for a constant.
    name = (typeof(x)::DataType).name
    name.module === Core && !isa(x, LineNumberNode) &&
        lazily(endswith)(String(name.name), "Node")::Bool && error("this is no operand")
    x isa Expr || return put_term(x)
    x.head === :static_parameter && return put(" \$", x.args[1]::Int)
    x.head === :boundscheck && return put(" boundscheck")
    return put_operand(lazily(Session.library_entry!)(x))
end

# In Julia 1.10 a `leave` counts the handlers that it ends, and a catch block starts by leaving its
# own. Returns the code with each `leave` naming its `enter`s, but not that one.
@noinline function name_left_handlers(code::Vector{Any})::Vector{Any}
    named = copy(code)
    seen = fill(false, length(code))
    # A path is its next statement and its open handlers, as nested pairs with the innermost first.
    paths = Any[Core.svec(1, nothing)]
    while !isempty(paths)
        path = pop!(paths)::Core.SimpleVector
        at, open = path[1]::Int, path[2]
        while at <= length(code) && !seen[at]
            seen[at] = true
            x = code[at]
            x isa Core.ReturnNode && break
            x isa Core.GotoIfNot && add!(paths, Core.svec(x.dest, open))
            if is_enter(x)
                add!(paths, Core.svec((x::Expr).args[1], Core.svec(nothing, open)))
                open = Core.svec(Core.SSAValue(at), open)
            elseif x isa Expr && x.head === :leave
                named[at] = left = Expr(:leave)
                for _ in 1:x.args[1]::Int
                    add!(left.args, (open::Core.SimpleVector)[1])
                    open = (open::Core.SimpleVector)[2]
                end
            end
            at = x isa Core.GotoNode ? x.label : at + 1
        end
    end
    return named
end
