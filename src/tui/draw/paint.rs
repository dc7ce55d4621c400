//! Turns a row into styled cells.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::colours::Depth;
use super::highlight::{Code, Coloured, Colouring, LONGEST_LINE, Request};
use super::theme::Theme;
use crate::view::{Role, Row};

/// The colours of this many lines are remembered, and then forgotten together.
const REMEMBERED_LINES: usize = 5000;

/// Draws code plain until the highlighter has sent its colours.
pub struct Painter {
    pub theme: Arc<Theme>,
    is_highlighting: bool,
    colourings: FxHashMap<Code, Colouring>,
    /// The code of this screen that was drawn plain, and that of the last request.
    uncoloured: Vec<Code>,
    requested: Vec<Code>,
}

impl Painter {
    pub fn new(theme: &Arc<Theme>) -> Self {
        Self {
            theme: theme.clone(),
            is_highlighting: false,
            colourings: FxHashMap::default(),
            uncoloured: Vec::new(),
            requested: Vec::new(),
        }
    }

    pub fn start_screen(&mut self, theme: &Arc<Theme>, wants_highlighting: bool) {
        if !Arc::ptr_eq(&self.theme, theme) {
            *self = Self::new(theme);
        }
        self.is_highlighting = wants_highlighting && theme.depth != Depth::None;
        self.uncoloured.clear();
    }

    /// The code that the last screen drew plain, unless its colours have been asked for already.
    pub fn request(&mut self) -> Option<Request> {
        let is_new = !self.uncoloured.is_empty() && self.uncoloured != self.requested;
        self.requested.clone_from(&self.uncoloured);
        is_new.then(|| Request { theme: self.theme.clone(), lines: self.requested.clone() })
    }

    pub fn learn(&mut self, coloured: Coloured) {
        if self.colourings.len() > REMEMBERED_LINES {
            self.colourings.clear();
        }
        if Arc::ptr_eq(&self.theme, &coloured.theme) {
            self.colourings.extend(coloured.lines);
        }
    }

    /// Paints on the first line of `area`, leaving out the first `skipped` columns of the row.
    pub fn paint(&mut self, buffer: &mut Buffer, area: Rect, row: &Row, skipped: usize) {
        let area = area.intersection(buffer.area);
        if area.is_empty() {
            return;
        }
        let is_cut = row.width() > skipped + usize::from(area.width);
        let end = skipped + usize::from(area.width) - usize::from(is_cut);
        let code = code_of(row).filter(|_| self.is_highlighting);
        let known = code.as_ref().and_then(|code| self.colourings.get(code));
        self.uncoloured.extend(code.filter(|_| known.is_none()));
        let mut colouring = known.into_iter().flatten().peekable();
        let (mut column, mut code_bytes) = (0, 0);
        'row: for span in &row.spans {
            for letter in span.text.graphemes(true) {
                let mut style: Style = self.theme.role(span.role);
                if span.role.is_code() {
                    while colouring.next_if(|(_, bytes)| bytes.end <= code_bytes).is_some() {}
                    style = colouring.peek().map_or(style, |(style, _)| *style);
                    code_bytes += letter.len();
                }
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
}

/// A row's code is coloured as one piece, so that types set into it do not disturb the grammar.
fn code_of(row: &Row) -> Option<Code> {
    let mut spans = row.spans.iter().filter(|span| span.role.is_code()).peekable();
    let language = spans.peek()?.role;
    let mut text: String = spans.map(|span| span.text.as_str()).collect();
    text.truncate(text.floor_char_boundary(LONGEST_LINE));
    Some((language, text))
}
