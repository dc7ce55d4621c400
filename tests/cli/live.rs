use std::fs;
use std::process::Command;

use crate::{BINARY, Run, run};

const ENDS_JULIA: &str = "abs(ccall(:_exit, Cint, (Cint,), 3))";

fn with_julia(arguments: &[&str]) -> Run {
    Run::of(Command::new(BINARY).args(arguments))
}

#[test]
fn a_capture_gives_the_answers_of_a_live_julia() {
    let calls = [
        "--call=sum(::Vector{Float64})",
        "--call=sort!(::Vector{Int})",
        "--call=println(::QuoteNode)",
    ];
    let folder = tempfile::tempdir().unwrap();
    let capture = folder.path().join("base.jlir");
    let capture = capture.to_str().unwrap();
    let captured = with_julia(&[&["capture", "-o", capture], &calls[..]].concat());
    assert!(!captured.err.contains("too large"), "{}", captured.err);
    captured.success();
    for options in [["--layers=julia", "--stage=typed"], ["--layers=-conditional", "--stage=cse"]] {
        let show = [&["show", "--costs", "--effects"], &options[..]].concat();
        let live = with_julia(&[&show, &calls[..]].concat()).success();
        assert_eq!(run(&[&show[..], &[capture]].concat()).success(), live);
        assert!(live.contains("returns  Float64"), "{live}");
    }
}

#[test]
fn bad_calls_are_explained_and_the_rest_is_captured() {
    let folder = tempfile::tempdir().unwrap();
    let (program, capture) = (folder.path().join("my prög.jl"), folder.path().join("out.jlir"));
    fs::write(&program, "\u{feff}println(\"noise\")\r\nonly_int(x::Int) = x\r\n").unwrap();
    let [program, capture] = [&program, &capture].map(|path| path.to_str().unwrap());
    let calls = [
        "only_int(1.0)",
        "unheard_of(1)",
        "only_int(1)",
        ENDS_JULIA,
        "only_int(",
        "getfield(1, 2)",
    ];
    let calls = calls.map(|call| ["--call", call]).concat();
    with_julia(&[&["capture", program, "-o", capture], &calls[..]].concat()).refusal(&[
        "no method matches only_int(::Float64)",
        "only_int(::Int64) at my prög.jl:2",
        "unheard_of",
        "builtin",
        "holds 1 of 6 calls",
    ]);
    let screen = run(&["render", capture]).success();
    assert!(screen.contains("only_int(x::Int) = x") && screen.contains("Julia agrees"), "{screen}");
}

#[test]
fn a_call_that_ends_julia_does_not_stop_the_others() {
    let ran = with_julia(&["show", "--format=json", "--call", ENDS_JULIA, "--call=abs(1)"]);
    let [ended, next] = &ran.objects()[..] else { panic!("{}", ran.out) };
    assert!(ended["error"].as_str().unwrap().contains("Julia"), "{ended}");
    assert_eq!((ran.status, next["return_type"].as_str()), (2, Some("Core.Int64")));
}

#[test]
fn a_program_that_does_not_load_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("broken.jl");
    for (text, cause) in [("f(x = ", "ParseError"), ("error(\"out of tea\")", "out of tea")] {
        fs::write(&program, text).unwrap();
        with_julia(&["render", program.to_str().unwrap(), "--call=f(1)"]).refusal(&[cause]);
    }
}

#[test]
fn an_argument_that_is_assigned_again_comes_from_the_first_line() {
    let program = tempfile::Builder::new().suffix(".jl").tempfile().unwrap();
    fs::write(&program, "function f(n)\nsteps = 0\nn > 0 && (n /= 2)\nn + steps\nend").unwrap();
    let program = program.path().to_str().unwrap();
    let checked = with_julia(&["check", program, "--call=f(1)", "--unions", "--format=json"]);
    let related = checked.objects()[0]["findings"][0]["cause"]["related"].clone();
    let lines: Vec<_> = related.as_array().unwrap().iter().map(|part| &part["line"]).collect();
    assert_eq!(lines, [1, 3]);
}

/// For each call, the name of each finding's cause and the finding's line.
fn causes_and_lines(source: &str, calls: &[&str]) -> Vec<Vec<(String, u64)>> {
    let program = tempfile::Builder::new().suffix(".jl").tempfile().unwrap();
    fs::write(&program, source).unwrap();
    let check = ["check", program.path().to_str().unwrap(), "--format=json", "--no-reference"];
    let summary = |finding: &serde_json::Value| {
        (finding["cause"]["name"].as_str().unwrap().to_owned(), finding["line"].as_u64().unwrap())
    };
    let reports = with_julia(&[&check, calls].concat()).objects();
    reports
        .iter()
        .map(|it| it["findings"].as_array().unwrap().iter().map(summary).collect())
        .collect()
}

#[test]
fn a_finding_in_a_generator_stands_at_a_line_of_the_program() {
    let found = causes_and_lines("gain = 2\nf(xs) = [gain * x for x in xs]", &["--call=f([1.0])"]);
    assert_eq!(found, [[("gain".to_owned(), 2)]]);
}

#[test]
fn methods_that_nothing_ties_to_a_call_are_checked_only_if_they_are_few_and_near() {
    let source = "near = far = many = 1
        struct Near end; struct Far end
        Base.sum(::Near) = (prod(near); step_by(near))
        Base.prod(::Far) = far + 1
        for T in (Int, Char, String, Far)
            @eval step_by(::$T) = far + 1
        end
        for i in 1:9
            @eval struct $(Symbol(:Many, i)) end
            @eval Base.abs(::$(Symbol(:Many, i))) = many + 1
        end
        f(xs) = (sum(xs[1]); abs(xs[1]); nothing)
        made(x) = prod(x + x)
        g(xs) = made(xs[1])";
    let found = causes_and_lines(source, &["--call=f(::Vector{Any})", "--call=g(::Vector{Any})"]);
    let names = |at: usize| found[at].iter().map(|it| it.0.as_str()).collect::<Vec<_>>();
    assert_eq!([names(0), names(1)], [&["near", "Vector{Any}"][..], &["Vector{Any}"]]);
}

#[test]
fn a_script_with_no_extension_opens_and_takes_any_form_of_call() {
    let folder = tempfile::tempdir().unwrap();
    let [marked, bare] = ["marked", "bare"].map(|name| folder.path().join(name));
    std::fs::write(&marked, "#!/usr/bin/env julia\nhalve(x::Int) = x / 2\n").unwrap();
    std::fs::write(&bare, "const v = [1, 2]\n").unwrap();
    let screen = Run::of(Command::new(BINARY).arg("render").arg(marked)).success();
    assert!(screen.contains("halve("), "{screen}");
    let calls = ["--call=v .+ 0.5 .* v", "--call=v[end]", "--format=json"];
    let verified = Run::of(Command::new(BINARY).arg("verify").arg(bare).args(calls));
    let same = Vec::from_iter(verified.objects().iter().map(|it| it["same"] == true));
    assert_eq!(same, [true, true], "{}{}", verified.out, verified.err);
}
