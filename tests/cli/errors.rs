//! Errors that are certain and variables that may have no value, for the cases in `errors.jl`.

use std::process::Command;

use serde_json::Value;

use crate::{Run, run, without_julia};

const PROGRAM: &str = include_str!("errors.jl");
const CAPTURE: &str = "tests/cli/errors.jlir";

struct Case(&'static str);

impl Case {
    fn all() -> Vec<Case> {
        PROGRAM.lines().filter_map(|line| line.strip_prefix("# call: ")).map(Case).collect()
    }

    fn call(&self) -> &'static str {
        self.0.split(" ;; ").next().unwrap()
    }

    fn get(&self, key: &str) -> Option<&'static str> {
        self.0.split(" ;; ").skip(1).find_map(|part| part.strip_prefix(key)).map(str::trim)
    }

    /// A list of `KIND NAME`, or `none`.
    fn cause(&self, has_field_error: bool) -> String {
        let causes = self.get("cause:").unwrap();
        match self.get("before:").filter(|_| !has_field_error) {
            Some(exception) => format!("{} {exception}", causes.rsplit_once(' ').unwrap().0),
            None => causes.to_owned(),
        }
    }
}

/// Each case has its cause and no other.
fn assert_causes(cases: &[Case], check: &mut Command, has_field_error: bool) {
    let checked = Run::of(check.args(cases.iter().map(|case| format!("--call={}", case.call()))));
    let answers = checked.objects();
    assert_eq!(cases.len(), answers.len(), "{}", checked.err);
    let wrong = cases.iter().zip(&answers).filter_map(|(case, answer)| {
        let findings = answer["findings"].as_array().unwrap_or_else(|| panic!("{answer}"));
        let text = |finding: &Value, keys: [&str; 2]| {
            keys.map(|key| finding["cause"][key].as_str().unwrap()).join(" ")
        };
        let [causes, words] = [["kind", "name"], ["message", "advice"]]
            .map(|keys| Vec::from_iter(findings.iter().map(|it| text(it, keys))).join(", "));
        let found = if causes.is_empty() { "none" } else { &causes };
        let is_right = found == case.cause(has_field_error)
            && case.get("says:").is_none_or(|text| words.contains(text));
        (!is_right).then(|| format!("{}\n    {found}: {words}\n", case.0))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

fn findings(call: &str, options: &[&str]) -> Vec<Value> {
    let checked = run(&[&["check", CAPTURE, "--format=json", "--call", call], options].concat());
    checked.objects()[0]["findings"].as_array().unwrap().clone()
}

#[test]
fn each_captured_case_has_its_cause() {
    let mut cases = Case::all();
    cases.retain(|case| PROGRAM.contains(&format!("# capture: {}\n", case.call())));
    let mut check = without_julia(&["check", CAPTURE, "--format=json"]);
    assert_causes(&cases, &mut check, true);
}

#[test]
fn a_wrong_name_is_reported_where_it_is_written() {
    for call in ["k1(1.0)", "k3(1.0)", "k4(1.0)", "k7(1.0)", "f10(Polar(1.0))", "g8(\"a\")"] {
        let finding = &findings(call, &[])[0];
        let function = call.split_inclusive('(').next().unwrap();
        let line = PROGRAM.lines().position(|line| line.starts_with(function)).unwrap() + 1;
        assert_eq!([&finding["line"], &finding["cause"]["line"]], [line; 2], "{call}");
    }
}

#[test]
fn the_nothing_of_a_union_is_reported_on_request() {
    for call in ["n1(1)", "n2(1)"] {
        let found = findings(call, &["--unions"]);
        let says = |finding: &Value| finding["cause"]["message"] == "Nothing has no field mass";
        assert!(found.iter().any(says), "{call}: {found:?}");
    }
}

#[test]
fn why_explains_a_statement_that_fails() {
    for (call, words) in [
        ("f1(Parcel(1.0))", "Did you mean `mass`?"),
        ("a2(1)", "always throws AssertionError"),
        ("v1(false)", "x may be read before it is assigned"),
    ] {
        let screen = run(&["render", CAPTURE, "--call", call, "--keys=y"]).success();
        assert!(screen.contains(words), "{screen}");
    }
}

#[cfg(feature = "julia-tests")]
#[test]
fn this_julia_throws_what_each_cause_names() {
    const RUNNER: &str = r#"
        include("tests/cli/errors.jl")
        println(isdefined(Core, :FieldError))
        for call in ARGS
            println(try Core.eval(Main, Meta.parse(call)); "none" catch e; nameof(typeof(e)) end)
        end"#;
    let cases = Case::all();
    let mut julia = Command::new(std::env::var("JULIA").unwrap_or("julia".to_owned()));
    julia.args(["--startup-file=no", "-O0", "-e", RUNNER]).args(cases.iter().map(Case::call));
    let ran = Run::of(&mut julia).success();
    let (has_field_error, thrown) = ran.split_once('\n').unwrap();
    let has_field_error = has_field_error == "true";
    assert_eq!(thrown.lines().count(), cases.len(), "{ran}");
    for (case, thrown) in cases.iter().zip(thrown.lines()) {
        let causes = case.cause(has_field_error);
        let cause = causes.rsplit(", ").next().unwrap();
        let expected = match cause.split(' ').next().unwrap() {
            "none" if case.get("throws").is_some() => "ErrorException",
            "no-method" => "MethodError",
            "maybe-undefined" | "undefined-name" => "UndefVarError",
            _ => cause.trim_start_matches("certain-error "),
        };
        assert_eq!(thrown, expected, "{}", case.call());
    }
    let mut check = Command::new(crate::BINARY);
    check.args(["check", "tests/cli/errors.jl", "--format=json"]);
    assert_causes(&cases, &mut check, has_field_error);
}
