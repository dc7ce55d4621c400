//! The window of loops, which opens at the one under the cursor.

use std::rc::Rc;

use super::list::{Content, ListWindow, Placement};
use crate::explore::{Destination, ListLoops, Loop};
use crate::tui::command::{Command, Hint, Target};
use crate::tui::control::Control;
use crate::tui::edit::{self, EDIT};
use crate::tui::keys::Action;
use crate::tui::state::{Document, State};
use crate::tui::task::Task;
use crate::tui::widgets::List;
use crate::view::{self, Row};

pub const LOOPS: Control = Control::run(
    "&",
    "loops",
    "",
    "the loop under the cursor: vectors, bounds checks, advice",
    show,
);

struct Loops(Rc<Vec<Loop>>);

fn show(state: &State) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    if let Some(all) = doc.cached().next() {
        return Some(open(doc, all));
    }
    let request = ListLoops(doc.page.query.clone());
    let task = Task::new(request, "looking at the loops", |all: Vec<Loop>, state| {
        let doc = state.doc.as_mut()?;
        let all = doc.cache(all);
        Some(open(doc, all))
    });
    task.wait()
}

fn open(doc: &Document, all: Rc<Vec<Loop>>) -> Command {
    if all.is_empty() {
        return Command::say("This frame runs no loop, and nor do your methods below it.");
    }
    let here = under_cursor(doc, &all);
    let title =
        if here.is_some() { "The loop under the cursor" } else { "The cursor is in no loop" };
    let rows: Vec<_> = all.iter().map(view::loop_row).collect();
    let title = format!("{title}; {} in and below this frame", all.len());
    ListWindow::new(&title, rows, here.unwrap_or(0), Loops(all)).opened_by(LOOPS).open()
}

/// The innermost loop around the cursor's statement, or else around its line. That may be a loop
/// of a closure or a task, whose source is part of the frame's.
fn under_cursor(doc: &Document, all: &[Loop]) -> Option<usize> {
    let has_statement = |Loop { site, .. }: &Loop| {
        doc.leader.is_none()
            && site.position.calls.is_empty()
            && site.statements.contains(&doc.site().origin)
    };
    let has_line = |Loop { site, .. }: &Loop| {
        site.place.file == doc.page.summary.file && site.lines.contains(&doc.line())
    };
    all.iter().rposition(has_statement).or_else(|| all.iter().rposition(has_line))
}

impl Content for Loops {
    const CAN_FILTER: bool = false;
    const PLACEMENT: Placement = Placement::Docked;

    fn choose(&self, row: usize, state: &State) -> Option<Command> {
        let to = Destination::new(&state.doc.as_ref()?.page.query, &self.0[row].site.position);
        Some(Command::Go(Target::Statement(to)))
    }

    fn act(&mut self, action: Action, list: &mut List, state: &State) -> Option<Command> {
        let place = &self.0[list.chosen().filter(|_| action == EDIT.action())?].site.place;
        Some(Command::Close.and(edit::open(state.doc.as_ref()?, place.file.clone(), place.line)))
    }

    fn hints(&self) -> Vec<Hint> {
        vec![(Action::Descend, "go there"), (EDIT.action(), "edit")]
    }

    fn details(&self, row: usize) -> Option<Vec<Row>> {
        Some(view::loop_details(&self.0[row]))
    }
}
