//! The optimizer: a file a pass. Never knows about the screen.
