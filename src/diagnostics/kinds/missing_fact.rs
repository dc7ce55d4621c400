//! rlyeh lacks a fact or has spent a budget, so it cannot say where a type was lost.

use super::prelude::*;
use crate::diagnostics::printed::PrintedResult;
use crate::infer::Remark;
use crate::ir::escaped;

pub const KIND: Kind = Kind { root, ..Kind::NONE };
pub const NAME: &str = "missing-fact";

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    match candidate {
        Candidate::Remark(point, remark) if is_gap(remark) => {
            // If inference entered every callee, the search goes on inside them.
            let (callees, remark) = (point.inferred()?.callees(), remark.clone());
            (callees.is_empty() || callees.iter().any(|callee| callee.frame().is_none()))
                .then(|| Trace::new(Gap(remark), point, false))
        }
        Candidate::OutOfBudget(point) => Some(Trace::new(of_long_trail, point, false)),
        _ => None,
    }
}

struct Gap(Remark);

impl Root for Gap {
    fn describe(&self, point: Point) -> Rc<Cause> {
        of_remark(point, &self.0).into()
    }

    fn holds_for_any_argument(&self, _: Point) -> bool {
        true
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

fn of_remark(point: Point, remark: &Remark) -> Cause {
    Cause::new(NAME, &remark.to_string(), point.nearest_own().place()).saying(
        format!("rlyeh could not tell ({remark})"),
        "Julia may know more. If this is a capture, run on the program itself.",
    )
}

fn of_long_trail(point: Point) -> Cause {
    Cause::new(NAME, "the root", point.nearest_own().place())
        .saying("the trail is too long to follow past here", assertion(point))
}

/// The cause of a pasted value that no other kind claims.
pub fn of_printed_value(end @ TrailEnd { row, .. }: TrailEnd) -> Cause {
    let (value, callee) = (row.value_name(), row.entry().callee.as_deref());
    end.cause(NAME, &escaped(callee.filter(|it| !it.is_empty()).unwrap_or(&value))).saying(
        format!("{value} is {}, and the paste does not show why", row.type_text()),
        "To see further takes Julia and the code: rlyeh check prog.jl --call 'f(1.0)'",
    )
}

pub fn of_printed_result(result: &PrintedResult) -> Cause {
    result.cause(NAME).saying(
        format!("the result is {}, and the paste does not show why", result.ty),
        "To see further takes the whole listing, or Julia and the code.",
    )
}
