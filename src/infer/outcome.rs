//! The value and effects of one operation.

use super::Effects;
use crate::lattice::{Elem, Lattice};
use crate::types::Ty;

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub result: Elem,
    /// Contains whatever may be thrown.
    pub exception: Ty,
    pub effects: Effects,
}

impl Outcome {
    pub const UNKNOWN: Outcome =
        Outcome { result: Elem::ANY, exception: Ty::ANY, effects: Effects::UNKNOWN };

    /// No way to go on at all: the identity of `or`.
    pub const IMPOSSIBLE: Outcome =
        Outcome { result: Elem::BOTTOM, exception: Ty::BOTTOM, effects: Effects::TOTAL };

    /// An operation that gives no value has thrown.
    pub fn new(result: Elem, effects: Effects) -> Self {
        let nothrow = effects.nothrow && !result.is_bottom();
        Self {
            result,
            exception: if nothrow { Ty::BOTTOM } else { Ty::ANY },
            effects: Effects { nothrow, ..effects },
        }
    }

    pub fn total(result: Elem) -> Self {
        Self::new(result, Effects::TOTAL)
    }

    pub fn throws(exception: Ty) -> Self {
        Self { result: Elem::BOTTOM, exception, effects: Effects::THROWS }
    }

    /// For a rule with one kind of failure. A second kind makes the exception unknown.
    pub fn or_throws(self, exception: Ty) -> Self {
        let is_only_kind = self.exception == Ty::BOTTOM || self.exception == exception;
        Self {
            exception: if is_only_kind { exception } else { Ty::ANY },
            effects: Effects { nothrow: false, ..self.effects },
            ..self
        }
    }

    /// Either may happen.
    pub fn or(self, other: Outcome, lattice: &Lattice) -> Self {
        Self {
            result: lattice.merge(self.result, other.result),
            exception: lattice.types.widened_union(self.exception, other.exception),
            effects: self.effects.and(other.effects),
        }
    }
}
