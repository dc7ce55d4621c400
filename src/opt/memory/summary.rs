//! What a frame does to memory, as its callers see it.

use super::behaviour::{Behaviour, Hazards};
use super::objects::Objects;
use super::promise::Promise;
use crate::infer::{Analysis, Effects, Frame};

/// `Objects::site(0)` stands for all that it makes.
#[derive(Clone, PartialEq, Default, Debug)]
pub struct Summary {
    pub behaviour: Behaviour,
    /// Whether it surely returns a new mutable object, to which nothing old leads.
    pub returns_fresh: bool,
    pub(super) returns: Objects,
    pub(super) new_objects_hold: Objects,
    /// What it stores in old objects, and in which.
    pub(super) stored: Objects,
    pub(super) stored_into: Objects,
    /// As in `Store` and `Identities`.
    pub(super) addressed: Objects,
    pub(super) compared: Objects,
    pub(super) revealed: Objects,
}

impl Summary {
    /// Of a frame that runs unseen code, whatever else it does.
    pub(super) fn unbounded(hazards: Hazards) -> Summary {
        Summary {
            behaviour: Behaviour { hazards, ..Behaviour::default() },
            returns: Objects::OLD,
            stored: Objects::OLD,
            stored_into: Objects::OLD,
            revealed: Objects::OLD,
            ..Summary::default()
        }
    }

    /// `reshape` returns a fresh array too, but one that holds its argument's memory. An empty
    /// array holds a constant.
    pub fn returns_unshared(&self) -> bool {
        self.returns_fresh && self.new_objects_hold.first_argument().is_none()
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
    pub(super) fn covering(mut self, earlier: &Summary) -> Summary {
        let mut behaviour = earlier.behaviour.clone();
        behaviour.include(&self.behaviour, Objects::OLD);
        behaviour.makes |= self.behaviour.makes;
        self.returns |= earlier.returns;
        self.new_objects_hold |= earlier.new_objects_hold;
        self.stored |= earlier.stored;
        self.stored_into |= earlier.stored_into;
        self.addressed |= earlier.addressed;
        self.compared |= earlier.compared;
        self.revealed |= earlier.revealed;
        Summary { behaviour, ..self }
    }
}
