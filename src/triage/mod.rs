//! Which findings are held against the user: comments silence some, and a baseline knows others.
//! Never knows how a finding was found.

mod baseline;
mod outline;
mod silencing;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;

pub use baseline::{Baseline, Entry};
pub use outline::Outline;
pub use silencing::{CommentProblem, Silencing, SourceFile};
