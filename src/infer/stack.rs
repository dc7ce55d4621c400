//! The frames in progress, and the cycles among them.
//!
//! A call to a frame in progress takes its result so far and is evaluated again whenever that
//! rises. All frames from that one inwards then form a cycle, which finishes as a whole when none
//! has work left; by then every member has seen the final result of every other.

use std::rc::Rc;
use std::sync::atomic::Ordering;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pending::Pending;
use super::record::Record;
use super::rules::Rules;
use super::{Analysis, Effects, Frame, FrameId, FrameKey, Optimizer, Outcome, Remark};
use crate::ir::{Code, MOST_LIVE};
use crate::lattice::{Elem, Lattice, Limit};
use crate::types::{Ty, Types};
use crate::world::{Match, Method, MethodId, Rulebook, World};

pub struct Interpreter<'a> {
    pub analysis: &'a Analysis,
    pub optimizer: &'a dyn Optimizer,
    pub world: &'a World,
    pub types: &'a Types,
    pub lattice: &'a Lattice,
    pub rules: Rules<'a>,
    pub rulebook: &'a Rulebook,
    pub stack: Vec<Activation>,
    /// How many frames of each method are on the stack.
    pub in_progress: FxHashMap<MethodId, usize>,
    /// How often an added layer has asked for each looping callee.
    pub layer_requests: FxHashMap<FrameKey, u32>,
}

/// The statement on whose behalf a call is inferred.
#[derive(Clone, Copy)]
pub struct Site {
    pub depth: usize,
    pub at: usize,
    pub is_used: bool,
}

pub struct Activation {
    pub id: FrameId,
    /// Its result, exception and effects are those found so far.
    pub frame: Frame,
    /// `None` for the root, which no other call can reach.
    key: Option<FrameKey>,
    pub parent: Option<usize>,
    /// The depth of the outermost member of its cycle: its own when it is in none.
    pub cycle: usize,
    /// The blocks to run again.
    pub pending: Pending,
    /// The blocks, by depth and number, that took its result so far.
    pub dependents: Vec<(usize, usize)>,
    /// For each `Enter`, what its handler can catch.
    pub caught: FxHashMap<usize, Ty>,
    /// For a block that tests decide on, a `Bool` with what the added layers know of them all.
    pub tests: FxHashMap<usize, Elem>,
    /// How often each block's variables have risen: not at all until it is reached.
    pub block_rises: SmallVec<[u8; 16]>,
    pub result_rises: u32,
    /// The limit on what the current statement has read.
    pub statement_limit: Limit,
    /// The limit on the branches taken, and so on the result.
    pub control_limit: Limit,
}

impl<'a> Interpreter<'a> {
    pub fn new(analysis: &'a Analysis, optimizer: &'a dyn Optimizer) -> Self {
        let (world, lattice) = (&*analysis.world, &analysis.lattice);
        Self {
            analysis,
            optimizer,
            world,
            types: &world.types,
            lattice,
            rules: Rules::new(analysis),
            rulebook: world.release.rules,
            stack: Vec::new(),
            in_progress: FxHashMap::default(),
            layer_requests: FxHashMap::default(),
        }
    }

    /// Like Julia's reflection, keeps the root out of the cache and out of the search for recursion.
    pub fn infer_root(mut self, instance: &Match) -> Result<FrameId, Remark> {
        let (method, code) = self.source_of(instance)?;
        let arguments = self.analysis.argument_slots(&code.body, instance.signature, None);
        Ok(self.run(None, None, self.blank_frame(instance, method, code, arguments)))
    }

    fn source_of(&self, instance: &Match) -> Result<(Rc<Method>, Rc<Code>), Remark> {
        let method = self
            .world
            .method(instance.method)
            .ok_or_else(|| Remark::MissingFact("a method".to_owned()))?;
        match self.world.code(instance.method, instance.signature) {
            Some(code) if code.flow().live.total() > MOST_LIVE => Err(Remark::TooManyVariables),
            Some(code) => Ok((method, code)),
            None if method.is_generated => Err(Remark::GeneratorNotRun),
            None => {
                Err(Remark::MissingFact(format!("the code of `{}`", self.types.text(method.name))))
            }
        }
    }

    fn blank_frame(
        &self,
        instance: &Match,
        method: Rc<Method>,
        code: Rc<Code>,
        arguments: Rc<[Elem]>,
    ) -> Frame {
        let flow = code.flow();
        let mut entries = vec![Elem::UNASSIGNED; flow.live.total()];
        for (entry, slot) in entries.iter_mut().zip(flow.live.slots(0)) {
            *entry = arguments.get(slot.index()).copied().unwrap_or(Elem::UNASSIGNED);
        }
        Frame {
            static_params: self.analysis.static_parameters(&method, instance),
            statements: Record::new(&code),
            instance: instance.clone(),
            method,
            code,
            arguments,
            is_specialized: false,
            is_provisional: false,
            finish_order: 0,
            result: Elem::BOTTOM,
            exception: Ty::BOTTOM,
            effects: Effects::TOTAL,
            sees_inbounds: false,
            entries: entries.into(),
        }
    }

    /// The frame for an instance, on `arguments` if they say more than its signature. It is still in
    /// progress when it shares a cycle with the caller.
    pub fn enter(
        &mut self,
        site: Site,
        instance: &Match,
        arguments: Option<Rc<[Elem]>>,
    ) -> Result<FrameId, Remark> {
        let key = FrameKey { arguments, ..FrameKey::plain(instance) };
        let known = self.analysis.shared.borrow().get(&key).copied();
        if let Some(id) = known {
            return self.depth_of(id).map_or(Ok(id), |depth| self.join_cycle(site, depth));
        }
        if self.analysis.is_spent() || self.stack.len() >= self.analysis.budget.depth {
            return Err(Remark::OutOfBudget);
        }
        let (method, code) = self.source_of(instance)?;
        let is_specialized = key.arguments.is_some();
        let declared = || self.analysis.argument_slots(&code.body, instance.signature, None);
        let arguments = key.arguments.clone().unwrap_or_else(declared);
        let frame = Frame { is_specialized, ..self.blank_frame(instance, method, code, arguments) };
        let parent = self.ancestry(site.depth).next();
        Ok(self.run(Some(key), parent, frame))
    }

    fn depth_of(&self, id: FrameId) -> Option<usize> {
        if self.analysis.is_finished(id) {
            None
        } else {
            self.stack.iter().rposition(|activation| activation.id == id)
        }
    }

    /// A frame, finished or in progress.
    pub fn frame_so_far(&self, id: FrameId) -> &Frame {
        self.depth_of(id).map_or_else(|| self.analysis.frame(id), |depth| &self.stack[depth].frame)
    }

    /// A specialized frame must finish alone, so a cycle through one is cut instead.
    fn join_cycle(&mut self, site: Site, depth: usize) -> Result<FrameId, Remark> {
        if self.stack[depth..].iter().any(|activation| activation.frame.is_specialized) {
            if !self.stack[depth].frame.is_specialized {
                self.limit_statement(site, Limit::until(depth));
            }
            return Err(Remark::RecursionLimited);
        }
        let head = self.stack[depth].cycle;
        for member in &mut self.stack[head..] {
            member.cycle = head;
        }
        Ok(self.stack[depth].id)
    }

    /// What calling the frame gives. If that may still rise, the site will be evaluated again.
    pub fn outcome_of(&mut self, site: Site, id: FrameId) -> Outcome {
        let (frame, effects) = match self.depth_of(id) {
            None => (self.analysis.frame(id), self.analysis.frame(id).effects),
            Some(depth) => {
                let dependent =
                    (site.depth, self.stack[site.depth].frame.code.cfg.block_of(site.at));
                let callee = &mut self.stack[depth];
                if !callee.dependents.contains(&dependent) {
                    callee.dependents.push(dependent);
                }
                (
                    &callee.frame,
                    Effects { terminates: false, ..callee.frame.effects }
                        .assuming(callee.frame.method.assumes),
                )
            }
        };
        Outcome {
            result: frame.result,
            exception: if effects.nothrow { Ty::BOTTOM } else { frame.exception },
            effects,
        }
    }

    pub fn wake_dependents(&mut self, depth: usize) {
        for position in 0..self.stack[depth].dependents.len() {
            let (dependent, block) = self.stack[depth].dependents[position];
            self.stack[dependent].pending.insert(block);
        }
    }

    pub fn limit_statement(&mut self, site: Site, limit: Limit) {
        let current = &mut self.stack[site.depth].statement_limit;
        *current = current.and(limit);
    }

    /// The frame at `depth` and those that called it, innermost first. The root is never one.
    pub fn ancestry(&self, depth: usize) -> impl Iterator<Item = usize> {
        let first = self.stack[depth].key.is_some().then_some(depth);
        std::iter::successors(first, |&depth| self.stack[depth].parent)
    }

    fn run(&mut self, key: Option<FrameKey>, parent: Option<usize>, frame: Frame) -> FrameId {
        let (analysis, depth) = (self.analysis, self.stack.len());
        let id = self.push(key, parent, frame);
        let callers_remarks = analysis.remarks.take();
        self.run_pending_blocks(depth);
        while self.stack[depth].cycle == depth {
            match (depth..self.stack.len()).rfind(|&member| !self.stack[member].pending.is_empty())
            {
                Some(member) => self.run_pending_blocks(member),
                None => {
                    self.finish_cycle(depth);
                    break;
                }
            }
        }
        analysis.remarks.replace(callers_remarks);
        id
    }

    /// Makes a copy of another analysis's frame the root, so that calls can be asked on its behalf.
    pub fn stand_in(&mut self, caller: &Frame, site: Site) -> Site {
        let frame = self.blank_frame(
            &caller.instance,
            caller.method.clone(),
            caller.code.clone(),
            Rc::default(),
        );
        self.push(None, None, frame);
        Site { depth: 0, ..site }
    }

    fn push(&mut self, key: Option<FrameKey>, parent: Option<usize>, frame: Frame) -> FrameId {
        let analysis = self.analysis;
        let id = FrameId(analysis.frames.len() as u32);
        analysis.frames.push(Box::default());
        if let Some(key) = &key {
            analysis.shared.borrow_mut().insert(key.clone(), id);
        }
        let mut block_rises = SmallVec::from_elem(0, frame.code.cfg.blocks.len());
        block_rises[0] = 1;
        *self.in_progress.entry(frame.instance.method).or_default() += 1;
        let depth = self.stack.len();
        self.stack.push(Activation {
            id,
            key,
            parent,
            cycle: depth,
            pending: Pending::first_of(frame.code.cfg.blocks.len()),
            dependents: Vec::new(),
            caught: FxHashMap::default(),
            tests: FxHashMap::default(),
            block_rises,
            result_rises: 0,
            statement_limit: Limit::NONE,
            control_limit: Limit::NONE,
            frame,
        });
        id
    }

    /// Each member of a cycle may run any other, so they share their effects.
    fn finish_cycle(&mut self, head: usize) {
        let analysis = self.analysis;
        let joint = self.stack[head..]
            .iter()
            .fold(Effects::TOTAL, |all, member| all.and(member.frame.effects));
        let finish_order = analysis.cycles_finished.replace(analysis.cycles_finished.get() + 1);
        for Activation { id, mut frame, key, .. } in self.stack.drain(head..) {
            self.in_progress.entry(frame.instance.method).and_modify(|count| *count -= 1);
            frame.result = frame.result.settled_from(head);
            frame.is_provisional = frame.statements.settle_from(head) | frame.result.is_limited();
            frame.finish_order = finish_order;
            frame.effects = analysis.settled_effects(&frame, joint);
            if frame.effects.nothrow {
                frame.exception = Ty::BOTTOM;
            }
            if let Some(key) = key.filter(|_| frame.is_provisional) {
                analysis.shared.borrow_mut().remove(&key);
            }
            analysis.frames[id.0 as usize].get_or_init(|| frame);
            analysis.monitor.frames_inferred.fetch_add(1, Ordering::Relaxed);
        }
    }
}
