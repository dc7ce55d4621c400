//! Thousands of random keys and clicks, at random sizes.

use crossterm::event::KeyCode;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::lattice::Switch;
use crate::tui::keys::{Action, Gesture, Key, Press};

const GESTURES: [Gesture; 6] = {
    use Gesture::*;
    [Click, Click, Click, RightClick, WheelUp, WheelDown]
};

fn batter(mut explorer: Headless, events: usize) {
    let keymap = table::keymap();
    let actions =
        keymap.bindings().map(|binding| binding.action).chain(Switch::all().map(Action::Layer));
    let bound = actions.filter(|&action| action != Action::Quit).flat_map(|it| keymap.keys(it));
    let often = [KeyCode::Tab, KeyCode::Enter, KeyCode::Esc].repeat(5);
    let others = often.into_iter().chain([KeyCode::Char('幅'), KeyCode::Delete]).map(Key::plain);
    let keys: Vec<_> = bound.chain(others).collect();
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut pages = 0;
    for _ in 0..events {
        let size = explorer.app.state.size;
        let event = match random.random_range(0..8) {
            0 => {
                let largest = if random.random() { 9 } else { 140 };
                let [columns, rows] =
                    [largest, largest / 3].map(|side| random.random_range(0..=side));
                Event::Resize(Size { columns, rows })
            }
            1 => {
                let [x, y] = [size.columns, size.rows].map(|side| random.random_range(0..=side));
                let gesture = GESTURES[random.random_range(0..GESTURES.len())];
                Event::Press(Press::Mouse(gesture, (x, y).into()))
            }
            _ => Event::Press(Press::Key(keys[random.random_range(0..keys.len())])),
        };
        // A click may land on the hint for quitting, after which the explorer can go on.
        let _ = explorer.settle(event).unwrap();
        let (screen, size) = (explorer.screen(), explorer.app.state.size);
        assert!(screen.lines().all(|line| line.width() <= size.columns.into()), "{screen}");
        let text = explorer.notice();
        assert!(!text.contains("has a bug"), "{text}");
        pages += usize::from(explorer.app.overlay.is_none());
    }
    assert!(pages > events / 10, "the keys were stuck in an overlay: {pages} of {events}");
}

#[test]
fn on_the_tour() {
    batter(open(Input::Tour, &[]), 2000);
}

#[test]
fn on_captures() {
    batter(awkward(&[]), 700);
    batter(passes(&[]), 700);
}

#[test]
fn on_a_paste() {
    batter(paste(), 2000);
}
