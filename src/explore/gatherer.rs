//! Asks for the facts that exploring a call without Julia will need, as far as a budget goes.
//!
//! The answers are dropped, since the reader remembers them. The budget is counted in the steps of
//! inference, so the same call always gives the same capture.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;

use rustc_hash::FxHashSet;

use super::Program;
use super::program::Connection;
use crate::agreement::Oracle;
use crate::diagnostics::{self, CallTree, Survey};
use crate::infer::Monitor;
use crate::lattice::Layers;
use crate::tree::{Tree, TreeCache};
use crate::types::Ty;
use crate::world::{Match, MethodId, frames};

/// A dynamic call's methods are captured if the user wrote them, and no more than these match.
const CAPTURED_CANDIDATES: usize = 16;
/// The steps that a call may take beyond its default layers, which is some seconds of work.
pub(super) const BUDGET: usize = 1_000_000;
/// A call with no more frames than this is small. `println(::QuoteNode)` has about 4,500.
const SMALL_FRAMES: usize = 6_000;
/// A small call gets this many budgets for its other sets, so that they are whole even when all of
/// its code is the user's, which takes more steps.
const SMALL_CALLS_BUDGETS: usize = 5;
/// What Julia's own inference of one frame is charged, which takes about as long as these steps.
const REFERENCE_STEPS: usize = 3_000;

/// How much has been gathered under one set of layers. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Reach {
    Part,
    /// Every frame that the call's inference leads to, with its findings and allocations.
    Call,
    /// The detours from the root and from the user's own frames.
    Users,
    /// The detours within installed packages.
    Libraries,
}

/// What can be looked at from a frame, and is no part of its tree.
enum Detour {
    /// A method that a dynamic call may reach, a closure's body, or the code for wider types.
    Root(Match),
    /// Julia's own inference.
    Reference(Match),
}

/// The work under one set of layers.
struct Set {
    layers: Layers,
    reach: Reach,
    /// Whether some of its work was given up, so that it can reach no further.
    is_cut: bool,
    inferred: FxHashSet<(MethodId, Ty)>,
    users: Queue,
    libraries: Queue,
}

#[derive(Default)]
struct Queue {
    references: VecDeque<Match>,
    roots: VecDeque<Match>,
}

impl Queue {
    /// The references go first, since each root may lead to many more.
    fn pop_front(&mut self) -> Option<Detour> {
        let reference = self.references.pop_front().map(Detour::Reference);
        reference.or_else(|| self.roots.pop_front().map(Detour::Root))
    }
}

pub(super) struct Gatherer<'a> {
    connection: &'a Connection,
    trees: &'a TreeCache,
    monitor: &'a Monitor,
    /// `None` if Julia's own inference is left out.
    oracle: Option<&'a Oracle>,
    referenced: FxHashSet<(MethodId, Ty)>,
    pub budget: usize,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        Program { connection, trees, oracle, .. }: &'a Program,
        with_reference: bool,
    ) -> Self {
        Self {
            connection,
            trees,
            monitor: &trees.monitor,
            oracle: with_reference.then_some(oracle),
            referenced: FxHashSet::default(),
            budget: BUDGET,
        }
    }

    /// Gathers the call under each of `defaults`, with Julia's inference of the user's frames,
    /// whatever that takes. The budget then goes to their other detours, to the `others`, and last
    /// to detours within libraries.
    pub fn call(
        mut self,
        roots: &[Match],
        defaults: &[Layers],
        others: &[Layers],
    ) -> Vec<(Layers, Reach)> {
        let mut distinct = FxHashSet::default();
        let mut sets = |all: &[Layers]| -> Vec<_> {
            all.iter().filter(|&&it| distinct.insert(it)).map(|&it| Set::new(it)).collect()
        };
        let (mut defaults, mut others) = (sets(defaults), sets(others));
        let earlier_frames = self.monitor.frames_inferred.load(Ordering::Relaxed);
        for set in &mut defaults {
            self.advance(set, roots, Reach::Call);
            set.users.references.drain(..).for_each(|instance| self.reference(&instance));
        }
        let (monitor, start, budget) = (self.monitor, self.steps(), self.budget);
        let allow = |steps| monitor.most_steps.store(start + steps, Ordering::Relaxed);
        allow(budget);
        defaults.iter_mut().for_each(|set| self.advance(set, roots, Reach::Users));
        let frames = monitor.frames_inferred.load(Ordering::Relaxed).saturating_sub(earlier_frames);
        // A large call seldom completes another set, so it is not worth waiting long for one.
        let [for_sets, for_libraries] = match frames <= SMALL_FRAMES * defaults.len() {
            true => [SMALL_CALLS_BUDGETS * budget, budget],
            false => [budget / 2; 2],
        };
        allow(for_sets);
        others.iter_mut().for_each(|set| self.advance(set, roots, Reach::Users));
        allow(for_libraries);
        for set in defaults.iter_mut().chain(&mut others) {
            self.advance(set, roots, Reach::Libraries);
        }
        defaults.iter().chain(&others).map(|set| (set.layers, set.reach)).collect()
    }

    fn steps(&self) -> usize {
        self.monitor.steps.load(Ordering::Relaxed)
    }

    fn must_stop(&self) -> bool {
        self.monitor.is_out_of_steps()
            || self.trees.ensure_wanted().is_err()
            || self.connection.reader.loss().is_some()
    }

    fn advance(&mut self, set: &mut Set, roots: &[Match], goal: Reach) {
        if set.reach == Reach::Part && !set.is_cut {
            roots.iter().for_each(|root| self.root(set, root, true));
            set.settle(Reach::Call, self.must_stop());
        }
        while !set.is_cut
            && let Some(detour) = set.next_detour(goal)
        {
            match detour {
                Detour::Root(root) => self.root(set, &root, false),
                Detour::Reference(instance) => self.reference(&instance),
            }
            set.is_cut = self.must_stop();
        }
        set.settle(goal, set.is_cut);
    }

    fn reference(&mut self, instance: &Match) {
        if let Some(oracle) = self.oracle.filter(|_| !self.must_stop())
            && self.referenced.insert((instance.method, instance.signature))
        {
            self.monitor.steps.fetch_add(REFERENCE_STEPS, Ordering::Relaxed);
            oracle.gather(instance);
        }
    }

    fn root(&mut self, set: &mut Set, root: &Match, is_call: bool) {
        // A root that cannot be inferred live gives the same remark from the capture.
        if !self.must_stop()
            && set.inferred.insert((root.method, root.signature))
            && let Ok(tree) = self.trees.infer(root, set.layers)
            && !self.must_stop()
        {
            // Julia's answer for the root can depend on what it has inferred before.
            if is_call {
                self.reference(root);
            }
            diagnostics::request_facts(&tree);
            self.frames(set, &tree, is_call);
        }
    }

    /// Visits every frame that runs or can be descended to, and notes the detours from the root
    /// and from frames that are not Julia's own.
    fn frames(&mut self, set: &mut Set, tree: &Tree, is_call: bool) {
        let world = &self.trees.world;
        let (calls, mut seen) = (CallTree::new(tree), FxHashSet::default());
        let running = Survey::of(calls.root()).contexts.into_iter().map(|it| it.frame_id());
        let mut pending: Vec<_> = running.filter(|&id| seen.insert(id)).collect();
        pending.reverse();
        while let Some(id) = pending.pop().filter(|_| !self.must_stop()) {
            let frame = tree.frame(id);
            let is_near = id == tree.root || frame.method.is_users;
            let (mut detours, mut reference) = (Vec::new(), None);
            let compiled = world.wider_instance(&frame.instance);
            tree.effects(id);
            frames::request_facts(world, &frame.instance);
            if frame.method.is_users {
                world.facts.source(frame.instance.method);
                self.connection.source_file(&frame.method.file);
                self.connection.reader.syntax(frame.instance.method, true);
                let statements = 0..frame.statements.len();
                let candidates =
                    statements.flat_map(|at| tree.candidates(id, at, CAPTURED_CANDIDATES));
                let is_users = |it: &Match| world.method(it.method).is_some_and(|it| it.is_users);
                let candidates = candidates.flatten().map(|edge| edge.matched).filter(is_users);
                detours.extend(candidates);
            }
            if is_near {
                detours.extend(compiled);
                if !frame.is_specialized {
                    reference = Some(frame.instance.clone());
                }
            }
            let typed = (0..frame.statements.len()).flat_map(|at| tree.typed_edges(id, at));
            let optimized = tree.optimized_edges(&tree.optimizations.gather(&tree.analysis, id));
            for edge in typed.chain(optimized) {
                frames::request_facts(world, &edge.matched);
                match edge.frame {
                    Some(callee) if seen.insert(callee) => pending.push(callee),
                    None if is_near => detours.push(edge.matched),
                    _ => {}
                }
            }
            let is_library = frame.method.is_installed && !(is_call && id == tree.root);
            let queue = if is_library { &mut set.libraries } else { &mut set.users };
            queue.references.extend(reference);
            queue.roots.extend(detours);
        }
    }
}

impl Drop for Gatherer<'_> {
    fn drop(&mut self) {
        self.monitor.most_steps.store(0, Ordering::Relaxed);
    }
}

impl Set {
    fn new(layers: Layers) -> Self {
        let (inferred, users, libraries) = Default::default();
        Self { layers, reach: Reach::Part, is_cut: false, inferred, users, libraries }
    }

    fn settle(&mut self, reach: Reach, is_cut: bool) {
        self.is_cut = is_cut;
        if !is_cut {
            self.reach = reach;
        }
    }

    fn next_detour(&mut self, reach: Reach) -> Option<Detour> {
        match reach {
            Reach::Part | Reach::Call => None,
            Reach::Users => self.users.pop_front(),
            Reach::Libraries => self.users.pop_front().or_else(|| self.libraries.pop_front()),
        }
    }
}
