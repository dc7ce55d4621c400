//! `check` of whole packages, beside Julia's own inference of the same methods.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::terminal::{BINARY, peak_megabytes};
use crate::{beside, heading, julia};

const PACKAGES: [&str; 2] = ["SparseArrays", "Pkg"];
const RUNS: usize = 3;
const POLL: Duration = Duration::from_millis(10);

struct Check {
    seconds: f64,
    megabytes: f64,
    methods: u64,
    findings: usize,
}

pub fn compare() -> Result<()> {
    heading(
        "package | methods | findings | `check` | peak memory | Julia's methods | Julia's inference | ratio",
    );
    for package in PACKAGES {
        let mut checks = (0..RUNS).map(|_| check(package)).collect::<Result<Vec<_>>>()?;
        checks.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        let Check { seconds, megabytes, methods, findings } = checks[RUNS / 2];
        let (theirs, their_methods) = infer(package)?;
        println!(
            "| {package} | {methods} | {findings} | {seconds:.1} s | {megabytes:.0} MB \
             | {their_methods} | {theirs:.1} s | **{:.1}** |",
            theirs / seconds
        );
    }
    Ok(())
}

/// From start to exit, so with Julia's start and the loading of the package.
fn check(package: &str) -> Result<Check> {
    let (start, mut command) = (Instant::now(), Command::new(BINARY));
    command.args(["check", "--package", package, "--format", "json"]).stdout(Stdio::piped());
    let mut child = command.spawn()?;
    let mut output = child.stdout.take().context("no pipe")?;
    let reader = thread::spawn(move || io::read_to_string(&mut output));
    let mut megabytes = 0.0;
    while !reader.is_finished() {
        megabytes = peak_megabytes(child.id()).unwrap_or(megabytes);
        thread::sleep(POLL);
    }
    ensure!(matches!(child.wait()?.code(), Some(0 | 1)), "{command:?} failed");
    let seconds = start.elapsed().as_secs_f64();
    let answer: Value = serde_json::from_str(&reader.join().ok().context("no output")??)?;
    let methods = answer["checked"]["own_methods"].as_u64().context("no count of methods")?;
    let findings = answer["findings"].as_array().context("no findings")?.len();
    Ok(Check { seconds, megabytes, methods, findings })
}

/// The seconds of inference alone, and the number of methods.
fn infer(package: &str) -> Result<(f64, usize)> {
    let output = julia::command().arg(beside("packages.jl")).arg(package).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let answer = String::from_utf8(output.stdout)?;
    let (seconds, methods) = answer.trim().split_once(' ').context("Julia gave no figures")?;
    Ok((seconds.parse()?, methods.parse()?))
}
