# Runs the two versions of each case of `advice.rs`, and prints their listings.

using InteractiveUtils: code_warntype

struct Thrown
    name::Symbol
end

function outcome(mod::Module, code::Expr)::Any
    try
        return Core.eval(mod, code)
    catch thrown
        return Thrown(nameof(typeof(thrown)))
    end
end

"`thrown` names the exception before the change. If it is empty, the results must be equal."
function judge(@nospecialize(before), @nospecialize(after), thrown::String)::Nothing
    is_right = isempty(thrown) ? isequal(before, after) : before === Thrown(Symbol(thrown))
    is_right &= !(after isa Thrown)
    return println("\nverdict ", is_right ? "right" : "$(repr(before)) became $(repr(after))")
end

function listing(mod::Module, form::Symbol, call::Expr)::Nothing
    type_of(x) = Meta.isexpr(x, :(::)) ? Core.eval(mod, x.args[1]) : Core.Typeof(Core.eval(mod, x))
    f, types = Core.eval(mod, call.args[1]), Tuple{map(type_of, call.args[2:end])...}
    open("$(nameof(mod)).txt", "w") do io
        form === :warntype ? code_warntype(io, f, types) : println(io, only(code_typed(f, types)))
    end
    return nothing
end
