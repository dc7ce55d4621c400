# Puts values, errors and the difference between two snapshots into words.

const LONGEST_SHOWN = 200

function printed(printer::Function, x::Any)::String
    text = try
        Base.invokelatest(sprint, printer, x; context = :limit => true)::String
    catch
        string("a ", typeof(x))
    end
    # What follows a blank line, such as a list of candidates, is left out.
    text = replace(first(split(text, "\n\n")), '\n' => ' ')
    return length(text) > LONGEST_SHOWN ? first(text, LONGEST_SHOWN) * "…" : text
end

shown(x::Any)::String = x === UNSET ? "undefined" : printed(show, x)
error_text(thrown::Any)::String = printed(showerror, thrown)

const EXCEPTION = "the exception"

"What a run returned or threw."
ending(entries::Vector{Entry})::Any = (x = entries[1].value) isa Header ? x.object : x

"The text of the error that a run ended with, if it did."
thrown_text(entries::Vector{Entry})::Union{String,Nothing} =
    entries[1].label === EXCEPTION ? error_text(ending(entries)) : nothing

function path(entries::Vector{Entry}, at::Int)::String
    steps = String[]
    while at > 0
        label, at = entries[at].label, entries[at].parent
        pushfirst!(steps, label isa Symbol ? ".$label" : label isa Int ? "[$label]" :
                          something(label, ""))
    end
    return join(length(steps) > 12 ? [steps[1:6]; "…"; steps[end-5:end]] : steps)
end

function shown(entries::Vector{Entry}, at::Int)::String
    x = entries[at].value
    x isa Repeat && return "the same object as " * path(entries, x.entry)
    x isa Header || return shown(x)
    x.size isa String && return x.size
    x.object isa Atom && return shown(x.object)
    return string(x.number > 0 ? "an existing " : ismutabletype(x.type) ? "a new " : "a ",
                  shown(x.type), x.size === nothing ? "" : " of size " * shown(x.size))
end

function explain(original::Vector{Entry}, ours::Vector{Entry}, at::Int, is_rough::Bool)::String
    root = at
    while original[root].parent > 0
        root = original[root].parent
    end
    theirs, own = thrown_text(original), thrown_text(ours)
    (root > 1 || theirs == own) && return contrast(original, ours, at, is_rough)
    deed(text::Any, entries::Vector{Entry})::String =
        text === nothing ? "returns " * shown(ending(entries)) : "throws `$text`"
    return "the original $(deed(theirs, original)), and the optimized code $(deed(own, ours))"
end

function explain(original::Vector{Entry}, fault::Fault)::String
    text = thrown_text(original)
    return text === nothing ? fault.message : "$(fault.message); the original throws `$text`"
end

function contrast(original::Vector{Entry}, ours::Vector{Entry}, at::Int, is_rough::Bool)::String
    place, x, y = path(original, at), original[at].value, ours[at].value
    if place != path(ours, at)
        return "the original has $place, $(shown(original, at)), where the optimized code has " *
               "$(path(ours, at)), $(shown(ours, at))"
    elseif x isa Block
        i = first_unlike(x, y, is_rough)
        place, x, y = "$place[$i]", shown(x.elements[i]), shown(y.elements[i])
    else
        x, y = shown(original, at), shown(ours, at)
    end
    return "$place is $x in the original and $y in the optimized code"
end
