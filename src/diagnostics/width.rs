//! How far a value is from having one known type.

use super::Explainer;
use crate::lattice::Elem;
use crate::listing::Stability;
use crate::types::Ty;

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

    pub(super) fn width_of(&self, ty: Ty) -> Width {
        match Stability::of_type(self.types, ty) {
            Stability::SmallUnion => Width::SmallUnion,
            Stability::Unstable if ty != Ty::BOX => Width::Wide,
            _ => Width::Exact,
        }
    }
}
