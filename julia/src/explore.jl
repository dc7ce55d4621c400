# Starts the explorer, and serves it until it is left.

"""
    @rlyeh f(x)
    @rlyeh layers="all" f(x; key=1)

Evaluates the arguments, and explores the call for their types without running it. It takes the
expressions that `@code_typed` takes, and the options of [`rlyeh`](@ref).
"""
macro rlyeh(expressions::Any...)
    !isempty(expressions) && all(is_option, expressions[1:end-1]) ||
        throw(ArgumentError("@rlyeh takes options such as `layers=\"all\"`, and then one call"))
    options = [Expr(:kw, x.args[1], esc(x.args[2])) for x in expressions[1:end-1]]
    return :(rlyeh($(signature_code(__module__, expressions[end])); $(options...)))
end

"""
    rlyeh(f, Tuple{Int}; options...)
    rlyeh(f, (Int,); options...)
    rlyeh(Tuple{typeof(f), Int}; options...)

Explores the call of `f` on arguments of these types, which can be left out if it has one method.
The options are those of the command line, such as `layers="+alias"`, `theme="light"` and
`no_reference=true`.
"""
function rlyeh(@nospecialize(f::Any), @nospecialize(types::Any = Base.default_tt(f)); options...)::Nothing
    return rlyeh(Base.signature_type(f, types); options...)
end

function rlyeh(@nospecialize(signature::Type{<:Tuple}); options...)::Nothing
    given = [option for option in options if option.second !== false]
    child = Child(`$(program()) --repl $(flags(given))`)
    try
        server = receive_server(child)
        # What the user's code prints would land on the explorer's screen.
        server === nothing || redirect_stdio(stdout = devnull, stderr = devnull) do
            call_server(server, :attach, socket(child), signature)
        end
    catch thrown
        thrown isa InterruptException || is_broken_channel(thrown) || rethrow()
    finally
        # The prompt must wait until the explorer has given the terminal back.
        stop(child)
    end
    return nothing
end
