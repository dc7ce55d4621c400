//! The objects of `--format json`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::diagnostics::repeats::{self, Repeat};
use crate::explore::{self, Agreement, Aspect, Page};
use crate::infer::Effects;
use crate::listing::{Edit, Fate, Ground, Inlining, Lack, Quoted, Statement, Typing, total_cost};
use crate::opt::Owner;
use crate::source::Rewrite;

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
    removed: Vec<Removed>,
    kept: Vec<Kept>,
    pass: Option<&'static str>,
    julia_does_it: bool,
    cost_before: i64,
    cost_after: i64,
    rewritten: Vec<usize>,
    moved: Vec<Motion>,
    unmoved: Vec<Motion>,
    repeats: Vec<Repeated<'a>>,
}

/// A costly repeat as the source has it. One that must stay has an `obstacle`, and no `attribute`.
#[derive(Serialize)]
struct Repeated<'a> {
    kind: &'static str,
    name: &'a str,
    call: &'a str,
    lines: Vec<u32>,
    message: &'a str,
    attribute: Option<&'static str>,
    advice: Option<&'a str>,
    rewrite: Option<Replacement<'a>>,
    obstacle: Option<&'a str>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<&'a str>,
    layers: String,
    /// `None` for a pasted listing that prints none.
    return_type: Option<&'a str>,
    return_element: &'a str,
    facts: Facts<'a>,
    inlineable: Option<bool>,
    cost: i64,
    threshold: i64,
    effects: Flags,
    attributes: &'a [&'static str],
    missing_attributes: Vec<Missing<'a>>,
}

/// By the name of the layer.
type Facts<'a> = BTreeMap<&'static str, &'a str>;

#[derive(Serialize)]
struct Missing<'a> {
    attribute: &'static str,
    reason: &'a str,
    chain: Vec<Quote<'a>>,
}

#[derive(Serialize)]
struct Verdict<'a> {
    callee: Option<&'a str>,
    inlined: bool,
    verdict: String,
    costliest: Vec<Quote<'a>>,
}

#[derive(Serialize)]
struct Quote<'a> {
    signature: &'a str,
    id: usize,
    text: String,
    cost: i64,
    file: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct Motion {
    id: usize,
    reason: String,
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
    /// The `n` of `%n`, where a pass has made it other than the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<usize>,
    text: String,
    #[serde(rename = "type")]
    ty: Option<&'a str>,
    element: Option<&'a str>,
    facts: Facts<'a>,
    cost: Option<i64>,
    callee: Option<&'a str>,
    line: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    inlining: Vec<Verdict<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reference<'a> {
    Compared {
        agrees: bool,
        compared: &'static [&'static str],
        return_type: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        result: Option<Difference<'a>>,
        statements: Vec<Difference<'a>>,
    },
    Unknown {
        not_compared: &'a str,
    },
}

#[derive(Serialize)]
struct Difference<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<usize>,
    julia: &'a str,
    aspect: &'static str,
    relation: &'static str,
}

#[derive(Serialize)]
struct Removed {
    id: usize,
    same_as: usize,
    reason: String,
}

#[derive(Serialize)]
struct Kept {
    id: usize,
    twin: usize,
    reason: String,
}

pub fn shown<'a>(page: &'a Page, agreement: Option<&'a Agreement>) -> Shown<'a> {
    let reference = agreement.map(reference);
    Shown { frame: frame(page), statements: lines(&page.statements), reference }
}

/// `None` for a page that is not of a pass.
pub fn diffed(page: &Page) -> Option<Diffed<'_>> {
    let diff = page.diff.as_ref()?;
    let rewritten = diff.before.iter().filter(|statement| statement.edit == Edit::Old);
    let pass = page.stage().pass();
    let mut diffed = Diffed {
        frame: frame(page),
        before: lines(&diff.before),
        after: lines(&diff.after),
        removed: Vec::new(),
        kept: Vec::new(),
        pass: pass.map(|pass| pass.name),
        julia_does_it: pass.is_none_or(|pass| pass.owner == Owner::Julia),
        cost_before: total_cost(&diff.before),
        cost_after: total_cost(&diff.after),
        rewritten: rewritten.map(|statement| statement.id).collect(),
        moved: Vec::new(),
        unmoved: Vec::new(),
        repeats: page.repeats.iter().map(repeated).collect(),
    };
    for ruling in &diff.rulings {
        let (id, reason) = (ruling.id, ruling.reason.to_string());
        match ruling.fate {
            Fate::Removed(same_as) => diffed.removed.push(Removed { id, same_as, reason }),
            Fate::Kept(twin) => diffed.kept.push(Kept { id, twin, reason }),
            Fate::Moved => diffed.moved.push(Motion { id, reason }),
            Fate::Unmoved => diffed.unmoved.push(Motion { id, reason }),
        }
    }
    Some(diffed)
}

fn repeated(repeat @ Repeat { name, call, runs, outcome, .. }: &Repeat) -> Repeated<'_> {
    let (attribute, advice, rewrite, obstacle) = match outcome {
        repeats::Outcome::Avoidable { attribute, advice, rewrite, .. } => {
            (Some(*attribute), Some(&**advice), rewrite.as_ref().map(replacement), None)
        }
        repeats::Outcome::Stays { obstacle, .. } => (None, None, None, Some(&**obstacle)),
    };
    let (lines, message) = (runs.iter().map(|run| run.place.line).collect(), &runs[0].message);
    Repeated {
        kind: repeat.kind(),
        name,
        call,
        lines,
        message,
        attribute,
        advice,
        rewrite,
        obstacle,
    }
}

fn facts(typing: &Typing) -> Facts<'_> {
    typing.facts.iter().map(|(layer, fact)| (*layer, fact.as_str())).collect()
}

fn missing(Lack { attribute, reason, chain }: &Lack) -> Missing<'_> {
    Missing { attribute, reason, chain: chain.iter().map(quote).collect() }
}

fn verdict(inlining: &Inlining) -> Verdict<'_> {
    Verdict {
        callee: inlining.callee.as_ref().map(|(_, call)| &**call),
        inlined: inlining.decision.is_inlined(),
        verdict: inlining.decision.to_string(),
        costliest: inlining.costliest.iter().map(quote).collect(),
    }
}

fn quote(Quoted { frame, file, line, expr, cost, position }: &Quoted) -> Quote<'_> {
    Quote {
        signature: frame,
        id: position.at + 1,
        text: expr.to_string(),
        cost: *cost,
        file,
        line: *line,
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
        form: page.form.as_deref(),
        layers: page.query.layers.to_string(),
        return_type: Some(&*summary.returns.qualified).filter(|printed| !printed.is_empty()),
        return_element: &summary.returns.shown,
        facts: facts(&summary.returns),
        inlineable: (summary.verdict.ground != Ground::Unjudged)
            .then(|| summary.verdict.is_inlineable()),
        cost: summary.verdict.cost,
        threshold: summary.verdict.threshold,
        effects: Flags {
            consistent: consistent.holds(),
            effect_free: effect_free.holds(),
            nothrow,
            terminates,
        },
        attributes: &summary.attributes,
        missing_attributes: summary.lacks.iter().map(missing).collect(),
    }
}

fn lines(statements: &[Statement]) -> Vec<Line<'_>> {
    statements.iter().map(line).collect()
}

fn line(statement: &Statement) -> Line<'_> {
    Line {
        id: statement.id,
        number: (statement.number != statement.id).then_some(statement.number),
        text: statement.expr.to_string(),
        ty: statement.typing.as_ref().map(|typing| &*typing.qualified),
        element: statement.typing.as_ref().map(|typing| &*typing.shown),
        facts: statement.typing.as_ref().map(facts).unwrap_or_default(),
        cost: statement.cost,
        callee: statement.function.as_deref(),
        line: statement.span.line,
        remarks: statement.remarks.iter().map(ToString::to_string).collect(),
        inlining: statement.inlining().map(verdict).collect(),
    }
}

fn reference(agreement: &Agreement) -> Reference<'_> {
    match agreement {
        Agreement::Unknown(reason) => Reference::Unknown { not_compared: reason },
        Agreement::Compared(comparison) => Reference::Compared {
            agrees: comparison.agrees(),
            compared: match comparison.has_only_types {
                true => &["type"],
                false => &["type", "constant", "field", "reach"],
            },
            return_type: (comparison.returns.as_ref())
                .filter(|result| result.aspect == Aspect::Type)
                .map(|result| &*result.julias),
            result: comparison.returns.as_ref().map(|result| difference(None, result)),
            statements: (comparison.statements.iter())
                .map(|(index, other)| difference(Some(index + 1), other))
                .collect(),
        },
    }
}

fn difference(id: Option<usize>, other: &explore::Difference) -> Difference<'_> {
    let (aspect, relation) = (other.aspect.into(), other.relation.into());
    Difference { id, julia: &other.julias, aspect, relation }
}

/// The lines that are to stand in the place of those from `first_line` to `last_line`.
#[derive(Serialize)]
pub struct Replacement<'a> {
    first_line: u32,
    last_line: u32,
    lines: &'a [String],
}

pub fn replacement(Rewrite { first_line, before, after }: &Rewrite) -> Replacement<'_> {
    let last_line = first_line + before.len() as u32 - 1;
    Replacement { first_line: *first_line, last_line, lines: after }
}
