//! A text of the frame in view, with a cursor that is tied to the listing's by source line.

use std::rc::Rc;

use super::excerpt::Excerpt;
use crate::explore::{Rendering, ShowText, Text};
use crate::tui::command::Command;
use crate::tui::control::Context;
use crate::tui::draw::{Canvas, indented, inside};
use crate::tui::keys::{Action, Direction};
use crate::tui::state::{Document, Leader, State};
use crate::tui::task::Task;
use crate::tui::widgets::Scroll;
use crate::view::{self, Role, Row, Toggle};

/// With fewer cells than this, source is cut instead of wrapped.
const NARROWEST_WRAP: usize = 20;

pub struct Sheet {
    text: Rc<Text>,
    /// `None` for the source beside the listing, which has no annotations.
    pub rendering: Option<Rendering>,
    scroll: Scroll,
    /// Whether it has yet to be shown.
    is_new: bool,
}

/// In a page's cache, a text that could not be had and is not to be asked for again.
pub struct Missing(pub Rendering);

pub fn is_missing(rendering: Rendering, doc: &Document) -> bool {
    doc.cached::<Missing>().any(|missing| missing.0 == rendering)
}

/// Puts a text into the page's cache, and then goes on with `then`.
pub fn fetch(
    rendering: Rendering,
    doc: &Document,
    doing: String,
    then: impl FnOnce() -> Option<Command> + Send + 'static,
) -> Task {
    Task::new(ShowText(doc.page.query.clone(), rendering), doing, move |text, state: &mut State| {
        let doc = state.doc.as_mut()?;
        if rendering == Rendering::Source && doc.page.source.is_empty() {
            doc.page.source = text.lines.iter().map(|it| (it.line, it.text.clone())).collect();
            if text.lines.is_empty() {
                doc.cache(Missing(rendering));
            }
        }
        doc.cache(text);
        then()
    })
}

impl Sheet {
    pub fn new(text: Rc<Text>, rendering: Option<Rendering>) -> Self {
        Self { text, rendering, scroll: Scroll::default(), is_new: true }
    }

    /// `3/40`.
    pub fn position(&self, state: &State) -> String {
        let count = self.text.lines.len();
        let position = format!("{}/{count}", count.min(self.scroll.at + 1));
        let types = if state.has(Toggle::EveryType) { "fewer types" } else { "every type" };
        match self.rendering == Some(Rendering::Source) && state.has(Toggle::Types) {
            true => format!("{} {types} · {position}", state.key(Action::Unfold)),
            false => position,
        }
    }

    pub fn cursor_row(&self, cx: Context) -> Row {
        let (gutter, text) = self.row(self.scroll.at, cx);
        gutter.then(text)
    }

    /// Follows the listing's cursor, unless it was this sheet that moved it.
    pub fn layout(&mut self, cx: Context) {
        let (line, height) = (cx.doc.line(), cx.height());
        if !self.leads(cx) {
            let is_new = std::mem::take(&mut self.is_new);
            if self.line() != line
                && let Some(at) = self.text.lines.iter().position(|row| row.line == line)
            {
                self.scroll.at = at;
                if is_new {
                    self.scroll.centre(height);
                }
            }
        }
        self.scroll.reveal(self.text.lines.len(), height);

        // Wrapped lines may have pushed the cursor out of the pane.
        let Scroll { at, top, .. } = self.scroll;
        let lines = self.lines(top, inside(cx.area).width, cx).map(|line| line.0);
        let rows: Vec<_> = lines.take_while(|&row| row <= at).collect();
        if let Some(last_hidden) = rows.len().checked_sub(usize::from(inside(cx.area).height) + 1) {
            self.scroll.top = at.min(rows[last_hidden] + 1);
        }
    }

    pub fn act(&mut self, action: Action, cx: Context) -> Option<Command> {
        match action {
            Action::Move(motion) => {
                self.scroll.apply(motion, self.text.lines.len(), cx.height());
                Some(self.select(self.scroll.at))
            }
            Action::Pan(direction) => {
                let lines = self.lines(self.scroll.top, 0, cx).take(cx.state.size.rows.into());
                let widest = lines.map(|line| line.2.width()).max();
                if let Some(widest) = widest.filter(|_| !self.is_source()) {
                    self.scroll.pan(direction, widest);
                }
                Some(Command::DONE)
            }
            Action::Unfold if self.rendering == Some(Rendering::Source) => {
                Some(Command::Act(Action::Toggle(Toggle::EveryType)))
            }
            _ => None,
        }
    }

    pub fn click(&mut self, row: usize, cx: Context) -> Option<Command> {
        let (at, ..) = self.lines(self.scroll.top, inside(cx.area).width, cx).nth(row)?;
        let is_selected = at == self.scroll.at && self.leads(cx);
        Some(if is_selected { Command::Act(Action::Descend) } else { self.select(at) })
    }

    pub fn search(&mut self, wanted: &str, direction: Direction, cx: Context) -> Option<Command> {
        let is_annotated = matches!(self.rendering, Some(Rendering::Source | Rendering::Syntax));
        let has = |text: &str| text.to_ascii_lowercase().contains(wanted);
        let Document { page, top, .. } = cx.doc;
        let top = top.and_then(|top| Some(page.line_of(page.statements.get(top)?)));
        let top = top.map(|line| self.text.lines.iter().position(|row| row.line == line));
        let start = top.map_or(self.scroll.at, Option::unwrap_or_default);
        let at = direction.round(start, self.text.lines.len()).find(|&at| {
            has(&self.text.lines[at].text) || is_annotated && has(&self.row(at, cx).1.to_string())
        })?;
        Some(self.select(at))
    }

    pub fn draw(&self, canvas: &mut Canvas, cx: Context) {
        let (page, inside) = (&cx.doc.page, inside(cx.area));
        let counterpart = cx.doc.counterpart().filter(|_| self.rendering.is_none());
        let marked_line = counterpart.map(|at| page.line_of(&page.statements[at]));
        let mut previous = None;
        let lines = self.lines(self.scroll.top, inside.width, cx);
        for (area, (at, gutter, text)) in inside.rows().zip(lines) {
            let starts = previous.replace(at) != Some(at);
            if starts && Some(self.text.lines[at].line) == marked_line {
                canvas.put(area, &Row::of(Role::Good, "◆"));
            }
            if at == self.scroll.at {
                canvas.buffer.set_style(area, canvas.painter.theme.cursor);
                canvas.pointer(area, starts.then_some(cx.has_focus));
            }
            canvas.put(indented(area, 1), &gutter);
            canvas.scrolled(indented(area, 1 + gutter.width()), &text, self.scroll.left);
        }
    }

    pub fn markdown(&self, title: &str, cx: Context) -> String {
        let excerpt = Excerpt::new(self.text.lines.len(), self.scroll.top);
        let rows = excerpt.lines.clone().map(|at| self.row(at, cx));
        let rows: Vec<_> = rows.map(|(gutter, text)| gutter.then(text)).collect();
        let language = match self.text.rendering {
            Rendering::Llvm { .. } => "llvm",
            Rendering::Native { .. } => "asm",
            Rendering::Source | Rendering::Syntax => "julia",
        };
        excerpt.markdown(&cx.doc.page, title, language, &rows)
    }

    /// From a row on, the lines of a pane that is `width` cells wide inside: each with its row's
    /// index, its gutter and its text. Source is wrapped, and other texts scroll sideways.
    pub fn lines(
        &self,
        top: usize,
        width: u16,
        cx: Context,
    ) -> impl Iterator<Item = (usize, Row, Row)> {
        (top..self.text.lines.len()).flat_map(move |at| {
            let (gutter, text) = self.row(at, cx);
            let room = usize::from(width).saturating_sub(1 + gutter.width());
            let pieces = if self.is_source() && room >= NARROWEST_WRAP && text.width() > room {
                let spaces = text.to_string().bytes().take_while(|&byte| byte == b' ').count();
                let wrapped = text.hanging(room, (spaces + 4).min(room / 2));
                wrapped.take(cx.state.size.rows.into()).collect()
            } else {
                vec![text]
            };
            let blank = Row::default().fitted(gutter.width());
            let gutters = [gutter].into_iter().chain(std::iter::repeat(blank));
            gutters.zip(pieces).map(move |(gutter, text)| (at, gutter, text))
        })
    }

    /// The gutter and the text.
    fn row(&self, at: usize, cx: Context) -> (Row, Row) {
        let (line, listing) = (&self.text.lines[at], cx.doc.listing(cx.state.toggles()));
        let digits = self.text.lines.last().map_or(0, |last| last.line.to_string().len());
        let blank = Row::of(Role::Plain, " ");
        match self.rendering {
            None => (listing.source_gutter(line.line, digits), view::plain(line, Role::Code)),
            Some(Rendering::Source) => listing.annotated(line, digits),
            Some(Rendering::Syntax) => (blank, listing.with_types(line)),
            Some(Rendering::Llvm { .. }) => (blank, view::plain(line, Role::Llvm)),
            Some(Rendering::Native { .. }) => (blank, view::plain(line, Role::Assembly)),
        }
    }

    fn select(&mut self, at: usize) -> Command {
        self.scroll.at = at;
        Command::SelectLine(Leader { rendering: self.rendering, line: self.line() })
    }

    /// The line of the source that the cursor's row comes from, or 0.
    fn line(&self) -> u32 {
        self.text.lines.get(self.scroll.at).map_or(0, |row| row.line)
    }

    fn leads(&self, cx: Context) -> bool {
        cx.doc.leader.is_some_and(|leader| leader.rendering == self.rendering)
    }

    fn is_source(&self) -> bool {
        self.text.rendering == Rendering::Source
    }
}
