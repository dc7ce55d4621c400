//! Keys, drawing and themes. Never knows about the lattice's internals.
//!
//! `App::update` makes every change of state and `draw` paints it. The terminal and `render` are
//! two drivers of that pair.

mod actions;
mod app;
mod draw;
mod headless;
mod highlight;
mod keys;
mod layout;
mod lines;
mod overlay;
mod paint;
mod panes;
mod passes;
mod shown;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod why;

pub use headless::render;
pub use keys::Keys;
pub use layout::Size;
pub use terminal::explore;

use crate::explore::Input;
use crate::lattice::Layers;

/// What the explorer opens.
pub struct Session {
    pub input: Input,
    /// When empty, the calls that the input holds.
    pub calls: Vec<String>,
    pub layers: Layers,
    pub wants_reference: bool,
}
