//! Where code could tell a mutable object from an equal copy of it.
//!
//! It can do so by `===`, by `objectid`, or by the object's address. An address that is only
//! compared with another, as a check for aliasing does, tells no more than `===` would.

use super::action::Action;
use super::objects::Objects;
use crate::opt::function::{Function, Id, Kind};

pub struct Identities {
    /// By `Id`: the objects whose addresses its value holds as plain numbers.
    numbers: Vec<Objects>,
    /// By `Id`: the objects that it may compare with one another.
    pub compared: Vec<Objects>,
    /// The objects whose address or `objectid` is used in any other way.
    pub revealed: Objects,
}

impl Identities {
    pub fn new(count: usize) -> Self {
        let none = vec![Objects::NONE; count];
        Identities { numbers: none.clone(), compared: none, revealed: Objects::NONE }
    }

    /// Notes that an instruction makes a number of a pointer into these objects.
    pub fn number(&mut self, id: Id, objects: Objects) -> bool {
        self.numbers[id.index()].grow(objects)
    }

    /// The objects whose addresses a value holds as numbers.
    pub fn numbered(&self, id: Option<Id>) -> Objects {
        id.map_or(Objects::NONE, |id| self.numbers[id.index()])
    }

    /// Follows the numbers among an instruction's operands. Says whether its value gained any.
    pub fn follow(&mut self, function: &Function, id: Id, action: &Action) -> bool {
        let given = function.used(id).fold(Objects::NONE, |all, it| all | self.numbers[it.index()]);
        match action {
            Action::Compares(..) => false,
            Action::Passes if !matches!(function[id].kind, Kind::Return) => self.number(id, given),
            Action::Offsets(_) | Action::Loads(_) => self.number(id, given),
            _ => {
                self.revealed |= given;
                false
            }
        }
    }
}
