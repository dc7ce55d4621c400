//! The answer to "why?" about one statement, as owned data.

use super::finding::Cause;
use super::source::SourceLoc;
use crate::listing::{Expr, Position, Stability};

/// Of a longer chain, only this many steps at each end are given.
const END_STEPS: usize = 32;

#[derive(Debug)]
pub struct Chain {
    /// The statement that is explained.
    pub at: usize,
    /// `%3 is Any`, or `%3 is a dynamic call`.
    pub question: String,
    /// From that statement to the one where the instability starts. There is at least one.
    pub links: Vec<ChainLink>,
    /// How many steps are missing from the middle.
    pub left_out: usize,
    pub cause: Cause,
}

#[derive(Debug)]
pub struct ChainLink {
    pub code: LinkCode,
    pub ty: String,
    /// `None` where a paste prints no type.
    pub stability: Option<Stability>,
    /// The function that it stands in.
    pub function: String,
    pub place: SourceLoc,
    pub position: Position,
}

#[derive(Debug)]
pub enum LinkCode {
    Argument(String),
    /// With its number, if that is all the name that its value has.
    Statement(Option<usize>, Expr),
}

impl Chain {
    pub fn new<Step>(
        at: usize,
        question: String,
        mut steps: Vec<Step>,
        link: impl Fn(Step) -> ChainLink,
        cause: Cause,
    ) -> Self {
        let left_out = steps.len().saturating_sub(2 * END_STEPS);
        if left_out > 0 {
            steps.drain(END_STEPS..END_STEPS + left_out);
        }
        Self { at, question, links: steps.into_iter().map(link).collect(), left_out, cause }
    }
}
