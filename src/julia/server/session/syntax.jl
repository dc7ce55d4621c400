# The source around a method with its syntax tree. The tree is read off the parser's flat output,
# since building Julia's own tree of it would first have to be compiled.

const Parser = Base.JuliaSyntax

const DEFINING_KINDS = Any["function", "macro", "=", "->", "do", "generator", "struct"]

is_kept(head::Any)::Bool = head.flags & Parser.TRIVIA_FLAG == 0 && string(head.kind) != "TOMBSTONE"

"The first line's number, the text, then each node after its children."
function answer_syntax(request::Vector{Any})::Nothing
    method = read_method(request[2])
    lines, line = method_lines(method), first_line(method)
    # An unindented line starts a statement, which spares parsing the rest of the file.
    is_outermost = !isspace(lines[line][1])
    skipped = is_outermost ? line - 1 : 0
    text, stream, window = "", nothing, is_outermost ? FIRST_WINDOW : length(lines)
    while true
        text = joined(lines, skipped + 1, skipped + window)
        stream = Parser.ParseStream(text)
        Parser.parse!(stream; rule = is_outermost ? :statement : :all)
        Parser.any_error(stream) && skipped + window < length(lines) || break
        window *= 4
    end
    hasfield(Parser.ParseStream, :output) && (stream = split_output(stream.output))

    from = sizeof(join(lines[skipped+1:line-1], "\n")) + (line > skipped + 1)
    first, last = defining_tokens(stream, from, from + sizeof(lines[line]))
    if first <= last
        from = line_start(text, start_of(stream, first, last))
    end
    to = first <= last ? end_of(stream, last) : from
    while to < sizeof(text) && codeunit(text, to + 1) != 0x0a
        to += 1
    end
    put(" ", skipped + 1 + count("\n", bytes(text, 1, from)))
    put_string(bytes(text, from + 1, to))
    return put_nodes(stream, first, last, from)
end

function line_start(text::String, at::Int)::Int
    while at > 0 && codeunit(text, at) != 0x0a
        at -= 1
    end
    return at
end

"How many bytes there are up to the end of a token."
end_of(stream::Any, token::Int)::Int = Int(stream.tokens[token].next_byte) - 1

"How many bytes there are before the first of some tokens that is no space or comment."
function start_of(stream::Any, first::Int, last::Int)::Int
    while first <= last && Parser.is_whitespace(stream.tokens[first].head.kind)
        first += 1
    end
    return end_of(stream, first - 1)
end

"The tokens of all the definitions that overlap some bytes."
function defining_tokens(stream::Any, from::Int, to::Int)::Vector{Int}
    span = Int[typemax(Int), 0]
    for range in stream.ranges
        first, last = Int(range.first_token), Int(range.last_token)
        end_of(stream, last) > from && end_of(stream, first - 1) < to || continue
        position_in(DEFINING_KINDS, string(range.head.kind)) > 0 || continue
        start_of(stream, first, last) < to && (span = Int[min(span[1], first), max(span[2], last)])
    end
    return span
end

function put_nodes(stream::Any, first::Int, last::Int, offset::Int)::Nothing
    # The first token of each node that has no parent yet.
    orphans = Int[]
    next = first
    for range in stream.ranges
        from, to = Int(range.first_token), Int(range.last_token)
        first <= from && to <= last && is_kept(range.head) || continue
        while next <= to
            head = stream.tokens[next].head
            is_kept(head) && (put_node(stream, head, next, next, offset, 0); push!(orphans, next))
            next += 1
        end
        children = 0
        while !isempty(orphans) && orphans[end] >= from
            pop!(orphans)
            children += 1
        end
        put_node(stream, range.head, from, to, offset, children)
        push!(orphans, from)
    end
    return nothing
end

function put_node(stream::Any, head::Any, from::Int, to::Int, offset::Int, children::Int)::Nothing
    put_string(string(head.kind))
    put(" ", Int(head.flags))
    put(" ", start_of(stream, from, to) - offset)
    put(" ", end_of(stream, to) - offset)
    return put(" ", children)
end
