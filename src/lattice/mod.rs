//! What inference knows about a value, and how such knowledge is ordered and merged.
//! Never knows about the interpreter.

mod element;
mod layers;

use std::rc::Rc;

pub use element::{Conditional, Elem, Known, Partial};
pub use layers::{Layer, Layers};

use crate::types::{Interner, Ty, Types, Val};

/// Builds, orders and merges elements under one set of layers. An element means something only to
/// the lattice that built it.
pub struct Lattice {
    pub types: Rc<Types>,
    pub layers: Layers,
    partials: Interner<Partial>,
    conditionals: Interner<Conditional>,
}

#[allow(unused_variables)]
impl Lattice {
    /// Exactly this value, whichever layers are on.
    pub fn literal(&self, val: Val) -> Elem {
        todo!()
    }
    /// The one value that the element allows: a constant, a singleton or a `Type{T}`.
    pub fn only_value(&self, elem: Elem) -> Option<Val> {
        todo!()
    }
    /// What is known of the leading fields, all defined, of a partly known struct or tuple.
    pub fn fields(&self, elem: Elem) -> Option<&[Elem]> {
        todo!()
    }
    /// The element as the optimizer sees it: without what names a slot, and not limited.
    pub fn plain(&self, elem: Elem) -> Elem {
        todo!()
    }
    pub fn le(&self, a: Elem, b: Elem) -> bool {
        todo!()
    }
    pub fn merge(&self, a: Elem, b: Elem) -> Elem {
        todo!()
    }
    /// What remains of the element if its value is known to have this type.
    pub fn meet(&self, elem: Elem, ty: Ty) -> Elem {
        todo!()
    }
    /// `Int64`, `Const(3)`, `Partial(Tuple{Int64, Bool}, [Int64, Const(true)])`, `Conditional(x, Int64, Nothing)`.
    pub fn show(&self, elem: Elem, slot_name: &dyn Fn(crate::ir::Slot) -> String) -> String {
        todo!()
    }
}
