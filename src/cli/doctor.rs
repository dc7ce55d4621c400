//! `rlyeh doctor`: which Julia was found, and how well rlyeh agrees with it.

use std::collections::BTreeMap;
use std::env::consts;

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;

use super::args::{Common, Format};
use super::output::{Status, emit, json_line};
use super::progress;
use crate::agreement::{Aspect, Checkup, Examination, Miss, Share};
use crate::explore::Program;
use crate::ir::escaped;
use crate::julia::{self, Installation, Launcher, Live};
use crate::world::{Release, Support};

/// In text, for one call.
const LISTED_MISSES: usize = 6;
/// Each loss may take as long as `--timeout`, so the rest of the sample is given up after these.
const MOST_LOSSES: usize = 3;

#[derive(Args)]
pub struct Doctor {
    /// How many of Julia's own compiled calls to compare
    #[arg(long, value_name = "N", default_value = "300")]
    sample: u32,
    /// Which ones
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u32,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Serialize)]
struct Report {
    rlyeh: &'static str,
    platform: String,
    julia: Found,
    seed: u32,
    layers: String,
    /// How many calls were compared.
    sample: usize,
    figures: BTreeMap<&'static str, Figure>,
    misses: Vec<JsonMiss>,
    failures: Vec<Failure>,
    /// `None` when nothing was compared.
    agrees: Option<bool>,
}

#[derive(Serialize)]
struct Found {
    command: String,
    /// The file of the command, which under juliaup is not Julia itself.
    launcher: Option<String>,
    path: String,
    version: String,
    platform: String,
    support: &'static str,
    rules: String,
}

#[derive(Serialize)]
struct Figure {
    equal: usize,
    of: usize,
    percent: Option<f64>,
}

#[derive(Serialize)]
struct JsonMiss {
    call: String,
    file: String,
    line: u32,
    id: Option<usize>,
    text: Option<String>,
    aspect: &'static str,
    relation: &'static str,
    rlyeh: String,
    julia: String,
}

#[derive(Serialize)]
struct Failure {
    call: String,
    error: String,
}

pub fn doctor(doctor: &Doctor) -> Result<Status> {
    let options = doctor.common.julia(None);
    let mut program = start(&options)?;
    let installed =
        ask(&mut program, |julia| julia.installation(), "Julia did not say where it is")?;
    let release = program.trees.world.release;
    let mut report = Report::new(doctor, &options.launcher(), installed, release);
    let say = |text: &str| if doctor.format == Format::Text { emit(text) } else { Ok(()) };
    say(&heading(&report, &options.launcher(), release))?;

    let draw = |program: &mut Program| {
        let sample =
            |julia: Live| julia.sample(doctor.sample, doctor.seed).filter(|it| !it.is_empty());
        let failure = "Julia did not list its compiled calls; RLYEH_LOG=FILE records why";
        progress::during("drawing the sample", || ask(program, sample, failure))
    };
    let is_wanted = doctor.sample > 0 && !doctor.common.no_reference;
    let calls = if is_wanted { draw(&mut program)? } else { Vec::new() };
    let (bar, mut checkup, mut losses) = (progress::counter(calls.len()), Checkup::default(), 0);
    for call in &calls {
        bar.set_message(escaped(call));
        if program.connection.has_lost_julia() {
            losses += 1;
            if losses == MOST_LOSSES {
                break;
            }
            // A Julia can look up a call of the sample by its text only once it has drawn it.
            program = bar.suspend(|| start(&options))?;
            bar.suspend(|| draw(&mut program))?;
        }
        let outcome = program.guarded(|Program { trees, oracle, .. }| {
            Examination::of(trees, oracle, call, doctor.common.layers)
        });
        checkup.add(&outcome);
        if let Some(text) = report.add(call, outcome) {
            bar.suspend(|| say(&text))?;
        }
        bar.inc(1);
    }
    bar.finish_and_clear();

    report.conclude(&checkup);
    match doctor.format {
        Format::Text => emit(&conclusion(&report, &checkup, calls.len()))?,
        Format::Json => emit(&json_line(&report)?)?,
    }
    Ok(if checkup.agrees() { Status::Done } else { Status::Found })
}

fn start(options: &julia::Options) -> Result<Program> {
    // The sample is of what Julia has compiled, to which an image of the server would add.
    let options = &julia::Options { cache: None, ..options.clone() };
    progress::during("starting Julia", || Program::start(options, progress::MONITOR.clone()))
}

fn ask<T>(
    program: &mut Program,
    question: impl FnOnce(Live) -> Option<T>,
    failure: &'static str,
) -> Result<T> {
    program.guarded(|program| program.connection.live().and_then(question).context(failure))
}

impl Report {
    fn new(
        doctor: &Doctor,
        launcher: &Launcher,
        installed: Installation,
        release: Release,
    ) -> Self {
        let julia = Found {
            command: launcher.to_string(),
            launcher: launcher.found().map(|file| file.display().to_string()),
            path: installed.path,
            version: installed.version,
            platform: installed.platform,
            support: match release.support {
                Support::Run => "run",
                Support::Read => "read",
                Support::Unknown => "unknown",
            },
            rules: release.rules.to_string(),
        };
        Self {
            rlyeh: env!("CARGO_PKG_VERSION"),
            platform: format!("{}-{}", consts::ARCH, consts::OS),
            julia,
            seed: doctor.seed,
            layers: doctor.common.layers.to_string(),
            sample: 0,
            figures: BTreeMap::new(),
            misses: Vec::new(),
            failures: Vec::new(),
            agrees: None,
        }
    }

    /// Gives the text for a call that is worth telling of.
    fn add(&mut self, call: &str, outcome: Result<Examination>) -> Option<String> {
        let examination = match outcome {
            Ok(examination) => examination,
            Err(error) => {
                // What follows the first line is Julia's own output, which may name any file.
                let error = format!("{error:#}").lines().next().unwrap_or_default().to_owned();
                let text = format!("\n{}\n  {:10} {}\n", escaped(call), "failed", escaped(&error));
                self.failures.push(Failure { call: call.to_owned(), error });
                return Some(text);
            }
        };
        let Examination { file, line, misses, .. } = &examination;
        self.misses.extend(misses.iter().map(|Miss { statement, difference }| JsonMiss {
            call: call.to_owned(),
            file: file.clone(),
            line: *line,
            id: statement.as_ref().map(|statement| statement.0),
            text: statement.as_ref().map(|statement| statement.1.to_string()),
            aspect: difference.aspect.into(),
            relation: difference.relation.into(),
            rlyeh: difference.ours.clone(),
            julia: difference.julias.clone(),
        }));
        let mut lines = vec![format!("{call} at {file}:{line}")];
        lines.extend(misses.iter().take(LISTED_MISSES).flat_map(miss_lines));
        if misses.len() > LISTED_MISSES {
            lines.push(format!("  and {} more", misses.len() - LISTED_MISSES));
        }
        (!misses.is_empty()).then(|| format!("\n{}", paragraph(&lines)))
    }

    fn conclude(&mut self, checkup: &Checkup) {
        self.sample = checkup.calls();
        self.agrees = (self.sample > 0).then(|| checkup.agrees());
        let figure = |it: Share| Figure { equal: it.equal, of: it.of, percent: it.percent() };
        self.figures = shares(checkup).map(|(key, _, share)| (key, figure(share))).into();
    }
}

/// Each with its name in JSON, and in text.
fn shares(checkup: &Checkup) -> [(&'static str, &'static str, Share); 5] {
    [
        ("return", "return types", checkup.returns),
        ("statements", "types of statements", checkup.statements),
        ("constants", "constants and reach", checkup.constants),
        ("effects", "effects", checkup.effects),
        ("inlining", "inlining", checkup.inlining),
    ]
}

fn heading(
    Report { rlyeh, platform, julia, .. }: &Report,
    launcher: &Launcher,
    release: Release,
) -> String {
    let support = match release.support {
        Support::Run => "which rlyeh's tests run on",
        Support::Read => "which rlyeh has never been run on; its rules were read from its source",
        Support::Unknown => "which rlyeh has never been run on, and has no rules for",
    };
    let file = launcher.found().filter(|file| file != launcher.program());
    let file = file.map(|file| format!(", which is {}", file.display())).unwrap_or_default();
    paragraph(&[
        format!("rlyeh    {rlyeh}, on {platform}"),
        format!("command  {}{file}", julia.command),
        format!("path     {}", julia.path),
        format!("Julia    {}, on {}", julia.version, julia.platform),
        format!("support  {}.{}, {support}", release.version[0], release.version[1]),
        format!("rules    those of Julia {}", julia.rules),
    ])
}

fn miss_lines(Miss { statement, difference }: &Miss) -> [String; 3] {
    let subject = match (statement, difference.aspect) {
        (Some((id, text)), _) => format!("%{id} {text}"),
        (None, Aspect::Effects) => "the effects".to_owned(),
        (None, Aspect::Inlining) => "the verdict on inlining".to_owned(),
        (None, _) => "the result".to_owned(),
    };
    [
        format!("  {:10} {subject}", <&str>::from(difference.relation)),
        format!("    rlyeh    {}", difference.ours),
        format!("    Julia    {}", difference.julias),
    ]
}

fn conclusion(report: &Report, checkup: &Checkup, drawn: usize) -> String {
    let Report { sample, seed, layers, .. } = report;
    if *sample == 0 {
        return "\nNothing was compared with Julia's own inference.\n".to_owned();
    }
    let mut lines = vec![format!("sample   {sample} calls, with seed {seed} and layers {layers}")];
    if *sample < drawn {
        lines.push(format!("  Julia was lost {MOST_LOSSES} times, so the rest were given up."));
    }
    lines.extend(shares(checkup).into_iter().filter_map(|(_, name, share)| {
        // Rounded down, so that 100.0 means all.
        let percent = (share.equal * 1000).checked_div(share.of)? as f64 / 10.0;
        Some(format!("  {name:20} {percent:5.1}%  {} of {}", share.equal, share.of))
    }));
    let Checkup { grave, harmless, failed, .. } = checkup;
    lines.extend([
        format!("  calls that are narrower, unrelated or stronger: {grave}"),
        format!("  calls that failed: {failed}"),
        format!(
            "  calls with other misses: {harmless} (up to {} count as rare)",
            checkup.allowance()
        ),
        String::new(),
    ]);
    lines.push(match checkup.agrees() {
        true => "rlyeh agrees with this Julia on the sample.".to_owned(),
        false => "rlyeh does not agree with this Julia. Put all this in a bug report.".to_owned(),
    });
    format!("\n{}", paragraph(&lines))
}

fn paragraph(lines: &[String]) -> String {
    lines.iter().map(|line| escaped(line) + "\n").collect()
}
