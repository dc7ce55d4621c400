//! The views that are a text of the frame: its source, its syntax tree, LLVM and native code.

use std::rc::Rc;

use super::sheet::{self, Missing, Sheet};
use crate::explore::{Rendering, Text};
use crate::tui::command::Command;
use crate::tui::control::{Context, Control, Pane};
use crate::tui::draw::Canvas;
use crate::tui::keys::{Action, Direction, TYPED_VIEW};
use crate::tui::task::{NoAnswer, Task};
use crate::view::{Role, Row, Toggle};

pub const SOURCE: Control =
    Control::view("S", "source", "source", "the source, with the inferred types in place", || {
        TextView::boxed("source", "source", |_| Rendering::Source)
    });

pub const SYNTAX: Control = Control::view("A", "syntax", "AST", "the syntax tree", || {
    TextView::boxed("syntax", "syntax tree", |_| Rendering::Syntax)
});

pub const LLVM: Control = Control::view("L", "llvm", "LLVM", "Julia's LLVM IR", || {
    TextView::boxed("llvm", "LLVM", |debug| Rendering::Llvm { debug })
});

pub const NATIVE: Control = Control::view("N", "native", "native", "Julia's native code", || {
    TextView::boxed("native", "native", |debug| Rendering::Native { debug })
});

struct TextView {
    /// That of its control.
    name: &'static str,
    title: &'static str,
    /// With debug information, or without.
    rendering: fn(bool) -> Rendering,
    /// One for each rendering of this page that has been shown.
    sheets: Vec<Sheet>,
}

impl TextView {
    fn boxed(
        name: &'static str,
        title: &'static str,
        rendering: fn(bool) -> Rendering,
    ) -> Box<dyn Pane> {
        Box::new(Self { name, title, rendering, sheets: Vec::new() })
    }

    fn wanted(&self, cx: Context) -> Rendering {
        (self.rendering)(cx.state.has(Toggle::DebugInfo))
    }

    fn text(&self, cx: Context) -> Option<Rc<Text>> {
        cx.doc.cached::<Text>().find(|text| text.rendering == self.wanted(cx))
    }

    fn sheet(&self, cx: Context) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.rendering == Some(self.wanted(cx)))
    }

    fn sheet_mut(&mut self, cx: Context) -> Option<&mut Sheet> {
        let wanted = Some(self.wanted(cx));
        self.sheets.iter_mut().find(|sheet| sheet.rendering == wanted)
    }

    /// `is_asked_for` tells its key from a new page or toggle that has left the view without text.
    fn task(&self, is_asked_for: bool, cx: Context) -> Task {
        let (name, title, rendering) = (self.name, self.title, self.wanted(cx));
        let doing = format!("fetching the {title} view");
        let task = sheet::fetch(rendering, cx.doc, doing, move || Some(Command::SetView(name)));
        task.on_failure(move |why, state| {
            if !matches!(why, NoAnswer::Cancelled) {
                state.doc.as_mut()?.cache(Missing(rendering));
            }
            match why {
                NoAnswer::Cancelled if !is_asked_for => {
                    Some(Command::SetView(TYPED_VIEW).and(why.report()))
                }
                NoAnswer::Unavailable(_) if !is_asked_for => Some(Command::say(format!(
                    "This frame has no {title} view here, so this is its IR."
                ))),
                _ => why.report(),
            }
        })
    }
}

impl Pane for TextView {
    fn title<'a>(&self, _: Context<'a>) -> &'a str {
        self.title
    }

    fn draw(&self, canvas: &mut Canvas, cx: Context) {
        if let Some(sheet) = self.sheet(cx) {
            sheet.draw(canvas, cx);
        }
    }

    fn reset(&mut self, _: Context) {
        self.sheets.clear();
    }

    fn layout(&mut self, cx: Context) {
        if self.sheet(cx).is_none() {
            self.sheets.extend(self.text(cx).map(|text| Sheet::new(text, Some(self.wanted(cx)))));
        }
        if let Some(sheet) = self.sheet_mut(cx) {
            sheet.layout(cx);
        }
    }

    fn act(&mut self, action: Action, cx: Context) -> Option<Command> {
        self.sheet_mut(cx)?.act(action, cx)
    }

    fn click(&mut self, row: usize, cx: Context) -> Option<Command> {
        self.sheet_mut(cx)?.click(row, cx)
    }

    fn search(&mut self, wanted: &str, direction: Direction, cx: Context) -> Option<Command> {
        self.sheet_mut(cx)?.search(wanted, direction, cx)
    }

    fn open(&self, cx: Context) -> Option<Command> {
        (!self.is_ready(cx)).then(|| Command::Wait(self.task(true, cx)))
    }

    fn is_ready(&self, cx: Context) -> bool {
        self.text(cx).is_some()
    }

    fn fetch(&self, cx: Context) -> Option<Task> {
        let is_settled = self.is_ready(cx) || sheet::is_missing(self.wanted(cx), cx.doc);
        (!is_settled).then(|| self.task(false, cx))
    }

    fn position(&self, cx: Context) -> String {
        self.sheet(cx).map(|sheet| sheet.position(cx.state)).unwrap_or_default()
    }

    fn banner(&self, cx: Context) -> Option<Row> {
        Some(Row::of(Role::Julia, format!(" {}", self.text(cx)?.note.as_ref()?)))
    }

    fn markdown(&self, cx: Context) -> Option<String> {
        Some(self.sheet(cx)?.markdown(self.title, cx))
    }
}
