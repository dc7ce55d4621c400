//! Optimized code in the form that Julia is given to run. `docs/captures.md` lists the actions.

use super::MethodId;
use crate::types::{Ty, Val};

#[derive(Clone, Debug)]
pub struct Runnable {
    pub method: MethodId,
    /// Whether the source lets a compiler round as it likes, as `@simd` and `@fastmath` do.
    pub rounds_freely: bool,
    /// In the order of the listing.
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub action: &'static str,
    /// What was inferred of its value, which the run checks.
    pub yields: Ty,
    /// The commands that it jumps to or, for a phi, the jumps that it is reached by.
    pub edges: Vec<usize>,
    pub inputs: Vec<CommandInput>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum CommandInput {
    Command(usize),
    Argument(usize),
    Constant(Val),
    Method(MethodId),
}

/// The outcome of running the code beside the original.
#[derive(Clone, PartialEq, Debug)]
pub enum Verification {
    /// With any caveats.
    Same(Vec<String>),
    /// With the first difference.
    Differs(String),
    /// With the reason.
    NotRun(String),
}
