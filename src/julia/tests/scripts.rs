//! Checks written in Julia, for what a request cannot reach.

use super::*;
use crate::julia::embedded::{ATTACHING, CALL_TEXT, SOURCES, SYNTAX, literal, server};

/// Runs a script in which `S` is the server's `Session`, with these parts loaded.
fn run_script(parts: &[&str], script: &str) {
    let directory = tempfile::tempdir().unwrap();
    let (source, parts) = (literal(&(server() + "Session")), literal(&parts.concat()));
    let start = format!(
        "const S = include_string(Module(:Rlyeh), {source}); include_string(S, {parts})\n\
         S.name_root_modules(); said() = String(take!(S.OUT))\n\
         macro same(a, b)\n\
         :(let a = $(esc(a)), b = $(esc(b)); a == b || error(repr(a), \" is not \", repr(b)) end)\n\
         end; include(\"script.jl\")"
    );
    fs::write(directory.path().join("start.jl"), start).unwrap();
    fs::write(directory.path().join("script.jl"), script).unwrap();
    let mut julia = patient().launcher().command();
    julia.args(["--startup-file=no", "-O0"]).arg(directory.path().join("start.jl"));
    let ran = julia.output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
}

#[test]
fn the_forms_of_other_versions_become_the_same_facts() {
    run_script(&[SOURCES, SYNTAX], include_str!("../../../tests/programs/julia/versions.jl"));
}

#[test]
fn a_repl_follows_edits_and_finds_what_is_out_of_date() {
    run_script(
        &[SOURCES, ATTACHING, CALL_TEXT],
        include_str!("../../../tests/programs/julia/edits.jl"),
    );
}
