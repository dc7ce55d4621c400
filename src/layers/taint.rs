//! Which of the function's arguments a value depends on, through data and through branches.
//!
//! A fact names parts of the frame's own arguments, so one inference of a callee serves every
//! caller, which puts in what it passed. A value depends on all the operands that make it, except
//! that a tuple or struct keeps its fields apart. Writes to memory are not followed: what is read
//! from memory that can change says so, and may then depend on anything that was stored there.

use std::collections::BTreeSet;

use crate::{Layer, Operation, Value};

pub struct Taint;

/// How deep fields are told apart, both in a source and in a value.
const MAX_DEPTH: usize = 3;
/// How many fields are told apart.
const MAX_FIELDS: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
enum TaintSource {
    /// The position of an argument, then fields within it. `is_copy` when the value is that very
    /// part, so that its own fields are the part's.
    Part {
        path: Vec<usize>,
        is_copy: bool,
    },
    Memory,
}

#[derive(Clone, PartialEq, Eq, Hash, Default, Debug)]
pub struct Dependence {
    /// What the value as a whole depends on.
    whole: BTreeSet<TaintSource>,
    /// What else each of its fields depends on.
    fields: Vec<Dependence>,
}

impl Dependence {
    fn and(mut self, other: &Dependence) -> Self {
        self.whole.extend(other.whole.iter().cloned());
        self.fields.resize(self.fields.len().max(other.fields.len()), Dependence::default());
        for (own, other) in self.fields.iter_mut().zip(&other.fields) {
            *own = std::mem::take(own).and(other);
        }
        self
    }

    /// For a value that is computed from this one.
    fn blended(&self) -> Self {
        let computed = |source: &TaintSource| match source {
            TaintSource::Part { path, .. } => {
                TaintSource::Part { path: path.clone(), is_copy: false }
            }
            TaintSource::Memory => TaintSource::Memory,
        };
        let own = Self { whole: self.whole.iter().map(computed).collect(), fields: Vec::new() };
        self.fields.iter().fold(own, |all, field| all.and(&field.blended()))
    }

    fn field(&self, index: usize) -> Self {
        let inside = |source: &TaintSource| match source {
            TaintSource::Part { path, is_copy: true } => {
                let is_copy = path.len() <= MAX_DEPTH && index < MAX_FIELDS;
                TaintSource::Part {
                    path: path.iter().copied().chain(is_copy.then_some(index)).collect(),
                    is_copy,
                }
            }
            other => other.clone(),
        };
        let inherited = Self { whole: self.whole.iter().map(inside).collect(), fields: Vec::new() };
        self.fields.get(index).into_iter().fold(inherited, Self::and)
    }

    fn cut_to(self, depth: usize) -> Self {
        match depth {
            0 if !self.fields.is_empty() => self.blended(),
            _ if self.fields.len() > MAX_FIELDS => self.blended(),
            _ => Self {
                fields: self
                    .fields
                    .into_iter()
                    .map(|field| field.cut_to(depth.saturating_sub(1)))
                    .collect(),
                ..self
            },
        }
    }

    /// With each part of an argument replaced by what was passed for it.
    fn substituted(&self, arguments: &[Value<Dependence>]) -> Option<Self> {
        let fields =
            self.fields.iter().map(|field| field.substituted(arguments)).collect::<Option<_>>()?;
        self.whole.iter().try_fold(Self { whole: BTreeSet::new(), fields }, |all, source| {
            let TaintSource::Part { path, is_copy } = source else {
                return Some(all.and(&memory()));
            };
            let passed = path[1..]
                .iter()
                .fold(arguments.get(path[0])?.fact.clone()?, |part, &index| part.field(index));
            Some(all.and(&if *is_copy { passed } else { passed.blended() }))
        })
    }
}

fn memory() -> Dependence {
    Dependence { whole: BTreeSet::from([TaintSource::Memory]), fields: Vec::new() }
}

fn computed_from(operands: &[Value<Dependence>]) -> Option<Dependence> {
    operands.iter().try_fold(Dependence::default(), |all, operand| {
        Some(all.and(&operand.fact.as_ref()?.blended()))
    })
}

impl Layer for Taint {
    type Fact = Dependence;
    const NAME: &'static str = "taint";
    const KNOWS: &'static str = "which arguments a value depends on";
    const NEEDS_CONSTANTS: bool = false;
    const IS_RELATIVE: bool = true;

    fn join(a: &Dependence, b: &Dependence) -> Option<Dependence> {
        Some(a.clone().and(b))
    }

    fn transfer(
        operation: Operation,
        operands: &[Value<Dependence>],
        _: &Value<Dependence>,
    ) -> Option<Dependence> {
        match (operation, operands) {
            (Operation::Primitive("ifelse"), [condition, if_true, if_false]) => {
                match condition.integer {
                    Some(0) => Some(if_false.fact.clone()?.and(&computed_from(&operands[..1])?)),
                    Some(_) => Some(if_true.fact.clone()?.and(&computed_from(&operands[..1])?)),
                    None => Some(
                        computed_from(&operands[..1])?
                            .and(if_true.fact.as_ref()?)
                            .and(if_false.fact.as_ref()?),
                    ),
                }
            }
            (Operation::Primitive("tuple") | Operation::New, _) => {
                let fields =
                    operands.iter().map(|operand| operand.fact.clone()).collect::<Option<_>>()?;
                Some(Dependence { whole: BTreeSet::new(), fields }.cut_to(MAX_DEPTH))
            }
            (Operation::Field(index), [owner]) => Some(owner.fact.as_ref()?.field(index)),
            (Operation::Primitive("typeassert"), [value, _]) => value.fact.clone(),
            (Operation::Guarded, [value, tests @ ..]) => {
                Some(value.fact.clone()?.and(&computed_from(tests)?))
            }
            (Operation::Between, _) => None,
            (Operation::Other { varies: true }, _) => Some(computed_from(operands)?.and(&memory())),
            _ => computed_from(operands),
        }
    }

    fn constant(_: &Value<Dependence>) -> Option<Dependence> {
        Some(Dependence::default())
    }

    fn argument(position: usize, _: Option<Dependence>) -> Option<Dependence> {
        Some(Dependence {
            whole: BTreeSet::from([TaintSource::Part { path: vec![position], is_copy: true }]),
            fields: Vec::new(),
        })
    }

    fn returned(fact: &Dependence, arguments: &[Value<Dependence>]) -> Option<Dependence> {
        Some(fact.substituted(arguments)?.cut_to(MAX_DEPTH))
    }

    fn show(fact: &Dependence, argument_name: &dyn Fn(usize) -> String) -> Option<String> {
        let name = |source: TaintSource| match source {
            TaintSource::Part { path, .. } => argument_name(path[0]),
            TaintSource::Memory => "memory".to_owned(),
        };
        let mut names: Vec<String> = fact.blended().whole.into_iter().map(name).collect();
        names.dedup();
        (!names.is_empty()).then(|| format!("from {}", names.join(", ")))
    }
}
