//! The panes that show the page in view, one to a file, and their arrangement on the screen.

mod arrangement;
mod details;
mod excerpt;
mod header;
pub mod layers;
mod lines;
mod listing;
mod sheet;
mod source;
pub mod text;

pub use arrangement::Panes;
