//! The user's edits: opens their editor at a line, and notices when a file is saved. Never knows
//! what the files hold.

mod editor;
pub mod files;
mod watch;

pub use editor::Editor;
pub use watch::Watch;
