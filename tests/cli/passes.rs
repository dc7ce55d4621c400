use serde_json::{Value, json};

use crate::commands::{calls_of, object};
use crate::{PASSES, run};

const TOUR: &str = "samples/tour.jlir";

fn texts(statements: &Value) -> Vec<&Value> {
    statements.as_array().unwrap().iter().map(|statement| &statement["text"]).collect()
}

#[test]
fn each_pass_starts_where_the_last_one_ended() {
    for input in [PASSES, TOUR] {
        let diffs = ["ssa", "inlining", "sroa", "dce", "cse", "licm"].map(|pass| {
            let diffs = run(&["diff", input, "--format=json", "--pass", pass]).objects();
            assert!(diffs.len() >= 3 && diffs.iter().all(|diff| diff["pass"] == pass));
            assert_eq!(diffs[0]["julia_does_it"], !["cse", "licm"].contains(&pass));
            diffs
        });
        for (earlier, later) in diffs.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1])) {
            assert_eq!(texts(&earlier["after"]), texts(&later["before"]), "{}", later["call"]);
            assert_eq!(earlier["cost_after"], later["cost_before"], "{}", later["call"]);
        }
    }
}

#[test]
fn an_unknown_pass_is_refused_with_the_known_ones() {
    run(&["diff", TOUR, "--pass=gvn"]).refusal(&["gvn", "ssa, inlining, sroa, dce, cse, licm"]);
}

#[test]
fn code_motion_names_what_left_the_loop() {
    let diffed = object("diff", PASSES, "repeated(::Float64, ::Int)", &["--pass=licm"]);
    assert_eq!(diffed["moved"][0]["id"], calls_of(&diffed["before"], "cube")[0]["id"]);
}

#[test]
fn a_call_has_its_verdict_in_typed_and_optimized_code() {
    for stage in ["--stage=typed", "--stage=optimized"] {
        let shown = object("show", TOUR, "twice(0.5)", &[stage]);
        let site = &calls_of(&shown["statements"], "exp")[0]["inlining"][0];
        assert_eq!((&site["callee"], &site["inlined"]), (&json!("exp(::Float64)"), &json!(false)));
        assert_eq!(site["verdict"], "not inlined: 69, but @noinline");
        assert_eq!(site["costliest"][0]["cost"], 69);
    }
}

#[test]
fn a_call_that_came_in_with_an_inlined_one_has_its_verdict_too() {
    let shown = object("show", PASSES, "wrapped(::Float64)", &["--stage=optimized"]);
    let site = &calls_of(&shown["statements"], "polynomial")[0]["inlining"][0];
    assert!(site["verdict"].as_str().unwrap().ends_with(" over 100"), "{site}");
}

#[test]
fn a_call_that_is_not_inlined_keeps_its_identity() {
    let diffed = object("diff", PASSES, "repeated(::Float64, ::Int)", &["--pass=inlining"]);
    let [before, after] = ["before", "after"].map(|side| &calls_of(&diffed[side], "cube")[0]["id"]);
    assert_eq!(before, after);
    assert!(diffed["rewritten"].as_array().unwrap().contains(before));
}

#[test]
fn a_missing_attribute_is_traced_through_callees() {
    let shown = object("show", PASSES, "audit(::Counter)", &[]);
    let mut missing = shown["missing_attributes"].as_array().unwrap().iter();
    let chain = &missing.find(|one| one["attribute"] == "readonly").unwrap()["chain"];
    let lines: Vec<_> = (0..3).map(|step| &chain[step]["line"]).collect();
    assert_eq!(lines, [17, 9, 10]);
}

#[test]
fn facts_are_named_by_their_layers() {
    assert_eq!(object("show", TOUR, "twice(0.5)", &[])["facts"], json!({}));
    let shown = object("show", TOUR, "twice(0.5)", &["--layers=+taint"]);
    assert_eq!(shown["facts"], json!({"taint": "from x"}));
    assert_eq!(calls_of(&shown["statements"], "exp")[0]["facts"], json!({"taint": "from x"}));
}
