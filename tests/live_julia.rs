//! The real binary with a real Julia: the child's lifetime, and captures that stand in for it.
#![cfg(feature = "julia-tests")]

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::thread;
use std::time::Duration;

fn rlyeh(directory: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rlyeh"));
    command.current_dir(directory).args(arguments);
    command
}

fn printed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..6000).any(|_| {
        thread::sleep(Duration::from_millis(20));
        condition()
    })
}

fn is_running(id: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&letter| letter != b'Z')
}

#[test]
fn julia_ends_when_rlyeh_is_killed_during_an_endless_load() {
    let directory = tempfile::tempdir().unwrap();
    let spin = r#"write("partial", string(getpid())); mv("partial", "id"); while true end"#;
    fs::write(directory.path().join("spin.jl"), spin).unwrap();
    let mut show = rlyeh(directory.path(), &["show", "spin.jl", "--call", "f()", "--timeout=600"]);
    let mut running = show.stderr(Stdio::null()).spawn().unwrap();
    let id_file = directory.path().join("id");
    let has_started = eventually(|| id_file.exists());
    running.kill().unwrap();
    running.wait().unwrap();
    assert!(has_started);
    let id = fs::read_to_string(id_file).unwrap();
    assert!(eventually(|| !is_running(&id)));
}

#[test]
fn a_capture_shows_what_julia_showed_with_no_julia() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    fs::write(directory.join("sums.jl"), "total(xs; by = abs) = sum(x -> by(x) / 2, xs)").unwrap();
    let call = ["--call", "total(::Vector{Int}; by = sqrt)"];
    printed(rlyeh(directory, &["capture", "sums.jl", "-o", "sums.jlir"]).args(call));
    for view in [["--stage=optimized", "--costs"], ["--layers=-conditional", "--effects"]] {
        let live = printed(rlyeh(directory, &["show", "sums.jl"]).args(call).args(view));
        let mut offline = rlyeh(directory, &["show", "sums.jlir"]);
        assert_eq!(printed(offline.args(view).env_clear()), live);
        assert!(live.contains("Float64"), "{live}");
    }
}
