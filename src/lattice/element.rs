//! The element: a type with independent attributes, in sixteen bytes.

use crate::types::{Ty, Val};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Elem {
    pub(super) ty: Ty,
    pub(super) known: Known,
    pub(super) limited: u16,
    pub(super) maybe_undefined: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Known {
    Nothing,
    Constant(Val),
}

#[derive(PartialEq, Eq, Hash)]
pub struct Partial;
#[derive(PartialEq, Eq, Hash)]
pub struct Conditional;

impl Elem {
    pub const ANY: Elem = Elem::of(Ty::ANY);
    pub const BOTTOM: Elem = Elem::of(Ty::BOTTOM);

    pub const fn of(ty: Ty) -> Elem {
        Elem { ty, known: Known::Nothing, limited: 0, maybe_undefined: false }
    }

    /// The widened type: `Type{T}` for a constant type.
    pub fn ty(self) -> Ty {
        self.ty
    }

    pub fn constant(self) -> Option<Val> {
        match self.known {
            Known::Constant(val) => Some(val),
            _ => None,
        }
    }

    pub fn is_bottom(self) -> bool {
        self.ty == Ty::BOTTOM
    }

    pub fn is_limited(self) -> bool {
        self.limited != 0
    }

    pub fn maybe_undefined(self) -> bool {
        self.maybe_undefined
    }
}
