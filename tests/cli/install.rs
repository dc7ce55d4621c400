//! `setup`, `completions` and `man`.

use std::fs;

use crate::{BINARY, Run, run, without_julia};

#[test]
fn setup_writes_only_its_package_and_prints_one_line() {
    let home = tempfile::tempdir().unwrap();
    let data = home.path().join("my \"$data\"");
    let line =
        Run::of(without_julia(&["setup"]).env("HOME", home.path()).env("XDG_DATA_HOME", &data));
    let folder = format!(r#"{}/my \"\$data\"/rlyeh/julia/Rlyeh/src"#, home.path().display());
    assert_eq!(line.success(), format!("include(\"{folder}/Rlyeh.jl\"); using .Rlyeh\n"));
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1);
    let program = fs::read_to_string(data.join("rlyeh/julia/Rlyeh/src/program.jl")).unwrap();
    assert!(program.contains(fs::canonicalize(BINARY).unwrap().to_str().unwrap()), "{program}");
    run(&["--repl"]).refusal(&["rlyeh setup"]);
    run(&["assertions"]).refusal(&["@test_rlyeh"]);
}

#[test]
fn completions_and_the_man_page_know_every_command() {
    let man = run(&["man"]).success();
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&["completions", shell]).success();
        for command in ["show", "diff", "check", "verify", "capture", "render", "setup"] {
            assert!(script.contains(command), "{shell} lacks {command}");
            assert!(man.contains(&format!(".SH \"RLYEH {}\"", command.to_uppercase())));
        }
    }
    assert!(man.contains(r"\-\-descend") && !man.contains(r"\-\-repl"));
}
