//! One frame at one stage, in the user's words.

use super::{Claims, Pick, Query, Site, Stage, Step};
use crate::infer::Effects;
use crate::opt::{Kept, Removed, Verdict};

#[derive(Debug)]
pub struct Page {
    /// The query as far as it could be followed.
    pub query: Query,
    /// The first step that could not be followed.
    pub lost: Option<Step>,
    /// The calls that lead here, from the root to this frame.
    pub trail: Vec<String>,
    /// Every method that matches the root call.
    pub methods: Vec<String>,
    pub summary: Summary,
    /// For the stage `Cse`, the code before the pass.
    pub statements: Vec<Statement>,
    /// Present for the stage `Cse`.
    pub diff: Option<Diff>,
    /// The method's lines with their numbers, if it is the user's own.
    pub source: Vec<(u32, String)>,
    /// `Err` says why Julia's own inference is no fair comparison.
    pub claims: Result<Claims, &'static str>,
}

impl Page {
    /// The code as it stands at the end of the stage.
    pub fn outcome(&self) -> &[Statement] {
        self.diff.as_ref().map_or(&self.statements, |diff| &diff.after)
    }

    pub fn stage(&self) -> Stage {
        self.query.stage
    }

    pub fn site(&self, index: usize) -> Site {
        let origin = self.statements.get(index).map_or(0, |statement| statement.origin);
        Site { stage: self.stage(), index, origin }
    }
}

#[derive(Debug)]
pub struct Summary {
    /// The function with what is known of each argument: `scale(x::Float64, by::Const(2))`.
    pub heading: String,
    pub file: String,
    pub line: u32,
    pub returns: Typing,
    pub effects: Effects,
    pub verdict: Verdict,
    pub attributes: Vec<&'static str>,
    /// The call that Julia compiles the method for, where that is wider than this one.
    pub compiled_for: Option<String>,
}

#[derive(Debug, Default)]
pub struct Statement {
    /// From one. CSE leaves it alone.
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
    pub cost: Option<i64>,
    pub effects: Option<Effects>,
    /// The bare name of what it calls.
    pub function: Option<String>,
    pub callees: Vec<Callee>,
    pub remarks: Vec<String>,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Typing {
    /// The whole lattice element.
    pub shown: String,
    /// The widened type, so that Julia can evaluate it.
    pub qualified: String,
    pub stability: Stability,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stability {
    Constant,
    Concrete,
    /// A few concrete types, which Julia handles with branches.
    SmallUnion,
    /// Abstract or boxed.
    Unstable,
    /// The value is never made or never used, so its type does no harm.
    Moot,
}

#[derive(Debug)]
pub struct Callee {
    pub label: String,
    pub pick: Pick,
}

#[derive(Debug)]
pub struct Diff {
    pub after: Vec<Statement>,
    pub removed: Vec<Removed>,
    pub kept: Vec<Kept>,
}
