//! Turns a row into styled cells.

use std::ops::Range;
use std::sync::mpsc::Sender;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::theme::Theme;
use crate::view::{Role, Row, Span};

/// The styles of a piece of code, by byte range and in order.
pub type Colouring = Vec<(Style, Range<usize>)>;

pub struct Painter {
    pub theme: Theme,
    /// Takes code to be coloured. Until the answer comes, code is drawn plain.
    highlighter: Option<Sender<String>>,
    colourings: FxHashMap<String, Colouring>,
}

impl Painter {
    pub fn new(theme: Theme, highlighter: Option<Sender<String>>) -> Self {
        Self { theme, highlighter, colourings: FxHashMap::default() }
    }

    pub fn learn(&mut self, code: String, colouring: Colouring) {
        self.colourings.insert(code, colouring);
    }

    /// Paints on the first line of `area`, leaving out the first `skipped` columns of the row.
    pub fn paint(&mut self, buffer: &mut Buffer, area: Rect, row: &Row, skipped: usize) {
        let area = area.intersection(buffer.area);
        if area.is_empty() {
            return;
        }
        let is_cut = row.width() > skipped + usize::from(area.width);
        let end = skipped + usize::from(area.width) - usize::from(is_cut);
        let mut column = 0;
        'row: for span in &row.spans {
            let usual = self.theme.role(span.role);
            let mut colouring = self.colouring(span).iter().peekable();
            for (at, letter) in span.text.grapheme_indices(true) {
                while colouring.next_if(|(_, bytes)| bytes.end <= at).is_some() {}
                let style = colouring.peek().map_or(usual, |(style, _)| *style);
                let width = letter.width();
                if column + width > end {
                    break 'row;
                }
                if column >= skipped {
                    let x = area.x + (column - skipped) as u16;
                    buffer.set_stringn(x, area.y, letter, width, style);
                }
                column += width;
            }
        }
        if is_cut {
            buffer.set_string(area.right() - 1, area.y, "…", self.theme.role(Role::Dim));
        }
    }

    fn colouring(&mut self, span: &Span) -> &[(Style, Range<usize>)] {
        let Some(highlighter) = self.highlighter.as_ref().filter(|_| span.role == Role::Code)
        else {
            return &[];
        };
        self.colourings.entry(span.text.clone()).or_insert_with(|| {
            // Should the highlighter be gone, code stays plain.
            let _ = highlighter.send(span.text.clone());
            Vec::new()
        })
    }
}
