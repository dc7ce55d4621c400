//! How deep in loops a statement lies, along the calls that lead to it.
//!
//! Lowering lays a loop out as one stretch of statements, from its head to its last jump back. The
//! user's loops count one each. A library's count as one for a whole run of library frames, since
//! `sum(f, xs)` calls `f` once for each element however its loops are nested.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::printed::PrintedCode;
use crate::infer::Frame;
use crate::ir::Op;
use crate::types::Types;

#[derive(Clone, Copy, Default)]
pub struct Nesting {
    pub depth: usize,
    /// Whether the depth includes a loop of the library frames that lead here.
    has_library_loop: bool,
}

impl Nesting {
    /// For a statement that has this many loops around it in its own frame.
    pub fn within(self, loops: usize, is_own: bool) -> Self {
        let is_first = loops > 0 && !self.has_library_loop;
        match is_own {
            true => Self { depth: self.depth + loops, has_library_loop: false },
            false if is_first => Self { depth: self.depth + 1, has_library_loop: true },
            false => self,
        }
    }

    /// For the body of a task that starts here. A scheduler's loop only deals the work out.
    pub fn in_task(self) -> Self {
        Self { depth: self.depth - usize::from(self.has_library_loop), has_library_loop: false }
    }
}

/// For each statement of a frame, how many of the frame's loops it lies in.
pub fn depths(types: &Types, frame: &Frame) -> Rc<[usize]> {
    let code = &frame.code.body.statements;
    let is_reached = |at: usize| frame.statements.get(at).is_some();
    let jumps = code.iter().enumerate().filter_map(|(at, it)| Some((at, it.op.target()? as usize)));
    let mut loops: Vec<_> = back_jumps(jumps.clone()).collect();
    // `@simd` wraps its loop in one over the outer dimensions, which the user did not write.
    for (at, statement) in code.iter().enumerate() {
        if matches!(statement.op, Op::Marker(head) if types.text(head) == "loopinfo") {
            let mut around: Vec<_> =
                (0..loops.len()).filter(|&it| (loops[it].0..=loops[it].1).contains(&at)).collect();
            around.sort_by_key(|&it| loops[it].0);
            if let [.., outer, _] = around[..] {
                loops.swap_remove(outer);
            }
        }
    }
    // A loop that never goes round is none, as that wrapper is for a range.
    let turning = back_jumps(jumps.filter(|&(at, _)| is_reached(at)));
    let heads: FxHashSet<_> = loops.into_iter().map(|(head, _)| head).collect();
    let loops = turning.filter(|(head, _)| heads.contains(head));
    covering(code.len(), loops).into()
}

/// The same for each row of a paste.
pub fn of_printed(code: PrintedCode) -> Vec<usize> {
    let jumps = code.rows().filter_map(|row| Some((row.at, row.statement().op.target()? as usize)));
    covering(code.printed.rows.len(), back_jumps(jumps))
}

/// The first and the last statement of each loop, given each jump and its target in order.
fn back_jumps(jumps: impl Iterator<Item = (usize, usize)>) -> impl Iterator<Item = (usize, usize)> {
    let backwards = jumps.filter(|&(from, to)| to <= from).map(|(from, to)| (to, from));
    backwards.collect::<FxHashMap<_, _>>().into_iter()
}

/// For each of so many statements, how many of the loops it lies in.
fn covering(count: usize, loops: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut steps = vec![0_isize; count + 1];
    for (first, last) in loops {
        steps[first] += 1;
        steps[last + 1] -= 1;
    }
    let rise = |depth: &mut usize, &step: &isize| {
        *depth = depth.saturating_add_signed(step);
        Some(*depth)
    };
    steps[..count].iter().scan(0, rise).collect()
}
