//! Gets a profile from Julia: by running a call in a Julia of its own, or from the user's REPL.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::record::Stack;
use super::{Cost, Frame, Profile, Run};
use crate::julia::{self, Abort};
use crate::read::{Items, Node, Parsed, Reader, text_request};

/// A short call is repeated until it has run for this long, which gives about a thousand samples.
const ENOUGH: Duration = Duration::from_secs(1);
/// Or for this long in all, where the arguments take most of the time.
const LONGEST: Duration = Duration::from_secs(4);

/// What a run is doing now, for any thread to read.
#[derive(Clone, Default, Debug)]
pub struct Progress(Arc<Mutex<String>>);

impl Progress {
    pub fn doing(&self) -> String {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn set(&self, doing: impl Into<String>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = doing.into();
    }
}

/// Runs the call at least three times: to compile it, to sample it and to record its allocations.
/// Nothing else uses that Julia, so whatever the call changes is gone with it.
pub fn run(
    options: &julia::Options,
    call: &str,
    abort: &Abort,
    progress: &Progress,
) -> Result<Profile> {
    progress.set("starting Julia");
    let julia = &julia::start(options, abort)?;
    progress.set("evaluating the arguments");
    step(julia, &text_request("profile arguments", call), |_| Ok(()))?;
    progress.set("warming up");
    step(julia, "profile warm", |_| Ok(()))?;
    progress.set("sampling");
    let started = Instant::now();
    let runs = loop {
        let (runs, nanoseconds): (u64, _) =
            step(julia, "profile sample", |items| Ok((items.number()?, items.number()?)))?;
        if Duration::from_nanos(nanoseconds) >= ENOUGH || started.elapsed() >= LONGEST {
            break runs;
        }
        progress.set(format!("sampling, after {runs} runs"));
    };
    // The sampler slows a call down, but a long one is not worth another run.
    if runs > 1 {
        progress.set("timing");
        step(julia, "profile time", |_| Ok(()))?;
    }
    progress.set("recording allocations");
    step(julia, "profile allocations", |_| Ok(()))?;
    progress.set("reading the stacks");
    step(julia, "profile results", |items| {
        let run = read_run(call, items)?;
        Ok(Profile { run: Some(run.clone()), ..read_stacks(items, run.allocation_rate)? })
    })
}

/// The profile that the user has taken in their REPL. Its rate of allocations is not known, so
/// those are counted as they were recorded.
pub fn taken(repl: &Reader) -> Option<Profile> {
    let is_profiled = repl.perform("profiled", |items| items.truth())?;
    is_profiled.then(|| step(repl, "profile taken", |items| read_stacks(items, 1.0)).ok())?
}

fn step<T>(julia: &Reader, request: &str, read: impl FnOnce(&mut Items) -> Parsed<T>) -> Result<T> {
    let answer = julia.perform(request, |items| match items.atom()? {
        "done" => read(items).map(Ok),
        "error" => items.string().map(Err),
        other => Err(Node::Atom(other).unexpected("done or error")),
    });
    match (answer, julia.loss()) {
        (Some(answer), _) => answer.map_err(anyhow::Error::msg),
        (None, Some(loss)) => Err(anyhow!("{loss}")),
        (None, None) => {
            Err(anyhow!("Julia could not profile the call; RLYEH_LOG=FILE records why"))
        }
    }
}

fn read_run(call: &str, items: &mut Items) -> Parsed<Run> {
    let (runs, timed) = (items.number()?, items.number::<f64>()?.max(1.0));
    let mut mean = || Ok(items.number::<f64>()?.max(0.0) / timed);
    let (nanoseconds, collecting, allocations, bytes) = (mean()?, mean()?, mean()?, mean()?);
    Ok(Run {
        call: call.to_owned(),
        runs,
        seconds: nanoseconds / 1e9,
        gc_share: if nanoseconds > 0.0 { (collecting / nanoseconds).min(1.0) } else { 0.0 },
        allocations: allocations.round() as u64,
        bytes: bytes.round() as u64,
        allocation_rate: items.number()?,
        is_mutating: items.truth()?,
        threads: items.number()?,
    })
}

/// Julia tells stacks apart by their addresses, so many of them have the same lines.
fn read_stacks(items: &mut Items, rate: f64) -> Parsed<Profile> {
    let (mut profile, mut merged) = (Profile::default(), BTreeMap::<_, [u64; 3]>::new());
    let mut frames = items.list("frames")?;
    while !frames.is_empty() {
        let (function, file, line) = (frames.string()?, frames.string()?, frames.number()?);
        let (is_own, text) = (frames.truth()?, frames.string()?);
        profile.frames.push(Frame { function, file, line, is_own, text });
    }
    while !items.is_empty() {
        let mut stack = items.list("stack")?;
        let is_task = stack.truth()?;
        let counts: [u64; 3] = [stack.number()?, stack.number()?, stack.number()?];
        let total = merged.entry((stack.all(Items::number)?, is_task)).or_default();
        total.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        profile.samples += counts[0];
    }
    let stack = |((frames, is_task), [samples, allocations, bytes]): (_, [u64; 3])| {
        let share = samples as f64 / profile.samples.max(1) as f64;
        let (allocations, bytes) = (allocations as f64 / rate, bytes as f64 / rate);
        Stack { frames, is_task, cost: Cost { share, allocations, bytes } }
    };
    profile.stacks = merged.into_iter().map(stack).collect();
    match profile.is_well_formed() {
        true => Ok(profile),
        false => Err(Node::Atom("stack").unexpected("frames that were sent")),
    }
}
