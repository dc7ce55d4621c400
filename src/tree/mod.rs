//! One root call, inferred and optimized, with the ways from one of its frames to another.

mod cache;
mod descents;
mod edges;
mod listing;
mod site;
mod tasks;

pub use cache::{FrameRef, TreeCache};
pub use edges::{Edge, Tree, Way};
pub use site::{Site, Stage};
