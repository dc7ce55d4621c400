//! A function barrier: one dynamic call that hands the real work to a function of the user's own.
//! Julia's manual recommends it as the cure for a value whose type cannot be known.

use super::contexts::Context;
use super::point::{Point, builtin};
use crate::ir::{Builtin, Op, Operand};

/// Whether a dynamic call is made once, into the user's own function, and passes no unknown type on.
pub fn is_at(call: Point) -> bool {
    let is_own = call.function().is_some_and(|ty| call.context.owns_type(ty));
    call.is_own() && is_own && !is_repeated(call) && is_contained(call)
}

/// Whether a statement lies in a loop, or in a recursion, which repeats it as a loop would.
pub fn is_repeated(point: Point) -> bool {
    let path: Vec<_> = point.outwards().map(|it| it.context).filter(|it| it.is_own()).collect();
    point.loop_depth() > 0 || (0..path.len()).any(|nth| calls_any(path[nth], &path[nth..]))
}

/// Whether a frame may call the method of one of these contexts.
fn calls_any(caller: Context, open: &[Context]) -> bool {
    let is_open = |it: Context| {
        open.iter().any(|open| open.frame().instance.method == it.frame().instance.method)
    };
    caller.reached().any(|(call, _)| call.successors().any(is_open))
}

/// Whether every use of a statement's value, directly or through copies, asserts its type.
fn is_contained(call: Point) -> bool {
    let mut copies = vec![Operand::Ssa(call.at as u32)];
    copies.extend(call.statement().assigns.map(Operand::Slot));
    call.context.reached().skip_while(|(point, _)| point.at <= call.at).all(|(point, inferred)| {
        let statement = point.statement();
        if !statement.op.operands().iter().any(|operand| copies.contains(operand)) {
            return true;
        }
        if let Op::Read(_) = statement.op {
            copies.push(Operand::Ssa(point.at as u32));
            copies.extend(statement.assigns.map(Operand::Slot));
            return true;
        }
        builtin(inferred) == Some(Builtin::TypeAssert) && point.is_stable(inferred.result)
    })
}
