//! Which key stands for which action.

use crossterm::event::KeyCode;

use super::{Action, Key};
use crate::lattice::Switch;

#[derive(Clone, Copy)]
pub struct Binding {
    /// The default keys, separated by spaces.
    pub keys: &'static str,
    /// The action's name in the settings.
    pub name: &'static str,
    pub action: Action,
    /// For the lines at the bottom; empty for a key that only the help lists.
    pub hint: &'static str,
    pub help: &'static str,
    /// Whether it also works while a window is open.
    pub is_global: bool,
    /// Whether the keys after it are typed text.
    pub takes_text: bool,
}

/// The table's keys, as the user has changed them.
pub struct Keymap {
    /// Each with its title in the help.
    pub groups: Vec<(&'static str, Vec<Binding>)>,
    bound: Vec<(Key, Action)>,
}

impl Keymap {
    pub fn new(groups: Vec<(&'static str, Vec<Binding>)>) -> Self {
        let layer = |it: Switch| (Key::plain(KeyCode::Char(it.key())), Action::Layer(it));
        let others = groups.iter().flat_map(|group| &group.1).flat_map(|binding| {
            let key = |name: &str| name.parse().expect("the table names real keys");
            binding.keys.split(' ').map(move |name| (key(name), binding.action))
        });
        Self { bound: Switch::all().map(layer).chain(others).collect(), groups }
    }

    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.groups.iter().flat_map(|group| &group.1)
    }

    pub fn binding(&self, action: Action) -> Option<&Binding> {
        self.bindings().find(|binding| binding.action == action)
    }

    pub fn action(&self, key: Key) -> Option<Action> {
        self.bound.iter().find(|bound| bound.0 == key).map(|bound| bound.1)
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = Key> {
        self.bound.iter().filter(move |bound| bound.1 == action).map(|bound| bound.0)
    }

    /// The name of an action's first key.
    pub fn name(&self, action: Action) -> String {
        self.keys(action).next().map_or_else(|| "(no key)".to_owned(), |key| key.to_string())
    }

    /// Gives an action these keys alone, and takes them from any other.
    pub fn bind(&mut self, action: Action, keys: &[Key]) {
        self.bound.retain(|(key, old)| *old != action && !keys.contains(key));
        self.bound.extend(keys.iter().map(|&key| (key, action)));
    }
}
