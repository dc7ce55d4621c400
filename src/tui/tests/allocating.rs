//! The marks, the counts and the window of allocations.

use super::*;

const CAPTURE: &str = "tests/programs/explore/allocating.jlir";

/// Each opens its own call, and leaves the view and the layers as it found them.
const SCENES: [fn(&mut Headless); 6] = [
    every_call_that_leads_to_a_site_is_marked,
    the_window_lists_the_deepest_first_and_leads_to_the_statement,
    why_explains_an_allocation_where_nothing_is_unstable,
    the_call_tree_counts_the_sites_below_each_frame,
    nothing_is_said_to_allocate_nothing_unless_that_is_proved,
    the_marks_follow_a_reload_and_a_switch_of_layers,
];

#[test]
fn the_explorer_shows_allocations_from_a_capture() {
    let explorer = &mut open(Input::Capture(CAPTURE.into()), &["tally(3)"]);
    SCENES.iter().for_each(|scene| scene(explorer));
}

/// With `RLYEH_RECAPTURE` set, it stores what the scenes have asked for.
#[cfg(feature = "julia-tests")]
#[test]
fn the_explorer_shows_allocations_live() {
    use crate::explore::WriteCapture;
    use crate::tui::{command::Command, task::Task};

    let program = "tests/programs/explore/allocating.jl";
    let timeout = std::time::Duration::from_secs(600);
    let options =
        crate::julia::Options { program: Some(program.into()), timeout, ..Default::default() };
    let explorer = &mut open(Input::Live(options), &["tally(3)"]);
    // The scene that reloads forgets the facts, so it goes first.
    SCENES.iter().rev().for_each(|scene| scene(explorer));
    if std::env::var_os("RLYEH_RECAPTURE").is_some() {
        let text = std::fs::read_to_string(program).unwrap();
        let calls = crate::testing::cases(&text).map(|case| case.0.to_owned()).collect();
        let request = WriteCapture { calls, path: CAPTURE.into(), with_source: true };
        let write = Command::Wait(Task::new(request, "", |(), _| None));
        assert!(explorer.settle(Event::Report(write)).unwrap().is_continue());
    }
}

fn start(explorer: &mut Headless, call: &str) {
    send(explorer, &format!(":<Ctrl-u>{call}<Enter>"));
}

/// The mark of allocation in the first row of the screen that has some text, or a space.
#[track_caller]
fn mark(explorer: &Headless, text: &str) -> char {
    let screen = explorer.screen();
    let row = screen.lines().find(|line| line.contains(text));
    let row = row.unwrap_or_else(|| panic!("no {text:?} in:\n{screen}"));
    row.chars().find(|it| ['■', '□'].contains(it)).unwrap_or(' ')
}

fn top_line(explorer: &Headless) -> String {
    explorer.screen().lines().next().unwrap().to_owned()
}

fn every_call_that_leads_to_a_site_is_marked(explorer: &mut Headless) {
    start(explorer, "tally(3)");
    assert!(top_line(explorer).contains("· 1 allocation ·"), "{}", explorer.screen());
    assert_eq!(["remember(0)", "(2 * n)"].map(|text| mark(explorer, text)), ['□', ' ']);
    send(explorer, "S");
    let lines = ["= remember(0)", "double::", "+= remember("];
    assert_eq!(lines.map(|text| mark(explorer, text)), ['□', ' ', '□']);
    send(explorer, "To");
    assert_eq!(mark(explorer, "invoke"), '□');
    send(explorer, "o@<Enter>");
    assert_eq!(["Counter(count)", "return count"].map(|text| mark(explorer, text)), ['■', ' ']);
}

fn the_window_lists_the_deepest_first_and_leads_to_the_statement(explorer: &mut Headless) {
    start(explorer, "tails([1.0])");
    expect(explorer, "@", "2 allocations, 1 in loops");
    expect(explorer, "", "▶ allocating.jl:29: Vector{Float64}");
    expect(explorer, "", "@view");
    expect(explorer, "j", "▶ allocating.jl:26: Vector{Float64}");
    assert_eq!(press(explorer, "<Enter>").line(), 26);
    assert!(reach(explorer, "@<Enter>").starts_with("getindex(xs"));
}

fn why_explains_an_allocation_where_nothing_is_unstable(explorer: &mut Headless) {
    start(explorer, "tails([1.0])");
    expect(explorer, "y", "Why this statement allocates");
    expect(explorer, "<Esc>jy", "Nothing here is unstable");
    expect(explorer, "<Esc>@<Enter>y", "Why this statement allocates");
    assert!(!explorer.screen().contains("allocating.jl:26:"));
    expect(explorer, "ySg/scratch<Enter>y", "Why this line allocates");
    expect(explorer, "", "▶ allocating.jl:26: Vector{Float64}");
    expect(explorer, "@", "2 allocations, 1 in loops");
    send(explorer, "<Esc><Esc>T");

    start(explorer, "unstable(::Base.RefValue{Any})");
    expect(explorer, "Gy", "abstract-element");
    send(explorer, "<Esc>");
}

fn the_call_tree_counts_the_sites_below_each_frame(explorer: &mut Headless) {
    start(explorer, "tails([1.0])");
    expect(explorer, "K", "Vector{Float64}}  ■ 2");
    expect(explorer, "", "::UnitRange{Int64})::Vector{Float64}  ■ 1");
    assert_eq!(mark(explorer, "head(::"), ' ');
    send(explorer, "<Esc>@<Enter><Enter>");
    assert!(top_line(explorer).contains("1 of 2"), "{}", explorer.screen());
}

fn nothing_is_said_to_allocate_nothing_unless_that_is_proved(explorer: &mut Headless) {
    start(explorer, "second([1.0])");
    assert!(top_line(explorer).contains("· ■ 0 ·"), "{}", explorer.screen());
    expect(explorer, "@", "allocates nothing, except to throw");
    send(explorer, "<Esc>");

    start(explorer, "foreign(1)");
    assert!(!top_line(explorer).contains("alloc") && !explorer.screen().contains(['■', '□']));
    expect(explorer, "@", "▸ 1 call not seen into");
    expect(explorer, "<Enter>", "▶ allocating.jl:39: not known");
    send(explorer, "<Esc>");
}

fn the_marks_follow_a_reload_and_a_switch_of_layers(explorer: &mut Headless) {
    start(explorer, "tally(3)");
    for keys in ["R", "4", "4"] {
        let before = explorer.app.state.doc.as_ref().unwrap().allocations.clone().unwrap();
        let after = press(explorer, keys).allocations.as_ref().unwrap();
        assert!(!std::sync::Arc::ptr_eq(&before, after), "{keys}");
        assert_eq!(mark(explorer, "remember(0)"), '□');
    }
}

#[test]
fn a_paste_is_marked_as_far_as_it_shows_and_proves_nothing() {
    let boxed = "CodeInfo(\n1 ─ %1 = %new(Core.Box)::Core.Box\n└──      return %1\n) => Core.Box\n";
    let explorer = &mut open(Input::Piped(boxed), &[]);
    assert_eq!(mark(explorer, "%new(Core.Box)"), '■');
    expect(explorer, "@", "In the listing: 1 allocation");

    let sum = "CodeInfo(\n1 ─ %1 = Base.add_int(x, 1)::Int64\n└──      return %1\n) => Int64\n";
    let explorer = &mut open(Input::Piped(sum), &[]);
    expect(explorer, "@", "The listing shows no allocation");
    assert!(!explorer.screen().contains("allocates nothing"));
}

#[test]
fn a_recursion_on_ever_larger_types_is_followed_only_so_far() {
    let explorer = &mut open(Input::Capture("samples/tour.jlir".into()), &["nested_twice(1)"]);
    expect(explorer, "@", "not seen into");
}
