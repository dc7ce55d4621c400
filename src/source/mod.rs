//! A frame's source with its inferred types in place, its syntax tree, and Julia's machine code
//! for it, as lines of text that know their source line. Never knows where the text came from.

mod annotate;
mod definition;
mod emitted;
mod llvm;
mod lowering;
mod machine;
mod matching;
mod mentions;
mod rewrite;
mod syntax;
mod telling;
mod written;

pub use annotate::{Annotated, Insert, TextLine};
pub use definition::iterations;
pub use emitted::{Emitted, LoopForm, SourceLoop, emitted_loops};
pub use machine::machine_lines;
pub use rewrite::{Draft, Rewrite};
pub use syntax::{Node, Syntax};
pub use written::Written;
