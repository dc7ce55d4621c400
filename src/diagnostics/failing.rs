//! The code that only builds an error: whatever can end in nothing but a deliberate throw.
//!
//! A call with no method also ends its block, but not on purpose, so what leads to it still counts.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::code::builtin;
use super::{Explainer, Visit};
use crate::infer::{Call, Frame, FrameId, Inferred};
use crate::ir::{Builtin, Op};

/// Whether a loop whose only ways out are throws is taken to end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Loops {
    End,
    MayRunOn,
}

/// For each block of a frame, whether it can only end in a deliberate throw.
pub(super) type Doomed = FxHashMap<(FrameId, Loops), Rc<[bool]>>;

impl Explainer<'_> {
    /// For each block, whether it only builds an error. A frame that never returns and is asked
    /// about all the same may be a server's main loop, so there a loop is real work.
    pub(super) fn error_blocks(&self, visit: Visit) -> Rc<[bool]> {
        let id = self.frame_id(visit);
        let doomed = self.doomed(id, Loops::End);
        if doomed[0] { self.doomed(id, Loops::MayRunOn) } else { doomed }
    }

    fn doomed(&self, id: FrameId, loops: Loops) -> Rc<[bool]> {
        if let Some(known) = self.doomed.borrow().get(&(id, loops)) {
            return known.clone();
        }
        let frame = self.analysis.frame(id);
        let blocks = &frame.code.cfg.blocks;
        let mut doomed = vec![loops == Loops::End; blocks.len()];
        // Recursion is a loop too.
        self.doomed.borrow_mut().insert((id, loops), doomed.as_slice().into());
        let mut open = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            let mut statements = block.statements.clone();
            let stop = statements.find_map(|at| match frame.statements.get(at) {
                Some(inferred) if !inferred.result.is_bottom() => None,
                Some(inferred) => Some(self.throws_on_purpose(frame, at, inferred, loops)),
                None => Some(true),
            });
            match stop {
                Some(is_doomed) => doomed[index] = is_doomed,
                None if block.successors.is_empty() => doomed[index] = false,
                None => open.push(index),
            }
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &index in open.iter().rev() {
                let is_doomed = blocks[index].successors.iter().all(|&next| doomed[next]);
                has_changed |= std::mem::replace(&mut doomed[index], is_doomed) != is_doomed;
            }
        }
        let doomed: Rc<[bool]> = doomed.into();
        self.doomed.borrow_mut().insert((id, loops), doomed.clone());
        doomed
    }

    fn throws_on_purpose(&self, frame: &Frame, at: usize, stop: Inferred, loops: Loops) -> bool {
        let statements = &frame.code.body.statements;
        match (&statements[at].op, &stop.call) {
            // `exit` never returns either.
            (Op::Foreign(foreign), _) => foreign.name.is_some_and(|name| {
                ["throw", "error"].iter().any(|word| self.types.text(name).contains(word))
            }),
            (Op::Call(_), Some(Call::Primitive(_))) => {
                builtin(stop) != Some(Builtin::ThrowMethodError)
            }
            (Op::Call(_), _) => {
                let callees = stop.callees();
                let mut stops = callees.iter().filter(|callee| callee.target.result.is_bottom());
                stops.clone().next().is_some()
                    && stops
                        .all(|callee| callee.frame().is_some_and(|id| self.doomed(id, loops)[0]))
            }
            (Op::Read(_), _) => is_empty_box_error(frame, at),
            _ => true,
        }
    }
}

/// Lowering reports an empty box by reading a variable that it has just made undefined.
pub(super) fn is_empty_box_error(frame: &Frame, at: usize) -> bool {
    at > 0 && matches!(frame.code.body.statements[at - 1].op, Op::Undefine(_))
}
