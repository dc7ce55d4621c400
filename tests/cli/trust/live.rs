use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use serde_json::json;
use tempfile::TempDir;

use super::{expect, top, unchecked};
use crate::{BINARY, Run, run};

/// Some functions lie about their effects, so rlyeh runs them once and then Julia's inference does.
const PROGRAM: &str = r#"
const RUNS = Ref(0)
Base.@assume_effects :foldable @noinline next() = RUNS[] += 1
Base.@assume_effects :foldable @noinline once() = (RUNS[] += 1) > 1 ? ccall(:_exit, Int, (Cint,), 3) : 1
inner(n) = n + next()
drifts(n) = inner(n)
fatal(n) = inner_fatal(n)
inner_fatal(n) = n + once()
fine(n) = n + 1
spawns(n) = Task(() -> inner(n))
nest(x, n) = n == 0 ? 0 : nest((x,), n - 1)
Base.@assume_effects :foldable @noinline bump(cell) = cell[] += 1
twice(cell) = (bump(cell), bump(cell))

struct Loud end
Base.show(io::IO, ::Loud) = print(io, "loud\n"^10^5)
const TABLE = rand(10^6)
const OTHERS = (Dict(i => i for i in 1:10^4), "x"^10^6, big(2)^10^6, Expr(:block, 1:10^5...))
const LAZY = reshape(1:10^8, 10^4, 10^4)
large(i) = (TABLE, OTHERS[1], OTHERS[2], OTHERS[3], OTHERS[4], LAZY, Loud(), i)
"#;

/// Runs Julia with another minor version in its greeting.
const STRANGER: &str = r#"#!/bin/sh
for argument; do
    shift
    set -- "$@" "$(printf %s "$argument" | sed 's/Int(VERSION.minor)/14/')"
done
exec "$REAL_JULIA" "$@"
"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.file("program.jl"), PROGRAM).unwrap();
        // A script that this process had open for writing might be refused as busy.
        let mut write = Command::new("/bin/sh");
        write.args(["-c", r#"printf %s "$1" > "$0" && chmod +x "$0""#]);
        Run::of(write.arg(folder.file("stranger")).arg(STRANGER)).success();
        folder
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.env("REAL_JULIA", env::var_os("JULIA").unwrap_or("julia".into()));
        command.current_dir(&self.0).args(arguments);
        command
    }

    fn run(&self, command: &str, options: &[&str]) -> Run {
        Run::of(&mut self.command(&[&[command, "program.jl"], options].concat()))
    }

    fn open(&self, command: &str, options: &[&str]) -> Run {
        run(&[&[command, self.file("out.jlir").to_str().unwrap()], options].concat())
    }
}

#[test]
fn a_live_stranger_and_its_capture_are_held_to_its_own_inference() {
    let (folder, stranger) = (Folder::new(), "--julia=./stranger");
    let calls = ["--call=drifts(1)", "--call=fatal(1)", "--call=fine(1)"];
    let others = ["--call=spawns(1)", "--call=nest(1, 2)"];
    let ran = folder.run("check", &[stranger, "--format=json", calls[0], others[0], others[1]]);
    let [_, spawns, nest] = &ran.objects()[..] else { panic!("{}", ran.out) };
    expect(spawns["findings"][0]["message"].as_str().unwrap(), "unchecked: rlyeh infers Const(1)");
    assert!(!nest.to_string().contains("unchecked"), "{nest}");
    expect(unchecked(ran)["message"].as_str().unwrap(), "for next() in inner(::Int64)");

    let ran = folder.run("check", &[stranger, "--format=json", calls[1], calls[2]]);
    assert_eq!(ran.objects()[1]["findings"], json!([]));
    expect(unchecked(ran)["message"].as_str().unwrap(), "Julia did not answer");

    folder.run("capture", &[stranger, "--output=out.jlir", calls[0], calls[2]]).success();
    unchecked(folder.open("check", &["--format=json", calls[0]]));
    folder.open("check", &[calls[2]]).success();
}

#[test]
fn our_answer_outlives_a_julia_that_dies_in_its_own_inference() {
    let (folder, calls) = (Folder::new(), ["--call=fine(1)", "--call=fatal(1)", "--call=fine(2)"]);
    let ran = folder.run("show", &[&["--format=json"], &calls[1..]].concat());
    let [fatal, next] = &ran.objects()[..] else { panic!("{}", ran.out) };
    assert_eq!((ran.status, &fatal["return_type"]), (0, &json!("Core.Int64")));
    assert_eq!(fatal["reference"], json!({"not_compared": "Julia did not answer"}));
    assert_eq!(next["reference"]["agrees"], true);
    expect(&ran.err, "warning: not compared with Julia");

    let ran = folder.run("capture", &[&["--output=out.jlir"], &calls[..2]].concat());
    expect(&ran.err, "fatal(1) is captured without Julia's own inference");
    ran.success();
    expect(&folder.open("show", &[calls[0]]).success(), "Julia agrees");
    expect(&folder.open("show", &[calls[1]]).success(), "not compared: not in the capture");

    // The source view needs a Julia, so it shows that a new one has been started.
    let screen =
        folder.run("render", &[calls[1], "--keys=<Tab><Enter>SZ", "--size=140x40"]).success();
    expect(&top(&screen), "› inner_fatal(::Int64)");
    expect(&top(&screen), "allocates nothing · not compared: Julia did not answer");
    expect(&screen, "once()::");
}

#[test]
fn no_large_constant_is_printed_whole() {
    let folder = Folder::new();
    folder.run("capture", &["--output=out.jlir", "--call=large(1)"]).success();
    let screen = folder.open("render", &["--keys=J", "--size=200x60"]).success();
    for name in ["Vector{Float64}", "Dict{Int64, Int64}", "String", "BigInt", "Expr", "Loud"] {
        expect(&screen, &format!("Core.Const(<{name}, not printed>)"));
    }
    expect(&folder.open("show", &[]).success(), "Julia agrees");
    assert!(fs::metadata(folder.file("out.jlir")).unwrap().len() < 200_000);
}

#[test]
fn a_closed_pipe_hides_no_difference_that_verify_sees() {
    let folder = Folder::new();
    let arguments = ["verify", "program.jl", "--call=fine(1)", "--call=twice(Ref(1))"];
    let ended = Run::unread(&mut folder.command(&arguments));
    assert_eq!((ended.status, &*ended.err), (1, ""));
}

#[test]
fn doctor_reports_its_julia_and_each_miss() {
    let folder = Folder::new();
    let doctor = |options: &[&str]| Run::of(&mut folder.command(&[&["doctor"], options].concat()));
    let ran = doctor(&["--sample=10", "--seed=5", "--format=json"]);
    let report = &ran.objects()[0];
    assert_eq!((ran.status, &report["agrees"]), (0, &json!(true)), "{report}");
    assert_eq!((&report["sample"], &report["julia"]["support"]), (&json!(10), &json!("run")));
    assert_eq!(report["figures"]["return"], json!({"equal": 10, "of": 10, "percent": 100.0}));

    // Without constants, far more than a rare answer is wider.
    let ran =
        doctor(&["--sample=10", "--seed=5", "--layers=-partial,-const", "--julia=./stranger"]);
    assert_eq!(ran.status, 1, "{}{}", ran.out, ran.err);
    for text in ["command  ./stranger", "has no rules for", "\n  wider ", "does not agree"] {
        expect(&ran.out, text);
    }
}
