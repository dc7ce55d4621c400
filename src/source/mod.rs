//! A frame's source with its inferred types in place, its syntax tree, and Julia's machine code
//! for it, as lines of text that know their source line. Never knows where the text came from.

mod annotate;
mod definition;
mod lowering;
mod machine;
mod matching;
mod mentions;
mod syntax;

pub use annotate::{Annotated, Insert, TextLine};
pub use machine::machine_lines;
