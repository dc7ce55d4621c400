//! A line of the table of keys, and the trait of the panes that such a line can show.

use ratatui::layout::Rect;

use super::command::Command;
use super::draw::Canvas;
use super::keys::{Action, Binding, Direction};
use super::state::{Document, State};
use super::task::Task;
use crate::view::Row;

/// A key with its hint and its help, and what stands behind it.
#[derive(Clone, Copy)]
pub struct Control {
    pub binding: Binding,
    /// Whether the key would do something now, so that its hint is worth its room.
    pub is_hinted: fn(&State) -> bool,
    pub run: Option<Run>,
    pub pane: Option<NewPane>,
}

type Name = &'static str;
type Run = fn(&State) -> Option<Command>;
type NewPane = fn() -> Box<dyn Pane>;

/// A key that the navigator, the panes or `App` itself handle. See [`Binding`] for the arguments.
pub const fn bind(keys: Name, name: Name, action: Action, hint: Name, help: Name) -> Control {
    let binding = Binding { keys, name, action, hint, help, is_global: false, takes_text: false };
    Control { binding, is_hinted: |_| true, run: None, pane: None }
}

impl Control {
    /// A key that calls a function, as those that open a window do.
    pub const fn run(keys: Name, name: Name, hint: Name, help: Name, run: Run) -> Self {
        Self { run: Some(run), ..bind(keys, name, Action::Run(name), hint, help) }
    }

    /// A key that puts a pane in place of the IR.
    pub const fn view(keys: Name, name: Name, hint: Name, help: Name, new: NewPane) -> Self {
        let control = bind(keys, name, Action::View(name), hint, help);
        Self { pane: Some(new), ..control.hinted_if(State::has_program) }
    }

    /// A key that puts a pane in place of the source and the details.
    pub const fn pane(keys: Name, name: Name, hint: Name, help: Name, new: NewPane) -> Self {
        Self { pane: Some(new), ..bind(keys, name, Action::Pane(name), hint, help) }
    }

    pub const fn hinted_if(self, is_hinted: fn(&State) -> bool) -> Self {
        Self { is_hinted, ..self }
    }

    pub const fn global(mut self) -> Self {
        self.binding.is_global = true;
        self
    }

    pub const fn takes_text(mut self) -> Self {
        self.binding.takes_text = true;
        self
    }

    pub const fn action(self) -> Action {
        self.binding.action
    }
}

/// What a pane may read.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub state: &'a State,
    pub doc: &'a Document,
    /// With its border. It is empty in the methods that have nothing to do with the layout.
    pub area: Rect,
    pub has_focus: bool,
}

impl<'a> Context<'a> {
    pub fn of(state: &'a State) -> Option<Self> {
        Some(Self { state, doc: state.doc.as_ref()?, area: Rect::ZERO, has_focus: false })
    }

    pub fn within(self, area: Rect, has_focus: bool) -> Self {
        Self { area, has_focus, ..self }
    }

    /// The rows inside the border.
    pub fn height(self) -> usize {
        self.area.height.saturating_sub(2).into()
    }
}

/// A part of the screen that shows the page in view. It lasts as long as the explorer does.
pub trait Pane {
    /// For the top line: `typed` or `LLVM`.
    fn title<'a>(&self, cx: Context<'a>) -> &'a str;

    /// Its border has been drawn, and so have a view's captions.
    fn draw(&self, canvas: &mut Canvas, cx: Context);

    /// Forgets the last page. `cx` has the new one.
    fn reset(&mut self, _: Context) {}

    /// Adapts to the area and scrolls to the cursor. It runs after every event.
    fn layout(&mut self, _: Context) {}

    /// `None` passes the action on to the listing.
    fn act(&mut self, _: Action, _: Context) -> Option<Command> {
        None
    }

    /// `row` counts from the first row inside the border.
    fn click(&mut self, _row: usize, _: Context) -> Option<Command> {
        None
    }

    /// Goes to the nearest row that shows some text, which is in lower case.
    fn search(&mut self, _wanted: &str, _: Direction, _: Context) -> Option<Command> {
        None
    }

    /// The rows that it wants when it stands under the listing, with its border.
    fn height(&self) -> u16 {
        u16::MAX
    }

    /// What its key does, if that is more than to make it the view.
    fn open(&self, _: Context) -> Option<Command> {
        None
    }

    /// Whether it can be the view yet. The IR stands in until then.
    fn is_ready(&self, _: Context) -> bool {
        true
    }

    /// What it still lacks for this page. Keys wait for a view's task, and not for any other pane's.
    fn fetch(&self, _: Context) -> Option<Task> {
        None
    }

    /// For a view's lower border: `3/40`.
    fn position(&self, _: Context) -> String {
        String::new()
    }

    /// A line to read above it.
    fn banner(&self, _: Context) -> Option<Row> {
        None
    }

    /// Its rows as Markdown.
    fn markdown(&self, _: Context) -> Option<String> {
        None
    }
}
