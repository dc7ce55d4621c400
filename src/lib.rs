//! A terminal explorer for Julia's typed IR, with its own inference and optimization engine.
//!
//! The modules are listed from the bottom up: each imports only those before it.

mod unix;

mod types;

mod ir;

mod world;

mod read;

mod lattice;

mod layers;

mod infer;

mod listing;

mod opt;

mod tree;

mod source;

mod diagnostics;

mod paste;

mod julia;

mod agreement;

mod verify;

mod profile;

mod editing;

mod triage;

mod explore;

mod view;

mod tui;

mod cli;

#[cfg(feature = "benchmarks")]
#[doc(hidden)]
pub mod benchmark;

#[cfg(test)]
mod testing;

pub use cli::Rlyeh;
pub use lattice::{IntegerType, Layer, Operation, Value};
