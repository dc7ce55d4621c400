//! `fieldtype`, whose argument is a type and whose result is one too.

use super::Rules;
use super::fields::Pick;
use crate::lattice::Elem;
use crate::types::{Ty, Type, TypeName};

impl Rules<'_> {
    pub(super) fn field_type(self, owner: Elem, name: Elem) -> (Elem, bool) {
        let (types, lattice) = (self.types, self.lattice);
        if [Ty::DATA_TYPE, Ty::UNION_ALL].into_iter().any(|kind| types.subtype(kind, owner.ty())) {
            return (Elem::ANY, false);
        }
        let mut nothrow = name.constant().is_some();
        let mut result = Elem::BOTTOM;
        let cases = if owner.is_just_type() {
            types.alternatives(owner.ty()).into_iter().map(Elem::of).collect()
        } else {
            vec![owner]
        };
        for case in cases.into_iter().rev() {
            let denoted = self.denoted(case);
            let is_exact = denoted.is_exact && !types.has_free_vars(denoted.ty);
            let members = types.alternatives(denoted.ty);
            nothrow &= members.iter().all(|&member| self.surely_has_field(member, name, is_exact));
            let found =
                members.into_iter().map(|member| self.field_type_in(member, name, is_exact));
            result = lattice.merge(
                found.reduce(|a, b| self.either_field_type(a, b, is_exact)).unwrap_or(Elem::BOTTOM),
                result,
            );
        }
        // On constants, Julia would have run the builtin, and so knows the very spelling.
        match types.type_parameter(result.ty()) {
            Some(ty) if lattice.values_to_fold(&[owner, name]).is_some() => {
                (lattice.constant_type(ty), true)
            }
            _ => (result, nothrow),
        }
    }

    /// The field type of a union is the union of its members' field types.
    fn either_field_type(self, a: Elem, b: Elem, is_exact: bool) -> Elem {
        let (left, right) = (self.denoted(a), self.denoted(b));
        let both = self.types.union([left.ty, right.ty]);
        if self.lattice.le(a, b) {
            b
        } else if self.lattice.le(b, a) {
            a
        } else if is_exact && left.is_exact && right.is_exact {
            self.lattice.constant_type(both)
        } else if left.is_type && right.is_type {
            Elem::of(self.types.subtypes_of(both))
        } else {
            Elem::ANY
        }
    }

    fn surely_has_field(self, owner: Ty, name: Elem, is_exact: bool) -> bool {
        self.layout(owner).is_some_and(|layout| {
            let fields = self.types.field_types(layout);
            let is_open = fields.last().is_some_and(|&last| self.types.vararg_element(last).is_some());
            matches!(self.pick(layout, name), Pick::At(index) if index < fields.len() - usize::from(is_open) || (is_open && is_exact))
        })
    }

    fn field_type_in(self, owner: Ty, name: Elem, is_exact: bool) -> Elem {
        let types = self.types;
        let Some(layout) = self.layout(owner) else {
            return if is_exact { Elem::BOTTOM } else { Elem::ANY };
        };
        if types.params_of(layout, TypeName::NAMED_TUPLE).is_some() && !types.is_concrete(layout) {
            return Elem::of(types.union([Ty::TYPE, Ty::TYPE_VAR]));
        }
        let fields = types.field_types(layout);
        let is_tuple = types.params_of(layout, TypeName::TUPLE).is_some();
        let describe = |field: Ty| {
            let field = types.without_vararg(field);
            let closed = types.rewrap(field, owner);
            if matches!(types.get(field), Type::Value(_)) {
                self.lattice.constant_type(if is_tuple { field } else { Ty::BOTTOM })
            } else if is_exact || !(is_tuple || types.has_free_vars(field)) {
                self.lattice.sharpened(Elem::of(types.type_type(closed)))
            } else if is_tuple && closed == Ty::ANY {
                // A tuple type's parameter need not be a type.
                Elem::ANY
            } else {
                Elem::of(types.subtypes_of(closed))
            }
        };
        match self.pick(layout, name) {
            Pick::Nothing => Elem::BOTTOM,
            Pick::Unknown => fields
                .iter()
                .fold(Elem::BOTTOM, |all, &field| self.lattice.merge(all, describe(field))),
            Pick::At(index) => {
                let repeated = fields.last().filter(|&&last| types.vararg_element(last).is_some());
                fields.get(index).or(repeated).map_or(Elem::BOTTOM, |&field| describe(field))
            }
        }
    }
}
