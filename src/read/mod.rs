//! Facts as text: the grammar, captures and pastes. Never knows Julia the process.
//!
//! A request is one line and so is its answer. `docs/captures.md` gives the grammar.

mod ancestry;
mod answers;
mod body;
mod capture;
mod channel;
mod foresight;
pub mod paste;
mod reader;
mod reference;
mod spell;
mod syntax;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod trial;
mod well_formed;
mod workflow;

pub use capture::is_capture;
pub use channel::{julia_version, last_words, load_request};
pub use foresight::{likely_after, likely_with};
pub use reader::{FactSource, Reader};
pub use reference::{Element, Elements, Fate, Installation, Verdicts};
pub use text::{decode, load};
pub use workflow::{Ancestor, Defined, ParsedSource};
