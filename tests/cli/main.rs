//! Runs the real binary. Only what is behind the feature `julia-tests` finds a Julia.

#[cfg(feature = "julia-tests")]
mod advice;
mod bad_input;
#[cfg(feature = "julia-tests")]
mod cache;
mod check;
mod commands;
#[cfg(feature = "julia-tests")]
mod editing;
mod errors;
#[cfg(feature = "julia-tests")]
mod growth;
mod guard;
mod install;
#[cfg(feature = "julia-tests")]
mod live;
#[cfg(feature = "julia-tests")]
mod long;
mod loops;
#[cfg(feature = "julia-tests")]
mod manual;
mod package;
mod passes;
mod pastes;
mod profile;
mod program;
mod reading;
mod repeats;
mod snapshots;
#[cfg(feature = "julia-tests")]
mod suite;
mod terminal;
mod trust;
mod verify;

use std::process::Command;

use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_rlyeh");
const PASSES: &str = "tests/cli/passes.jlir";
const AWKWARD: &str = "tests/cli/awkward.jlir";
const CAUSES: &str = "tests/cli/causes.jlir";
const TRUST: &str = "tests/cli/trust.jlir";

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// With a closed pipe for its standard output.
    fn unread(command: &mut Command) -> Self {
        let (_, writer) = std::io::pipe().unwrap();
        Self::of(command.stdout(writer))
    }

    #[track_caller]
    fn success(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// Checks that the run failed with a message that has these words.
    #[track_caller]
    fn refusal(&self, words: &[&str]) {
        assert_eq!(self.status, 2, "{}{}", self.out, self.err);
        assert!(!self.err.contains("panicked"), "{}", self.err);
        for word in words {
            assert!(self.err.contains(word), "no {word:?} in: {}", self.err);
        }
    }

    fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn without_julia(arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments).env_clear().env("PATH", "/nonexistent");
    command
}

fn run(arguments: &[&str]) -> Run {
    Run::of(&mut without_julia(arguments))
}
