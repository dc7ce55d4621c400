//! Merge: an upper bound that also limits complexity, so that rising chains end.
//!
//! Each attribute merges alone. An operand is kept whole only if it is no more complex than the
//! other. Otherwise a field that differs falls back to its declared type or to a bare type name,
//! so the depth of what is known never grows. Like any widening, it is only roughly associative.

use super::{Closure, Conditional, Elem, Elems, Known, Lattice, Limit};
use crate::types::Ty;

impl Lattice {
    #[inline]
    pub fn merge(&self, a: Elem, b: Elem) -> Elem {
        match (a, b) {
            (only, Elem::BOTTOM) | (Elem::BOTTOM, only) => only,
            _ if a == b => a,
            _ => self.merge_distinct(a, b),
        }
    }

    fn merge_distinct(&self, a: Elem, b: Elem) -> Elem {
        let value = self.merge_values(a.value().without_extras(), b.value().without_extras());
        let value = self.merge_extras(value, a, b);
        let limit = match a.limit().and(b.limit()) {
            Limit::NONE => Limit::NONE,
            outermost => {
                let absorbing = [a, b].into_iter().filter(|&side| self.knowledge_le(value, side));
                absorbing.map(Elem::limit).max().unwrap_or(outermost)
            }
        };
        value.with_limit(limit).undefined_if(a.maybe_undefined() || b.maybe_undefined())
    }

    fn merge_values(&self, a: Elem, b: Elem) -> Elem {
        if a.is_bottom() || a == b {
            return b;
        }
        if b.is_bottom() {
            return a;
        }
        if let Some(test) = self.as_conditional(a).or(self.as_conditional(b)) {
            return self.merge_tests(a, b, test).unwrap_or_else(|| {
                self.merge_values(self.unconditional(a), self.unconditional(b))
            });
        }
        let (below, above) = (self.value_le(a, b), self.value_le(b, a));
        if below && self.is_no_more_complex(b, a) {
            return b;
        }
        if above && (below || self.is_no_more_complex(a, b)) {
            return a;
        }
        self.merge_fields(a, b)
            .or_else(|| self.merge_closures(a, b))
            .unwrap_or_else(|| Elem::of(self.types.widened_union(a.ty(), b.ty())))
    }

    fn merge_tests(&self, a: Elem, b: Elem, test: Conditional) -> Option<Elem> {
        let (a, b) = (self.test_on(a, test)?, self.test_on(b, test)?);
        let if_true = self.merge(a.if_true, b.if_true);
        let if_false = self.merge(a.if_false, b.if_false);
        (if_true != if_false)
            .then(|| self.conditional(Conditional::new(test.slot, if_true, if_false)))
    }

    fn merge_closures(&self, a: Elem, b: Elem) -> Option<Elem> {
        let (first, second) = (self.as_closure(a)?, self.as_closure(b)?);
        (a.ty() == b.ty() && first.method == second.method).then(|| {
            self.closure(
                a.ty(),
                Closure { captures: self.merge_values(first.captures, second.captures), ..first },
            )
        })
    }

    fn merge_fields(&self, a: Elem, b: Elem) -> Option<Elem> {
        if a.ty() != b.ty() {
            return None;
        }
        let pairs = self.known_fields(a)?.into_iter().zip(self.known_fields(b)?);
        let merged: Elems = pairs
            .enumerate()
            .map(|(index, (x, y))| self.merge_field(x, y, self.types.declared_field(a.ty(), index)))
            .collect();
        Some(self.partial_if_informative(a.ty(), &merged))
    }

    fn merge_field(&self, a: Elem, b: Elem, declared: Ty) -> Elem {
        if self.equivalent(a, b) {
            return a;
        }
        let shared = self.bare_name(a.ty()).filter(|&bare| self.bare_name(b.ty()) == Some(bare));
        Elem::of(shared.map_or(declared, |bare| self.types.intersect(declared, bare)))
    }

    /// The type with every parameter free, if all its members have one name.
    fn bare_name(&self, ty: Ty) -> Option<Ty> {
        self.types.common_name(ty).map(|name| self.types.wrapper(name))
    }

    /// Given that `lower` is below `upper`.
    fn is_no_more_complex(&self, upper: Elem, lower: Elem) -> bool {
        match upper.known() {
            Known::Nothing => self.types.is_simple_enough(upper.ty()),
            Known::Closure(_) => false,
            Known::Fields(index) => self.known_fields(lower).is_some_and(|lower_fields| {
                self.fields.item(index).iter().zip(lower_fields).enumerate().all(
                    |(index, (&field, lower_field))| {
                        let settled = [
                            Some(self.types.declared_field(upper.ty(), index)),
                            self.bare_name(field.ty()),
                        ];
                        self.equivalent(field, lower_field)
                            || settled
                                .into_iter()
                                .flatten()
                                .any(|ty| self.equivalent(field, Elem::of(ty)))
                    },
                )
            }),
            _ => true,
        }
    }
}
