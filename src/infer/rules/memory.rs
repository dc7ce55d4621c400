//! `Memory` and its references, and the array builtins of Julia 1.10 that they replaced.

use super::Rules;
use crate::infer::{Claim, Effects, Outcome};
use crate::ir::{Builtin, Primitive};
use crate::lattice::Elem;
use crate::types::{Ty, TypeName};

const ADDRESSES: Effects =
    Effects { inaccessible_memory_only: Claim::ARGUMENT_MEMORY, ..Effects::TOTAL };
pub(super) const LOADS: Effects =
    Effects { consistent: Claim::IF_INACCESSIBLE_MEMORY, ..ADDRESSES };
const STORES: Effects =
    Effects { consistent: Claim::IF_INACCESSIBLE_MEMORY, ..Effects::WRITES_ARGUMENT };

/// Larger than any element, so that a length below it cannot overflow a size.
pub(super) const SAFE_LENGTH: i64 = 1 << 31;

impl Rules<'_> {
    /// The type parameter at `position` of a container of this name, which bounds its items.
    pub fn item_type(self, container: Ty, name: TypeName, position: usize) -> Ty {
        match self.types.params_of(self.types.unwrap(container), name) {
            Some(params) if self.types.may_have_instances(params[position]) => {
                self.types.closed(params[position], container)
            }
            Some(_) => Ty::BOTTOM,
            None => Ty::ANY,
        }
    }

    pub(super) fn memory_builtin(self, builtin: Builtin, args: &[Elem]) -> Outcome {
        let (types, lattice) = (self.types, self.lattice);
        match (builtin, args) {
            (Builtin::MemoryNew, _) => return self.new_memory(args[0], args[1]),
            (Builtin::MemoryRefNew, &[memory]) => return self.first_reference(memory),
            (Builtin::MemoryRefNew, _) if self.indexes_memory(args[0]) => {
                return self.reference_into(args);
            }
            _ => {}
        }
        let reference = args[0];
        let any_reference = types.wrapper(TypeName::GENERIC_MEMORY_REF);
        if !lattice.may_be_a(reference, any_reference) {
            return self.unmodelled(Primitive::Builtin(builtin));
        }
        let is_reference = lattice.is_a(reference, any_reference);
        let item = self.item_type(reference.ty(), TypeName::GENERIC_MEMORY_REF, 1);
        let declared = types.is_concrete(reference.ty()).then_some(item);
        let is_checked =
            if args.len() < 3 { Some(true) } else { lattice.truth(args[args.len() - 1]) };
        let access = |result: Elem, effects: Effects, is_valid: bool| {
            self.indexed(result, effects, is_checked, is_reference && is_valid)
        };
        let kind = types.params_of(types.unwrap(reference.ty()), TypeName::GENERIC_MEMORY_REF);
        let kind = kind.map_or(Elem::ANY, |params| lattice.literal(types.param_value(params[0])));
        let is_plain = |order: Elem| self.is_not_atomic(order) && self.is_not_atomic(kind);
        match builtin {
            Builtin::MemoryRefOffset => {
                Outcome::new(Elem::of(Ty::INT), Effects { nothrow: is_reference, ..ADDRESSES })
            }
            Builtin::MemoryRefNew => {
                access(Elem::of(reference.ty()), ADDRESSES, args[1].ty() == Ty::INT)
            }
            Builtin::MemoryRefGet => {
                access(Elem::of(item), LOADS, is_plain(args[1]) && self.is_never_undefined(item))
            }
            Builtin::MemoryRefIsAssigned => access(Elem::BOOL, LOADS, is_plain(args[1])),
            Builtin::MemoryRefSet | Builtin::MemoryRefSwap | Builtin::MemoryRefSetOnce
                if !lattice.may_be_a(args[1], item) =>
            {
                Outcome::throws(Ty::ANY)
            }
            Builtin::MemoryRefSet => {
                let fits = declared.is_some_and(|item| lattice.is_a(args[1], item));
                access(args[1], STORES, fits && is_plain(args[2]))
            }
            Builtin::MemoryRefSwap => Outcome::new(Elem::of(item), Effects::OPAQUE),
            Builtin::MemoryRefModify => Outcome::new(self.old_and_new(declared), Effects::UNKNOWN),
            Builtin::MemoryRefReplace => {
                Outcome::new(self.old_and_success(declared), Effects::OPAQUE)
            }
            _ => Outcome::new(Elem::BOOL, Effects::OPAQUE),
        }
    }

    /// Whether `memoryrefnew` may be indexing a `Memory` itself.
    fn indexes_memory(self, container: Elem) -> bool {
        self.rulebook().indexes_memory
            && self.lattice.may_be_a(container, self.types.wrapper(TypeName::GENERIC_MEMORY))
    }

    /// `memoryrefnew` with an index, into what may be a `Memory` or a reference.
    fn reference_into(self, args: &[Elem]) -> Outcome {
        let (types, lattice) = (self.types, self.lattice);
        let [memory, reference] = [TypeName::GENERIC_MEMORY, TypeName::GENERIC_MEMORY_REF]
            .map(|name| lattice.meet(args[0], types.wrapper(name)));
        let result = lattice.merge(self.first_reference(memory).result, Elem::of(reference.ty()));
        let is_checked = args.get(2).map_or(Some(true), |&flag| lattice.truth(flag));
        let is_valid = lattice.le(args[0], memory) && args[1].ty() == Ty::INT;
        self.indexed(result, ADDRESSES, is_checked, is_valid)
    }

    /// A bad index throws when it is checked, and is undefined behaviour when it is not.
    fn indexed(
        self,
        result: Elem,
        effects: Effects,
        is_checked: Option<bool>,
        is_otherwise_valid: bool,
    ) -> Outcome {
        let nothrow = is_checked == Some(false) && is_otherwise_valid;
        Outcome::new(
            result,
            Effects { nothrow, no_ub: Claim::when(is_checked == Some(true)), ..effects },
        )
    }

    fn is_never_undefined(self, item: Ty) -> bool {
        self.types.members(&item).iter().all(|&member| self.types.is_bits(member))
    }

    fn new_memory(self, ty: Elem, length: Elem) -> Outcome {
        let types = self.types;
        let ty = types.intersect(self.instances(ty).ty, types.wrapper(TypeName::GENERIC_MEMORY));
        let length = self.lattice.meet(length, Ty::INT);
        if self.layout(ty).is_none() || length.is_bottom() {
            let result = if length.is_bottom() { length } else { Elem::of(ty) };
            return Outcome::new(
                result,
                Effects { consistent: Claim::IF_NOT_RETURNED, ..Effects::THROWS },
            );
        }
        let nothrow = types.is_concrete(ty)
            && self.integer(length).is_some_and(|length| (0..SAFE_LENGTH).contains(&length));
        let result = self.lattice.partial(ty, &[length, Elem::of(types.declared_field(ty, 1))]);
        Outcome::new(
            result,
            Effects { consistent: Claim::IF_NOT_RETURNED, nothrow, ..Effects::TOTAL },
        )
    }

    fn first_reference(self, memory: Elem) -> Outcome {
        let types = self.types;
        let params = types.params_of(types.unwrap(memory.ty()), TypeName::GENERIC_MEMORY);
        let ty = match params {
            Some(params) => {
                types.rewrap(types.data(TypeName::GENERIC_MEMORY_REF, params), memory.ty())
            }
            None => types.wrapper(TypeName::GENERIC_MEMORY_REF),
        };
        Outcome::new(Elem::of(ty), Effects { nothrow: params.is_some(), ..ADDRESSES })
    }

    pub(super) fn array_builtin(self, builtin: Builtin, args: &[Elem]) -> Outcome {
        let (types, lattice) = (self.types, self.lattice);
        let array = args[usize::from(builtin != Builtin::ArraySize)];
        if !lattice.may_be_a(array, types.wrapper(TypeName::ARRAY)) {
            return self.unmodelled(Primitive::Builtin(builtin));
        }
        let item = self.item_type(array.ty(), TypeName::ARRAY, 0);
        let is_known = types.is_concrete(array.ty());
        let are_indices = |indices: &[Elem]| indices.iter().all(|index| index.ty() == Ty::INT);
        match builtin {
            Builtin::ArraySize => {
                let nothrow = is_known
                    && self.integer(args[1]).is_some_and(|axis| (1..SAFE_LENGTH).contains(&axis));
                Outcome::new(Elem::of(Ty::INT), Effects { nothrow, ..LOADS })
            }
            Builtin::ArraySet => {
                let is_valid = is_known && lattice.is_a(args[2], item) && are_indices(&args[3..]);
                self.indexed(array, STORES, lattice.truth(args[0]), is_valid)
            }
            _ => {
                let is_valid = is_known && self.is_never_undefined(item) && are_indices(&args[2..]);
                self.indexed(Elem::of(item), LOADS, lattice.truth(args[0]), is_valid)
            }
        }
    }
}
