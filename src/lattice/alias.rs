//! Must-alias: remembers that a value was read from a field that cannot change.
//!
//! A test of such a value is then a test of the variable that owns the field, whose branches are
//! partly known structs. The field was read, so it and all before it are defined. An alias names a
//! slot, so like a conditional it dies when the slot is assigned.

use super::facts::Extras;
use super::{Conditional, Elem, Lattice, Switch};
use crate::ir::Slot;

/// Somewhere that a test can narrow.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AccessPath {
    Variable(Slot),
    Field(FieldId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FieldId(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FieldOf {
    pub parent: AccessPath,
    /// What the parent held when the field was read.
    pub owner: Elem,
    pub index: usize,
}

impl Lattice {
    /// `None` when the layer is off.
    pub fn field_path(&self, field: FieldOf) -> Option<AccessPath> {
        let field = FieldOf { owner: self.plain(field.owner), ..field };
        self.layers
            .has(Switch::Alias)
            .then(|| AccessPath::Field(FieldId(self.paths.intern(field, |_| ()))))
    }

    pub fn alias(&self, elem: Elem) -> Option<AccessPath> {
        if elem.extras() == 0 { None } else { self.extras(elem).alias }
    }

    pub fn aliased(&self, elem: Elem, alias: Option<AccessPath>) -> Elem {
        if self.alias(elem) == alias {
            elem
        } else {
            self.with_extras(elem, Extras { alias, ..self.extras(elem).clone() })
        }
    }

    /// The variable that a path lies in, and the fields that lead from it to the path.
    pub fn resolve_path(&self, mut path: AccessPath) -> (Slot, Vec<FieldOf>) {
        let mut fields = Vec::new();
        loop {
            match path {
                AccessPath::Variable(slot) => return (slot, fields),
                AccessPath::Field(FieldId(id)) => {
                    fields.insert(0, *self.paths.item(id));
                    path = fields[0].parent;
                }
            }
        }
    }

    /// A test that leaves these values in a path.
    pub fn test(&self, path: AccessPath, if_true: Elem, if_false: Elem) -> Conditional {
        let (slot, fields) = self.resolve_path(path);
        let whole =
            |value: Elem| fields.iter().rfold(value, |value, field| self.with_field(field, value));
        Conditional::new(slot, whole(if_true), whole(if_false))
    }

    fn with_field(&self, &FieldOf { owner, index, .. }: &FieldOf, value: Elem) -> Elem {
        let declared = |index: usize| Elem::of(self.types.declared_field(owner.ty(), index));
        let mut fields = self.fields(owner).unwrap_or_default().to_vec();
        fields.extend(
            (fields.len()..self.types.initialized_fields(owner.ty()).max(index + 1)).map(declared),
        );
        let value = self.plain(value);
        if value.is_bottom() {
            return value;
        }
        if !self.lt(value, fields[index]) {
            return owner;
        }
        fields[index] = value;
        owner.holding(Elem::knowing(owner.ty(), self.with_fields(&fields)))
    }

    /// Whether a call's test of this argument is worth keeping. Julia keeps it only for a bare type.
    pub fn is_narrowable(&self, elem: Elem) -> bool {
        elem.is_just_type() || (self.layers.has(Switch::Alias) && self.fields(elem).is_some())
    }

    /// The element without the conditional and the alias that name a slot for which `is_gone` holds.
    #[inline]
    pub fn forgetting(&self, elem: Elem, is_gone: impl Fn(Slot) -> bool) -> Elem {
        if elem.may_name_slot() { self.without_names(elem, &is_gone) } else { elem }
    }

    fn without_names(&self, elem: Elem, is_gone: &dyn Fn(Slot) -> bool) -> Elem {
        let elem = if self.as_conditional(elem).is_some_and(|test| is_gone(test.slot)) {
            self.unconditional(elem)
        } else {
            elem
        };
        self.aliased(elem, self.alias(elem).filter(|&path| !is_gone(self.resolve_path(path).0)))
    }
}
