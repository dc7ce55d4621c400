//! Answers questions about a value where it is made, rather than where they are asked.
//!
//! A field that cannot change holds what its constructor was given. If an object comes through phis
//! or `ifelse`s, and the answer is known for each thing that can arrive, then the same phis over
//! the answers give the answer. What arrives with a type that the asker is known not to see is left
//! out. Tests of a union (`x === nothing`, `x isa T`) are answered in the same way, which frees
//! loops of the tuples that `iterate` returns.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access;
use crate::infer::Analysis;
use crate::ir::{Builtin, Primitive};
use crate::lattice::Elem;
use crate::opt::function::{Function, Id, Instruction, Kind, Value, Values};
use crate::opt::simplify::shorten_operands;
use crate::types::{self, Shape, Ty, Type};

/// How many phis one question is followed through, which keeps the pass linear.
const MOST_CHOICES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Field(usize),
    /// A builtin of the value and this other operand.
    Test(Builtin, Elem),
}

/// A question about a value that is known to have this type.
type Query = (Question, Ty);

/// Says whether anything changed.
pub fn forward_fields(analysis: &Analysis, function: &mut Function) -> bool {
    let mut changed = false;
    let mut lifter =
        Lifter { analysis, function, lifted: FxHashMap::default(), before: FxHashMap::default() };
    // What it adds is not listed in a block until the end.
    for block in 0..lifter.function.blocks.len() {
        for place in lifter.function.blocks[block].places() {
            let id = lifter.function.ids.items[place];
            // Until something is forwarded, the operands are as short as they can be.
            if changed {
                shorten_operands(analysis, lifter.function, id);
            }
            match lifter.function[id].builtin() {
                Some(Builtin::ApplyIterate) => lifter.spread_tuples(id),
                Some(builtin) if let Some(answer) = lifter.answer(id, builtin) => {
                    lifter.function.forward(id, answer);
                    changed = true;
                }
                _ => {}
            }
        }
    }
    let before = lifter.before;
    if before.is_empty() {
        return changed;
    }
    function.insert_before(before);
    true
}

struct Lifter<'a> {
    analysis: &'a Analysis,
    function: &'a mut Function,
    /// The answer that has been built for a phi or an `ifelse`.
    lifted: FxHashMap<(Id, Query), Value>,
    /// New instructions, by the one that they are to precede.
    before: FxHashMap<Id, Vec<Id>>,
}

impl Lifter<'_> {
    fn answer(&mut self, id: Id, builtin: Builtin) -> Option<Value> {
        let (subject, question) = self.question(id, builtin)?;
        let query = (question, self.elem(subject).ty());
        if self.choice(self.origin(subject)).is_none() {
            let is_field = matches!(question, Question::Field(_));
            return is_field.then(|| self.at_leaf(self.origin(subject), question))?;
        }
        if !self.can_lift(subject, query) {
            return None;
        }
        let result = match question {
            // Not the read's own result, which may rest on what is known at the read alone.
            Question::Field(_) => {
                let operands = [Elem::of(query.1), self.elem(self.function.operands(id)[1])];
                self.analysis
                    .primitive_call(Primitive::Builtin(Builtin::GetField), &operands)
                    .result
            }
            Question::Test(..) => Elem::BOOL,
        };
        self.lift(subject, query, result)
    }

    /// What an instruction asks, and of which value.
    fn question(&self, call: Id, test: Builtin) -> Option<(Value, Question)> {
        let types = &self.analysis.world.types;
        if test == Builtin::GetField {
            if !self.may_show_fields(*self.function.operands(call).first()?) {
                return None;
            }
            let read = access(self.analysis, self.function, call, 2)?;
            let is_fixed = read.definition.shape == Shape::Immutable
                || read.definition.fields.get(read.field)?.is_const;
            return is_fixed.then_some((read.object, Question::Field(read.field)));
        }
        let (subject, other) = match (test, self.function.operands(call)) {
            (Builtin::Identical, &[known, subject]) if self.elem(known).constant().is_some() => {
                (subject, known)
            }
            (Builtin::Identical | Builtin::Isa | Builtin::IsDefined, &[subject, other]) => {
                (subject, other)
            }
            _ => return None,
        };
        let is_union = matches!(types.get(self.elem(subject).ty()), Type::Union(_));
        let is_fixed = test == Builtin::Isa || self.elem(other).constant().is_some();
        (is_union && is_fixed).then_some((subject, Question::Test(test, self.elem(other))))
    }

    /// False for most objects that are read: those that are made elsewhere.
    fn may_show_fields(&self, object: Value) -> bool {
        let object = self.origin(object);
        self.made_fields(object).is_some()
            || self.choice(object).is_some()
            || self.elem(object).constant().is_some()
    }

    /// The fields that a tuple or a struct is given, if this is where it is made.
    fn made_fields(&self, object: Value) -> Option<&[Value]> {
        let maker = object.id()?;
        match self.function[maker].kind {
            Kind::Primitive(Primitive::Builtin(Builtin::Tuple)) => {
                Some(self.function.operands(maker))
            }
            Kind::New => self.function.operands(maker).get(1..),
            _ => None,
        }
    }

    /// The value behind any pis and type assertions.
    fn origin(&self, mut value: Value) -> Value {
        loop {
            value = self.function.source(value);
            match value {
                Value::Result(id) if self.function[id].builtin() == Some(Builtin::TypeAssert) => {
                    let Some(&checked) = self.function.operands(id).first() else { return value };
                    value = checked;
                }
                _ => return value,
            }
        }
    }

    /// If a value is a phi or an `ifelse`, its id and where its alternatives start among its operands.
    fn choice(&self, value: Value) -> Option<(Id, usize)> {
        let Value::Result(id) = value else { return None };
        let instruction = &self.function[id];
        match instruction.kind {
            Kind::Phi(_) => Some((id, 0)),
            _ => (instruction.builtin() == Some(Builtin::IfElse)
                && instruction.operands.len() == 3)
                .then_some((id, 1)),
        }
    }

    fn can_be(&self, value: Value, ty: Ty) -> bool {
        let own = self.elem(value).ty();
        own == ty || self.analysis.world.types.intersect(own, ty) != Ty::BOTTOM
    }

    /// Whether every value of the type that can arrive at `subject` has an answer. A test is only
    /// worth lifting over two.
    fn can_lift(&self, subject: Value, query @ (question, ty): Query) -> bool {
        let mut lacking: usize = if matches!(question, Question::Field(_)) { 1 } else { 2 };
        let mut seen = FxHashSet::default();
        let mut pending = VecDeque::from([subject]);
        while let Some(value) = pending.pop_front() {
            let value = self.origin(value);
            match self.choice(value) {
                None if self.at_leaf(value, question).is_some() => {
                    lacking = lacking.saturating_sub(1);
                }
                Some((id, _)) if lacking == 0 && self.lifted.contains_key(&(id, query)) => {}
                Some((id, first)) if seen.len() < MOST_CHOICES => {
                    let alternatives = self.function.operands(id)[first..].iter().copied();
                    if seen.insert(id) {
                        pending.extend(alternatives.filter(|&value| self.can_be(value, ty)));
                    }
                }
                _ => return false,
            }
        }
        lacking == 0
    }

    fn at_leaf(&self, leaf: Value, question: Question) -> Option<Value> {
        let types = &self.analysis.world.types;
        let field = match question {
            Question::Field(field) => field,
            Question::Test(test, other) => {
                let outcome = self
                    .analysis
                    .primitive_call(Primitive::Builtin(test), &[self.elem(leaf), other]);
                return outcome
                    .result
                    .constant()
                    .filter(|_| outcome.effects.nothrow)
                    .map(Value::Constant);
            }
        };
        if let Some(fields) = self.made_fields(leaf) {
            return fields.get(field).copied();
        }
        let types::Value::Struct { fields, .. } = types.value(self.elem(leaf).constant()?) else {
            return None;
        };
        fields.get(field).copied().filter(|&val| types.is_embeddable(val)).map(Value::Constant)
    }

    /// Builds the answer for a value whose leaves all have one. `None` if nothing can arrive.
    fn lift(&mut self, value: Value, query: Query, result: Elem) -> Option<Value> {
        let value = self.origin(value);
        let Some((id, first)) = self.choice(value) else { return self.at_leaf(value, query.0) };
        if let Some(&built) = self.lifted.get(&(id, query)) {
            return Some(built);
        }
        let (old, operands) = (self.function[id], Values::from_slice(self.function.operands(id)));
        let new = self.function.add(Instruction::new(Kind::Undefined, result, old.origin()), &[]);
        self.lifted.insert((id, query), Value::Result(new));
        self.put_before(id, new);
        let mut lift = |&value: &Value| {
            self.can_be(value, query.1).then(|| self.lift(value, query, result))?
        };
        let answers: Vec<_> = operands[first..].iter().map(&mut lift).collect();
        match (old.kind, answers.as_slice()) {
            (Kind::Phi(edges), _) => {
                let edges = self.function.edges[edges].to_vec();
                let incoming = edges.iter().zip(&answers);
                self.function.make_phi(new, incoming.filter_map(|(&from, &it)| Some((from, it?))));
            }
            (_, &[Some(yes), Some(no)]) => {
                self.function.replace(new, old.kind, &[operands[0], yes, no]);
                self.function[new].effects = old.effects;
            }
            (_, &[Some(only), None] | &[None, Some(only)]) => self.function.forward(new, only),
            _ => {}
        }
        Some(Value::Result(new))
    }

    /// Hands `_apply_iterate` the items of each tuple of known length, in place of the tuple.
    fn spread_tuples(&mut self, call: Id) {
        if !self.analysis.world.release.rules.repacks_splats {
            return;
        }
        let origin = self.function[call].origin();
        for place in self.function[call].operands.places().skip(2) {
            let tuple = self.function.values.items[place];
            let length = self.function.tuple_length(self.analysis, tuple).unwrap_or(0);
            if length == 0 {
                continue;
            }
            let mut item = |index| {
                self.at_leaf(tuple, Question::Field(index)).unwrap_or_else(|| {
                    let read = self.function.add_tuple_field(self.analysis, tuple, index, origin);
                    self.put_before(call, read)
                })
            };
            let items: Values = (0..length).map(&mut item).collect();
            let list =
                Instruction::new(Kind::builtin(Builtin::Svec), Elem::of(Ty::SIMPLE_VECTOR), origin);
            let list = self.function.add(list, &items);
            self.function.values.items[place] = self.put_before(call, list);
        }
    }

    fn put_before(&mut self, anchor: Id, id: Id) -> Value {
        self.before.entry(anchor).or_default().push(id);
        Value::Result(id)
    }

    fn elem(&self, value: Value) -> Elem {
        self.function.elem(self.analysis, value)
    }
}
