//! What is left of an element once its value is known to have a type. It contains the exact answer.

use super::{Elem, Known, Lattice};
use crate::types::Ty;

impl Lattice {
    /// What remains of the element if its value is known to have this type.
    pub fn meet(&self, elem: Elem, ty: Ty) -> Elem {
        let types = &self.types;
        if types.has_free_vars(ty) || self.is_a(elem, ty) {
            return elem;
        }
        if matches!(elem.known(), Known::Constant(_) | Known::Conditional(_)) {
            return Elem::BOTTOM;
        }
        let both = types.intersect(elem.ty(), ty);
        if !types.may_have_instances(both) {
            return Elem::BOTTOM;
        }
        match (self.fields(elem), types.tuple_parts(elem.ty()).map(|it| (it.leading, it.repeated)))
        {
            (Some(fields), Some((_, rest))) => {
                let narrowed = fields
                    .iter()
                    .enumerate()
                    .map(|(index, &field)| self.meet(field, types.declared_field(both, index)));
                let narrowed: Vec<Elem> = narrowed.collect();
                let is_closed = rest.is_none() || types.field_count(both) == Some(fields.len());
                if is_closed { self.tuple(&narrowed, None) } else { self.partial(both, &narrowed) }
            }
            _ if self.as_closure(elem).is_some() => elem.holding(Elem::knowing(both, elem.known())),
            _ => Elem::of(both),
        }
    }
}
