//! The page in view, and the user's place in it.

use super::keys::{Direction, Motion};
use super::lines::{Line, Lines};
use crate::explore::{Agreement, Page, Site, Statement, Step, Survey};
use crate::view::{Changes, Columns, Listing};

/// How many rows stay in view beyond the cursor.
const SCROLL_MARGIN: usize = 2;

pub struct Shown {
    pub page: Page,
    /// `None` until Julia has answered.
    pub agreement: Option<Agreement>,
    /// `None` until it has been asked for and worked out.
    pub survey: Option<Survey>,
    pub changes: Changes,
    pub lines: Lines,
    /// The index of a statement.
    pub cursor: usize,
    /// The first line and column in view.
    pub top: usize,
    pub left: usize,
    /// Where the user was before a layer took the path away, to return to when it is back.
    pub exile: Option<(Vec<Step>, Site)>,
}

impl Shown {
    pub fn new(page: Page, columns: u16) -> Self {
        let mut shown = Self {
            page,
            agreement: None,
            survey: None,
            changes: Changes::default(),
            lines: Lines::default(),
            cursor: 0,
            top: 0,
            left: 0,
            exile: None,
        };
        shown.arrange(columns);
        shown
    }

    /// Lays the listing out for a screen of this width.
    pub fn arrange(&mut self, columns: u16) {
        self.lines = Lines::of(&self.listing(Columns::default()), columns);
    }

    pub fn cursor_line(&self) -> usize {
        self.lines.line(self.cursor)
    }

    pub fn move_cursor(&mut self, motion: Motion, height: usize) {
        let stops = &self.lines.stops;
        let stop = motion.apply(self.lines.stop(self.cursor), stops.len(), height);
        self.cursor = stops.get(stop).map_or(0, |stop| stop.0);
    }

    /// The width of the widest line in view, without its gutter.
    pub fn widest(&self, columns: Columns, height: usize) -> Option<usize> {
        let listing = self.listing(columns);
        let width = |line: &Line| match *line {
            Line::Statement(at) => listing.code(at).then(listing.margin(at)).width(),
            Line::Reason(_) => 0,
        };
        self.lines.all.iter().skip(self.top).take(height).map(width).max()
    }

    pub fn listing(&self, columns: Columns) -> Listing<'_> {
        Listing {
            page: &self.page,
            statements: &self.page.statements,
            columns,
            comparison: self.agreement.as_ref().and_then(Agreement::comparison),
            changes: Some(&self.changes),
        }
    }

    pub fn statement(&self) -> Option<&Statement> {
        self.page.statements.get(self.cursor)
    }

    /// The source line of the cursor's statement, or else of the method.
    pub fn line(&self) -> u32 {
        self.statement().map_or(self.page.summary.line, |it| self.page.line_of(it))
    }

    pub fn site(&self) -> Site {
        self.page.site(self.cursor)
    }

    /// Puts the cursor on what a statement of another listing of this method became.
    pub fn go_to(&mut self, site: Site) {
        let distance = |&(index, statement): &(usize, &Statement)| {
            let rank = if site.stage.is_optimized() { site.index } else { 0 };
            (statement.origin.abs_diff(site.origin), index.abs_diff(rank))
        };
        let nearest = self.page.statements.iter().enumerate().min_by_key(distance);
        self.cursor = nearest.map_or(0, |(index, _)| index);
    }

    /// The nearest statement in a direction that passes a test, going round at the ends.
    pub fn find(&self, direction: Direction, test: impl Fn(usize) -> bool) -> Option<usize> {
        let count = self.page.statements.len();
        let at = |distance| match direction {
            Direction::Next => (self.cursor + distance) % count,
            Direction::Previous => (self.cursor + count - distance) % count,
        };
        (1..=count).map(at).find(|&index| test(index))
    }

    /// Scrolls no further than it takes to show the cursor in a pane of this height.
    pub fn reveal(&mut self, height: usize) {
        let margin = SCROLL_MARGIN.min(height.saturating_sub(1) / 2);
        self.top = self
            .top
            .max((self.cursor_line() + margin + 1).saturating_sub(height))
            .min(self.cursor_line().saturating_sub(margin))
            .min(self.lines.all.len().saturating_sub(height));
    }
}
