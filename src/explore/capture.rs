//! Asks for every fact that exploring a call without Julia will need.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;

use super::{Explorer, Query, Stage};
use crate::lattice::{Layers, Switch};
use crate::tree::Tree;
use crate::world::Match;

/// Of the methods that match an abstract call, how many are captured.
const CAPTURED_METHODS: usize = 8;
/// A dynamic call's methods are captured if the user wrote them, and no more than these match.
const CAPTURED_CANDIDATES: usize = 16;

#[derive(Debug)]
pub enum Saved {
    Written(PathBuf),
    /// Nothing was saved, since the file is there already.
    Exists(PathBuf),
}

impl Explorer {
    /// Covers Julia's layers, none, all, each single toggle, and `chosen`.
    pub fn gather(&mut self, call: &str, chosen: Layers, with_reference: bool) -> Result<()> {
        self.page(&Query::root(call, chosen, Stage::Typed))?;
        let toggles = Switch::all().map(|layer| Layers::julia().toggled(layer));
        let sets =
            [Layers::julia(), Layers::NONE, Layers::all(), chosen].into_iter().chain(toggles);
        let mut done = FxHashSet::default();
        for layers in sets.filter(|&layers| done.insert(layers)) {
            self.guarded(|explorer| {
                let matches = explorer.matches(call)?;
                let roots = matches.found.iter().take(CAPTURED_METHODS).cloned().collect();
                explorer.gather_roots(roots, layers, with_reference);
                Ok(())
            })?;
        }
        // Any rlyeh may open the capture, and one that has not run this Julia audits it.
        self.guarded(|explorer| {
            let matches = explorer.matches(call)?;
            for root in matches.found.chunks(1).take(CAPTURED_METHODS).filter(|_| with_reference) {
                explorer.audit_roots(root)?;
            }
            Ok(())
        })
    }

    /// Leaves the user's source lines out of what has been gathered.
    pub fn forget_source(&self) {
        self.reader.forget_source();
    }

    /// Writes all that has been gathered.
    pub fn save(&self, calls: &[String], path: &Path) -> Result<()> {
        self.reader.save(calls, path)
    }

    /// Writes a capture of a query's call that opens at the end of its path.
    pub(super) fn save_view(
        &mut self,
        query: &Query,
        path: PathBuf,
        overwrite: bool,
    ) -> Result<Saved> {
        self.place(query, "a capture")?;
        let path = match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jlir")) {
            true => path,
            false => path.with_added_extension("jlir"),
        };
        if !overwrite && path.symlink_metadata().is_ok() {
            return Ok(Saved::Exists(path));
        }
        self.gather(&query.call, query.layers, true)?;
        for depth in 0..=query.path.len() {
            let part = Query { path: query.path[..depth].to_vec(), ..query.clone() };
            let place = self.place(&part, "a capture")?;
            let instance = place.tree.frame(place.frame).instance.clone();
            self.guarded(|explorer| {
                explorer.oracle.gather(instance.method, instance.signature);
                if place.frame == place.tree.root {
                    explorer.gather_roots(vec![instance], query.layers, true);
                }
                Ok(())
            })?;
        }
        let route = self.page(query)?.route;
        self.reader.set_saved_place(&serde_json::to_string(&route)?);
        ensure!(!self.monitor.cancelled.load(Ordering::SeqCst), "cancelled");

        let calls = std::slice::from_ref(&query.call);
        if overwrite {
            self.save(calls, &path)?;
        } else {
            // Gathering takes a while, in which the file may have appeared.
            let failed = || format!("cannot write {}", path.display());
            let folder = std::path::absolute(&path)?.with_file_name("");
            let draft =
                tempfile::NamedTempFile::new_in(folder).with_context(failed)?.into_temp_path();
            self.save(calls, &draft)?;
            draft.persist_noclobber(&path).with_context(failed)?;
        }
        Ok(Saved::Written(path))
    }

    pub(super) fn gather_roots(&self, mut roots: Vec<Match>, layers: Layers, with_reference: bool) {
        let mut done = FxHashSet::default();
        while let Some(root) = roots.pop() {
            // A root that cannot be inferred live gives the same remark from the capture.
            if done.insert((root.method, root.signature))
                && let Ok(tree) = Tree::infer(&self.world, &root, layers, &self.monitor)
            {
                tree.explainer().gather();
                roots.extend(self.gather_frames(&tree, with_reference));
            }
        }
    }

    /// Visits every frame that can be descended to. Returns the other roots that are one key away
    /// from the root or from the user's own frames.
    fn gather_frames(&self, tree: &Tree, with_reference: bool) -> Vec<Match> {
        let mut other_roots = Vec::new();
        let mut seen = FxHashSet::from_iter([tree.root]);
        let mut pending = vec![tree.root];
        while let Some(id) = pending.pop() {
            let frame = tree.frame(id);
            let is_near = id == tree.root || frame.method.is_users;
            let compiled = self.compiled(&frame.instance);
            tree.effects(id);
            self.source(tree, id);
            if frame.method.is_users {
                self.reader.syntax(frame.instance.method, true);
                let statements = 0..frame.statements.len();
                let candidates =
                    statements.flat_map(|at| tree.candidates(id, at, CAPTURED_CANDIDATES));
                let is_users =
                    |it: &Match| self.world.method(it.method).is_some_and(|it| it.is_users);
                other_roots.extend(candidates.flatten().map(|edge| edge.matched).filter(is_users));
            }
            if is_near {
                other_roots.extend(compiled);
                if with_reference && !frame.is_specialized {
                    self.oracle.gather(frame.instance.method, frame.instance.signature);
                }
            }
            let typed = (0..frame.statements.len()).flat_map(|at| tree.typed_edges(id, at));
            let optimized = tree.optimized_edges(&tree.optimizations.gather(&tree.analysis, id));
            for edge in typed.chain(optimized) {
                self.world.method(edge.matched.method);
                match edge.frame {
                    Some(callee) if seen.insert(callee) => pending.push(callee),
                    None if is_near => other_roots.push(edge.matched),
                    _ => {}
                }
            }
        }
        other_roots
    }
}
