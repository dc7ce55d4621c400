//! What each line of the listing holds. In a diff a reason has lines of its own, and a wide screen
//! has the code before and after the pass side by side.

use crate::listing::Edit;
use crate::view::{Listing, Role, Row};

/// From this width of the listing on, a diff is side by side.
const SIDE_BY_SIDE: u16 = 120;
const REASON_INDENT: usize = 10;
/// Narrower than this, a reason is cut instead of folded.
const NARROWEST_REASON: usize = 30;

#[derive(Default)]
pub struct Lines {
    pub is_split: bool,
    pub all: Vec<Line>,
    /// The statements that have a line, in order, each with the index of that line.
    pub stops: Vec<(usize, usize)>,
}

pub enum Line {
    Statement(usize),
    Reason(Row),
}

impl Lines {
    pub fn of(listing: &Listing, columns: u16, is_shown: impl Fn(usize) -> bool) -> Self {
        let is_diff = listing.page.listed_diff().is_some();
        let is_split = is_diff && columns >= SIDE_BY_SIDE;
        let width = usize::from(columns).saturating_sub(REASON_INDENT + 4).max(NARROWEST_REASON);
        let mut lines = Self { is_split, ..Self::default() };
        let statements = listing.statements.iter().enumerate();
        for (index, statement) in statements.filter(|&(index, _)| is_shown(index)) {
            if !(is_split && statement.edit == Edit::New) {
                lines.stops.push((index, lines.all.len()));
                lines.all.push(Line::Statement(index));
            }
            let reasons = match statement.edit {
                Edit::Old => continue,
                Edit::New => listing.reasons(index - 1),
                _ => listing.reasons(index),
            };
            for (nth, row) in reasons.iter().flat_map(|row| row.wrapped(width).enumerate()) {
                let hook = format!("{:>REASON_INDENT$} ", if nth == 0 { "↳" } else { "" });
                lines.all.push(Line::Reason(Row::of(Role::Dim, hook).then(row)));
            }
        }
        lines
    }

    /// The place in `stops` of the line that shows a statement, or else of the one above.
    pub fn stop(&self, index: usize) -> usize {
        self.stops.partition_point(|stop| stop.0 <= index).saturating_sub(1)
    }

    /// Whether a statement shares its line with the next, into which it was rewritten.
    pub fn pairs(&self, listing: &Listing, index: usize) -> bool {
        self.is_split && listing.statements[index].edit == Edit::Old
    }

    /// The statement that a line is, or gives a reason for.
    pub fn statement(&self, line: usize) -> Option<usize> {
        let above = self.stops.partition_point(|stop| stop.1 <= line).checked_sub(1)?;
        (line < self.all.len()).then(|| self.stops[above].0)
    }
}
