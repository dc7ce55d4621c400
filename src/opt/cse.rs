//! Merges repeated work, by value numbering over dominators.
//!
//! Two instructions are twins when they do the same thing to the same values. If that thing is
//! consistent, they yield identical results; if it is also free of effects, nobody can tell how
//! often it ran. So a twin that has run on every path to the other can stand in for it. It need not
//! be free of exceptions, nor sure to end: had it failed, the other would not have been reached.
//! The exception to that is a handler, and the graph provides for it: a handler's only edge comes
//! from its `Enter`, so nothing inside a `try` dominates what the handler can reach.
//!
//! Memory is not tracked, so whatever reads or makes a mutable object stays.

use rustc_hash::FxHashMap;

use super::function::{Function, Guard, Id, Instruction, Kind, Value, Values};
use super::report::{Kept, Removed};
use crate::infer::{Claim, Effects};
use crate::ir::{Dominators, Edges, Intrinsic, Op, Primitive, reachable};
use crate::types::{Sym, Ty};
use crate::world::MethodId;

/// How many of the latest twins are tried for each instruction, which keeps the pass linear.
const MAX_TWINS: usize = 32;

pub struct Merged {
    /// The instructions keep their ids.
    pub function: Function,
    pub removed: Vec<Removed>,
    pub kept: Vec<Kept>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Call,
    Invoke(MethodId),
    Primitive(Primitive),
    New,
    Foreign(Sym, Ty),
}

/// Needs the instructions to be numbered in order.
pub fn merge_repeats(function: &Function) -> Merged {
    let successors = function.successors();
    let mut numbering = Numbering {
        function,
        dominators: Dominators::new(&successors, 0),
        guards: function.guards(&successors),
        successors,
        reaches: FxHashMap::default(),
        stand_ins: FxHashMap::default(),
        bounds_checks: FxHashMap::default(),
        seen: FxHashMap::default(),
        removed: Vec::new(),
        kept: Vec::new(),
    };
    for block in numbering.dominators.preorder().to_vec() {
        for &id in &function.blocks[block] {
            numbering.visit(block, id);
        }
    }
    let Numbering { stand_ins, mut removed, mut kept, .. } = numbering;
    removed.sort_by_key(|removal| removal.id);
    kept.sort_by_key(|repeat| repeat.id);
    let mut function = function.clone();
    for block in &mut function.blocks {
        block.retain(|id| !stand_ins.contains_key(id));
    }
    for operand in function.instructions.iter_mut().flat_map(|one| &mut one.operands) {
        if let Value::Result(id) = operand {
            *id = *stand_ins.get(id).unwrap_or(id);
        }
    }
    Merged { function, removed, kept }
}

struct Numbering<'a> {
    function: &'a Function,
    successors: Vec<Edges>,
    dominators: Dominators,
    guards: Vec<Guard>,
    /// For some blocks, those that can run after them.
    reaches: FxHashMap<usize, Vec<bool>>,
    stand_ins: FxHashMap<Id, Id>,
    /// The first bounds check of each setting: within one piece of code they all agree.
    bounds_checks: FxHashMap<Option<bool>, Id>,
    /// The instructions that stay, with their blocks, by what they compute.
    seen: FxHashMap<(Operation, Values), Vec<(usize, Id)>>,
    removed: Vec<Removed>,
    kept: Vec<Kept>,
}

impl Numbering<'_> {
    fn visit(&mut self, block: usize, id: Id) {
        let function = self.function;
        let instruction = &function[id];
        let Some(operation) = operation(instruction) else { return };
        let operands: Values =
            instruction.operands.iter().map(|&value| self.number(value)).collect();
        let mut key = (operation, operands);
        if is_commutative(operation) && !self.seen.contains_key(&key) {
            key.1.reverse();
        }
        let twins = self.seen.get(&key).into_iter().flatten().rev().take(MAX_TWINS);
        let twins: Vec<_> = twins.copied().collect();
        let hindrance = |twin: Id| hindrance(instruction.effects.and(function[twin].effects));
        let above = || {
            twins.iter().filter(|twin| self.dominators.dominates(twin.0, block)).map(|twin| twin.1)
        };
        if let Some(twin) = above().find(|&twin| hindrance(twin).is_none()) {
            self.stand_ins.insert(id, twin);
            let reason = self.merit(id, twin);
            self.removed.push(Removed { id: id.index() + 1, same_as: twin.index() + 1, reason });
            return;
        }
        let blocked = above().next().and_then(|twin| Some((twin, hindrance(twin)?.to_owned())));
        let blocked = blocked.or_else(|| {
            twins.iter().find_map(|&(from, twin)| {
                let detour = self.detour(from, block)?;
                let reason = hindrance(twin)
                    .map_or_else(|| format!("%{} {detour}", twin.0 + 1), str::to_owned);
                Some((twin, reason))
            })
        });
        if let Some((twin, reason)) = blocked {
            self.kept.push(Kept { id: id.index() + 1, twin: twin.index() + 1, reason });
        }
        self.seen.entry(key).or_default().push((block, id));
    }

    /// One value for all that are known to be identical.
    fn number(&mut self, value: Value) -> Value {
        match self.function.source(value) {
            Value::Named(val, ..) => Value::Constant(val),
            Value::Result(id) => Value::Result(match self.function[id].kind {
                Kind::BoundsCheck(setting) => *self.bounds_checks.entry(setting).or_insert(id),
                _ => *self.stand_ins.get(&id).unwrap_or(&id),
            }),
            other => other,
        }
    }

    /// Why a twin that can run before a block may not have; `None` if it never runs before it.
    fn detour(&mut self, twin: usize, block: usize) -> Option<&'static str> {
        let mut reaches = |from: usize| {
            let search = || reachable(&self.successors, &[from], |_| false);
            self.reaches.entry(from).or_insert_with(search)[block]
        };
        if self
            .guards
            .iter()
            .any(|guard| guard.covers[twin] && !guard.covers[block] && reaches(guard.handler))
        {
            Some("is inside a try, and its handler can get here without it")
        } else {
            reaches(twin).then_some("does not run on every path that leads here")
        }
    }

    fn merit(&mut self, id: Id, twin: Id) -> String {
        let function = self.function;
        let [own, twins] =
            [id, twin].map(|id| function[id].operands.first().map(|&first| self.number(first)));
        let order = if own == twins { "" } else { " in the other order" };
        let throws = if function[twin].effects.nothrow {
            ""
        } else {
            "; had it thrown, this would not be reached"
        };
        format!(
            "%{} has the same operands{order}, no side effects, and a result that depends only on them{throws}",
            twin.0 + 1
        )
    }
}

fn operation(instruction: &Instruction) -> Option<Operation> {
    match instruction.kind {
        _ if instruction.result.is_bottom() => None,
        Kind::Call => Some(Operation::Call),
        Kind::Invoke(method) => Some(Operation::Invoke(method)),
        Kind::Primitive(primitive) => Some(Operation::Primitive(primitive)),
        Kind::New => Some(Operation::New),
        Kind::Lowered(ref op) => match &**op {
            Op::Foreign(foreign) => Some(Operation::Foreign(foreign.name?, foreign.returns)),
            _ => None,
        },
        _ => None,
    }
}

/// Floats are left out: which operand's NaN comes back depends on the order.
fn is_commutative(operation: Operation) -> bool {
    use Intrinsic::*;
    matches!(
        operation,
        Operation::Primitive(Primitive::Intrinsic(
            AddInt
                | MulInt
                | AndInt
                | OrInt
                | XorInt
                | EqInt
                | NeInt
                | CheckedSaddInt
                | CheckedUaddInt
                | CheckedSmulInt
                | CheckedUmulInt
        ))
    )
}

/// What in an instruction's effects forbids running it once for twice.
fn hindrance(effects: Effects) -> Option<&'static str> {
    if effects.effect_free.depends_on(Claim::IF_INACCESSIBLE_MEMORY) {
        Some("it may write to a mutable object")
    } else if !effects.effect_free.holds() {
        Some("it may have side effects")
    } else if effects.consistent.depends_on(Claim::IF_NOT_RETURNED) {
        Some("it may make a new mutable object each time")
    } else if effects.consistent.depends_on(Claim::IF_INACCESSIBLE_MEMORY) {
        Some("it reads mutable memory, which may have changed")
    } else if !effects.consistent.holds() {
        Some("its result may differ from one call to the next")
    } else {
        None
    }
}
