//! Starts frames, runs them until they settle, and files them in the analysis.
//!
//! The interpreter's other methods are grouped by what they evaluate: `blocks`, `statement`, and
//! the kinds of call that `call` tells apart.

use std::rc::Rc;
use std::sync::atomic::Ordering;

use rustc_hash::FxHashMap;

use super::frame::FrameKey;
use super::record::Record;
use super::remark::Remarks;
use super::rules::Rules;
use super::stack::{Activation, Site, Stack};
use super::{Analysis, Effects, Frame, FrameId, Optimizer, Outcome, Remark};
use crate::ir::{Code, MOST_LIVE};
use crate::lattice::{Elem, Lattice};
use crate::types::{Ty, Types};
use crate::world::{Match, Method, Rulebook, World};

pub struct Interpreter<'a> {
    pub analysis: &'a Analysis,
    pub optimizer: &'a dyn Optimizer,
    pub world: &'a World,
    pub types: &'a Types,
    pub lattice: &'a Lattice,
    pub rules: Rules<'a>,
    pub rulebook: &'a Rulebook,
    pub remarks: &'a Remarks,
    pub stack: Stack,
    /// How often an added layer has asked for each looping callee.
    pub layer_requests: FxHashMap<FrameKey, u32>,
}

impl Analysis {
    /// Infers a method and all that it calls.
    pub fn infer(&self, instance: &Match, optimizer: &dyn Optimizer) -> Result<FrameId, Remark> {
        Interpreter::new(self, optimizer, &Remarks::default()).infer_root(instance)
    }

    /// The same, as Julia's compiler does it: the frame is taken from the cache, or else put there.
    pub fn infer_shared(
        &self,
        instance: &Match,
        optimizer: &dyn Optimizer,
    ) -> Result<FrameId, Remark> {
        let key = FrameKey::plain(instance);
        if let Some(&known) = self.shared.borrow().get(&key) {
            return Ok(known);
        }
        Interpreter::new(self, optimizer, &Remarks::default()).run_root(Some(key), instance)
    }
}

impl<'a> Interpreter<'a> {
    pub fn new(analysis: &'a Analysis, optimizer: &'a dyn Optimizer, remarks: &'a Remarks) -> Self {
        let (world, lattice) = (&*analysis.world, &analysis.lattice);
        Self {
            analysis,
            optimizer,
            world,
            types: &world.types,
            lattice,
            rules: Rules::new(world, lattice, remarks),
            rulebook: world.release.rules,
            remarks,
            stack: Stack::default(),
            layer_requests: FxHashMap::default(),
        }
    }

    /// Like Julia's reflection, keeps the root out of the cache and out of the search for recursion.
    fn infer_root(self, instance: &Match) -> Result<FrameId, Remark> {
        self.run_root(None, instance)
    }

    fn run_root(mut self, key: Option<FrameKey>, instance: &Match) -> Result<FrameId, Remark> {
        let (method, code) = self.source_of(instance)?;
        let arguments = self.analysis.argument_slots(&code.body, instance.signature, None);
        Ok(self.run(key, None, self.blank_frame(instance, method, code, arguments)))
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
        let sketch_level = self.sketch_level(site, instance);
        let key = FrameKey { arguments, sketch_level, ..FrameKey::plain(instance) };
        let known = self.analysis.shared.borrow().get(&key).copied();
        if let Some(id) = known {
            return self.depth_of(id).map_or(Ok(id), |depth| self.stack.join_cycle(site, depth));
        }
        if self.analysis.is_spent() || self.stack.len() >= self.analysis.budget.depth {
            return Err(Remark::OutOfBudget);
        }
        let (method, code) = self.source_of(instance)?;
        let is_specialized = key.arguments.is_some();
        let declared = || self.analysis.argument_slots(&code.body, instance.signature, None);
        let arguments = key.arguments.clone().unwrap_or_else(declared);
        let frame = Frame { is_specialized, ..self.blank_frame(instance, method, code, arguments) };
        let parent = self.stack.ancestry(site.depth).next();
        Ok(self.run(Some(key), parent, frame))
    }

    /// Where a frame is on the stack, unless it is finished.
    fn depth_of(&self, id: FrameId) -> Option<usize> {
        if self.analysis.is_finished(id) { None } else { self.stack.depth_of(id) }
    }

    /// A frame, finished or in progress.
    pub fn frame_so_far(&self, id: FrameId) -> &Frame {
        self.depth_of(id).map_or_else(|| self.analysis.frame(id), |depth| &self.stack[depth].frame)
    }

    /// What calling the frame gives. If that may still rise, the site will be evaluated again.
    pub fn outcome_of(&mut self, site: Site, id: FrameId) -> Outcome {
        let running = self.depth_of(id).inspect(|&depth| self.stack.add_dependent(depth, site));
        let frame = self.frame_so_far(id);
        let effects = match running {
            Some(_) => {
                Effects { terminates: false, ..frame.effects }.assuming(frame.method.assumes)
            }
            None => frame.effects,
        };
        Outcome {
            result: frame.result,
            exception: if effects.nothrow { Ty::BOTTOM } else { frame.exception },
            effects,
        }
    }

    fn run(&mut self, key: Option<FrameKey>, parent: Option<usize>, frame: Frame) -> FrameId {
        let depth = self.stack.len();
        let id = self.push(key, parent, frame);
        let callers_remarks = self.remarks.take();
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
        self.remarks.replace(callers_remarks);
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
        self.stack.push(id, key, parent, frame);
        id
    }

    /// Each member of a cycle may run any other, so they share their effects.
    fn finish_cycle(&mut self, head: usize) {
        let analysis = self.analysis;
        let joint = self.stack[head..]
            .iter()
            .fold(Effects::TOTAL, |all, member| all.and(member.frame.effects));
        let finish_order = analysis.cycles_finished.replace(analysis.cycles_finished.get() + 1);
        for Activation { id, mut frame, key, .. } in self.stack.pop_from(head) {
            frame.result = frame.result.settled_from(head);
            frame.is_provisional = frame.statements.settle_from(head) | frame.result.is_limited();
            frame.finish_order = finish_order;
            // Only whole modules make so many frames that the room is worth the time.
            if analysis.sketches {
                frame.statements.trim();
            }
            frame.effects = analysis.settled_effects(&frame, joint);
            if frame.effects.nothrow {
                frame.exception = Ty::BOTTOM;
            }
            if let Some(key) = key.filter(|_| frame.is_provisional) {
                analysis.shared.borrow_mut().remove(&key);
            }
            analysis.monitor.steps.fetch_add(frame.statements.len(), Ordering::Relaxed);
            analysis.frames[id.0 as usize].get_or_init(|| frame);
            analysis.monitor.frames_inferred.fetch_add(1, Ordering::Relaxed);
        }
    }
}
