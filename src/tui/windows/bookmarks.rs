//! The key that bookmarks a frame, and the window that lists the bookmarks.

use super::list::{Content, ListWindow};
use crate::tui::command::{Command, Hint, Target};
use crate::tui::control::Control;
use crate::tui::keys::Action;
use crate::tui::state::{Bookmark, State};
use crate::tui::widgets::List;
use crate::view::{Role, Row};

pub const BOOKMARK: Control =
    Control::run("b", "bookmark", "", "bookmark this frame, or remove its bookmark", toggle);

pub const BOOKMARKS: Control = Control::run("B", "bookmarks", "", "list the bookmarks", |state| {
    Some(open(state.bookmarks.read().map(|(own, _)| own), 0, state))
})
.global();

fn toggle(state: &State) -> Option<Command> {
    let (doc, bookmarks) = (state.doc.as_ref()?, &state.bookmarks);
    let new = (!bookmarks.has(&doc.page)).then(|| bookmarks.at_cursor(doc));
    let key = state.key(BOOKMARKS.action());
    let news = match (&new, &bookmarks.file) {
        (None, _) => "Bookmark removed.".to_owned(),
        (_, Some(_)) => format!("Bookmarked; {key} lists them."),
        (_, None) => format!("Bookmarked for this run; {key} lists them."),
    };
    Some(match bookmarks.write(&doc.page.route, new) {
        Ok(own) => Command::SetBookmarks(own).and(Command::say(news)),
        Err(error) => Command::error(&error),
    })
}

fn open(own: anyhow::Result<Vec<Bookmark>>, at: usize, state: &State) -> Command {
    let own = match own {
        Ok(own) => own,
        Err(error) => return Command::error(&error),
    };
    let row = |it: &Bookmark| {
        Row::of(Role::Plain, &it.trail).and(Role::Dim, format!("  {}  {}", it.place, it.stage))
    };
    let next = if own.is_empty() {
        let key = state.key(BOOKMARK.action());
        Command::say(format!("This input has no bookmarks; {key} sets one."))
    } else {
        ListWindow::new("Bookmarks", own.iter().map(row), at, Marked).opened_by(BOOKMARKS).open()
    };
    Command::SetBookmarks(own).and(next)
}

/// Its rows are the state's bookmarks, which only it can change while it is open.
struct Marked;

impl Content for Marked {
    fn choose(&self, row: usize, state: &State) -> Option<Command> {
        let (goal, site) = state.bookmarks.own[row].target(state.layers());
        Some(Command::Go(Target::Bookmark(goal, site)))
    }

    fn act(&mut self, action: Action, list: &mut List, state: &State) -> Option<Command> {
        let row = list.chosen().filter(|_| action == BOOKMARK.action())?;
        let rest = state.bookmarks.write(&state.bookmarks.own[row].route, None);
        Some(Command::Close.and(open(rest, row, state)))
    }

    fn hints(&self) -> Vec<Hint> {
        vec![(Action::Descend, "open"), (BOOKMARK.action(), "remove")]
    }
}
