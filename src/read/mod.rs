//! Turns text into facts: the answers of a live Julia, captures and pastes. Never knows Julia the
//! process.
//!
//! A request is one line and so is its answer. `docs/captures.md` gives the grammar.

mod answers;
mod body;
mod capture;
mod channel;
mod memory;
pub mod paste;
mod reader;
mod reference;
mod request;
mod source;
mod supertypes;
mod syntax;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod well_formed;

pub use capture::is_capture;
pub use channel::{fatal_message, julia_version, load_request, text_request};
pub use reader::{FactSource, Loss, Reader};
pub use reference::{Element, Elements, Reach};
pub use request::RequestLine;
pub use syntax::{Items, Node, Parsed};
pub use terms::Terms;
pub use text::{decode, load};
