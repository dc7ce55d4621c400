//! Which statements run when all goes well. Findings and the call graph both go by this.
//!
//! A statement does not run if it is never reached, if the optimizer folds it, or if it is on an
//! error path, which can end in nothing but a deliberate throw. A call with no method, or another
//! mistake, also ends its block, but not on purpose, so what leads to it still runs.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::contexts::Context;
use super::failure;
use super::point::{Point, builtin};
use crate::infer::{Call, Frame, FrameId, Inferred};
use crate::ir::{Builtin, Op};

pub fn statements(
    context: Context<'_>,
    with_error_paths: bool,
) -> impl Iterator<Item = (Point<'_>, Inferred<'_>)> {
    let is_on_error_path = error_paths(context);
    context.reached().filter(move |&(point, inferred)| {
        (with_error_paths || !is_on_error_path(point.at))
            && context.is_reached_exactly(point.at)
            && !is_folded(point, inferred)
    })
}

/// Whether the optimizer puts a constant in the statement's place.
pub fn is_folded(point: Point, inferred: Inferred) -> bool {
    inferred.effects.is_removable()
        && point.analysis().lattice.only_value(inferred.result).is_some()
}

/// Tells whether a statement of the frame only builds an error. A frame that never returns and is
/// asked about all the same may be a server's main loop, so there a loop is real work.
pub fn error_paths(context: Context<'_>) -> impl Fn(usize) -> bool {
    let paths = context.calls.cache::<ErrorPaths>();
    let mut blocks = paths.blocks(context, Loops::End);
    if blocks[0] {
        blocks = paths.blocks(context, Loops::MayRunOn);
    }
    move |at| blocks[context.frame().code.cfg.block_of(at)]
}

/// Lowering reports an empty box by reading a variable that it has just made undefined.
pub fn is_empty_box_error(frame: &Frame, at: usize) -> bool {
    at > 0 && matches!(frame.code.body.statements[at - 1].op, Op::Undefine(_))
}

/// Whether a loop whose only ways out are throws is taken to end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Loops {
    End,
    MayRunOn,
}

/// For each block of a frame, whether it can only end in a deliberate throw.
type Throwing = Rc<[bool]>;

/// What counts as a mistake depends on whether a frame is the user's own, and on whether it has a caller.
type Key = (FrameId, bool, bool, Loops);

#[derive(Default)]
struct ErrorPaths(RefCell<FxHashMap<Key, Throwing>>);

impl ErrorPaths {
    fn blocks(&self, context: Context, loops: Loops) -> Throwing {
        let key = (context.frame_id(), context.is_own(), context.depth() > 0, loops);
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let frame = context.frame();
        let blocks = &frame.code.cfg.blocks;
        let mut throws = vec![loops == Loops::End; blocks.len()];
        // A recursive call gets this first guess, as the back edge of a loop does.
        self.0.borrow_mut().insert(key, throws.as_slice().into());
        let mut open = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            let mut statements = block.statements.clone();
            let stop = statements.find_map(|at| match frame.statements.get(at) {
                Some(_) if failure::mistake(context.at(at)).is_some() => Some(false),
                Some(inferred) if !inferred.result.is_bottom() => None,
                Some(stop) => Some(self.throws_on_purpose(context.at(at), stop, loops)),
                None => Some(true),
            });
            match stop {
                Some(is_deliberate) => throws[index] = is_deliberate,
                None if block.successors.is_empty() => throws[index] = false,
                None => open.push(index),
            }
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &index in open.iter().rev() {
                let all_throw = blocks[index].successors.iter().all(|&next| throws[next]);
                has_changed |= std::mem::replace(&mut throws[index], all_throw) != all_throw;
            }
        }
        let throws = Throwing::from(throws);
        self.0.borrow_mut().insert(key, throws.clone());
        throws
    }

    fn throws_on_purpose(&self, point: Point, stop: Inferred, loops: Loops) -> bool {
        match (&point.statement().op, &stop.call) {
            // `exit` never returns either, so the C function's name must tell.
            (Op::Foreign(foreign), _) => foreign.name.is_some_and(|name| {
                ["throw", "error"].iter().any(|word| point.types().text(name).contains(word))
            }),
            (Op::Call(_), Some(Call::Primitive(_))) => {
                builtin(stop) != Some(Builtin::ThrowMethodError)
            }
            (Op::Call(_), _) => {
                let mut stops = stop.callees();
                stops.retain(|callee| callee.target.result.is_bottom());
                let throws = |callee| {
                    let inside = point.context.enter(point.at, callee);
                    inside.is_some_and(|inside| self.blocks(inside, loops)[0])
                };
                !stops.is_empty() && stops.into_iter().all(throws)
            }
            (Op::Read(_), _) => is_empty_box_error(point.context.frame(), point.at),
            // What is left has an operand that is undefined, unless it is a `new`.
            (op, _) => matches!(op, Op::New(_) | Op::SplatNew(_) | Op::ThrowUndefIfNot(..)),
        }
    }
}
