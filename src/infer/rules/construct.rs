//! `new` and `splatnew`. What is known of a field lasts only if the field cannot change.

use super::Rules;
use crate::infer::{Claim, Effects, Outcome};
use crate::lattice::Elem;
use crate::types::{Shape, Ty, TypeName, Val};

impl Rules<'_> {
    pub fn construct(self, ty: Elem, fields: &[Elem]) -> Outcome {
        let (types, lattice) = (self.types, self.lattice);
        let ty = self.instances(ty).ty;
        let Some(layout) = self.layout(ty) else {
            return Outcome::new(
                Elem::of(ty),
                Effects { consistent: Claim::UNPROVEN, ..Effects::THROWS },
            );
        };
        let count = types.field_count(layout);
        // A field left out holds whatever was in memory, unless it is a pointer.
        let has_garbage = count.is_none_or(|count| {
            (fields.len()..count).any(|index| self.is_inline(types.declared_field(ty, index)))
        });
        let consistent = if has_garbage { Claim::UNPROVEN } else { self.consistency_of_new(ty) };
        if !types.is_concrete(ty) || types.is_kind(ty) {
            return Outcome::new(
                self.instance_of_open(ty),
                Effects { consistent, ..Effects::THROWS },
            );
        }
        let declared = types.field_types(ty);
        let stored: Vec<Elem> = fields
            .iter()
            .zip(declared)
            .map(|(&field, &ty)| lattice.meet(lattice.plain(field), ty))
            .collect();
        if fields.len() > declared.len() || stored.iter().any(|field| field.is_bottom()) {
            return Outcome::throws(Ty::TYPE_ERROR);
        }
        let lasting = |(index, &field): (usize, &Elem)| {
            if self.is_const_field(ty, index) { field } else { Elem::of(declared[index]) }
        };
        let result = match stored.iter().map(|field| field.constant()).collect::<Option<Vec<Val>>>()
        {
            Some(values) if consistent.holds() && values.len() == declared.len() => {
                lattice.constant_struct(ty, &values)
            }
            _ if fields.len() < declared.len() && !self.rulebook().tracks_definedness => {
                Elem::of(ty)
            }
            _ => lattice.partial_if_informative(
                ty,
                &stored.iter().enumerate().map(lasting).collect::<Vec<Elem>>(),
            ),
        };
        let outcome = Outcome::new(result, Effects { consistent, ..Effects::TOTAL });
        let surely_fits = fields.iter().zip(declared).all(|(&field, &ty)| lattice.is_a(field, ty));
        if surely_fits {
            outcome
        } else {
            outcome.or_throws(types.union([Ty::ERROR_EXCEPTION, Ty::TYPE_ERROR]))
        }
    }

    pub fn construct_from_tuple(self, ty: Elem, tuple: Elem) -> Outcome {
        let types = self.types;
        let built = self.instances(ty).ty;
        let is_fixed = types.is_concrete(built) && types.shape_of(built) == Some(Shape::Immutable);
        let fields = self.lattice.known_fields(tuple).filter(|fields| {
            is_fixed
                && [types.field_count(built), types.field_count(types.unwrap(tuple.ty()))]
                    == [Some(fields.len()); 2]
        });
        match fields {
            Some(fields) => self.construct(ty, &fields),
            None => Outcome::new(
                self.instance_of_open(built),
                Effects { consistent: self.consistency_of_new(built), ..Effects::THROWS },
            ),
        }
    }

    fn consistency_of_new(self, ty: Ty) -> Claim {
        if self.types.shape_of(ty) == Some(Shape::Mutable) {
            Claim::IF_NOT_RETURNED
        } else {
            Claim::ALWAYS
        }
    }

    /// A named tuple with no names, or with no values, can only be the empty one.
    fn instance_of_open(self, ty: Ty) -> Elem {
        let types = self.types;
        let no_names = types.singleton(Ty::EMPTY_TUPLE).map(|empty| types.value_param(empty));
        match (types.params_of(types.unwrap(ty), TypeName::NAMED_TUPLE), no_names) {
            (Some(params), Some(no_names))
                if params[0] == no_names || params[1] == Ty::EMPTY_TUPLE =>
            {
                self.lattice.constant_struct(
                    types.data(TypeName::NAMED_TUPLE, &[no_names, Ty::EMPTY_TUPLE]),
                    &[],
                )
            }
            _ => Elem::of(ty),
        }
    }

    /// Whether a field of this type is stored in place rather than behind a pointer.
    pub(super) fn is_inline(self, ty: Ty) -> bool {
        let types = self.types;
        let is_whole = types.definition_of(ty).is_some_and(|found| {
            found.shape != Shape::Mutable && found.initialized >= found.fields.len()
        });
        let is_flat_struct = is_whole && types.is_concrete(ty);
        is_flat_struct
            || types.has_free_vars(ty)
            || types.members(&ty).iter().all(|&member| types.is_bits(member))
    }
}
