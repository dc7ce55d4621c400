//! The pane with the plain source, beside or under the listing.

use super::sheet::{self, Missing, Sheet};
use crate::explore::{Rendering, Text, TextLine};
use crate::tui::command::Command;
use crate::tui::control::{Context, Pane};
use crate::tui::draw::{Canvas, indented, inside, line};
use crate::tui::keys::{Action, Direction};
use crate::tui::task::{NoAnswer, Task};
use crate::view::{Role, Row, Toggle};

#[derive(Default)]
pub struct SourcePane {
    /// `None` while the page has no source.
    pub sheet: Option<Sheet>,
}

impl SourcePane {
    /// Takes the page's source, which may come later than the page.
    pub fn load(&mut self, cx: Context) {
        let source = &cx.doc.page.source;
        if self.sheet.is_none() && !source.is_empty() {
            let line = |(line, text): &(u32, String)| TextLine {
                text: text.clone(),
                line: *line,
                inserts: Vec::new(),
            };
            let lines = source.iter().map(line).collect();
            let text = Text { rendering: Rendering::Source, lines, note: None };
            self.sheet = Some(Sheet::new(text.into(), None));
        }
    }

    /// Whether it is switched on, and has a source or may yet get one.
    pub fn is_wanted(&self, cx: Context) -> bool {
        cx.state.has(Toggle::SourcePane) && (self.sheet.is_some() || can_ask_julia(cx))
    }
}

/// Only Julia has the source of Base's methods.
fn can_ask_julia(cx: Context) -> bool {
    cx.state.launch.is_live() && !sheet::is_missing(Rendering::Source, cx.doc)
}

impl Pane for SourcePane {
    fn title<'a>(&self, _: Context<'a>) -> &'a str {
        "source"
    }

    fn draw(&self, canvas: &mut Canvas, cx: Context) {
        let hint =
            cx.state.hint(Action::Focus, if cx.has_focus { "to the IR" } else { "move here" });
        canvas.captions(line(cx.area, 0), cx.doc.location(), hint);
        match &self.sheet {
            Some(sheet) => sheet.draw(canvas, cx),
            None => canvas.put(indented(inside(cx.area), 1), &Row::of(Role::Dim, "asking Julia…")),
        }
    }

    fn reset(&mut self, _: Context) {
        self.sheet = None;
    }

    fn layout(&mut self, cx: Context) {
        if let Some(sheet) = &mut self.sheet {
            sheet.layout(cx);
        }
    }

    fn act(&mut self, action: Action, cx: Context) -> Option<Command> {
        self.sheet.as_mut()?.act(action, cx)
    }

    fn click(&mut self, row: usize, cx: Context) -> Option<Command> {
        self.sheet.as_mut()?.click(row, cx)
    }

    fn search(&mut self, wanted: &str, direction: Direction, cx: Context) -> Option<Command> {
        self.sheet.as_mut()?.search(wanted, direction, cx)
    }

    fn fetch(&self, cx: Context) -> Option<Task> {
        if self.sheet.is_some() || !self.is_wanted(cx) {
            return None;
        }
        let task = sheet::fetch(Rendering::Source, cx.doc, String::new(), || None);
        Some(task.on_failure(|why, state| {
            state.doc.as_mut()?.cache(Missing(Rendering::Source));
            matches!(why, NoAnswer::Cancelled).then(|| why.report())?
        }))
    }
}
