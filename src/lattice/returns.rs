//! Carries a returned value out of its frame.
//!
//! Inside a frame a conditional or an alias names a slot. Outside, only the arguments mean anything,
//! so any other is dropped. Lowering never assigns to an argument's slot, so whatever is known
//! of it at a `return` holds for the value that the caller passed.

use super::{Conditional, Elem, Lattice};
use crate::ir::Slot;
use crate::types::Ty;

impl Lattice {
    /// The frame's result once it may also return `value`. `on_entry` and `now` are what its
    /// arguments, a vararg aside, held at the start and hold at this `return`.
    pub fn merge_return(&self, so_far: Elem, value: Elem, on_entry: &[Elem], now: &[Elem]) -> Elem {
        let can_be_test =
            self.is_a(so_far, Ty::BOOL) && (so_far.is_bottom() || !so_far.is_just_type());
        let value = self.aliased(
            value,
            self.alias(value).filter(|&path| self.resolve_path(path).0.index() < on_entry.len()),
        );
        let value = value.holding(if can_be_test {
            self.as_test_of_argument(so_far, value, on_entry, now)
        } else {
            self.plain(value)
        });
        let (so_far, value) =
            (self.lifted(so_far, value, on_entry), self.lifted(value, so_far, on_entry));
        if self.le(value, so_far) { so_far } else { self.merge(so_far, value) }
    }

    fn as_test_of_argument(
        &self,
        so_far: Elem,
        value: Elem,
        on_entry: &[Elem],
        now: &[Elem],
    ) -> Elem {
        let narrows = |elem: Elem, position: usize| {
            self.lt(self.for_branch(elem), self.for_branch(on_entry[position]))
        };
        if let Some(test) = self.as_conditional(value) {
            let position = test.slot.index();
            if position < on_entry.len()
                && (narrows(test.if_true, position) || narrows(test.if_false, position))
            {
                return self.conditional(Conditional { proves_defined: false, ..test });
            }
        }
        let value = self.plain(value);
        if value.ty() != Ty::BOOL {
            return value;
        }
        // The path to this `return` may itself have tested an argument.
        let positions = match self.as_conditional(so_far) {
            Some(test) => test.slot.index()..test.slot.index() + 1,
            None => 0..on_entry.len(),
        };
        positions.into_iter().find(|&position| narrows(now[position], position)).map_or(
            value,
            |position| {
                let test = Conditional::new(Slot(position as u32), now[position], now[position]);
                self.conditional(test.given(self.truth(value)))
            },
        )
    }

    /// A constant `Bool` as a test of the argument that `other` tests, so that the two merge.
    fn lifted(&self, elem: Elem, other: Elem, on_entry: &[Elem]) -> Elem {
        match (elem.constant().and_then(|val| val.as_bool()), self.as_conditional(other)) {
            (Some(truth), Some(test)) if test.outcome() != Some(truth) => {
                let argument = on_entry[test.slot.index()];
                elem.holding(self.conditional(
                    Conditional::new(test.slot, argument, argument).given(Some(truth)),
                ))
            }
            _ => elem,
        }
    }
}
