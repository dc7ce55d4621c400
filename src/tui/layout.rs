//! Where each part of the screen goes.

use std::str::FromStr;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::app::App;
use super::overlay::{Purpose, Window};
use super::panes;
use crate::lattice::Switch;
use crate::view::{Row, SURVEY_HEADINGS};

const LARGEST_SIDE: u16 = 2000;
/// From this width on, the source has a pane of its own.
const WIDE: u16 = 100;
/// The rows that the pane of layers leaves to the rest of the screen, at least.
const ABOVE_SURVEY: u16 = 8;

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

/// A part that has no room is empty.
pub struct Areas {
    pub header: Rect,
    pub banners: Rect,
    pub listing: Rect,
    pub source: Rect,
    pub details: Rect,
    pub layers: Rect,
    pub hints: Rect,
}

impl Areas {
    pub fn of(app: &App) -> Self {
        let Size { columns, rows } = app.size;
        let survey = (Switch::all().count() + SURVEY_HEADINGS + 2) as u16;
        let lower = match rows {
            _ if app.shows_survey => survey.min(rows.saturating_sub(ABOVE_SURVEY)),
            0..18 => 0,
            18..30 => 6,
            30.. => 9,
        };
        let banners = panes::banners(app).into_iter().flat_map(|row| row.wrapped(columns.into()));
        let banners = (banners.count() as u16).min(rows / 6);
        let heights = [Length(1), Length(banners), Fill(1), Length(lower), Length(1), Length(1)];
        let [header, banners, listing, lower, layers, hints] =
            Layout::vertical(heights).areas(app.size.area());
        let has_source = app.shown.as_ref().is_some_and(|shown| !shown.page.source.is_empty());
        let source =
            if has_source && columns >= WIDE && !app.shows_survey { columns / 2 } else { 0 };
        let [source, details] = Layout::horizontal([Length(source), Fill(1)]).areas(lower);
        Self { header, banners, listing, source, details, layers, hints }
    }
}

/// In the middle of the screen and as small as its rows allow, leaving the last line to the hints.
pub fn window(size: Size, window: &Window) -> Rect {
    let room = Rect { height: size.rows.saturating_sub(1), ..size.area() };
    if matches!(window.purpose, Purpose::Julia { .. }) {
        return room;
    }
    if let Purpose::Causes(causes) = &window.purpose {
        // The trail and the layers stay in view.
        let between = Rect { y: 1, height: size.rows.saturating_sub(3), ..room };
        return causes.area(between.intersection(room));
    }
    let widest = window.rows.iter().map(Row::width).max().unwrap_or(0).max(window.title.len());
    let width = (widest + 6).min(room.width.into());
    let height = (window_rows(window, width).len() + 2).min(room.height.into());
    room.centered(Length(width as u16), Length(height as u16))
}

/// An error is folded to the window's width; any other window scrolls sideways.
pub fn window_rows(window: &Window, width: usize) -> std::borrow::Cow<'_, [Row]> {
    match window.purpose {
        Purpose::Error => {
            window.rows.iter().flat_map(|row| row.wrapped(width.saturating_sub(4))).collect()
        }
        _ => window.rows.as_slice().into(),
    }
}
