//! How far a value is from having one known type. Inferred code, findings and pastes all ask here.
//!
//! A type is stable if dispatch can tell no two of its values apart. As in `@code_warntype`, a
//! `DataType` is not, since dispatch asks which type it is, and nor is a `Core.Box`, which holds
//! anything. A tuple of small unions is a small union, since it equals a union of concrete tuples.

use rustc_hash::FxHashSet;

use crate::lattice::Elem;
use crate::read::paste::{Annotation, Outline};
use crate::types::{Ty, Type, TypeName, Types};

/// The most members of a union that Julia splits into branches.
const SMALL_UNION: usize = 4;

/// From the most harmless to the most harmful.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Stability {
    /// The value is never made, never used or only the state of a loop, so its type does no harm.
    Moot,
    Constant,
    Concrete,
    /// A few concrete types, which Julia handles with branches.
    SmallUnion,
    /// Abstract or boxed.
    Unstable,
}

impl Stability {
    pub fn of(types: &Types, elem: Elem) -> Self {
        match elem.constant() {
            Some(_) => Stability::Constant,
            None => Self::of_type(types, elem.ty()),
        }
    }

    pub fn of_type(types: &Types, ty: Ty) -> Self {
        of_type(types, ty, &mut FxHashSet::default())
    }

    /// Of a type that a paste prints.
    pub fn of_printed(types: &Types, printed: &Annotation) -> Self {
        if printed.is_constant { Stability::Constant } else { of_outline(types, &printed.outline) }
    }

    pub fn is_warned_of(self) -> bool {
        self >= Stability::SmallUnion
    }

    /// An abstract value that nothing uses does no harm.
    pub fn unless_unused(self, is_used: bool) -> Self {
        if self.is_warned_of() && !is_used { Stability::Moot } else { self }
    }
}

/// Nested tuples can share their parts exponentially often, so each is looked into once.
fn of_type(types: &Types, ty: Ty, seen: &mut FxHashSet<Ty>) -> Stability {
    match types.get(ty) {
        Type::Bottom => Stability::Moot,
        Type::Value(_) => Stability::Concrete,
        Type::Union(members) => of_union(members.iter().map(|&it| of_type(types, it, seen))),
        Type::Data { .. } if types.is_dispatch_element(ty) && ty != Ty::BOX => Stability::Concrete,
        Type::Data { name: TypeName::TUPLE, params } => match seen.insert(ty) {
            true => of_tuple(params.iter().map(|&it| of_type(types, it, seen))),
            false => Stability::Concrete,
        },
        _ => Stability::Unstable,
    }
}

fn of_outline(types: &Types, outline: &Outline) -> Stability {
    match outline {
        &Outline::Exact(ty) => Stability::of_type(types, ty),
        Outline::Concrete => Stability::Concrete,
        Outline::Abstract => Stability::Unstable,
        Outline::Union(members) => of_union(members.iter().map(|it| of_outline(types, it))),
        Outline::Tuple(elements) => of_tuple(elements.iter().map(|it| of_outline(types, it))),
    }
}

fn of_union(members: impl ExactSizeIterator<Item = Stability>) -> Stability {
    match members.len() {
        ..=SMALL_UNION => members.fold(Stability::SmallUnion, Stability::max),
        _ => Stability::Unstable,
    }
}

fn of_tuple(elements: impl Iterator<Item = Stability>) -> Stability {
    elements.fold(Stability::Concrete, Stability::max)
}
