//! A body, with what follows from its shape.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::{Body, Cfg, Flow, Slot};

#[derive(Debug)]
pub struct Code {
    pub body: Body,
    pub cfg: Cfg,
    /// For each statement, whether it can only lead to a `throw`, which takes the facts to tell.
    pub error_paths: OnceCell<Vec<bool>>,
    flow: OnceCell<Flow>,
    repeats_name: OnceCell<Vec<bool>>,
}

impl Code {
    /// Every jump in `body` must stay inside it.
    pub fn new(body: Body) -> Self {
        let (error_paths, flow, repeats_name) = Default::default();
        Self { cfg: Cfg::new(&body), body, error_paths, flow, repeats_name }
    }

    /// Whether an earlier slot has the same name.
    pub fn repeats_name(&self, slot: Slot) -> bool {
        let mut seen = FxHashSet::default();
        let all = || self.body.slots.iter().map(|slot| !seen.insert(slot.name)).collect();
        self.repeats_name.get_or_init(all)[slot.index()]
    }

    #[inline]
    pub fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Flow::new(self))
    }
}
