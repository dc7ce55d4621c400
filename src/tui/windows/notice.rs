//! A window with a text to read: an error, or news that the last line cannot hold.

use super::list::{Content, ListWindow};
use crate::tui::command::{Command, Hint};
use crate::tui::keys::Action;
use crate::tui::layout::Size;
use crate::tui::state::State;
use crate::view::{Role, Row};

const WIDEST: usize = 100;

pub struct Notice {
    paragraphs: Vec<Row>,
}

pub fn open(title: &str, text: &str) -> Command {
    let paragraphs = text.lines().map(|line| Row::of(Role::Plain, line.replace('\t', "    ")));
    ListWindow::new(title, [], 0, Notice { paragraphs: paragraphs.collect() }).open()
}

/// Opens the window only if the text does not fit on the last line.
pub fn notify(title: &str, text: String, size: Size) -> Command {
    let row = Row::of(Role::Remark, &text);
    let fits = row.width() < size.columns.into() && !text.contains('\n');
    if fits { Command::Say(row) } else { open(title, &text) }
}

impl Content for Notice {
    const HAS_CURSOR: bool = false;
    const CAN_FILTER: bool = false;

    fn unhandled(&self, action: Action) -> Option<Command> {
        Some(Command::Close.and(Command::Act(action)))
    }

    fn hints(&self) -> Vec<Hint> {
        Vec::new()
    }

    fn wrap(&self, width: usize, _: &State) -> Option<Vec<Row>> {
        let wrap = |paragraph: &Row| {
            let lines: Vec<_> = paragraph.wrapped(width.min(WIDEST)).collect();
            if lines.is_empty() { vec![Row::default()] } else { lines }
        };
        Some(self.paragraphs.iter().flat_map(wrap).collect())
    }
}
