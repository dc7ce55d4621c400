//! The methods that the user may descend into from a statement that has no callees.

use anyhow::{Result, bail};

use super::context::unseen_edges;
use super::{Inquiry, Program, Query, Unavailable};
use crate::listing::Callee;
use crate::paste::Paste;
use crate::tree::{FrameRef, Site};

#[derive(Debug)]
pub struct ListDescents(pub Query, pub Site);

impl Inquiry for ListDescents {
    type Answer = Vec<Callee>;

    fn of_program(self, Program { connection, trees, .. }: &mut Program) -> Result<Vec<Callee>> {
        let ListDescents(query, site) = self;
        let FrameRef { tree, id } = query.frame(trees)?;
        let mut edges = tree.inlined_edges(id, site);
        if edges.is_empty() {
            let candidates = tree.candidates(id, site.origin, usize::MAX);
            let is_known = candidates.is_ok();
            edges = candidates.unwrap_or_default();
            let mut unseen = unseen_edges(&query, trees, [site.origin])?;
            unseen.retain(|(_, it)| {
                edges.iter().all(|edge| edge.matched.method != it.matched.method)
            });
            edges.splice(0..0, unseen.into_iter().map(|(_, edge)| edge));
            if edges.is_empty() && !is_known {
                connection.julia("the list of the methods that this call may reach")?;
                bail!(Unavailable("The methods of this function are not known.".into()));
            }
        }
        Ok(edges.iter().map(|edge| tree.callee(edge)).collect())
    }

    fn of_paste(self, _: &Paste) -> Result<Vec<Callee>> {
        Ok(Vec::new())
    }
}
