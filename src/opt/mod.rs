//! Optimizes inferred frames as Julia does, then merges and hoists repeated work as Julia does not.
//! Never knows how its listings are printed.

mod attributes;
mod cache;
mod callees;
pub mod codegen;
mod cost;
mod costly;
mod cse;
mod dead_code;
mod export;
mod foreign;
mod function;
mod handlers;
mod history;
mod inline;
mod instruction;
mod licm;
mod listing;
mod lists;
mod loops;
mod lower;
mod memory;
mod pass;
mod pipeline;
mod printed;
mod promote;
mod refine;
pub mod repeats;
mod report;
mod simplify;
mod sroa;
#[cfg(test)]
mod tests;
mod unchecked;
mod verify;
mod whole;

pub use cache::Optimizations;
pub use cost::{Priced, THRESHOLD, printed_cost};
pub use cse::CSE;
pub use export::commands;
pub use history::{Sides, sides};
pub use inline::INLINING;
pub use listing::{Lead, leads, listing};
pub use pass::{Owner, Pass};
pub use pipeline::PASSES;
pub use printed::{Computation, PrintedBlock, PrintedFunction, printed_repeats};
pub use report::Report;
