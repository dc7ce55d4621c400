//! The attributes that lie beside an element's value: an alias, and one fact for each added layer.
//!
//! Dropping any of them is always sound. With no added layer on, no fact is worked out or stored.

use smallvec::SmallVec;

use super::erased::{Erased, Extension, FactId};
use super::extension::{IntegerType, Operation, Value};
use super::{AccessPath, Elem, Elems, Lattice};
use crate::ir::Slot;
use crate::types::{self, Ty, Val};

/// The most fields of a constant whose facts are worked out from theirs.
const SMALL: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub(super) struct Extras {
    /// The field that this value was read from.
    pub alias: Option<AccessPath>,
    /// By position among the added layers that are on, without trailing `None`s.
    pub facts: SmallVec<[Option<FactId>; 3]>,
}

pub(super) struct Added {
    pub extension: Extension,
    pub table: Box<dyn Erased>,
}

type Values = SmallVec<[Value<FactId>; 6]>;

impl Lattice {
    pub fn has_added_layers(&self) -> bool {
        !self.added.is_empty()
    }

    pub(super) fn extras(&self, elem: Elem) -> &Extras {
        self.extras.item(elem.extras())
    }

    pub(super) fn with_extras(&self, elem: Elem, mut extras: Extras) -> Elem {
        while extras.facts.last() == Some(&None) {
            extras.facts.pop();
        }
        elem.with_extras(if elem.is_bottom() { 0 } else { self.extras.intern(extras, |_| ()) })
    }

    fn stored_fact(&self, elem: Elem, layer: usize) -> Option<FactId> {
        self.extras(elem).facts.get(layer).copied().flatten()
    }

    fn fact(&self, elem: Elem, layer: usize) -> Option<FactId> {
        self.view(elem, layer).fact
    }

    /// A constant stores no fact that follows from its value.
    fn view(&self, elem: Elem, layer: usize) -> Value<FactId> {
        let integer_type = integer_type(elem.ty());
        let constant = self.only_value(elem);
        let integer =
            constant.zip(integer_type).and_then(|(val, ty)| match *self.types.value(val) {
                types::Value::Bits { bits, .. } => Some(ty.wrap(bits as i128)),
                _ => None,
            });
        let mut value = Value { fact: self.stored_fact(elem, layer), integer_type, integer };
        if let (None, Some(val)) = (value.fact, constant) {
            let table = &self.added[layer].table;
            value.fact = table.constant(&value).or_else(|| {
                let (operation, fields) = self.construction(val)?;
                table.transfer(operation, &self.views(&fields, layer), &value)
            });
        }
        value
    }

    /// How a small constant of plain data is built. `nothing` is built as the empty tuple is.
    fn construction(&self, val: Val) -> Option<(Operation, Elems)> {
        match self.types.value(val) {
            _ if val == Val::NOTHING => Some((Operation::Primitive("tuple"), Elems::new())),
            types::Value::Struct { ty, fields } if (1..=SMALL).contains(&fields.len()) => {
                let is_flat = |&it: &Val| matches!(self.types.value(it), types::Value::Bits { .. });
                (fields.iter().all(is_flat) && self.types.is_bits(*ty))
                    .then(|| (Operation::New, fields.iter().map(|&it| self.literal(it)).collect()))
            }
            _ => None,
        }
    }

    fn views(&self, elems: &[Elem], layer: usize) -> Values {
        elems.iter().map(|&elem| self.view(elem, layer)).collect()
    }

    #[inline]
    fn with_facts(&self, elem: Elem, fact: impl Fn(usize, &dyn Erased) -> Option<FactId>) -> Elem {
        if self.added.is_empty() || elem.is_bottom() { elem } else { self.store_facts(elem, &fact) }
    }

    fn store_facts(&self, elem: Elem, fact: &dyn Fn(usize, &dyn Erased) -> Option<FactId>) -> Elem {
        let bare = elem.without_extras();
        let facts = self.added.iter().enumerate().map(|(layer, added)| {
            fact(layer, &*added.table).filter(|&fact| Some(fact) != self.fact(bare, layer))
        });
        self.with_extras(elem, Extras { facts: facts.collect(), alias: self.extras(elem).alias })
    }

    /// `result` with the facts that follow from the operation, and as a constant if they decide it.
    pub fn after(&self, operation: Operation, operands: &[Elem], result: Elem) -> Elem {
        self.decided(self.with_facts(result, |layer, table| {
            table.transfer(operation, &self.views(operands, layer), &self.view(result, layer))
        }))
    }

    /// As `after`, for the layers that so far know nothing of `result`.
    #[inline]
    pub fn completed(&self, operation: Operation, operands: &[Elem], result: Elem) -> Elem {
        self.with_facts(result, |layer, table| {
            let known = self.view(result, layer);
            known.fact.or_else(|| table.transfer(operation, &self.views(operands, layer), &known))
        })
    }

    /// What `iterate` gives a `for` over a range with these ends: an item and a state that both lie
    /// between them, or else `nothing`.
    pub fn stepping(&self, ends: [Elem; 2], result: Elem) -> Elem {
        self.with_facts(result, |layer, table| {
            let mut item = self.view(Elem::of(ends[1].ty()), layer);
            item.fact = table.transfer(Operation::Between, &self.views(&ends, layer), &item);
            let known = self.view(result, layer);
            let both = [item.clone(), item.clone()];
            let pair = item.fact.and_then(|_| table.transfer(Operation::New, &both, &known));
            pair.or(known.fact)
        })
    }

    /// A value that is assigned or returned only under these tests.
    #[inline]
    pub fn guarded<'a>(&self, value: Elem, tests: impl FnOnce() -> &'a [Elem]) -> Elem {
        if self.added.is_empty() {
            return value;
        }
        let operands: Elems = [value].iter().chain(tests()).copied().collect();
        self.after(Operation::Guarded, &operands, value)
    }

    /// As a constant, if some layer's fact leaves only one integer.
    fn decided(&self, elem: Elem) -> Elem {
        let only = || {
            self.added
                .iter()
                .enumerate()
                .find_map(|(layer, added)| added.table.only_integer(self.stored_fact(elem, layer)?))
        };
        match only().zip(integer_type(elem.ty())).filter(|_| self.only_value(elem).is_none()) {
            Some((n, ty)) => {
                let constant = elem.holding(
                    self.constant(self.types.bits(elem.ty(), n.rem_euclid(1 << ty.bits) as u128)),
                );
                self.with_facts(constant, |layer, _| self.stored_fact(elem, layer))
            }
            None => elem,
        }
    }

    /// The operand at `position` where the test is true and where it is false, if a layer can tell.
    pub fn facts_by_outcome(
        &self,
        test: Operation,
        operands: &[Elem],
        position: usize,
    ) -> Option<[Elem; 2]> {
        let held = self.for_branch(operands[position]);
        let branches = [true, false].map(|outcome| {
            self.with_facts(held, |layer, table| {
                table
                    .branch(test, &self.views(operands, layer), position, outcome)
                    .or(self.fact(held, layer))
            })
        });
        (branches != [held; 2]).then(|| branches.map(|branch| self.decided(branch)))
    }

    pub fn wants_callee(&self, arguments: &[Elem], result: Elem) -> bool {
        self.added.iter().enumerate().any(|(layer, added)| {
            added.table.wants_callee(&self.views(arguments, layer), &self.view(result, layer))
        })
    }

    /// An argument as its frame starts with it. `passed` carries the caller's facts.
    pub fn entering(&self, position: usize, argument: Elem, passed: Elem) -> Elem {
        self.with_facts(argument, |layer, table| table.argument(position, self.fact(passed, layer)))
    }

    /// A callee's result with its facts as the caller sees them. A vararg is one of `arguments`.
    #[inline]
    pub fn leaving(&self, result: Elem, arguments: impl FnOnce() -> Elems) -> Elem {
        if self.added.is_empty() {
            return result;
        }
        let arguments = &arguments();
        self.with_facts(result, |layer, table| {
            table.returned(self.fact(result, layer)?, &self.views(arguments, layer))
        })
    }

    /// What a conditional may say of a variable: its value, and the facts that hold in any frame.
    pub fn for_branch(&self, elem: Elem) -> Elem {
        self.with_facts(self.plain(elem), |layer, _| {
            self.stored_fact(elem, layer).filter(|_| !self.added[layer].extension.is_relative)
        })
    }

    /// A variable that is found to hold `known`, keeping whatever else was known of it.
    pub fn refined(&self, variable: Elem, known: Elem) -> Elem {
        self.with_facts(variable.holding(known), |layer, _| {
            match self.added[layer].extension.is_relative {
                true => self.fact(variable, layer),
                false => self.fact(known, layer).or(self.fact(variable, layer)),
            }
        })
    }

    pub(super) fn extras_le(&self, a: Elem, b: Elem) -> bool {
        let follows = |(layer, added): (usize, &Added)| {
            self.fact(b, layer).is_none_or(|upper| {
                self.fact(a, layer)
                    .is_some_and(|lower| added.table.join(lower, upper) == Some(upper))
            })
        };
        (b.extras() == 0 && self.added.is_empty())
            || a.is_bottom()
            || (self.alias(b).is_none_or(|path| self.alias(a) == Some(path))
                && self.added.iter().enumerate().all(follows))
    }

    /// `merged` with what both sides agree on.
    pub(super) fn merge_extras(&self, merged: Elem, a: Elem, b: Elem) -> Elem {
        if a.is_bottom() || b.is_bottom() {
            return merged.with_extras(a.extras().max(b.extras()));
        }
        let merged =
            self.aliased(merged, self.alias(a).filter(|&path| self.alias(b) == Some(path)));
        self.with_facts(merged, |layer, table| {
            table.join(self.fact(a, layer)?, self.fact(b, layer)?)
        })
    }

    /// As `merge`, where a loop or recursion could otherwise raise a fact for ever.
    pub fn widen(&self, old: Elem, new: Elem) -> Elem {
        let merged = self.merge(old, new);
        if old.is_bottom() {
            return merged;
        }
        let has_inner_facts = self
            .as_conditional(merged)
            .is_some_and(|test| test.if_true.extras() != 0 || test.if_false.extras() != 0);
        let settled = if has_inner_facts && merged.known() != old.known() {
            self.unconditional(merged)
        } else {
            merged
        };
        self.with_facts(settled, |layer, table| {
            table.widen(self.fact(old, layer)?, self.fact(merged, layer)?)
        })
    }

    /// Each added layer that has something to say of the element, and what.
    pub fn shown_facts(
        &self,
        elem: Elem,
        slot_name: &dyn Fn(Slot) -> String,
    ) -> Vec<(&'static str, String)> {
        let argument_name = |position: usize| slot_name(Slot(position as u32));
        let shown = |(layer, added): (usize, &Added)| {
            Some((
                added.extension.name,
                added.table.show(self.stored_fact(elem, layer)?, &argument_name)?,
            ))
        };
        self.added.iter().enumerate().filter_map(shown).collect()
    }
}

fn integer_type(ty: Ty) -> Option<IntegerType> {
    let bits = match ty {
        Ty::BOOL => 1,
        Ty::INT8 | Ty::UINT8 => 8,
        Ty::INT16 | Ty::UINT16 => 16,
        Ty::INT32 | Ty::UINT32 => 32,
        Ty::INT | Ty::UINT64 => 64,
        _ => return None,
    };
    Some(IntegerType { bits, is_signed: matches!(ty, Ty::INT8 | Ty::INT16 | Ty::INT32 | Ty::INT) })
}
