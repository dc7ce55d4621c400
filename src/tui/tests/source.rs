//! Which types and notes the source view shows.

use super::*;

fn cases(call: &str) -> Headless {
    let mut explorer = open(Input::Capture("tests/programs/explore/cases.jlir".into()), &[call]);
    let size = Size { columns: 200, rows: 30 };
    assert!(explorer.settle(Event::Resize(size)).unwrap().is_continue());
    explorer
}

/// The rows of the main pane that have text, after some keys.
fn view(explorer: &mut Headless, keys: &str) -> String {
    send(explorer, keys);
    let screen = explorer.screen();
    let pane = screen.lines().skip_while(|it| !it.starts_with('│'));
    let rows = pane.take_while(|it| it.starts_with('│'));
    let rows = rows.map(|it| it.trim_matches('│').replace('▶', " ").trim_end().to_owned());
    rows.filter(|row| !row.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_type_stands_where_it_is_bound_changes_or_does_harm() {
    let calls = [
        "plain(1, ::Body)",
        "repeated(::Union{Int,Nothing})",
        "macros([1.0])",
        "keywords(1; by=2.0)",
        "closures(1)",
    ];
    let all = calls.map(|call| view(&mut cases(call), "S")).join("\n\n");
    super::snapshots::check("source_types", &all);
}

#[test]
fn one_key_shows_every_type_and_the_pane_has_those_of_the_line() {
    let mut explorer = cases("plain(1, ::Body)");
    let few = view(&mut explorer, "S");
    assert!(view(&mut explorer, "Z").contains("(2n::Int64)::Int64"));
    assert_eq!(view(&mut explorer, "Z"), few);
    expect(&mut explorer, "gjjj", "total::Float64 · i::Int64");
    expect(&mut explorer, "jj", "Dynamic call of *: Julia looks up");
    expect(&mut explorer, "g", "│ plain(n::Int64, body::Body)");
}

#[test]
fn an_ordinary_loop_has_no_warning() {
    for keys in ["", "o", "S"] {
        let listing = view(&mut cases("macros([1.0])"), keys);
        assert!(!listing.contains('~'), "{listing}");
    }
    assert!(view(&mut cases("macros([1.0])"), "").contains("Union{Nothing, Tuple{Int64, Int64}}"));
    assert!(view(&mut causes("halved(3)"), "S").contains('~'));
}

#[test]
fn a_changed_line_says_only_whether_harm_has_come_or_gone() {
    let mut tour = open(Input::Tour, &["unwrapped(1.5)"]);
    let without = view(&mut tour, "S2");
    assert!(without.contains("was stable") && !without.contains("was Partial"), "{without}");
    expect(&mut tour, "gj", "was Partial(Parcel, [Float64])");
    assert!(view(&mut tour, "2").contains("# was Any"));
}
