//! The IR that Julia and Cthulhu print, as people paste it. `docs/pastes.md` lists the layouts.
//!
//! `find` cuts a text into listings and their rows, without types. `AnnotatedBody::read` turns one of
//! them into a body when it is first looked at. Neither fails on a statement: what cannot be
//! understood stays as opaque text. `grammar` parses a statement, and `resolve` makes an operation
//! of its syntax tree.

mod ambiguity;
mod body;
mod brackets;
mod elision;
mod facts;
mod fences;
mod grammar;
mod heading;
mod line;
mod margin;
mod names;
mod primitives;
mod printed;
mod reading;
mod references;
mod refusal;
mod resolve;
mod scan;
mod terms;
#[cfg(test)]
mod tests;

pub use body::{AnnotatedBody, Entry, Form, Typed, Variable};
pub use elision::Elision;
pub use facts::PastedFacts;
pub use printed::{LONGEST_NAME, Location, Printed, Side};
pub use references::{Reference, Target};
pub use scan::find;
pub use terms::{Annotation, Outline};
