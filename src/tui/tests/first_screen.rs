//! Where the cursor starts, what is folded, the counts on the top line, and the bars.

use super::*;
use crate::listing::Stability;
use crate::view::Toggle;

const BILL: &str = "bill(9.5, 0.2, 3)";

fn tour(call: &str) -> Headless {
    open(Input::Tour, &[call])
}

fn resized(mut explorer: Headless, columns: u16, rows: u16) -> Headless {
    assert!(explorer.settle(Event::Resize(Size { columns, rows })).unwrap().is_continue());
    explorer
}

fn top_line(explorer: &Headless) -> String {
    explorer.screen().lines().next().unwrap().to_owned()
}

#[test]
fn the_cursor_starts_on_what_is_wrong_or_else_on_the_first_call() {
    for (call, start) in [
        ("price(2.0)", "gross(net)"),
        ("drifting(3)", "level"),
        ("misspelt(1)", "Main.lenght"),
        ("stable_outside(1.0)", "is_dear(x)"),
        // What only builds an error is not wrong.
        ("guarded(1.0)", "(x < 0)"),
    ] {
        assert_eq!(reach(&mut causes(call), ""), start, "{call}");
    }
    assert_eq!(reach(&mut causes("price(2.0)"), "Frate(<Enter>"), "Main.tax");
    assert_eq!(reach(&mut causes("score(3)"), "<Enter><Enter><Enter>"), "total = Box()");
}

#[test]
fn enter_and_why_take_the_statement_that_the_cursor_starts_on() {
    assert_eq!(press(&mut tour(BILL), "<Enter>").page.trail[1], "*(::Float64, ::Float64)");
    let mut explorer = causes("drifting(3)");
    let number = press(&mut explorer, "").statement().unwrap().number;
    expect(&mut explorer, "y", &format!("Why %{number} is Any"));
}

/// `go_to_top` is where the cursor of a script's author was.
#[test]
fn the_first_keys_seek_from_the_top_wherever_the_cursor_starts() {
    let go_to_top = |explorer: &mut Headless| explorer.app.state.doc.as_mut().unwrap().select(0);
    let place = |doc: &Document| (doc.page.trail.clone(), doc.page.stage(), doc.cursor);
    let opens: [fn() -> Headless; 4] = [
        || causes("drifting(3)"),
        || causes("misspelt(1)"),
        || tour(BILL),
        || passes(&["audit(::Counter)"]),
    ];
    for open in opens {
        for keys in [
            "<Tab>",
            "<Tab><Tab>",
            "<Tab><Enter>",
            "<Tab><Tab><Enter>",
            "<BackTab>",
            "i<Tab>",
            "1<Tab>",
            "o<Tab>",
            "oo<Tab>",
            "S<Tab><Enter>",
            "c",
            "/main<Enter>",
            "S/e<Enter>",
        ] {
            let (mut pointed, mut from_top) = (open(), open());
            go_to_top(&mut from_top);
            let expected = place(press(&mut from_top, keys));
            assert_eq!(place(press(&mut pointed, keys)), expected, "{keys}");
        }
    }
    let mut explorer = causes("price(2.0)");
    assert_eq!(press(&mut explorer, &"<Tab><Enter>".repeat(3)).page.trail[3], "rate()");
}

#[test]
fn a_first_tab_that_stays_or_goes_up_says_where_it_is() {
    let mut explorer = tour(BILL);
    expect(&mut explorer, "<Tab>", "Call 1 of 3.");
    assert_eq!(reach(&mut explorer, "<Tab>"), "days = (7 * weeks)");
    assert!(explorer.app.message.is_none());
}

#[test]
fn rows_that_only_load_a_name_are_folded_until_they_are_asked_for() {
    let mut explorer = tour(BILL);
    let has_loads = |explorer: &Headless| explorer.screen().contains("Const(*)");
    assert!(!has_loads(&explorer), "{}", explorer.screen());
    expect(&mut explorer, "", "%2 › tax = (net * rate)");
    assert_eq!(reach(&mut explorer, "j"), "days = (7 * weeks)");
    send(&mut explorer, "Z");
    assert!(has_loads(&explorer));
    assert_eq!(reach(&mut explorer, "k"), "Main.:*");
    assert!(press(&mut explorer, "j<Enter>").page.trail.len() == 2);
    assert!(explorer.app.state.has(Toggle::EveryStatement));
    send(&mut explorer, "<Backspace>Z");
    assert!(!has_loads(&explorer));
}

#[test]
fn a_jump_shows_the_folded_row_that_it_leads_to() {
    for (keys, code) in [
        ("/const(+)<Enter>", "Main.:+"),
        ("/%3<Enter>", "Main.:*"),
        ("u", "tax"),
        ("ubgB<Enter>", "tax"),
    ] {
        let mut explorer = tour(BILL);
        assert_eq!(reach(&mut explorer, keys), code);
        let screen = explorer.screen();
        let row = screen.lines().find(|line| line.contains('▶')).unwrap();
        assert!(row.contains(&format!("{code}::")), "{screen}");
    }
}

#[test]
fn no_row_is_folded_that_is_wrong_or_that_another_names() {
    let calls = ["drifting(3)", "misspelt(1)", "halved(3)", "deadline(::Job)", "guarded(1.0)"];
    let mut folded = 0;
    for call in calls {
        let mut explorer = causes(call);
        let doc = press(&mut explorer, "");
        let (listing, all) = (doc.listing(Default::default()), &doc.page.statements);
        for (_, statement) in all.iter().enumerate().filter(|it| listing.is_folded(it.0)) {
            folded += 1;
            assert!(
                statement.typing.as_ref().is_none_or(|it| it.stability < Stability::SmallUnion)
            );
            let name = format!("%{}", statement.number);
            let texts: Vec<_> = all.iter().map(|it| it.expr.to_string()).collect();
            let mut words = texts.iter().flat_map(|it| it.split([' ', ',', '(', ')']));
            assert!(!words.any(|word| word == name), "{call} {name}");
        }
    }
    assert!(folded > 10);
    expect(&mut causes("drifting(3)"), "", "Main.tax::Any");
    // A type that a test has narrowed is news.
    expect(&mut tour("or_zero(::Union{Int,Nothing})"), "", "x::Int64");
}

#[test]
fn the_top_line_counts_findings_and_allocations_once_it_has_looked() {
    let mut explorer = resized(causes("price(2.0)"), 80, 24);
    assert!(top_line(&explorer).contains("· 1 finding · ■ 2 ·"), "{}", explorer.screen());
    expect(&mut explorer, "f", "1 finding in the call tree");

    let mut explorer = causes("deadline(::Job)");
    assert!(top_line(&explorer).contains("1 finding"));
    send(&mut explorer, "4");
    assert!(top_line(&explorer).contains("no findings"));
    let doc = explorer.app.state.doc.as_mut().unwrap();
    (doc.findings, doc.allocating) = (None, None);
    assert!(!top_line(&explorer).contains("finding") && !top_line(&explorer).contains("alloc"));

    let sum = "CodeInfo(\n1 ─ %1 = Base.add_int(x, 1)::Int64\n└──      return %1\n) => Int64\n";
    assert!(!top_line(&open(Input::Piped(sum), &[])).contains("finding"));
}

#[test]
fn a_small_screen_has_every_layer_the_costs_and_the_main_keys_in_two_rows() {
    let mut explorer = resized(causes("price(2.0)"), 80, 24);
    let screen = explorer.screen();
    let [border, switches, hints] = screen.lines().skip(21).collect::<Vec<_>>()[..] else {
        panic!("{screen}")
    };
    assert!(border.starts_with('╰'));
    assert!(
        switches.starts_with("1●const 2●partial 3●conditional") && switches.ends_with("i○cost")
    );
    assert!(hints.starts_with("f findings  y why  @ allocs") && hints.contains("S source"));
    expect(&mut explorer, "r", "Off: inference's remarks.");
}

#[test]
fn the_pane_speaks_in_words() {
    let mut explorer = resized(causes("price(2.0)"), 100, 40);
    send(&mut explorer, "|j");
    for words in ["looks up the method each time", "too many to infer", "may have side effects"] {
        expect(&mut explorer, "", words);
    }
    assert!(!explorer.screen().contains("(!c,"));
    expect(&mut explorer, "e", "(!c,");
}

#[test]
fn marks_and_hiding_take_allocations_into_account() {
    let mut explorer = tour("tail_sum([1.0, 2.0])");
    assert!(reach(&mut explorer, "m").starts_with("tail = getindex("));
    assert!(reach(&mut explorer, "Gh").starts_with("tail = getindex("));
}

#[test]
fn the_pane_says_what_a_conditional_and_a_partial_struct_are() {
    expect(
        &mut tour("or_zero(::Union{Int,Nothing})"),
        "/Conditional<Enter>",
        "its variable's type if true",
    );
    expect(&mut tour("tail_sum([1.0, 2.0])"), "/Partial<Enter>", "what is known");
}
