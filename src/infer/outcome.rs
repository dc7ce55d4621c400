//! The value and effects of one operation, and how a frame's effects are settled at its end.

use super::{Analysis, Claim, Effects, Frame};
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

impl Analysis {
    /// A frame's effects, given `joint`, those of all its statements together. Conditions are
    /// discharged where the frame as a whole meets them, and the method's own promises applied.
    pub fn settled_effects(&self, frame: &Frame, joint: Effects) -> Effects {
        let types = &self.world.types;
        let mut effects =
            Effects { effect_free: joint.effect_free.given(Claim::GLOBALLY), ..joint };
        // How a call fails is no part of being consistent.
        if frame.result.is_bottom() && !frame.sees_inbounds {
            effects.consistent = Claim::ALWAYS;
        }
        effects.nothrow |=
            frame.exception == Ty::BOTTOM && self.world.release.rules.infers_exceptions;
        if effects.consistent.depends_on(Claim::IF_NOT_RETURNED)
            && types.is_identity_free(frame.result.ty())
        {
            effects.consistent = effects.consistent.given(Claim::IF_NOT_RETURNED);
        }
        if effects.inaccessible_memory_only == Claim::ARGUMENT_MEMORY
            && frame.arguments.iter().all(|argument| types.is_mutation_free(argument.ty()))
        {
            effects.inaccessible_memory_only = Claim::ALWAYS;
        }
        for claim in [&mut effects.consistent, &mut effects.effect_free] {
            *claim = match effects.inaccessible_memory_only {
                Claim::ALWAYS => claim.given(Claim::IF_INACCESSIBLE_MEMORY),
                Claim::UNPROVEN if claim.depends_on(Claim::IF_INACCESSIBLE_MEMORY) => {
                    Claim::UNPROVEN
                }
                _ => *claim,
            };
        }
        effects.assuming(frame.method.assumes)
    }
}
