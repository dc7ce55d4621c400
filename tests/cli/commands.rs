use serde_json::{Value, json};

use crate::{AWKWARD, run};

const TOUR: &str = "samples/tour.jlir";

pub fn object(command: &str, input: &str, call: &str, options: &[&str]) -> Value {
    let ran = run(&[&[command, input, "--call", call, "--format=json"], options].concat());
    assert_eq!(ran.status, 0, "{}{}", ran.out, ran.err);
    ran.objects().remove(0)
}

pub fn calls_of<'a>(statements: &'a Value, callee: &str) -> Vec<&'a Value> {
    statements.as_array().unwrap().iter().filter(|line| line["callee"] == callee).collect()
}

#[test]
fn show_gives_qualified_types_and_null_for_jumps() {
    let shown = object("show", TOUR, "twice(0.5)", &[]);
    assert_eq!(shown["call"], "twice(0.5)");
    assert_eq!(shown["return_type"], "Core.Float64");
    assert_eq!(shown["inlineable"], true);
    assert_eq!(shown["reference"]["agrees"], true);
    let exps = calls_of(&shown["statements"], "exp");
    assert_eq!(exps.len(), 2);
    assert_eq!((&exps[0]["text"], &exps[0]["type"]), (&json!("exp(x)"), &json!("Core.Float64")));
    assert_eq!(shown["statements"].as_array().unwrap().last().unwrap()["type"], Value::Null);
}

#[test]
fn layers_change_the_answer_and_the_difference_from_julia_is_reported() {
    let shown = object("show", TOUR, "unwrapped(1.5)", &["--layers", "-partial"]);
    assert_eq!(shown["return_type"], "Core.Any");
    assert_eq!(shown["reference"]["agrees"], false);
    assert_eq!(shown["reference"]["return_type"], "Float64");
    assert_eq!(object("show", TOUR, "unwrapped(1.5)", &["--no-reference"]).get("reference"), None);
}

#[test]
fn an_unreached_statement_has_no_values() {
    let shown = object("show", AWKWARD, "quiet(::Int)", &[]);
    let statements = shown["statements"].as_array().unwrap();
    let unreached = statements.iter().find(|line| line["text"] == "label(x)").unwrap();
    assert_eq!((&unreached["type"], &unreached["cost"]), (&json!("Union{}"), &Value::Null));
}

#[test]
fn a_root_that_its_method_does_not_cover_may_throw() {
    let shown = object("show", AWKWARD, "label(::Any)", &[]);
    assert_eq!(shown["matching_methods"], 2);
    assert_eq!(shown["effects"]["nothrow"], false);
    assert_eq!(shown["effects"]["consistent"], true);
}

#[test]
fn entering_a_try_costs_without_bound() {
    let shown = object("show", AWKWARD, "guarded(::Holder)", &["--stage=optimized"]);
    assert!(shown["statements"].as_array().unwrap().iter().any(|line| line["cost"] == i64::MAX));
    assert_eq!(shown["inlineable"], false);
}

#[test]
fn diff_names_the_twin_of_each_repeat() {
    let diffed = object("diff", TOUR, "twice(0.5)", &[]);
    let before = calls_of(&diffed["before"], "exp");
    assert_eq!((before.len(), calls_of(&diffed["after"], "exp").len()), (2, 1));
    assert_eq!(diffed["removed"][0]["id"], before[1]["id"]);
    assert_eq!(diffed["removed"][0]["same_as"], before[0]["id"]);

    let diffed = object("diff", AWKWARD, "two_cells(::Int)", &[]);
    let cells = calls_of(&diffed["after"], "cell");
    assert_eq!(diffed["kept"][0]["id"], cells[1]["id"]);
    assert_eq!(diffed["kept"][0]["twin"], cells[0]["id"]);
}

#[test]
fn one_bad_call_does_not_stop_the_others() {
    let ran = run(&["show", TOUR, "--format=json", "--call=absent(1)", "--call=twice(0.5)"]);
    let [bad, good] = &ran.objects()[..] else { panic!("{}", ran.out) };
    assert_eq!(ran.status, 2);
    assert_eq!(bad["call"], "absent(1)");
    assert!(bad["error"].as_str().unwrap().contains("capture"), "{bad}");
    assert_eq!(good["return_type"], "Core.Float64");
}

#[test]
fn a_call_gets_the_same_answer_alone_and_in_a_batch() {
    for in_batch in run(&["show", TOUR, "--format=json"]).objects() {
        assert_eq!(object("show", TOUR, in_batch["call"].as_str().unwrap(), &[]), in_batch);
    }
}

#[test]
fn the_tour_lacks_no_fact_under_any_single_switch() {
    let switches = "none all -const -partial -conditional +alias -limited -undef +range +taint";
    for layers in switches.split(' ') {
        let ran = run(&["show", "--layers", layers]);
        assert_eq!(ran.err, "");
        assert!(!ran.success().contains("missing fact"), "{layers}");
    }
}

#[test]
fn the_samples_stay_under_a_megabyte() {
    let files = std::fs::read_dir("samples").unwrap();
    let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(bytes < 1_000_000, "{bytes}");
}
