//! One statement of a listing.

use std::sync::Arc;

use super::{Edit, Ruling, Stability};
use crate::infer::Effects;
use crate::opt::Decision;
use crate::types::Ty;
use crate::world::MethodId;

#[derive(Clone, Debug, Default)]
pub struct Statement {
    /// From one. A pass leaves it alone.
    pub id: usize,
    /// The `n` of `%n` in this listing.
    pub number: usize,
    /// From one.
    pub block: usize,
    /// The index of the lowered statement that it comes from.
    pub origin: usize,
    pub line: u32,
    pub text: String,
    pub is_unreached: bool,
    pub is_dynamic: bool,
    pub is_return: bool,
    /// Whether it only fetches a constant global, which the statements that use it name anyway.
    pub is_lookup: bool,
    /// `None` for a statement that has no value, and in lowered code.
    pub typing: Option<Typing>,
    /// The source's name for its value, where the text assigns no variable.
    pub variable: Option<String>,
    /// The type of all that it may throw; `None` if it throws nothing, or that is not known.
    pub exception: Option<String>,
    /// The callees that inlining brought it through, outermost first.
    pub inlined: Vec<Arc<Inlined>>,
    pub cost: Option<i64>,
    pub effects: Option<Effects>,
    /// The bare name of what it calls.
    pub function: Option<String>,
    pub callees: Vec<Callee>,
    pub remarks: Vec<String>,
    /// One for each method that it calls.
    pub inlining: Vec<Inlining>,
    pub edit: Edit,
    pub ruling: Option<Ruling>,
}

/// A line of a method that was inlined. Statements from one line share it.
#[derive(PartialEq, Debug)]
pub struct Inlined {
    pub function: String,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Typing {
    /// The whole lattice element.
    pub shown: String,
    /// The widened type, so that Julia can evaluate it.
    pub qualified: Arc<str>,
    pub stability: Stability,
    /// Each added layer that has something to say of the value, and what.
    pub facts: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug)]
pub struct Callee {
    pub label: String,
    pub pick: Pick,
}

/// One of the callees of a statement.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Pick {
    Nth(usize),
    /// This method, under this signature if it is still among them.
    Method(MethodId, Ty),
    /// Another listing of the same paste.
    Listing(usize),
}

/// An attribute that a frame lacks.
#[derive(Debug)]
pub struct Lack {
    pub attribute: &'static str,
    /// The frame's own statement that costs it, then that of the callee there, and so on down.
    pub chain: Vec<Quoted>,
    /// What the last of them does.
    pub reason: String,
}

/// What the inliner did with one method that a statement calls.
#[derive(Clone, Debug)]
pub struct Inlining {
    /// The index of the typed statement.
    pub origin: usize,
    /// `None` for a call that is resolved at run time.
    pub callee: Option<String>,
    pub decision: Decision,
    /// The callee's statements that cost most, dearest first.
    pub costliest: Vec<Quoted>,
}

/// A statement of the typed code of this frame or one below it.
#[derive(Clone, Debug)]
pub struct Quoted {
    /// The call of the frame that it is in.
    pub frame: String,
    pub file: String,
    pub line: u32,
    pub text: String,
    pub cost: i64,
    /// From this frame.
    pub position: Position,
}

/// A statement, and the way to it from some frame: each call's statement, method and signature.
#[derive(Clone, Debug)]
pub struct Position {
    pub calls: Vec<(usize, MethodId, Ty)>,
    pub at: usize,
}
