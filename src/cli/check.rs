//! `rlyeh check`: the findings of each call as text, as JSON, or as GitHub's annotations.

use anyhow::Result;
use clap::{Args, ValueEnum};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::args::Subject;
use super::batch::each_call;
use super::github::{self, annotation, source_folders};
use super::output::{Status, complain, emit, failure_line, json_line};
use crate::diagnostics::{Coverage, Finding, Occurrence, Scope, SourceLoc};
use crate::explore::{Explorer, Findings, ListFindings, Located, Query, Stage};
use crate::ir::escaped;
use crate::view;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    subject: Subject,
    #[arg(long, value_enum, default_value = "text")]
    format: Report,
    /// Also report calls on small unions, which cost only a branch
    #[arg(long)]
    unions: bool,
    /// Also report work that only builds an error
    #[arg(long)]
    error_paths: bool,
    /// Also report every dynamic call inside libraries, as `juliac --trim` needs
    #[arg(long)]
    libraries: bool,
    /// Also report allocations in loops
    #[arg(long)]
    allocations: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Report {
    Text,
    /// One object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub fn check(
    Check { subject, format, unions, error_paths, libraries, allocations }: &Check,
) -> Result<Status> {
    let scope = Scope {
        small_unions: *unions,
        error_paths: *error_paths,
        libraries: *libraries,
        allocations: *allocations,
    };
    let folders = source_folders(&subject.input()?);
    let ask = |explorer: &mut Explorer, call: &str| {
        explorer.ask(ListFindings(Query::root(call, subject.common.layers, Stage::Typed), scope))
    };
    let (mut reported, mut total) = (FxHashSet::default(), Coverage::default());
    let status = each_call(subject, ask, |call, outcome| {
        let Findings { findings, notes, coverage } = match outcome {
            Ok(found) => found,
            Err(error) => {
                let message = format!("{call}: {error:#}");
                match format {
                    Report::Text => complain("error", &message),
                    Report::Json => emit(&failure_line(call, &error)?)?,
                    Report::Github => emit(&github::failure(&message))?,
                }
                return Ok(Status::Failed);
            }
        };
        let [findings, notes] = [findings, notes].map(|list: Vec<Located>| {
            list.into_iter().map(|located| located.finding).collect::<Vec<_>>()
        });
        let is_new = |one: &&Finding| !reported.contains(&one.cause.key());
        let new: Vec<_> = findings.iter().filter(is_new).collect();
        emit(&match format {
            Report::Text => text(call, &new, findings.len() - new.len(), &notes),
            Report::Json => {
                let [findings, notes] = [&findings, &notes].map(|it| it.iter().map(json).collect());
                json_line(&Checked {
                    call,
                    findings,
                    notes,
                    checked: json_coverage(&coverage, scope),
                })?
            }
            Report::Github => {
                let errors = new.iter().map(|one| annotation("error", call, one, &folders));
                errors
                    .chain(notes.iter().map(|one| annotation("notice", call, one, &folders)))
                    .collect()
            }
        })?;
        reported.extend(findings.iter().map(|finding| finding.cause.key()));
        total.include(coverage);
        Ok(if findings.is_empty() { Status::Done } else { Status::Found })
    })?;
    if *format == Report::Text && total.method_count() + total.listings.len() > 0 {
        emit(&format!("{}\n", escaped(&view::coverage(&total, scope).join(" "))))?;
    }
    Ok(status)
}

fn text(call: &str, new: &[&Finding], repeated: usize, notes: &[Finding]) -> String {
    let count = view::finding_count(new.len() + repeated);
    let above = if repeated > 0 { format!(", {repeated} reported above") } else { String::new() };
    let line = |row: &view::Row| format!("{}\n", row.to_string().trim_end());
    let mut text = format!("{}: {count}{above}\n", escaped(call));
    text.extend(notes.iter().flat_map(view::note).map(|row| format!("  {}", line(&row))));
    for finding in new {
        text.push('\n');
        text.extend(view::finding(finding).iter().map(line));
    }
    if new.is_empty() { text } else { text + "\n" }
}

#[derive(Serialize)]
struct Checked<'a> {
    call: &'a str,
    findings: Vec<JsonFinding<'a>>,
    notes: Vec<JsonFinding<'a>>,
    checked: JsonCoverage<'a>,
}

#[derive(Serialize)]
struct JsonCoverage<'a> {
    methods: usize,
    own_methods: usize,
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
