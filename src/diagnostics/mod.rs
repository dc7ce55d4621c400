//! What is worth telling a user about their code, and in what words. Never knows about the screen.
//!
//! A *symptom* is what is wrong with one statement, such as a dynamic call. Its *cause* is the root
//! that an unstable value is traced back to, such as an untyped global. A *finding* is one cause
//! with all of its symptoms. Each kind of symptom or cause is a file in `kinds/`, and nothing
//! outside that folder tells one kind from another.

mod chain;
mod check;
mod contexts;
mod field;
mod finding;
mod follow;
mod kind;
mod kinds;
mod point;
mod reaching;
mod runs;
mod source;
mod trace;
mod tracer;
mod why;

pub use chain::{Chain, ChainLink};
pub use check::{Running, findings, gather, overview};
pub use contexts::CallTree;
pub use finding::{Cause, Finding, Occurrence, Scope, Severity, SymptomKind};
pub use kinds::untested_julia;
pub use source::SourceLoc;
pub use why::why;
