//! The effects of a `ccall`: the worst, but for what its author promises and for the few functions
//! of Julia's runtime that its compiler knows.

use super::Rules;
use super::memory::SAFE_LENGTH;
use crate::infer::{Claim, Effects};
use crate::ir::Foreign;
use crate::lattice::Elem;
use crate::world::RuntimeCall;

impl Rules<'_> {
    /// `operands` are those of the statement.
    pub fn foreign_effects(self, foreign: &Foreign, operands: &[Elem]) -> Effects {
        let name = foreign.name.map(|name| self.types.text(name));
        let known = self.rulebook().runtime.iter().find(|known| Some(known.0) == name);
        let fresh = Effects { consistent: Claim::IF_NOT_RETURNED, ..Effects::THROWS };
        let effects = match known.map(|known| known.1) {
            None => Effects::UNKNOWN,
            Some(RuntimeCall::Copies) => fresh,
            Some(RuntimeCall::Resizes) => Effects { nothrow: false, ..Effects::WRITES_ARGUMENT },
            Some(RuntimeCall::Allocates) => {
                let arguments = operands.get(1..=foreign.parameter_types.len());
                Effects { nothrow: arguments.is_some_and(|it| self.can_allocate(it)), ..fresh }
            }
        };
        effects.assuming(foreign.assumes)
    }

    /// Given the array's type, then its sizes or a tuple of them.
    fn can_allocate(self, arguments: &[Elem]) -> bool {
        let Some((&ty, sizes)) = arguments.split_first() else { return false };
        let packed = sizes.first().and_then(|&sizes| self.lattice.known_fields(sizes));
        let packed = packed.filter(|_| self.types.tuple_parts(sizes[0].ty()).is_some());
        let length = packed.as_deref().unwrap_or(sizes).iter().try_fold(1i64, |length, &size| {
            length.checked_mul(self.integer(size).filter(|size| (0..SAFE_LENGTH).contains(size))?)
        });
        self.instances(ty).is_concrete && length.is_some_and(|length| length < SAFE_LENGTH)
    }
}
