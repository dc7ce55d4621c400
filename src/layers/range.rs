//! Bounds of integers, also inside tuples and immutable structs.
//!
//! A value's fields cannot change, so the bounds that they were built with hold wherever it goes.
//! Bounds of fields say nothing of whether a value has them, so `nothing` joins with any.

use super::interval::{self, Interval};
use crate::{Layer, Operation, Value};

pub struct Range;

/// How deep and how wide fields are told apart.
const MAX_DEPTH: usize = 2;
const MAX_FIELDS: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Bounds {
    Integer(Interval),
    /// Of the leading fields. Even with none known, it says that a caller's bounds could reach them.
    Fields(Vec<Option<Bounds>>),
    Fieldless,
}

impl Bounds {
    fn interval(&self) -> Option<Interval> {
        if let Bounds::Integer(interval) = self { Some(*interval) } else { None }
    }

    fn says_something(&self) -> bool {
        match self {
            Bounds::Integer(_) => true,
            Bounds::Fields(fields) => fields.iter().flatten().any(Bounds::says_something),
            Bounds::Fieldless => false,
        }
    }

    fn depth(&self) -> usize {
        let Bounds::Fields(fields) = self else { return 0 };
        1 + fields.iter().flatten().map(Bounds::depth).max().unwrap_or(0)
    }

    /// Field by field, with `integers` for each two intervals.
    fn combine(
        &self,
        other: &Self,
        integers: fn(Interval, Interval) -> Option<Interval>,
    ) -> Option<Self> {
        match (self, other) {
            (Bounds::Integer(a), Bounds::Integer(b)) => integers(*a, *b).map(Bounds::Integer),
            (Bounds::Fields(a), Bounds::Fields(b)) => {
                let pairs = a.iter().zip(b);
                Some(Bounds::Fields(
                    pairs.map(|(a, b)| a.as_ref()?.combine(b.as_ref()?, integers)).collect(),
                ))
            }
            (Bounds::Integer(_), _) | (_, Bounds::Integer(_)) => None,
            (Bounds::Fieldless, only) | (only, Bounds::Fieldless) => Some(only.clone()),
        }
    }

    fn of_fields(operands: &[Value<Bounds>]) -> Option<Self> {
        let leading = &operands[..operands.len().min(MAX_FIELDS)];
        let field = |it: &Value<Bounds>| it.fact.clone().filter(|it| it.depth() < MAX_DEPTH);
        let has_integers = |it: &Value<Bounds>| {
            it.integer_type.is_some() || matches!(it.fact, Some(Bounds::Fields(_)))
        };
        leading
            .iter()
            .any(has_integers)
            .then(|| Bounds::Fields(leading.iter().map(field).collect()))
    }

    fn text(&self) -> String {
        match self {
            Bounds::Integer(interval) => interval::show(*interval),
            Bounds::Fields(fields) if self.says_something() => {
                let texts =
                    fields.iter().map(|it| it.as_ref().map_or("_".to_owned(), Bounds::text));
                format!("({})", texts.collect::<Vec<_>>().join(", "))
            }
            _ => "_".to_owned(),
        }
    }
}

fn as_integers(values: &[Value<Bounds>]) -> Vec<Value<Interval>> {
    let as_integer = |&Value { ref fact, integer_type, integer }: &Value<Bounds>| Value {
        fact: fact.as_ref().and_then(Bounds::interval),
        integer_type,
        integer,
    };
    values.iter().map(as_integer).collect()
}

impl Layer for Range {
    type Fact = Bounds;
    const NAME: &'static str = "range";
    const KNOWS: &'static str = "the bounds of integers, with wrap-round";

    fn join(a: &Bounds, b: &Bounds) -> Option<Bounds> {
        a.combine(b, |a, b| Some(a.join(b)))
    }

    fn widen(old: &Bounds, new: &Bounds) -> Option<Bounds> {
        old.combine(new, Interval::widen)
    }

    fn transfer(
        operation: Operation,
        operands: &[Value<Bounds>],
        result: &Value<Bounds>,
    ) -> Option<Bounds> {
        match (operation, operands, result.integer_type) {
            (Operation::Primitive("tuple"), [], _) => Some(Bounds::Fieldless),
            (Operation::Primitive("tuple") | Operation::New, ..) => Bounds::of_fields(operands),
            (Operation::Field(index), [Value { fact: Some(Bounds::Fields(fields)), .. }], _) => {
                fields.get(index).cloned().flatten().or_else(|| result.fact.clone())
            }
            (_, _, Some(ty)) if result.fact.is_none() => {
                interval::transfer(operation, &as_integers(operands), ty).map(Bounds::Integer)
            }
            _ => result.fact.clone(),
        }
    }

    fn constant(value: &Value<Bounds>) -> Option<Bounds> {
        value.integer.map(|n| Bounds::Integer(Interval::exactly(n)))
    }

    fn only_integer(fact: &Bounds) -> Option<i128> {
        fact.interval()?.only()
    }

    fn branch(
        test: Operation,
        operands: &[Value<Bounds>],
        position: usize,
        outcome: bool,
    ) -> Option<Bounds> {
        interval::branch(test, &as_integers(operands), position, outcome).map(Bounds::Integer)
    }

    fn wants_callee(arguments: &[Value<Bounds>], result: &Value<Bounds>) -> bool {
        let mut bounded =
            arguments.iter().filter(|it| it.fact.as_ref().is_some_and(Bounds::says_something));
        match result.fact {
            // Constants reach fields as they do in Julia.
            Some(Bounds::Fields(_)) => bounded.any(|it| it.integer.is_none()),
            _ => {
                result.integer_type.is_some()
                    && result.integer.is_none()
                    && bounded.next().is_some()
            }
        }
    }

    fn argument(_: usize, passed: Option<Bounds>) -> Option<Bounds> {
        passed.filter(Bounds::says_something)
    }

    fn show(fact: &Bounds, _: &dyn Fn(usize) -> String) -> Option<String> {
        fact.says_something().then(|| format!("in {}", fact.text()))
    }
}
