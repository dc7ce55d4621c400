//! A body, with what follows from its shape.

use std::cell::OnceCell;

use super::{Body, Cfg, Flow};

#[derive(Debug)]
pub struct Code {
    pub body: Body,
    pub cfg: Cfg,
    flow: OnceCell<Flow>,
}

impl Code {
    /// Every jump in `body` must stay inside it.
    pub fn new(body: Body) -> Self {
        Self { cfg: Cfg::new(&body), body, flow: OnceCell::new() }
    }

    #[inline]
    pub fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Flow::new(self))
    }
}
