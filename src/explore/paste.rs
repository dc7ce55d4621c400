//! Queries about a paste, whose frames are its listings.

use anyhow::{Result, ensure};

use super::{Page, Query, Route, Step};
use crate::listing::Pick;
use crate::paste::{Paste, needs_julia};
use crate::tree::Stage;

impl Query {
    /// The index of the listing that the path leads to, as far as it can be followed.
    pub(super) fn listing(&self, paste: &Paste) -> Result<usize> {
        let listings = self.listings(paste)?;
        Ok(listings[listings.len() - 1])
    }

    fn listings(&self, paste: &Paste) -> Result<Vec<usize>> {
        let mut trail = vec![paste.position(&self.call)?];
        for &step in &self.path {
            let pick = match step {
                // The command line names a statement by its number.
                Step::Call(site, Pick::Nth(nth)) => {
                    paste.callee(trail[trail.len() - 1], site.index + 1, nth)
                }
                Step::Call(_, pick) => Some(pick),
                Step::Compiled => None,
            };
            match pick {
                Some(Pick::Listing(index)) if index < paste.names.len() => trail.push(index),
                _ => break,
            }
        }
        Ok(trail)
    }
}

pub fn page(paste: &Paste, mut query: Query) -> Result<Page> {
    ensure!(query.method == 0, "a listing is of one method; --call picks another listing");
    let listings = query.listings(paste)?;
    let (followed, index) = (listings.len() - 1, listings[listings.len() - 1]);
    let described = paste.describe(index, query.stage, query.layers)?;
    // The listing that a descent arrives at may be of another stage than the one it left.
    if matches!(query.stage, Stage::Lowered | Stage::Optimized)
        && query.stage != described.stage
        && query.path.is_empty()
    {
        return Err(needs_julia(&format!("the {} code", query.stage.name())));
    }
    let lost = query.path.drain(followed..).next();
    let callers = listings[..followed].iter().map(|&it| paste.names[it].clone());
    Ok(Page {
        measured: Default::default(),
        route: Route::to_listing(&query.call),
        query: Query { stage: described.stage, ..query },
        lost,
        trail: callers.chain([described.name]).collect(),
        short_trail: listings.iter().map(|&it| paste.short_name(it)).collect(),
        methods: vec![paste.names[index].clone()],
        summary: described.summary,
        statements: described.statements,
        diff: described.diff,
        repeats: Vec::new(),
        source: Vec::new(),
        form: Some(described.form),
        claims: Err("it is Julia's own listing"),
    })
}
