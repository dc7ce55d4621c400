//! rlyeh lacks a fact or has spent a budget, so it cannot say where a type was lost.

use std::rc::Rc;

use crate::diagnostics::finding::Cause;
use crate::diagnostics::kind::{Candidate, Kind};
use crate::diagnostics::point::Point;
use crate::diagnostics::trace::{Root, Trace};
use crate::diagnostics::tracer::Search;
use crate::infer::Remark;

pub const KIND: Kind = Kind { root, ..Kind::NONE };
pub const NAME: &str = "missing-fact";

enum MissingFact {
    Inference(Remark),
    Search,
}

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    match candidate {
        Candidate::Remark(point, remark) if is_gap(remark) => {
            // If inference entered every callee, the search goes on inside them.
            let callees = point.inferred()?.callees();
            (callees.is_empty() || callees.iter().any(|callee| callee.frame().is_none()))
                .then(|| Trace::new(MissingFact::Inference(remark.clone()), point, false))
        }
        Candidate::OutOfBudget(point) => Some(Trace::new(MissingFact::Search, point, false)),
        _ => None,
    }
}

fn is_gap(remark: &Remark) -> bool {
    matches!(
        remark,
        Remark::MissingFact(_)
            | Remark::Unmodelled(_)
            | Remark::NestedTooDeep
            | Remark::TooManyVariables
            | Remark::OutOfBudget
    )
}

impl Root for MissingFact {
    fn describe(&self, point: Point) -> Rc<Cause> {
        let place = point.nearest_own().place();
        Rc::new(match self {
            MissingFact::Inference(remark) => Cause::new(NAME, &remark.to_string(), place).saying(
                format!("rlyeh could not tell ({remark})"),
                "Julia may know more. If this is a capture, run on the program itself.",
            ),
            MissingFact::Search => Cause::new(NAME, "the root", place).saying(
                "the trail is too long to follow past here",
                "Assert the type of the value, as in `value::Int`.",
            ),
        })
    }
}
