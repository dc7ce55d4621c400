//! The frames under one root, and the ways from one to another.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Result, anyhow};
use rustc_hash::FxHashMap;

use super::{Site, Stage};
use crate::infer::{Analysis, Effects, Frame, FrameId, Inferred, Monitor, Optimizer, Target};
use crate::lattice::Layers;
use crate::listing::{Callee, Pick};
use crate::opt::{self, Lead, Optimizations, Pass, Report, Sides};
use crate::types::{Memo, Ty};
use crate::world::names;
use crate::world::{Match, MethodId, World};

/// A task may start ever new ones, so the methods that are inferred after the root need a bound.
const MOST_LATE_FRAMES: usize = 2000;

/// One root, inferred under one set of layers.
pub struct Tree {
    pub analysis: Analysis,
    pub optimizations: Optimizations,
    pub root: FrameId,
    late: RefCell<FxHashMap<(MethodId, Ty), Option<FrameId>>>,
    most_late: Cell<usize>,
    monitor: Arc<Monitor>,
    is_spoilt: Cell<bool>,
    leads: Memo<FrameId, Rc<[Lead]>>,
    reports: Memo<FrameId, Rc<Report>>,
    pub(super) frames: OnceCell<Vec<FrameId>>,
}

/// A method that a statement may call.
#[derive(PartialEq)]
pub struct Edge {
    pub matched: Match,
    /// `None` when inference did not look inside.
    pub frame: Option<FrameId>,
    pub way: Way,
}

/// How a statement leads to a method.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Call,
    Inlined,
    Closure,
    Task,
}

impl Edge {
    pub fn pick(&self) -> Pick {
        Pick::Method(self.matched.method, self.matched.signature)
    }
}

impl Tree {
    pub fn infer(
        world: &Rc<World>,
        root: &Match,
        layers: Layers,
        monitor: &Arc<Monitor>,
    ) -> Result<Self> {
        Self::within(Analysis::new(world.clone(), layers, monitor.clone()), root, monitor)
    }

    /// The first root of a new analysis.
    pub fn within(analysis: Analysis, root: &Match, monitor: &Arc<Monitor>) -> Result<Self> {
        let optimizations = Optimizations::default();
        let root = analysis.infer(root, &optimizations).map_err(|remark| {
            anyhow!("cannot infer {}: {remark}", names::call(&analysis.world.types, root.signature))
        })?;
        let (late, is_spoilt, leads, reports, frames) = Default::default();
        let (monitor, most_late) = (monitor.clone(), Cell::new(MOST_LATE_FRAMES));
        Ok(Self {
            analysis,
            optimizations,
            root,
            late,
            most_late,
            monitor,
            is_spoilt,
            leads,
            reports,
            frames,
        })
    }

    /// Infers a further root, which shares the frames of those before it.
    pub fn add_root(&self, root: &Match) -> Result<FrameId> {
        self.renew_budgets();
        self.analysis.infer_shared(root, &self.optimizations).map_err(|remark| anyhow!("{remark}"))
    }

    /// Each of several roots may take as much as one alone.
    pub fn renew_budgets(&self) {
        self.analysis.renew_budget();
        self.most_late.set(self.late.borrow().len() + MOST_LATE_FRAMES);
    }

    /// Makes one of the further roots the root.
    pub fn turn_to(&mut self, root: FrameId) {
        (self.root, self.frames) = (root, OnceCell::new());
    }

    /// Whether a late frame was cut short by a cancellation, so that the tree must be thrown away.
    pub fn is_spoilt(&self) -> bool {
        self.is_spoilt.get()
    }

    /// Counts some work on the tree, and says whether more may follow: it is still wanted, and a
    /// capture's budget allows it.
    pub fn spend(&self, steps: usize) -> bool {
        self.monitor.steps.fetch_add(steps, Ordering::Relaxed);
        !self.monitor.is_out_of_steps() && !self.monitor.cancelled.load(Ordering::Relaxed)
    }

    pub fn frame(&self, id: FrameId) -> &Frame {
        self.analysis.frame(id)
    }

    /// The frame of a method that runs though the root's inference did not enter it. It shares the
    /// root's cache, as it would in Julia, and changes none of the frames that are there already.
    pub fn late_frame(&self, instance: &Match) -> Option<FrameId> {
        let key = (instance.method, instance.signature);
        if !self.late.borrow().contains_key(&key) && self.late.borrow().len() < self.most_late.get()
        {
            let frame = self.analysis.infer(instance, &self.optimizations).ok();
            self.late.borrow_mut().insert(key, frame);
            self.is_spoilt.set(self.is_spoilt() || self.monitor.cancelled.load(Ordering::SeqCst));
        }
        *self.late.borrow().get(&key)?
    }

    pub fn report(&self, id: FrameId) -> Rc<Report> {
        self.reports.get(id, || Rc::new(Report::of(&self.analysis, &self.optimizations, id)))
    }

    pub fn sides(&self, id: FrameId, pass: &'static Pass) -> Sides {
        opt::sides(&self.analysis, &self.optimizations, (id, &self.report(id)), pass)
    }

    /// One for each statement of the optimized code.
    pub fn leads(&self, id: FrameId) -> Rc<[Lead]> {
        self.leads.get(id, || opt::leads(&self.analysis, &self.optimizations, id).into())
    }

    pub fn effects(&self, id: FrameId) -> Effects {
        self.optimizations.refined_effects(&self.analysis, id)
    }

    /// An edge as the user picks it.
    pub fn callee(&self, edge: &Edge) -> Callee {
        let how = match edge.way {
            Way::Inlined => Some("inlined"),
            Way::Closure => Some("the closure's body"),
            Way::Task => Some("the task's body"),
            Way::Call => None,
        };
        let callee = Callee::new(&self.analysis, &edge.matched, edge.frame, how);
        Callee { is_task: edge.way == Way::Task, ..callee }
    }

    /// Where a statement of the typed code leads.
    pub fn typed_edges(&self, id: FrameId, index: usize) -> Vec<Edge> {
        self.called_edges(id, index).into_iter().chain(self.body_edges(id, index)).collect()
    }

    /// What a statement of the typed code calls.
    pub fn called_edges(&self, id: FrameId, index: usize) -> Vec<Edge> {
        let mut edges = Vec::new();
        for target in self.targets(id, index) {
            let frame = target.sharpest_frame();
            let edge = Edge { matched: target.matched.clone(), frame, way: Way::Call };
            if !edges.contains(&edge) {
                edges.push(edge);
            }
        }
        edges
    }

    /// Each method that inference took a statement of the typed code to call.
    pub fn targets(&self, id: FrameId, index: usize) -> Vec<&Target> {
        let callees = self.frame(id).statements.get(index).map(Inferred::callees);
        callees.into_iter().flatten().map(|callee| callee.target).collect()
    }

    /// Where a statement of the optimized code leads.
    pub fn optimized_edges(&self, targets: &[FrameId]) -> Vec<Edge> {
        let edge = |&id| Edge {
            matched: self.frame(id).instance.clone(),
            frame: Some(id),
            way: Way::Call,
        };
        targets.iter().map(edge).collect()
    }

    /// The edge that a step names, and where it now stands. Optimized code shifts when the layers
    /// change, so there the nearest call of the same method will do.
    pub fn follow(&self, id: FrameId, site: Site, pick: Pick) -> Option<(Site, Edge)> {
        let mut candidates = Vec::new();
        if let Stage::Diff(pass) = site.stage {
            // Until it is inlined, a call leads where the typed one does.
            let Sides { before, after, .. } = self.sides(id, pass);
            let calls = before.iter().chain(&after).filter(|it| it.origin == site.origin);
            let targets: Vec<_> =
                calls.flat_map(|it| &it.callees).flat_map(|it| it.frame).collect();
            let edges = self.optimized_edges(&targets).into_iter();
            candidates.extend(edges.chain(self.typed_edges(id, site.origin)).map(|it| (site, it)));
        } else if site.stage.is_optimized() {
            for (index, lead) in self.leads(id).iter().enumerate() {
                let here = Site { index, origin: lead.origin, ..site };
                let edges = self.optimized_edges(&lead.targets);
                candidates.extend(edges.into_iter().map(|edge| (here, edge)));
            }
        } else {
            candidates
                .extend(self.typed_edges(id, site.index).into_iter().map(|edge| (site, edge)));
        }
        let is_picked = |(here, edge): &(Site, Edge)| match pick {
            Pick::Nth(_) => here.index == site.index,
            Pick::Method(method, _) => edge.matched.method == method && here.origin == site.origin,
            Pick::Listing(_) => false,
        };
        if !candidates.iter().any(is_picked) {
            candidates.extend(self.inlined_edges(id, site).into_iter().map(|edge| (site, edge)));
        }
        if !candidates.iter().any(is_picked) {
            let dynamic = self.candidates(id, site.origin, usize::MAX).unwrap_or_default();
            candidates.extend(dynamic.into_iter().map(|edge| (site, edge)));
        }
        if let Pick::Method(method, signature) = pick
            && !candidates.iter().any(is_picked)
        {
            candidates
                .extend(self.unseen_edge(id, site.origin, method, signature).map(|it| (site, it)));
        }
        let candidates = candidates.into_iter();
        match pick {
            Pick::Listing(_) => None,
            Pick::Nth(nth) => candidates.filter(|(here, _)| here.index == site.index).nth(nth),
            Pick::Method(method, signature) => candidates
                .filter(|(_, edge)| edge.matched.method == method)
                .min_by_key(|(here, edge)| {
                    let is_other = edge.matched.signature != signature;
                    (here.origin.abs_diff(site.origin), is_other, here.index.abs_diff(site.index))
                }),
        }
    }
}
