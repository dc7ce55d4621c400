use std::fs;

use crate::{AWKWARD, Run, TRUST, run, without_julia};

#[test]
fn the_explorer_needs_a_terminal() {
    run(&[]).refusal(&["needs a terminal", "rlyeh show", "rlyeh render"]);
}

#[test]
fn a_missing_julia_is_named() {
    run(&["show", "--call", "sin(1.0)"]).refusal(&["julia", "--julia"]);
    run(&["render", "--call", "sin(1.0)"]).refusal(&["julia", "--julia"]);
}

#[test]
fn inputs_of_other_kinds_are_refused() {
    run(&["show", "src"]).refusal(&["src is a folder"]);
    run(&["show", "-"]).refusal(&["standard input"]);
    run(&["shwo"]).refusal(&["no file or command shwo"]);
    run(&["show", "absent.jlir"]).refusal(&["absent.jlir"]);
    run(&["show", "absent.jl", "--call", "f()"]).refusal(&["absent.jl"]);
    run(&["show", "samples/tour.jl"]).refusal(&["--call"]);
}

#[test]
fn a_damaged_capture_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let whole = fs::read(AWKWARD).unwrap();
    for bytes in [&[][..], b"\x1b[2Jnot a capture", &whole[..whole.len() / 2]] {
        let path = folder.path().join("damaged ü.jlir");
        fs::write(&path, bytes).unwrap();
        for command in ["show", "render"] {
            let refused = run(&[command, path.to_str().unwrap()]);
            refused.refusal(&["damaged ü.jlir", "capture"]);
            assert!(!refused.err.contains('\x1b'));
        }
    }
}

#[test]
fn bad_options_say_what_is_allowed() {
    run(&["show", "--layers", "+magic"]).refusal(&["no layer", "conditional"]);
    run(&["show", "--descend", "x"]).refusal(&["a statement's number"]);
    run(&["render", "--keys", "<Entre>"]).refusal(&["no key <Entre>", "<Enter>"]);
    run(&["render", "--size", "0x5"]).refusal(&["120x40"]);
    run(&["--theme", "Cargo.toml"]).refusal(&["dark, light"]);
}

#[test]
fn a_path_or_method_that_is_not_there_is_an_error() {
    let show = |option, value| run(&["show", AWKWARD, "--call", "label(::Any)", option, value]);
    show("--descend", "1").refusal(&["%1 of label", "no such callee"]);
    show("--descend", "9999").refusal(&["%9999"]);
    show("--descend", "compiled").refusal(&["no wider signature"]);
    show("--method", "3").refusal(&["no method 3: 2 match"]);
}

#[test]
fn a_capture_that_cannot_be_made_leaves_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    let capture = |name: &str| {
        run(&["capture", "--call", "sin(1.0)", "-o", folder.path().join(name).to_str().unwrap()])
    };
    for name in ["old.jlir", "program.jl"] {
        fs::write(folder.path().join(name), "precious").unwrap();
    }
    capture("old.jlir").refusal(&["julia"]);
    capture("program.jl").refusal(&["ends in .jlir"]);
    capture("absent/new.jlir").refusal(&["folder does not exist"]);
    let files = fs::read_dir(folder.path()).unwrap();
    let contents: Vec<_> = files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
    assert_eq!(contents, [b"precious"; 2]);
}

#[test]
fn a_closed_pipe_is_quiet_and_changes_no_verdict() {
    let (stable, unstable) = ("--call=outer(::Int)", "--call=loose(::Int)");
    let cases: [(&[&str], i32); 8] = [
        (&["show"], 0),
        (&["render"], 0),
        (&["man"], 0),
        (&["check", TRUST, stable], 0),
        (&["check", TRUST, unstable], 1),
        (&["check", TRUST, stable, unstable, "--format=json"], 1),
        (&["check", TRUST, stable, unstable, "--format=github"], 1),
        (&["show", TRUST, stable, "--call=absent(1)", "--format=json"], 2),
    ];
    for (arguments, status) in cases {
        let ended = Run::unread(&mut without_julia(arguments));
        assert_eq!((ended.status, &*ended.err), (status, ""), "{arguments:?}");
    }
}

#[test]
fn a_notebook_is_told_how_to_become_a_program() {
    run(&["show", "analysis.ipynb", "--call=f(1)"]).refusal(&["nbconvert --to script"]);
}
