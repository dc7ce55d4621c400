# Executes optimized code, one command at a time. Nothing here calls the method that it came from.
#
# A `try` of the code is a `try` of ours, and its handler runs inside our `catch`, so `rethrow` and
# `current_exceptions` see what they would in compiled code.

struct Command
    action::Symbol
    yields::Any
    edges::Vector{Int}
    "Indices of the machine's values."
    inputs::Vector{Int}
end

mutable struct Machine
    const method::Method
    const call::Vector{Any}
    const code::Vector{Command}
    "The value of each command, then the arguments, then the constants."
    const values::Vector{Any}
    "For each upsilon, when it last ran."
    const times::Vector{Int}
    "The `enter`s whose body or handler is running, outermost first."
    const open::Vector{Int}
    at::Int
    clock::Int
    is_done::Bool
    "The result, or the `Fault` or `Unverifiable` that stopped the run."
    result::Any
end

"Something that correct code never does. It is not thrown, since the code might catch it."
struct Fault
    message::String
end

@noinline function read_machine(method::Method, call::Vector{Any}, items::Vector{Any})::Machine
    values = Any[UNSET for _ in 1:length(items)]
    named = Int(method.nargs) - Int(method.isva)
    append!(values, call[1:named])
    method.isva && add!(values, Core._apply_iterate(iterate, tuple, call[named+1:end]))
    code = Command[]
    for item in items
        parts = item::Vector{Any}
        edges, inputs = Int[], Int[]
        for edge in (parts[3]::Vector{Any})[2:end]
            push!(edges, read_int(edge))
        end
        for input in parts[4:end]
            sigil = input isa String ? Char(codeunit(input, 1)) : '('
            push!(inputs, sigil == '%' ? read_int(after_sigil(input)) :
                          sigil == '_' ? read_int(after_sigil(input)) + length(items) :
                          add!(values, sigil == '*' ? read_method(after_sigil(input)) :
                                       read_term(input)))
        end
        push!(code, Command(Symbol(parts[1]::String), read_term(parts[2]), edges, inputs))
    end
    return Machine(method, call, code, values, zeros(Int, length(code)), Int[], 1, 0, false, UNSET)
end

function stop!(m::Machine, result::Any)::Nothing
    m.is_done || (m.result = result)
    m.is_done = true
    return nothing
end

@noinline fault!(m::Machine, at::Int, what::String)::Nothing =
    stop!(m, Fault(string("%", string(at), " of the optimized code ", what)))

@noinline function define!(m::Machine, at::Int, value::Any)::Nothing
    m.values[at] = value
    inferred = m.code[at].yields
    # To `isa`, an open type is of no `Type{...}`, though Julia infers it as one.
    (value === UNSET || value isa inferred || is_open_type(value)) && return nothing
    return fault!(m, at, lazily(misfit)(value, inferred)::String)
end

misfit(value::Any, inferred::Any)::String =
    string("gave ", shown(value), ", which is not of its inferred type, ", shown(inferred))

"Runs until the code returns or fewer than `depth` of its `try`s are open."
@noinline function execute!(m::Machine, depth::Int)::Nothing
    while !m.is_done && length(m.open) >= depth
        at = m.at
        m.at += 1
        m.clock += 1
        command = m.code[at]
        action, inputs = command.action, command.inputs
        if action === :pi || action === :upsilon
            m.times[at] = m.clock
            define!(m, at, isempty(inputs) ? UNSET : m.values[inputs[1]])
        elseif action === :goto
            jump!(m, at, command.edges[1])
        elseif action === :leave || action === :pop_exception
            close_regions!(m, inputs)
            action === :leave && jump!(m, at, command.edges[1])
        elseif action !== :phi && action !== :phic
            operate!(m, at, command)
        end
    end
    return nothing
end

@noinline function operate!(m::Machine, at::Int, command::Command)::Nothing
    action = command.action
    operands = Vector{Any}(undef, length(command.inputs))
    for i in 1:length(operands)
        operands[i] = m.values[command.inputs[i]]
        operands[i] === UNSET && action !== :preserve &&
            return fault!(m, at, "used a value that was never computed")
    end
    action === :branch && return jump!(m, at, command.edges[(operands[1] ? 1 : 2)])
    action === :return && return stop!(m, operands[1])
    action === :enter && return enter!(m, at, command.edges, operands)
    action === :unreachable && return fault!(m, at, "was reached, though it is unreachable")
    # The operands stay alive as the command's value.
    action === :preserve && (m.values[at] = operands; return nothing)
    value = perform(m.method, m.call, action, operands)
    return value isa Unverifiable ? stop!(m, value) : define!(m, at, value)
end

"Moves to a block, whose phis all take their values at once."
@noinline function jump!(m::Machine, from::Int, to::Int)::Nothing
    m.at = to
    incoming = Any[]
    for at in to:length(m.code)
        (; action, edges, inputs) = m.code[at]
        action === :phi || action === :phic || action === :pi && isempty(inputs) || break
        value, latest = UNSET, 0
        for i in 1:length(inputs)
            time = action === :phic ? m.times[inputs[i]] : Int(edges[i] == from)
            time > latest && (value = m.values[inputs[i]]; latest = time)
        end
        add!(incoming, value)
    end
    for i in 1:length(incoming)
        define!(m, to + i - 1, incoming[i])
    end
end

@noinline function enter!(m::Machine, at::Int, edges::Vector{Int}, scope::Vector{Any})::Nothing
    depth = length(push!(m.open, at))
    jump!(m, at, edges[1])
    try
        isempty(scope) ? execute!(m, depth) : lazily(execute_in_scope!)(m, depth, scope[1])
    catch
        length(edges) == 1 && rethrow()
        resize!(m.open, depth)
        jump!(m, at, edges[2])
        execute!(m, depth)
    end
    return nothing
end

@static if isdefined(Core, :current_scope)
    @eval execute_in_scope!(m::Machine, depth::Int, scope::Any)::Nothing =
        $(Expr(:tryfinally, :(execute!(m, depth)), nothing, :scope))
end

"Ends these `try`s, and all within them."
@noinline function close_regions!(m::Machine, enters::Vector{Int})::Nothing
    for depth in length(m.open):-1:1
        m.open[depth] in enters && resize!(m.open, depth - 1)
    end
end
