//! What is known about a frame as a whole.

use std::sync::Arc;

use super::{Inlining, Lack, Thrown, Typing, Verdict};
use crate::infer::Effects;

#[derive(Debug)]
pub struct Summary {
    /// The function with what is known of each argument: `scale(x::Float64, by::Const(2))`.
    pub heading: String,
    pub file: String,
    pub line: u32,
    pub returns: Typing,
    /// `None` if that is not known.
    pub exception: Option<Thrown>,
    pub effects: Effects,
    pub verdict: Verdict,
    pub attributes: Vec<&'static str>,
    pub lacks: Vec<Lack>,
    /// In the order of the typed code.
    pub sites: Vec<Arc<Inlining>>,
    /// The call that Julia compiles the method for, where that is wider than this one.
    pub compiled_for: Option<String>,
    /// In a REPL, what the user's files say and Julia does not hold, each with its remedy.
    pub stale: Vec<String>,
}
