//! The methods that a call matches, and the trees that have been inferred for it.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Result, anyhow, bail, ensure};
use rustc_hash::FxHashMap;

use super::Tree;
use crate::infer::{Frame, FrameId, Monitor};
use crate::lattice::Layers;
use crate::types::Ty;
use crate::world::{Match, Matches, MethodId, World, frames, names};

const NEAREST_METHODS: usize = 5;

/// Keeps the trees of the latest call only, so that a batch needs no more memory than one call.
pub struct TreeCache {
    pub world: Rc<World>,
    pub monitor: Arc<Monitor>,
    call: String,
    trees: FxHashMap<(MethodId, Ty, Layers), Rc<Tree>>,
}

/// A frame, with the tree that holds it.
#[derive(Clone)]
pub struct FrameRef {
    pub tree: Rc<Tree>,
    pub id: FrameId,
}

impl FrameRef {
    pub fn frame(&self) -> &Frame {
        self.tree.frame(self.id)
    }
}

impl TreeCache {
    pub fn new(world: Rc<World>, monitor: Arc<Monitor>) -> Self {
        Self { world, monitor, call: String::new(), trees: FxHashMap::default() }
    }

    /// Drops the trees of any other call.
    pub fn turn_to(&mut self, call: &str) {
        if self.call != call {
            call.clone_into(&mut self.call);
            self.clear();
        }
    }

    /// The latest call, with the layers of each tree that is kept for it.
    pub fn opened(&self) -> (&str, impl Iterator<Item = Layers>) {
        (&self.call, self.trees.keys().map(|key| key.2))
    }

    pub fn clear(&mut self) {
        self.trees.clear();
    }

    /// Turns to a call, and gives the methods that it can reach. There is at least one.
    pub fn matches(&mut self, call: &str) -> Result<Rc<Matches>> {
        self.turn_to(call);
        let signature = self.world.facts.signature(&self.world.types, call);
        self.matches_of(signature.map_err(anyhow::Error::msg)?)
    }

    pub fn matches_of(&self, signature: Ty) -> Result<Rc<Matches>> {
        let world = &self.world;
        let call = names::call(&world.types, signature);
        let builtins = world.types.tuple(&[Ty::BUILTIN, Ty::VARARG]);
        ensure!(
            !world.types.subtype(signature, builtins),
            "{call} calls a builtin, which has no Julia code; explore a function that uses it"
        );
        let Ok(matches) = world.matches(signature, usize::MAX) else {
            bail!("the methods for {call} are not known; name one function that has methods");
        };
        if !matches.found.is_empty() {
            return Ok(matches);
        }
        let nearest = world.nearest_methods(signature, NEAREST_METHODS);
        ensure!(
            !nearest.is_empty(),
            "no method matches {call}: what it calls has no methods at all"
        );
        let cause = if matches.ambiguous {
            "several methods are ambiguous for"
        } else {
            "no method matches"
        };
        let list = nearest.iter().map(|&id| format!("\n  {}", frames::method(world, id, None)));
        bail!("{cause} {call}; the nearest are:{}", list.collect::<String>())
    }

    /// The root of an instance's tree, which is inferred once.
    pub fn root(&mut self, instance: &Match, layers: Layers) -> Result<FrameRef> {
        let key = (instance.method, instance.signature, layers);
        if self.trees.get(&key).is_none_or(|tree| tree.is_spoilt()) {
            let tree = self.infer(instance, layers)?;
            self.ensure_wanted()?;
            self.trees.insert(key, Rc::new(tree));
        }
        let tree = self.trees[&key].clone();
        Ok(FrameRef { id: tree.root, tree })
    }

    /// A tree that is not kept.
    pub fn infer(&self, instance: &Match, layers: Layers) -> Result<Tree> {
        Tree::infer(&self.world, instance, layers, &self.monitor)
    }

    /// Fails if the work has been cancelled.
    pub fn ensure_wanted(&self) -> Result<()> {
        ensure!(!self.monitor.cancelled.load(Ordering::SeqCst), "cancelled");
        Ok(())
    }

    /// Does some work. If the facts have failed by its end, that failure replaces its outcome,
    /// which may rest on facts that are missing.
    pub fn checked<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = work(self);
        self.world.facts.failure().map_or(outcome, |failure| Err(anyhow!(failure)))
    }
}
