//! What the optimizer concludes about a frame: what is inlined, and which attributes it lacks.

use super::Expr;
use crate::infer::FrameId;
use crate::types::Ty;
use crate::world::MethodId;

/// The cost of entering a `try`, as in Julia. Sums of costs stop here.
pub const INFINITE_COST: i64 = i64::MAX;

/// What the inliner did with a call.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Decision {
    /// The callee's own verdict settled it.
    Callee(Verdict),
    /// The call's result is known, and replaces it.
    Constant,
    MarkedInline,
    MarkedNoinline,
    Recursive,
    /// It was run at compile time, and threw or gave a value too large to embed.
    Evaluated,
    NotInferred,
    /// The number of arguments or the size of the caller forbids it.
    NoRoom,
    Dynamic,
}

/// Whether callers inline a frame.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Verdict {
    /// The cost of the optimized code, without CSE.
    pub cost: i64,
    pub threshold: i64,
    pub ground: Ground,
}

/// What settles a verdict.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Ground {
    Cost,
    MarkedInline,
    MarkedNoinline,
    /// The frame only returns a constant, which replaces the call.
    Constant,
    NeverReturns,
    RecursionLimited,
    /// A pasted listing that is not the whole of the optimized code.
    Unjudged,
}

/// What the inliner did with one method that a statement calls.
#[derive(Debug)]
pub struct Inlining {
    /// The index of the typed statement.
    pub origin: usize,
    /// The frame and its call; `None` for a call that is resolved at run time.
    pub callee: Option<(FrameId, String)>,
    pub decision: Decision,
    /// The callee's statements that cost most, dearest first.
    pub costliest: Vec<Quoted>,
}

/// An attribute that a frame lacks.
#[derive(Clone, Debug)]
pub struct Lack {
    pub attribute: &'static str,
    /// The frame's own statement that costs it, then that of the callee there, and so on down.
    pub chain: Vec<Quoted>,
    /// What the last of them does, such as ``may write to `c` ``.
    pub reason: String,
}

/// A statement of the typed code of this frame or one below it.
#[derive(Clone, Debug)]
pub struct Quoted {
    /// The call of the frame that it is in.
    pub frame: String,
    pub file: String,
    pub line: u32,
    pub expr: Expr,
    /// What its optimized statements cost together.
    pub cost: i64,
    /// From this frame.
    pub position: Position,
}

/// A statement, and the way to it from some frame.
#[derive(Clone, Debug)]
pub struct Position {
    pub calls: Vec<Descent>,
    pub at: usize,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Descent {
    /// From the statement at this index, to this method under this signature.
    Call(usize, MethodId, Ty),
    /// To the same method as Julia compiles it.
    Compiled,
}

impl Verdict {
    pub fn is_inlineable(self) -> bool {
        self.ground.outcome().unwrap_or(self.cost <= self.threshold)
    }
}

impl Ground {
    /// Whether the frame is inlined, unless its cost decides that.
    pub fn outcome(self) -> Option<bool> {
        match self {
            Ground::Cost => None,
            Ground::MarkedInline | Ground::Constant => Some(true),
            Ground::MarkedNoinline
            | Ground::NeverReturns
            | Ground::RecursionLimited
            | Ground::Unjudged => Some(false),
        }
    }
}

impl Decision {
    pub fn is_inlined(self) -> bool {
        match self {
            Decision::Callee(verdict) => verdict.is_inlineable(),
            other => matches!(other, Decision::Constant | Decision::MarkedInline),
        }
    }
}
