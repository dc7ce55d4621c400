//! The windows that open over the listing, and their keys.

use crossterm::event::KeyCode;

use super::app::{App, Arrival, Command};
use super::keys::{self, Action, BINDINGS, Direction};
use super::layout;
use super::why::Causes;
use crate::explore::{Comparison, Destination, Entry, Page, Pick, Query, Stage, Statement};
use crate::lattice::Switch;
use crate::view::{MARKS, Role, Row};

pub enum Overlay {
    Window(Window),
    Search(String),
}

pub struct Window {
    pub title: String,
    pub rows: Vec<Row>,
    /// The chosen row of a choice, and the first row in view of any other window.
    pub at: usize,
    pub left: usize,
    pub purpose: Purpose,
}

pub enum Purpose {
    Calls,
    Methods,
    Callees(Vec<Pick>),
    Causes(Causes),
    /// With the key that opened it, and where each row leads.
    Places(Action, Vec<Destination>),
    Help,
    Error,
    Julia {
        is_optimized: bool,
    },
}

impl Window {
    pub fn is_choice(&self) -> bool {
        matches!(
            self.purpose,
            Purpose::Calls
                | Purpose::Methods
                | Purpose::Callees(_)
                | Purpose::Causes(_)
                | Purpose::Places(..)
        )
    }

    /// The keys that work here, with what they do.
    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        let own = match &self.purpose {
            Purpose::Causes(causes) => causes.hints(),
            Purpose::Places(..) => vec![(Action::Descend, "go there")],
            Purpose::Julia { is_optimized: true } => {
                vec![(Action::Stage(Stage::Optimized), "typed")]
            }
            Purpose::Julia { .. } => vec![(Action::Stage(Stage::Optimized), "optimized")],
            _ => Vec::from_iter(self.is_choice().then_some((Action::Descend, "open"))),
        };
        own.into_iter().chain([(Action::Cancel, "close"), (Action::Quit, "quit")]).collect()
    }
}

impl Overlay {
    pub fn window(
        title: &str,
        purpose: Purpose,
        at: usize,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let rows = rows.into_iter().collect();
        Overlay::Window(Window { title: title.to_owned(), rows, at, left: 0, purpose })
    }

    pub fn calls(entries: &[Entry], at: usize) -> Self {
        let row = |entry: &Entry| {
            let topic = entry.hint.and_then(|hint| hint.split_once(':'));
            let topic = topic.map(|(topic, _)| format!("{topic:13}")).unwrap_or_default();
            Row::of(Role::Title, topic).and(Role::Code, &entry.call)
        };
        Self::window("Calls", Purpose::Calls, at, entries.iter().map(row))
    }

    pub fn methods(page: &Page) -> Self {
        let rows = page.methods.iter().map(|method| Row::of(Role::Plain, method));
        Self::window("Methods that match", Purpose::Methods, page.query.method, rows)
    }

    pub fn callees(statement: &Statement) -> Self {
        let picks = statement.callees.iter().map(|callee| callee.pick).collect();
        let rows = statement.callees.iter().map(|callee| Row::of(Role::Plain, &callee.label));
        Self::window("Descend into", Purpose::Callees(picks), 0, rows)
    }

    pub fn error(error: &anyhow::Error) -> Self {
        let text = format!("{error:#}");
        let rows = text.lines().map(|line| Row::of(Role::Plain, line));
        Self::window("Error", Purpose::Error, 0, rows)
    }

    pub fn julia(comparison: &Comparison, is_optimized: bool) -> Self {
        let (title, text) = match is_optimized {
            true => ("Julia's own optimized code", &comparison.optimized),
            false => ("Julia's own typed code", &comparison.typed),
        };
        let rows = text.lines().map(|line| Row::of(Role::Code, line));
        Self::window(title, Purpose::Julia { is_optimized }, 0, rows)
    }

    pub fn help() -> Self {
        let entry = |role, key: &str, text: &str| {
            Row::of(role, format!("{key:>14}  ")).and(Role::Plain, text)
        };
        let heading = |text| [Row::default(), Row::of(Role::Title, text)];
        let bindings = BINDINGS.iter().map(|binding| {
            let names: Vec<_> = binding.keys.iter().copied().map(keys::name).collect();
            entry(Role::Key, &names.join(" "), binding.help)
        });
        let layers = Switch::all().map(|layer| {
            entry(
                Role::Key,
                &layer.key().to_string(),
                &format!("{}: {}", layer.name(), layer.knows()),
            )
        });
        let marks = MARKS.iter().map(|mark| entry(mark.role, mark.sign, mark.meaning));
        let rows = std::iter::once(Row::of(Role::Title, "Layers: what inference keeps track of"))
            .chain(layers)
            .chain(heading("Keys"))
            .chain(bindings)
            .chain(heading("Marks"))
            .chain(marks);
        Self::window("Help", Purpose::Help, 0, rows)
    }
}

impl App {
    /// Handles a key in an overlay, which closes unless it is put back.
    pub fn press_in(&mut self, overlay: Overlay, key: KeyCode) -> Option<Command> {
        match overlay {
            Overlay::Search(text) => self.press_in_search(text, key),
            Overlay::Window(window) => self.press_in_window(window, keys::action(key)),
        }
    }

    fn press_in_search(&mut self, mut text: String, key: KeyCode) -> Option<Command> {
        match key {
            KeyCode::Esc => return None,
            KeyCode::Enter => {
                if !text.is_empty() {
                    self.search = text;
                }
                return self.act(Action::Match(Direction::Next));
            }
            KeyCode::Backspace => drop(text.pop()?),
            KeyCode::Char(letter) => text.push(letter),
            _ => {}
        }
        self.overlay = Some(Overlay::Search(text));
        None
    }

    fn press_in_window(&mut self, mut window: Window, action: Option<Action>) -> Option<Command> {
        let height = usize::from(layout::window(self.size, &window).height.saturating_sub(2));
        if let (Some(action), Purpose::Causes(causes)) = (action, &window.purpose)
            && let Some(command) = self.press_in_causes(causes, window.at, action)
        {
            return command;
        }
        match (action, &window.purpose) {
            (Some(Action::Quit), _) => return Some(Command::Quit),
            (Some(Action::Descend), Purpose::Calls) => return self.open(window.at),
            (Some(Action::Descend), Purpose::Callees(picks)) => {
                return self.enter(picks[window.at]);
            }
            (Some(Action::Descend), Purpose::Places(_, destinations)) => {
                return self.jump(destinations[window.at].clone());
            }
            (Some(action), Purpose::Places(key, _)) if action == *key => return None,
            (Some(Action::Descend), Purpose::Methods) => {
                let query = self.shown.as_ref()?.page.query.clone();
                let query = Query { method: window.at, path: Vec::new(), ..query };
                return self.request(query, Arrival::Entered);
            }
            (Some(Action::Ascend), Purpose::Methods) if self.offers(Action::Calls) => {
                return self.act(Action::Calls);
            }
            (Some(Action::Cancel | Action::Ascend | Action::Descend), _)
            | (Some(Action::Help), Purpose::Help)
            | (Some(Action::Julia), Purpose::Julia { .. }) => {
                self.offer_calls_if_empty();
                return None;
            }
            (Some(Action::Help), _) => return self.act(Action::Help),
            (Some(Action::Stage(Stage::Optimized)), &Purpose::Julia { is_optimized }) => {
                let comparison = self.shown.as_ref()?.agreement.as_ref()?.comparison()?;
                self.overlay = Some(Overlay::julia(comparison, !is_optimized));
                return None;
            }
            (Some(Action::Move(motion)), _) => {
                let last_page = if window.is_choice() { 0 } else { height.saturating_sub(1) };
                let stops = window.rows.len().saturating_sub(last_page);
                window.at = motion.apply(window.at, stops, height);
            }
            (Some(Action::CallSite(direction)), _) if window.is_choice() => {
                let count = window.rows.len();
                let step = if direction == Direction::Next { 1 } else { count - 1 };
                window.at = (window.at + step) % count;
            }
            (Some(Action::Pan(columns)), _) => {
                let widest = window.rows.iter().map(Row::width).max().unwrap_or(0);
                window.left = window.left.saturating_add_signed(columns).min(widest);
            }
            _ => {}
        }
        self.overlay = Some(Overlay::Window(window));
        None
    }
}
