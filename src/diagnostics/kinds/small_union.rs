//! A call is split over a small union, which costs only a branch.

use crate::diagnostics::finding::{Scope, Severity, SymptomKind};
use crate::diagnostics::kind::{Kind, Symptom};
use crate::diagnostics::point::Point;
use crate::diagnostics::trace::Trace;
use crate::diagnostics::tracer::Tracer;
use crate::infer::{Call, Inferred};
use crate::listing::Stability;

pub const KIND: Kind = Kind { symptom, ..Kind::NONE };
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
