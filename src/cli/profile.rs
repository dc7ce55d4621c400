//! `rlyeh profile`: where each call spends its time and makes its allocations.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;

use super::args::{Format, Subject};
use super::batch::{each_call, open};
use super::capture::check_destination;
use super::output::{Status, complain, emit, json_line, report_failure};
use super::progress;
use crate::explore::{Explorer, Gather, Input, KeepProfile, RecallProfile, WriteCapture};
use crate::julia::{self, Abort};
use crate::profile::{self, Frame, Profile, Progress, Run};
use crate::view::measured;

#[derive(Args)]
pub struct Profiling {
    #[command(flatten)]
    subject: Subject,
    /// Also save a capture that keeps the measurements, with your source lines
    #[arg(short, long, value_name = "OUT.jlir")]
    output: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn profile(Profiling { subject, output, format }: &Profiling) -> Result<Status> {
    let mut is_first = true;
    let mut report = |call: &str, outcome: Result<Arc<Profile>>| {
        let profile = match outcome {
            Ok(profile) => profile,
            Err(error) => return report_failure(call, &error, *format),
        };
        let gap = if std::mem::take(&mut is_first) { "" } else { "\n" };
        match format {
            Format::Text => emit(&(gap.to_owned() + &text(call, &profile)))?,
            Format::Json => emit(&json_line(&json(call, &profile))?)?,
        }
        Ok(Status::Done)
    };
    let input = subject.input()?;
    let is_named = !subject.calls.is_empty() || !matches!(input, Input::Live(_) | Input::Tour);
    ensure!(is_named, "name the call to run, as in --call 'f(1.0)'");
    let Input::Live(options) = input else {
        ensure!(output.is_none(), "a capture is made from a live Julia: give a program (.jl)");
        let recall = |explorer: &mut Explorer, call: &str| explorer.ask(RecallProfile(call.into()));
        return each_call(subject, recall, report);
    };
    output.as_deref().map(check_destination).transpose()?;
    let (mut status, mut taken) = (Status::Done, Vec::new());
    for call in &subject.calls {
        let outcome = measure(&options, call);
        taken.extend(outcome.iter().map(|profile| (call.clone(), profile.clone())));
        status = status.max(report(call, outcome)?);
    }
    if let Some(path) = output.as_deref().filter(|_| !taken.is_empty()) {
        save(subject, taken, path)?;
    }
    Ok(status)
}

fn measure(options: &julia::Options, call: &str) -> Result<Arc<Profile>> {
    complain("note", &format!("running {call} at least three times; Ctrl-C stops it"));
    let stage = Progress::default();
    let work = || profile::run(options, call, &Abort::default(), &stage);
    progress::during_stages(|| stage.doing(), work).map(Arc::new)
}

fn save(subject: &Subject, taken: Vec<(String, Arc<Profile>)>, path: &Path) -> Result<()> {
    let (mut explorer, _) = open(subject)?;
    let (layers, with_reference) = (subject.common.layers, !subject.common.no_reference);
    let calls = taken.iter().map(|it| it.0.clone()).collect();
    let mut notes = Vec::new();
    progress::during("capturing", || {
        for (call, profile) in taken {
            let shortfall = explorer.ask(Gather { call: call.clone(), layers, with_reference })?;
            notes.extend(shortfall.note(&call));
            explorer.ask(KeepProfile(call, profile))?;
        }
        explorer.ask(WriteCapture { calls, path: path.into(), with_source: true })
    })?;
    notes.iter().for_each(|note| complain("note", note));
    complain("note", &format!("{} holds the measurements and your source lines", path.display()));
    Ok(())
}

fn text(call: &str, profile: &Profile) -> String {
    measured::report(call, profile).iter().map(|row| format!("{row}\n")).collect()
}

#[derive(Serialize)]
struct Profiled<'a> {
    call: &'a str,
    samples: u64,
    #[serde(flatten)]
    totals: Option<Totals>,
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Totals {
    runs: u64,
    threads: u32,
    seconds: f64,
    gc_share: f64,
    allocations: u64,
    bytes: u64,
    allocation_rate: f64,
    fresh_arguments: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    line: u32,
    share: f64,
    allocations: u64,
    bytes: u64,
}

fn json<'a>(call: &'a str, profile: &'a Profile) -> Profiled<'a> {
    let totals = |run: &Run| {
        let Run { runs, threads, seconds, gc_share, allocations, bytes, allocation_rate, .. } =
            *run;
        let fresh_arguments = run.is_mutating;
        Totals {
            runs,
            threads,
            seconds,
            gc_share,
            allocations,
            bytes,
            allocation_rate,
            fresh_arguments,
        }
    };
    let line = |(Frame { file, line, .. }, cost): (&'a Frame, profile::Cost)| Line {
        file,
        line: *line,
        share: cost.share.min(1.0),
        allocations: cost.allocations.round() as u64,
        bytes: cost.bytes.round() as u64,
    };
    Profiled {
        call,
        samples: profile.samples,
        totals: profile.run.as_ref().map(totals),
        lines: profile.own_lines().into_iter().map(line).collect(),
    }
}
