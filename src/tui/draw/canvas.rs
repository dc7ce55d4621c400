//! The borders, captions and rows that panes and windows are drawn from.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::paint::Painter;
use crate::view::{Role, Row};

pub struct Canvas<'a> {
    /// The text whose matches are marked.
    pub search: &'a str,
    pub painter: &'a mut Painter,
    pub buffer: &'a mut Buffer,
}

impl Canvas<'_> {
    pub fn clear(&mut self, area: Rect) {
        Clear.render(area, self.buffer);
        self.buffer.set_style(area, self.painter.theme.base);
    }

    pub fn put(&mut self, area: Rect, row: &Row) {
        self.painter.paint(self.buffer, area, row, 0);
    }

    pub fn paragraphs(&mut self, area: Rect, rows: &[Row]) {
        let folded = rows.iter().flat_map(|row| row.wrapped(area.width.into()));
        for (area, row) in area.rows().zip(folded) {
            self.put(area, &row);
        }
    }

    /// Draws a border and gives the area inside it.
    pub fn frame(&mut self, area: Rect) -> Rect {
        let style = self.painter.theme.role(Role::Border);
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(style);
        let inside = block.inner(area);
        block.render(area, self.buffer);
        inside
    }

    /// Writes on a border. The right caption gives way when both do not fit.
    pub fn captions(&mut self, border: Rect, left: Row, right: Row) {
        let area = border.inner(Margin::new(1, 0));
        let width = usize::from(area.width);
        let padded = |row: Row| match row.width() {
            0 => row,
            _ => Row::of(Role::Plain, " ")
                .then(row.clipped(width.saturating_sub(2)))
                .and(Role::Plain, " "),
        };
        let (left, right) = (padded(left), padded(right));
        self.put(area, &left);
        if left.width() + right.width() <= width {
            self.put(indented(area, width - right.width()), &right);
        }
    }

    /// Highlights the line of a cursor. `has_focus` is `None` for any other line.
    pub fn pointer(&mut self, area: Rect, has_focus: Option<bool>) {
        if let Some(has_focus) = has_focus {
            self.buffer.set_style(area, self.painter.theme.cursor);
            self.put(area, &Row::of(Role::Key, if has_focus { "▶" } else { "▷" }));
        }
    }

    /// Paints text that scrolls sideways, with the matches of the search marked.
    pub fn scrolled(&mut self, area: Rect, row: &Row, left: usize) {
        self.painter.paint(self.buffer, area, row, left);
        let search = self.search.to_ascii_lowercase();
        if !search.is_empty() {
            let text = row.to_string().to_ascii_lowercase();
            let matches = text.match_indices(&search).map(|(at, found)| at..at + found.len());
            self.mark(area, &text, left, matches, Modifier::REVERSED);
        }
    }

    /// Adds a modifier to ranges of bytes, given in order, of a text that has been painted.
    pub fn mark(
        &mut self,
        area: Rect,
        text: &str,
        left: usize,
        ranges: impl Iterator<Item = Range<usize>>,
        modifier: Modifier,
    ) {
        let columns = ranges.map(|bytes| (text[..bytes.start].width(), text[bytes].width()));
        for (start, width) in columns.take_while(|it| it.0 < left + usize::from(area.width)) {
            if let Some(column) = start.checked_sub(left) {
                let rest = indented(area, column);
                let cells = Rect { width: width.min(rest.width.into()) as u16, ..rest };
                self.buffer.set_style(cells, Style::new().add_modifier(modifier));
            }
        }
    }
}

/// An area without its border.
pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(1, 1))
}

/// An area without its first line.
pub fn below(area: Rect) -> Rect {
    Rect { y: area.y + 1, ..area }.intersection(area)
}

pub fn line(area: Rect, nth: usize) -> Rect {
    area.rows().nth(nth).unwrap_or_default()
}

pub fn last_line(area: Rect) -> Rect {
    area.rows().next_back().unwrap_or_default()
}

pub fn indented(area: Rect, columns: usize) -> Rect {
    let columns = columns.min(area.width.into()) as u16;
    Rect { x: area.x + columns, width: area.width - columns, ..area }
}

/// The line of an area that a position is on.
pub fn row_in(area: Rect, position: Position) -> Option<usize> {
    area.contains(position).then(|| (position.y - area.y).into())
}
