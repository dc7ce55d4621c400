//! Code as owned data, which any thread may hold. Inference, each pass and the reader of pastes all
//! produce these statements, and links, diffs, findings and JSON read them. Never knows how they
//! are printed.

mod diff;
mod expr;
mod iteration;
mod links;
mod printed;
mod quoter;
mod ruling;
mod stability;
mod statement;
mod summary;
#[cfg(test)]
mod tests;
mod typed;
mod verdict;

pub use diff::{Diff, total_cost};
pub use expr::{Expr, Head, Mention, Operand, Target, Verbatim};
pub use iteration::{excuse_iteration, is_unnamed};
pub use links::{Links, Name};
pub use quoter::{Quoter, Reads};
pub use ruling::{Fate, Reason, Ruling};
pub use stability::Stability;
pub use statement::{
    Callee, Edit, Inlined, Mark, Pick, Refinement, Remark, Span, Statement, Thrown, Typing,
};
pub use summary::Summary;
pub use typed::{Lister, Reading, has_result};
pub use verdict::{
    Decision, Descent, Ground, INFINITE_COST, Inlining, Lack, Position, Quoted, Verdict,
};
