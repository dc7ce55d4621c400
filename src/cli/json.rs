//! The objects of `--format json`.

use serde::Serialize;

use crate::explore::{Agreement, Page, Stage, Statement};
use crate::infer::Effects;

#[derive(Serialize)]
pub struct Shown<'a> {
    #[serde(flatten)]
    frame: Frame<'a>,
    statements: Vec<Line<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reference: Option<Reference<'a>>,
}

#[derive(Serialize)]
pub struct Diffed<'a> {
    #[serde(flatten)]
    frame: Frame<'a>,
    before: Vec<Line<'a>>,
    after: Vec<Line<'a>>,
    removed: Vec<Removed<'a>>,
    kept: Vec<Kept<'a>>,
}

/// A call that was captured, or one that failed.
#[derive(Serialize)]
pub struct Outcome<'a> {
    pub call: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Serialize)]
struct Frame<'a> {
    call: &'a str,
    signature: Option<&'a String>,
    file: &'a str,
    line: u32,
    matching_methods: usize,
    compiled_for: Option<&'a str>,
    layers: String,
    return_type: &'a str,
    return_element: &'a str,
    inlineable: bool,
    cost: i64,
    threshold: i64,
    effects: Flags,
    attributes: &'a [&'static str],
}

#[derive(Serialize)]
struct Flags {
    consistent: bool,
    effect_free: bool,
    nothrow: bool,
    terminates: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    id: usize,
    /// The `n` of `%n`, where CSE has made it other than the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<usize>,
    text: &'a str,
    #[serde(rename = "type")]
    ty: Option<&'a str>,
    element: Option<&'a str>,
    cost: Option<i64>,
    callee: Option<&'a str>,
    line: u32,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    remarks: &'a [String],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reference<'a> {
    Compared { agrees: bool, return_type: Option<&'a str>, statements: Vec<Difference<'a>> },
    Unknown { not_compared: &'a str },
}

#[derive(Serialize)]
struct Difference<'a> {
    id: usize,
    julia: &'a str,
}

#[derive(Serialize)]
struct Removed<'a> {
    id: usize,
    same_as: usize,
    reason: &'a str,
}

#[derive(Serialize)]
struct Kept<'a> {
    id: usize,
    twin: usize,
    reason: &'a str,
}

pub fn shown<'a>(page: &'a Page, agreement: Option<&'a Agreement>) -> Shown<'a> {
    let reference = agreement.filter(|_| page.stage() != Stage::Lowered).map(reference);
    Shown { frame: frame(page), statements: lines(page.outcome()), reference }
}

pub fn diffed(page: &Page) -> Diffed<'_> {
    let removed = page.diff.iter().flat_map(|diff| &diff.removed);
    let kept = page.diff.iter().flat_map(|diff| &diff.kept);
    Diffed {
        frame: frame(page),
        before: lines(&page.statements),
        after: lines(page.outcome()),
        removed: removed
            .map(|one| Removed { id: one.id, same_as: one.same_as, reason: &one.reason })
            .collect(),
        kept: kept.map(|one| Kept { id: one.id, twin: one.twin, reason: &one.reason }).collect(),
    }
}

fn frame(page: &Page) -> Frame<'_> {
    let summary = &page.summary;
    let Effects { consistent, effect_free, nothrow, terminates, .. } = summary.effects;
    Frame {
        call: &page.query.call,
        signature: page.trail.last(),
        file: &summary.file,
        line: summary.line,
        matching_methods: page.methods.len(),
        compiled_for: summary.compiled_for.as_deref(),
        layers: page.query.layers.to_string(),
        return_type: &summary.returns.qualified,
        return_element: &summary.returns.shown,
        inlineable: summary.verdict.is_inlineable(),
        cost: summary.verdict.cost,
        threshold: summary.verdict.threshold,
        effects: Flags {
            consistent: consistent.holds(),
            effect_free: effect_free.holds(),
            nothrow,
            terminates,
        },
        attributes: &summary.attributes,
    }
}

fn lines(statements: &[Statement]) -> Vec<Line<'_>> {
    statements.iter().map(line).collect()
}

fn line(statement: &Statement) -> Line<'_> {
    Line {
        id: statement.id,
        number: (statement.number != statement.id).then_some(statement.number),
        text: &statement.text,
        ty: statement.typing.as_ref().map(|typing| &*typing.qualified),
        element: statement.typing.as_ref().map(|typing| &*typing.shown),
        cost: statement.cost,
        callee: statement.function.as_deref(),
        line: statement.line,
        remarks: &statement.remarks,
    }
}

fn reference(agreement: &Agreement) -> Reference<'_> {
    match agreement {
        Agreement::Unknown(reason) => Reference::Unknown { not_compared: reason },
        Agreement::Compared(comparison) => Reference::Compared {
            agrees: comparison.differences() == 0,
            return_type: comparison.returns.as_deref(),
            statements: (comparison.statements.iter())
                .map(|(index, julia)| Difference { id: index + 1, julia })
                .collect(),
        },
    }
}
