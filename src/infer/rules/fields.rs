//! Which field a name picks, what reading it gives, and whether it is defined.

use super::{Rules, from_one};
use crate::infer::{Claim, Effects, Outcome};
use crate::ir::{Builtin, Primitive};
use crate::lattice::Elem;
use crate::types::{Field, Shape, Ty, Type, TypeName, Val, Value};
use crate::world::Rulebook;

/// Which field of a type a name or an index picks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pick {
    /// May lie past the last field.
    At(usize),
    Unknown,
    Nothing,
}

impl Rules<'_> {
    /// `layout` is a `DataType`.
    pub(super) fn pick(self, layout: Ty, name: Elem) -> Pick {
        let types = self.types;
        let is_named_tuple = types.params_of(layout, TypeName::NAMED_TUPLE).is_some();
        let index = match name.constant().map(|val| (types.as_symbol(val), types.as_int(val))) {
            Some((Some(_), _))
                if is_named_tuple
                    && types.field_names(layout).is_empty()
                    && !types.is_concrete(layout) =>
            {
                return Pick::Unknown;
            }
            Some((Some(symbol), _)) => {
                types.field_names(layout).iter().position(|&field| field == symbol)
            }
            Some((_, index)) => index.and_then(from_one),
            None if self.lattice.may_be_a(name, Ty::INT) => return Pick::Unknown,
            None if self.lattice.may_be_a(name, Ty::SYMBOL)
                && types.params_of(layout, TypeName::TUPLE).is_none() =>
            {
                return Pick::Unknown;
            }
            None => None,
        };
        index.map_or(Pick::Nothing, Pick::At)
    }

    /// The type whose fields a value has: a type has those of its kind.
    pub(super) fn carrier(self, object: Elem) -> Ty {
        let types = self.types;
        match self.lattice.only_value(object) {
            Some(val) => types.type_of(val),
            None if self.name_of_data_type(object.ty()).is_some() => Ty::DATA_TYPE,
            None => object.ty(),
        }
    }

    /// For a `Type{T}` whose instances are all `DataType`s, their name.
    fn name_of_data_type(self, ty: Ty) -> Option<TypeName> {
        let inner = self
            .types
            .type_parameter(self.types.unwrap(ty))
            .filter(|&inner| inner != Ty::TYPEOF_BOTTOM)?;
        self.types
            .as_data(inner)
            .map(|data| data.0)
            .filter(|&name| name != TypeName::TUPLE && name != TypeName::TYPE)
    }

    /// The `DataType` under a type's `where`s, unless its instances may have other fields.
    pub(super) fn layout(self, ty: Ty) -> Option<Ty> {
        self.types
            .shape_of(ty)
            .filter(|&shape| shape != Shape::Abstract)
            .map(|_| self.types.unwrap(ty))
    }

    fn declaration(&self, layout: Ty, index: usize) -> Option<&Field> {
        self.types.definition_of(layout)?.fields.get(index)
    }

    pub(super) fn is_const_field(self, layout: Ty, index: usize) -> bool {
        self.types.shape_of(layout) != Some(Shape::Mutable)
            || self.declaration(layout, index).is_some_and(|field| field.is_const)
    }

    /// The index of the field, if it is known and cannot change.
    pub fn constant_field(self, object: Elem, name: Elem) -> Option<usize> {
        let layout = self.layout(object.ty())?;
        match self.pick(layout, name) {
            Pick::At(index) if self.is_const_field(layout, index) => Some(index),
            _ => None,
        }
    }

    pub(super) fn is_atomic_field(self, layout: Ty, index: usize) -> bool {
        self.declaration(layout, index).is_some_and(|field| field.is_atomic)
    }

    /// One element for each member of a union; anything else is its own only case.
    pub(super) fn cases(self, object: Elem) -> impl Iterator<Item = Elem> {
        let members = self.types.alternatives(object.ty());
        let is_whole = members.len() == 1;
        members.into_iter().map(move |member| if is_whole { object } else { Elem::of(member) })
    }

    pub(super) fn merge_cases(self, object: Elem, rule: impl Fn(Elem) -> Elem) -> Elem {
        if object.is_just_type() {
            self.over_members(object.ty(), |member| rule(Elem::of(member)))
        } else {
            rule(object)
        }
    }

    pub fn field(self, object: Elem, name: Elem) -> Elem {
        self.merge_cases(object, |case| self.field_of_case(case, name, false))
    }

    pub(super) fn field_of_case(self, object: Elem, name: Elem, writable_only: bool) -> Elem {
        let (types, lattice) = (self.types, self.lattice);
        let owner = self.carrier(object);
        let Some(layout) = self.layout(owner) else {
            return if object.is_bottom() { object } else { Elem::ANY };
        };
        if layout == Ty::MODULE {
            return if !writable_only && lattice.may_be_a(name, Ty::SYMBOL) {
                Elem::ANY
            } else {
                Elem::BOTTOM
            };
        }
        let declared = |index: usize| {
            let ty = types.declared_field(owner, index);
            let is_allowed = types.may_have_instances(ty)
                && !(writable_only && self.is_const_field(layout, index));
            if is_allowed { Elem::of(ty) } else { Elem::BOTTOM }
        };
        match (self.pick(layout, name), types.params_of(layout, TypeName::NAMED_TUPLE)) {
            (Pick::Nothing, _) => Elem::BOTTOM,
            (Pick::At(index), _)
                if !writable_only && let Some(known) = self.known_field(object, layout, index) =>
            {
                known
            }
            (pick, Some(params)) if !types.is_concrete(layout) && !writable_only => {
                let index = if let Pick::At(index) = pick {
                    lattice.literal(types.int(index as i64 + 1))
                } else {
                    Elem::of(Ty::INT)
                };
                let tuple = types.closed(params[1], owner);
                if types.subtype(tuple, Ty::TUPLE) {
                    self.field(Elem::of(tuple), index)
                } else {
                    Elem::ANY
                }
            }
            (Pick::At(index), _) => declared(index),
            (Pick::Unknown, _) => (0..types.field_types(layout).len())
                .map(declared)
                .fold(Elem::BOTTOM, |a, b| lattice.merge(a, b)),
        }
    }

    /// A field's value, where more is known than its declaration.
    fn known_field(self, object: Elem, layout: Ty, index: usize) -> Option<Elem> {
        let types = self.types;
        if let Some(fields) = self.lattice.fields(object) {
            return fields.get(index).copied();
        }
        let name = self.declaration(layout, index).map(|field| types.text(field.name));
        let Some(val) = self.lattice.only_value(object) else {
            let type_name = self.name_of_data_type(object.ty()).filter(|_| name == Some("name"))?;
            return Some(self.lattice.constant(types.intern_value(Value::TypeName(type_name))));
        };
        // A type's field types are filled in late, but never change.
        if !(self.is_const_field(layout, index)
            || (layout == Ty::DATA_TYPE && name == Some("types")))
        {
            return None;
        }
        let part = match (types.value(val), name) {
            (Value::Struct { fields, .. }, _) => {
                return Some(
                    fields.get(index).map_or(Elem::BOTTOM, |&field| self.lattice.constant(field)),
                );
            }
            (&Value::Type(ty), Some(name)) => self.part_of_type(ty, name),
            (&Value::TypeName(type_name), Some("wrapper")) => {
                Some(types.param_value(types.wrapper(type_name)))
            }
            _ => None,
        };
        match part {
            Some(part) => Some(self.lattice.constant(part)),
            None => self
                .evaluate(
                    Primitive::Builtin(Builtin::GetField),
                    &[val, types.int(index as i64 + 1)],
                )
                .filter(|found| !found.is_bottom() || self.is_const_field(layout, index)),
        }
    }

    fn part_of_type(self, ty: Ty, field: &str) -> Option<Val> {
        let types = self.types;
        Some(match (types.get(ty), field) {
            (Type::Data { name, .. }, "name") => types.intern_value(Value::TypeName(*name)),
            (Type::Data { params, .. }, "parameters") => types.intern_value(Value::Svec(
                params.iter().map(|&param| types.param_value(param)).collect(),
            )),
            (Type::Where { var: part, .. }, "var") | (Type::Where { body: part, .. }, "body") => {
                types.param_value(*part)
            }
            _ => return None,
        })
    }

    /// `options` are an ordering, a bounds check, or both.
    pub(super) fn get_field(self, object: Elem, name: Elem, options: &[Elem]) -> Outcome {
        let (types, lattice) = (self.types, self.lattice);
        if let Some((module, name)) = self.binding(object, name) {
            let read = self.read_global(module, name);
            let is_plain =
                options.iter().all(|option| option.ty() == Ty::BOOL) && options.len() < 2;
            return if is_plain { read } else { read.or_throws(Ty::ANY) };
        }
        let is_checked = match options.last() {
            Some(&last) if last.ty() != Ty::SYMBOL => lattice.truth(last),
            _ => Some(true),
        };
        let is_plain = options.iter().all(|&option| self.is_plain_option(option));
        let nothrow = is_plain
            && self.cases(object).all(|case| self.can_read(case, name, is_checked == Some(false)));
        // Julia counts a module as free of mutation, though its globals are not.
        let is_fixed = self.is_immutable(object.ty())
            || (types.is_mutation_free(object.ty()) && !lattice.may_be_a(object, Ty::MODULE));
        let Rulebook { has_ub_effect, unwritten_fields_vary, .. } = *self.rulebook();
        let may_be_garbage = (!has_ub_effect && is_checked == Some(false) && !nothrow)
            || (unwritten_fields_vary
                && self.cases(object).any(|case| self.may_be_unwritten(case, name)));
        let consistent = match is_fixed {
            _ if may_be_garbage => Claim::UNPROVEN,
            true => Claim::ALWAYS,
            false => Claim::IF_INACCESSIBLE_MEMORY,
        };
        let effects = Effects {
            consistent,
            nothrow,
            inaccessible_memory_only: self.reach_of_read(object),
            no_ub: Claim::when(nothrow || is_checked == Some(true)),
            ..Effects::TOTAL
        };
        Outcome::new(self.field(object, name), effects)
    }

    /// Whether the field may hold whatever was in memory when its object was made.
    fn may_be_unwritten(self, object: Elem, name: Elem) -> bool {
        let types = self.types;
        if object.constant().is_some() && name.constant().is_some() {
            return false;
        }
        let Some(layout) = self.layout(object.ty()) else { return true };
        let Some(definition) = types.definition_of(layout) else { return false };
        let mut late = definition.initialized..definition.fields.len();
        let is_inline = |index: usize| self.is_inline(types.declared_field(object.ty(), index));
        match self.pick(layout, name) {
            Pick::At(index) => late.contains(&index) && is_inline(index),
            Pick::Unknown => late.any(is_inline),
            Pick::Nothing => false,
        }
    }

    pub fn is_plain_option(self, option: Elem) -> bool {
        option.ty() == Ty::BOOL || self.is_not_atomic(option)
    }

    pub(super) fn is_not_atomic(self, order: Elem) -> bool {
        self.symbol(order).is_some_and(|order| self.types.text(order) == "not_atomic")
    }

    fn is_immutable(self, ty: Ty) -> bool {
        let is_fixed = |member: Ty| {
            matches!(self.types.shape_of(member), Some(Shape::Immutable | Shape::Primitive { .. }))
        };
        self.types.alternatives(ty).into_iter().all(is_fixed)
    }

    fn reach_of_read(self, object: Elem) -> Claim {
        if self.lattice.may_be_a(object, Ty::MODULE) {
            Claim::UNPROVEN
        } else if self.types.is_mutation_free(object.ty()) {
            Claim::ALWAYS
        } else {
            Claim::ARGUMENT_MEMORY
        }
    }

    fn can_read(self, object: Elem, name: Elem, is_unchecked: bool) -> bool {
        let Some(layout) = self.layout(self.carrier(object)).filter(|&layout| layout != Ty::MODULE)
        else {
            return false;
        };
        let is_whole = self
            .types
            .definition_of(layout)
            .is_some_and(|found| found.initialized >= found.fields.len());
        match self.pick(layout, name) {
            _ if is_unchecked && is_whole && matches!(name.ty(), Ty::INT | Ty::SYMBOL) => true,
            Pick::At(index) => {
                !self.is_atomic_field(layout, index) && self.definedness(object, name) == Some(true)
            }
            _ => false,
        }
    }

    /// Whether the field is defined, for an element that is not a union.
    pub(super) fn definedness(self, object: Elem, name: Elem) -> Option<bool> {
        let types = self.types;
        let owner = self.carrier(object);
        let layout = self.layout(owner).filter(|&layout| layout != Ty::MODULE)?;
        let count = types.field_count(layout);
        let index = match self.pick(layout, name) {
            Pick::At(index) => index,
            Pick::Nothing => return Some(false),
            Pick::Unknown => return (count == Some(0)).then_some(false),
        };
        if index
            < types
                .initialized_fields(layout)
                .max(self.lattice.fields(object).map_or(0, <[Elem]>::len))
        {
            Some(true)
        } else if index >= count? {
            Some(false)
        } else if self.lattice.only_value(object).is_some() && self.is_const_field(layout, index) {
            self.known_field(object, layout, index).map(|field| !field.is_bottom())
        } else {
            types.is_bits(types.declared_field(owner, index)).then_some(true)
        }
    }

    pub(super) fn is_defined(self, object: Elem, name: Elem, order: &[Elem]) -> Outcome {
        let lattice = self.lattice;
        if let Some((module, name)) = self.binding(object, name) {
            let test = self.is_global_defined(module, name);
            return if order.is_empty() { test } else { test.or_throws(Ty::ANY) };
        }
        let result = self.merge_cases(object, |case| lattice.boolean(self.definedness(case, name)));
        let is_fixed = self.is_immutable(object.ty()) || result.constant().is_some();
        let is_valid_name = name.ty() == Ty::SYMBOL
            || (name.ty() == Ty::INT && !lattice.may_be_a(object, Ty::MODULE));
        let effects = Effects {
            consistent: if is_fixed { Claim::ALWAYS } else { Claim::IF_INACCESSIBLE_MEMORY },
            nothrow: is_valid_name && order.is_empty(),
            inaccessible_memory_only: self.reach_of_read(object),
            ..Effects::TOTAL
        };
        Outcome::new(result, effects)
    }
}
