use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::terms::Terms;
use super::*;
use crate::ir::{
    Body, Builtin, Intrinsic, Node, Op, Operand, Primitive, Slot, SlotInfo, Statement,
};
use crate::listing::{Quoter, Reads};
use crate::types::{Module, Ty, Value};
use crate::world::World;

fn world() -> World {
    World::new(Rc::new(PastedFacts::new().unwrap()))
}

/// Each listing's rows, as `number block text::type`.
fn rows(text: &str) -> Vec<Vec<String>> {
    let world = world();
    let describe = |printed: &Printed| {
        let listing = AnnotatedBody::read(printed, &world);
        let row = |(row, entry): (&printed::Row, &Entry)| {
            let ty = entry.ty.as_ref().map_or(String::new(), |ty| format!("::{}", ty.text));
            format!("{} {} {}{ty}", row.number, row.block, entry.text)
        };
        printed.rows.iter().zip(&listing.entries).map(row).collect()
    };
    find(text).unwrap().iter().map(describe).collect()
}

fn refusal(text: &str) -> String {
    find(text).unwrap_err().to_string()
}

const PLAIN: &str = "CodeInfo(
1 ─ %1 = Base.slt_int(0, n)::Bool
└──      goto #3 if not %1
2 ─ %3 = invoke Main.spread(n::Int64, \"a ) │ b\"::String)::Tuple{Int64, Float64}
└──      return %3
3 ─      return nothing
) => Union{Nothing, Tuple{Int64, Float64}}";

#[test]
fn what_surrounds_a_listing_changes_nothing() {
    let expected = rows(PLAIN);
    assert_eq!(expected[0][1], "2 1 goto #3 if not %1");
    let prefixed =
        |prefix: &str| PLAIN.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>();
    let prefixes = [
        "> > ",
        "\t",
        "# ",
        "#> ",
        "// ",
        "| ",
        "    12\t",
        "12:",
        "#",
        "\u{200b}",
        "\u{feff}",
        "web-1  | ",
        "07:08:09 ",
        "07:08:09\t",
        "+",
        "- ",
        "│ ",
        "\u{a0}\u{a0}",
        "      From worker 2:\t",
        "2024-05-06T07:08:09.123Z ",
    ];
    let others = [
        PLAIN.replace('\n', "\r"),
        PLAIN.replace('\n', "\n\n"),
        PLAIN.replace(" ─ ", "\t─\t"),
        PLAIN.replace("::", "\x1b[36m::").replace('\n', "\x1b[39m\r\n"),
        PLAIN.replace("::", "[36m::").replace('\n', "[39m\n"),
        PLAIN.replace("::Tuple{Int64, ", "::Tuple{Int64,\n"),
        PLAIN.replace("String)::Tuple", "String)::Tup\nle"),
        PLAIN.replace(" ─ ", " - ").replace("└──", "+--"),
        format!("│ a │ b │\n│ 1 │ 2 │\nSee:\n```julia\n{PLAIN}```\n└── notes.txt\n"),
    ];
    for text in prefixes.map(prefixed).iter().chain(&others) {
        assert_eq!(rows(text), expected, "{text}");
        assert_eq!(
            find(text).unwrap()[0].returns.as_deref(),
            Some("Union{Nothing, Tuple{Int64, Float64}}")
        );
    }
}

#[test]
fn a_fence_may_share_a_line_with_the_listing() {
    let body = "1 ─ %1 = f()::Int64\n│   @ a.jl:2 within `f'\n│   %2 = g(`ls`, '`')::Any\n└──      return %1";
    let fences = [
        ("```", "```"),
        ("> ```julia ", "``` Any idea?"),
        ("I get `", "`"),
        ("\"\"\"", "\"\"\""),
        ("#= ", " =#"),
        ("<pre><code>", "</code></pre>"),
        ("<pre>", "</pre>"),
        ("[code]", "[/code]"),
    ];
    let returns = |text: &str| find(text).unwrap()[0].returns.clone();
    for listing in [body, &format!("Body::Int64\n{body}"), PLAIN] {
        for (open, close) in fences {
            let text = format!("{open}{listing}{close}\n");
            assert_eq!((rows(&text), returns(&text)), (rows(listing), returns(listing)), "{text}");
        }
    }
    let wrapped = "1 ─ %1 = Main.run(`ls\n-l`)::Any  \n│   %2 = f(%1)::Any # don`t\n└── return %2";
    assert_eq!(rows(wrapped).iter().map(Vec::len).collect::<Vec<_>>(), [3]);
}

#[test]
fn what_only_looks_like_a_mark_stays() {
    let wrapped = "1 ─ %1 = Main.f(\n1:10)::Int64\n└──      return %1";
    assert_eq!(rows(wrapped)[0][0], "1 1 Main.f(1:10)::Int64");
    let numbered: String = wrapped.lines().zip(9..).map(|(it, n)| format!("{n}:{it}\n")).collect();
    assert_eq!(rows(&numbered), rows(wrapped));

    let closure = "Arguments\n  #self#::Any\nLocals\n  #1::Any\nBody::Int64\n1 ─      return 1";
    for text in [closure.replace("\n  ", "\n"), format!("#{}", closure.replace('\n', "\n#"))] {
        let [printed] = &find(&text).unwrap()[..] else { panic!() };
        let variables: Vec<_> = printed.variables.iter().map(|it| &*it.text).collect();
        assert_eq!(variables, ["#self#::Any", "#1::Any"]);
    }
}

#[test]
fn a_quoted_expression_in_a_log_or_a_comment_is_one_statement() {
    let plain = "1 ─ %1 = $(QuoteNode(quote\n    x + 1\nend))\n└──      return %1";
    assert_eq!(rows(plain)[0].len(), 2);
    assert_eq!(rows(&format!("┌ Info: ir\n│ {}", plain.replace('\n', "\n│ "))), rows(plain));
    assert_eq!(rows(&format!("#{}", plain.replace('\n', "\n#"))), rows(plain));
}

#[test]
fn prose_that_starts_like_a_heading_is_prose() {
    let text = "Body::Int64\n1 ─      return 1\n...and that is all it prints\n=> no calls\nBody::Any was red\n";
    let [printed] = &find(text).unwrap()[..] else { panic!() };
    assert_eq!(printed.returns.as_deref(), Some("Int64"));
    assert!(!AnnotatedBody::read(printed, &world()).is_fragment);
}

#[test]
fn a_sentence_with_an_operator_in_it_is_no_call() {
    let world = world();
    for (row, is_opaque) in [
        ("and so on in the same way", true),
        ("many more lines - all alike", true),
        ("(the slow part — why?)", true),
        ("the %1 widget ✅ ✅", true),
        ("%1 in xs", false),
        ("%1 isa Vector{T} where T", false),
        ("%1 * \"two words\"", false),
        ("odd name + 1", false),
        ("%2 = other name + 1", false),
        ("(%1 * some shown object)::Any", false),
    ] {
        let text = format!("1 ─ %1 = (odd name = 1)\n│        {row}\n└──      return %1\n");
        let listing = AnnotatedBody::read(&find(&text).unwrap()[0], &world);
        assert_eq!(listing.entries[1].is_opaque, is_opaque, "{row}");
    }
}

#[test]
fn a_margin_is_no_part_of_a_statement() {
    let expected =
        [["1 1 (Base.neg_int)(x)::Int64", "2 1 (Core.tuple)(%1)::Tuple{Int64}", "3 1 return %2"]];
    let overwritten = "4 1 ─ %1 = (Base.neg_int)(x)::Int64gate\n  │   %2 = (Core.tuple)(%1)::Tuple{Int64}ple\n  └──      return %2     │\n";
    let misplaced = "│╻  -4 1 ─ %1 = (Base.neg_int)(x)::Int64\n││╻ pack  │   %2 = (Core.tuple)(%1)::Tuple{Int64}\n│  5 └──      return %2\n";
    assert_eq!(rows(overwritten), expected);
    assert_eq!(rows(misplaced), expected);
}

fn first(text: &str) -> AnnotatedBody {
    AnnotatedBody::read(&find(text).unwrap()[0], &world())
}

#[test]
fn a_margin_is_told_from_the_type_that_it_is_stuck_to() {
    // The margin's names start where the second row's type is some letters in.
    let read = |ty: &str| {
        let text = format!(
            "1 ─ %1 = Main.f(x)::Vector{{Cell}}   ││╻  norm\n\
             │   %2 = Base.arrayref(true, %1, 1)::{ty}\n└──      return %2"
        );
        let entry = first(&text).entries.remove(1);
        (entry.ty.unwrap().text.clone(), entry.remarks.concat().contains("unclear"))
    };
    for (printed, ty) in [
        ("ComplexF32etindex", "ComplexF32"),
        ("UInt8_sum#737", "UInt8"),
        ("Int64UnitRange", "Int64"),
        ("Float64acro expansion", "Float64"),
        ("Symbolerty", "Symbol"),
        ("Stringorm", "String"),
        ("Cellndex!", "Cell"),
        ("Cell==", "Cell"),
        ("Tuple{Int64}<=", "Tuple{Int64}"),
        ("var\"#1#2\"map", "var\"#1#2\""),
        ("Base.LazyStringyString", "Base.LazyString"),
        ("Vector{T} where Tterate", "Vector{T} where T"),
        ("Cell", "Cell"),
        ("ComplexF64", "ComplexF64"),
    ] {
        assert_eq!(read(printed), (ty.to_owned(), false), "{printed}");
    }
    for printed in ["Pointindex", "Charge", "Float64x2"] {
        assert_eq!(read(printed), (printed.to_owned(), true));
    }
    assert_eq!(rows("1 ─ %1 = f()::Float32etindex")[0], ["1 1 f()::Float32"]);
    let is_unclear =
        |ty| first(&format!("1 ─ %1 = f()::{ty}")).entries[0].remarks[0].contains("unclear");
    assert!(is_unclear("Pointetindex") && !is_unclear("SetProperty"));
    assert_eq!(rows("1 ─ %1 = f()::Boolean")[0], ["1 1 f()::Boolean"]);
    let untyped = "1 ─ %1 = π (x, Int64)terate\n└──      return %1  │";
    assert_eq!(rows(untyped)[0][0], "1 1 π (x, Int64)::Int64");
}

#[test]
fn a_statement_stays_one_when_its_call_is_left_out() {
    for (row, elision, ty) in [
        ("%2 = (...)::Int64", Elision::Operation, Some("Int64")),
        ("%2 = ...::Any", Elision::Operation, Some("Any")),
        ("%2 = …", Elision::Operation, None),
        ("%2 = [snip]::Bool", Elision::Operation, Some("Bool")),
        ("%2 = ...(%1)::Bool", Elision::Operation, Some("Bool")),
        ("     (...)::Float64", Elision::Operation, Some("Float64")),
        ("     (y = ...)::Int64", Elision::Operation, Some("Int64")),
        ("%2 = Main.f(%1, …)::Int64", Elision::Operands, Some("Int64")),
        ("%2 = invoke Main.f(...)::Int64", Elision::Operands, Some("Int64")),
        ("%2 = φ (#1 => %1, ...)::Int64", Elision::Operands, Some("Int64")),
        ("%2 = Main.f(%1)::...", Elision::Nothing, None),
        ("%2 = Main.f(\"...\", [1, …], rest...)::Int64", Elision::Nothing, Some("Int64")),
        ("%2 = skipped::Int64", Elision::Nothing, Some("Int64")),
    ] {
        let listing = first(&format!("1 ─ %1 = g()::Int64\n│   {row}\n└──      return skipped"));
        let [_, entry, _] = &listing.entries[..] else { panic!("{row}") };
        let found = (entry.elision, entry.ty.as_ref().map(|ty| &*ty.text), entry.is_opaque);
        assert_eq!((found, listing.is_fragment), ((elision, ty, false), false), "{row}");
    }
}

#[test]
fn an_entry_says_where_its_text_names_something() {
    use Reference::{Edge, Jump, Value, Variable};
    use Target::{Block, Statement};
    let (alpha, odd) = (Variable(Slot(0)), Variable(Slot(1)));
    for (row, expected) in [
        ("(α = Main.h(α, %1))::Any", &[("α", alpha), ("α", alpha), ("%1", Value(1))][..]),
        ("odd name = α", &[("odd name", odd), ("α", alpha)]),
        (r#"Main.g("α \" %1", '"', :α, Main.α, %10)"#, &[("%10", Value(10))]),
        ("goto #3 if not %1", &[("#3", Jump(Block(3))), ("%1", Value(1))]),
        ("goto 2", &[("2", Jump(Statement(2)))]),
        ("enter catch %5", &[("%5", Jump(Statement(5)))]),
        ("$(Expr(:enter, #3))", &[("#3", Jump(Block(3)))]),
        (
            "φ (#1 => 1, %2 => α)",
            &[("#1", Edge(Block(1))), ("%2", Edge(Statement(2))), ("α", alpha)],
        ),
        ("(%1 => 2)::Any", &[("%1", Value(1))]),
        ("Core.Const(:(goto %4 if not α))", &[("%4", Jump(Statement(4))), ("α", alpha)]),
        ("α = what is %1 here", &[("α", alpha), ("%1", Value(1))]),
    ] {
        let entry = &first(&format!("1 ─ %1 = (α = 1)\n│        {row}")).entries[1];
        let found: Vec<_> =
            entry.references.iter().map(|(range, it)| (&entry.text[range.clone()], *it)).collect();
        assert_eq!(found, expected, "{row}");
    }
}

#[test]
fn the_last_label_says_whether_a_call_is_of_a_builtin() {
    let world = world();
    for (labels, is_builtin) in [("builtin", true), ("dynamic builtin", true), ("dynamic", false)] {
        let text = format!("1 ─ %1 = {labels} Main._apply_iterate(Base.iterate, f, xs)::Any");
        let listing = AnnotatedBody::read(&find(&text).unwrap()[0], &world);
        assert_eq!(listing.entries[0].text, "Main._apply_iterate(Base.iterate, f, xs)");
        assert_eq!(listing.primitive(&world, 0).is_some(), is_builtin, "{labels}");
    }
}

#[test]
fn a_statement_that_lacks_an_operand_or_a_bracket_is_kept_as_text() {
    for row in ["x +", "( * x)::Int64", "x =  = y", "(x = f(%1)\")", "f(x))", "goto"] {
        let entry = &first(&format!("1 ─ %1 = {row}")).entries[0];
        assert_eq!((entry.is_opaque, &*entry.text), (true, row));
    }
    let entry = &first("1 ─ %1 = Main.:::Colon").entries[0];
    assert_eq!((&*entry.text, &*entry.ty.as_ref().unwrap().text), ("Main.:", "Colon"));
}

/// A production that recursed would overflow the test's stack here, and a quadratic one would
/// take minutes.
#[test]
fn a_long_statement_takes_linear_time_and_constant_stack() {
    const COUNT: usize = 50_000;
    for (before, unit, after, operands) in [
        ("f(", "x, ", "x)", COUNT + 2),
        ("", "x + ", "x", COUNT + 2),
        ("", "1:", "1", COUNT + 2),
        ("φ (", "#1 => x, ", ")", COUNT),
        ("f", "(x)", "", 2),
        ("", "Base.", "f(x)", 2),
        ("", "-", "x", 2),
        ("x", "::T", "", 1),
        ("x::T", " where T", "", 1),
        ("", "a ", "= x", 1),
    ] {
        let listing = first(&format!("1 ─ %1 = {before}{}{after}", unit.repeat(COUNT)));
        assert_eq!(listing.body.statements[0].op.operands().len(), operands, "{unit}");
    }
    // Stray closing brackets hide this depth from the limit on nesting.
    let hidden = [")", "("].map(|bracket| bracket.repeat(COUNT)).concat();
    assert!(first(&format!("1 ─ %1 = x {hidden}")).entries[0].is_opaque);
}

#[test]
fn an_old_unreachable_tells_nothing_of_the_stage() {
    let end = "│        Main.h(%1)\n└──      $(Expr(:unreachable))";
    for (start, form) in [
        ("Variables\n  x::Int64\nBody::Union{}\n1 ─ %1 = Main.g(x)::Any", Form::Unoptimized),
        ("Body::Union{}\n1 ─ %1 = Main.g(x)::Int64", Form::Unoptimized),
        ("Body::Union{}\n1 ─ %1 = invoke Main.g(x::Int64)::Any", Form::Optimized),
        ("1 ─ %1 = Base.getfield(x, :a)::Any", Form::Optimized),
    ] {
        assert_eq!(first(&format!("{start}\n{end}")).form, form, "{start}");
    }
}

#[test]
fn no_statement_is_lost_around_a_nested_listing_or_a_gutter() {
    let counts = |text: &str| rows(text).iter().map(Vec::len).collect::<Vec<_>>();
    let (inner, outer) =
        ("│       Core.svec()\n└──     return x\n", "│       Core.svec(f, Int64)\n");
    let holder = "│       $(Expr(:thunk, CodeInfo(\n1 ─     return x\n)))\n";
    for (text, expected) in [
        (format!("{inner})))\n{outer}"), &[2, 1][..]),
        (format!("{inner})))\n│       const y\n{outer}"), &[2, 2]),
        (format!("{outer})))\n{outer})))\n{outer}"), &[1, 1, 1]),
        (format!(")))\n{outer}"), &[1]),
        (format!("{holder}{outer}"), &[2, 1]),
        (format!("{inner}{outer}"), &[3]),
        (format!("{inner}))))\n\n┌ Warning: slow\n│ Try again\n"), &[2]),
        (format!("{inner})))   │\n│   (Core.svec)(f)   │\n"), &[2, 1]),
        (format!("{inner})))\nCore.svec(f)\n"), &[2, 1]),
        ("%1 = Main.f(x)::Any\nMain.g(%1)::Any\n".to_owned(), &[2]),
    ] {
        assert_eq!(counts(&text), expected, "{text}");
    }
    assert!(find(&format!("{inner})))\n{outer}")).unwrap()[1].rows[0].follows_gap);
}

#[test]
fn rows_are_counted_from_the_nearest_number() {
    let text = "│        first()\n│   %8 = second()\n│   ⋮\n│        third()\n└── %20 = fourth()\n6 ┄      return %8\n";
    assert_eq!(
        rows(text),
        [["7 0 first()", "8 0 second()", "19 5 third()", "20 5 fourth()", "21 6 return %8"]]
    );
    let bare = "%4 = Base.add_int(%2, 1)::Int64\ngoto #2 if not %3\nreturn %4\n";
    assert_eq!(
        rows(bare),
        [["4 0 Base.add_int(%2, 1)::Int64", "5 0 goto #2 if not %3", "6 0 return %4"]]
    );
}

#[test]
fn says_what_a_text_without_listings_is() {
    for (text, cause) in [
        (" \n", "it is empty"),
        ("a\nb\0", "binary file, or UTF-16 without a byte-order mark: line 2"),
        (
            ";  @ a.jl:1\ndefine i64 @julia_f(i64 %0) {\n  %1 = add i64 %0, 1\n}",
            "line 2 is LLVM IR",
        ),
        ("\t.text\n\tpushq %rbp", "line 1 is assembly"),
        ("CodeInfo(\n1 Γöü %1 = f()\n)", "line 2 has a gutter that was garbled"),
        ("Arguments\n  x::Int64\nBody::Any\n", "line 3 starts a listing, but none"),
        ("function f(x)\nend", "ends in .jl"),
        ("│ a │ b │\n└───┴───┘", "no listing of Julia IR"),
    ] {
        assert!(refusal(text).contains(cause), "{}", refusal(text));
    }
}

#[test]
fn nesting_is_limited_to_a_thousand_levels() {
    let brackets =
        |depth| format!("\n1 ─ %1 = x::{}Int64{}", "Tuple{".repeat(depth), "}".repeat(depth));
    assert_eq!(rows(&brackets(1000)).len(), 1);
    assert!(refusal(&brackets(1001)).starts_with("line 2: brackets nest more than 1000"));
    let listings = |depth| "1 ─ %1 = $(Expr(:thunk, CodeInfo(\n".repeat(depth);
    assert_eq!(find(&listings(1000)).unwrap().len(), 1000);
    assert!(refusal(&listings(1001)).starts_with("line 1001: listings nest more than 1000"));
}

#[test]
fn a_type_outside_core_is_bounded_and_never_assumed() {
    let world = world();
    for (text, is_warned, bound, is_exact, is_concrete) in [
        ("Array{Float64,1}", false, "Vector{Float64}", true, true),
        ("Vector{Point}", false, "Array", false, true),
        ("Vector{<:Real}", false, "Array", false, false),
        ("Tuple{Point, Int64}", false, "Tuple{Any, Int64}", false, true),
        ("Tuple{Int64, …}", false, "Tuple", false, true),
        ("Union{...}", false, "Any", false, false),
        ("NTuple{2, Bool}", false, "Tuple{Bool, Bool}", true, true),
        ("Union{Nothing, Point}", false, "Any", false, false),
        ("UNION{FLOAT64, INT64}", true, "Union{Float64, Int64}", true, false),
        ("Point", true, "Any", false, false),
        ("Point{T} where T", false, "Any", false, false),
        ("AbstractDict{Int64, Int64}", false, "Any", false, false),
        ("Box", false, "Any", false, true),
        ("Core.Box", false, "Box", true, true),
        ("Core.Compiler.Const(0x0f, false)", false, "UInt8", true, true),
        ("Core.PartialStruct(Tuple{Int64}, Any[Core.Const(1)])", false, "Tuple{Int64}", true, true),
    ] {
        let says = Terms::new(&world).annotation(text, is_warned);
        assert_eq!(
            (&*world.types.show(says.bound), says.is_exact, says.is_concrete),
            (bound, is_exact, is_concrete),
            "{text}"
        );
    }
}

#[test]
fn a_printed_type_is_as_stable_as_the_type_that_it_stands_for() {
    use crate::listing::Stability::{self, Concrete, SmallUnion, Unstable};
    let world = world();
    // `T` is written once as a type of `Core`, and once as a concrete type that is not known.
    for (text, expected) in [
        ("Tuple{T, Int64}", Concrete),
        ("Tuple{Type{Int64}, T}", Concrete),
        ("Tuple{DataType, Core.Box, T}", Concrete),
        ("Tuple{Union{Nothing, T}, Int64}", SmallUnion),
        ("Union{Nothing, Tuple{Union{Int8, Int16, Int32, T}, Int64}}", SmallUnion),
        ("Union{Int8, Int16, Int32, Int64, T}", Unstable),
        ("Union{DataType, T}", Unstable),
        ("Union{Core.Box, T}", Unstable),
        ("Tuple{Real, T}", Unstable),
        ("Tuple{T, Vararg{Int64}}", Unstable),
    ] {
        let read = |name| {
            let text = text.replace("T,", &format!("{name},")).replace("T}", &format!("{name}}}"));
            Terms::new(&world).annotation(&text, false)
        };
        let (known, guessed) = (read("Char"), read("Point"));
        assert_eq!(Stability::of_type(&world.types, known.bound), expected, "{text}");
        assert_eq!(Stability::of_printed(&world.types, &known), expected, "{text}");
        assert_eq!(Stability::of_printed(&world.types, &guessed), expected, "{text}");
    }
}

/// A body of `choices.len()` statements, each made from three numbers.
fn body(world: &World, choices: &[(u8, [u16; 3])]) -> Body {
    let (types, terms, count) = (&*world.types, Terms::new(world), choices.len() as u32);
    let operand = |choice: u16| match (choice % 10, choice / 10) {
        (0 | 1, at) => Operand::Ssa(u32::from(at) % count),
        (2 | 3, slot) => Operand::Slot(Slot(u32::from(slot % 3))),
        (4, n) => Operand::Literal(types.int(i64::from(n) - 3000)),
        (5, n) => Operand::Literal(types.bits(Ty::FLOAT64, (f64::from(n) / 7e5).to_bits().into())),
        (6, n) => Operand::Literal(types.bits(Ty::UINT16, n.into())),
        (7, n) => Operand::Literal(
            types.intern_value(
                [Value::Symbol(types.sym("x")), Value::String(b"%1 = ) #2 :: '"[..].into())]
                    [usize::from(n % 2)]
                .clone(),
            ),
        ),
        (8, n) => Operand::Literal(
            types.param_value([Ty::INT, types.tuple(&[Ty::BOOL, Ty::STRING])][usize::from(n % 2)]),
        ),
        _ => Operand::Global(Module::MAIN, types.sym("total")),
    };
    let statement = |&(kind, numbers): &(u8, [u16; 3])| {
        let ([a, b, c], target) = (numbers.map(operand), u32::from(numbers[0]) % count);
        let call = |primitive| Op::Call(vec![Operand::Literal(terms.primitive(primitive)), a, b]);
        let function = Operand::Global(Module::BASE, types.sym("push!"));
        let node = |node, operands| Op::Optimized(Box::new(node), operands);
        let op = match kind % 15 {
            0 => call(Primitive::Intrinsic(Intrinsic::AddInt)),
            1 => call(Primitive::Builtin(Builtin::Identical)),
            2 => call(Primitive::Builtin(Builtin::GetField)),
            3 => Op::Call(vec![function, a, b, c]),
            4 => Op::New(vec![a, b]),
            5 => Op::Read(a),
            6 => Op::Goto(target),
            7 => Op::GotoIfNot(b, target),
            8 => Op::Return(a),
            9 => Op::Enter { handler: Some(target), scope: None },
            10 => node(Node::Invoke, vec![function, a]),
            11 => node(Node::Phi(vec![target, 0]), vec![b, c]),
            12 => node(Node::Pi(Ty::BOOL), vec![a]),
            13 => node(Node::Upsilon, vec![a]),
            _ => node(Node::Unreachable, Vec::new()),
        };
        Statement { assigns: (kind % 15 < 6 && kind > 200).then_some(Slot(2)), ..Statement::of(op) }
    };
    let slots = ["#self#", "α", "y"].map(|name| SlotInfo { name: types.sym(name) }).into();
    Body {
        statements: choices.iter().map(statement).collect(),
        slots,
        argument_count: 2,
        ..Body::default()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn printing_then_reading_gives_the_same_body(
        choices in prop::collection::vec(any::<(u8, [u16; 3])>(), 1..24),
        prefix in prop::sample::select(vec!["", "> ", "    # "]),
    ) {
        let world = world();
        let body = body(&world, &choices);
        let code = crate::ir::Code::new(body.clone());
        let printer = Quoter::of_code(&world.types, &code, Ty::TUPLE, Reads::Numbered);
        let row = |at: usize| format!("{} %{} = {}", if at == 0 { "1 ─" } else { "│  " }, at + 1, printer.statement(at));
        let head = ["Arguments", "#self#::Any", "α::Any", "Locals", "y::Any", "Body::Any"].map(String::from);
        let text: String = head.into_iter().chain((0..choices.len()).map(row)).map(|line| format!("{prefix}{line}\n")).collect();

        let read = AnnotatedBody::read(&find(&text).unwrap()[0], &world).body;
        let code = |body: &Body| -> Vec<_> { body.statements.iter().map(|it| (it.assigns, it.op.clone())).collect() };
        prop_assert_eq!(code(&read), code(&body), "{}", text);
        prop_assert_eq!((read.slots.len(), read.argument_count), (3, 2));
    }
}
