//! The order: `a` is at or below `b` when all that `b` claims follows from `a`.
//!
//! Values are compared first. Between equal values, the one that recursion limited is the lower,
//! since inferring it again could only sharpen it.

use super::{Conditional, Elem, Known, Lattice};
use crate::types::{Ty, Val, Value};

impl Lattice {
    #[inline]
    pub fn le(&self, a: Elem, b: Elem) -> bool {
        a == b
            || (a.maybe_undefined() <= b.maybe_undefined()
                && self.knowledge_le(a, b)
                && (a.limit() <= b.limit() || !self.knowledge_le(b, a)))
    }

    pub fn lt(&self, a: Elem, b: Elem) -> bool {
        self.le(a, b) && !self.le(b, a)
    }

    pub fn equivalent(&self, a: Elem, b: Elem) -> bool {
        self.le(a, b) && self.le(b, a)
    }

    /// Whether every value of the element has this type.
    pub fn is_a(&self, elem: Elem, ty: Ty) -> bool {
        match elem.known() {
            _ if ty == Ty::ANY || ty == elem.ty() => true,
            Known::Constant(val) => self.types.isa(val, ty),
            _ => self.types.subtype(elem.ty(), ty),
        }
    }

    /// Whether some value of the element may have this type.
    pub fn may_be_a(&self, elem: Elem, ty: Ty) -> bool {
        self.types.overlaps(elem.ty(), ty)
    }

    pub(super) fn knowledge_le(&self, a: Elem, b: Elem) -> bool {
        self.value_le(a, b) && self.extras_le(a, b)
    }

    pub(super) fn value_le(&self, a: Elem, b: Elem) -> bool {
        if a.is_bottom() || a.has_value_of(b) {
            return true;
        }
        match b.known() {
            Known::Nothing => self.is_a(a, b.ty()),
            Known::Constant(val) => {
                self.only_value(a).is_some_and(|own| self.types.identical(own, val))
            }
            Known::Variable(_) => false,
            Known::Fields(index) => self.has_fields(a, b.ty(), self.fields.item(index)),
            Known::Closure(index) => self.as_closure(a).is_some_and(|own| {
                let other = self.closures.item(index);
                own.method == other.method
                    && self.types.subtype(a.ty(), b.ty())
                    && self.value_le(own.captures, other.captures)
            }),
            Known::Conditional(index) => {
                let other = *self.conditionals.item(index);
                self.test_on(a, other).is_some_and(|own| {
                    (own.proves_defined || !other.proves_defined)
                        && self.knowledge_le(own.if_true, other.if_true)
                        && self.knowledge_le(own.if_false, other.if_false)
                })
            }
        }
    }

    /// The element as a test of the same variable as `other`. A known outcome says nothing of it.
    pub(super) fn test_on(&self, elem: Elem, other: Conditional) -> Option<Conditional> {
        match self.as_conditional(elem) {
            Some(own) if own.slot == other.slot => Some(own),
            _ => Some(
                Conditional::new(other.slot, Elem::ANY, Elem::ANY).given(Some(self.truth(elem)?)),
            ),
        }
    }

    fn has_fields(&self, elem: Elem, ty: Ty, claimed: &[Elem]) -> bool {
        let holds = |val: Val| match self.types.value(val) {
            Value::Struct { fields, .. } => {
                fields.len() >= claimed.len()
                    && fields
                        .iter()
                        .zip(claimed)
                        .all(|(&field, &claim)| self.value_le(self.literal(field), claim))
            }
            _ => false,
        };
        self.is_a(elem, ty)
            && match self.fields(elem) {
                Some(own) => {
                    own.len() >= claimed.len()
                        && own.iter().zip(claimed).all(|(&a, &b)| self.value_le(a, b))
                }
                None => self.only_value(elem).is_some_and(holds),
            }
    }
}
