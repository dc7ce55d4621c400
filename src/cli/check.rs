//! `rlyeh check`: the findings of each call as text, as JSON, or as GitHub's annotations.

use anyhow::Result;
use clap::{Args, ValueEnum};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::args::Subject;
use super::batch::each_call;
use super::github::{self, annotation, source_folders};
use super::output::{Status, complain, emit, failure_line, json_line};
use crate::diagnostics::{Finding, Occurrence, Scope, SourceLoc};
use crate::explore::{Explorer, ListFindings, Query, Stage};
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
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Report {
    Text,
    /// One object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub fn check(Check { subject, format, unions, error_paths }: &Check) -> Result<Status> {
    let scope = Scope { small_unions: *unions, error_paths: *error_paths };
    let folders = source_folders(&subject.input()?);
    let ask = |explorer: &mut Explorer, call: &str| {
        explorer.ask(ListFindings(Query::root(call, subject.common.layers, Stage::Typed), scope))
    };
    let mut reported = FxHashSet::default();
    each_call(subject, ask, |call, outcome| {
        let findings: Vec<Finding> = match outcome {
            Ok(found) => found.into_iter().map(|located| located.finding).collect(),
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
        let is_new = |one: &&Finding| !reported.contains(&one.cause.key());
        let new: Vec<_> = findings.iter().filter(is_new).collect();
        emit(&match format {
            Report::Text => text(call, &new, findings.len() - new.len()),
            Report::Json => {
                json_line(&Checked { call, findings: findings.iter().map(json).collect() })?
            }
            Report::Github => new.iter().map(|one| annotation(call, one, &folders)).collect(),
        })?;
        reported.extend(findings.iter().map(|finding| finding.cause.key()));
        Ok(if findings.is_empty() { Status::Done } else { Status::Found })
    })
}

fn text(call: &str, new: &[&Finding], repeated: usize) -> String {
    let count = view::finding_count(new.len() + repeated);
    let note = if repeated > 0 { format!(", {repeated} reported above") } else { String::new() };
    let mut text = format!("{}: {count}{note}\n", escaped(call));
    for finding in new {
        text.push('\n');
        text.extend(
            view::finding(finding).iter().map(|row| format!("{}\n", row.to_string().trim_end())),
        );
    }
    if new.is_empty() { text } else { text + "\n" }
}

#[derive(Serialize)]
struct Checked<'a> {
    call: &'a str,
    findings: Vec<JsonFinding<'a>>,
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

fn json(Finding { cause, occurrences }: &Finding) -> JsonFinding<'_> {
    fn place(place: &SourceLoc) -> JsonPlace<'_> {
        JsonPlace { file: &place.file, line: place.line }
    }
    fn occurrence(
        Occurrence { kind, message, place: at, path, .. }: &Occurrence,
    ) -> JsonOccurrence<'_> {
        let path = path.iter().map(|call| &**call).collect();
        JsonOccurrence { kind: kind.name, place: place(at), message, path }
    }
    let related = cause.related.iter().map(|(part, at)| JsonRelated { part, place: place(at) });
    JsonFinding {
        first: occurrence(&occurrences[0]),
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
