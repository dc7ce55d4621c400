# `check` as an assertion of `Test`.

import Test

"""
    @test_rlyeh f(x; key=1)
    @test_rlyeh f(x) allocations=true
    @test_rlyeh f(x) broken=true
    @test_rlyeh MyPackage

Tests that `rlyeh check` finds nothing in a call, or in any method of a module. The arguments are
evaluated, and the call is not run. It takes the expressions that [`@rlyeh`](@ref) takes.

Options stand before the call or after it. `broken` and `skip` work as they do for `@test`, and
the others are those of `check`, with `_` in place of `-`.
"""
macro test_rlyeh(expressions::Any...)
    subjects = filter(!is_option, expressions)
    length(subjects) == 1 ||
        throw(ArgumentError("@test_rlyeh takes one call or module, and options such as `broken=true`"))
    settings, options = Dict{Symbol,Any}(:skip => false, :broken => false), Any[]
    for option in filter(is_option, expressions)
        name, value = option.args[1], esc(option.args[2])
        haskey(settings, name) ? settings[name] = value : push!(options, :(Pair{Symbol,Any}($(QuoteNode(name)), $value)))
    end
    written, source = QuoteNode(subjects[1]), QuoteNode(__source__)
    outcome = :(outcome($(subject_code(__module__, subjects[1])), Any[$(options...)], $source))
    # The code is built without lines of ours, so that a stack shows only the test's.
    attempt = Expr(:try, outcome, :thrown, :(threw(thrown, $source)))
    skipping = :(Test.record(Test.get_testset(), Test.Broken(:skipped, $written)))
    testing = Expr(:block, :(local result = $attempt), :(recorder(result, $(settings[:broken]))(result, $written)))
    return Expr(:if, settings[:skip], skipping, testing)
end

"Code that gives a module, or the signature of a call."
function subject_code(caller::Module, x::Any)::Any
    x isa Expr || return :(whole($(esc(x))))
    Meta.isexpr(x, :.) && x.args[2] isa QuoteNode && return :(member($(esc(x.args[1])), $(x.args[2])))
    return signature_code(caller, x)
end

whole(@nospecialize(x::Any))::Module =
    x isa Module ? x : throw(RlyehError("name a module or write a call, such as `f(1.0)`; this is a $(typeof(x))"))

"`A.B` is a module, and `point.x` a call of `getproperty`."
member(@nospecialize(parent::Any), name::Symbol)::Union{Type,Module} =
    parent isa Module ? whole(getglobal(parent, name)) : Tuple{typeof(getproperty),Core.Typeof(parent),Symbol}

function outcome(@nospecialize(subject::Union{Type,Module}), options::Vector{Any}, source::LineNumberNode)::Test.Returned
    text, is_clean = check(subject, flags(options), false)
    return Test.Returned(is_clean, is_clean ? nothing : replace(rstrip(text), r"\n(?=.)" => "\n    "), source)
end

function threw(@nospecialize(thrown::Any), source::LineNumberNode)::Test.Threw
    thrown isa InterruptException && throw(thrown)
    # Where in this package rlyeh's refusal arrived says nothing to the user.
    stack = thrown isa RlyehError ? Any[(exception = thrown, backtrace = empty(backtrace()))] : current_exceptions()
    return Test.Threw(thrown, collect(Any, stack), source)
end

"`broken` excuses findings. It must not hide that nothing was checked."
function recorder(result::Test.ExecutionResult, is_broken::Bool)::Function
    is_unchecked = result isa Test.Threw && result.exception isa RlyehError
    return is_broken && !is_unchecked ? Test.do_broken_test : Test.do_test
end
