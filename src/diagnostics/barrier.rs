//! A function barrier: one dynamic call that hands the real work to a function of the user's own.
//! Julia's manual recommends it as the cure for a value whose type cannot be known.

use super::contexts::{Context, ContextId};
use super::point::{Point, builtin};
use super::uses::{self, Use};
use crate::ir::Builtin;
use crate::types::Memo;

/// Whether a dynamic call is made once, into the user's own function, and passes no unknown type on.
pub fn is_at(call: Point) -> bool {
    is_made_once(call) && is_contained(call)
}

/// Whether the user calls a function of their own, in no loop or recursion.
pub fn is_made_once(call: Point) -> bool {
    let is_own = call.function().is_some_and(|ty| call.context.owns_type(ty));
    call.is_own() && is_own && !is_repeated(call)
}

/// Whether a statement lies in a loop, or in a recursion, which repeats it as a loop would.
pub fn is_repeated(point: Point) -> bool {
    point.loop_depth() > 0 || is_in_recursion(point.context)
}

#[derive(Default)]
struct Recursions(Memo<ContextId, bool>);

/// Whether a frame of the user's, here or further out, may call its own method or one above it.
pub fn is_in_recursion(context: Context) -> bool {
    context.calls.cache::<Recursions>().0.get(context.id(), || {
        let is_open = |callee: Context| {
            let method = callee.frame().instance.method;
            callee.is_own()
                && context.at(0).outwards().any(|it| it.context.frame().instance.method == method)
        };
        (context.is_own() && context.reached().any(|(call, _)| call.successors().any(is_open)))
            || context.caller().is_some_and(|(call, _)| is_in_recursion(call.context))
    })
}

/// Whether every use of a statement's value asserts its type.
fn is_contained(call: Point) -> bool {
    let asserts = |(user, _): Use| {
        user.inferred().and_then(builtin) == Some(Builtin::TypeAssert)
            && user.is_stable(user.result())
    };
    uses::of_value(call).is_some_and(|all| all.into_iter().all(asserts))
}
