//! Rows of text with roles. Never knows about ratatui.
