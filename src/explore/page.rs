//! One frame at one stage, in the user's words.

use std::sync::Arc;

use super::{
    Claims, Diff, Edit, Goal, Inlining, Lack, Pick, Query, Route, Ruling, Site, Stage, Step,
};
use crate::infer::Effects;
use crate::opt::Verdict;

#[derive(Debug)]
pub struct Page {
    /// The query as far as it could be followed.
    pub query: Query,
    /// The same place, in words that outlast a reload.
    pub route: Route,
    /// The first step that could not be followed.
    pub lost: Option<Step>,
    /// The calls that lead here, from the root to this frame.
    pub trail: Vec<String>,
    /// Every method that matches the root call.
    pub methods: Vec<String>,
    pub summary: Summary,
    /// For a diff, both sides in one listing.
    pub statements: Vec<Statement>,
    /// Present for the stages `Cse`, `Diff` and `Versus`.
    pub diff: Option<Diff>,
    /// The method's lines with their numbers, if it is the user's own.
    pub source: Vec<(u32, String)>,
    /// For a pasted listing, what it is: `pasted fragment of optimized code`.
    pub form: Option<String>,
    /// `Err` says why Julia's own inference is no fair comparison.
    pub claims: Result<Claims, &'static str>,
}

impl Page {
    /// The diff, if the statements are its unified listing.
    pub fn listed_diff(&self) -> Option<&Diff> {
        self.diff.as_ref().filter(|_| matches!(self.stage(), Stage::Diff(_) | Stage::Versus(_)))
    }

    /// The source line of a statement, or else of the method.
    pub fn line_of(&self, statement: &Statement) -> u32 {
        if statement.line == 0 { self.summary.line } else { statement.line }
    }

    /// What leads back here after a reload.
    pub fn goal(&self) -> Goal {
        Goal { route: self.route.clone(), layers: self.query.layers, stage: self.stage() }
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
    /// The type of all that it may throw, if that is known.
    pub exception: Option<String>,
    pub effects: Effects,
    pub verdict: Verdict,
    pub attributes: Vec<&'static str>,
    pub lacks: Vec<Lack>,
    /// In the order of the typed code.
    pub sites: Vec<Inlining>,
    /// The call that Julia compiles the method for, where that is wider than this one.
    pub compiled_for: Option<String>,
    /// In a REPL, what the user's files say and Julia does not hold, each with its remedy.
    pub stale: Vec<String>,
}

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

impl Stability {
    pub fn is_warned_of(self) -> bool {
        matches!(self, Stability::SmallUnion | Stability::Unstable)
    }
}

#[derive(Clone, Debug)]
pub struct Callee {
    pub label: String,
    pub pick: Pick,
}
