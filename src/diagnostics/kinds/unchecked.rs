//! Nothing can be said of a statement, so "no findings" must not be said of it either.

use crate::diagnostics::finding::{Severity, SymptomKind};
use crate::diagnostics::kind::{Kind, Symptom};
use crate::diagnostics::point::Point;
use crate::diagnostics::trace::Trace;
use crate::diagnostics::tracer::Tracer;
use crate::infer::{Call, Inferred, Remark};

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
