//! Where each part of the screen goes.

use std::str::FromStr;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::draw::indented;
use crate::view::Row;

const LARGEST_SIDE: u16 = 2000;
/// The rows of the switches and the hints.
pub const BARS: u16 = 2;
/// Up to this width, the layers and the costs need every cell of their row.
const NARROW: u16 = 80;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Size {
    pub columns: u16,
    pub rows: u16,
}

impl Size {
    pub fn area(self) -> Rect {
        Rect::new(0, 0, self.columns, self.rows)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
        text.split_once(['x', 'X', '×'])
            .and_then(|(columns, rows)| Some(Self { columns: side(columns)?, rows: side(rows)? }))
            .ok_or(format!("give columns by rows, as in 120x40, each from 1 to {LARGEST_SIDE}"))
    }
}

/// The screen from top to bottom. A part that has no room is empty.
pub struct Areas {
    pub header: Rect,
    pub banners: Rect,
    /// For the panes.
    pub body: Rect,
    /// For the layers and the toggles.
    pub switches: Rect,
    pub hints: Rect,
}

impl Areas {
    pub fn new(size: Size, banners: &[Row]) -> Self {
        let Size { columns, rows } = size;
        let banners = banners.iter().flat_map(|row| row.wrapped(columns.into()));
        let banners = banners.take(usize::from(rows / 6)).count() as u16;
        let heights = [1, banners, 0, u16::from(rows >= 8), 1];
        let mut constraints = heights.map(Length);
        constraints[2] = Fill(1);
        let [header, banners, body, switches, hints] =
            Layout::vertical(constraints).areas(size.area());
        let [switches, hints] =
            [switches, hints].map(|bar| indented(bar, (columns > NARROW).into()));
        Self { header, banners, body, switches, hints }
    }
}
