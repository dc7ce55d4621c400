//! Whether a statement runs each time that its frame, or its line, does. Ways that end in a throw
//! do not count.

use std::rc::Rc;

use crate::diagnostics::contexts::Context;
use crate::diagnostics::point::Point;
use crate::infer::FrameId;
use crate::ir::{Dominators, Edges, Op};
use crate::types::Memo;

/// For each block of a frame, whether every way to a return leads through it.
#[derive(Default)]
struct Unavoidable(Memo<FrameId, Rc<[bool]>>);

pub fn runs_with_frame(Point { context, at }: Point) -> bool {
    let cache = context.calls.cache::<Unavoidable>();
    let blocks = cache.0.get(context.frame_id(), || unavoidable(context));
    blocks[context.frame().code.cfg.block_of(at)] && has_one_callee(context.at(at))
}

/// No branch on its line before it can lead past it.
pub fn runs_with_line(point @ Point { context, at }: Point) -> bool {
    let (frame, line) = (context.frame(), point.statement().line);
    let earlier = (0..at).rev().map(|at| context.at(at));
    let skips = |branch: Point| {
        let jumps_past = branch.statement().op.target().is_some_and(|to| to as usize > at);
        let is_decided = branch.operands().first().is_some_and(|test| test.constant().is_some());
        let leaves = jumps_past || matches!(branch.statement().op, Op::Return(_));
        leaves && !is_decided && frame.statements.get(branch.at).is_some()
    };
    !earlier.take_while(|it| it.statement().line == line).any(skips) && has_one_callee(point)
}

fn has_one_callee(point: Point) -> bool {
    point.inferred().is_none_or(|inferred| inferred.callees().len() <= 1)
}

fn unavoidable(context: Context) -> Rc<[bool]> {
    let (frame, cfg) = (context.frame(), &context.frame().code.cfg);
    let is_reached =
        |&block: &usize| frame.statements.get(cfg.blocks[block].statements.start).is_some();
    let exit = cfg.blocks.len();
    let onward = |index: usize| {
        let block = &cfg.blocks[index];
        let last = context.at(block.statements.end - 1);
        match last.statement().op {
            _ if last.inferred().is_none() => Edges::new(),
            Op::Return(_) => Edges::from_elem(exit, 1),
            _ if last.result().is_bottom() => Edges::new(),
            _ => block.successors.iter().copied().filter(is_reached).collect(),
        }
    };
    let edges: Vec<_> = (0..exit).map(onward).chain([Edges::new()]).collect();
    let (dominators, mut blocks) = (Dominators::new(&edges, 0), vec![false; exit]);
    std::iter::successors(dominators.parent(exit), |&it| dominators.parent(it))
        .for_each(|it| blocks[it] = true);
    blocks.into()
}
