//! The whole program, as a user meets it. Each figure is the median of its runs.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use rlyeh::benchmark::Engine;

use crate::engine::cold_run;
use crate::julia::{self, Julia};
use crate::terminal::{BINARY, Terminal};
use crate::{beside, heading};

const RUNS: usize = 5;
pub const PRINTLN: &str = "println(::QuoteNode)";
const LAYERS: [&str; 8] =
    ["const", "partial", "conditional", "alias", "limited", "undef", "range", "taint"];

/// Only a frame's heading has this.
pub const FIRST_SCREEN: &str = "returns";

pub fn compare() -> Result<()> {
    let folder = tempfile::tempdir()?;
    heading("what | rlyeh | Julia | ratio");
    show_from_capture(&capture(PRINTLN, folder.path())?)?;
    live_render()?;
    live_first_screen("sum(::Vector{Float64})", "sum, (Vector{Float64},)")?;
    live_first_screen(PRINTLN, "println, (QuoteNode,)")?;

    let [tour] = medians(|| Ok([Terminal::open(&[])?.wait_for(FIRST_SCREEN)?]))?;
    println!("| the tour's first screen | {tour:.0} ms | | |");
    switch_layers(&capture("sort!(::Vector{Int})", folder.path())?)
}

fn show_from_capture(capture: &str) -> Result<()> {
    let (work, _) = cold_run(&mut Engine::load(&beside("calls.jl"))?, PRINTLN)?;
    let mut julia = Julia::start()?;
    julia.infer(&work, true)?;
    let mut worst = [1.0, f64::INFINITY];
    let [ours, theirs] = medians(|| {
        let ours = run(Command::new(BINARY).args(["show", capture, "--stage", "optimized"]))?;
        let theirs = julia.infer(&work, true)?.cost.milliseconds;
        if theirs / ours < worst[1] / worst[0] {
            worst = [ours, theirs];
        }
        Ok([ours, theirs])
    })?;
    print_ratio("`show println.jlir --stage optimized`; Julia's inference alone", ours, theirs);
    print_ratio("the same, in the run with the least ratio", worst[0], worst[1]);
    Ok(())
}

/// Each turn starts with an empty cache. Nothing is timed while the image is being built.
fn live_render() -> Result<()> {
    let [first, building, later, theirs] = medians(|| {
        let cache = tempfile::tempdir()?;
        let rlyeh = |arguments: &[&str]| {
            let mut command = Command::new(BINARY);
            command.env("RLYEH_CACHE", "on").env("RLYEH_CACHE_DIR", cache.path());
            run(command.args(arguments))
        };
        let render = ["render", "--call", PRINTLN];
        let (first, building) = (rlyeh(&render)?, rlyeh(&["cache", "build"])?);
        Ok([first, building, rlyeh(&render)?, code_warntype("println, (QuoteNode,)")?])
    })?;
    print_ratio(
        &format!("`render` of `{PRINTLN}`, live, first run; `code_warntype`"),
        first,
        theirs,
    );
    println!("| building the image after it, in the background | {building:.0} ms | | |");
    print_ratio("the same `render` in later runs", later, theirs);
    Ok(())
}

fn code_warntype(function_and_types: &str) -> Result<f64> {
    let program = format!("using InteractiveUtils; code_warntype({function_and_types})");
    run(julia::command().args(["-e", &program]))
}

fn live_first_screen(call: &str, function_and_types: &str) -> Result<()> {
    run(Command::new(BINARY).args(["cache", "build"]))?;
    let [ours, peak, theirs] = medians(|| {
        let mut terminal = Terminal::open(&["--call", call])?;
        let (ours, peak) = (terminal.wait_for(FIRST_SCREEN)?, terminal.peak_megabytes()?);
        drop(terminal);
        Ok([ours, peak, code_warntype(function_and_types)?])
    })?;
    print_ratio(
        &format!("the first screen of `{call}`, live, in later runs; `code_warntype`"),
        ours,
        theirs,
    );
    println!("| rlyeh's peak memory by then | {peak:.0} MB | | |");
    Ok(())
}

fn switch_layers(capture: &str) -> Result<()> {
    for (layer, key) in LAYERS.iter().zip(1..) {
        let [time] = medians(|| {
            let mut terminal = Terminal::open(&[capture])?;
            terminal.wait_for(FIRST_SCREEN)?;
            Ok([terminal.press(&key.to_string())?.wait_for("changed")?])
        })?;
        println!("| switching {layer} on `sort!(::Vector{{Int}})` | {time:.0} ms | | |");
    }
    Ok(())
}

pub fn capture(call: &str, folder: &Path) -> Result<String> {
    let path = folder.join(format!("{}.jlir", call.len())).display().to_string();
    run(Command::new(BINARY).args(["capture", "--call", call, "--output", &path]))?;
    Ok(path)
}

fn print_ratio(what: &str, ours: f64, theirs: f64) {
    println!("| {what} | {ours:.0} ms | {theirs:.0} ms | **{:.1}** |", theirs / ours);
}

/// Milliseconds from start to exit.
pub fn run(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

pub fn medians<const N: usize>(mut once: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    let mut runs = (0..RUNS).map(|_| once()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|figure| {
        runs.sort_by(|a, b| a[figure].total_cmp(&b[figure]));
        runs[RUNS / 2][figure]
    }))
}
