//! The exception that a `catch` receives can be of any type.

use super::prelude::*;
use crate::ir::Op;

pub const KIND: Kind = Kind { root, ..Kind::NONE };

struct CaughtException;

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::Value(point) = candidate else { return None };
    matches!(point.statement().op, Op::Exception).then(|| Trace::new(CaughtException, point, false))
}

impl Root for CaughtException {
    fn describe(&self, point: Point) -> Rc<Cause> {
        Cause::new("caught-exception", "catch", point.nearest_own().place())
            .saying(
                "a caught exception can be of any type that the `try` may throw",
                "Test it with `isa` for a concrete type before you use it.",
            )
            .into()
    }

    fn is_curable(&self, _: Point, _: &Trace) -> Option<bool> {
        Some(false)
    }
}
