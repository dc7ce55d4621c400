//! Turns rows of text into coloured cells. Never knows what the rows are about.

mod canvas;
pub mod colours;
pub mod highlight;
mod paint;
mod picture;
mod theme;

pub use canvas::{Canvas, below, indented, inside, last_line, line, row_in};
pub use paint::Painter;
pub use picture::Picture;
pub use theme::Theme;
