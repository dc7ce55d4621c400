//! `rlyeh check`: the findings of each call as text, JSON, GitHub's annotations or SARIF.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use rustc_hash::FxHashSet;

use super::args::Subject;
use super::batch::{each_call, every_method};
use super::check_json::Checked;
use super::github::{self, annotation};
use super::loops;
use super::output::{Status, complain, emit, failure_line, json_line};
use super::review::{Options, Review, Reviewed, Summary};
use super::sarif;
use super::workspace::Workspace;
use crate::diagnostics::{CauseKey, Finding};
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
    let prepare = |explorer: &mut Explorer| {
        explorer.own(&options.project.own);
        explorer.set_plain(check.format == Report::Json);
    };
    if let Some((name, found)) = every_method(subject, options.scope, prepare)? {
        let status = printer.print(&name, found)?;
        return Ok(status.max(printer.finish(true)?));
    }
    let ask = |explorer: &mut Explorer, call: &str| {
        let root = Query::root(call, subject.common.layers, Stage::Typed);
        prepare(explorer);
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
    /// How many of the calls that were named are still to come.
    calls_left: usize,
    /// The object of JSON that may be the last, and would then sum up the run.
    held: Option<(String, Reviewed)>,
}

impl<'a> Printer<'a> {
    fn new(Check { subject, format, options, write_baseline }: &'a Check) -> Result<Self> {
        let input = subject.input()?;
        Ok(Self {
            format: *format,
            options,
            review: Review::new(options, &input, write_baseline.as_deref())?,
            workspace: Workspace::new(&input),
            log: sarif::Log::default(),
            reported: FxHashSet::default(),
            calls_left: subject.calls.len(),
            held: None,
        })
    }

    /// `call` names what was checked: a call, a package or a program.
    fn print(&mut self, call: &str, outcome: Result<Findings>) -> Result<Status> {
        self.calls_left = self.calls_left.saturating_sub(1);
        self.release()?;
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
        let status = if reviewed.is_failure { Status::Found } else { Status::Done };
        match self.format {
            Report::Text => emit(&text(call, &new, &reviewed))?,
            Report::Json => self.held = Some((call.to_owned(), reviewed)),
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
        if self.calls_left > 0 {
            self.release()?;
        }
        Ok(status)
    }

    fn release(&mut self) -> Result<()> {
        let Some((call, reviewed)) = self.held.take() else { return Ok(()) };
        Ok(emit(&json_line(&Checked::of(&call, &reviewed, self.options.scope))?)?)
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
        let (summary, written) = self.review.finish(is_whole);
        match self.format {
            Report::Text => {
                let is_clean = self.reported.is_empty() && !summary.is_failure();
                if is_clean && !is_whole && !summary.coverage.own_methods.is_empty() {
                    emit(&view::next_steps(self.options.scope).unwrap_or_default())?;
                }
                emit(&closing(&summary, self.options))?;
            }
            Report::Github => emit(&github::summary(&summary, &self.workspace))?,
            Report::Json => {
                if let Some((call, reviewed)) = &self.held {
                    let last = Checked::of(call, reviewed, self.options.scope).closing(&summary);
                    emit(&json_line(&last)?)?;
                }
                summary.warnings().iter().for_each(|it| complain("warning", it));
            }
            Report::Sarif => emit(&self.log.finish(&summary, &self.workspace)?)?,
        }
        written.map(|()| if summary.is_failure() { Status::Found } else { Status::Done })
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
    text.extend((!new.is_empty()).then_some("\n"));
    text + &loops::text(&reviewed.loops)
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
