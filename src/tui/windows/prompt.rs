//! The questions that are answered on the last line: a text to search for, or a call to open.

use crossterm::event::KeyCode;

use crate::tui::command::{Command, Footer, Overlay, Target};
use crate::tui::control::Control;
use crate::tui::keys::{Action, Direction, Key};
use crate::tui::state::State;
use crate::tui::widgets::Field;
use crate::view::{Role, Row};

pub const SEARCH: Control =
    Control::run("/", "search", "search", "search the view, or narrow a list", |_| {
        Some(ask(Search, Field::default()))
    })
    .takes_text();

pub const OPEN_CALL: Control =
    Control::run(":", "open", "", "open another call", |_| Some(ask(Call, Field::default())))
        .takes_text()
        .global();

/// Fills a screen that has nothing but the prompt for a call.
pub const CALL_ADVICE: &str = "Give each argument a value or a type, as in f(1.0, ::Vector{Int}).";

pub trait Question: 'static {
    const LABEL: &str;
    /// Whether `Backspace` in an empty field closes the prompt.
    const CAN_BACK_OUT: bool = false;

    /// What follows when the prompt has closed on `Enter`.
    fn answer(&self, text: &str, state: &State) -> Option<Command>;

    fn advice(&self, _: &Field) -> &'static str {
        ""
    }

    /// The text that `Up` brings back.
    fn recall<'a>(&self, _: &'a State) -> Option<&'a str> {
        None
    }
}

struct Prompt<Q> {
    question: Q,
    field: Field,
}

pub fn ask(question: impl Question, field: Field) -> Command {
    Command::Open(Box::new(Prompt { question, field }))
}

impl<Q: Question> Overlay for Prompt<Q> {
    fn press(&mut self, key: Key, state: &State) -> Option<Command> {
        let text = self.field.text();
        match (key.code, self.question.recall(state)) {
            (KeyCode::Esc, _) => return Some(Command::Close),
            (KeyCode::Backspace, _) if Q::CAN_BACK_OUT && text.is_empty() => {
                return Some(Command::Close);
            }
            (KeyCode::Enter, _) => {
                return Some(Command::Close.and(self.question.answer(text, state)));
            }
            (KeyCode::Up, Some(earlier)) => self.field = Field::new(earlier, &[]),
            _ => self.field.press(key),
        }
        None
    }

    fn footer(&self, width: usize) -> Footer {
        let text = self.field.row(width.saturating_sub(Q::LABEL.len()));
        let (row, advice) =
            (Row::of(Role::Key, Q::LABEL).then(text), self.question.advice(&self.field));
        let fits = row.width() + advice.len() + 2 < width;
        Footer::Prompt(row.and(Role::Dim, if fits { format!("  {advice}") } else { String::new() }))
    }
}

struct Search;

impl Question for Search {
    const LABEL: &str = "/";
    const CAN_BACK_OUT: bool = true;

    /// An empty answer repeats the last search.
    fn answer(&self, text: &str, state: &State) -> Option<Command> {
        let wanted = if text.is_empty() { &state.search } else { text };
        Some(Command::SetSearch(wanted.into()).and(Command::Act(Action::Match(Direction::Next))))
    }

    fn recall<'a>(&self, state: &'a State) -> Option<&'a str> {
        Some(&state.search)
    }
}

pub struct Call;

impl Question for Call {
    const LABEL: &str = "call: ";

    fn answer(&self, text: &str, _: &State) -> Option<Command> {
        let call = text.trim();
        (!call.is_empty()).then(|| Command::Go(Target::Call(call.to_owned())))
    }

    fn advice(&self, field: &Field) -> &'static str {
        match field.text() {
            _ if field.has_blanks() => "type a type, then Tab for the next",
            "" => "such as f(1.0, ::Int); Up recalls",
            _ => "Enter opens it",
        }
    }

    fn recall<'a>(&self, state: &'a State) -> Option<&'a str> {
        Some(&state.calls.latest)
    }
}
