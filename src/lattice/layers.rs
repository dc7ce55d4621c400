//! The layers of this process, and the sets of them that can be switched on.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use super::Extension;

/// The layers that have a digit to switch them.
const MAX_LAYERS: usize = 10;

static ADDED: OnceLock<Vec<Extension>> = OnceLock::new();

/// Fixes the layers that follow the built-in ones, for the life of the process.
pub fn register(added: Vec<Extension>) -> Result<(), String> {
    let built_in = Switch::BUILT_IN.map(Switch::name);
    let mut taken = [&built_in[..], &["julia", "all", "none"]].concat();
    for name in added.iter().map(|extension| extension.name) {
        if name.is_empty() || !name.chars().all(char::is_alphanumeric) || taken.contains(&name) {
            return Err(format!(
                "a layer cannot be called {name:?}: its name must be one word, and its own"
            ));
        }
        taken.push(name);
    }
    if built_in.len() + added.len() > MAX_LAYERS {
        return Err(format!("there can be at most {MAX_LAYERS} layers, one for each digit"));
    }
    ADDED.set(added).map_err(|_| "the layers of this process are already fixed".to_owned())
}

fn added() -> &'static [Extension] {
    #[cfg(test)]
    ADDED.get_or_init(crate::testing::layers);
    ADDED.get().map_or(&[], Vec::as_slice)
}

/// One layer, as the user switches it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Switch {
    Const,
    Partial,
    Conditional,
    Alias,
    Limited,
    Undef,
    /// By its place in the registry.
    Added(usize),
}

impl Switch {
    const BUILT_IN: [Switch; 6] = [
        Switch::Const,
        Switch::Partial,
        Switch::Conditional,
        Switch::Alias,
        Switch::Limited,
        Switch::Undef,
    ];

    pub fn all() -> impl Iterator<Item = Switch> + Clone {
        Switch::BUILT_IN.into_iter().chain((0..added().len()).map(Switch::Added))
    }

    /// Its position, its name and what it knows.
    fn row(self) -> (usize, &'static str, &'static str) {
        match self {
            Switch::Const => (0, "const", "values that are known at compile time"),
            Switch::Partial => (1, "partial", "the fields of structs, tuples and closures"),
            Switch::Conditional => (2, "conditional", "what a test says about a variable"),
            Switch::Alias => (3, "alias", "that two reads are of one field"),
            Switch::Limited => (4, "limited", "that recursion cut a result short"),
            Switch::Undef => (5, "undef", "that a variable is surely assigned"),
            Switch::Added(index) => {
                (Switch::BUILT_IN.len() + index, added()[index].name, added()[index].knows)
            }
        }
    }

    pub fn name(self) -> &'static str {
        self.row().1
    }

    pub fn knows(self) -> &'static str {
        self.row().2
    }

    /// The digit that switches it.
    pub fn key(self) -> char {
        char::from(b"1234567890"[self.row().0])
    }

    fn bit(self) -> u16 {
        1 << self.row().0
    }

    fn needs(self) -> Option<Switch> {
        match self {
            Switch::Partial | Switch::Conditional => Some(Switch::Const),
            Switch::Alias => Some(Switch::Conditional),
            Switch::Added(index) => added()[index].needs_constants.then_some(Switch::Const),
            Switch::Const | Switch::Limited | Switch::Undef => None,
        }
    }
}

/// A set that holds whatever its members need.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Layers(u16);

impl Layers {
    pub const NONE: Layers = Layers(0);

    /// The layers of Julia's own compiler.
    pub fn julia() -> Layers {
        [Switch::Partial, Switch::Conditional, Switch::Limited, Switch::Undef]
            .into_iter()
            .fold(Layers::NONE, Layers::with)
    }

    pub fn all() -> Layers {
        Switch::all().fold(Layers::NONE, Layers::with)
    }

    pub fn has(self, layer: Switch) -> bool {
        self.0 & layer.bit() != 0
    }

    pub fn with(self, layer: Switch) -> Layers {
        let base = layer.needs().map_or(self, |needed| self.with(needed));
        Layers(base.0 | layer.bit())
    }

    pub fn without(self, layer: Switch) -> Layers {
        let dependents = Switch::all().filter(|other| other.needs() == Some(layer));
        Layers(dependents.fold(self, Layers::without).0 & !layer.bit())
    }

    pub fn toggled(self, layer: Switch) -> Layers {
        if self.has(layer) { self.without(layer) } else { self.with(layer) }
    }

    pub(super) fn extensions(self) -> impl Iterator<Item = Extension> {
        added()
            .iter()
            .enumerate()
            .filter(move |&(index, _)| self.has(Switch::Added(index)))
            .map(|(_, &extension)| extension)
    }
}

impl FromStr for Layers {
    type Err = String;

    /// Reads left to right. A list that opens with a change starts from Julia's layers.
    fn from_str(list: &str) -> Result<Self, String> {
        let is_change = list.trim_start().starts_with(['+', '-']);
        let start = if is_change { Layers::julia() } else { Layers::NONE };
        list.split(',').map(str::trim).try_fold(start, |layers, word| match word {
            "julia" => Ok(Layers(layers.0 | Layers::julia().0)),
            "all" => Ok(Layers::all()),
            "none" => Ok(Layers::NONE),
            _ => match Switch::all()
                .find(|layer| layer.name() == word.strip_prefix(['+', '-']).unwrap_or(word))
            {
                Some(layer) if word.starts_with('-') => Ok(layers.without(layer)),
                Some(layer) => Ok(layers.with(layer)),
                None => Err(format!(
                    "there is no layer {word:?}; use julia, none, all, or some of {}",
                    Layers::all()
                )),
            },
        })
    }
}

impl fmt::Display for Layers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> =
            Switch::all().filter(|&layer| self.has(layer)).map(Switch::name).collect();
        out.write_str(&if names.is_empty() { "none".to_owned() } else { names.join(",") })
    }
}
