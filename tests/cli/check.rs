//! `rlyeh check`, from a capture and from a live Julia.

use serde_json::{Value, json};

use crate::{CAUSES, Run, run};

fn check(call: &str, options: &[&str]) -> Run {
    run(&[&["check", CAUSES, "--call", call], options].concat())
}

fn findings(call: &str, options: &[&str]) -> Vec<Value> {
    let run = check(call, &[&["--format=json"], options].concat());
    let findings = run.objects()[0]["findings"].as_array().unwrap().clone();
    assert_eq!(run.status, i32::from(!findings.is_empty()), "{call}");
    findings
}

/// `KIND NAME` for each finding.
fn causes(findings: &[Value]) -> Vec<String> {
    let text = |finding: &Value, key| finding["cause"][key].as_str().unwrap().to_owned();
    findings.iter().map(|one| format!("{} {}", text(one, "kind"), text(one, "name"))).collect()
}

#[test]
fn each_root_is_named_once_with_the_line_to_change() {
    let program: Vec<_> = include_str!("causes.jl").lines().collect();
    for (call, cause, line) in [
        ("price(2.0)", "untyped-global tax", "tax = 0.2"),
        ("drifting(3)", "untyped-global tax", "tax = 0.2"),
        ("momentum(::Cart)", "abstract-field Cart.load", "load::Real"),
        ("score(3)", "captured-variable total", "record = shot"),
        ("deadline(::Job)", "unnarrowed-field Job.limit", "deadline(job) ="),
        ("corners(::Tile)", "too-many-methods sides", "corners(tile) ="),
        ("unwrap(::Base.RefValue{Any})", "abstract-element Base.RefValue{Any}", "unwrap(cell) ="),
    ] {
        let findings = findings(call, &[]);
        assert_eq!(causes(&findings), [cause]);
        let number = findings[0]["cause"]["line"].as_u64().unwrap() as usize;
        assert!(program[number - 1].trim().starts_with(line), "{call}: line {number}");
    }
    let found = causes(&findings("misspelt(1)", &[]));
    assert_eq!(found, ["undefined-name lenght", "no-method twice"]);
}

#[test]
fn a_finding_has_its_path_and_the_other_lines_of_its_cause() {
    let finding = &findings("price(2.0)", &[])[0];
    assert_eq!((&finding["kind"], &finding["file"]), (&json!("dynamic-call"), &json!("causes.jl")));
    let path = ["price(::Float64)", "gross(::Float64)", "surcharge(::Float64)"];
    assert_eq!((&finding["line"], &finding["path"]), (&json!(7), &json!(path)));
    let lines = finding["also"].as_array().unwrap().iter().map(|other| &other["line"]);
    assert_eq!(lines.collect::<Vec<_>>(), [8, 9]);
}

#[test]
fn small_unions_and_error_paths_are_reported_only_on_request() {
    for (call, option, cause) in [
        ("halved(3)", "--unions", "merged-branches halved"),
        ("guarded(1.0)", "--error-paths", "untyped-global tax"),
    ] {
        assert!(findings(call, &[]).is_empty(), "{call}");
        assert_eq!(causes(&findings(call, &[option])), [cause]);
    }
}

#[test]
fn a_layer_can_cure_a_finding() {
    assert!(findings("deadline(::Job)", &["--layers=+alias"]).is_empty());
}

#[test]
fn text_gives_a_shared_cause_once() {
    let run = check("price(2.0)", &["--call=drifting(3)", "--call=halved(3)"]);
    assert_eq!(run.status, 1);
    assert_eq!(run.out.matches("untyped-global").count(), 1, "{}", run.out);
    assert!(run.out.contains("drifting(3): 1 finding, 1 reported above\nhalved(3): no findings\n"));
}

#[test]
fn annotations_are_one_escaped_line_each_with_a_path_in_the_checkout() {
    let out = check("unwrap(::Base.RefValue{Any})", &["--call=50%\n::x", "--format=github"]).out;
    let [finding, failure] = out.lines().collect::<Vec<_>>()[..] else { panic!("{out}") };
    let start =
        "::error file=tests/cli/causes.jl,line=55,title=abstract-element Base.RefValue{Any}::";
    assert!(finding.starts_with(start) && finding.contains("%0A"), "{finding}");
    assert!(failure.starts_with("::error::50%25%0A::x: "), "{failure}");
}

#[test]
fn a_bad_call_outranks_findings_and_stops_no_other() {
    let run = check("absent(1)", &["--call=price(2.0)", "--format=json"]);
    let objects = run.objects();
    assert!(objects[0]["error"].is_string() && objects[1]["findings"][0].is_object());
    assert_eq!(run.status, 2);
}

#[cfg(feature = "julia-tests")]
mod live {
    use std::fs;
    use std::process::Command;

    use super::*;
    use crate::BINARY;

    /// Each `# call: CALL ;; cause: KIND NAME` of a program has that cause, or `none` at all.
    fn judge(program: &str) {
        let text = fs::read_to_string(program).unwrap();
        let cases = text
            .lines()
            .filter_map(|line| line.strip_prefix("# call: ")?.split_once(" ;; cause: "));
        let cases: Vec<_> = cases.collect();
        let calls = cases.iter().map(|case| format!("--call={}", case.0));
        let run =
            Run::of(Command::new(BINARY).args(["check", program, "--format=json"]).args(calls));
        assert_eq!(run.objects().len(), cases.len(), "{}", run.err);
        for ((call, cause), object) in cases.into_iter().zip(run.objects()) {
            let found = causes(object["findings"].as_array().expect(call));
            let is_right =
                if cause == "none" { found.is_empty() } else { found.contains(&cause.into()) };
            assert!(is_right, "{call}: {found:?}, expected {cause}");
        }
    }

    #[test]
    fn ordinary_programs_have_no_findings() {
        judge("tests/cli/stable.jl");
    }

    #[test]
    fn unstable_programs_are_traced_to_their_roots() {
        judge("tests/cli/unstable.jl");
    }

    #[test]
    fn the_capture_gives_the_findings_of_the_program() {
        let calls =
            include_str!("causes.jl").lines().filter_map(|line| line.strip_prefix("# capture: "));
        let calls = calls.map(|call| format!("--call={call}"));
        let live = Run::of(Command::new(BINARY).args(["check", "tests/cli/causes.jl"]).args(calls));
        assert_eq!((live.status, live.out), (1, run(&["check", CAUSES]).out));
    }

    #[test]
    fn declarations_are_found_through_modules_includes_and_docstrings() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("my pärts")).unwrap();
        let main = "module Rates\n\"\"\"\nrate = 0\n\"\"\"\nrate = 2\nexport rate\nend\nusing .Rates\n\
                    include(joinpath(@__DIR__, \"my pärts\", \"a,b.jl\"))\n";
        let part = "\u{feff}Base.@kwdef mutable struct Item{T}\r\n  id::T = 1\r\n  const price = 2\r\nend\r\n\
                    cost(item) = item.price * rate\r\n";
        fs::write(folder.path().join("main.jl"), main).unwrap();
        fs::write(folder.path().join("my pärts/a,b.jl"), part).unwrap();
        let arguments = ["check", "main.jl", "--call=cost(Item())", "--format=github"];
        let out = Run::of(Command::new(BINARY).current_dir(&folder).args(arguments)).out;
        assert_eq!(out.matches("::error file=my pärts/a%2Cb.jl,line=5,").count(), 2, "{out}");
        assert!(out.contains("a,b.jl:3  const price = 2%0A"), "{out}");
        assert!(out.contains("main.jl:5  rate = 2%0A"), "{out}");
    }
}
