//! A window of rows to scroll, filter and choose from. Its [`Content`] says what the rows mean.

use crossterm::event::KeyCode;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Position, Rect};

use super::prompt::SEARCH;
use crate::tui::command::{Command, Footer, Hint, Overlay};
use crate::tui::control::Control;
use crate::tui::draw::{Canvas, indented, inside, last_line, line, row_in};
use crate::tui::keys::{Action, Key, Motion};
use crate::tui::layout::{BARS, Size};
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::tui::widgets::{Field, List};
use crate::view::{Role, Row};

/// The cells of a window's width that are not for its rows.
const MARGIN: usize = 6;
/// However long the details are, this many rows stay in view.
const FEWEST_ROWS: usize = 3;

/// Rows are counted before any filter.
pub trait Content: 'static {
    /// Whether its rows lead somewhere. Any other window only scrolls.
    const HAS_CURSOR: bool = true;
    const CAN_FILTER: bool = true;
    const PLACEMENT: Placement = Placement::Centred;

    /// What follows when a row has been chosen and the window has closed.
    fn choose(&self, _row: usize, _: &State) -> Option<Command> {
        None
    }

    /// Its own keys. `None` leaves the action to the window.
    fn act(&mut self, _: Action, _: &mut List, _: &State) -> Option<Command> {
        None
    }

    /// For an action that neither it nor the window has a use for.
    fn unhandled(&self, _: Action) -> Option<Command> {
        None
    }

    /// What a click on a cell of a row does, if not to choose the row.
    fn click(&self, _row: usize, _column: usize) -> Option<Action> {
        None
    }

    /// The most useful comes first.
    fn hints(&self) -> Vec<Hint> {
        vec![(Action::Descend, "open")]
    }

    /// Its rows, if they depend on the width.
    fn wrap(&self, _width: usize, _: &State) -> Option<Vec<Row>> {
        None
    }

    /// Its rows anew, if an answer that has just come changes them.
    fn late_rows(&self, _: &State) -> Option<Vec<Row>> {
        None
    }

    /// Paragraphs about a row, which stand under the list.
    fn details(&self, _row: usize) -> Option<Vec<Row>> {
        None
    }

    /// For the lower border.
    fn legend(&self) -> &'static str {
        ""
    }

    fn prefetch(&self, _: &State) -> Option<Task> {
        None
    }
}

/// The last line of the screen always stays free for the hints.
#[derive(PartialEq)]
pub enum Placement {
    /// As small as it can be.
    Centred,
    Full,
    /// Between the header and the bars.
    Body,
    /// Above the bars, and as high as any row's details need. The panes make room for it.
    Docked,
}

pub struct ListWindow<C> {
    title: String,
    pub list: List,
    content: C,
    /// The key that opened it, which closes it too.
    opener: Option<Action>,
    /// The width of the screen that its rows were wrapped for.
    columns: Option<u16>,
}

struct Areas {
    frame: Rect,
    filter: Rect,
    list: Rect,
    details: Rect,
}

/// Rows that each stand for one item, and have no keys of their own.
pub struct Menu<T> {
    items: Vec<T>,
    choose: fn(&T, &State) -> Command,
}

impl<T: 'static> Content for Menu<T> {
    fn choose(&self, row: usize, state: &State) -> Option<Command> {
        Some((self.choose)(&self.items[row], state))
    }
}

pub fn menu<T: 'static>(
    title: &str,
    choices: impl IntoIterator<Item = (Row, T)>,
    at: usize,
    choose: fn(&T, &State) -> Command,
) -> ListWindow<Menu<T>> {
    let (rows, items): (Vec<_>, _) = choices.into_iter().unzip();
    ListWindow::new(title, rows, at, Menu { items, choose })
}

impl<C: Content> ListWindow<C> {
    pub fn new(title: &str, rows: impl IntoIterator<Item = Row>, at: usize, content: C) -> Self {
        let (title, list) = (title.to_owned(), List::new(rows, at));
        Self { title, list, content, opener: None, columns: None }
    }

    pub fn opened_by(self, control: Control) -> Self {
        Self { opener: Some(control.action()), ..self }
    }

    pub fn open(self) -> Command {
        Command::Open(Box::new(self))
    }

    fn act(&mut self, action: Action, state: &State) -> Option<Command> {
        if let Some(command) = self.content.act(action, &mut self.list, state) {
            return Some(command);
        }
        let height = self.areas(state.size).list.height.into();
        let is_global = state.settings.keymap.binding(action).is_some_and(|it| it.is_global);
        let list = &mut self.list;
        match action {
            Action::Descend if C::HAS_CURSOR => {
                return Some(Command::Close.and(self.content.choose(list.chosen()?, state)));
            }
            Action::Cancel if list.filter.take().is_some() => list.apply_filter(),
            Action::Cancel | Action::Ascend | Action::Descend => return Some(Command::Close),
            _ if Some(action) == self.opener => return Some(Command::Close),
            _ if is_global => return Some(Command::Close.and(Command::Act(action))),
            _ if action == SEARCH.action() && C::CAN_FILTER => list.filter = Some(Field::default()),
            Action::CallSite(direction) if C::HAS_CURSOR => {
                list.scroll.at = direction.round(list.scroll.at, list.count()).next().unwrap_or(0);
            }
            Action::Move(motion) => list.scroll.apply(motion, list.count(), height),
            Action::Pan(direction) => list.scroll.pan(direction, list.widest),
            _ => return self.content.unhandled(action),
        }
        None
    }

    /// The details of a row under a rule, wrapped to fit inside a frame.
    fn details(&self, row: Option<usize>, frame: Rect) -> Vec<Row> {
        let Some(details) = row.and_then(|row| self.content.details(row)) else {
            return Vec::new();
        };
        let width = usize::from(frame.width).saturating_sub(4);
        let rule = Row::of(Role::Border, "─".repeat(width));
        let room = usize::from(frame.height).saturating_sub(2 + self.list.total().min(FEWEST_ROWS));
        let wrapped = details.iter().flat_map(|row| row.wrapped(width));
        [rule].into_iter().chain(wrapped).take(room).collect()
    }

    fn areas(&self, size: Size) -> Areas {
        let full = Rect { height: size.rows.saturating_sub(1), ..size.area() };
        let body = Rect { y: 1, height: size.rows.saturating_sub(1 + BARS), ..full };
        let body = if body.height < 6 { full } else { body };
        let (count, filter) = (self.list.total(), usize::from(self.list.filter.is_some()));
        let frame = match C::PLACEMENT {
            Placement::Full => full,
            Placement::Body => body,
            Placement::Docked => {
                let rows = 0..count.min(body.height.into());
                let tallest = rows.map(|row| self.details(Some(row), body).len()).max();
                let height = (count + tallest.unwrap_or(0) + 2).min(body.height.into()) as u16;
                Rect { y: body.bottom() - height, height, ..body }
            }
            Placement::Centred => {
                let widest = self.list.widest.max(self.title.len()).max(40 * filter);
                let width = (widest + MARGIN).min(full.width.into());
                let height = (count.max(1) + 2 + filter).min(full.height.into());
                full.centered(Length(width as u16), Length(height as u16))
            }
        };
        let details = self.details(self.list.chosen(), frame).len();
        let heights = [Length(filter as u16), Fill(1), Length(details as u16)];
        let [filter, list, details] = Layout::vertical(heights).areas(inside(frame));
        Areas { frame, filter, list, details }
    }
}

impl<C: Content> Overlay for ListWindow<C> {
    fn press(&mut self, key: Key, state: &State) -> Option<Command> {
        let action = match (&mut self.list.filter, key.code) {
            (None, _) => state.settings.keymap.action(key)?,
            (Some(_), KeyCode::Esc) => Action::Cancel,
            (Some(_), KeyCode::Enter) => Action::Descend,
            (Some(_), KeyCode::Down | KeyCode::Tab) => Action::Move(Motion::Lines(1)),
            (Some(_), KeyCode::Up | KeyCode::BackTab) => Action::Move(Motion::Lines(-1)),
            (Some(_), KeyCode::PageDown) => Action::Move(Motion::Pages(1)),
            (Some(_), KeyCode::PageUp) => Action::Move(Motion::Pages(-1)),
            (Some(filter), _) => {
                filter.press(key);
                self.list.apply_filter();
                return None;
            }
        };
        self.act(action, state)
    }

    /// A click selects a row, and a click on the selected row chooses it.
    fn point(&mut self, action: Option<Action>, at: Position, state: &State) -> Option<Command> {
        if let Some(action) = action {
            return self.act(action, state);
        }
        let areas = self.areas(state.size);
        if !areas.frame.contains(at) {
            return Some(Command::Close);
        }
        let row = self.list.scroll.top + row_in(areas.list, at)?;
        if !C::HAS_CURSOR || row >= self.list.count() {
            return None;
        }
        let was_selected = std::mem::replace(&mut self.list.scroll.at, row) == row;
        let column = usize::from(at.x - areas.list.x) + self.list.scroll.left;
        let action = self.content.click(self.list.chosen()?, column.saturating_sub(2));
        self.act(action.or(was_selected.then_some(Action::Descend))?, state)
    }

    fn layout(&mut self, state: &State) {
        let columns = state.size.columns;
        if self.columns.replace(columns) != Some(columns)
            && let Some(rows) =
                self.content.wrap(usize::from(columns).saturating_sub(MARGIN), state)
        {
            self.list.fill(rows);
        }
        if let Some(rows) = self.content.late_rows(state) {
            self.list.fill(rows);
        }
        let (count, height) = (self.list.count(), self.areas(state.size).list.height.into());
        let scroll = &mut self.list.scroll;
        if C::HAS_CURSOR {
            scroll.reveal(count, height);
        } else {
            scroll.at = scroll.at.min(count.saturating_sub(height));
            scroll.top = scroll.at;
        }
    }

    fn draw(&self, canvas: &mut Canvas, state: &State) {
        let (list, areas) = (&self.list, self.areas(state.size));
        canvas.clear(areas.frame);
        canvas.frame(areas.frame);
        let mut count = Row::default();
        if let Some(filter) = &list.filter {
            let text = filter.row(usize::from(areas.filter.width).saturating_sub(2));
            canvas.put(areas.filter, &Row::of(Role::Key, "/ ").then(text));
            count.push(Role::Dim, format!("{} of {}", list.count(), list.total()));
        }
        canvas.captions(line(areas.frame, 0), Row::of(Role::Title, &self.title), count);
        let details = self.details(list.chosen(), areas.frame);
        canvas.paragraphs(areas.details.inner(Margin::new(1, 0)), &details);
        let below = list.count().saturating_sub(list.scroll.top + usize::from(areas.list.height));
        let more = if below > 0 { format!("↓ {below} more") } else { String::new() };
        let legend = Row::of(Role::Dim, self.content.legend());
        canvas.captions(last_line(areas.frame), legend, Row::of(Role::Dim, more));
        if list.count() == 0 {
            canvas.put(indented(areas.list, 2), &Row::of(Role::Dim, "none"));
        }
        for ((at, row), area) in list.in_view().zip(areas.list.rows()) {
            canvas.pointer(area, (C::HAS_CURSOR && at == list.scroll.at).then_some(true));
            canvas.painter.paint(canvas.buffer, indented(area, 2), row, list.scroll.left);
        }
    }

    fn footer(&self, _: usize) -> Footer {
        let (mut hints, close) = (self.content.hints(), (Action::Cancel, "close"));
        if self.list.filter.is_some() {
            hints.truncate(1);
            hints.push(close);
        } else {
            hints.extend(C::CAN_FILTER.then_some((SEARCH.action(), "narrow")));
            hints.extend([close, (Action::Quit, "quit")]);
        }
        Footer::Hints(hints)
    }

    fn docked_at(&self, state: &State) -> Option<u16> {
        (C::PLACEMENT == Placement::Docked).then(|| self.areas(state.size).frame.y)
    }

    fn prefetch(&self, state: &State) -> Option<Task> {
        self.content.prefetch(state)
    }
}
