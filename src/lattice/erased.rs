//! A `Layer` with its type of fact hidden, so that layers can be chosen at run time.

use smallvec::SmallVec;

use super::extension::{Layer, Operation, Value};
use crate::types::Interner;

/// Indexes one layer's table of facts.
pub(super) type FactId = u32;

/// What the registry keeps of a layer.
#[derive(Clone, Copy)]
pub struct Extension {
    pub(super) name: &'static str,
    pub(super) knows: &'static str,
    pub(super) needs_constants: bool,
    pub(super) is_relative: bool,
    pub(super) start: fn() -> Box<dyn Erased>,
}

impl Extension {
    pub fn of<L: Layer>() -> Self {
        Self {
            name: L::NAME,
            knows: L::KNOWS,
            needs_constants: L::NEEDS_CONSTANTS,
            is_relative: L::IS_RELATIVE,
            start: || Box::new(Table::<L>(Interner::default())),
        }
    }
}

/// The methods of `Layer`, on interned facts.
pub(super) trait Erased {
    fn join(&self, a: FactId, b: FactId) -> Option<FactId>;
    fn widen(&self, old: FactId, new: FactId) -> Option<FactId>;
    fn transfer(
        &self,
        operation: Operation,
        operands: &[Value<FactId>],
        result: &Value<FactId>,
    ) -> Option<FactId>;
    fn constant(&self, value: &Value<FactId>) -> Option<FactId>;
    fn only_integer(&self, fact: FactId) -> Option<i128>;
    fn branch(
        &self,
        test: Operation,
        operands: &[Value<FactId>],
        position: usize,
        outcome: bool,
    ) -> Option<FactId>;
    fn wants_callee(&self, arguments: &[Value<FactId>], result: &Value<FactId>) -> bool;
    fn argument(&self, position: usize, passed: Option<FactId>) -> Option<FactId>;
    fn returned(&self, fact: FactId, arguments: &[Value<FactId>]) -> Option<FactId>;
    fn show(&self, fact: FactId, argument_name: &dyn Fn(usize) -> String) -> Option<String>;
}

struct Table<L: Layer>(Interner<L::Fact>);

impl<L: Layer> Table<L> {
    fn store(&self, fact: Option<L::Fact>) -> Option<FactId> {
        Some(self.0.intern(fact?, |_| ()))
    }

    fn open(&self, value: &Value<FactId>) -> Value<L::Fact> {
        Value {
            fact: value.fact.map(|id| self.0.item(id).clone()),
            integer_type: value.integer_type,
            integer: value.integer,
        }
    }

    fn open_all(&self, values: &[Value<FactId>]) -> SmallVec<[Value<L::Fact>; 4]> {
        values.iter().map(|value| self.open(value)).collect()
    }
}

impl<L: Layer> Erased for Table<L> {
    fn join(&self, a: FactId, b: FactId) -> Option<FactId> {
        if a == b { Some(a) } else { self.store(L::join(self.0.item(a), self.0.item(b))) }
    }

    fn widen(&self, old: FactId, new: FactId) -> Option<FactId> {
        self.store(L::widen(self.0.item(old), self.0.item(new)))
    }

    fn transfer(
        &self,
        operation: Operation,
        operands: &[Value<FactId>],
        result: &Value<FactId>,
    ) -> Option<FactId> {
        self.store(L::transfer(operation, &self.open_all(operands), &self.open(result)))
    }

    fn constant(&self, value: &Value<FactId>) -> Option<FactId> {
        self.store(L::constant(&self.open(value)))
    }

    fn only_integer(&self, fact: FactId) -> Option<i128> {
        L::only_integer(self.0.item(fact))
    }

    fn branch(
        &self,
        test: Operation,
        operands: &[Value<FactId>],
        position: usize,
        outcome: bool,
    ) -> Option<FactId> {
        self.store(L::branch(test, &self.open_all(operands), position, outcome))
    }

    fn wants_callee(&self, arguments: &[Value<FactId>], result: &Value<FactId>) -> bool {
        L::wants_callee(&self.open_all(arguments), &self.open(result))
    }

    fn argument(&self, position: usize, passed: Option<FactId>) -> Option<FactId> {
        self.store(L::argument(position, passed.map(|id| self.0.item(id).clone())))
    }

    fn returned(&self, fact: FactId, arguments: &[Value<FactId>]) -> Option<FactId> {
        self.store(L::returned(self.0.item(fact), &self.open_all(arguments)))
    }

    fn show(&self, fact: FactId, argument_name: &dyn Fn(usize) -> String) -> Option<String> {
        L::show(self.0.item(fact), argument_name)
    }
}
