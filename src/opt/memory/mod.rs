//! What each frame reads and writes, and what else keeps it from being a function of its arguments.
//!
//! A frame's summary is that of its optimized code, given the summaries of the frames that it
//! invokes. Those of a recursion start out empty and grow together until none does, so each covers
//! every finite run. They are worked out after inference, which never sees them.

mod action;
mod behaviour;
mod heap;
mod objects;
mod promise;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use action::may_be_array;
pub use behaviour::{Behaviour, Hazards, Impurity};
pub use heap::Accesses;
pub use objects::{Objects, Part};

use super::Optimizations;
use super::function::Function;
use crate::infer::{Analysis, Effects, Frame, FrameId};
use action::{Action, action};
use promise::Promise;

/// A frame as its callers see it. `Objects::site(0)` stands for all that it makes.
#[derive(Clone, PartialEq, Default, Debug)]
pub struct Summary {
    pub behaviour: Behaviour,
    /// Whether it surely returns a new mutable object, to which nothing old leads.
    pub returns_fresh: bool,
    returns: Objects,
    new_objects_hold: Objects,
    /// What it stores in old objects, and in which.
    stored: Objects,
    stored_into: Objects,
}

impl Summary {
    /// Of a frame that runs unseen code, whatever else it does.
    fn unbounded(hazards: Hazards) -> Summary {
        Summary {
            behaviour: Behaviour { hazards, ..Behaviour::default() },
            returns: Objects::OLD,
            stored: Objects::OLD,
            stored_into: Objects::OLD,
            ..Summary::default()
        }
    }

    pub fn trust(&mut self, analysis: &Analysis, frame: &Frame, effects: Effects) {
        Promise::of_frame(analysis, frame, effects).apply(&mut self.behaviour);
        // What it hands out can only be in its exception, which a handler takes to hold anything.
        if frame.result.is_bottom() && effects.effect_free.holds() {
            (self.behaviour.makes, self.stored) = (Objects::NONE, Objects::NONE);
        }
        if self.behaviour.makes == Objects::NONE {
            self.stored = self.stored & Objects::OLD;
        }
    }

    /// Keeps what an earlier round found, so that the rounds end.
    fn covering(mut self, earlier: &Summary) -> Summary {
        let mut behaviour = earlier.behaviour.clone();
        behaviour.include(&self.behaviour, Objects::OLD);
        behaviour.makes |= self.behaviour.makes;
        self.returns |= earlier.returns;
        self.new_objects_hold |= earlier.new_objects_hold;
        self.stored |= earlier.stored;
        self.stored_into |= earlier.stored_into;
        Summary { behaviour, ..self }
    }
}

#[derive(Default)]
pub struct Summaries(RefCell<FxHashMap<FrameId, Rc<Summary>>>);

impl Optimizations {
    /// What the instructions of some finished frame's code do.
    pub(super) fn accesses(&self, analysis: &Analysis, function: &Function) -> Accesses {
        heap::accesses(analysis, function, &|callee| self.memory_summary(analysis, callee))
    }

    fn memory_summary(&self, analysis: &Analysis, id: FrameId) -> Rc<Summary> {
        let known = |id| self.memory.0.borrow()[&id].clone();
        let mut open = Vec::new();
        self.open_frames(analysis, id, &mut open);
        let mut stale: FxHashSet<_> = open.iter().map(|frame| frame.id).collect();
        while !stale.is_empty() {
            for frame in &open {
                if !stale.remove(&frame.id) {
                    continue;
                }
                let mut summary = heap::accesses(analysis, &frame.code, &known).summary;
                let effects = self.summary(analysis, frame.id).effects;
                summary.trust(analysis, analysis.frame(frame.id), effects);
                let summary = summary.covering(&known(frame.id));
                if summary != *known(frame.id) {
                    self.memory.0.borrow_mut().insert(frame.id, Rc::new(summary));
                    let callers = open.iter().filter(|caller| caller.callees.contains(&frame.id));
                    stale.extend(callers.map(|caller| caller.id));
                }
            }
        }
        known(id)
    }

    /// Gives a first summary to each frame that this one leads to and that has none. Lists those
    /// whose summaries must still grow, callees first.
    fn open_frames(&self, analysis: &Analysis, id: FrameId, open: &mut Vec<Open>) {
        if self.memory.0.borrow().contains_key(&id) {
            return;
        }
        let code = self.code(analysis, id);
        let mut callees = Vec::new();
        let mut direct = Behaviour::default();
        for instruction in &code.instructions {
            let (action, hazards) = action(analysis, &code, instruction);
            let mut behaviour = Behaviour { hazards, ..Behaviour::default() };
            Promise::of_instruction(analysis, &code, instruction).apply(&mut behaviour);
            direct.hazards |= behaviour.hazards;
            if let Action::Invokes(callee) = action {
                callees.push(callee);
            }
        }
        let effects = self.summary(analysis, id).effects;
        Promise::of_frame(analysis, analysis.frame(id), effects).apply(&mut direct);
        // No callee could make it worse, which spares a walk through most of Base.
        if direct.hazards.intersects(Hazards::UNSEEN) {
            self.memory.0.borrow_mut().insert(id, Rc::new(Summary::unbounded(direct.hazards)));
            return;
        }
        self.memory.0.borrow_mut().insert(id, Rc::default());
        for &callee in &callees {
            self.open_frames(analysis, callee, open);
        }
        open.push(Open { id, code, callees });
    }
}

struct Open {
    id: FrameId,
    code: Rc<Function>,
    callees: Vec<FrameId>,
}
