//! The part of a view that is copied, as Markdown.

use std::ops::Range;

use crate::explore::Page;
use crate::view::{self, Row};

/// Terminals refuse to copy much more than this many lines of IR.
const MOST_LINES: usize = 1000;

/// The whole view, or as much from the top of the screen on as a terminal will take.
pub struct Excerpt {
    pub lines: Range<usize>,
    count: usize,
}

impl Excerpt {
    pub fn new(count: usize, top: usize) -> Self {
        let start = top.min(count.saturating_sub(MOST_LINES));
        Self { lines: start..count.min(start + MOST_LINES), count }
    }

    pub fn markdown(&self, page: &Page, title: &str, language: &str, rows: &[Row]) -> String {
        let (Self { lines, count }, mut title) = (self, title.to_owned());
        if lines.len() < *count {
            title += &format!(", lines {} to {} of {count}", lines.start + 1, lines.end);
        }
        view::markdown(page, &title, language, rows)
    }
}
