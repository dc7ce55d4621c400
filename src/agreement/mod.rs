//! Compares our answers with those of Julia's own inference, which are shown and never used.
//! Never knows about the screen.

mod audit;
mod claims;
mod comparison;
mod doctor;
mod oracle;
#[cfg(test)]
mod tests;

pub use audit::Audit;
pub use claims::Claims;
pub use comparison::{Agreement, Aspect, Comparison, Difference, Relation};
pub use doctor::{Checkup, Examination, Miss, Share};
pub use oracle::{Listings, Oracle};
