//! The IR that Julia and Cthulhu print, as people paste it. `docs/pastes.md` lists the layouts.
//!
//! `find` cuts a text into listings and their rows, without types. `Listing::read` turns one of
//! them into a body when it is first looked at. Neither fails on a statement: what cannot be
//! understood stays as opaque text.

mod ambiguity;
mod brackets;
mod elision;
mod facts;
mod fences;
mod heading;
mod line;
mod listing;
mod margin;
mod names;
mod operation;
mod parts;
mod printed;
mod reading;
mod refusal;
mod scan;
mod terms;
#[cfg(test)]
mod tests;

pub use elision::Elision;
pub use facts::{PastedFacts, core_facts};
pub use listing::{Entry, Form, Listing, Typed, Variable};
pub use printed::{LONGEST_NAME, Location, Printed, Side};
pub use scan::find;
pub use terms::Annotation;
