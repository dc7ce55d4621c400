//! What the call in view allocates, by frame and by statement. It is asked for once the page has
//! been drawn.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Destination, Inquiry, Program, Query, Stage};
use crate::diagnostics::allocs::{self, Allocation, FrameKey};
use crate::paste::Paste;

#[derive(Debug)]
pub struct MarkAllocations {
    pub query: Query,
    /// The answer about another page, which is used again if it is of the same call and layers.
    pub earlier: Option<Arc<Allocations>>,
}

/// The sites under one method of a call.
#[derive(Debug)]
pub struct Allocations {
    root: Query,
    /// The deepest in loops come first.
    pub sites: Vec<Allocation>,
    /// For each frame, in the order of its statements.
    leads: FxHashMap<FrameKey, Vec<Lead>>,
}

/// A typed statement that leads to a site which is known to allocate.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Lead {
    pub at: usize,
    /// An index into the sites.
    pub site: usize,
    /// Whether the statement allocates, as opposed to one in a method that it calls.
    pub is_end: bool,
}

/// The sites of a call, seen from one of its frames.
#[derive(Debug)]
pub struct Allocating {
    pub all: Arc<Allocations>,
    /// In the order of the statements.
    leads: Vec<Lead>,
    /// How many sites lie in the frame or below it.
    pub count: usize,
    /// The lines of the frame's file on which those lie, also in its closures, each with its site.
    lines: Vec<(u32, usize)>,
}

impl Allocations {
    fn new(root: Query, mut sites: Vec<Allocation>) -> Self {
        let mut leads: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (site, allocation) in sites.iter_mut().enumerate() {
            for passage in std::mem::take(&mut allocation.passages) {
                let lead = Lead { at: passage.at, site, is_end: passage.is_end };
                leads.entry(passage.frame).or_default().push(lead);
            }
        }
        leads.values_mut().for_each(|leads| leads.sort_unstable());
        Self { root, sites, leads }
    }

    /// How many sites are known to allocate in a frame or below it.
    pub fn count_in(&self, frame: FrameKey) -> usize {
        self.leads.get(&frame).map_or(0, |leads| distinct(leads).len())
    }

    pub fn destination(&self, site: usize) -> Destination {
        Destination::new(&self.root, &self.sites[site].position)
    }
}

impl Allocating {
    fn new(all: Arc<Allocations>, leads: Vec<Lead>, file: Option<&str>) -> Self {
        let sites = distinct(&leads);
        let places = sites.iter().map(|&site| (&all.sites[site].place, site));
        let lines = places.filter(|it| Some(&*it.0.file) == file).map(|it| (it.0.line, it.1));
        let mut lines: Vec<_> = lines.collect();
        lines.sort_unstable();
        Self { count: sites.len(), all, leads, lines }
    }

    pub fn leads(&self, at: usize) -> &[Lead] {
        let rest = &self.leads[self.leads.partition_point(|lead| lead.at < at)..];
        &rest[..rest.partition_point(|lead| lead.at == at)]
    }

    pub fn sites_on_line(&self, line: u32) -> impl Iterator<Item = usize> {
        let rest = &self.lines[self.lines.partition_point(|it| it.0 < line)..];
        rest.iter().take_while(move |it| it.0 == line).map(|it| it.1)
    }
}

impl Inquiry for MarkAllocations {
    type Answer = Allocating;

    fn of_program(self, Program { trees, .. }: &mut Program) -> Result<Allocating> {
        let root = Query { stage: Stage::Typed, ..self.query.prefix(0) };
        let all = match self.earlier.filter(|earlier| earlier.root == root) {
            Some(earlier) => earlier,
            None => {
                let tree = root.frame(trees)?.tree;
                let sites = allocs::traced_allocations(&tree, &|| trees.ensure_wanted().is_ok());
                trees.ensure_wanted()?;
                Arc::new(Allocations::new(root, sites))
            }
        };
        let at = self.query.frame(trees)?;
        let (instance, file) = (&at.frame().instance, &at.frame().method.file);
        let leads = all.leads.get(&(instance.method, instance.signature)).cloned();
        Ok(Allocating::new(all, leads.unwrap_or_default(), Some(file)))
    }

    fn of_paste(self, paste: &Paste) -> Result<Allocating> {
        let sites = paste.allocations(self.query.listing(paste)?);
        let known = sites.iter().enumerate().filter(|(_, site)| site.when.is_known());
        let leads = known.map(|(site, it)| Lead { at: it.position.at, site, is_end: true });
        let mut leads: Vec<_> = leads.collect();
        leads.sort_unstable();
        Ok(Allocating::new(Arc::new(Allocations::new(self.query, sites)), leads, None))
    }
}

fn distinct(leads: &[Lead]) -> Vec<usize> {
    let mut sites: Vec<_> = leads.iter().map(|lead| lead.site).collect();
    sites.sort_unstable();
    sites.dedup();
    sites
}
