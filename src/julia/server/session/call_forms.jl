# The function and the arguments that each form of Julia's syntax calls, as `@code_typed` reads them.

const BRACKET_FUNCTIONS = (vect = Base.vect, hcat = hcat, var"'" = adjoint)

# The function, then the arguments.
function call_parts(call::Any)::Vector{Any}
    is_broadcast(call) && return broadcast_parts(call)
    is_head(call, :call) && return call.args
    is_head(call, :do) && return insert!(copy(call_parts(call.args[1])), 2, call.args[2])
    is_head(call, :ref) && return Any[getindex, indexing(call)...]
    is_head(call, :macrocall) && call.args[1] === Symbol("@__dot__") &&
        return call_parts(macroexpand(Main, call))
    # `Base.sin` is a function that lacks its arguments, and no read of a property.
    is_head(call, :.) && !names_module(call.args[1]) && return Any[getproperty, call.args...]
    if is_head(call, :(=)) && is_head(call.args[1], :ref)
        return insert!(Any[setindex!, indexing(call.args[1])...], 3, call.args[2])
    elseif is_head(call, :(=)) && is_head(call.args[1], :.)
        return Any[setproperty!, call.args[1].args..., call.args[2]]
    elseif is_head(call, :vcat)
        any(row -> is_head(row, :row), call.args) || return Any[vcat, call.args...]
        rows = Any[is_head(row, :row) ? row.args : Any[row] for row in call.args]
        return Any[hvcat, Tuple(map(length, rows)), Iterators.flatten(rows)...]
    elseif call isa Expr && haskey(BRACKET_FUNCTIONS, call.head)
        return Any[BRACKET_FUNCTIONS[call.head], call.args...]
    end
    throw(BadCall("this is not a function call: " * CALL_ADVICE))
end

is_name(x::Any)::Bool = x isa Symbol || is_head(x, :.) && x.args[end] isa QuoteNode && is_name(x.args[1])
names_module(x::Any)::Bool = is_name(x) && evaluate(x) isa Module

# The container, then the indices with what `begin` and `end` stand for.
function indexing(ref::Expr)::Vector{Any}
    container, count = ref.args[1], length(ref.args) - 1
    function resolved(x::Any, dimension::Int)::Any
        is_head(x, :ref) && return x
        x isa Expr && return Expr(x.head, Any[resolved(part, dimension) for part in x.args]...)
        x === :begin || x === :end || return x
        is_written_type(container) &&
            throw(BadCall("`$x` needs a value to index: write `::Int` in its place"))
        limit = x === :end ? lastindex : firstindex
        return count == 1 ? Expr(:call, limit, container) : Expr(:call, limit, container, dimension)
    end
    return Any[container, Any[resolved(ref.args[i + 1], i) for i in 1:count]...]
end

function is_broadcast(x::Any)::Bool
    is_head(x, :.) && return is_head(x.args[end], :tuple)
    is_head(x, :call) && return is_dotted(x.args[1])
    return x isa Expr && is_dotted(x.head)
end

function is_dotted(operator::Any)::Bool
    operator isa Symbol || return false
    name = String(operator)
    return startswith(name, '.') && !startswith(name, "..") && name != "."
end

# Dots fuse into one loop, which needs a function of its own. One dot alone has one in Base.
function broadcast_parts(call::Expr)::Vector{Any}
    if is_head(call, :.) && !any(is_broadcast, call.args[2].args)
        return Any[Expr(:call, Base.BroadcastFunction, call.args[1]), call.args[2].args...]
    end
    parameters, arguments = Any[], Any[]
    body = with_parameters!(parameters, arguments, call)
    return Any[Expr(:->, Expr(:tuple, parameters...), body), arguments...]
end

# Replaces each operand that is no broadcast by a parameter.
function with_parameters!(parameters::Vector{Any}, arguments::Vector{Any}, x::Any)::Any
    inner(parts::Vector{Any})::Vector{Any} = Any[with_parameters!(parameters, arguments, part) for part in parts]
    if is_broadcast(x)
        is_head(x, :.) && return Expr(:., x.args[1], Expr(:tuple, inner(x.args[2].args)...))
        is_head(x, :call) && return Expr(:call, x.args[1], inner(x.args[2:end])...)
        # `v[1:2] .= 0` writes into `v`, so the indexing stays inside.
        is_head(x.args[1], :ref) || return Expr(x.head, inner(x.args)...)
        return Expr(x.head, Expr(:ref, inner(indexing(x.args[1]))...), inner(x.args[2:end])...)
    end
    (is_head(x, :parameters) || is_head(x, :kw) || is_head(x, :...)) && !is_written_type(x) && return x
    name = Symbol("x", length(parameters) + 1)
    push!(parameters, name)
    push!(arguments, x)
    return name
end
