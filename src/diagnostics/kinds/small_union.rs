//! A call is split over a small union, which costs only a branch.

use super::prelude::*;
use crate::infer::{Call, Inferred};
use crate::listing::Stability;

pub const KIND: Kind = Kind { symptom, printed_symptom, ..Kind::NONE };
const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Note, name: "small-union" };

struct UnionSplit;

fn symptom(_: &Tracer, point: Point, inferred: Inferred) -> Option<Box<dyn Symptom>> {
    let is_split = matches!(inferred.call?, Call::Methods(dispatch) if dispatch.targets.len() > 1)
        && inferred.operands.iter().any(|&it| point.stability(it) == Stability::SmallUnion);
    is_split.then(|| Box::new(UnionSplit) as _)
}

impl Symptom for UnionSplit {
    fn kind(&self) -> SymptomKind {
        SYMPTOM
    }

    fn message(&self, point: Point) -> String {
        format!("union split {}", point.call_text())
    }

    fn is_reported(&self, point: Point, scope: Scope) -> bool {
        scope.small_unions && point.is_own()
    }

    fn is_reported_for<'a>(&self, point: Point<'a>, trace: &Trace<'a>, _: Scope) -> bool {
        trace.is_curable(point)
    }
}

fn printed_symptom(row: PrintedRow, scope: Scope) -> Option<(SymptomKind, String)> {
    (scope.small_unions && row.is_generic_call() && row.has_operand(Stability::SmallUnion))
        .then(|| (SYMPTOM, format!("{} is called on a small union", row.function_name())))
}
