//! The layers, and the sets of them that can be switched on.

use std::fmt;
use std::str::FromStr;

use strum::{EnumString, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, PartialEq, Eq, Debug, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Layer {
    Const,
    Partial,
    Conditional,
    Limited,
    Undef,
}

impl Layer {
    pub const ALL: &[Layer] = Layer::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The digit that switches it.
    pub fn key(self) -> char {
        match self {
            Layer::Const => '1',
            Layer::Partial => '2',
            Layer::Conditional => '3',
            Layer::Limited => '5',
            Layer::Undef => '6',
        }
    }

    pub fn knows(self) -> &'static str {
        match self {
            Layer::Const => "values that are known at compile time",
            Layer::Partial => "the fields of structs, tuples and closures",
            Layer::Conditional => "what a test says about a variable",
            Layer::Limited => "that recursion cut a result short",
            Layer::Undef => "that a variable is surely assigned",
        }
    }

    fn needs(self) -> Option<Layer> {
        match self {
            Layer::Partial | Layer::Conditional => Some(Layer::Const),
            Layer::Const | Layer::Limited | Layer::Undef => None,
        }
    }
}

/// A set that holds whatever its members need.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Layers(u8);

impl Layers {
    pub const NONE: Layers = Layers(0);

    /// The layers of Julia's own compiler.
    pub fn julia() -> Layers {
        [Layer::Partial, Layer::Conditional, Layer::Limited, Layer::Undef]
            .into_iter()
            .fold(Layers::NONE, Layers::with)
    }

    pub fn all() -> Layers {
        Layer::ALL.iter().copied().fold(Layers::NONE, Layers::with)
    }

    pub fn has(self, layer: Layer) -> bool {
        self.0 & (1 << layer as u8) != 0
    }

    pub fn with(self, layer: Layer) -> Layers {
        let base = layer.needs().map_or(self, |needed| self.with(needed));
        Layers(base.0 | 1 << layer as u8)
    }

    pub fn without(self, layer: Layer) -> Layers {
        let dependents = Layer::ALL.iter().copied().filter(|other| other.needs() == Some(layer));
        Layers(dependents.fold(self, Layers::without).0 & !(1 << layer as u8))
    }

    pub fn toggled(self, layer: Layer) -> Layers {
        if self.has(layer) { self.without(layer) } else { self.with(layer) }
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
            _ => match word.strip_prefix(['+', '-']).unwrap_or(word).parse() {
                Ok(layer) if word.starts_with('-') => Ok(layers.without(layer)),
                Ok(layer) => Ok(layers.with(layer)),
                Err(_) => Err(format!(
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
            Layer::ALL.iter().filter(|&&layer| self.has(layer)).map(|layer| layer.name()).collect();
        out.write_str(&if names.is_empty() { "none".to_owned() } else { names.join(",") })
    }
}
