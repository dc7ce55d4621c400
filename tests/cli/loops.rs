//! `check --loops` and the explorer's window, on the cases of `loops.jl`.
//!
//! `RLYEH_RECAPTURE=1` makes the capture again, which holds the calls of `CAPTURED`.

use serde_json::{Value, json};

use crate::run;

const PROGRAM: &str = include_str!("loops.jl");
const CAPTURE: &str = "tests/cli/loops.jlir";
const CAPTURED: [&str; 4] =
    ["nested(::M)", "multiply!(::M, ::M, ::M)", "skipping(::V)", "row_sums!(::V, ::M)"];

/// Each call, with its notes.
fn cases() -> impl Iterator<Item = (&'static str, Vec<(&'static str, &'static str)>)> {
    PROGRAM.lines().filter_map(|line| line.strip_prefix("# call: ")).map(|line| {
        let mut parts = line.split(" ;; ");
        (parts.next().unwrap(), parts.map(|note| note.split_once(": ").unwrap()).collect())
    })
}

fn causes(checked: &Value) -> impl Iterator<Item = &Value> {
    let findings = checked["findings"].as_array().unwrap_or_else(|| panic!("{checked}"));
    findings.iter().map(|finding| &finding["cause"])
}

fn assert_causes(checked: &Value) {
    let text = |cause: &Value, key: &str| cause[key].as_str().unwrap().to_owned();
    let found: Vec<_> =
        causes(checked).map(|it| text(it, "kind") + " " + &text(it, "name")).collect();
    let found = if found.is_empty() { "none".to_owned() } else { found.join(", ") };
    for (key, words) in cases().find(|case| checked["call"] == case.0).unwrap().1 {
        match key {
            "cause" => assert_eq!(found, words, "{}", checked["call"]),
            "advice" => {
                assert!(causes(checked).any(|it| text(it, key).contains(words)), "{checked}")
            }
            _ => {}
        }
    }
}

fn line_of(words: &str) -> usize {
    PROGRAM.lines().position(|line| line.contains(words)).unwrap() + 1
}

#[test]
fn a_capture_has_the_findings_and_says_that_the_rest_needs_julia() {
    let checked = run(&["check", CAPTURE, "--loops", "--format=json"]);
    assert_eq!((checked.status, checked.objects().len()), (1, CAPTURED.len()));
    checked.objects().iter().for_each(assert_causes);
    let nested = &checked.objects()[0];
    // Lowered code gives all that `@inbounds` wraps the line of the macro.
    let outer = line_of("@inbounds for j in axes(m, 2)");
    let lines = [&nested["loops"][0], &nested["findings"][0]["cause"], &nested["findings"][0]];
    assert_eq!(json!(lines.map(|it| &it["line"])), json!([outer, outer + 1, outer + 2]));
    assert_eq!(nested["loops"][1]["julia"], Value::Null);
    assert!(nested["loops"][1]["unknown"].as_str().unwrap().contains("needs a live Julia"));
}

#[test]
fn loops_are_off_by_default_and_are_no_finding_alone() {
    assert!(!run(&["check", CAPTURE]).success().contains("loop over"));
    let quiet = run(&["check", CAPTURE, "--loops", "--call=skipping(::V)"]).success();
    assert!(quiet.contains("no findings") && quiet.contains("loop over x"), "{quiet}");
}

#[test]
fn a_paste_says_that_its_loops_were_not_looked_at() {
    let paste = "tests/pastes/julia-1.11.txt";
    assert!(run(&["check", paste, "--loops"]).out.contains("need the program and a live Julia"));
    assert!(run(&["render", paste, "--keys=&"]).success().contains("looking at loops needs Julia"));
}

#[test]
fn the_window_opens_at_the_loop_under_the_cursor() {
    let screen = |keys: &str| {
        let call = "--call=row_sums!(::V, ::M)";
        run(&["render", CAPTURE, call, "--size=200x50", "--keys", keys]).success()
    };
    assert!(screen("G&").contains("The cursor is in no loop"));
    for (keys, is_inner) in
        [("/simd_index<Enter>&", true), ("S/a[i, j]<Enter>&", true), ("S/out[i]<Enter>&", false)]
    {
        let screen = screen(keys);
        assert!(screen.contains("The loop under the cursor"), "{screen}");
        assert_eq!(screen.contains("is stored column by column"), is_inner, "{screen}");
    }
}

#[cfg(feature = "julia-tests")]
mod live {
    use std::process::Command;

    use super::*;
    use crate::{BINARY, Run};

    fn rlyeh<'a>(arguments: &[&str], calls: impl IntoIterator<Item = &'a str>) -> Run {
        let calls = calls.into_iter().map(|call| format!("--call={call}"));
        Run::of(Command::new(BINARY).args(arguments).args(calls))
    }

    #[test]
    fn each_case_has_its_causes_and_simd_vectorizes_what_it_is_advised_for() {
        let arguments = ["check", "tests/cli/loops.jl", "--loops", "--format=json"];
        let all = rlyeh(&arguments, cases().map(|case| case.0)).objects();
        assert_eq!(all.len(), cases().count());
        all.iter().for_each(assert_causes);

        let (mut lines, mut advised): (Vec<_>, _) =
            (PROGRAM.lines().map(str::to_owned).collect(), Vec::new());
        for checked in &all {
            let is_direct =
                |it: &&Value| it["advice"].as_str().unwrap().starts_with("Write `@simd`");
            if let Some(cause) = causes(checked).find(is_direct) {
                let at = cause["line"].as_u64().unwrap() as usize - 1;
                lines[at] = PROGRAM.lines().nth(at).unwrap().replacen("for ", "@simd for ", 1);
                advised.push(checked["call"].as_str().unwrap());
            }
        }
        let file = tempfile::Builder::new().suffix(".jl").tempfile().unwrap();
        std::fs::write(&file, lines.join("\n")).unwrap();
        let arguments = ["check", file.path().to_str().unwrap(), "--loops", "--format=json"];
        let after = rlyeh(&arguments, advised.iter().copied());
        assert_eq!((after.status, after.objects().len()), (0, advised.len()), "{}", after.err);
        assert!(advised.len() > 10);
        for checked in after.objects() {
            let innermost = checked["loops"].as_array().unwrap().last().unwrap();
            assert_eq!(innermost["julia"]["vectorized"], true, "{checked}");
        }
    }

    #[test]
    fn what_julia_made_of_each_loop_is_told() {
        let told: Vec<_> = cases().filter(|case| case.1.iter().any(|it| it.0 == "julia")).collect();
        let text =
            rlyeh(&["check", "tests/cli/loops.jl", "--loops"], told.iter().map(|it| it.0)).out;
        let mut rest = &*text;
        for (call, notes) in told.iter().rev() {
            let own;
            (rest, own) = rest.rsplit_once(&format!("{call}: ")).unwrap();
            for (_, words) in notes.iter().filter(|note| note.0 == "julia") {
                assert!(own.contains(words), "no {words:?} for {call}: {own}");
            }
            let is_proved = notes.iter().any(|note| note.1.contains("@inbounds"));
            assert_eq!(own.contains("`@inbounds"), is_proved, "{call}: {own}");
        }
        if std::env::var_os("RLYEH_RECAPTURE").is_some() {
            rlyeh(&["capture", "tests/cli/loops.jl", "-o", CAPTURE], CAPTURED).success();
        }
    }
}
