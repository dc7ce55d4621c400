//! One frame at one stage, in the user's words.

use super::{Goal, Measured, Query, Route, Step};
use crate::agreement::Claims;
use crate::diagnostics::repeats::Repeat;
use crate::listing::{Diff, Statement, Summary};
use crate::tree::{Site, Stage};

#[derive(Debug)]
pub struct Page {
    /// The query as far as it could be followed.
    pub query: Query,
    /// The way to the same frame after a reload.
    pub route: Route,
    /// The first step that could not be followed.
    pub lost: Option<Step>,
    /// The calls that lead here, from the root to this frame.
    pub trail: Vec<String>,
    /// Each of those calls without its arguments.
    pub short_trail: Vec<String>,
    /// Every method that matches the root call.
    pub methods: Vec<String>,
    pub summary: Summary,
    /// For a diff, both sides in one listing.
    pub statements: Vec<Statement>,
    /// Present for the stages `Cse`, `Diff` and `Versus`.
    pub diff: Option<Diff>,
    /// For the diff of a pass of ours, the frame's costly repeats as its source has them.
    pub repeats: Vec<Repeat>,
    /// The method's lines with their numbers, if it is the user's own.
    pub source: Vec<(u32, String)>,
    /// For a pasted listing, what it is: `pasted fragment of optimized code`.
    pub form: Option<String>,
    /// `Err` says why Julia's own inference is no fair comparison.
    pub claims: Result<Claims, &'static str>,
    pub measured: Measured,
}

impl Page {
    /// The diff, if the statements are its unified listing.
    pub fn listed_diff(&self) -> Option<&Diff> {
        self.diff.as_ref().filter(|_| matches!(self.stage(), Stage::Diff(_) | Stage::Versus(_)))
    }

    /// The source line of a statement, or else of the method.
    pub fn line_of(&self, statement: &Statement) -> u32 {
        if statement.span.line == 0 { self.summary.line } else { statement.span.line }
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
