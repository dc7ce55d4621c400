# From a call as it is written to its signature.

using InteractiveUtils: gen_call_with_extracted_types

"Code that evaluates the arguments of a call, and gives its signature without running it."
signature_code(caller::Module, call::Any)::Any =
    gen_call_with_extracted_types(caller, :code_signature, without_do(copied(call)))

# Julia fuses a broadcast into one call only for a function whose name starts like this.
code_signature(@nospecialize(f::Any), @nospecialize(types::Any))::Type = Base.signature_type(f, types)

copied(x::Any)::Any = x isa Expr ? copy(x) : x

"Julia's own rewriting puts the function in the wrong place in `f(x, key=1) do … end`."
function without_do(x::Any)::Any
    Meta.isexpr(x, :do) && Meta.isexpr(x.args[1], :call) || return x
    call = x.args[1]
    has_semicolon = length(call.args) > 1 && Meta.isexpr(call.args[2], :parameters)
    insert!(call.args, has_semicolon ? 3 : 2, x.args[2])
    return call
end

is_option(x::Any)::Bool = Meta.isexpr(x, :(=)) && x.args[1] isa Symbol
