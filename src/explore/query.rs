//! How the user names a frame, in terms that outlast any one analysis.

use std::str::FromStr;

use crate::lattice::Layers;
use crate::listing::Pick;
use crate::tree::{Site, Stage};

#[derive(Clone, PartialEq, Debug)]
pub struct Query {
    pub call: String,
    /// Which of the methods that match the call.
    pub method: usize,
    pub path: Vec<Step>,
    pub layers: Layers,
    pub stage: Stage,
}

impl Query {
    pub fn root(call: &str, layers: Layers, stage: Stage) -> Self {
        Self { call: call.to_owned(), method: 0, path: Vec::new(), layers, stage }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Step {
    Call(Site, Pick),
    /// To the same method, under the wider signature that Julia compiles it for.
    Compiled,
}

impl FromStr for Step {
    type Err = String;

    /// `7`, `7.2` for its second callee, `o7` in the optimized code, or `compiled`.
    fn from_str(word: &str) -> Result<Self, String> {
        if word == "compiled" {
            return Ok(Step::Compiled);
        }
        let (stage, numbers) = match word.strip_prefix('o') {
            Some(numbers) => (Stage::Optimized, numbers),
            None => (Stage::Typed, word.trim_start_matches('%')),
        };
        let (statement, callee) = numbers.split_once('.').unwrap_or((numbers, "1"));
        let from_one = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
        let (index, nth) = from_one(statement).zip(from_one(callee)).ok_or(
            "a step is a statement's number such as 7, 7.2 for its second callee, o7 for a \
             statement of the optimized code, or `compiled`",
        )?;
        Ok(Step::Call(Site { stage, index, origin: index }, Pick::Nth(nth)))
    }
}
