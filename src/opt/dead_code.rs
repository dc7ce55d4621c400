//! Removes the instructions that make no difference.
//!
//! An instruction must stay if it steers control, or if it may have an effect, throw or fail to
//! end; so must whatever such an instruction uses. Nothing can tell whether the rest ran. Working
//! outwards from what must stay also clears values that only feed each other round a loop.

use super::function::{Function, Id, Kind, Scratch, Value};
use super::pass::{Owner, Pass};
use crate::ir::Op;

/// It follows every other pass of Julia's, so as a pass of its own it is only the last of those runs.
pub const DCE: &Pass =
    &Pass { name: "dce", title: "dead-code removal", owner: Owner::Julia, phases: &[] };

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// Passed over, as nothing had used it.
    Dead,
    Live,
}

/// Goes backwards, which meets most users before what they use.
pub fn remove_dead_code(function: &mut Function) {
    let mut marks = Scratch::from_elem(Mark::Unseen, function.instructions.len());
    let marks = marks.as_mut_slice();
    let mut revived = Vec::new();
    for &block in function.blocks.iter().rev() {
        for &id in function.ids[block].iter().rev() {
            if marks[id.index()] == Mark::Unseen && !must_run(function, id) {
                marks[id.index()] = Mark::Dead;
                continue;
            }
            marks[id.index()] = Mark::Live;
            let mut next = Some(id);
            while let Some(user) = next {
                for &operand in function.operands(user) {
                    if let Value::Result(used) = operand
                        && std::mem::replace(&mut marks[used.index()], Mark::Live) == Mark::Dead
                    {
                        revived.push(used);
                    }
                }
                next = revived.pop();
            }
        }
    }
    function.retain(|id| marks[id.index()] == Mark::Live);
}

fn must_run(function: &Function, id: Id) -> bool {
    let instruction = &function[id];
    match instruction.kind {
        Kind::Pi | Kind::Phi(_) | Kind::PhiC | Kind::Upsilon | Kind::Undefined => false,
        // These instruct the runtime, which no effect expresses.
        Kind::Lowered(op)
            if matches!(
                function[op],
                Op::PreserveBegin(_) | Op::PreserveEnd(_) | Op::PopException(_)
            ) =>
        {
            true
        }
        kind => {
            kind.successors().is_some()
                || instruction.result.is_bottom()
                || !instruction.effects.is_removable()
        }
    }
}
