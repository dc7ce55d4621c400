//! Nothing can be said of a statement, so "no findings" must not be said of it either.

use super::prelude::*;
use super::{dynamic_call, missing_fact};
use crate::diagnostics::finding::Finding;
use crate::diagnostics::printed::PrintedCode;
use crate::diagnostics::source::SourceLoc;
use crate::infer::{Call, Inferred, Remark};
use crate::listing::Position;
use crate::read::paste::{Elision, Form};
use crate::world::{Match, World, names};

pub const KIND: Kind = Kind { symptom, ..Kind::NONE };
pub const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Unknown, name: "unchecked" };

struct Unchecked;

fn symptom<'a>(
    tracer: &Tracer<'a>,
    point: Point<'a>,
    inferred: Inferred,
) -> Option<Box<dyn Symptom>> {
    let is_unchecked = inferred.remarks.iter().any(|remark| match remark {
        Remark::Unmodelled(_) => true,
        Remark::MissingFact(_) | Remark::TooManyVariables | Remark::OutOfBudget => {
            !matches!(inferred.call, None | Some(Call::Primitive(_)))
                && tracer.search().remarked(point).is_some()
        }
        _ => false,
    });
    is_unchecked.then(|| Box::new(Unchecked) as _)
}

impl Symptom for Unchecked {
    fn kind(&self) -> SymptomKind {
        SYMPTOM
    }

    fn message(&self, point: Point) -> String {
        format!("cannot check {}", point.call_text())
    }

    fn traces<'a>(&self, tracer: &Tracer<'a>, point: Point<'a>) -> Vec<Trace<'a>> {
        tracer.blame(point, |search| search.remarked(point))
    }
}

/// For one of many roots, on which rlyeh itself has failed.
pub fn of_root(world: &World, root: &Match, why: &str) -> (Cause, Occurrence) {
    let (call, method) = (
        world.types.plainly(|| names::call(&world.types, root.signature)),
        world.method(root.method),
    );
    let (file, line) = method.map(|it| (it.file.clone(), it.line)).unwrap_or_default();
    let place = SourceLoc { file, line, source: None };
    let cause = Cause::new(missing_fact::NAME, &call, place.clone())
        .saying(why, "The other methods are checked all the same.");
    let position = Position { calls: Vec::new(), at: 0 };
    (cause, Occurrence::new(SYMPTOM, format!("cannot check {call}"), place, position))
}

/// One finding for all the rows of a pasted listing that cannot be checked.
pub fn printed_finding(code: PrintedCode) -> Option<Finding> {
    let occurrence = |row: PrintedRow| Some(row.occurrence(SYMPTOM, obstacle(row)?.to_owned()));
    let occurrences: Vec<_> = code.rows().filter_map(occurrence).collect();
    let message = match occurrences.len() {
        1 => "1 statement was not understood, so it was not checked".to_owned(),
        count => format!("{count} statements were not understood, so they were not checked"),
    };
    let cause = Cause::new(missing_fact::NAME, code.name, occurrences.first()?.place.clone())
        .saying(message, "Paste the listing as Julia printed it.")
        .identified_by(format!("{} unchecked", code.name));
    Some(Finding { cause, occurrences })
}

fn obstacle(row: PrintedRow) -> Option<&'static str> {
    // Before optimization, only its arguments tell whether a call is dynamic.
    let may_be_dynamic = || {
        row.code.listing.form == Form::Unoptimized
            && row.is_generic_call()
            && row.may_be_unstable()
            && !dynamic_call::is_printed_at(row)
    };
    match row.entry().elision {
        _ if row.entry().is_opaque => Some("this statement was not understood"),
        Elision::Operation => Some("the call is left out"),
        Elision::Operands if may_be_dynamic() => Some("the call's arguments are left out"),
        _ => None,
    }
}
