//! Keys and clicks, and the actions that they are bound to. Never knows what an action does.

mod action;
mod key;
mod keymap;
mod script;

pub use action::{Action, Direction, Motion, TYPED_VIEW};
pub use key::{Gesture, Key, Press};
pub use keymap::{Binding, Keymap};
pub use script::Keys;
