//! The objects that `check --format json` prints.

use serde::Serialize;

use super::json::{Replacement, replacement};
use super::loops::{self, JsonLoop};
use super::review::{Reviewed, Summary};
use crate::diagnostics::{Coverage, Finding, Occurrence, Scope, SourceLoc};
use crate::triage::{CommentProblem, Entry};

#[derive(Serialize)]
pub struct Checked<'a> {
    call: &'a str,
    findings: Vec<JsonFinding<'a>>,
    notes: Vec<JsonFinding<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    loops: Vec<JsonLoop<'a>>,
    checked: JsonCoverage<'a>,
    silenced: usize,
    in_baseline: usize,
    #[serde(flatten)]
    closing: Option<JsonSummary<'a>>,
}

/// Of the whole run, so only its last object has it.
#[derive(Serialize)]
struct JsonSummary<'a> {
    comments: Vec<JsonComment<'a>>,
    gone: &'a [Entry],
}

#[derive(Serialize)]
struct JsonComment<'a> {
    kind: &'a str,
    #[serde(flatten)]
    place: JsonPlace<'a>,
    message: &'a str,
}

impl<'a> Checked<'a> {
    pub fn of(call: &'a str, reviewed: &'a Reviewed, scope: Scope) -> Self {
        Self {
            call,
            findings: reviewed.findings.iter().map(json).collect(),
            notes: reviewed.notes.iter().map(json).collect(),
            loops: reviewed.loops.iter().map(loops::json).collect(),
            checked: json_coverage(&reviewed.coverage, scope),
            silenced: reviewed.silenced,
            in_baseline: reviewed.known,
            closing: None,
        }
    }

    pub fn closing(self, Summary { problems, gone, .. }: &'a Summary) -> Self {
        let comment = |CommentProblem { kind, place: at, message }: &'a CommentProblem| {
            JsonComment { kind, place: place(at), message }
        };
        let comments = problems.iter().map(comment).collect();
        Self { closing: Some(JsonSummary { comments, gone }), ..self }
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
    #[serde(skip_serializing_if = "Option::is_none")]
    rewrite: Option<Replacement<'a>>,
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
            rewrite: cause.rewrite.as_ref().map(replacement),
        },
        also: occurrences[1..].iter().map(occurrence).collect(),
    }
}
