//! What a pane or a window asks to have done. `App` carries it out.

use std::any::Any;

use anyhow::Error;
use ratatui::layout::Position;

use super::draw::Canvas;
use super::keys::{Action, Direction, Key};
use super::state::{Bookmark, Leader, State};
use super::task::{Job, Reply, Task};
use crate::explore::{Destination, Editor, Goal, Page, Query, Site, Stage, Step};
use crate::view::{Role, Row};

pub enum Command {
    All(Vec<Command>),
    /// Does what the action's key does when no window is open.
    Act(Action),
    /// Replaces the hints until the next key.
    Say(Row),
    /// Says a text if the last line can hold it, and otherwise alerts with this title.
    Notify(&'static str, String),
    /// Opens a window with a title and a text.
    Alert(&'static str, String),
    Open(Box<dyn Overlay>),
    /// Closes the window or the prompt.
    Close,
    /// Closes the window, and leaves a prompt open.
    CloseWindow,
    /// Closes the pane that stands in place of the source and the details.
    ClosePane,
    SetView(&'static str),
    SetSearch(String),
    SetBookmarks(Vec<Bookmark>),
    /// Adds the cursor's place to the history.
    Remember,
    Select(usize),
    /// Selects a statement, and stops hiding it if it is hidden.
    Reveal(usize),
    /// Moves the cursor to a use of its value, whose marks stay.
    SelectUse(usize),
    SelectLine(Leader),
    /// Asks for another page.
    Go(Target),
    /// Shows a page that has come, with the query that it was asked for by, if any.
    Show(Box<Page>, Option<Query>, Reason),
    /// With what to do once the program has been read again.
    Reload(Option<Reply>),
    /// Goes on with what had to wait for a reload.
    Resume(Reply),
    /// Asks the engine, and holds back keys until it answers.
    Wait(Task),
    Io(Io),
}

impl Command {
    /// The answer to a key that has been handled and needs nothing more.
    pub const DONE: Command = Command::All(Vec::new());

    pub fn say(text: impl AsRef<str>) -> Self {
        Command::Say(Row::of(Role::Remark, text))
    }

    pub fn error(error: &Error) -> Self {
        Command::Alert("Error", format!("{error:#}"))
    }

    pub fn unavailable(why: impl Into<String>) -> Self {
        Command::Notify("Not available", why.into())
    }

    /// Says the warnings, if there are any.
    pub fn warn(warnings: &[String]) -> Option<Self> {
        (!warnings.is_empty()).then(|| Command::say(warnings.join("; ")))
    }

    pub fn and(self, next: impl Into<Option<Command>>) -> Self {
        Command::All([self].into_iter().chain(next.into()).collect())
    }
}

/// What only the driver can do.
pub enum Io {
    /// Displaces any earlier job.
    Submit(Box<dyn Job>),
    Cancel,
    Edit(Editor),
    Copy(String),
    Quit,
    Fail(Error),
}

pub enum Target {
    /// A place in the list of calls.
    Entry(usize),
    /// A call as the user would type it.
    Call(String),
    /// One of the methods that match the root call.
    Method(usize),
    Step(Step),
    /// The frame in view at another stage.
    Stage(Stage),
    Frame(Query),
    Statement(Destination),
    Bookmark(Goal, Site),
}

/// Why a page was asked for, which decides where its cursor goes.
#[derive(Clone, Copy)]
pub enum Reason {
    NewRoot,
    Descent,
    /// To a frame, and to no statement of it in particular.
    Visit,
    Jump(Site),
    /// To another stage of the frame in view.
    Restage(Site),
    LayerSwitch(Site),
    History(Direction, Site),
    Reload,
}

/// A key for the last line, with what it does.
pub type Hint = (Action, &'static str);

/// What an overlay puts on the last line.
pub enum Footer {
    Hints(Vec<Hint>),
    Prompt(Row),
}

/// A window or a prompt. It gets every key until it asks to be closed.
pub trait Overlay: Any {
    fn press(&mut self, key: Key, state: &State) -> Option<Command>;

    /// `action` is that of the wheel, the right button or a hint; a plain click has none.
    fn point(&mut self, _action: Option<Action>, _at: Position, _: &State) -> Option<Command> {
        None
    }

    /// Adapts to the screen's size and scrolls to the cursor. It runs after every event.
    fn layout(&mut self, _: &State) {}

    fn draw(&self, _: &mut Canvas, _: &State) {}

    fn footer(&self, width: usize) -> Footer;

    /// Its top row, if the panes should shrink to stay in view above it.
    fn docked_at(&self, _: &State) -> Option<u16> {
        None
    }

    /// What it still lacks, to be fetched without holding back keys.
    fn prefetch(&self, _: &State) -> Option<Task> {
        None
    }
}
