//! The page in view, what has been fetched about it since, and the cursor that all panes share.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use crate::explore::{
    Agreement, Allocating, Allocations, Audit, Beyond, Destination, FindingCount, Page, Rendering,
    Site,
};
use crate::listing::{Stability, Statement};
use crate::view::{self, Changes, Listing, Outline, Role, Row, Subject, Toggles};

pub struct Document {
    pub page: Page,
    pub outline: Outline,
    /// How it differs from this frame's last page, after a reload or a switch of layers.
    pub changes: Changes,
    /// Whether it takes the place of such a page, and is to be scrolled as that one was.
    pub keeps_scroll: bool,
    /// `None` until Julia has answered.
    pub agreement: Option<Agreement>,
    /// `None` until it has been fetched.
    pub beyond: Option<Beyond>,
    /// `None` until they have been fetched.
    pub allocating: Option<Allocating>,
    /// The sites that were found last, perhaps for an earlier page, but never before a reload.
    pub allocations: Option<Arc<Allocations>>,
    /// `None` until they have been counted.
    pub findings: Option<FindingCount>,
    /// Only for an untested Julia. It is that of the page before until this one `is_audited`.
    pub audit: Option<Audit>,
    pub is_audited: bool,
    /// Why the last reload failed, which makes this page older than the program.
    pub reload_error: Option<String>,
    /// Whatever panes and windows have fetched about this page, each under a type of its own.
    cache: Vec<Rc<dyn Any>>,
    /// The index of a statement.
    pub cursor: usize,
    /// Until the user moves the cursor, `Tab` and a search start here, at the top, and not at the
    /// statement that the page opened on. The same keys then lead to the same call whatever is wrong
    /// with the code.
    pub top: Option<usize>,
    /// The cursor's statement, unless the cursor is going through its uses.
    pub subject: Subject,
    pub leader: Option<Leader>,
}

/// The pane of text that put the cursor where it is, by moving to a line.
#[derive(Clone, Copy)]
pub struct Leader {
    /// `None` for the source beside the listing.
    pub rendering: Option<Rendering>,
    /// Zero for a row that comes from no line of the source.
    pub line: u32,
}

impl Document {
    pub fn new(page: Page) -> Self {
        let mut doc = Self {
            outline: Outline::of(&page),
            page,
            changes: Changes::default(),
            keeps_scroll: false,
            agreement: None,
            beyond: None,
            allocating: None,
            allocations: None,
            findings: None,
            audit: None,
            is_audited: false,
            reload_error: None,
            cache: Vec::new(),
            cursor: 0,
            top: None,
            subject: Subject::default(),
            leader: None,
        };
        doc.select(0);
        doc
    }

    pub fn cache<T: Any>(&mut self, value: T) -> Rc<T> {
        let value = Rc::new(value);
        self.cache.push(value.clone());
        value
    }

    pub fn cached<T: Any>(&self) -> impl Iterator<Item = Rc<T>> {
        self.cache.iter().filter_map(|value| value.clone().downcast().ok())
    }

    pub fn listing(&self, toggles: Toggles) -> Listing<'_> {
        Listing {
            comparison: self.agreement.as_ref().and_then(Agreement::comparison),
            changes: Some(&self.changes),
            beyond: self.beyond.as_ref(),
            allocating: self.allocating.as_ref(),
            subject: Some(&self.subject),
            ..Listing::new(&self.page, &self.outline, toggles)
        }
    }

    pub fn statement(&self) -> Option<&Statement> {
        self.page.statements.get(self.cursor)
    }

    /// In a diff, the statement that the cursor's repeats, or its place on the other side.
    pub fn counterpart(&self) -> Option<usize> {
        self.outline.counterpart(self.cursor)
    }

    /// The line of the source that the user is on.
    pub fn line(&self) -> u32 {
        let led = self.leader.map(|leader| leader.line).filter(|&line| line > 0);
        let own = self.statement().map(|statement| self.page.line_of(statement));
        led.or(own).unwrap_or(self.page.summary.line)
    }

    /// The statement of a task's body that the user means by the line of a text that they are on:
    /// one that is unstable where none of the frame's own is, or any if the frame has none there.
    pub fn in_task(&self) -> Option<Destination> {
        let line = self.leader?.line;
        let is_unstable = |it: &Statement| {
            it.is_dynamic
                || it.typing.as_ref().is_some_and(|it| it.stability == Stability::Unstable)
        };
        let rank = |it: &Statement| (!it.is_dynamic, !is_unstable(it), it.callees.is_empty());
        let (task, best) = self.beyond.as_ref()?.on_line(line).min_by_key(|it| rank(it.1))?;
        let mut own = self.outline.on_line(line).map(|at| &self.page.statements[at]);
        let is_meant = if is_unstable(best) { !own.any(is_unstable) } else { own.next().is_none() };
        is_meant.then(|| Destination { query: task.query.clone(), site: Site::typed(best.origin) })
    }

    /// `prog.jl:7`.
    pub fn location(&self) -> Row {
        Row::of(Role::Dim, view::place(&self.page.summary.file, self.line()))
    }

    pub fn site(&self) -> Site {
        self.page.site(self.cursor)
    }

    /// Puts the cursor on what a reader should see first.
    pub fn point(&mut self) {
        self.select(self.listing(Toggles::default()).start());
        self.top = Some(0);
    }

    pub fn select(&mut self, index: usize) {
        self.select_use(index);
        let links = &self.outline.links;
        self.subject = self.statement().map_or_else(Subject::default, |statement| Subject {
            index,
            names: links.names(statement),
            operands: links.operands(statement),
        });
    }

    /// Moves to a use of the subject, which stays the subject.
    pub fn select_use(&mut self, index: usize) {
        (self.cursor, self.leader, self.top) = (index, None, None);
    }

    pub fn select_site(&mut self, site: Site) {
        self.select(self.index_of(site));
    }

    /// What a statement of another listing of this method became.
    pub fn index_of(&self, site: Site) -> usize {
        let distance = |&(index, statement): &(usize, &Statement)| {
            let rank = if site.stage.is_optimized() { site.index } else { 0 };
            (statement.origin.abs_diff(site.origin), index.abs_diff(rank))
        };
        let nearest = self.page.statements.iter().enumerate().min_by_key(distance);
        nearest.map_or(0, |(index, _)| index)
    }

    /// Selects the statement of a line that has most to say: the first that is warned of or marked,
    /// or else its first call.
    pub fn select_line(&mut self, leader: Leader) {
        let listing = self.listing(Toggles::default());
        let rank = |&at: &usize| {
            let is_call = !self.page.statements[at].callees.is_empty();
            match listing.is_folded(at) {
                true => 4,
                false if listing.is_warned_of(at) => 0,
                false if listing.is_marked(at) => 1,
                false => 2 + usize::from(!is_call),
            }
        };
        if let Some(index) = self.outline.on_line(leader.line).min_by_key(rank) {
            self.select(index);
        }
        (self.leader, self.top) = (Some(leader), None);
    }
}
