//! Holds our answers against Julia's own, which are shown and never used.

mod audit;
mod claims;
mod doctor;
mod oracle;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::Result;
use strum::IntoStaticStr;

pub use audit::Audit;
pub use claims::Claims;
pub use doctor::{Checkup, Examination, Miss, Share};
pub(super) use oracle::Oracle;

use super::Explorer;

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

/// Julia's own code, as it prints it.
#[derive(Debug)]
pub struct Listings {
    pub typed: String,
    pub optimized: String,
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

impl Explorer {
    /// Losing Julia on the way is no error, since our own answer stands.
    pub fn agreement(&mut self, claims: &Result<Claims, &'static str>) -> Result<Agreement> {
        let compared = self.consult(claims, |explorer, claims| {
            let julias = explorer.oracle.inference(claims.method, claims.signature)?;
            claims.against(&explorer.world.types, &julias)
        })?;
        Ok(compared.map_or_else(Agreement::Unknown, Agreement::Compared))
    }

    /// The inner error says why there are none.
    pub fn listings(
        &mut self,
        claims: &Result<Claims, &'static str>,
    ) -> Result<Result<Listings, &'static str>> {
        self.consult(claims, |explorer, it| explorer.oracle.listings(it.method, it.signature))
    }

    fn consult<T>(
        &mut self,
        claims: &Result<Claims, &'static str>,
        ask: impl FnOnce(&Self, &Claims) -> Result<T, &'static str>,
    ) -> Result<Result<T, &'static str>> {
        let outcome = self.guarded(|explorer| {
            Ok(claims.as_ref().map_err(|&reason| reason).and_then(|claims| ask(explorer, claims)))
        });
        if self.has_lapsed() { Ok(Err(oracle::LAPSED)) } else { outcome }
    }

    /// Whether Julia died or hung in its own inference, and so would do without that.
    pub fn has_lapsed(&self) -> bool {
        self.oracle.lapse().is_some()
    }

    /// Keeps Julia's own inference from being asked for, or read from a capture.
    pub fn forgo_reference(&mut self) {
        self.oracle.abstention = Some(oracle::UNWANTED);
    }
}
