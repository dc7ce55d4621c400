//! What a key asks for.

use crate::explore::Stage;
use crate::lattice::Switch;
use crate::view::Toggle;

/// The view of the IR, which stands in for any view that a frame lacks.
pub const TYPED_VIEW: &str = "typed";

/// A window or a pane needs no variant of its own: `Run`, `View` and `Pane` hold its name.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Action {
    /// Calls the function of this name's control. Most of them open a window.
    Run(&'static str),
    /// Fills the main pane.
    View(&'static str),
    /// Opens or closes a pane in place of the source and the details.
    Pane(&'static str),
    Move(Motion),
    Pan(Direction),
    CallSite(Direction),
    Mark(Direction),
    Match(Direction),
    NextUse,
    /// In a diff, the statement that this one repeats, or its place on the other side.
    Counterpart,
    Unfold,
    Focus,
    Copy,
    Descend,
    Ascend,
    Compiled,
    History(Direction),
    Call(Direction),
    Layer(Switch),
    Stage(Stage),
    Pass(Direction),
    Toggle(Toggle),
    Theme,
    SaveDefaults,
    Cancel,
    Quit,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Direction {
    Next,
    Previous,
}

impl Direction {
    /// Every other place among `count` and then `at` itself, going round at the ends.
    pub fn round(self, at: usize, count: usize) -> impl Iterator<Item = usize> {
        (1..=count).map(move |distance| match self {
            Direction::Next => (at + distance) % count,
            Direction::Previous => (at + count - distance) % count,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Motion {
    Lines(isize),
    Pages(isize),
    First,
    Last,
}

impl Motion {
    pub fn apply(self, at: usize, count: usize, page: usize) -> usize {
        let moved = match self {
            Motion::Lines(lines) => at.saturating_add_signed(lines),
            Motion::Pages(pages) => at.saturating_add_signed(pages * page.max(1) as isize),
            Motion::First => 0,
            Motion::Last => count,
        };
        moved.min(count.saturating_sub(1))
    }
}
