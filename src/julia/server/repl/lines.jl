# Follows a method's lines through edits. Its code keeps the numbers that it was defined with, and
# Revise leaves alone a method that has only moved, or has only gained a comment.

"A method's file when we first met the method, and the line at which it then stood."
struct Sighting
    lines::Vector{String}
    start::Int
end

"Where a method stands now: a line moves by `shift`, unless `moves` says otherwise."
struct Placement
    shift::Int
    moves::IdDict{Any,Any}
    "The lines to show, if the file no longer holds the method."
    kept::Union{Vector{String},Nothing}
end

const SIGHTINGS = IdDict()
"These two hold only what was asked for since the latest reload."
const PLACEMENTS = IdDict()
const REACHED = IdDict()

Rlyeh.line_now(method::Method, line::Int)::Int =
    is_users(method.module) ? Rlyeh.lazily(reach!)(method, line)::Int : line

function reach!(method::Method, line::Int)::Int
    store!(REACHED, method, true)
    return current_line(method, line)
end

function current_line(method::Method, line::Int)::Int
    place = placement(method)
    (place === nothing || line <= 0) && return line
    return get(place.moves, line, line + place.shift)
end

kept_lines(method::Method)::Any = (place = placement(method)) === nothing ? nothing : place.kept

"`nothing` for a method whose file is not one that the user edits."
function placement(method::Method)::Any
    haskey(PLACEMENTS, method) && return PLACEMENTS[method]
    file = String(method.file)
    is_followed = is_users(method.module) && is_editable(file)
    return store!(PLACEMENTS, method, is_followed ? place(method, lines_on_disk(file)) : nothing)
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

function place(method::Method, lines::Vector{String})::Placement
    defined, revised = Int(method.line), Int(Base.updated_methodloc(method)[2])
    seen = lookup(SIGHTINGS, method)
    seen === nothing && (seen = store!(SIGHTINGS, method, Sighting(lines, revised)))
    unmoved = Placement(seen.start - defined, IdDict(), nothing)
    (seen.lines == lines || !(1 <= seen.start <= length(seen.lines))) && return unmoved

    # The line that Revise names comes first, then those that read as the method's did, by nearness.
    old, heading = expression_at(seen.lines, seen.start), strip(seen.lines[seen.start])
    for step in 0:2*max(revised, length(lines))
        start = revised + (isodd(step) ? (step + 1) ÷ 2 : -step ÷ 2)
        1 <= start <= length(lines) && (step == 0 || strip(lines[start]) == heading) || continue
        offsets, moves = IdDict(), IdDict()
        is_same_code(old, expression_at(lines, start), offsets) || continue
        for from in keys(offsets)
            store!(moves, defined + from - 1, start + offsets[from] - 1)
        end
        return Placement(start - defined, moves, nothing)
    end
    return Placement(unmoved.shift, unmoved.moves, seen.lines)
end

"The expression that starts on a line or, if none does, the line's text."
function expression_at(lines::Vector{String}, start::Int)::Any
    x = parse_from(lines, start, start)[1]
    return is_head(x, :error) || is_head(x, :incomplete) ? String(strip(lines[start])) : x
end

"Whether two expressions differ only in their lines. `lines` gains those of `b` by those of `a`."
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
