# Runs the definitions in the inference tests that come with Julia, and records each call whose
# return type they ask for. Their assertions are not run: Julia's own answer is what we must match.
using Test, InteractiveUtils

const Compiler = Core.Compiler
const ASKED = Any[]
const QUERIES = (:return_types, :infer_return_type)

function record(f, types = Base.default_tt(f); interp = nothing, options...)
    interp === nothing && !(f isa Core.Builtin) && push!(ASKED, Base.signature_type(f, types))
    return Any[Any]
end

is_query(name) = name in QUERIES || (Meta.isexpr(name, :.) && name.args[end] in QuoteNode.(QUERIES))
has_query(x) = is_query(x) || (x isa Expr && any(has_query, x.args))
macro_name(x) = Meta.isexpr(x, :macrocall) ? string(x.args[1]) : ""

function rewrite(x)
    is_query(x) && return record
    x isa Expr || return x
    name = macro_name(x)
    name == "@newinterp" && return nothing
    name == "@testset" && return Expr(:let, Expr(:block), rewrite(x.args[end]))
    startswith(name, "@test") && return has_query(x) ? :(try $(rewrite(x.args[end])) catch end) : nothing
    return Expr(x.head, map(rewrite, x.args)...)
end

# The tests of the compiler's own parts build interpreters, which is slow and asks nothing of ours.
is_skipped(x) = x in (:include, :code_typed1, :code_ircode, :irinterp, :AbstractInterpreter) ||
    (x isa QuoteNode && is_skipped(x.value)) || (x isa Expr && any(is_skipped, x.args))

let path = joinpath(Sys.BINDIR, "..", "share", "julia", "Compiler", "test", "inference.jl")
    sandbox = Core.eval(Main, :(module Harvested
        using Test, InteractiveUtils
        using Core: Const, PartialStruct
        const Compiler = Core.Compiler
    end))
    for part in Meta.parseall(read(path, String); filename = "inference.jl").args
        for statement in (Meta.isexpr(part, :module) ? part.args[end].args : [part])
            is_skipped(statement) || try
                Core.eval(sandbox, rewrite(statement))
            catch
            end
        end
    end
end

const SIGNATURES = Core.svec(unique(objectid, ASKED)...)
