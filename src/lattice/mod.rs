//! What inference knows about a value, and how such knowledge is ordered and merged.
//! Never knows about the interpreter.
//!
//! When a layer is off, the constructors build the next wider element, so their callers need not
//! ask. They also strip what may not be nested, so fields never hold a conditional or a limit.

mod alias;
mod element;
mod erased;
mod extension;
mod facts;
mod layers;
mod merge;
mod narrow;
mod order;
mod returns;
mod show;
#[cfg(test)]
mod tests;
mod tuple;

use std::rc::Rc;

use smallvec::SmallVec;

pub use alias::{AccessPath, FieldOf};
use element::Known;
pub use element::{Closure, Conditional, Elem, Limit};
pub use erased::Extension;
pub use extension::{IntegerType, Layer, Operation, Value};
use facts::{Added, Extras};
pub use layers::{Layers, Switch, register};

use crate::types::{self, Interner, Ty, Types, Val};

/// The fields of most structs fit without allocating.
pub type Elems = SmallVec<[Elem; 8]>;

/// Builds, orders and merges elements under one set of layers. An element means something only to
/// the lattice that built it.
pub struct Lattice {
    pub types: Rc<Types>,
    layers: Layers,
    predicts_julia: bool,
    /// Each with its nesting.
    fields: Interner<Box<[Elem]>, u32>,
    closures: Interner<Closure>,
    conditionals: Interner<Conditional>,
    paths: Interner<FieldOf>,
    extras: Interner<Extras>,
    added: Vec<Added>,
}

impl Lattice {
    pub fn new(types: Rc<Types>, layers: Layers) -> Self {
        let extras = Interner::default();
        extras.intern(Extras::default(), |_| ());
        let added = layers
            .extensions()
            .map(|extension| Added { extension, table: (extension.start)() })
            .collect();
        Self {
            types,
            layers,
            predicts_julia: layers == Layers::julia(),
            extras,
            added,
            paths: Interner::default(),
            fields: Interner::default(),
            closures: Interner::default(),
            conditionals: Interner::default(),
        }
    }

    /// Whether these are the layers of Julia's own compiler.
    pub fn predicts_julia(&self) -> bool {
        self.predicts_julia
    }

    pub fn keeps_constants(&self) -> bool {
        self.layers.has(Switch::Const)
    }

    /// Exactly this value, whichever layers are on.
    pub fn literal(&self, val: Val) -> Elem {
        Elem::knowing(self.types.narrowest_type_of(val), Known::Constant(val))
    }

    /// Intrinsics and modules always keep their identity: their types do not tell them apart.
    #[inline]
    pub fn constant(&self, val: Val) -> Elem {
        let literal = self.literal(val);
        let is_kept = self.keeps_constants()
            || matches!(
                self.types.value(val),
                types::Value::Intrinsic(_) | types::Value::Module(_)
            );
        if is_kept { literal } else { Elem::of(literal.ty()) }
    }

    /// `constant`, unless the layers drop the value or may have a fact to add to it.
    #[inline]
    pub fn bare_constant(&self, val: Val) -> Option<Elem> {
        Some(self.constant(val)).filter(|it| it.constant().is_some() && self.added.is_empty())
    }

    pub fn boolean(&self, truth: Option<bool>) -> Elem {
        truth.map_or(Elem::BOOL, |truth| self.constant(Val::of_bool(truth)))
    }

    pub fn integer(&self, n: i64) -> Elem {
        self.constant(self.types.int(n))
    }

    /// The type itself as a value.
    pub fn constant_type(&self, ty: Ty) -> Elem {
        self.constant(self.types.param_value(ty))
    }

    /// A constant, if the type has just one instance.
    #[inline]
    pub fn sharpened(&self, elem: Elem) -> Elem {
        let only = elem.is_just_type().then(|| self.types.only_value(elem.ty())).flatten();
        only.map_or(elem, |val| elem.holding(self.constant(val)))
    }

    pub fn type_variable(&self, var: Ty) -> Elem {
        self.under(Switch::Const, Ty::TYPE_VAR, || Known::Variable(var))
    }

    /// A struct or tuple whose leading fields are defined, and hold these.
    pub fn partial(&self, ty: Ty, fields: &[Elem]) -> Elem {
        self.under(Switch::Partial, ty, || {
            let fields: Elems = fields.iter().map(|&field| self.plain(field)).collect();
            self.with_fields(&fields)
        })
    }

    fn with_fields(&self, fields: &[Elem]) -> Known {
        let nesting = || fields.iter().map(|&field| self.nesting(field) + 1).max().unwrap_or(0);
        Known::Fields(self.fields.intern_copy(fields, nesting))
    }

    /// How many levels its type has, or what is known of its value if that has more.
    pub fn nesting(&self, elem: Elem) -> u32 {
        self.types.nesting(elem.ty()).max(match elem.known() {
            Known::Constant(val) => self.types.value_nesting(val),
            Known::Fields(index) => *self.fields.extra(index),
            _ => 0,
        })
    }

    pub fn closure(&self, ty: Ty, closure: Closure) -> Elem {
        let closure = Closure { captures: self.plain(closure.captures), ..closure };
        self.under(Switch::Partial, ty, || Known::Closure(self.closures.intern(closure, |_| ())))
    }

    pub fn conditional(&self, test: Conditional) -> Elem {
        if test.if_true.is_bottom() && test.if_false.is_bottom() {
            return Elem::BOTTOM;
        }
        if !self.layers.has(Switch::Conditional) {
            return self.boolean(test.outcome());
        }
        let test = Conditional {
            if_true: self.for_branch(test.if_true),
            if_false: self.for_branch(test.if_false),
            ..test
        };
        Elem::knowing(Ty::BOOL, Known::Conditional(self.conditionals.intern(test, |_| ())))
    }

    pub fn limited(&self, elem: Elem, limit: Limit) -> Elem {
        if self.layers.has(Switch::Limited) {
            elem.with_limit(elem.limit().and(limit))
        } else {
            elem
        }
    }

    /// What a local variable holds once it is assigned this.
    pub fn assigned(&self, elem: Elem) -> Elem {
        elem.undefined_if(!self.layers.has(Switch::Undef))
    }

    fn under(&self, layer: Switch, ty: Ty, known: impl FnOnce() -> Known) -> Elem {
        Elem::knowing(ty, if self.layers.has(layer) { known() } else { Known::Nothing })
    }

    /// The one value that the element allows: a constant, a singleton or a `Type{T}`.
    #[inline]
    pub fn only_value(&self, elem: Elem) -> Option<Val> {
        match elem.known() {
            Known::Constant(val) => Some(val),
            Known::Conditional(_) => self.truth(elem).map(Val::of_bool),
            Known::Nothing => self.types.only_value(elem.ty()),
            _ => None,
        }
    }

    /// The values to run a call on at compile time, if they are all known and folding is on.
    pub fn values_to_fold(&self, elems: &[Elem]) -> Option<SmallVec<[Val; 8]>> {
        // The last are the least often known, since the function comes first.
        let is_known = |&elem: &Elem| self.only_value(elem).is_some();
        (self.keeps_constants() && elems.iter().rev().all(is_known))
            .then(|| elems.iter().filter_map(|&elem| self.only_value(elem)).collect())
    }

    /// The constant that can stand in code for a value of which this much is known.
    pub fn embeddable(&self, elem: Elem) -> Option<Val> {
        elem.constant().filter(|&val| self.types.is_embeddable(val))
    }

    pub fn truth(&self, elem: Elem) -> Option<bool> {
        match self.as_conditional(elem) {
            Some(test) => test.outcome(),
            None => elem.constant()?.as_bool(),
        }
    }

    /// What is known of the leading fields, all defined, of a partly known struct or tuple.
    pub fn fields(&self, elem: Elem) -> Option<&[Elem]> {
        match elem.known() {
            Known::Fields(index) => Some(self.fields.item(index)),
            _ => None,
        }
    }

    pub fn as_closure(&self, elem: Elem) -> Option<Closure> {
        match elem.known() {
            Known::Closure(index) => Some(*self.closures.item(index)),
            _ => None,
        }
    }

    pub fn as_conditional(&self, elem: Elem) -> Option<Conditional> {
        match elem.known() {
            Known::Conditional(index) => Some(*self.conditionals.item(index)),
            _ => None,
        }
    }

    /// The element without what it says about any variable.
    #[inline]
    pub fn unconditional(&self, elem: Elem) -> Elem {
        self.as_conditional(elem).map_or(elem, |test| elem.holding(self.boolean(test.outcome())))
    }

    /// The element as the optimizer sees it: its type and value, and nothing beside them.
    pub fn plain(&self, elem: Elem) -> Elem {
        self.unconditional(elem).value().without_extras()
    }

    /// Whether the element says something that its type does not.
    pub fn says_more_than_type(&self, elem: Elem) -> bool {
        match elem.known() {
            Known::Nothing | Known::Conditional(_) => false,
            Known::Constant(_) => self.only_value(Elem::of(elem.ty())).is_none(),
            Known::Variable(_) | Known::Fields(_) | Known::Closure(_) => true,
        }
    }

    /// The fields that a constant or partly known struct surely has.
    pub fn known_fields(&self, elem: Elem) -> Option<Elems> {
        match elem.constant().map(|val| self.types.value(val)) {
            Some(types::Value::Struct { fields, .. }) => {
                Some(fields.iter().map(|&field| self.constant(field)).collect())
            }
            _ => self.fields(elem).map(Elems::from_slice),
        }
    }
}
