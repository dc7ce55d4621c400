//! Keys, drawing and themes. Never knows about the lattice's internals.
//!
//! Panes and windows read the `State`, keep their own scrolling, and answer each key with a
//! `Command`. `App::update` carries out the commands and `App::draw` paints the screen. The terminal
//! and `render` are two drivers of that pair.

mod app;
mod bars;
mod clipboard;
mod command;
mod control;
mod draw;
mod edit;
mod headless;
mod keys;
mod layout;
mod navigation;
mod panes;
mod reload;
mod screen;
mod state;
mod table;
mod task;
mod terminal;
#[cfg(test)]
mod tests;
mod widgets;
mod windows;
mod work;

pub use draw::Picture;
pub use headless::render;
pub use keys::Keys;
pub use layout::Size;
pub use state::Launch;
pub use terminal::explore;
