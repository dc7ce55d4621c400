//! A live Julia, which is our child or the user's REPL: its embedded source, the channel to it, and
//! what it can be asked to do. Never knows about inference.

mod cache;
mod child;
mod embedded;
mod image;
mod journal;
mod launcher;
mod live;
mod pipeline;
mod prefetch;
mod progress;
mod repl;
mod suite;
#[cfg(all(test, feature = "julia-tests"))]
mod tests;
mod whole;

pub use cache::Cache;
pub use child::Options;
pub use image::{build_image, build_missed_image, start};
pub use launcher::Launcher;
pub use live::{Ancestor, Ancestry, Installation, Live, MethodEntry, Verdicts};
pub use progress::Precompiling;
pub use repl::{Repl, write_package};
pub use suite::{Assertion, Suite};
pub use whole::{Defined, Package};

pub use crate::unix::Abort;
