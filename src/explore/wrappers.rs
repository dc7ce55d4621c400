//! Steps through the methods that Julia makes for keywords and default arguments.

use anyhow::Result;

use super::text::is_keyword_body;
use super::{Explorer, Page, Query, Site, Step};
use crate::infer::{Call, FrameId, Inferred};
use crate::ir::{Op, Operand, Slot};
use crate::tree::{Edge, Tree};

/// Far more than any chain in Base, and an end to one that goes round.
const MOST_WRAPPERS: usize = 24;

impl Explorer {
    /// The page for a query or, if that is a wrapper's, for the method that does the work. Past a
    /// wrapper, Julia's own methods that only pass their arguments on are stepped through too.
    pub fn enter(&mut self, query: &Query) -> Result<Page> {
        if self.paste.is_some() {
            return self.page(query);
        } else if let Some(goal) = self.saved_goal(query) {
            return self.follow(&goal);
        }
        let query = self.guarded(|explorer| {
            let mut query = query.clone();
            let Some(reached) = explorer.reach(&query, query.layers)? else { return Ok(query) };
            let (tree, mut id) = (reached.place.tree, reached.place.frame);
            for stepped in 0..MOST_WRAPPERS {
                let Some((at, edge)) = tree.tail_call(id) else { break };
                let is_idle = || stepped > 0 && tree.only_forwards(id, at);
                let Some(callee) = edge.frame.filter(|&it| tree.wraps(id, at, it) || is_idle())
                else {
                    break;
                };
                let site = Site::typed(at);
                query.path.push(Step::Call(site, edge.pick()));
                id = callee;
            }
            Ok(query)
        })?;
        self.page(&query)
    }
}

impl Tree {
    /// The one call whose result the frame returns, if it reaches one method.
    fn tail_call(&self, id: FrameId) -> Option<(usize, Edge)> {
        let frame = self.frame(id);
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
        let mut edges = self.called_edges(id, at);
        edges.pop().filter(|_| edges.is_empty()).map(|edge| (at, edge))
    }

    /// Whether Julia made the frame's method to fill in keywords or defaults for the callee.
    fn wraps(&self, id: FrameId, at: usize, callee: FrameId) -> bool {
        let (frame, inner) = (self.frame(id), &self.frame(callee).method);
        let name = |name| self.analysis.world.types.text(name);
        let function = frame.code.body.statements[at].op.operands().first();
        let adds_defaults = function == Some(&Operand::Slot(Slot(0)))
            && (&inner.file, inner.line) == (&frame.method.file, frame.method.line)
            && inner.argument_count > frame.method.argument_count;
        adds_defaults || is_keyword_body(name(inner.name), name(frame.method.name))
    }

    /// Whether the method is Julia's own, and all else that it calls is free or a constant.
    fn only_forwards(&self, id: FrameId, call: usize) -> bool {
        let frame = self.frame(id);
        let is_free = |inferred: Inferred| {
            let is_known = self.analysis.lattice.only_value(inferred.result).is_some();
            let is_primitive = matches!(inferred.call, None | Some(Call::Primitive(_)));
            inferred.effects.is_removable() && (is_known || is_primitive)
        };
        let others = frame.statements.iter().enumerate().filter(|&(at, _)| at != call);
        !frame.method.is_users && others.filter_map(|(_, it)| it).all(is_free)
    }
}
