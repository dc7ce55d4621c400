//! What is worth fixing in the whole call tree of a call.

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::{Explorer, Pick, Query, Site, Stage, Step, names};
use crate::diagnostics::{Explainer, Finding, Position, Scope};
use crate::lattice::Layers;
use crate::tree::Tree;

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

impl Tree {
    pub fn explainer(&self) -> Explainer<'_> {
        Explainer::new(&self.analysis, &self.optimizations, self.root)
    }
}

impl Explorer {
    /// The findings under every method that the call matches, each cause once.
    pub fn findings(&mut self, call: &str, layers: Layers, scope: Scope) -> Result<Vec<Located>> {
        let mut all = self.own_findings(call, layers, scope)?;
        if self.needs_audit() {
            let matches = self.guarded(|explorer| explorer.matches(call))?;
            let signatures = matches.found.iter().map(|root| root.signature);
            let names: Vec<_> = signatures.map(|it| names::call(&self.world.types, it)).collect();
            let mut unchecked = Vec::new();
            for (method, instance) in matches.found.chunks(1).enumerate() {
                // The methods that are left go without saying, once Julia is gone.
                if self.has_lapsed() {
                    break;
                }
                let root = Query { method, ..Query::root(call, layers, Stage::Typed) };
                let findings = self.audit_roots(instance)?.findings(&names[method]).into_iter();
                unchecked.extend(findings.map(|finding| Located { root: root.clone(), finding }));
            }
            // They come first, since they cast doubt on the rest.
            all.splice(..0, unchecked);
        }
        Ok(all)
    }

    fn own_findings(&mut self, call: &str, layers: Layers, scope: Scope) -> Result<Vec<Located>> {
        self.guarded(|explorer| {
            if let Some(paste) = &explorer.paste {
                return paste.findings(call, layers, scope);
            }
            explorer.turn_to(call);
            let matches = explorer.matches(call)?;
            let count = matches.found.len();
            ensure!(
                count <= CHECKED_METHODS,
                "{count} methods match; name narrower argument types"
            );
            let (mut all, mut known) = (Vec::new(), FxHashSet::default());
            for (method, instance) in matches.found.iter().enumerate() {
                let tree = explorer.root(instance, layers)?.tree;
                let root = Query { method, ..Query::root(call, layers, Stage::Typed) };
                for finding in tree.explainer().findings(scope) {
                    if known.insert(finding.cause.key()) {
                        all.push(Located { root: root.clone(), finding });
                    }
                }
            }
            Ok(all)
        })
    }
}
