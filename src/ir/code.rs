//! A body, with what follows from its shape.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::{Body, Cfg, Flow, Slot, escaped};
use crate::types::Types;

#[derive(Debug)]
pub struct Code {
    pub body: Body,
    pub cfg: Cfg,
    /// For each statement, whether it can only lead to a `throw`, which takes the facts to tell.
    pub error_paths: OnceCell<Vec<bool>>,
    flow: OnceCell<Flow>,
    /// For each slot, whether an earlier one has the same name.
    repeats_name: OnceCell<Vec<bool>>,
}

impl Code {
    /// Every jump in `body` must stay inside it.
    pub fn new(body: Body) -> Self {
        let (error_paths, flow, repeats_name) = Default::default();
        Self { cfg: Cfg::new(&body), body, error_paths, flow, repeats_name }
    }

    /// A variable's name in the source. As in Julia, a temporary is `@_3`, and a name that an
    /// earlier variable has carries the number too: `x@_3`.
    pub fn slot_name(&self, types: &Types, slot: Slot) -> String {
        let mut seen = FxHashSet::default();
        let all = || self.body.slots.iter().map(|slot| !seen.insert(slot.name)).collect();
        let name = escaped(types.text(self.body.slots[slot.index()].name));
        if self.repeats_name.get_or_init(all)[slot.index()] || name.is_empty() {
            format!("{name}@_{}", slot.0 + 1)
        } else {
            name
        }
    }

    #[inline]
    pub fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Flow::new(self))
    }
}
