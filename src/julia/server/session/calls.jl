# Turns a call as the user wrote it into its signature. Arguments are evaluated; the call is not.

# A mistake in a call, in words for the user.
struct BadCall <: Exception
    message::String
end

const CALL_ADVICE = "write a call such as f(1.0, ::Int; key=true)"

function answer_signature(text::String)::Nothing
    signature = try
        held = lookup(HELD, text)
        held === nothing ? evaluate(signature_expression(parse_call(text))) : held
    catch thrown
        return refuse(anonymous(thrown isa BadCall ? thrown.message : explain_argument(thrown)))
    end
    put(" type")
    return put_term(signature)
end

refuse(reason::String)::Nothing = (put(" error"); put_string(reason))

function explain_argument(thrown::Any)::String
    thrown isa LoadError && return explain_argument(thrown.error)
    thrown isa UndefVarError || return "evaluating the call's arguments threw " * describe(thrown)
    return string("`", String(thrown.var), "` is not defined: check the spelling, ",
                  "name its module, or load it with the program or --using")
end

function describe(thrown::Any)::String
    try
        return Base.invokelatest(sprint, showerror, thrown)::String
    catch
        return string("a ", nameof(typeof(thrown)), ", which cannot be shown")
    end
end

evaluate(x::Any)::Any = Core.eval(Main, x)
is_head(x::Any, head::Symbol)::Bool = x isa Expr && x.head === head

function parse_call(text::String)::Any
    call = try
        Meta.parse(text)
    catch
        Expr(:error)
    end
    is_head(call, :error) || is_head(call, :incomplete) || return call
    throw(BadCall("the call is not valid Julia syntax: " * CALL_ADVICE))
end

# An expression for the tuple type, in which only the written types remain to be evaluated.
function signature_expression(call::Any)::Expr
    if is_head(call, :where)
        whole = copy(call)
        whole.args[1] = signature_expression(whole.args[1])
        return whole
    end
    positional, names, keywords = Any[], Any[], Any[]
    after_semicolon = Any[]
    for part in call_parts(call)
        if is_head(part, :parameters)
            after_semicolon = part.args
        elseif is_head(part, :kw)
            add_keyword!(names, keywords, part)
        else
            add_argument!(positional, part)
        end
    end
    for keyword in after_semicolon
        add_keyword!(names, keywords, keyword)
    end
    isempty(names) && return Expr(:curly, Tuple, positional...)
    bundle = Expr(:curly, NamedTuple, QuoteNode((names...,)), Expr(:curly, Tuple, keywords...))
    return Expr(:curly, Tuple, typeof(Core.kwcall), bundle, positional...)
end

function is_written_type(x::Any)::Bool
    x isa Expr || return false
    (x.head === :kw || x.head === :...) && return is_written_type(x.args[end])
    return x.head === :(::) || x.head === :parameters && any(is_written_type, x.args)
end

written_type(x::Any)::Expr = Expr(:call, checked_type, x.args[end])

function checked_type(type::Any)::Any
    (type isa Type || type isa TypeVar || type isa Core.TypeofVararg) && return type
    throw(BadCall("what follows `::` is a value: write a type there, or leave out the `::`"))
end

function add_argument!(types::Vector{Any}, x::Any)::Nothing
    x isa Expr && !is_head(x, :(::)) && GC.enable(true)
    if is_head(x, :(::))
        add!(types, written_type(x))
    elseif !is_head(x, :...)
        add!(types, Core.Typeof(evaluate(x)))
    elseif is_head(x.args[1], :(::))
        add!(types, Expr(:curly, Vararg, written_type(x.args[1])))
    else
        for value in evaluate(Expr(:call, Core.svec, x))::Core.SimpleVector
            add!(types, Core.Typeof(value))
        end
    end
    return nothing
end

function add_keyword!(names::Vector{Any}, types::Vector{Any}, x::Any)::Nothing
    if is_head(x, :kw) && is_head(x.args[2], :(::))
        set_keyword!(names, types, x.args[1], written_type(x.args[2]))
    elseif is_head(x, :(::))
        set_keyword!(names, types, length(x.args) == 2 && x.args[1], written_type(x))
    else
        GC.enable(true)
        bundle = typeof(evaluate(Expr(:tuple, Expr(:parameters, x))))
        for i in 1:fieldcount(bundle)::Int
            set_keyword!(names, types, fieldname(bundle, i), fieldtype(bundle, i))
        end
    end
end

function set_keyword!(names::Vector{Any}, types::Vector{Any}, name::Any, type::Any)::Nothing
    name isa Symbol || throw(BadCall("a keyword needs a name: " * CALL_ADVICE))
    at = position_in(names, name)
    at == 0 ? (add!(names, name); add!(types, type)) : (types[at] = type)
    return nothing
end
