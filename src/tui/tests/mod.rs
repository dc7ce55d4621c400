//! Drives the explorer as `render` does, on the committed captures and a paste.

mod allocating;
mod exploring;
mod files;
mod first_screen;
mod measuring;
mod random;
mod reading;
mod running;
mod snapshots;
mod source;
mod terminal;

use std::any::Any;

use super::app::{App, Event};
use super::draw::colours::Depth;
use super::headless::Headless;
use super::state::{Bookmarks, Document, Settings, State};
use super::windows::list::ListWindow;
use super::windows::notice::Notice;
use super::{Keys, Launch, Picture, Size, table};
use crate::explore::Input;
use crate::lattice::Layers;

const SIZE: Size = Size { columns: 100, rows: 30 };
const LOOP: &str = "repeated(::Float64, ::Int)";

fn state(input: Input, calls: &[&str]) -> State {
    let calls = calls.iter().map(|&call| call.to_owned()).collect();
    let bookmarks = Bookmarks::open(None, &input);
    let launch = Launch {
        input,
        calls,
        layers: Layers::julia(),
        wants_reference: true,
        own_modules: Vec::new(),
    };
    State::new(
        launch,
        Settings::usual(table::keymap(), None, Depth::True).unwrap(),
        bookmarks,
        SIZE,
    )
}

fn open(input: Input, calls: &[&str]) -> Headless {
    Headless::start(App::new(state(input, calls))).unwrap()
}

fn awkward(calls: &[&str]) -> Headless {
    open(Input::Capture("tests/cli/awkward.jlir".into()), calls)
}

fn passes(calls: &[&str]) -> Headless {
    open(Input::Capture("tests/cli/passes.jlir".into()), calls)
}

fn causes(call: &str) -> Headless {
    open(Input::Capture("tests/cli/causes.jlir".into()), &[call])
}

fn paste() -> Headless {
    open(Input::Piped(include_str!("../../../tests/programs/explore/paste.txt")), &[])
}

fn send(explorer: &mut Headless, keys: &str) {
    for press in keys.parse::<Keys>().unwrap().0 {
        assert!(explorer.settle(Event::Press(press)).unwrap().is_continue());
    }
}

fn press<'a>(explorer: &'a mut Headless, keys: &str) -> &'a Document {
    send(explorer, keys);
    explorer.app.state.doc.as_ref().unwrap()
}

/// The text of the statement that some keys lead to.
fn reach(explorer: &mut Headless, keys: &str) -> String {
    press(explorer, keys).statement().unwrap().expr.to_string()
}

#[track_caller]
fn expect(explorer: &mut Headless, keys: &str, text: &str) {
    send(explorer, keys);
    assert!(explorer.screen().contains(text), "no {text:?} after {keys:?}:\n{}", explorer.screen());
}

impl Headless {
    fn screen(&self) -> String {
        self.picture(Picture::Text)
    }

    /// The rows in view of the notice that is open, however narrow the screen is.
    fn notice(&self) -> String {
        let overlay = self.app.overlay.as_deref().map(|it| it as &dyn Any);
        let window = overlay.and_then(|it| it.downcast_ref::<ListWindow<Notice>>());
        window.iter().flat_map(|it| it.list.in_view()).map(|(_, row)| row.to_string()).collect()
    }

    /// The keys that click on the first place where the screen has some text.
    fn click(&self, text: &str) -> String {
        let screen = self.screen();
        let mut lines = screen.lines().zip(1..);
        let place =
            lines.find_map(|(line, row)| Some((line[..line.find(text)?].chars().count(), row)));
        let (column, row) = place.unwrap_or_else(|| panic!("no {text:?} in:\n{screen}"));
        format!("<Click@{},{row}>", column + 1)
    }
}
