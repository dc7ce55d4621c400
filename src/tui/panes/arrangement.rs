//! Which panes are on the screen, where each goes, and which of them gets the keys.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};

use super::details::Details;
use super::header;
use super::listing::ListingPane;
use super::source::SourcePane;
use super::text::SOURCE;
use crate::tui::command::{Command, Io};
use crate::tui::control::{Context, Control, Pane};
use crate::tui::draw::{Canvas, inside, last_line, line, row_in};
use crate::tui::keys::{Action, Direction, TYPED_VIEW};
use crate::tui::layout::{Areas, Size};
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::tui::windows::call_graph::CALL_TREE;
use crate::tui::windows::prompt::SEARCH;
use crate::tui::windows::{allocations, causes};
use crate::view::{self, Role, Row, Toggle};

/// From this width on, the source has a pane of its own under the listing.
const WIDE: u16 = 100;
/// From this width on, that pane and the details are beside the listing.
const WIDER: u16 = 116;
/// The rows that a lower pane leaves to the rest of the screen, at least.
const ABOVE_LOWER_PANE: u16 = 9;
/// The rows that the source beside the listing leaves to the details, at least.
const UNDER_SOURCE: u16 = 9;
/// The fewest rows that the listing shrinks to, to make way for a docked window.
const ABOVE_WINDOW: u16 = 3;

pub struct Panes {
    listing: ListingPane,
    source: SourcePane,
    /// Those of the table of keys, each with its action.
    others: Vec<(Action, Box<dyn Pane>)>,
    /// The index of the one that stands in place of the source and the details.
    lower: Option<usize>,
    source_has_focus: bool,
}

/// A part that has no room is empty.
struct Parts {
    main: Rect,
    source: Rect,
    /// The details, or the pane in their place.
    lower: Rect,
}

impl Panes {
    pub fn new(controls: impl Iterator<Item = &'static Control>) -> Self {
        let others = controls.filter_map(|it| Some((it.action(), it.pane?()))).collect();
        let (listing, source) = Default::default();
        Self { listing, source, others, lower: None, source_has_focus: false }
    }

    /// The action of the view in the main pane.
    pub fn view(&self, state: &State) -> Action {
        let index = Context::of(state).and_then(|cx| self.covering(cx));
        index.map_or(Action::View(TYPED_VIEW), |index| self.others[index].0)
    }

    pub fn areas(&self, state: &State) -> Areas {
        Areas::new(state.size, &Context::of(state).map(|cx| self.banners(cx)).unwrap_or_default())
    }

    pub fn focus_main(&mut self) {
        self.source_has_focus = false;
    }

    pub fn close_lower(&mut self) {
        self.lower = None;
    }

    /// Forgets the last page.
    pub fn reset(&mut self, cx: Context) {
        self.listing.reset(cx);
        self.source.reset(cx);
        self.others.iter_mut().for_each(|(_, pane)| pane.reset(cx));
    }

    pub fn reveal(&self, index: usize, cx: Context) -> Command {
        self.listing.reveal(index, cx)
    }

    /// What the chosen view lacks, which keys must wait for.
    pub fn fetch_view(&self, state: &State) -> Option<Task> {
        self.others[self.find(Action::View(state.settings.view))?].1.fetch(Context::of(state)?)
    }

    /// The next thing to fetch in the background.
    pub fn prefetch(&self, state: &State) -> Option<Task> {
        let cx = Context::of(state)?;
        let lower = self.lower.and_then(|index| self.others[index].1.fetch(cx));
        let shown = lower.or_else(|| header::fetch(cx)).or_else(|| self.source.fetch(cx));
        shown.or_else(|| allocations::fetch(cx.doc)).or_else(|| causes::count(cx.doc))
    }

    pub fn act(&mut self, action: Action, state: &mut State) -> Option<Command> {
        if action == Action::Focus {
            return self.switch_focus(state);
        }
        let cx = Context::of(state)?;
        let parts = self.parts(None, cx);
        match action {
            Action::View(name) => {
                let pane = self.or_listing(self.find(action));
                pane.open(cx).or(Some(Command::SetView(name)))
            }
            Action::Pane(_) => {
                self.lower = self.find(action).filter(|&index| Some(index) != self.lower);
                self.source_has_focus = false;
                None
            }
            Action::Copy => Some(Command::Io(Io::Copy(self.main(cx).markdown(cx)?))),
            Action::Match(direction) => Some(self.search(direction, &parts, cx)),
            _ => {
                let (pane, own) = self.focused(&parts, cx);
                pane.act(action, own)
                    .or_else(|| self.listing.act(action, cx.within(parts.main, false)))
            }
        }
    }

    /// The pane under the pointer takes the focus. `action` is `None` for a plain click.
    pub fn point(
        &mut self,
        action: Option<Action>,
        at: Position,
        state: &State,
    ) -> Option<Command> {
        let Some(cx) = Context::of(state) else { return action.map(Command::Act) };
        let parts = self.parts(None, cx);
        if parts.source.contains(at) && self.source.sheet.is_some() {
            self.source_has_focus = true;
        } else if parts.main.contains(at) {
            self.source_has_focus = false;
        }
        let on_header = self.areas(state).header.contains(at).then_some(CALL_TREE.action());
        if let Some(action) = action.or(on_header) {
            return Some(Command::Act(action));
        }
        let (pane, cx) = self.focused(&parts, cx);
        pane.click(row_in(inside(cx.area), at)?, cx)
    }

    /// `docked_at` is the top row of a window that the panes make room for.
    pub fn layout(&mut self, docked_at: Option<u16>, state: &mut State) {
        let Some(cx) = Context::of(state) else { return self.focus_main() };
        self.source.load(cx);
        if self.source_has_focus && self.parts(docked_at, cx).source.is_empty() {
            self.focus_main();
        }
        let (parts, covering) = (self.parts(docked_at, cx), self.covering(cx));
        self.listing.is_covered = covering.is_some();
        self.listing.arrange(cx.within(parts.main, false));
        if let (Some(index), Some(doc)) = (self.listing.nearest_shown(cx), &mut state.doc) {
            let leader = doc.leader;
            doc.select(index);
            doc.leader = leader;
        }
        let Some(cx) = Context::of(state) else { return };
        self.listing.layout(cx.within(parts.main, false));
        self.source.layout(cx.within(parts.source, false));
        for (index, area) in [(covering, parts.main), (self.lower, parts.lower)] {
            if let Some(index) = index {
                self.others[index].1.layout(cx.within(area, false));
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, docked_at: Option<u16>, cx: Context) {
        let (areas, parts) = (self.areas(cx.state), self.parts(docked_at, cx));
        header::draw(canvas, self.main(cx).title(cx), cx.within(areas.header, false));
        canvas.paragraphs(areas.banners, &self.banners(cx));
        draw_view(canvas, self.main(cx), cx.within(parts.main, !self.source_has_focus));
        if let Some(index) = self.lower {
            canvas.frame(parts.lower);
            return self.others[index].1.draw(canvas, cx.within(parts.lower, false));
        }
        let is_beside_source = !parts.source.is_empty();
        if is_beside_source {
            canvas.frame(parts.source);
            self.source.draw(canvas, cx.within(parts.source, self.source_has_focus));
        }
        let sheet = self.source.sheet.as_ref().filter(|_| !is_beside_source && self.has_source(cx));
        let source_line = sheet.map(|sheet| sheet.cursor_row(cx));
        let (is_beside_ir, is_under_source) =
            (!self.listing.is_covered, self.view(cx.state) == SOURCE.action());
        let details = Details { is_beside_ir, is_beside_source, is_under_source, source_line };
        details.draw(canvas, cx.within(parts.lower, false));
    }

    fn switch_focus(&mut self, state: &mut State) -> Option<Command> {
        state.doc.as_ref()?;
        if self.source_has_focus {
            self.focus_main();
        } else if self.view(state) == SOURCE.action() {
            return Some(Command::say("The source is the view itself."));
        } else if self.source.sheet.is_none() {
            return Some(Command::say("This method's source is not at hand."));
        } else {
            state.settings.set_toggle(Toggle::SourcePane, true);
            (self.source_has_focus, self.lower) = (true, None);
        }
        None
    }

    fn search(&mut self, direction: Direction, parts: &Parts, cx: Context) -> Command {
        let search = &cx.state.search;
        if search.is_empty() {
            return Command::say(format!(
                "Press {} to search first.",
                cx.state.key(SEARCH.action())
            ));
        }
        let (pane, cx) = self.focused(parts, cx);
        let found = pane.search(&search.to_ascii_lowercase(), direction, cx);
        found.unwrap_or_else(|| Command::say(format!("No match for {search}")))
    }

    fn find(&self, action: Action) -> Option<usize> {
        self.others.iter().position(|other| other.0 == action)
    }

    /// The view in place of the listing, which stands in for one that this frame lacks.
    fn covering(&self, cx: Context) -> Option<usize> {
        let chosen = self.find(Action::View(cx.state.settings.view));
        chosen.filter(|&index| self.others[index].1.is_ready(cx))
    }

    fn or_listing(&self, index: Option<usize>) -> &dyn Pane {
        index.map_or(&self.listing, |index| &*self.others[index].1)
    }

    fn main(&self, cx: Context) -> &dyn Pane {
        self.or_listing(self.covering(cx))
    }

    fn focused<'a>(&mut self, parts: &Parts, cx: Context<'a>) -> (&mut dyn Pane, Context<'a>) {
        match self.covering(cx) {
            _ if self.source_has_focus => (&mut self.source, cx.within(parts.source, true)),
            Some(index) => (&mut *self.others[index].1, cx.within(parts.main, true)),
            None => (&mut self.listing, cx.within(parts.main, true)),
        }
    }

    fn banners(&self, cx: Context) -> Vec<Row> {
        header::banners(cx).into_iter().chain(self.main(cx).banner(cx)).collect()
    }

    fn has_source(&self, cx: Context) -> bool {
        self.source.is_wanted(cx) && self.view(cx.state) != SOURCE.action() && self.lower.is_none()
    }

    fn parts(&self, docked_at: Option<u16>, cx: Context) -> Parts {
        let (Size { columns, rows }, body) = (cx.state.size, self.areas(cx.state).body);
        let above =
            docked_at.map(|y| y.saturating_sub(body.y)).filter(|&rows| rows >= ABOVE_WINDOW);
        let body = Rect { height: above.unwrap_or(body.height).min(body.height), ..body };
        let has_source = self.has_source(cx);
        if has_source && columns >= WIDER && cx.doc.page.listed_diff().is_none() {
            let [main, side] = Layout::horizontal([Fill(1), Length(columns / 5 * 2)]).areas(body);
            let lines = self.source.sheet.as_ref().map(|sheet| sheet.lines(0, side.width - 2, cx));
            let wanted = lines.map_or(1, |lines| lines.take(side.height.into()).count()) as u16 + 2;
            let height = wanted.min(side.height.saturating_sub(UNDER_SOURCE).max(side.height / 2));
            let [source, lower] = Layout::vertical([Length(height), Fill(1)]).areas(side);
            return Parts { main, source, lower };
        }
        let height = match (self.lower, rows) {
            _ if above.is_some() => 0,
            (Some(index), _) => {
                self.others[index].1.height().min(rows.saturating_sub(ABOVE_LOWER_PANE))
            }
            (_, 0..18) => 0,
            _ if self.source_has_focus => body.height / 2,
            (_, 18..24) => 6,
            (_, 24..30) => 7,
            (_, 30..) => 8,
        };
        let [main, under] = Layout::vertical([Fill(1), Length(height)]).areas(body);
        let width = match columns {
            WIDE.. if has_source => columns / 2,
            _ if has_source && self.source_has_focus => columns,
            _ => 0,
        };
        let [source, lower] = Layout::horizontal([Length(width), Fill(1)]).areas(under);
        Parts { main, source, lower }
    }
}

/// Every view has the same border, which describes the frame.
fn draw_view(canvas: &mut Canvas, pane: &dyn Pane, cx: Context) {
    let (summary, area) = (&cx.doc.page.summary, cx.area);
    canvas.frame(area);
    let defined = Row::of(Role::Dim, view::place(&summary.file, summary.line));
    let heading = view::folded(&summary.heading, usize::from(area.width).saturating_sub(4));
    canvas.captions(line(area, 0), Row::of(Role::Title, heading), defined);
    pane.draw(canvas, cx);
    canvas.captions(last_line(area), total(cx), Row::of(Role::Dim, pane.position(cx)));
}

/// The inliner's verdict, or what a pass did.
fn total(Context { state, doc, .. }: Context) -> Row {
    let summary = &doc.page.summary;
    let role = if summary.verdict.is_inlineable() { Role::Good } else { Role::Union };
    let total = match doc.outline.pass_total.clone() {
        Some(total) => total.and(Role::Dim, format!(", threshold {}", summary.verdict.threshold)),
        None => Row::of(Role::Dim, "inlining cost ").and(role, summary.verdict.to_string()),
    };
    let thrown = summary.exception.as_ref().filter(|_| state.has(Toggle::Exceptions));
    let thrown = thrown.map(|thrown| view::throws(thrown, state.toggles()));
    let effects = state.has(Toggle::Effects).then(|| Row::of(Role::Plain, view::effects(summary)));
    let is_priced = state.has(Toggle::Costs) && effects.is_none();
    let legend = is_priced.then(|| Row::of(Role::Dim, "a price, not time"));
    Row::joined([total].into_iter().chain(thrown).chain(effects).chain(legend), " · ")
}
