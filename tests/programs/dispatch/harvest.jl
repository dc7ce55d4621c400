# Runs the installation's own tests of subtyping, noting each question that they put to Julia.

const SUBTYPINGS = Any[]
const INTERSECTIONS = Any[]

is_closed(T) = T isa Type && !Base.has_free_typevars(T)

function noting(operation, a, b)
    if is_closed(a) && is_closed(b) && operation === typeintersect
        push!(INTERSECTIONS, svec(a, b, typeintersect(a, b)))
    elseif is_closed(a) && is_closed(b)
        push!(SUBTYPINGS, svec(a, b, a <: b))
        operation === (==) && push!(SUBTYPINGS, svec(b, a, b <: a))
    end
    return operation(a, b)
end

rewritten(other) = other
function rewritten(code::Expr)
    # `<:` declares a bound in these, and asks nothing.
    code.head in (:where, :curly, :struct, :abstract, :primitive, :macro) && return code
    name = code.head in (:call, :macrocall) ? code.args[1] : nothing
    name === Symbol("@UnionAll") && return code
    name in Symbol.(("@test_broken", "@test_skip", "@test_throws")) && return nothing
    parts = map(rewritten, code.args)
    name === Symbol("@testintersect") && return :(try $noting($typeintersect, $(parts[3:4]...)) catch end)
    name === Symbol("@test") && return :(try $(parts[3]) catch end)
    name === Symbol("@testset") && return :(let; $(parts[end]) end)
    code.head === :(<:) && length(parts) == 2 && return :($noting($(<:), $(parts...)))
    if code.head === :call && length(parts) == 3 && !any(part -> Meta.isexpr(part, :...), parts)
        name in (:issub, :(==)) && return :($noting($(parts...)))
        name in (:typeintersect, :_type_intersect) && return :($noting($typeintersect, $(parts[2:3]...)))
    end
    code.head in (:function, :(=)) && return Expr(code.head, code.args[1], parts[2:end]...)
    return Expr(code.head, parts...)
end

module Suite
Base.Experimental.@compiler_options optimize=0 compile=min infer=no
end

"The distinct subtyping questions and the distinct intersections, each as `(a, b, answer)`."
function harvest()
    path = joinpath(Sys.BINDIR, Base.DATAROOTDIR, "julia", "test", "subtype.jl")
    for statement in Meta.parseall(read(path, String)).args
        # These ask about every pair of some simple types, which would drown out the hard cases.
        statement in (:(test_properties()), :(test_intersection_properties())) && continue
        try Core.eval(Suite, rewritten(statement)) catch end
    end
    return svec(svec(distinct(SUBTYPINGS)...), svec(distinct(INTERSECTIONS)...))
end
