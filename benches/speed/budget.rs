//! What a capture costs beside `check` of the same call, within its budget and past it.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::heading;
use crate::process::{PRINTLN, run};
use crate::terminal::BINARY;

/// Each with the package that it needs.
const CALLS: [(&str, &str); 3] =
    [("Base", PRINTLN), ("LinearAlgebra", "eigen(::Matrix{Float64})"), ("Pkg", "Pkg.status()")];

pub fn compare() -> Result<()> {
    let folder = tempfile::tempdir()?;
    run(Command::new(BINARY).args(["cache", "build"]))?;
    heading("call | `check`, s | `capture`, s | ratio | every set of layers is whole");
    for (package, call) in CALLS {
        // The seconds, and what was said on standard error.
        let time = |command: &[&str]| {
            let (mut rlyeh, start) = (Command::new(BINARY), Instant::now());
            rlyeh.args(command).args(["--using", package, "--call", call]);
            let ran = rlyeh.current_dir(folder.path()).output()?;
            let said = String::from_utf8(ran.stderr)?;
            ensure!(matches!(ran.status.code(), Some(0 | 1)), "{rlyeh:?} failed: {said}");
            Ok((start.elapsed().as_secs_f64(), said))
        };
        let ((check, _), (capture, said)) =
            (time(&["check"])?, time(&["capture", "-o", "it.jlir"])?);
        let is_whole = if said.contains("partial") { "no" } else { "yes" };
        println!(
            "| `{call}` | {check:.1} | {capture:.1} | **{:.1}** | {is_whole} |",
            capture / check
        );
    }
    Ok(())
}
