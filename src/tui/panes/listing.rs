//! The view of the IR. Its keys that seek a statement also work while another view is in its place.

use std::ops::Range;

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Modifier;
use rustc_hash::FxHashSet;

use super::excerpt::Excerpt;
use super::lines::{self, Line, Lines};
use crate::explore::{Agreement, Stage};
use crate::listing::{Diff, Edit, total_cost};
use crate::opt::{CSE, Pass};
use crate::tui::command::{Command, Target};
use crate::tui::control::{Context, Pane};
use crate::tui::draw::{Canvas, below, indented, inside, line};
use crate::tui::keys::{Action, Direction, Motion, TYPED_VIEW};
use crate::tui::state::Document;
use crate::tui::widgets::Scroll;
use crate::tui::windows::causes::FINDINGS;
use crate::view::{self, Haystack, Listing, Role, Row, Toggle, Toggles};

#[derive(Default)]
pub struct ListingPane {
    /// It hides no statement from a view that stands in its place.
    pub is_covered: bool,
    all: Lines,
    /// Without the stable statements.
    notable: Lines,
    /// What stands above the lines, and does not scroll.
    summary: Vec<Row>,
    /// The folds that are closed.
    folds: Vec<Range<usize>>,
    /// The folded statements of typed code that the cursor has been led to.
    opened: FxHashSet<usize>,
    /// How many others there are.
    folded: usize,
    /// What the lines were made for: the width, the numbers of folds, opened statements and
    /// changes, whether typed code is folded, and which of the late marks there are.
    made_for: Option<(u16, [usize; 3], [bool; 4])>,
    haystack: Option<Haystack>,
    /// In lines.
    scroll: Scroll,
    /// Where the cursor is to be on the first screen of a page.
    anchor: Option<Anchor>,
}

enum Anchor {
    Middle,
    BelowTop(usize),
}

impl ListingPane {
    /// Makes the lines, if they are out of date. A fold opens when the cursor lands in it.
    pub fn arrange(&mut self, cx @ Context { state, doc, area, .. }: Context) {
        let (room, hint) =
            (cx.height() / 2, state.hint(FINDINGS.action(), "shows all, with the lines to write"));
        self.summary = lines::summary(&doc.page, area.width, room, hint);
        self.folds.retain(|fold| !fold.contains(&doc.cursor));
        // Only a diff's lines depend on the width.
        let columns = if doc.page.listed_diff().is_some() { area.width } else { 0 };
        let comparison = doc.agreement.as_ref().and_then(Agreement::comparison);
        let has_wide_calls = doc.beyond.as_ref().is_some_and(|it| !it.calls.is_empty());
        let is_unfolded = state.has(Toggle::EveryStatement);
        let listing = doc.listing(Toggles::default().with(Toggle::EveryStatement, is_unfolded));
        if listing.is_folded(doc.cursor) && !self.is_covered {
            self.opened.insert(doc.cursor);
        }
        let allocates = doc.allocating.as_ref().is_some_and(|it| it.count > 0);
        let key = (
            columns,
            [self.folds.len(), self.opened.len(), doc.changes.count()],
            [is_unfolded, comparison.is_some_and(|it| !it.agrees()), has_wide_calls, allocates],
        );
        if self.made_for.replace(key) != Some(key) {
            let hint = state.hint(Action::Unfold, "unfolds");
            let is_shown = |at| !listing.is_folded(at) || self.opened.contains(&at);
            self.folded = (0..doc.page.statements.len()).filter(|&at| !is_shown(at)).count();
            self.all = Lines::of(&listing, columns, is_shown, (&self.folds, &hint));
            self.notable = Lines::of(&listing, columns, |at| listing.is_notable(at), (&[], &hint));
        }
    }

    /// Where the cursor must go, if its statement is hidden.
    pub fn nearest_shown(&self, cx: Context) -> Option<usize> {
        let (lines, cursor) = (self.lines(cx), cx.doc.cursor);
        let &(index, _) = lines.stops.get(lines.stop(cursor))?;
        (index != cursor && self.is_hidden(cursor, cx)).then_some(index)
    }

    /// Selects a statement, and stops hiding it if it is hidden.
    pub fn reveal(&self, index: usize, cx: Context) -> Command {
        let index = index.min(cx.doc.page.statements.len().saturating_sub(1));
        Command::Select(index).and(self.unhide(index, cx))
    }

    /// How many lines the summary takes, and the headings of a diff that is side by side.
    fn heading(&self, cx: Context) -> usize {
        self.summary.len() + usize::from(self.lines(cx).is_split)
    }

    fn hides(&self, cx: Context) -> bool {
        cx.state.has(Toggle::HideStable) && !self.is_covered
    }

    fn lines(&self, cx: Context) -> &Lines {
        if self.hides(cx) { &self.notable } else { &self.all }
    }

    fn is_hidden(&self, index: usize, cx: Context) -> bool {
        self.hides(cx)
            && index < cx.doc.page.statements.len()
            && self.notable.stops.binary_search_by_key(&index, |stop| stop.0).is_err()
            && !cx.doc.listing(cx.state.toggles()).is_notable(index)
    }

    fn unhide(&self, index: usize, cx: Context) -> Option<Command> {
        self.is_hidden(index, cx).then(|| {
            Command::Act(Action::Toggle(Toggle::HideStable))
                .and(Command::say("The stable statements are shown again, since this is one."))
        })
    }

    fn move_cursor(&mut self, motion: Motion, cx: Context) -> Option<Command> {
        let lines = self.lines(cx);
        let mut stop = Scroll { at: lines.stop(cx.doc.cursor), ..self.scroll };
        stop.apply(motion, lines.stops.len(), cx.height());
        let &(index, _) = lines.stops.get(stop.at)?;
        self.scroll.top = stop.top;
        Some(Command::Select(index))
    }

    fn pan(&mut self, direction: Direction, cx: Context) {
        let listing = cx.doc.listing(cx.state.toggles());
        let width = |line: &Line| match *line {
            Line::Statement(at) => listing.text(at).width(),
            Line::Text(_) => 0,
        };
        let in_view = self.lines(cx).all.iter().skip(self.scroll.top).take(cx.height());
        let widest = in_view.map(width).max().unwrap_or(0);
        self.scroll.pan(direction, widest);
    }

    /// The nearest statement to `cursor` that passes a test, among all or only the notable ones.
    fn seek(
        &self,
        (cursor, direction): (usize, Direction),
        only_notable: bool,
        cx: Context,
        test: impl Fn(&Listing, usize) -> bool,
    ) -> Option<usize> {
        let listing = cx.doc.listing(cx.state.toggles().with(Toggle::HideStable, only_notable));
        let stops = &self.notable.stops;
        let passes = |&index: &usize| test(&listing, index);
        if only_notable {
            // From a statement that is hidden, the search starts between two stops.
            let start = match direction {
                Direction::Next => {
                    stops.partition_point(|it| it.0 <= cursor) + stops.len().max(1) - 1
                }
                Direction::Previous => stops.partition_point(|it| it.0 < cursor),
            };
            direction.round(start, stops.len()).map(|stop| stops[stop].0).find(passes)
        } else {
            direction.round(cursor, listing.statements.len()).find(passes)
        }
    }

    /// The first press on a page goes round the calls from the top. That may not be the next call
    /// after the cursor, so it says where it has gone.
    fn next_call(&self, direction: Direction, cx: Context) -> Command {
        let Document { page, cursor, top, .. } = cx.doc;
        let is_call =
            |at: usize| !page.statements[at].callees.is_empty() || page.statements[at].is_dynamic;
        let from = |start| self.seek((start, direction), self.hides(cx), cx, |_, at| is_call(at));
        let Some(index) = from(top.unwrap_or(*cursor)) else {
            return Command::say("No call here leads further down.");
        };
        let news = (from(*cursor) != Some(index)).then(|| {
            let calls = |end| (0..end).filter(|&at| is_call(at)).count();
            let (nth, count) = (calls(index + 1), calls(page.statements.len()));
            let place = Row::of(Role::Remark, format!("Call {nth} of {count}."));
            let next = cx.state.hint(Action::CallSite(Direction::Next), "next call");
            Command::Say(Row::joined([place, next, cx.state.hint(Action::Descend, "in")], "  "))
        });
        self.reveal(index, cx).and(news)
    }

    /// Goes round the uses and back to the value, whose marks stay meanwhile.
    fn next_use(&self, cx: Context) -> Command {
        let Document { outline, subject, cursor, .. } = cx.doc;
        let (links, names) = (&outline.links, subject.names.iter());
        let Some(first) = names.clone().filter_map(|&name| links.uses(name).next()).min() else {
            return Command::say("Nothing here uses this value.");
        };
        let home = Some(subject.index).filter(|home| home > cursor);
        let next = names.filter_map(|&name| links.use_after(name, *cursor)).chain(home).min();
        let next = next.unwrap_or(first.min(subject.index));
        let start = if *cursor == subject.index { Command::Remember } else { Command::DONE };
        start.and(Command::SelectUse(next)).and(self.unhide(next, cx))
    }

    /// Opens every fold or, if all are open, closes them.
    fn unfold(&mut self, cx: Context) -> Command {
        let all = view::folds(&cx.doc.page);
        let is_typed = cx.doc.page.stage() == Stage::Typed && cx.state.has_program();
        if all.is_empty() && !is_typed {
            return Command::say("Nothing is folded here.");
        }
        self.anchor = Some(Anchor::BelowTop(self.scroll.at.saturating_sub(self.scroll.top)));
        self.folds = if self.folds.is_empty() { all } else { Vec::new() };
        self.opened.clear();
        if is_typed { Command::Act(Action::Toggle(Toggle::EveryStatement)) } else { Command::DONE }
    }

    fn counterpart(&self, cx: Context) -> Command {
        match cx.doc.counterpart() {
            Some(index) => self.reveal(index, cx),
            None if cx.doc.page.diff.is_some() => Command::say("This statement has no twin."),
            None => {
                let key = cx.state.key(Action::Stage(Stage::Diff(CSE)));
                Command::say(format!("Twins are found in a diff; {key} opens that of CSE."))
            }
        }
    }

    fn draw_statement(
        &self,
        canvas: &mut Canvas,
        listing: &Listing,
        index: usize,
        area: Rect,
        doc: &Document,
    ) {
        let (gutter, text, left) = (listing.gutter(index), listing.text(index), self.scroll.left);
        canvas.put(area, &gutter);
        let area = indented(area, gutter.width());
        canvas.scrolled(area, &text, left);

        // The value under the cursor is underlined wherever a statement names it.
        let code = text.spans.iter().position(|span| span.role == Role::Code);
        let Some(code) = code else { return };
        let start: usize = text.spans[..code].iter().map(|span| span.text.len()).sum();
        let is_subject =
            |it| doc.outline.links.name(it).is_some_and(|it| doc.subject.names.contains(&it));
        let mentions = view::Printed::of(&listing.statements[index].expr).mentions;
        let own = mentions.into_iter().filter(|&(_, mention)| is_subject(mention));
        let ranges = own.map(|(bytes, _)| start + bytes.start..start + bytes.end);
        canvas.mark(area, &text.to_string(), left, ranges, Modifier::UNDERLINED | Modifier::BOLD);
    }
}

impl Pane for ListingPane {
    fn title<'a>(&self, cx: Context<'a>) -> &'a str {
        cx.doc.page.form.as_deref().unwrap_or(cx.doc.page.stage().name())
    }

    fn draw(&self, canvas: &mut Canvas, cx: Context) {
        let Context { state, doc, has_focus, .. } = cx;
        let (listing, lines, mut inside) =
            (doc.listing(state.toggles()), self.lines(cx), inside(cx.area));
        if lines.all.is_empty() && self.hides(cx) {
            let hint = state.hint(Action::Toggle(Toggle::HideStable), "shows them");
            let row = Row::of(Role::Good, "Every statement here is stable.  ").then(hint);
            return canvas.put(indented(inside, 1), &row);
        }
        for row in &self.summary {
            canvas.put(indented(line(inside, 0), 1), row);
            inside = below(inside);
        }
        let split = doc.page.listed_diff().filter(|_| lines.is_split);
        if let Some(diff) = split {
            draw_headings(canvas, diff, cx.doc.page.stage().pass(), line(inside, 0));
            inside = below(inside);
        }
        for (at, area) in (self.scroll.top..lines.all.len()).zip(inside.rows()) {
            let index = match &lines.all[at] {
                Line::Statement(index) => *index,
                Line::Text(text) => {
                    canvas.scrolled(area, text, 0);
                    continue;
                }
            };
            let pointer = (at == self.scroll.at).then_some(has_focus);
            let Some(diff) = split else {
                // While the source has the focus, every statement of its line is pointed out.
                let is_linked = || doc.page.line_of(&listing.statements[index]) == doc.line();
                canvas
                    .pointer(area, if has_focus { pointer } else { is_linked().then_some(false) });
                self.draw_statement(canvas, &listing, index, indented(area, 1), doc);
                continue;
            };
            let halves = divide(canvas, area);
            if pointer.is_some() {
                let is_after =
                    doc.statement().is_some_and(|it| matches!(it.edit, Edit::Added | Edit::New));
                canvas.buffer.set_style(area, canvas.painter.theme.cursor);
                canvas.pointer(halves[usize::from(is_after)], pointer);
            }
            let (left, right) = diff.sides[index];
            let sides = [(left, &diff.before), (right, &diff.renamed)];
            for ((index, statements), half) in sides.into_iter().zip(halves) {
                let side = Listing { statements, changes: None, ..listing };
                if let Some(index) = index {
                    self.draw_statement(canvas, &side, index, indented(half, 1), doc);
                }
            }
        }
    }

    fn reset(&mut self, Context { doc, .. }: Context) {
        let Scroll { at, top, left } = self.scroll;
        let (anchor, left) = match doc.keeps_scroll {
            true => (Anchor::BelowTop(at.saturating_sub(top)), left),
            false => (Anchor::Middle, 0),
        };
        *self = Self {
            haystack: Some(Haystack::of(&Listing::new(
                &doc.page,
                &doc.outline,
                Toggles::default(),
            ))),
            scroll: Scroll { left, ..Scroll::default() },
            anchor: Some(anchor),
            folds: view::folds(&doc.page),
            ..Self::default()
        };
    }

    fn layout(&mut self, cx: Context) {
        let lines = self.lines(cx);
        let (count, height) = (lines.all.len(), cx.height().saturating_sub(self.heading(cx)));
        if let Some(&(_, line)) = lines.stops.get(lines.stop(cx.doc.cursor)) {
            self.scroll.at = line;
        }
        match self.anchor.take() {
            Some(Anchor::BelowTop(depth)) => self.scroll.top = self.scroll.at.saturating_sub(depth),
            Some(Anchor::Middle) => self.scroll.centre(height),
            None => {}
        }
        self.scroll.reveal(count, height);
    }

    fn act(&mut self, action: Action, cx: Context) -> Option<Command> {
        match action {
            Action::Move(motion) => self.move_cursor(motion, cx),
            Action::Pan(direction) => {
                self.pan(direction, cx);
                Some(Command::DONE)
            }
            Action::CallSite(direction) => Some(self.next_call(direction, cx)),
            // Whatever is marked is notable, and those are fewer to go through.
            Action::Mark(direction) => {
                let found =
                    self.seek((cx.doc.cursor, direction), true, cx, |it, at| it.is_marked(at));
                Some(
                    found.map_or(Command::say("No statement is marked."), |at| self.reveal(at, cx)),
                )
            }
            Action::Unfold => Some(self.unfold(cx)),
            Action::NextUse => Some(self.next_use(cx)),
            Action::Counterpart => Some(self.counterpart(cx)),
            _ => None,
        }
    }

    fn click(&mut self, row: usize, cx: Context) -> Option<Command> {
        let lines = self.lines(cx);
        let index = lines.statement(self.scroll.top + row.checked_sub(self.heading(cx))?)?;
        // A double click on the row that a page opens on must not descend twice.
        let is_selected = index == cx.doc.cursor && cx.doc.leader.is_none() && cx.doc.top.is_none();
        Some(if is_selected { Command::Act(Action::Descend) } else { self.reveal(index, cx) })
    }

    /// `%7` also finds the statement of that number.
    fn search(&mut self, wanted: &str, direction: Direction, cx: Context) -> Option<Command> {
        let number = wanted.strip_prefix('%').and_then(|number| number.parse().ok());
        let haystack = self.haystack.as_ref()?;
        let start = cx.doc.top.unwrap_or(cx.doc.cursor);
        let found = self.seek((start, direction), self.hides(cx), cx, |listing, index| {
            number == Some(listing.statements[index].number)
                || haystack.has(index, wanted, listing.toggles)
                || listing.has_late_note(index, wanted)
        });
        Some(self.reveal(found?, cx))
    }

    /// Its key also leaves lowered code and diffs.
    fn open(&self, Context { state, doc, .. }: Context) -> Option<Command> {
        let is_typed = matches!(doc.page.stage(), Stage::Typed | Stage::Optimized);
        let is_as_pasted = state.is_paste() && doc.page.listed_diff().is_none();
        Some(match is_typed || is_as_pasted {
            true => Command::SetView(TYPED_VIEW),
            false => Command::Go(Target::Stage(Stage::Typed)),
        })
    }

    fn position(&self, cx: Context) -> String {
        let count = cx.doc.page.statements.len();
        let position = format!("{}/{count}", count.min(cx.doc.cursor + 1));
        let folded = self.folded + self.folds.iter().map(Range::len).sum::<usize>();
        let hidden = (self.all.stops.len() + folded).saturating_sub(self.notable.stops.len());
        let key = cx.state.key(Action::Unfold);
        match self.folded {
            _ if self.hides(cx) => format!("{hidden} hidden · {position}"),
            0 => position,
            folded => format!("{key} unfolds {folded} · {position}"),
        }
    }

    fn banner(&self, cx: Context) -> Option<Row> {
        let pass = cx.doc.page.listed_diff().and(cx.doc.page.stage().pass())?;
        let [back, on] =
            [Direction::Previous, Direction::Next].map(|way| cx.state.key(Action::Pass(way)));
        let passes = Row::of(Role::Key, format!(" {back} ")).then(view::passes(pass));
        Some(passes.and(Role::Key, format!(" {on}  ")).then(view::pass_owner(pass)))
    }

    fn markdown(&self, cx: Context) -> Option<String> {
        let toggles = cx.state.toggles().with(Toggle::LongTypes, true);
        let (listing, lines) =
            (Listing { subject: None, ..cx.doc.listing(toggles) }, self.lines(cx));
        let excerpt = Excerpt::new(lines.all.len(), self.scroll.top);
        let statements = lines.all[excerpt.lines.clone()].iter().flat_map(|line| match *line {
            Line::Statement(at) => at..at + 1 + usize::from(lines.pairs(&listing, at)),
            Line::Text(_) => 0..0,
        });
        let rows: Vec<_> = statements.map(|at| listing.row(at)).collect();
        Some(excerpt.markdown(&cx.doc.page, self.title(cx), "julia", &rows))
    }
}

/// The headings of a diff that is side by side.
fn draw_headings(canvas: &mut Canvas, diff: &Diff, pass: Option<&Pass>, area: Rect) {
    let sides = [("before", total_cost(&diff.before)), ("after", total_cost(&diff.after))];
    for ((when, cost), half) in sides.into_iter().zip(divide(canvas, area)) {
        let pass = pass.map(|pass| format!(" {}", pass.name));
        let heading = Row::of(Role::Title, format!(" {when}{}", pass.unwrap_or_default()));
        canvas.put(half, &heading.and(Role::Dim, format!(" · inlining cost {}", view::cost(cost))));
    }
}

/// Draws a rule through the middle of a line, and gives the halves.
fn divide(canvas: &mut Canvas, area: Rect) -> [Rect; 2] {
    let widths = [Constraint::Fill(1), Constraint::Length(1), Constraint::Fill(1)];
    let [left, rule, right] = Layout::horizontal(widths).areas(area);
    canvas.put(rule, &Row::of(Role::Border, "┃"));
    [left, right]
}
