//! What each frame reads and writes, and what else keeps it from being a function of its arguments.
//!
//! A frame's summary is that of its optimized code, given the summaries of the frames that it
//! invokes. Those of a recursion start out empty and grow together until none does, so each covers
//! every finite run. They are worked out after inference, which never sees them.

mod accesses;
mod action;
mod behaviour;
mod failing;
mod foreign;
mod heap;
mod identity;
mod objects;
mod pointer;
mod promise;
mod sharing;
mod store;
mod summary;
#[cfg(test)]
mod tests;
mod trust;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use accesses::Accesses;
pub use action::may_be_array;
pub use behaviour::{Behaviour, Hazards, Impurity};
pub use objects::{Objects, Part};
pub use trust::Trust;

use super::callees::Callees;
use super::function::Function;
use crate::infer::{Analysis, FrameId};
use action::{Action, actions};
use failing::Failing;
use promise::Promise;
use summary::Summary;

#[derive(Default)]
pub struct Summaries(RefCell<FxHashMap<FrameId, Rc<Summary>>>);

impl Summaries {
    /// What the instructions of some finished frame's code do.
    pub fn accesses(
        &self,
        analysis: &Analysis,
        frames: &dyn Callees,
        function: &Function,
    ) -> Accesses {
        heap::accesses(analysis, function, &|callee| self.summary(analysis, frames, callee))
    }

    /// The old objects that a frame may change. That is all of them if it has a hidden state.
    pub fn changes(&self, analysis: &Analysis, frames: &dyn Callees, id: FrameId) -> Objects {
        let Behaviour { writes, hazards, .. } = &self.summary(analysis, frames, id).behaviour;
        match hazards.intersects(Hazards::BARRIERS | Hazards::VARIES) {
            true => Objects::OLD,
            false => writes.places().fold(Objects::NONE, |all, it| all | it.1),
        }
    }

    fn summary(&self, analysis: &Analysis, frames: &dyn Callees, id: FrameId) -> Rc<Summary> {
        let known = |id| self.0.borrow()[&id].clone();
        let mut open = Vec::new();
        self.open_frames(analysis, frames, id, &mut open);
        let mut stale: FxHashSet<_> = open.iter().map(|frame| frame.id).collect();
        while !stale.is_empty() {
            for frame in &open {
                if !stale.remove(&frame.id) {
                    continue;
                }
                let mut summary = heap::accesses(analysis, &frame.code, &known).summary;
                let effects = frames.effects(analysis, frame.id);
                summary.trust(analysis, analysis.frame(frame.id), effects);
                let summary = summary.covering(&known(frame.id));
                if summary != *known(frame.id) {
                    self.0.borrow_mut().insert(frame.id, Rc::new(summary));
                    let callers = open.iter().filter(|caller| caller.callees.contains(&frame.id));
                    stale.extend(callers.map(|caller| caller.id));
                }
            }
        }
        known(id)
    }

    /// Gives a first summary to each frame that this one leads to and that has none. Lists those
    /// whose summaries must still grow, callees first.
    fn open_frames(
        &self,
        analysis: &Analysis,
        frames: &dyn Callees,
        id: FrameId,
        open: &mut Vec<Open>,
    ) {
        if self.0.borrow().contains_key(&id) {
            return;
        }
        let code = frames.code(analysis, id);
        let mut callees = Vec::new();
        let mut direct = Behaviour::default();
        let actions = actions(analysis, &code, &Failing::of(analysis, &code));
        for (instruction, (action, hazards)) in code.instructions.iter().zip(actions) {
            let mut behaviour = Behaviour { hazards, ..Behaviour::default() };
            Promise::of_instruction(analysis, &code, instruction).apply(&mut behaviour);
            direct.hazards |= behaviour.hazards;
            if let Action::Invokes(other) = action {
                callees.extend(code.targets[instruction.targets].iter().chain(&other));
            }
        }
        let effects = frames.effects(analysis, id);
        Promise::of_frame(analysis, analysis.frame(id), effects).apply(&mut direct);
        // No callee could make it worse, which spares a walk through most of Base.
        if direct.hazards.intersects(Hazards::UNSEEN) {
            self.0.borrow_mut().insert(id, Rc::new(Summary::unbounded(direct.hazards)));
            return;
        }
        self.0.borrow_mut().insert(id, Rc::default());
        for &callee in &callees {
            self.open_frames(analysis, frames, callee, open);
        }
        open.push(Open { id, code, callees });
    }
}

struct Open {
    id: FrameId,
    code: Rc<Function>,
    callees: Vec<FrameId>,
}
