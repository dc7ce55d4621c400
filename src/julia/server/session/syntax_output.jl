# From Julia 1.13 on, the parser has one list of nodes, each after its children. This gives it the
# layout and the flags of the earlier versions, which have the tokens and the ranges apart.

struct Head
    kind::Any
    flags::Int
end

struct Token
    head::Head
    next_byte::Int
end

struct TokenRange
    head::Head
    first_token::Int
    last_token::Int
end

struct SplitOutput
    tokens::Vector{Any}
    ranges::Vector{Any}
end

function split_output(output::Vector, parser::Module = Parser)::SplitOutput
    tokens, ranges, next_byte = Any[], Any[], 1
    # For each node, how many tokens come before it.
    counts = Any[]
    for i in 1:length(output)
        node = output[i]
        add!(counts, length(tokens))
        head = Head(node.head.kind, earlier_flags(node.head, parser))
        if Int(node.head.flags) & Int(parser.NON_TERMINAL_FLAG) == 0
            add!(tokens, Token(head, next_byte += Int(node.byte_span)))
        else
            add!(ranges, TokenRange(head, counts[i-Int(node.node_span)] + 1, length(tokens)))
        end
    end
    return SplitOutput(tokens, ranges)
end

"The two flags whose meaning goes by the kind have moved up, and a dot is now part of the kind."
function earlier_flags(head::Any, parser::Module)::Int
    flags, parentheses = Int(head.flags), Int(parser.PARENS_FLAG)
    is_dotted = position_in(Any[".=", ".op=", ".&&", ".||"], string(head.kind)) > 0
    return flags & 31 + (is_dotted ? 2 : 0) + 32 * (flags ÷ parentheses & 3)
end
