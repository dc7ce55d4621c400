//! `rlyeh check`: the findings of each call as text, JSON, GitHub's annotations or SARIF.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::args::Subject;
use super::batch::{each_call, every_method};
use super::github::{self, annotation};
use super::output::{Status, complain, emit, failure_line, json_line};
use super::review::{Options, Review, Reviewed, Summary};
use super::sarif;
use super::workspace::Workspace;
use crate::diagnostics::{CauseKey, Coverage, Finding, Occurrence, Scope, SourceLoc};
use crate::explore::{Explorer, Findings, ListFindings, Query, Stage};
use crate::ir::escaped;
use crate::view;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    subject: Subject,
    #[arg(long, value_enum, default_value = "text")]
    format: Report,
    #[command(flatten)]
    options: Options,
    /// Record today's findings, for --baseline to leave out
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Report {
    Text,
    /// One object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log, for code scanning
    Sarif,
}

pub fn check(check @ Check { subject, options, .. }: &Check) -> Result<Status> {
    let mut printer = Printer::new(check)?;
    if let Some((name, found)) = every_method(subject, options.scope, &options.project.own)? {
        let status = printer.print(&name, found)?;
        return Ok(status.max(printer.finish(true)?));
    }
    let ask = |explorer: &mut Explorer, call: &str| {
        let root = Query::root(call, subject.common.layers, Stage::Typed);
        explorer.own(&options.project.own);
        explorer.ask(ListFindings(root, options.scope))
    };
    let status = each_call(subject, ask, |call, outcome| printer.print(call, outcome))?;
    Ok(status.max(printer.finish(false)?))
}

/// Reviews and prints the findings of one run.
struct Printer<'a> {
    format: Report,
    options: &'a Options,
    review: Review<'a>,
    workspace: Workspace,
    log: sarif::Log,
    reported: FxHashSet<CauseKey>,
}

impl<'a> Printer<'a> {
    fn new(Check { subject, format, options, write_baseline }: &'a Check) -> Result<Self> {
        let (log, reported) = Default::default();
        let review = Review::new(options, write_baseline.as_deref())?;
        let workspace = Workspace::new(&subject.input()?);
        Ok(Self { format: *format, options, review, workspace, log, reported })
    }

    /// `call` names what was checked: a call, a package or a program.
    fn print(&mut self, call: &str, outcome: Result<Findings>) -> Result<Status> {
        let found = match outcome {
            Ok(found) => found,
            Err(error) => return self.fail(call, &error),
        };
        self.workspace.learn(&found.silencing);
        let reviewed = self.review.take(call, found);
        let Reviewed { findings, notes, .. } = &reviewed;
        let is_new = |one: &&Finding| self.reported.insert(one.cause.key());
        let new: Vec<_> = findings.iter().filter(is_new).collect();
        let notes = notes.iter().map(|note| (true, note));
        let all = new.iter().map(|&finding| (false, finding)).chain(notes);
        match self.format {
            Report::Text => emit(&text(call, &new, &reviewed))?,
            Report::Json => emit(&json_line(&Checked::of(call, &reviewed, self.options.scope))?)?,
            Report::Github => {
                for (is_note, finding) in all {
                    let level = if is_note { "notice" } else { "error" };
                    emit(&annotation(level, call, finding, &self.workspace))?;
                }
            }
            Report::Sarif => {
                all.for_each(|(is_note, it)| self.log.add(call, it, is_note, &self.workspace));
            }
        }
        Ok(if reviewed.is_failure { Status::Found } else { Status::Done })
    }

    fn fail(&mut self, call: &str, error: &anyhow::Error) -> Result<Status> {
        let message = format!("{call}: {error:#}");
        self.review.fail();
        self.log.fail(&message);
        match self.format {
            Report::Text | Report::Sarif => complain("error", &message),
            Report::Json => emit(&failure_line(call, error)?)?,
            Report::Github => emit(&github::failure(&message))?,
        }
        Ok(Status::Failed)
    }

    /// `is_whole` says that every method of a package or a program was checked.
    fn finish(self, is_whole: bool) -> Result<Status> {
        let summary = self.review.finish(is_whole)?;
        match self.format {
            Report::Text => emit(&closing(&summary, self.options))?,
            Report::Github => emit(&github::summary(&summary, &self.workspace))?,
            Report::Json => summary.warnings().iter().for_each(|it| complain("warning", it)),
            Report::Sarif => emit(&self.log.finish(&summary, &self.workspace)?)?,
        }
        Ok(if summary.is_failure() { Status::Found } else { Status::Done })
    }
}

fn text(call: &str, new: &[&Finding], reviewed: &Reviewed) -> String {
    let Reviewed { findings, notes, silenced, known, .. } = reviewed;
    let (count, repeated) = (view::finding_count(findings.len()), findings.len() - new.len());
    let above = if repeated > 0 { format!(", {repeated} reported above") } else { String::new() };
    let line = |row: &view::Row| format!("{}\n", row.to_string().trim_end());
    let aside = view::set_aside(*silenced, *known);
    let mut text = format!("{}: {count}{above}{aside}\n", escaped(call));
    text.extend(notes.iter().flat_map(view::note).map(|row| format!("  {}", line(&row))));
    for finding in new {
        text.push('\n');
        text.extend(view::finding(finding).iter().map(line));
    }
    if new.is_empty() { text } else { text + "\n" }
}

/// What follows the last call.
fn closing(summary: &Summary, options: &Options) -> String {
    let mut lines = summary.warnings();
    if let Some((count, path)) = summary.recorded {
        lines.push(format!("Recorded {} in {}.", view::finding_count(count), path.display()));
    }
    if summary.coverage.method_count() + summary.coverage.listings.len() > 0 {
        let mut sentences = view::coverage(&summary.coverage, options.scope);
        sentences.extend((summary.unsought > 0).then(|| view::unsought(summary.unsought)));
        let file = options.project.project_file.as_ref();
        sentences.extend(file.map(|file| format!("Options are from {}.", file.display())));
        lines.push(sentences.join(" "));
    }
    lines.iter().flat_map(|it| it.lines()).map(|line| format!("{}\n", escaped(line))).collect()
}

#[derive(Serialize)]
struct Checked<'a> {
    call: &'a str,
    findings: Vec<JsonFinding<'a>>,
    notes: Vec<JsonFinding<'a>>,
    checked: JsonCoverage<'a>,
    silenced: usize,
    in_baseline: usize,
}

impl<'a> Checked<'a> {
    fn of(call: &'a str, reviewed: &'a Reviewed, scope: Scope) -> Self {
        Self {
            call,
            findings: reviewed.findings.iter().map(json).collect(),
            notes: reviewed.notes.iter().map(json).collect(),
            checked: json_coverage(&reviewed.coverage, scope),
            silenced: reviewed.silenced,
            in_baseline: reviewed.known,
        }
    }
}

#[derive(Serialize)]
struct JsonCoverage<'a> {
    methods: usize,
    own_methods: usize,
    generic_methods: usize,
    unloaded_extensions: Vec<&'a String>,
    open_calls: Vec<JsonPlace<'a>>,
    library_calls: usize,
    uninferred: Vec<&'a String>,
    foreign: Vec<&'a String>,
    off: Vec<&'static str>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    #[serde(flatten)]
    first: JsonOccurrence<'a>,
    cause: JsonCause<'a>,
    also: Vec<JsonOccurrence<'a>>,
}

#[derive(Serialize)]
struct JsonOccurrence<'a> {
    kind: &'static str,
    #[serde(flatten)]
    place: JsonPlace<'a>,
    message: &'a str,
    path: Vec<&'a str>,
    loop_depth: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inside: Option<JsonPlace<'a>>,
}

#[derive(Serialize)]
struct JsonCause<'a> {
    kind: &'static str,
    name: &'a str,
    #[serde(flatten)]
    place: JsonPlace<'a>,
    message: &'a str,
    advice: &'a str,
    related: Vec<JsonRelated<'a>>,
}

#[derive(Serialize)]
struct JsonRelated<'a> {
    part: &'a str,
    #[serde(flatten)]
    place: JsonPlace<'a>,
}

#[derive(Serialize)]
struct JsonPlace<'a> {
    file: &'a str,
    line: u32,
}

fn place(place: &SourceLoc) -> JsonPlace<'_> {
    JsonPlace { file: &place.file, line: place.line }
}

fn json_coverage(coverage: &Coverage, scope: Scope) -> JsonCoverage<'_> {
    JsonCoverage {
        methods: coverage.method_count(),
        own_methods: coverage.own_methods.len(),
        generic_methods: coverage.generic_methods.len(),
        unloaded_extensions: coverage.unloaded.iter().collect(),
        open_calls: coverage.open_calls.iter().map(place).collect(),
        library_calls: coverage.library_calls.len(),
        uninferred: coverage.uninferred.iter().collect(),
        foreign: coverage.foreign.iter().collect(),
        off: scope.off(),
    }
}

fn json(finding @ Finding { cause, occurrences }: &Finding) -> JsonFinding<'_> {
    fn occurrence(
        Occurrence { kind, message, place: at, path, loop_depth, inner, .. }: &Occurrence,
    ) -> JsonOccurrence<'_> {
        let path = path.iter().map(|call| &**call).collect();
        let (loop_depth, inside) = (*loop_depth, inner.as_ref().map(place));
        JsonOccurrence { kind: kind.name, place: place(at), message, path, loop_depth, inside }
    }
    let related = cause.related.iter().map(|(part, at)| JsonRelated { part, place: place(at) });
    JsonFinding {
        first: JsonOccurrence { loop_depth: finding.loop_depth(), ..occurrence(&occurrences[0]) },
        cause: JsonCause {
            kind: cause.kind,
            name: &cause.name,
            place: place(&cause.place),
            message: &cause.message,
            advice: &cause.advice,
            related: related.collect(),
        },
        also: occurrences[1..].iter().map(occurrence).collect(),
    }
}
