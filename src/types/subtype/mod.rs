//! Subtyping: the questions that can be asked, their quick answers, and the memory of the rest.
//!
//! A search that runs out of budget proves nothing, so there are two ways to ask: `subtype` is true
//! only with a proof, and `may_be_subtype` is false only when the search for one was complete.

mod bounds;
mod plain;
mod search;
mod static_params;
mod tuples;

pub(super) use plain::Miss;
use search::Search;

use super::{Ty, Type, TypeName, Types};

impl Types {
    /// Julia's `<:`. A free variable stands for any one type within its bounds.
    pub fn subtype(&self, a: Ty, b: Ty) -> bool {
        self.decide_subtype(a, b) == Some(true)
    }

    pub fn may_be_subtype(&self, a: Ty, b: Ty) -> bool {
        self.decide_subtype(a, b) != Some(false)
    }

    /// Julia's `==` on types.
    pub fn equal(&self, a: Ty, b: Ty) -> bool {
        a == b || (self.subtype(a, b) && self.subtype(b, a))
    }

    fn decide_subtype(&self, a: Ty, b: Ty) -> Option<bool> {
        self.evident_subtype(a, b)
            .or_else(|| self.members(&b).contains(&a).then_some(true))
            .or_else(|| self.flat_tuple_subtype(a, b))
            .or_else(|| self.answers.subtypes.get((a, b), || Search::new(self, a, b).decide(a, b)))
    }

    /// The answer for two tuples of fixed length, where the names of their elements give it.
    fn flat_tuple_subtype(&self, a: Ty, b: Ty) -> Option<bool> {
        let (a, b) = (self.tuple_parts(a)?, self.tuple_parts(b)?);
        if a.repeated.is_some() || b.repeated.is_some() || a.leading.len() != b.leading.len() {
            return None;
        }
        let mut pairs = a.leading.iter().zip(b.leading);
        pairs.try_fold(true, |all, (&a, &b)| Some(all && self.evident_subtype(a, b)?))
    }

    /// The answer, where the names alone give it.
    fn evident_subtype(&self, a: Ty, b: Ty) -> Option<bool> {
        if a == b || b == Ty::ANY || a == Ty::BOTTOM {
            return Some(true);
        }
        let Type::Data { name, .. } = *self.get(self.unwrap(a)) else { return None };
        match *self.get(self.unwrap(b)) {
            Type::Bottom => Some(false),
            Type::Data { .. } if name == TypeName::TYPE => None,
            Type::Data { name: ancestor, .. } if !self.inherits(name, ancestor) => Some(false),
            Type::Data { name, ref params } if params.is_empty() && name != TypeName::TUPLE => {
                Some(true)
            }
            _ => None,
        }
    }

    /// Whether a diagonal variable may take this value.
    pub(super) fn is_leaf(&self, ty: Ty) -> bool {
        match self.get(ty) {
            Type::Bottom | Type::Value(_) | Type::Data { name: TypeName::TYPE, .. } => true,
            _ => self.is_concrete(ty),
        }
    }
}
