//! What the optimizer has to say about a frame, as plain data.

use std::fmt;

use crate::infer::FrameId;
use crate::lattice::Elem;

/// The cost of entering a `try`, as in Julia. Sums of costs stop here.
pub const INFINITE_COST: i64 = i64::MAX;

#[derive(Debug)]
pub struct Report {
    /// The optimized code, as Julia would have it.
    pub before: Vec<Row>,
    /// The same with repeats merged, which Julia does not do.
    pub after: Vec<Row>,
    /// The rows of `before` that `after` lacks because a twin stands in for them, in order.
    pub removed: Vec<Removed>,
    /// The repeats that had to stay, in order.
    pub kept: Vec<Kept>,
    pub verdict: Verdict,
    /// For each statement of the typed code, what its optimized statements cost together; `None`
    /// for one that is never reached.
    pub typed_costs: Vec<Option<i64>>,
    /// Those of `readnone`, `nothrow` and `willreturn` that the frame's effects justify.
    pub attributes: Vec<&'static str>,
}

/// One statement of optimized code.
#[derive(Clone, Debug)]
pub struct Row {
    /// The statement's number in `Report::before`, from one. CSE only removes rows, so this names
    /// the same statement in both listings.
    pub id: usize,
    /// Its number in this listing, from one: the `n` of `%n` in the rows' text.
    pub number: usize,
    /// From one: the `n` of `#n` in the rows' text.
    pub block: usize,
    /// Without the statement's own number and type.
    pub text: String,
    /// `None` for a statement that has no value, such as a jump.
    pub result: Option<Elem>,
    pub cost: i64,
    /// The bare name of the function, builtin or intrinsic that it calls.
    pub callee: Option<String>,
    /// Whether it is a call whose method is chosen at run time.
    pub is_dynamic: bool,
    /// The index of the typed statement that it comes from, perhaps by inlining.
    pub origin: usize,
    /// That statement's line in the frame's own file, or 0.
    pub line: u32,
    /// The frames that the call can reach.
    pub targets: Vec<FrameId>,
}

/// Rows are named by `Row::id`, in the reason too.
#[derive(Clone, Debug)]
pub struct Removed {
    pub id: usize,
    pub same_as: usize,
    pub reason: String,
}

/// Rows are named by `Row::id`, in the reason too.
#[derive(Clone, Debug)]
pub struct Kept {
    pub id: usize,
    pub twin: usize,
    pub reason: String,
}

/// Whether callers inline a frame. It displays as `165 over 100: not inlined`.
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
}

impl Verdict {
    pub fn is_inlineable(self) -> bool {
        match self.ground {
            Ground::Cost => self.cost <= self.threshold,
            Ground::MarkedInline | Ground::Constant => true,
            Ground::MarkedNoinline | Ground::NeverReturns | Ground::RecursionLimited => false,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verdict { cost, threshold, ground } = *self;
        let cost = if cost == INFINITE_COST { "∞".to_owned() } else { cost.to_string() };
        match ground {
            Ground::Cost if self.is_inlineable() => {
                write!(out, "{cost} within {threshold}: inlined")
            }
            Ground::Cost => write!(out, "{cost} over {threshold}: not inlined"),
            Ground::MarkedInline => write!(out, "{cost}, but @inline: inlined"),
            Ground::MarkedNoinline => write!(out, "{cost}, but @noinline: not inlined"),
            Ground::Constant => write!(out, "{cost}, a constant: inlined"),
            Ground::NeverReturns => write!(out, "{cost}, never returns: not inlined"),
            Ground::RecursionLimited => write!(out, "{cost}, recursion cut short: not inlined"),
        }
    }
}
