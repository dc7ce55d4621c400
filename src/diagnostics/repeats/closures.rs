//! The closures that a statement makes and runs in a loop, as a comprehension or `map` does.

use rustc_hash::FxHashSet;

use super::expression::Expression;
use crate::diagnostics::contexts::Context;
use crate::diagnostics::point::Point;
use crate::ir::Op;

/// For each closure that is written within a call and that the call runs in a loop, its frames.
pub fn looped<'a>(call: Point<'a>, expression: &Expression) -> Vec<Vec<Context<'a>>> {
    let made = expression.statements.iter().map(|&at| call.context.at(at));
    let made = made.filter(|point| matches!(point.statement().op, Op::New(_)));
    let closures: Vec<_> = made.map(|point| point.result().ty()).collect();
    if closures.is_empty() {
        return Vec::new();
    }
    let mut found = vec![(Vec::<Context>::new(), false); closures.len()];
    let (mut pending, mut seen) = (Vec::from_iter(call.successors()), FxHashSet::default());
    while let Some(inner) = pending.pop() {
        let (frame, is_in_loop) = (inner.frame(), inner.loop_depth() > call.loop_depth());
        let is_new = seen.insert((inner.frame_id(), is_in_loop));
        if !is_new || !inner.mentions_own(frame.instance.signature) {
            continue;
        }
        match closures.iter().position(|&it| it == frame.arguments[0].ty()) {
            Some(index) => {
                found[index].0.push(without_constants(inner));
                found[index].1 |= is_in_loop;
            }
            None => pending.extend(inner.reached().flat_map(|(point, _)| point.successors())),
        }
    }
    found.into_iter().filter_map(|(frames, is_looped)| is_looped.then_some(frames)).collect()
}

/// A constant argument may hide the branch that writes, which other calls of the method take.
pub fn without_constants(context: Context) -> Context {
    let plain = context.entry().and_then(|entry| entry.plain_frame);
    match (context.caller(), plain.filter(|&plain| plain != context.frame_id())) {
        (Some((Point { context, at }, _)), Some(plain)) => context.enter_frame(at, plain),
        _ => context,
    }
}
