//! `rlyeh allocs` beside `rlyeh check`, and on generated programs at two sizes. All run from captures.

use std::process::Command;

use anyhow::Result;

use crate::process::{PRINTLN, medians, run};
use crate::scaling::{Shape, lines, main_of};
use crate::terminal::BINARY;
use crate::{captures, heading, process};

const SMALL: usize = 100;

const SHAPES: [(&str, Shape); 2] = [
    ("objects that escape, in one function", |size| {
        "const KEPT = Base.RefValue{Int}[]\n".to_owned()
            + &main_of(size, |n| format!("push!(KEPT, Ref(x + {n}))"))
    }),
    ("functions, each with a slice", |size| {
        "const V = ones(Int, 9)\n".to_owned()
            + &lines(size, |n| format!("@noinline f{n}(x) = sum(V[1:x]) + {n}"))
            + &main_of(size, |n| format!("x = f{n}(x)"))
    }),
];

pub fn compare() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let time = |command: &str, capture: &str| run(Command::new(BINARY).args([command, capture]));
    let capture = process::capture(PRINTLN, folder.path())?;
    let [check, allocs] = medians(|| Ok([time("check", &capture)?, time("allocs", &capture)?]))?;
    heading("call | `check`, ms | `allocs`, ms | ratio");
    println!("| `{PRINTLN}` | {check:.0} | {allocs:.0} | **{:.1}** |", allocs / check);

    heading(&format!("program | `allocs`, ms at {SMALL} | at {} | ratio", 10 * SMALL));
    for (name, shape) in SHAPES {
        let small = captures::capture(&shape(SMALL), &folder.path().join("small"))?.0;
        let large = captures::capture(&shape(10 * SMALL), &folder.path().join("large"))?.0;
        let [small, large] = medians(|| Ok([time("allocs", &small)?, time("allocs", &large)?]))?;
        println!("| {name} | {small:.0} | {large:.0} | **{:.1}** |", large / small);
    }
    Ok(())
}
