# Follows a method's lines through edits. Its code keeps the numbers that it was defined with, and
# Revise leaves alone a method that has only moved, or has only gained a comment.

"A method's file as it was when we first saw the method, and the line at which it started."
struct FirstSeen
    lines::Vector{String}
    start::Int
end

"Where a method's lines are now. A line moves by `shift`, unless `moves` says otherwise."
struct LineMap
    shift::Int
    moves::IdDict{Any,Any}
    "The lines to show, if the file no longer holds the method."
    kept::Union{Vector{String},Nothing}
end

const FIRST_SEEN = IdDict()
"These two hold only what was asked for since the latest reload."
const LINE_MAPS = IdDict()
const REACHED = IdDict()

Rlyeh.line_now(method::Method, line::Int)::Int =
    is_users(method.module) ? Rlyeh.lazily(reach!)(method, line)::Int : line

function reach!(method::Method, line::Int)::Int
    store!(REACHED, method, true)
    return current_line(method, line)
end

function current_line(method::Method, line::Int)::Int
    mapping = line_map(method)
    (mapping === nothing || line <= 0) && return line
    return get(mapping.moves, line, line + mapping.shift)
end

kept_lines(method::Method)::Any =
    (mapping = line_map(method)) === nothing ? nothing : mapping.kept

"`nothing` for a method whose file is not one that the user edits."
function line_map(method::Method)::Any
    haskey(LINE_MAPS, method) && return LINE_MAPS[method]
    file = String(method.file)
    is_followed = is_users(method.module) && is_editable(file)
    return store!(LINE_MAPS, method, is_followed ? map_lines(method, lines_on_disk(file)) : nothing)
end

function is_editable(file::String)::Bool
    for depot in DEPOT_PATH
        startswith(file, joinpath(depot, "packages", "")) && return false
    end
    return isabspath(file) && isfile(file)
end

"A file is read once for each reload, so that all answers agree."
function lines_on_disk(file::String)::Vector{String}
    haskey(LOADED_TEXTS, file) || store!(LOADED_TEXTS, file, read(file, String))
    return source_lines(file)
end

function map_lines(method::Method, lines::Vector{String})::LineMap
    defined, revised = Int(method.line), Int(Base.updated_methodloc(method)[2])
    seen = lookup(FIRST_SEEN, method)
    seen === nothing && (seen = store!(FIRST_SEEN, method, FirstSeen(lines, revised)))
    unmoved = LineMap(seen.start - defined, IdDict(), nothing)
    (seen.lines == lines || !(1 <= seen.start <= length(seen.lines))) && return unmoved

    # Try the line that Revise names, then the nearest lines that equal the method's old heading.
    old, heading = expression_at(seen.lines, seen.start), strip(seen.lines[seen.start])
    for step in 0:2*max(revised, length(lines))
        start = revised + (isodd(step) ? (step + 1) ÷ 2 : -step ÷ 2)
        1 <= start <= length(lines) && (step == 0 || strip(lines[start]) == heading) || continue
        offsets, moves = IdDict(), IdDict()
        is_same_code(old, expression_at(lines, start), offsets) || continue
        for from in keys(offsets)
            store!(moves, defined + from - 1, start + offsets[from] - 1)
        end
        return LineMap(start - defined, moves, nothing)
    end
    return LineMap(unmoved.shift, unmoved.moves, seen.lines)
end

"The expression that starts on a line or, if none does, the line's text."
function expression_at(lines::Vector{String}, start::Int)::Any
    x = parse_from(lines, start, start)[1]
    return is_head(x, :error) || is_head(x, :incomplete) ? String(strip(lines[start])) : x
end

"Whether two expressions differ only in their lines. Fills `lines` with where those of `a` went."
function is_same_code(a::Any, b::Any, lines::IdDict{Any,Any} = IdDict())::Bool
    typeof(a) === typeof(b) || return false
    a isa LineNumberNode && (store!(lines, a.line, b.line); return true)
    a isa QuoteNode && return is_same_code(a.value, b.value, lines)
    a isa Expr || return isequal(a, b)
    a.head === b.head && length(a.args) == length(b.args) || return false
    for i in 1:length(a.args)
        is_same_code(a.args[i], b.args[i], lines) || return false
    end
    return true
end
