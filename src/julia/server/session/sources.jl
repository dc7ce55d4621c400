# The text of the user's methods.

"""
The path of the method's file, and how many lines further down the method is there than answers
say. Only Julia's own methods keep their old numbers when Revise has seen them move.
"""
function file_and_shift(method::Method)::Vector{Any}
    Rlyeh.is_task_body(method) && return Any[String(place_of(method)[1]), 0]
    file, line = Base.updated_methodloc(method)
    is_users(method.module) && return Any[file, 0]
    path = isabspath(file) ? file : something(Base.find_source_file(file), file)
    return Any[path, Int(line - method.line)]
end

"The number in the name of a file such as `REPL[3]`."
prompt_number(file::String)::Int = parse(Int, file[6:end-1])

"What was typed at the prompt that Julia calls this file."
function typed_lines(file::String)::Vector{String}
    past = Base.active_repl.interface.modes[1].hist
    latest = parentmodule(typeof(past)).repl_filename(Base.active_repl, past)
    return readlines(IOBuffer(typed_text(past, prompt_number(file), prompt_number(latest))))
end

answer_typed(request::Vector{Any})::Nothing = put_string(join(typed_lines(read_text(request[2])), "\n"))

"`latest` is the number of the history's last entry. From 1.13 on, an entry is more than its text."
function typed_text(past::Any, number::Int, latest::Int)::String
    at = length(past.history) - (latest - number)
    past.history[at] isa String && return past.history[at]
    text = past.history[at].content
    number == 1 && at == past.start_idx + 1 && at > 1 || return text
    # 1.13 gives the first two entries one number, so only a definition tells them apart.
    earlier = past.history[at-1].content
    is_earlier = has_definition(Meta.parseall(earlier))
    is_earlier != has_definition(Meta.parseall(text)) || error("two entries have this number")
    return is_earlier ? earlier : text
end

function has_definition(x::Any)::Bool
    x isa Expr || return false
    position_in(Any[:function, :macro, :struct, :->, :generator], x.head) > 0 && return true
    x.head === :(=) && Meta.isexpr(x.args[1], (:call, :where, :(::))) && return true
    return any(has_definition, x.args)
end

function source_lines(file::String)::Vector{String}
    startswith(file, "REPL[") && return typed_lines(file)
    isabspath(file) || error("there is no such file")
    loaded = lookup(LOADED_TEXTS, file)
    loaded isa Vector{String} && return loaded
    lines = readlines(loaded === nothing ? file : IOBuffer(loaded))
    loaded === nothing || store!(LOADED_TEXTS, file, lines)
    isempty(lines) || startswith(lines[1], "\ufeff") && (lines[1] = bytes(lines[1], 4, sizeof(lines[1])))
    return lines
end

first_line(method::Method)::Int = current_line(method, place_of(method)[2])

"The lines of the method's file, numbered as answers have them."
function method_lines(method::Method)::Vector{String}
    kept_lines(method) === nothing || return kept_lines(method)
    file, moved = file_and_shift(method)
    lines = source_lines(file)
    return moved == 0 ? lines : moved > 0 ? lines[moved+1:end] : vcat(fill("", -moved), lines)
end

"How many lines are tried first for one expression, so that it does not cost the rest of its file."
const FIRST_WINDOW = 64

joined(lines::Vector{String}, first::Int, last::Int)::String = join(lines[first:min(last, end)], "\n")

"The expression that starts on the line `first` and reaches `last`, the byte after it, and the text."
function parse_from(lines::Vector{String}, first::Int, last::Int)::Vector{Any}
    window = FIRST_WINDOW
    while true
        text = joined(lines, first, last + window)
        parsed = Meta.parse(text, 1; raise = false)
        Meta.isexpr(parsed[1], :incomplete) && last + window < length(lines) ||
            return Any[parsed[1], parsed[2], text]
        window *= 4
    end
end

"The number of the method's first line, then its lines."
function answer_source(request::Vector{Any})::Nothing
    method = read_method(request[2])
    is_users(method.module) || error("the method is not the user's")
    first, lines = first_line(method), method_lines(method)
    put(" ", first)
    for i in first:min(last_line(method, lines), length(lines))
        put_string(lines[i])
    end
end

"""
Where the expression that starts on the method's first line ends. A closure's line may start no
expression, and then its last statement has to do.
"""
function last_line(method::Method, lines::Vector{String})::Int
    last = first = first_line(method)
    if isdefined(method, :source)
        code = Base.uncompressed_ir(method)::Core.CodeInfo
        for i in 1:length(code.code)
            last = max(last, current_line(method, line_of(method, code, i)))
        end
    end
    parsed = parse_from(lines, first, last)
    (Meta.isexpr(parsed[1], :error) || Meta.isexpr(parsed[1], :incomplete)) && return last
    ending = first + count("\n", bytes(parsed[3], 1, parsed[2] - 2))
    # The parser of Julia 1.10 reads on through blank lines and comments.
    while ending > last && occursin(r"^\s*(#|$)", lines[ending])
        ending -= 1
    end
    return max(ending, last)
end
