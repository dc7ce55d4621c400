//! How far a value is from having one known type.

use super::{Explainer, SMALL_UNION};
use crate::lattice::Elem;
use crate::types::{Ty, Type, TypeName};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Width {
    Exact,
    SmallUnion,
    Wide,
}

impl Explainer<'_> {
    pub(super) fn width(&self, elem: Elem) -> Width {
        if elem.constant().is_some() { Width::Exact } else { self.width_of(elem.ty()) }
    }

    /// A `DataType` is wide, since dispatch asks which type it is.
    pub(super) fn width_of(&self, ty: Ty) -> Width {
        let types = self.types;
        match types.get(ty) {
            Type::Bottom | Type::Value(_) => Width::Exact,
            Type::Union(members) if members.len() <= SMALL_UNION => {
                self.widest(members).max(Width::SmallUnion)
            }
            Type::Data { .. } if types.is_dispatch_element(ty) => Width::Exact,
            Type::Data { name: TypeName::TUPLE, params } => {
                self.widths.get(ty, || self.widest(params))
            }
            _ => Width::Wide,
        }
    }

    fn widest(&self, tys: &[Ty]) -> Width {
        tys.iter().map(|&ty| self.width_of(ty)).max().unwrap_or(Width::Exact)
    }
}
