//! The engine alone, with the facts in memory.

use anyhow::{Result, ensure};
use rlyeh::benchmark::{Engine, Work};

use crate::julia::Julia;
use crate::meter::Cost;
use crate::{beside, heading};

const CALLS: [&str; 12] = [
    "map(sqrt, ::Tuple{Int})",
    "exp(::Float64)",
    "push!(::Vector{Int}, ::Int)",
    "sum(::Vector{Float64})",
    "setindex!(::Dict{String,Int}, ::Int, ::String)",
    "sin(::Float64)",
    "string(::Int)",
    "broadcasting(::Vector{Float64}, ::Vector{Float64})",
    "*(::Matrix{Float64}, ::Matrix{Float64})",
    "sort!(::Vector{Int})",
    "parse(::Type{Int}, ::String)",
    "println(::QuoteNode)",
];

const TURNS: usize = 5;
/// In a turn, each side runs this often in a row. Its first run finds the processor's caches full
/// of the other side.
const RUNS: usize = 2;
const REPEATS: usize = 10_000;

pub fn cold_run(engine: &mut Engine, call: &str) -> Result<(Work, Cost)> {
    let mut cost = Cost::default();
    Ok((engine.infer(call, |run| cost = Cost::of(run))?, cost))
}

fn runs(mut run: impl FnMut() -> Result<Cost>) -> Result<Vec<Cost>> {
    (0..RUNS).map(|_| run()).collect()
}

pub fn compare() -> Result<()> {
    let (mut engine, mut julia) = (Engine::load(&beside("calls.jl"))?, Julia::start()?);
    heading(
        "call | Julia ms | optimizer off | rlyeh ms | ratio | to optimizer off | Julia MB \
         | rlyeh MB | Julia frames | rlyeh frames",
    );
    let mut ratios = Vec::new();
    for call in CALLS {
        // The first run of each side is not counted: it fetches the facts, or compiles Julia's.
        let (work, _) = cold_run(&mut engine, call)?;
        let (theirs, unoptimized) = (julia.infer(&work, true)?, julia.infer(&work, false)?);
        ensure!(theirs.has_same_type, "Julia does not infer {} for {call}", work.returns);
        let mut turns = Vec::new();
        for _ in 0..TURNS {
            let on = runs(|| Ok(julia.infer(&work, true)?.cost))?;
            let off = runs(|| Ok(julia.infer(&work, false)?.cost))?;
            turns.push([on, off, runs(|| Ok(cold_run(&mut engine, call)?.1))?]);
        }
        let least = |side: usize, runs: usize| {
            Cost::least(turns.iter().flat_map(|turn| &turn[side][..runs]).copied())
        };
        let [on, off, ours] = [0, 1, 2].map(|side| least(side, RUNS));
        let ratio = on.milliseconds / ours.milliseconds;
        ratios.push([ratio, least(0, 1).milliseconds / least(2, 1).milliseconds]);
        println!(
            "| `{call}` | {:.1} | {:.1}{} | {:.2} | **{ratio:.1}** | {:.1} | {:.1} | {:.2} \
             | {} + {} | {} + {} |",
            on.milliseconds,
            off.milliseconds,
            if unoptimized.has_same_type { "" } else { " (other type)" },
            ours.milliseconds,
            off.milliseconds / ours.milliseconds,
            on.megabytes(),
            ours.megabytes(),
            theirs.instances,
            theirs.constant_frames,
            work.instances,
            work.constant_frames,
        );
    }
    for (counted, name) in ["all runs", "the first run of each turn"].into_iter().enumerate() {
        let ratios = || ratios.iter().map(|both| both[counted]);
        let mean = (ratios().map(f64::ln).sum::<f64>() / CALLS.len() as f64).exp();
        let least = ratios().fold(f64::INFINITY, f64::min);
        println!("\nBy {name}, the ratios' geometric mean is {mean:.1}, and the least {least:.1}.");
    }
    Ok(())
}

pub fn operations() -> Result<()> {
    heading("operation | ns | bytes allocated");
    Engine::load(&beside("calls.jl"))?.operations(|name, operation| {
        operation();
        let mut repeated = || (0..REPEATS).for_each(|_| operation());
        let cost = Cost::least((0..TURNS).map(|_| Cost::of(&mut repeated)));
        let nanoseconds = cost.milliseconds * 1e6 / REPEATS as f64;
        println!("| {name} | {nanoseconds:.0} | {} |", cost.bytes.div_ceil(REPEATS));
    })
}
