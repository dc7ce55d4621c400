//! The methods that the user may descend into from a statement that has no callees.

use anyhow::{Result, bail};

use super::{Callee, Explorer, Query, Site, Unavailable};

impl Explorer {
    /// For a statement that has no callees.
    pub fn descents(&mut self, query: &Query, site: Site) -> Result<Vec<Callee>> {
        if self.paste.is_some() {
            return Ok(Vec::new());
        }
        self.guarded(|explorer| {
            let place = explorer.place(query, "this")?;
            let mut edges = place.tree.inlined_edges(place.frame, site);
            if edges.is_empty() {
                let Ok(candidates) = place.tree.candidates(place.frame, site.origin, usize::MAX)
                else {
                    explorer.require_julia("the list of the methods that this call may reach")?;
                    bail!(Unavailable("The methods of this function are not known.".into()));
                };
                edges = candidates;
            }
            Ok(edges.iter().map(|edge| place.tree.callee(edge)).collect())
        })
    }
}
