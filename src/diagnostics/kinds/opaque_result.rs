//! Inference cannot see into what makes a value, as with `eval` or a `ccall`.

use super::prelude::*;
use crate::ir::Op;
use crate::types::Ty;

pub const KIND: Kind = Kind { root, ..Kind::NONE };

struct OpaqueResult;

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::DeadEnd(point) = candidate else { return None };
    Some(Trace::new(OpaqueResult, point, false))
}

impl Root for OpaqueResult {
    fn describe(&self, point: Point) -> Rc<Cause> {
        let own = point.nearest_own();
        let is_call = matches!(own.statement().op, Op::Call(_));
        let name = if is_call { own.function_name() } else { "ccall".to_owned() };
        Cause::new("opaque-result", &name, own.place())
            .saying(format!("what {name} gives is decided at run time"), assertion(point))
            .into()
    }

    /// To look a name up in a module that is chosen at run time is to ask for whatever is there.
    fn is_meant(&self, _: Point, point: Point) -> bool {
        point.nearest_own().operands().get(1).is_some_and(|it| it.ty() == Ty::MODULE)
    }
}
