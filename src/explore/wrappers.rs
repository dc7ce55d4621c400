//! Steps through the methods that Julia makes for keywords and default arguments.

use anyhow::Result;

use super::{Query, Step};
use crate::infer::{Call, FrameId, Inferred};
use crate::ir::{Op, Operand, Slot};
use crate::tree::{Edge, FrameRef, Site, Tree, TreeCache};
use crate::world::names::is_keyword_body;

/// Far more than any chain in Base has. It ends a chain that is a cycle.
const MOST_WRAPPERS: usize = 24;

/// Extends a query past any wrappers. Past one, Julia's own methods that only pass their arguments
/// on are stepped through too.
pub(super) fn past_wrappers(mut query: Query, trees: &mut TreeCache) -> Result<Query> {
    let Some(FrameRef { tree, mut id }) = query.frame_under(query.layers, trees)? else {
        return Ok(query);
    };
    for stepped in 0..MOST_WRAPPERS {
        let Some((at, edge)) = tail_call(&tree, id) else { break };
        let is_idle = || stepped > 0 && only_forwards(&tree, id, at);
        let Some(callee) = edge.frame.filter(|&it| wraps(&tree, id, at, it) || is_idle()) else {
            break;
        };
        query.path.push(Step::Call(Site::typed(at), edge.pick()));
        id = callee;
    }
    Ok(query)
}

/// The one call whose result the frame returns, if it reaches one method.
fn tail_call(tree: &Tree, id: FrameId) -> Option<(usize, Edge)> {
    let frame = tree.frame(id);
    let code = &frame.code.body.statements;
    let reached = || (0..code.len()).filter(|&at| frame.statements.get(at).is_some());
    let last_call = reached().rfind(|&at| matches!(code[at].op, Op::Call(_)));
    let returned = reached().filter_map(|at| match code[at].op {
        Op::Return(Operand::Ssa(value)) => Some(Some(value as usize)),
        Op::Return(_) => Some(None),
        _ => None,
    });
    // The `return` after a call that always throws is not reached.
    let at = match returned.collect::<Vec<_>>()[..] {
        [] => last_call?,
        [only] => only?,
        _ => return None,
    };
    let mut edges = tree.called_edges(id, at);
    edges.pop().filter(|_| edges.is_empty()).map(|edge| (at, edge))
}

/// Whether Julia made the frame's method to fill in keywords or defaults for the callee.
fn wraps(tree: &Tree, id: FrameId, at: usize, callee: FrameId) -> bool {
    let (frame, inner) = (tree.frame(id), &tree.frame(callee).method);
    let name = |name| tree.analysis.world.types.text(name);
    let (operands, itself) = (frame.code.body.statements[at].op.operands(), Operand::Slot(Slot(0)));
    let adds_defaults = operands.first() == Some(&itself)
        && (&inner.file, inner.line) == (&frame.method.file, frame.method.line)
        && inner.argument_count > frame.method.argument_count;
    // The body of a closure with keywords is another closure, which is passed the first.
    let is_closures_body = [&frame.method, inner].iter().all(|it| name(it.name).starts_with('#'))
        && operands.iter().skip(1).any(|&it| it == itself);
    adds_defaults || is_closures_body || is_keyword_body(name(inner.name), name(frame.method.name))
}

/// Whether the method is Julia's own, and all else that it calls is free or a constant.
fn only_forwards(tree: &Tree, id: FrameId, call: usize) -> bool {
    let frame = tree.frame(id);
    let is_free = |inferred: Inferred| {
        let is_known = tree.analysis.lattice.only_value(inferred.result).is_some();
        let is_primitive = matches!(inferred.call, None | Some(Call::Primitive(_)));
        inferred.effects.is_removable() && (is_known || is_primitive)
    };
    let others = frame.statements.iter().enumerate().filter(|&(at, _)| at != call);
    !frame.method.is_users && others.filter_map(|(_, it)| it).all(is_free)
}
