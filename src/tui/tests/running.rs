//! The explorer follows what runs: tasks, methods behind dynamic calls, and compiled signatures.

use super::*;
use crate::explore::{Explorer, Follow};

const CAPTURE: &str = "tests/programs/explore/running.jlir";

fn running(call: &str) -> Headless {
    let mut explorer = open(Input::Capture(CAPTURE.into()), &[call]);
    assert!(explorer.settle(Event::Resize(Size { columns: 80, rows: 24 })).unwrap().is_continue());
    explorer
}

/// The first row of the screen that has some text.
#[track_caller]
fn row(explorer: &Headless, text: &str) -> String {
    let screen = explorer.screen();
    let row = screen.lines().find(|line| line.contains(text));
    row.unwrap_or_else(|| panic!("no {text:?} in:\n{screen}")).to_owned()
}

#[test]
fn each_finding_leads_to_its_statement_and_back_and_its_route_finds_it_again() {
    let cases = [
        ("threaded!([1.0])", "*", "(rate * half)", 24, "untyped-global"),
        ("spawned(1)", "*", "(rate * y)", 41, "untyped-global"),
        ("gap(::Base.RefValue{Any})", "*", "(rate * %", 57, "untyped-global"),
        ("handed_on(::Base.RefValue{Any})", "*", "(rate * 2)", 62, "untyped-global"),
        ("weighted(sqrt, [1.0])", "+", "(total + w)", 9, "unspecialized-argument"),
        ("one_up([1.0])", "+", "(total + w)", 9, "unspecialized-argument"),
    ];
    for (call, function, statement, line, cause) in cases {
        let explorer = &mut running(call);
        send(explorer, "f");
        let finding = format!("running.jl:{line}: dynamic call {function}(");
        let (click, is_first) = (explorer.click(&finding), row(explorer, &finding).contains('▶'));
        let doc = press(explorer, &format!("{}<Enter>", if is_first { "" } else { &click }));
        let reached = doc.statement().unwrap();
        assert!(reached.is_dynamic && reached.expr.to_string().contains(statement), "{call}");
        assert_eq!((doc.page.summary.file.as_str(), doc.line()), ("running.jl", line), "{call}");

        let (goal, trail) = (doc.page.goal(), doc.page.trail.clone());
        let input = Input::Capture(CAPTURE.into());
        let mut later = Explorer::open(&input, false, &Default::default(), Default::default());
        let followed = later.as_mut().unwrap().ask(Follow(goal)).unwrap();
        assert_eq!((followed.lost, &followed.trail), (None, &trail), "{call}");

        expect(explorer, "y", cause);
        let top = press(explorer, &format!("<Esc>{}", "<Backspace>".repeat(trail.len() - 1)));
        assert_eq!((top.page.trail.len(), top.page.lost), (1, None), "{call}");
    }
}

#[test]
fn the_findings_give_the_depth_in_loops_the_notes_and_what_was_looked_at() {
    let explorer = &mut running("threaded!([1.0])");
    expect(explorer, "f", "[in a loop] running.jl:24: dynamic call");
    expect(explorer, "G", "Not seen into");
    for keys in ["f", "y"] {
        let explorer = &mut running("clean!([1.0])");
        expect(explorer, keys, "Checked ");
        assert!(explorer.notice().contains("Not seen into") && explorer.notice().contains("Off:"));
    }
    let explorer = &mut running("barrier(::Base.RefValue{Any})");
    expect(explorer, "f", "no findings");
    assert!(row(explorer, "note:").contains("dynamic call kernel(::Any)"));
    row(explorer, "Off: ");
}

#[test]
fn a_call_and_a_frame_that_run_as_wider_code_are_marked_and_explained() {
    let explorer = &mut running("one_up([1.0])");
    assert!(row(explorer, "# runs as weighted(::Function").contains('!'));
    assert!(reach(explorer, "m").starts_with("weighted("));
    expect(explorer, "y", "unspecialized-argument");
    send(explorer, "<Esc>S");
    assert!(row(explorer, "return ").contains('!'));
    row(explorer, "runs as");

    expect(explorer, "T<Enter>", "dynamic calls.");
    for keys in ["y", "<Esc>Cy"] {
        expect(explorer, keys, "unspecialized-argument");
        assert!(!explorer.screen().contains("concrete types"));
    }
}

#[test]
fn the_call_tree_has_what_runs_and_no_trouble_from_the_scheduler() {
    let cases = [
        ("one_up([1.0])", "compiled as: weighted(::Function"),
        ("spawned(1)", "task: "),
        ("gap(::Base.RefValue{Any})", "by dispatch: -(::Metres, ::Metres)"),
        ("handed_on(::Base.RefValue{Any})", "by dispatch: "),
    ];
    for (call, label) in cases {
        let explorer = &mut running(call);
        send(explorer, "K");
        if !explorer.screen().contains(label) {
            send(explorer, "m");
        }
        assert!(row(explorer, label).contains('!'), "{call}:\n{}", explorer.screen());
    }
    let doc = &mut running("threaded!([1.0])");
    assert_eq!(press(doc, "Km<Enter>").page.summary.line, 22);

    let explorer = &mut running("clean!([1.0])");
    send(explorer, "K");
    let graph =
        explorer.app.state.doc.as_ref().unwrap().cached::<crate::explore::CallGraph>().next();
    let nodes = &graph.as_ref().unwrap().nodes;
    assert!(nodes.iter().any(|node| node.is_users && node.label.starts_with("(@threads loop at ")));
    assert!(nodes.iter().all(|node| !node.is_troubled && !node.has_trouble_below));
}

#[test]
fn a_tasks_body_is_entered_from_the_users_line_with_its_real_types() {
    let cases = [
        ("threaded!([1.0])", "::Int64)"),
        ("spawned(1)", "()"),
        ("produced(1)", "channel::Channel{Float64})"),
    ];
    for (call, arguments) in cases {
        let explorer = &mut running(call);
        let summary = &press(explorer, "S<Enter><Enter>").page.summary;
        assert_eq!(summary.file, "running.jl", "{call}");
        assert!(summary.heading.ends_with(arguments), "{call}: {}", summary.heading);
    }
}

#[test]
fn the_lines_of_a_task_have_types_and_marks_in_the_enclosing_source() {
    let explorer = &mut running("threaded!([1.0])");
    expect(explorer, "S", "half::Float64 = i / 2");
    send(explorer, "Z");
    assert!(row(explorer, "half::Float64 = (i::Int64 / 2)::Float64").find('!').is_none());
    assert!(row(explorer, "rate::Any * half::Float64").contains('!'));
    expect(explorer, "/rate<Enter>y", "untyped-global");
    assert_eq!(reach(explorer, "<Esc><Enter>"), "(rate * half)");
    row(explorer, "rate::Any * half::Float64");

    let explorer = &mut running("spawned(1)");
    send(explorer, "SZ");
    assert!(row(explorer, "rate::Any * y::Int64").contains('!'));
    row(explorer, "@async (2x::Int64)::Int64");
    expect(&mut running("produced(1)"), "S", "do channel::Channel{Float64}");
}
