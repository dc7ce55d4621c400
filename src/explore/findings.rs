//! What is worth fixing in the whole call tree of a call.

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::{Inquiry, Program, Query, Step};
use crate::agreement::Audit;
use crate::diagnostics::{self, Finding, Scope};
use crate::listing::{Pick, Position};
use crate::paste::Paste;
use crate::tree::{Site, Stage};
use crate::world::names;

/// Each method that an abstract call matches is inferred alone, so their number needs a bound.
const CHECKED_METHODS: usize = 64;

/// A statement of the typed code that the explorer can go to.
#[derive(Clone, Debug)]
pub struct Destination {
    pub query: Query,
    pub site: Site,
}

#[derive(Debug)]
pub struct Located {
    /// The root that the finding's positions start from.
    pub root: Query,
    pub finding: Finding,
}

impl Destination {
    /// `root` leads to the frame that the position starts from.
    pub fn new(root: &Query, position: &Position) -> Self {
        let steps = (position.calls.iter()).map(|&(at, method, signature)| {
            Step::Call(Site::typed(at), Pick::Method(method, signature))
        });
        let path = root.path.iter().copied().chain(steps).collect();
        Self {
            query: Query { path, stage: Stage::Typed, ..root.clone() },
            site: Site::typed(position.at),
        }
    }
}

/// The findings under every method that the query's call matches, each cause once.
#[derive(Debug)]
pub struct ListFindings(pub Query, pub Scope);

impl Inquiry for ListFindings {
    type Answer = Vec<Located>;
    const OUTLIVES_JULIA: bool = true;

    fn of_program(self, Program { trees, oracle, .. }: &mut Program) -> Result<Vec<Located>> {
        let ListFindings(Query { call, layers, .. }, scope) = self;
        let located = |method, finding| Located {
            root: Query { method, ..Query::root(&call, layers, Stage::Typed) },
            finding,
        };
        let matches = trees.checked(|trees| trees.matches(&call))?;
        let count = matches.found.len();
        ensure!(count <= CHECKED_METHODS, "{count} methods match; name narrower argument types");
        let (mut own, mut known) = (Vec::new(), FxHashSet::default());
        for (method, instance) in matches.found.iter().enumerate() {
            let found = trees.checked(|trees| {
                Ok(diagnostics::findings(&trees.root(instance, layers)?.tree, scope))
            })?;
            let new = found.into_iter().filter(|finding| known.insert(finding.cause.key()));
            own.extend(new.map(|finding| located(method, finding)));
        }

        // An audit's findings come first, since they cast doubt on the rest.
        let mut all = Vec::new();
        for (method, root) in matches.found.chunks(1).enumerate() {
            if trees.world.release.is_tested() || oracle.lapse().is_some() {
                break;
            }
            let name = names::call(&trees.world.types, root[0].signature);
            let found = Audit::run(trees, oracle, root)?.findings(&name);
            all.extend(found.into_iter().map(|finding| located(method, finding)));
        }
        all.extend(own);
        Ok(all)
    }

    fn of_paste(self, paste: &Paste) -> Result<Vec<Located>> {
        let found = paste.findings(self.0.listing(paste)?, self.1)?.into_iter();
        Ok(found.map(|finding| Located { root: self.0.clone(), finding }).collect())
    }
}
