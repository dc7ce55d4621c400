//! The help: every key as it is bound, in groups, and what the marks mean.

use super::list::{Content, ListWindow, Placement};
use crate::lattice::Switch;
use crate::tui::command::Hint;
use crate::tui::control::Control;
use crate::tui::keys::{Action, Keymap, Motion};
use crate::tui::state::State;
use crate::view::{MARKS, Role, Row};

pub const HELP: Control = Control::run("?", "help", "help", "this help", |_| {
    Some(ListWindow::new("Help", [], 0, Help).opened_by(HELP).open())
})
.global();

/// The cells for the keys of one action, and for one whole column.
const KEYS: usize = 14;
const COLUMN: usize = 72;
/// How many groups of keys come before the marks, and before the layers.
const MARKS_AT: usize = 4;
const LAYERS_AT: usize = 6;

struct Help;

impl Content for Help {
    const HAS_CURSOR: bool = false;
    const PLACEMENT: Placement = Placement::Full;

    fn hints(&self) -> Vec<Hint> {
        vec![(Action::Move(Motion::Pages(1)), "more")]
    }

    fn wrap(&self, width: usize, state: &State) -> Option<Vec<Row>> {
        Some(rows(&state.settings.keymap, width))
    }
}

/// In as many columns as fit into `width` cells.
fn rows(keymap: &Keymap, width: usize) -> Vec<Row> {
    let entry = |role, key: &str, text: &str| {
        Row::of(role, format!("{key:>KEYS$}  ")).and(Role::Plain, text)
    };
    let keys = |action: Action| {
        let mut names = keymap.name(action);
        for key in keymap.keys(action).skip(1).map(|key| format!(" {key}")) {
            if names.len() + key.len() <= KEYS {
                names += &key;
            }
        }
        names
    };
    let group = |title: &str, entries: Vec<Row>| {
        [vec![Row::of(Role::Title, title)], entries, vec![Row::default()]].concat()
    };
    let mut groups = Vec::new();
    for (title, bindings) in &keymap.groups {
        let entries = bindings.iter().map(|it| entry(Role::Key, &keys(it.action), it.help));
        groups.push(group(title, entries.collect()));
    }
    let layers = Switch::all().map(|layer| {
        let text = format!("{}: {}", layer.name(), layer.knows());
        entry(Role::Key, &keys(Action::Layer(layer)), &text)
    });
    groups.insert(LAYERS_AT, group("Layers: what inference keeps track of", layers.collect()));
    let marks = MARKS.iter().map(|mark| entry(mark.role, mark.sign, mark.meaning));
    groups.insert(MARKS_AT, group("Marks", marks.collect()));

    // Each group goes under the shortest column, so that the first ones are all in view at once.
    let mut columns: Vec<Vec<Row>> = vec![Vec::new(); (width / COLUMN).max(1)];
    for group in groups {
        columns
            .iter_mut()
            .min_by_key(|column| column.len())
            .expect("there is a column")
            .extend(group);
    }
    let height = columns.iter().map(Vec::len).max().unwrap_or(1) - 1;
    let line = |at: usize| {
        let cells = columns.iter().map(|column| column.get(at).cloned().unwrap_or_default());
        let joined = cells
            .enumerate()
            .fold(Row::default(), |row, (nth, cell)| row.fitted(nth * COLUMN).then(cell));
        joined.clipped(width)
    };
    (0..height).map(line).collect()
}
