//! The listings of a frame, and a statement of one of them.

use clap::ValueEnum;
use strum::IntoStaticStr;

use crate::opt::{CSE, Owner, Pass};

#[derive(Clone, Copy, PartialEq, Eq, Debug, ValueEnum, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    /// As Julia lowered it, without types
    Lowered,
    /// The lowered code with the inferred types
    Typed,
    /// After inlining and clean-up, as Julia would have it
    Optimized,
    /// Optimized, with repeats merged, which Julia does not do
    Cse,
    /// The code before and after a pass.
    #[value(skip)]
    Diff(&'static Pass),
    /// A pasted listing as "before", and the paste's listing at this index as "after".
    #[value(skip)]
    Versus(usize),
}

impl Stage {
    /// Whether it is the diff of a pass that Julia does not have.
    pub fn is_our_diff(self) -> bool {
        matches!(self, Stage::Diff(pass) if pass.owner != Owner::Julia)
    }

    pub fn is_optimized(self) -> bool {
        matches!(self, Stage::Optimized | Stage::Cse | Stage::Diff(_) | Stage::Versus(_))
    }

    /// The pass that it shows the work of.
    pub fn pass(self) -> Option<&'static Pass> {
        match self {
            Stage::Cse => Some(CSE),
            Stage::Diff(pass) => Some(pass),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Stage::Diff(pass) => pass.name,
            stage => stage.into(),
        }
    }
}

/// A statement of some listing.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Site {
    pub stage: Stage,
    pub index: usize,
    /// The index of the lowered statement that it comes from.
    pub origin: usize,
}

impl Site {
    pub fn typed(at: usize) -> Self {
        Self { stage: Stage::Typed, index: at, origin: at }
    }
}
