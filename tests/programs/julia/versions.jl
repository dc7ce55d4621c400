# Feeds the server what Julia 1.11 and 1.13 would, by their source.

statement(x) = (S.Rlyeh.put_statement(x, Any[x]); said())
foreign(target) = statement(Expr(:foreigncall, target, Cint, Core.svec(Cint), 0,
                                 QuoteNode((:ccall, 0x0002, false)), Core.SlotNumber(2)))
abs_call(name, operand, flags = 2) = " (foreigncall $name Core.Int32 (svec Core.Int32) $flags $operand _2)"
no_library = 2 | 1 << 15
library = GlobalRef(Main, :libm)

@same foreign(QuoteNode(:abs)) abs_call(":abs", ":abs", no_library)
@same foreign(Expr(:tuple, QuoteNode(:abs))) abs_call(":abs", ":abs", no_library)
@same foreign(Expr(:tuple, "abs")) abs_call(":abs", "\"abs", no_library)
@same haskey(S.LIBRARY_ENTRIES, :abs) false
@same foreign(Expr(:tuple, QuoteNode(:abs), library)) abs_call(":abs", ":abs")
@same S.LIBRARY_ENTRIES[:abs].args[2] library
@same foreign(Expr(:tuple, GlobalRef(Main, :name), library)) abs_call("nothing", "&Main.name")
@same foreign(Core.SSAValue(1)) abs_call("nothing", "%1")

@same statement(Expr(:(=), GlobalRef(Main, :g), Core.SSAValue(1))) " (call &Core.setglobal! @Main :g %1)"
@same statement(Expr(:meta, Symbol("thisfunction-original"), Core.SlotNumber(1))) " (marker :meta)"
@same statement(Expr(:cglobal, Expr(:tuple, "errno"), Core.SlotNumber(2))) " (unmodelled :cglobal _2)"
is_refused(x) = try statement(x); false catch; said(); true end
for x in Any[Core.UpsilonNode(1), Core.PhiCNode(Any[]), Expr(:call, sin, Expr(:novel, 1)),
             Expr(:foreigncall, Expr(:novel, :abs), Cint, Core.svec(), 0, QuoteNode(:ccall))]
    @same is_refused(x) true
end

module Eleven
const IR_FLAG_INBOUNDS, IR_FLAG_INLINE, IR_FLAG_NOINLINE, NUM_IR_FLAGS = 0x1, 0x2, 0x4, 14
@eval struct EffectsOverride; $(Main.S.ASSUMPTIONS...); end
end
module Shuffled
const IR_FLAG_INBOUNDS, IR_FLAG_INLINE, IR_FLAG_NOINLINE, NUM_IR_FLAGS = 0x4, 0x1, 0x2, 3
struct EffectsOverride; novel; nothrow; a; b; c; d; e; noub; end
end
# Bit 3 marks a block that throws, and bit 5 a consistent statement: neither is a promise.
@same S.statement_flags(1 | 1 << 3 | 1 << 5, Eleven) 1
@same S.statement_flags(4 | 1 << 14 | 1 << 24, Eleven) 4 | 1 << 3 | 1 << 13
@same S.statement_flags(4 | 0b11 << 3, Shuffled) 1 | 1 << 5

# The parser's one list for `(a, ).=b`, with the sentinel that starts it.
module Thirteen
const NON_TERMINAL_FLAG, PARENS_FLAG = 0x0080, 0x0100
end
node(kind, flags, bytes, below = 0) = (head = (; kind, flags), byte_span = bytes, node_span = below)
K(name) = convert(Base.JuliaSyntax.Kind, name)
@static VERSION < v"1.12-" || (K(name::String) = Base.JuliaSyntax.Kind(name))
output = [node(K("TOMBSTONE"), 0, 0), node(K("("), 1, 1), node(K("Identifier"), 0, 1),
          node(K(","), 1, 1), node(K("Whitespace"), 1, 1), node(K(")"), 1, 1),
          node("tuple", 0x380, 5, 5), node(K("="), 1, 2), node(K("Identifier"), 0, 1),
          node(".=", 0x80, 8, 8)]
S.put_nodes(S.split_output(output, Thirteen), 2, 8, 0)
@same said() " \"Identifier 0 1 2 0 \"tuple 96 0 5 1 \"Identifier 0 7 8 0 \".= 2 0 8 2"

# 1.13 counts from the entry after the first, and so has two of the number 1.
past(texts...) = (history = [(content = text,) for text in ("last week", texts...)], start_idx = 2)
@same S.typed_text(past("f(x) = x", "@rlyeh f(1)"), 1, 1) "f(x) = x"
@same S.typed_text(past("n = 1", "f(x) = x", "g() = 0"), 1, 2) "f(x) = x"
@same S.typed_text(past("n = 1", "f(x) = x", "g() = 0"), 2, 2) "g() = 0"
@same S.typed_text(past("f(x) = x"), 1, 1) "f(x) = x"
@same (try S.typed_text(past("f() = 0", "g() = 0"), 1, 1) catch; nothing end) nothing
@same S.typed_text((history = ["last week", "f() = 0", "f()"], start_idx = 1), 1, 2) "f() = 0"
