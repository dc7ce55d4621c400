//! The user's code applies a type to parameters at run time.

use super::prelude::*;
use crate::infer::Inferred;
use crate::ir::Builtin;
use crate::listing::Stability;

pub const KIND: Kind = Kind { symptom, ..Kind::NONE };

struct RuntimeType;

fn symptom(_: &Tracer, point: Point, inferred: Inferred) -> Option<Box<dyn Symptom>> {
    let is_applied = builtin(inferred) == Some(Builtin::ApplyType) && !generic::is_above(point);
    // The optimizer folds a type such as `Vector{<:Real}`, though its parts are not constants.
    let is_kept = || {
        let leads = point.context.calls.tree.leads(point.context.frame_id());
        leads.iter().any(|lead| lead.origin == point.at)
    };
    (is_applied && point.stability(inferred.result) == Stability::Unstable && is_kept())
        .then(|| Box::new(RuntimeType) as _)
}

impl Symptom for RuntimeType {
    fn kind(&self) -> SymptomKind {
        SymptomKind { severity: Severity::Slow, name: "runtime-type" }
    }

    fn message(&self, _: Point) -> String {
        "a type is made at run time".to_owned()
    }

    fn traces<'a>(&self, tracer: &Tracer<'a>, point: Point<'a>) -> Vec<Trace<'a>> {
        Vec::from_iter(tracer.search().value(point, None))
    }

    fn is_reported(&self, point: Point, _: Scope) -> bool {
        point.is_own()
    }

    /// It is reported only where it is its own root, and not for a parameter that is unstable.
    fn is_reported_for<'a>(&self, point: Point<'a>, trace: &Trace<'a>, _: Scope) -> bool {
        trace.point == point && trace.rank == Rank::Own && trace.is_curable(point)
    }
}
