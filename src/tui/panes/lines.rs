//! What each line of the listing holds. In a diff a reason has lines of its own, and a wide screen
//! has the code before and after the pass side by side. Those of our passes have a summary
//! above them, and folds.

use std::ops::Range;

use crate::explore::Page;
use crate::listing::Edit;
use crate::view::{self, Detail, Listing, Role, Row};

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
    /// A reason or a fold.
    Text(Row),
}

impl Lines {
    /// `folds` are the runs of statements that one line stands for, and `hint` ends that line.
    pub fn of(
        listing: &Listing,
        columns: u16,
        is_shown: impl Fn(usize) -> bool,
        (folds, hint): (&[Range<usize>], &Row),
    ) -> Self {
        let is_diff = listing.page.listed_diff().is_some();
        let is_split = is_diff && columns >= SIDE_BY_SIDE;
        let width = usize::from(columns).saturating_sub(REASON_INDENT + 4).max(NARROWEST_REASON);
        let mut lines = Self { is_split, ..Self::default() };
        let (statements, mut folds) =
            (listing.statements.iter().enumerate(), folds.iter().peekable());
        for (index, statement) in statements.filter(|&(index, _)| is_shown(index)) {
            if let Some(&fold) = folds.peek().filter(|fold| fold.contains(&index)) {
                if folds.next_if(|fold| fold.end == index + 1).is_some() {
                    let row = view::fold(&listing.statements[fold.clone()]).and(Role::Plain, "  ");
                    lines.all.push(Line::Text(row.then(hint.clone())));
                }
                continue;
            }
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
                lines.all.push(Line::Text(Row::of(Role::Dim, hook).then(row)));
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

/// As much of a page's summary as fits in so many lines, the sentences before the advice. `hint`
/// stands for what is left out.
pub fn summary(page: &Page, columns: u16, room: usize, hint: Row) -> Vec<Row> {
    let width = usize::from(columns).saturating_sub(4).max(NARROWEST_REASON);
    let rows = |detail| -> Vec<_> {
        let all = view::repeat_summary(&page.repeats, detail);
        all.iter().flat_map(|row| row.hanging(width, 2)).collect()
    };
    let whole = rows(Detail::Lines);
    if whole.len() <= room {
        return whole;
    }
    let with_advice = Some(rows(Detail::Advice)).filter(|it| it.len() < room);
    let mut rows = with_advice.unwrap_or_else(|| rows(Detail::Sentences));
    rows.push(Row::of(Role::Plain, "  ").then(hint));
    rows.drain(room.saturating_sub(1).min(rows.len() - 1)..rows.len() - 1);
    rows.truncate(room);
    rows
}
