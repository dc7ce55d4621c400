//! Finds the frame that a query names: the methods of its call, and each step down from the root.

use std::rc::Rc;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail, ensure};

use super::paste::needs_julia;
use super::{Explorer, Query, Step, names};
use crate::infer::FrameId;
use crate::lattice::Layers;
use crate::tree::Tree;
use crate::types::Ty;
use crate::world::{Match, Matches};

const NEAREST_METHODS: usize = 5;

#[derive(Clone)]
pub(super) struct Place {
    pub tree: Rc<Tree>,
    pub frame: FrameId,
}

/// The end of a query's path.
pub(super) struct Reached {
    pub place: Place,
    /// How many of the steps lead to the root of the place's tree.
    pub to_root: usize,
    /// The others: the typed statement of each, and where it leads.
    pub calls: Vec<(usize, FrameId)>,
}

impl Explorer {
    /// The frame at the end of a query, for the sake of `what`, which a paste cannot give.
    pub(super) fn place(&mut self, query: &Query, what: &str) -> Result<Place> {
        if self.paste.is_some() {
            self.require_julia(what)?;
        }
        Ok(self.reach(query, query.layers)?.context("the frame is no longer there")?.place)
    }

    /// `None` when a call on the path is not made under these layers.
    pub(super) fn reach(&mut self, query: &Query, layers: Layers) -> Result<Option<Reached>> {
        self.turn_to(&query.call);
        let matches = self.matches(&query.call)?;
        let Some(root) = matches.found.get(query.method) else { return Ok(None) };
        let mut reached =
            Reached { place: self.root(root, layers)?, to_root: 0, calls: Vec::new() };
        for (done, &step) in query.path.iter().enumerate() {
            let Some((step, place)) = self.step(&reached.place, step, layers)? else {
                return Ok(None);
            };
            match step {
                Step::Call(site, _)
                    if Rc::ptr_eq(&place.tree, &reached.place.tree)
                        && place.frame != place.tree.root =>
                {
                    reached.calls.push((site.origin, place.frame));
                    reached.place = place;
                }
                _ => reached = Reached { place, to_root: done + 1, calls: Vec::new() },
            }
        }
        Ok(Some(reached))
    }

    /// The methods that a call can reach; there is at least one.
    pub(super) fn matches(&self, call: &str) -> Result<Rc<Matches>> {
        ensure!(self.paste.is_none(), needs_julia("this"));
        let world = &self.world;
        let signature = world.facts.signature(&world.types, call).map_err(anyhow::Error::msg)?;
        self.matches_of(signature)
    }

    pub(super) fn matches_of(&self, signature: Ty) -> Result<Rc<Matches>> {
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
        let list = nearest.iter().map(|&id| format!("\n  {}", names::method(world, id, None)));
        bail!("{cause} {call}; the nearest are:{}", list.collect::<String>())
    }

    /// The method under the signature that Julia compiles it for, where that is wider.
    pub(super) fn compiled(&self, instance: &Match) -> Option<Match> {
        let signature = self.world.compiled_signature(instance)?;
        let is_wider = !self.world.types.subtype(signature, instance.signature);
        is_wider.then(|| self.world.specialize(instance.method, signature))?
    }

    pub(super) fn root(&mut self, instance: &Match, layers: Layers) -> Result<Place> {
        let key = (instance.method, instance.signature, layers);
        if !self.trees.contains_key(&key) {
            let tree = Tree::infer(&self.world, instance, layers, &self.monitor)?;
            ensure!(!self.monitor.cancelled.load(Ordering::SeqCst), "cancelled");
            self.trees.insert(key, Rc::new(tree));
        }
        let tree = self.trees[&key].clone();
        Ok(Place { frame: tree.root, tree })
    }

    /// Where a step leads, with the step as it stands under these layers.
    pub(super) fn step(
        &mut self,
        from: &Place,
        step: Step,
        layers: Layers,
    ) -> Result<Option<(Step, Place)>> {
        let Step::Call(site, pick) = step else {
            let compiled = self.compiled(&from.tree.frame(from.frame).instance);
            return compiled.map(|wider| Ok((step, self.root(&wider, layers)?))).transpose();
        };
        let Some((site, edge)) = from.tree.follow(from.frame, site, pick) else { return Ok(None) };
        let place = match edge.frame {
            Some(frame) => Place { tree: from.tree.clone(), frame },
            None => self.root(&edge.matched, layers)?,
        };
        Ok(Some((Step::Call(site, edge.pick()), place)))
    }

    pub(super) fn turn_to(&mut self, call: &str) {
        if self.latest_call != call {
            call.clone_into(&mut self.latest_call);
            self.trees.clear();
        }
    }
}
