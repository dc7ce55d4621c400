//! Captures of generated programs at two sizes: making each, and exploring it without Julia.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::heading;
use crate::process::{FIRST_SCREEN, medians, run};
use crate::scaling::{Shape, lines, main_of};
use crate::terminal::{BINARY, Terminal};

const SMALL: usize = 400;

/// Why the result is unstable, the findings, CSE, code motion, and then the help.
const KEYS: &str = "Gyyffc>?";
const HELP: &str = "next call site";

const SHAPES: [(&str, Shape); 9] = [
    ("an untyped global, passed on from line to line", |size| {
        "g = 1\n".to_owned() + &main_of(size, |n| format!("x = x + g * {n}"))
    }),
    ("untyped globals, each a finding", |size| {
        lines(size, |n| format!("g{n} = 1")) + &main_of(size, |n| format!("x + g{n}"))
    }),
    ("branches that make a union", |size| main_of(size, |n| format!("x > {n} && (x += {n}.0)"))),
    ("assignments to one box", |size| {
        main_of(size, |n| if n == 1 { "() -> x".to_owned() } else { format!("x += {n}") })
    }),
    ("early returns", |size| main_of(size, |n| format!("x == {n} && return Val({n})"))),
    ("tuples, each around the last", |size| main_of(size, |_| "x = (x,)".to_owned())),
    ("loops, each with an invariant", |size| {
        main_of(size, |n| format!("y = x; while x < {n}; x += y * 3; end"))
    }),
    ("`try` blocks", |size| main_of(size, |n| format!("try x = {n} ÷ x catch; x = {n} end"))),
    ("reads between writes", |size| {
        "const A, B = Ref(0), Ref(0.0)\n".to_owned()
            + &main_of(size, |n| format!("x > {n} && (B[] = {n}.0); x += A[]"))
    }),
];

pub fn compare() -> Result<()> {
    let (large, folder) = (10 * SMALL, tempfile::tempdir()?);
    heading(&format!(
        "program | capture, s at {SMALL} | at {large} | explore, ms at {SMALL} | at {large} | ratio \
         | MB at {SMALL} | at {large}"
    ));
    for (name, shape) in SHAPES {
        let (small_file, small_making) = capture(&shape(SMALL), &folder.path().join("small"))?;
        let (large_file, large_making) = capture(&shape(large), &folder.path().join("large"))?;
        let [small_time, small_peak, large_time, large_peak] = medians(|| {
            let (small, large) = (explore(&small_file)?, explore(&large_file)?);
            Ok([small.0, small.1, large.0, large.1])
        })?;
        println!(
            "| {name} | {small_making:.1} | {large_making:.1} | {small_time:.0} | {large_time:.0} \
             | **{:.1}** | {small_peak:.0} | {large_peak:.0} |",
            large_time / small_time
        );
    }
    Ok(())
}

/// The capture's path, and the seconds that it took, Julia's included.
pub fn capture(program: &str, stem: &Path) -> Result<(String, f64)> {
    let [source, path] = ["jl", "jlir"].map(|it| stem.with_extension(it).display().to_string());
    std::fs::write(&source, program)?;
    let arguments = ["capture", &source, "--no-reference", "--call=main(::Int)", "-o", &path];
    let seconds = run(Command::new(BINARY).args(arguments))? / 1e3;
    Ok((path, seconds))
}

/// Milliseconds and peak megabytes.
fn explore(capture: &str) -> Result<(f64, f64)> {
    let mut terminal = Terminal::open(&[capture])?;
    let time = terminal.wait_for(FIRST_SCREEN)? + terminal.press(KEYS)?.wait_for(HELP)?;
    Ok((time, terminal.peak_megabytes()?))
}
