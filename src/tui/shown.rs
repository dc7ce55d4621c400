//! The page in view, and the user's place in it.

use std::rc::Rc;

use super::keys::{Direction, Motion};
use super::layout::Areas;
use super::lines::{Line, Lines};
use super::views::Sheet;
use super::widgets::Scroll;
use crate::explore::{
    Agreement, Audit, CallGraph, Listings, Page, Rendering, Site, Stage, Statement, Step, Survey,
};
use crate::view::{Changes, Haystack, Listing, Outline, Subject, Toggle, Toggles};

pub struct Shown {
    pub page: Page,
    pub outline: Outline,
    haystack: Haystack,
    /// Each of these four is `None` until it has been asked for and has come.
    pub agreement: Option<Agreement>,
    pub julias_listings: Option<Listings>,
    pub survey: Option<Survey>,
    pub graph: Option<Rc<CallGraph>>,
    /// On an untested Julia. Until this page `is_audited`, it is that of the page before.
    pub audit: Option<Audit>,
    pub is_audited: bool,
    pub changes: Changes,
    /// The other texts of this frame that have come, and those that cannot be had.
    pub sheets: Vec<Sheet>,
    pub lacks: Vec<Rendering>,
    /// The index of a statement.
    pub cursor: usize,
    /// The cursor's statement, unless the cursor is going through its uses.
    subject: Subject,
    /// The sheet that put the cursor where it is, by moving to a line.
    pub leader: Option<usize>,
    /// In lines.
    pub scroll: Scroll,
    arrangement: Arrangement,
    /// Where the user was before a layer took the path away, to return to when it is back.
    pub exile: Option<(Vec<Step>, Site)>,
    /// The stage that leaving a diff returns to.
    pub before_diff: Stage,
    /// Why the last reload failed, which makes this page older than the program.
    pub breakage: Option<String>,
}

#[derive(Default)]
struct Arrangement {
    /// The width that the lines are for; `None` when they are out of date.
    columns: Option<u16>,
    all: Lines,
    /// Without the stable statements.
    notable: Lines,
    /// Until the first screen, how far below its top the cursor should be, if not in the middle.
    entry: Option<Option<usize>>,
}

impl Shown {
    pub fn new(page: Page) -> Self {
        let outline = Outline::of(&page);
        let mut shown = Self {
            haystack: Haystack::of(&Listing::new(&page, &outline, Toggles::default())),
            sheets: Sheet::beside(&page.source).into_iter().collect(),
            outline,
            page,
            agreement: None,
            julias_listings: None,
            survey: None,
            graph: None,
            audit: None,
            is_audited: false,
            changes: Changes::default(),
            lacks: Vec::new(),
            cursor: 0,
            subject: Subject::default(),
            leader: None,
            scroll: Scroll::default(),
            arrangement: Arrangement { entry: Some(None), ..Arrangement::default() },
            exile: None,
            before_diff: Stage::Typed,
            breakage: None,
        };
        shown.put_cursor(0);
        shown
    }

    /// Keeps the cursor at the height that it had on an earlier page of this frame.
    pub fn take_place_of(&mut self, old: &Shown, changes: Changes) {
        self.arrangement.entry = Some(Some(old.scroll.at.saturating_sub(old.scroll.top)));
        (self.scroll.left, self.before_diff, self.changes) =
            (old.scroll.left, old.before_diff, changes);
    }

    pub fn agree(&mut self, agreement: Agreement) {
        if agreement.comparison().is_some_and(|comparison| !comparison.agrees()) {
            self.arrangement.columns = None;
        }
        self.agreement = Some(agreement);
    }

    pub fn listing(&self, toggles: Toggles) -> Listing<'_> {
        Listing {
            comparison: self.agreement.as_ref().and_then(Agreement::comparison),
            changes: Some(&self.changes),
            subject: Some(&self.subject),
            ..Listing::new(&self.page, &self.outline, toggles)
        }
    }

    pub fn lines(&self, toggles: Toggles) -> &Lines {
        let Arrangement { all, notable, .. } = &self.arrangement;
        if toggles.has(Toggle::HideStable) { notable } else { all }
    }

    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    pub fn statement(&self) -> Option<&Statement> {
        self.page.statements.get(self.cursor)
    }

    /// The line of the source that the user is on.
    pub fn line(&self) -> u32 {
        let led = self.leader.map(|sheet| self.sheets[sheet].line()).filter(|&line| line > 0);
        let own = self.statement().map(|statement| self.page.line_of(statement));
        led.or(own).unwrap_or(self.page.summary.line)
    }

    pub fn site(&self) -> Site {
        self.page.site(self.cursor)
    }

    /// `None` names the source beside the listing.
    pub fn sheet(&self, rendering: Option<Rendering>) -> Option<usize> {
        self.sheets.iter().position(|sheet| sheet.rendering == rendering)
    }

    pub fn put_cursor(&mut self, index: usize) {
        (self.cursor, self.leader) = (index, None);
        let links = &self.outline.links;
        self.subject = self.statement().map_or_else(Subject::default, |statement| Subject {
            index,
            names: links.names(statement),
            operands: links.operands(statement),
        });
    }

    /// Puts the cursor on what a statement of another listing of this method became.
    pub fn go_to(&mut self, site: Site) {
        let distance = |&(index, statement): &(usize, &Statement)| {
            let rank = if site.stage.is_optimized() { site.index } else { 0 };
            (statement.origin.abs_diff(site.origin), index.abs_diff(rank))
        };
        let nearest = self.page.statements.iter().enumerate().min_by_key(distance);
        self.put_cursor(nearest.map_or(0, |(index, _)| index));
    }

    /// Puts the cursor on the most telling statement of the line that a sheet is on.
    pub fn follow(&mut self, sheet: usize) {
        let on_line = || self.outline.on_line(self.sheets[sheet].line());
        let listing = self.listing(Toggles::default());
        let notable = on_line().find(|&at| listing.is_notable(at));
        let call = || on_line().find(|&at| !self.page.statements[at].callees.is_empty());
        let best = notable.or_else(call).or_else(|| on_line().next());
        if let Some(index) = best {
            self.put_cursor(index);
        }
        self.leader = Some(sheet);
    }

    pub fn move_cursor(&mut self, motion: Motion, toggles: Toggles, height: usize) {
        let lines = self.lines(toggles);
        let mut stop = Scroll { at: lines.stop(self.cursor), ..self.scroll };
        stop.apply(motion, lines.stops.len(), height);
        if let Some(&(index, _)) = lines.stops.get(stop.at) {
            self.scroll.top = stop.top;
            self.put_cursor(index);
        }
    }

    pub fn pan(&mut self, direction: Direction, toggles: Toggles, height: usize) {
        let listing = self.listing(toggles);
        let width = |line: &Line| match *line {
            Line::Statement(at) => listing.text(at).width(),
            Line::Reason(_) => 0,
        };
        let in_view = self.lines(toggles).all.iter().skip(self.scroll.top).take(height);
        let widest = in_view.map(width).max().unwrap_or(0);
        self.scroll.pan(direction, widest);
    }

    /// The nearest statement in a direction that is not hidden and passes a test.
    pub fn find(
        &self,
        direction: Direction,
        toggles: Toggles,
        test: impl Fn(&Listing, usize) -> bool,
    ) -> Option<usize> {
        let (listing, lines) = (self.listing(toggles), self.lines(toggles));
        if toggles.has(Toggle::HideStable) {
            // From a statement that is hidden, the search starts between two stops.
            let (stops, cursor) = (&lines.stops, self.cursor);
            let start = match direction {
                Direction::Next => {
                    stops.partition_point(|it| it.0 <= cursor) + stops.len().max(1) - 1
                }
                Direction::Previous => stops.partition_point(|it| it.0 < cursor),
            };
            let stops = direction.round(start, stops.len());
            return stops.map(|stop| lines.stops[stop].0).find(|&index| test(&listing, index));
        }
        direction
            .round(self.cursor, self.page.statements.len())
            .find(|&index| test(&listing, index))
    }

    /// Whether a statement has this number, or shows this text, which is in lower case.
    pub fn matches(&self, listing: &Listing, index: usize, wanted: &str) -> bool {
        let number = wanted.strip_prefix('%').and_then(|number| number.parse().ok());
        number.is_some_and(|number: usize| number == listing.statements[index].number)
            || self.haystack.has(index, wanted, listing.toggles)
            || listing.has_late_note(index, wanted)
    }

    /// Lays the panes out, links their cursors and scrolls them into view.
    pub fn settle(&mut self, areas: &Areas, toggles: Toggles, view: Option<Rendering>) {
        // Only a diff's lines depend on the width.
        let columns = if self.page.listed_diff().is_some() { areas.main.width } else { 0 };
        if self.arrangement.columns.replace(columns) != Some(columns) {
            let listing = self.listing(Toggles::default());
            let all = Lines::of(&listing, columns, |_| true);
            self.arrangement.notable = Lines::of(&listing, columns, |at| listing.is_notable(at));
            self.arrangement.all = all;
        }
        let lines = self.lines(toggles);
        let (count, height) = (lines.all.len(), areas.listing_height(lines.is_split));
        if let Some(&(index, line)) = lines.stops.get(lines.stop(self.cursor)) {
            self.scroll.at = line;
            if index != self.cursor && self.is_hidden(self.cursor, toggles) {
                let leader = self.leader;
                self.put_cursor(index);
                self.leader = leader;
            }
        }
        match self.arrangement.entry.take() {
            Some(Some(depth)) => self.scroll.top = self.scroll.at.saturating_sub(depth),
            Some(None) => self.scroll.centre(height),
            None => {}
        }
        self.scroll.reveal(count, height);

        let line = self.line();
        for (index, sheet) in self.sheets.iter_mut().enumerate() {
            let height = match sheet.rendering {
                None => areas.source_height(),
                rendering if rendering == view => areas.listing_height(false),
                Some(_) => continue,
            };
            if self.leader != Some(index) {
                sheet.go_to(line, height);
            }
            sheet.scroll.reveal(sheet.lines.len(), height);
        }
    }

    pub fn is_hidden(&self, index: usize, toggles: Toggles) -> bool {
        toggles.has(Toggle::HideStable)
            && index < self.page.statements.len()
            && self.arrangement.notable.stops.binary_search_by_key(&index, |stop| stop.0).is_err()
            && !self.listing(toggles).is_notable(index)
    }
}
