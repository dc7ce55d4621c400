//! What the variables hold at one point of a block.

use std::ops::Index;

use smallvec::SmallVec;

use crate::ir::Slot;
use crate::lattice::{Elem, Lattice};

/// Every assignment looks at each variable that names another, so past this many the oldest stop.
const MOST_NAMING: usize = 256;

pub struct Variables {
    /// By slot. One that is not live holds something left over.
    held: SmallVec<[Elem; 16]>,
    /// Includes each live slot whose element names another, by a conditional or an alias.
    naming: SmallVec<[Slot; 8]>,
}

impl Variables {
    pub fn unassigned(count: usize) -> Self {
        Self { held: SmallVec::from_elem(Elem::UNASSIGNED, count), naming: SmallVec::new() }
    }

    /// Starts a block whose live slots hold these.
    pub fn enter(&mut self, slots: &[Slot], elems: &[Elem]) {
        self.naming.clear();
        for (&slot, &elem) in slots.iter().zip(elems) {
            self.held[slot.index()] = elem;
            if elem.may_name_slot() {
                self.naming.push(slot);
            }
        }
    }

    pub fn first(&self, count: usize) -> &[Elem] {
        &self.held[..count]
    }

    /// Says more, or less, of the value that the slot has.
    pub fn set(&mut self, slot: Slot, elem: Elem) {
        self.held[slot.index()] = elem;
        if elem.may_name_slot() && !self.naming.contains(&slot) {
            self.naming.push(slot);
        }
    }

    /// Gives the slot a new value. What was known through a test or a field of the old one dies.
    pub fn store(&mut self, lattice: &Lattice, slot: Slot, value: Elem) {
        self.set(slot, value);
        let excess = self.naming.len().saturating_sub(MOST_NAMING);
        for (nth, other) in self.naming.iter().enumerate() {
            let held = &mut self.held[other.index()];
            *held = lattice.forgetting(*held, |named| named == slot || nth < excess);
        }
        if excess > 0 {
            self.naming.drain(..excess);
        }
    }
}

impl Index<Slot> for Variables {
    type Output = Elem;

    fn index(&self, slot: Slot) -> &Elem {
        &self.held[slot.index()]
    }
}
