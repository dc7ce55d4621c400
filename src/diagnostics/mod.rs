//! What is worth telling a user about their code, and in what words. Never knows about the screen.
//!
//! A *symptom* is what is wrong with one statement, such as a dynamic call. Its *cause* is the root
//! that an unstable value is traced back to, such as an untyped global. A *finding* is one cause
//! with all of its symptoms. Each kind of symptom or cause is a file in `kinds/`, which detects
//! it in inferred code and, where the text can show it, in a pasted listing.

mod advice;
pub mod allocs;
mod barrier;
mod chain;
mod check;
mod container;
mod contexts;
mod coverage;
mod failure;
mod field;
mod finding;
mod follow;
mod generic;
mod guards;
mod iteration;
mod kind;
mod kinds;
mod loop_sites;
mod loops;
mod lowered;
mod names;
pub mod paste;
mod point;
mod printed;
mod program;
mod reaching;
pub mod repeats;
mod runs;
mod sharing;
mod source;
mod stored;
mod survey;
#[cfg(test)]
mod tests;
mod trace;
mod tracer;
mod unassigned;
mod uses;
mod walk;
mod whole;
mod why;

pub use chain::{Chain, ChainLink, LinkCode};
pub use check::{Execution, Gathered, check, executions, request_facts};
pub use contexts::{CallTree, Context, Way};
pub use coverage::Coverage;
#[cfg(test)]
pub use coverage::Look;
pub use finding::{Cause, CauseKey, Finding, Occurrence, Scope, Severity};
pub use kinds::{dynamic_call, untested_julia};
pub use loop_sites::{LoopSite, loop_sites};
pub use names::KindName;
pub use printed::PrintedCode;
pub use source::SourceLoc;
pub use survey::{Survey, Widened};
pub use whole::Batch;
pub use why::why;
