//! What `check` says besides its findings: notes, and what it looked at.

use serde_json::{Value, json};

use crate::run;

const CAPTURE: &str = "tests/programs/diagnostics/program.jlir";

fn causes(list: &Value) -> Vec<String> {
    let text = |finding: &Value, key| finding["cause"][key].as_str().unwrap().to_owned();
    let all = list.as_array().unwrap().iter();
    all.map(|one| format!("{} {}", text(one, "kind"), text(one, "name"))).collect()
}

#[test]
fn a_function_barrier_is_a_note_and_no_failure() {
    let call = "--call=barrier(Table([1.0]))";
    let out = run(&["check", CAPTURE, call]).success();
    assert!(out.contains("note: ") && out.contains("is a function barrier"), "{out}");
    assert!(
        run(&["check", CAPTURE, call, "--format=github"]).success().starts_with("::notice file=")
    );
    assert_eq!(run(&["check", CAPTURE, call, "--libraries"]).status, 1);
}

#[test]
fn the_last_line_says_what_was_and_was_not_looked_at() {
    let last = |call, options: &[&str]| {
        let out = run(&[&["check", CAPTURE, "--call", call], options].concat()).out;
        out.lines().last().unwrap().to_owned()
    };
    assert_eq!(
        last("largest((1.0, 2.0, 3.0))", &["--unions"]),
        "Checked 4 methods, 1 of them yours. Off: --allocations, --loops, --repeats, --libraries, --error-paths."
    );
    let line = include_str!("../programs/diagnostics/program.jl")
        .lines()
        .position(|it| it.starts_with("through("))
        .unwrap();
    let open = format!("Not seen into: what is called by dispatch at program.jl:{}.", line + 1);
    assert!(last("through(Callback(sqrt))", &[]).contains(&open));
    assert!(last("printed(1)", &[]).contains("inside libraries"));
}

#[test]
fn libraries_have_each_dynamic_call_reported_on_request() {
    let answer = |options: &[&str]| {
        let check = ["check", CAPTURE, "--call=printed(1)", "--format=json"];
        run(&[&check, options].concat()).objects().remove(0)
    };
    let (quiet, all) = (answer(&[]), answer(&["--libraries"]));
    assert_eq!(
        quiet["checked"]["off"],
        json!(["allocations", "loops", "repeats", "libraries", "unions", "error-paths"])
    );
    assert_eq!(causes(&all["findings"]), ["untyped-global stdout"]);
    let finding = &all["findings"][0];
    assert_eq!(finding["file"], "program.jl");
    assert!(finding["inside"]["file"].as_str().unwrap().ends_with("coreio.jl"), "{finding}");
    let count = 1 + finding["also"].as_array().unwrap().len();
    assert_eq!(quiet["checked"]["library_calls"], count);
}
