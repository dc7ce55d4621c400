//! Optimizes inferred frames as Julia does, then merges repeated work as Julia does not.
//! Never knows about the screen.
#![allow(unused_variables)]

mod report;

use std::rc::Rc;

pub use report::{Ground, INFINITE_COST, Kept, Removed, Report, Row, Verdict};

use crate::infer::{Analysis, Effects, FrameId, Optimizer};

/// The optimized frames of one `Analysis`, each worked out on first use.
#[derive(Default)]
pub struct Optimizations {}

impl Optimizations {
    /// Needs a finished frame, and as much stack as inference does.
    pub fn report(&self, analysis: &Analysis, frame: FrameId) -> Rc<Report> {
        todo!()
    }
}

impl Optimizer for Optimizations {
    fn is_inlineable(&self, analysis: &Analysis, frame: FrameId) -> bool {
        true
    }

    fn refined_effects(&self, analysis: &Analysis, frame: FrameId) -> Effects {
        analysis.frame(frame).effects
    }
}
