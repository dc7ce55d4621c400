//! What is said of Julia's own inference, above all on a Julia that the tests do not run on.

#[cfg(feature = "julia-tests")]
mod live;

use std::fs::{self, File};
use std::io::Read;

use flate2::Crc;
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::{Run, TRUST, run};

const OUTER: &str = "--call=outer(::Int)";

/// A capture that can be edited.
struct Capture {
    version: &'static str,
    calls: Vec<String>,
    facts: Vec<(String, String)>,
}

impl Capture {
    fn of(version: &'static str) -> Self {
        let mut text = String::new();
        if GzDecoder::new(File::open(TRUST).unwrap()).read_to_string(&mut text).is_err() {
            text = fs::read_to_string(TRUST).unwrap();
        }
        let mut lines = text.lines().skip(2).map(str::to_owned);
        let [calls, requests, answers] = [(); 3].map(|()| {
            let count = lines.next().unwrap().split_once(' ').unwrap().1.parse().unwrap();
            lines.by_ref().take(count).collect::<Vec<_>>()
        });
        Self { version, calls, facts: requests.into_iter().zip(answers).collect() }
    }

    fn stranger() -> Self {
        Self::of("1 14 2")
    }

    fn with(mut self, global: &str, answer: &str) -> Self {
        let request = format!("global @Main :{global}");
        self.facts.iter_mut().find(|fact| fact.0 == request).unwrap().1 = answer.to_owned();
        self
    }

    fn without(mut self, verb: &str) -> Self {
        self.facts.retain(|fact| fact.0.split(' ').next() != Some(verb));
        self
    }

    fn run(&self, command: &str, options: &[&str]) -> Run {
        let (requests, answers) = self.facts.iter().cloned().unzip();
        let mut text = format!("rlyeh capture 1\njulia {}", self.version);
        for (name, lines) in [("calls", &self.calls), ("index", &requests), ("answers", &answers)] {
            text += &format!("\n{name} {}\n{}", lines.len(), lines.join("\n"));
        }
        let mut crc = Crc::new();
        crc.update(text.as_bytes());
        let file = tempfile::Builder::new().suffix(".jlir").tempfile().unwrap();
        fs::write(&file, format!("{text}\nend {:08x}\n", crc.sum())).unwrap();
        run(&[&[command, file.path().to_str().unwrap(), OUTER], options].concat())
    }

    /// Of the callee of `outer` with this name.
    fn reference(&self, callee: &str) -> Value {
        let shown = self.run("show", &["--format=json"]).objects().remove(0);
        let call = &crate::commands::calls_of(&shown["statements"], callee)[0]["id"];
        let options = ["--format=json", "--descend", &call.to_string()];
        self.run("show", &options).objects()[0]["reference"].clone()
    }

    /// Checks that `check` finds just that the call is unchecked, and gives that finding.
    #[track_caller]
    fn unchecked(&self, options: &[&str]) -> Value {
        unchecked(self.run("check", &[&["--format=json"], options].concat()))
    }
}

#[track_caller]
fn unchecked(ran: Run) -> Value {
    let findings = ran.objects()[0]["findings"].as_array().unwrap().clone();
    let [finding] = &findings[..] else { panic!("{}{}", ran.out, ran.err) };
    assert_eq!((ran.status, &finding["kind"]), (1, &json!("unchecked")));
    assert_eq!(finding["cause"]["kind"], "untested-julia");
    finding.clone()
}

#[track_caller]
fn expect(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}

/// The lines above the listing, as one.
fn top(screen: &str) -> String {
    let lines = screen.lines().take_while(|line| !line.contains('┌'));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_false_constant_is_a_difference_also_in_a_field() {
    let capture = Capture::of("1 12 5");
    assert_eq!(
        capture.reference("label")["compared"],
        json!(["type", "constant", "field", "reach"])
    );
    expect(&capture.run("render", &[]).success(), "Julia agrees");

    let capture = capture.with("LABEL", "constant \"other");
    let reference = capture.reference("label");
    assert_eq!((&reference["agrees"], &reference["return_type"]), (&json!(false), &Value::Null));
    let julias = "Partial(Tuple{String, Int64}, [Const(\"label\"), Int64])";
    let result = json!({"julia": julias, "aspect": "field", "relation": "unrelated"});
    assert_eq!(reference["result"], result);
    assert_eq!(reference["statements"][0]["julia"], "Const(\"label\")");
}

#[test]
fn a_statement_that_only_one_side_reaches_is_a_difference() {
    let reference = Capture::of("1 12 5").with("TAG", "constant :other").reference("tagged");
    let statements = reference["statements"].as_array().unwrap();
    let reach = statements.iter().filter(|statement| statement["aspect"] == "reach");
    let mut relations: Vec<_> = reach.map(|statement| &statement["relation"]).collect();
    relations.dedup();
    assert_eq!(relations, ["narrower", "wider"]);
}

#[test]
fn a_capture_of_types_alone_claims_no_more() {
    let capture = Capture::of("1 12 5").without("elements").with("LABEL", "constant \"other");
    let reference = capture.reference("label");
    assert_eq!((&reference["agrees"], &reference["compared"]), (&json!(true), &json!(["type"])));
    expect(&top(&capture.run("render", &[]).success()), "Julia's types agree");
    expect(&capture.run("render", &["--keys=J"]).success(), "CodeInfo(");
    assert_eq!(capture.with("LABEL", "constant 1").reference("label")["agrees"], false);
}

#[test]
fn a_stranger_that_agrees_has_no_findings_under_any_layers() {
    let capture = Capture::stranger();
    for layers in ["--layers=julia", "--layers=all"] {
        let out = capture.run("check", &[layers]).success();
        assert!(
            out.starts_with("outer(::Int): no findings\nStill slow? Add `--allocations"),
            "{out}"
        );
        assert!(out.contains("\nChecked 6 methods"), "{out}");
    }
    expect(&top(&capture.run("render", &[]).success()), "bears out rlyeh's in 6 frames");
    // A wider answer is no wrong one.
    let wider = capture.with("WIDTH", "variable Core.Int64 true");
    wider.run("check", &[]).success();
}

#[test]
fn a_stranger_that_differs_in_any_frame_is_unchecked() {
    for (global, answer, line, message) in [
        ("WIDTH", "constant 9", 6, "Const(9) for Main.WIDTH in width(::Int64), and Julia Const(8)"),
        ("WIDTH", "constant :wide", 6, "Symbol for Main.WIDTH in width(::Int64), and Julia Int64"),
        ("LABEL", "constant \"other", 8, "in label(::Int64)"),
        ("TAG", "constant :other", 7, "in tagged(::Int64)"),
    ] {
        let finding = Capture::stranger().with(global, answer).unchecked(&[]);
        let mut sightings = [&finding].into_iter().chain(finding["also"].as_array().unwrap());
        let sighting = sightings.find(|sighting| sighting["line"] == line).unwrap();
        expect(sighting["message"].as_str().unwrap(), message);
        assert_eq!(sighting["path"][0], "outer(::Int64)");
    }
    // On a Julia that the tests run on, `check` does not ask.
    Capture::of("1 12 9").with("WIDTH", "constant 9").run("check", &[]).success();
}

#[test]
fn every_format_and_every_frame_tells_of_a_stranger_that_differs() {
    let capture = Capture::stranger().with("WIDTH", "constant 9");
    let [text, github] = ["--format=text", "--format=github"].map(|it| capture.run("check", &[it]));
    assert_eq!((text.status, github.status), (1, 1));
    expect(&text.out, "trust.jl:6: unchecked: rlyeh infers Const(9)");
    expect(&github.out, "::error file=trust.jl,line=6,title=untested-julia 1.14.2::unchecked: ");

    let caution = "These answers may be wrong. Julia 1.14.2 is untested";
    expect(&capture.run("show", &[]).success(), caution);
    for (keys, frame) in [("", "outer("), ("/clean(<Enter><Esc><Enter>", "› clean("), ("o1", "")]
    {
        let top = top(&capture.run("render", &["--keys", keys]).success());
        expect(&top, frame);
        expect(&top, caution);
    }
    expect(&top(&capture.run("render", &["--keys=f<Enter>"]).success()), "› width(");
}

#[test]
fn a_stranger_that_cannot_be_compared_is_unchecked() {
    let cases: [(Capture, &[&str], &str); 3] = [
        (Capture::stranger(), &["--no-reference"], "--no-reference was given"),
        (Capture::stranger().without("elements").without("reference"), &[], "not in the capture"),
        (Capture::stranger().without("elements"), &[], "only Julia's types are known"),
    ];
    for (capture, options, reason) in cases {
        expect(capture.unchecked(options)["message"].as_str().unwrap(), reason);
        expect(&top(&capture.run("render", options).success()), reason);
    }
}

#[test]
fn doctor_says_when_there_is_no_julia() {
    run(&["doctor"]).refusal(&["cannot run `julia`", "julialang.org"]);
}
