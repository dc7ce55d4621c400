//! `@test_rlyeh`, in a Julia with the flags that `Pkg.test` gives it.

use std::fs;
use std::process::Command;

use crate::editing::julia;
use crate::{BINARY, Run};

#[test]
fn assertions_share_one_engine_that_ends_with_julia() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("suite.jl"), include_str!("suite.jl")).unwrap();
    let mut command = Command::new(julia());
    command.args(["--startup-file=no", "--check-bounds=yes", "--depwarn=error", "-O0"]);
    command.args(["--warn-overwrite=yes", "suite.jl"]);
    command.current_dir(folder.path()).env("RLYEH_PROGRAM", BINARY);
    command.env("JULIA_LOAD_PATH", concat!(env!("CARGO_MANIFEST_DIR"), "/julia:@stdlib"));
    // The engine shares Julia's output, so this returns only once both have ended.
    let ran = Run::of(command.env("DEPOT", folder.path().join("depot")));
    assert_eq!(ran.status, 0, "{}{}", ran.out, ran.err);
    assert!(!ran.err.contains("module Session"), "{}", ran.err);
    assert!(ran.out.ends_with("done\n"), "{}", ran.out);
}
