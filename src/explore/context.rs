//! Finds the frames of a query's path among the contexts of the program that runs.

use anyhow::{Context as _, Result, bail};

use super::query::{GONE, Walk};
use super::{Query, Step};
use crate::diagnostics::{CallTree, Context};
use crate::ir::Op;
use crate::tree::{Edge, FrameRef, Site, TreeCache, Way};

/// Hands `work` the context of the query's frame, and the query of the frame that its positions
/// start from. That is the root, unless the path takes a step that no context can.
pub(super) fn in_context<T>(
    query: &Query,
    trees: &mut TreeCache,
    work: impl FnOnce(Context, Query) -> T,
) -> Result<T> {
    let walk = Some(query.walk(trees)?).filter(|walk| walk.lost.is_none()).context(GONE)?;
    for (start, FrameRef { tree, id }) in walk.frames.iter().enumerate() {
        let calls = CallTree::new(tree);
        let first = if *id == tree.root { calls.root() } else { calls.detached(*id) };
        if let Some(end) = along(first, &walk, start).nth(walk.steps.len() - start) {
            return Ok(work(end, query.prefix(start)));
        }
    }
    bail!(GONE)
}

/// The user's methods that these statements of a query's frame may run, unseen by inference.
pub(super) fn unseen_edges(
    query: &Query,
    trees: &mut TreeCache,
    statements: impl IntoIterator<Item = usize>,
) -> Result<Vec<(Site, Edge)>> {
    in_context(query, trees, |context, _| {
        let edges = |at| {
            let edge = |matched| Edge { matched, frame: None, way: Way::Call };
            context.at(at).unseen_methods().into_iter().map(move |it| (Site::typed(at), edge(it)))
        };
        statements.into_iter().flat_map(edges).collect()
    })
}

/// The context of each frame of a walk, from `first` at `start` for as long as there is one.
pub(super) fn along<'a>(
    first: Context<'a>,
    walk: &Walk,
    start: usize,
) -> impl Iterator<Item = Context<'a>> {
    let steps = walk.steps.iter().zip(&walk.frames[1..]).skip(start);
    let rest = steps.scan(first, |from, (&step, to)| {
        *from = take(*from, step, to)?;
        Some(*from)
    });
    [first].into_iter().chain(rest)
}

/// The context that stands for the frame at the end of a step. It may lie several calls down, since
/// optimized code skips those that it has inlined, and a closure runs where it is called.
fn take<'a>(from: Context<'a>, step: Step, to: &FrameRef) -> Option<Context<'a>> {
    let Step::Call(site, _) = step else { return from.compiled() };
    let (call, wanted) = (from.at(site.origin), &to.frame().instance);
    let is_it = |it: Context| match std::ptr::eq(from.calls.tree, &*to.tree) {
        true => it.frame_id() == to.id,
        false => {
            let instance = &it.frame().instance;
            (instance.method, instance.signature) == (wanted.method, wanted.signature)
        }
    };
    let where_called = || {
        let makes_closure = matches!(call.statement().op, Op::New(_));
        makes_closure.then(|| from.calls.users_contexts().find(|&it| is_it(it)))?
    };
    from.find_below(site.origin, is_it).or_else(where_called).or_else(|| call.enter_unseen(wanted))
}
