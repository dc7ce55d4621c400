//! Inference cannot see into what makes a value, as with `eval` or a `ccall`.

use super::prelude::*;
use crate::ir::Op;

pub const KIND: Kind = Kind { root, ..Kind::NONE };

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::DeadEnd(point) = candidate else { return None };
    Some(Trace::new(describe, point, false))
}

fn describe(point: Point) -> Cause {
    let own = point.nearest_own();
    let is_call = matches!(own.statement().op, Op::Call(_));
    let name = if is_call { own.function_name() } else { "ccall".to_owned() };
    Cause::new("opaque-result", &name, own.place())
        .saying(format!("what {name} gives is decided at run time"), assertion(point))
}
