//! Code as owned data, which any thread may hold. Never knows how it is printed.

mod diff;
mod links;
mod stability;
mod statement;

pub use diff::{Diff, Edit, Ruling, rename};
pub use links::{Links, Name};
pub use stability::Stability;
pub use statement::{Callee, Inlined, Inlining, Lack, Pick, Position, Quoted, Statement, Typing};
