//! The element: a type with independent attributes, in sixteen bytes.

use std::fmt;

use crate::ir::Slot;
use crate::types::{Ty, Val};
use crate::world::MethodId;

/// Two words, so that it travels in registers and compares at once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Elem {
    /// The type in the low half; above it, the kind of `Known` and then its number.
    value: u64,
    /// The `EXTRAS`, the `LIMIT` and `UNDEFINED`; zero for a plain element.
    marks: u64,
}

const KIND_SHIFT: u32 = 32;
const NUMBER_SHIFT: u32 = KIND_SHIFT + 3;

/// Indexes the lattice's table of aliases and added layers' facts; 0 for none.
const EXTRAS: u64 = u32::MAX as u64;
const LIMIT_SHIFT: u32 = 32;
/// Inverted, so that `Limit::NONE` is zero.
const LIMIT: u64 = (u16::MAX as u64) << LIMIT_SHIFT;
const UNDEFINED: u64 = 1 << 48;

/// What is known of a value beyond its type. The numbers index the lattice's tables.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Known {
    Nothing,
    Constant(Val),
    /// A fresh `TypeVar` whose name and bounds are those of this one.
    Variable(Ty),
    Fields(u32),
    Closure(u32),
    Conditional(u32),
}

/// Says that recursion was cut short, and names the frame at which that stops mattering by its
/// depth on the inference stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Limit(u16);

impl Limit {
    pub const NONE: Limit = Limit(u16::MAX);

    pub fn until(depth: usize) -> Limit {
        Limit(depth as u16)
    }

    /// The outer frame is the last to finish, so its limit covers both.
    pub fn and(self, other: Limit) -> Limit {
        self.min(other)
    }

    /// What is left once the frames from `depth` inwards have their answers.
    pub fn outside(self, depth: usize) -> Limit {
        if usize::from(self.0) < depth { self } else { Limit::NONE }
    }
}

/// A `Bool` that says what a variable holds when it is true and when it is false. In a frame's
/// result, the slot is the position of an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Conditional {
    pub slot: Slot,
    pub if_true: Elem,
    pub if_false: Elem,
    /// Whether being true also means that the variable is assigned.
    pub proves_defined: bool,
}

impl Conditional {
    pub fn new(slot: Slot, if_true: Elem, if_false: Elem) -> Self {
        Self { slot, if_true, if_false, proves_defined: false }
    }

    pub fn negated(self) -> Self {
        Self::new(self.slot, self.if_false, self.if_true)
    }

    pub fn branch(self, truth: bool) -> Elem {
        if truth { self.if_true } else { self.if_false }
    }

    /// With the other branch ruled out, when the outcome is known.
    pub fn given(self, truth: Option<bool>) -> Self {
        match truth {
            Some(true) => Self { if_false: Elem::BOTTOM, ..self },
            Some(false) => Self { if_true: Elem::BOTTOM, ..self },
            None => self,
        }
    }

    pub(super) fn outcome(self) -> Option<bool> {
        (self.if_true.is_bottom() != self.if_false.is_bottom()).then_some(self.if_false.is_bottom())
    }
}

/// An opaque closure whose code is known.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Closure {
    pub method: MethodId,
    /// The tuple of what it captured.
    pub captures: Elem,
}

impl Elem {
    pub const ANY: Elem = Elem::of(Ty::ANY);
    pub const BOOL: Elem = Elem::of(Ty::BOOL);
    pub const BOTTOM: Elem = Elem::of(Ty::BOTTOM);
    /// A variable before its first assignment.
    pub const UNASSIGNED: Elem = Elem::BOTTOM.undefined_if(true);

    pub const fn of(ty: Ty) -> Elem {
        Elem { value: ty.number() as u64, marks: 0 }
    }

    pub(super) fn knowing(ty: Ty, known: Known) -> Elem {
        let (kind, number): (u64, u32) = match known {
            Known::Nothing => (0, 0),
            Known::Constant(val) => (1, val.number()),
            Known::Variable(var) => (2, var.number()),
            Known::Fields(index) => (3, index),
            Known::Closure(index) => (4, index),
            Known::Conditional(index) => (5, index),
        };
        let known = kind << KIND_SHIFT | u64::from(number) << NUMBER_SHIFT;
        Elem { value: Elem::of(ty).value | known, marks: 0 }
    }

    pub(super) fn known(self) -> Known {
        let number = (self.value >> NUMBER_SHIFT) as u32;
        match self.value >> KIND_SHIFT & 7 {
            1 => Known::Constant(Val::numbered(number)),
            2 => Known::Variable(Ty::numbered(number)),
            3 => Known::Fields(number),
            4 => Known::Closure(number),
            5 => Known::Conditional(number),
            _ => Known::Nothing,
        }
    }

    /// The widened type: `Type{T}` for a constant type.
    pub fn ty(self) -> Ty {
        Ty::numbered(self.value as u32)
    }

    pub fn constant(self) -> Option<Val> {
        if let Known::Constant(val) = self.known() { Some(val) } else { None }
    }

    pub fn type_variable(self) -> Option<Ty> {
        if let Known::Variable(var) = self.known() { Some(var) } else { None }
    }

    /// Whether nothing is known of the value but its type.
    pub fn is_just_type(self) -> bool {
        self.value >> KIND_SHIFT == 0
    }

    /// Whether the two say the same of the value itself, whatever is beside it.
    pub(super) fn has_value_of(self, other: Elem) -> bool {
        self.value == other.value
    }

    /// False if it has neither a conditional nor an alias.
    pub fn may_name_slot(self) -> bool {
        self.extras() != 0 || matches!(self.known(), Known::Conditional(_))
    }

    pub fn is_bottom(self) -> bool {
        self.ty() == Ty::BOTTOM
    }

    pub fn limit(self) -> Limit {
        Limit(!(self.marks >> LIMIT_SHIFT) as u16)
    }

    pub(super) fn with_limit(self, limit: Limit) -> Elem {
        Elem { marks: self.marks & !LIMIT | u64::from(!limit.0) << LIMIT_SHIFT, ..self }
    }

    pub fn is_limited(self) -> bool {
        self.marks & LIMIT != 0
    }

    pub fn maybe_undefined(self) -> bool {
        self.marks & UNDEFINED != 0
    }

    pub(super) const fn undefined_if(self, may_be: bool) -> Elem {
        Elem { marks: self.marks & !UNDEFINED | if may_be { UNDEFINED } else { 0 }, ..self }
    }

    pub(super) fn extras(self) -> u32 {
        self.marks as u32
    }

    pub(super) fn with_extras(self, extras: u32) -> Elem {
        Elem { marks: self.marks & !EXTRAS | u64::from(extras), ..self }
    }

    /// Without an alias, or the facts of added layers.
    pub fn without_extras(self) -> Elem {
        self.with_extras(0)
    }

    /// The value alone: not limited, and defined.
    pub fn value(self) -> Elem {
        Elem { marks: self.marks & EXTRAS, ..self }
    }

    /// The same attributes on another value.
    pub fn holding(self, value: Elem) -> Elem {
        Elem { value: value.value, ..self }
    }

    /// See `Limit::outside`.
    pub fn settled_from(self, depth: usize) -> Elem {
        self.with_limit(self.limit().outside(depth))
    }
}

impl fmt::Debug for Elem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.ty(), self.known(), self.limit(), self.maybe_undefined(), self.extras()).fmt(out)
    }
}
