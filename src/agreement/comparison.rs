//! The outcome of comparing our inference of a frame with Julia's.

use std::collections::BTreeMap;

use strum::IntoStaticStr;

#[derive(Debug)]
pub enum Agreement {
    Compared(Comparison),
    /// Says why there is no comparison.
    Unknown(&'static str),
}

#[derive(Debug)]
pub struct Comparison {
    /// A capture may hold no more than Julia's widened types.
    pub has_only_types: bool,
    pub returns: Option<Difference>,
    /// By the index of the lowered statement.
    pub statements: BTreeMap<usize, Difference>,
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub aspect: Aspect,
    pub relation: Relation,
    pub ours: String,
    pub julias: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Aspect {
    Type,
    /// The types are equal, but not the values.
    Constant,
    /// The types are equal and neither is a constant, but the values of their fields differ.
    Field,
    /// Only one of the two reaches the statement.
    Reach,
    Effects,
    Inlining,
}

/// How our answer stands to Julia's. The gravest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Relation {
    Unrelated,
    Narrower,
    Stronger,
    Wider,
    Weaker,
    /// The other verdict on inlining, which changes no result.
    Opposite,
}

impl Agreement {
    pub fn comparison(&self) -> Option<&Comparison> {
        match self {
            Agreement::Compared(comparison) => Some(comparison),
            Agreement::Unknown(_) => None,
        }
    }
}

impl Comparison {
    /// Each with the index of its statement, and last that of the result.
    pub fn differences(&self) -> impl Iterator<Item = (Option<usize>, &Difference)> {
        let statements = self.statements.iter().map(|(&at, difference)| (Some(at), difference));
        statements.chain(self.returns.iter().map(|difference| (None, difference)))
    }

    pub fn agrees(&self) -> bool {
        self.differences().next().is_none()
    }
}

impl Relation {
    /// Whether we claim something that Julia does not, and so may be wrong.
    pub fn is_grave(self) -> bool {
        self <= Relation::Stronger
    }
}
