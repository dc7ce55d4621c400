//! A repeat as owned data.

use crate::diagnostics::source::SourceLoc;
use crate::listing::Position;
use crate::source::Rewrite;

/// One call, with all of its needless runs.
#[derive(Clone, Debug)]
pub struct Repeat {
    /// Whether a loop runs it again. Otherwise it is written again.
    pub is_invariant: bool,
    /// The function, as it is written.
    pub name: String,
    /// The whole call, as it is written.
    pub call: String,
    /// At least one.
    pub runs: Vec<Run>,
    pub outcome: Outcome,
}

impl Repeat {
    /// That of its cause.
    pub fn kind(&self) -> &'static str {
        if self.is_invariant { "invariant-call" } else { "repeated-call" }
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    /// A sentence without its full stop.
    pub message: String,
    /// The same in a few words, for the end of its line.
    pub brief: String,
    pub place: SourceLoc,
    pub position: Position,
    pub loop_depth: usize,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Avoidable {
        /// `readnone` or `readonly`, or `fresh` for a new object that is only read.
        attribute: &'static str,
        /// Why one result can serve, as a sentence without its full stop.
        ground: String,
        advice: String,
        /// Whether it rests on what code that is not seen does, so that it is only a note.
        is_doubtful: bool,
        /// `None` where the source is not known, or cannot surely be changed by rote.
        rewrite: Option<Rewrite>,
    },
    Stays {
        /// A clause that says what is in the way.
        obstacle: String,
        /// What to do, with all that must be known for it.
        advice: String,
        /// Whether its loop is seen to write nothing that it reads.
        is_likely: bool,
    },
}
