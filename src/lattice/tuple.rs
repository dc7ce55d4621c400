//! Elements for tuples and structs, built from their fields.

use smallvec::SmallVec;

use super::{Elem, Elems, Lattice};
use crate::types::{Ty, Val, Value};

impl Lattice {
    /// The tuple of these items, followed by any number of type `rest`.
    pub fn tuple(&self, items: &[Elem], rest: Option<Ty>) -> Elem {
        let types = &self.types;
        let rest = rest.filter(|&element| element != Ty::BOTTOM);
        if items.iter().any(|item| item.is_bottom()) {
            return Elem::BOTTOM;
        }
        if let (Some(values), None) = (self.values_to_fold(items), rest) {
            let elements: SmallVec<[Ty; 8]> =
                values.iter().map(|&val| types.type_of(val)).collect();
            return self.constant_struct(types.tuple(&elements), &values);
        }
        let items: Elems = items
            .iter()
            .map(|&item| self.plain(item))
            .map(|item| if self.says_more_than_type(item) { item } else { Elem::of(item.ty()) })
            .collect();
        let rest = rest.map(|element| types.vararg(element, None));
        let elements: SmallVec<[Ty; 8]> =
            items.iter().map(|&item| self.type_in_tuple(item)).chain(rest).collect();
        let ty = types.tuple(&elements);
        let is_informative = items
            .iter()
            .any(|&item| !item.is_just_type() || types.type_parameter(item.ty()).is_some());
        if is_informative { self.partial(ty, &items) } else { Elem::of(ty) }
    }

    /// A tuple's type records a type among its items by its kind alone.
    fn type_in_tuple(&self, item: Elem) -> Ty {
        let types = &self.types;
        match self.only_value(item) {
            Some(val) => types.type_of(val),
            None if !types.is_kind(item.ty()) && types.overlaps(item.ty(), Ty::TYPE) => {
                types.union([item.ty(), Ty::TYPE])
            }
            None => item.ty(),
        }
    }

    pub fn constant_struct(&self, ty: Ty, fields: &[Val]) -> Elem {
        self.constant(
            self.types.intern_value(Value::Struct { ty, fields: SmallVec::from_slice(fields) }),
        )
    }

    /// As `partial`, but just the type when the fields add nothing to its declaration.
    pub fn partial_if_informative(&self, ty: Ty, fields: &[Elem]) -> Elem {
        let adds = |(index, &field): (usize, &Elem)| {
            self.says_more_than_type(field)
                || self.lt(field, Elem::of(self.types.declared_field(ty, index)))
        };
        let is_informative =
            fields.len() > self.types.initialized_fields(ty) || fields.iter().enumerate().any(adds);
        if is_informative { self.partial(ty, fields) } else { Elem::of(ty) }
    }
}
