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
mod syntax;

pub use annotate::{Annotated, Insert, TextLine};
pub use emitted::{Emitted, LoopForm, SourceLoop, emitted_loops};
pub use machine::machine_lines;
