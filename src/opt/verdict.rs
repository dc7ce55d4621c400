//! Whether a frame or a call is inlined, and how to say why.

use std::fmt;

/// The cost of entering a `try`, as in Julia. Sums of costs stop here.
pub const INFINITE_COST: i64 = i64::MAX;

/// What the inliner did with a call. It displays as `not inlined: 165 over 100`.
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
    /// A pasted listing that is not the whole of the optimized code.
    Unjudged,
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

fn outcome(is_inlined: bool) -> &'static str {
    if is_inlined { "inlined" } else { "not inlined" }
}

fn grounds(verdict: Verdict) -> String {
    let Verdict { cost, threshold, ground } = verdict;
    let cost = if cost == INFINITE_COST { "∞".to_owned() } else { cost.to_string() };
    match ground {
        Ground::Cost if verdict.is_inlineable() => format!("{cost} within {threshold}"),
        Ground::Cost => format!("{cost} over {threshold}"),
        Ground::MarkedInline if verdict.cost <= threshold => format!("{cost}, and @inline"),
        Ground::MarkedInline => format!("{cost}, but @inline"),
        Ground::MarkedNoinline => format!("{cost}, but @noinline"),
        Ground::Constant => format!("{cost}, a constant"),
        Ground::NeverReturns => format!("{cost}, never returns"),
        Ground::RecursionLimited => format!("{cost}, recursion cut short"),
        Ground::Unjudged => format!("{cost} so far; a verdict takes the whole optimized code"),
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ground {
            Ground::Unjudged => out.write_str(&grounds(*self)),
            _ => write!(out, "{}: {}", grounds(*self), outcome(self.is_inlineable())),
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match *self {
            Decision::Callee(verdict) => &grounds(verdict),
            Decision::Constant => "its result is a constant",
            Decision::MarkedInline => "@inline at the call",
            Decision::MarkedNoinline => "@noinline at the call",
            Decision::Recursive => "it is part of a recursion",
            Decision::Evaluated => "at compile time it threw, or gave too large a value",
            Decision::NotInferred => "it was not inferred",
            Decision::NoRoom => "it does not fit into the caller",
            Decision::Dynamic => "the method is chosen at run time",
        };
        write!(out, "{}: {why}", outcome(self.is_inlined()))
    }
}
