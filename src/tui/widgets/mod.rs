//! The state of the parts that several overlays and panes share.

mod field;
mod list;
mod scroll;
mod tree;

pub use field::Field;
pub use list::List;
pub use scroll::Scroll;
pub use tree::{Hierarchy, Tree, TreeItem};
