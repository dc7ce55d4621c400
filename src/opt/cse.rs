//! Merges repeated work, by value numbering over dominators.
//!
//! An instruction repeats another when it does the same thing to the same values. If that thing writes
//! nothing, makes nothing and has no other source of change, nobody can tell how often it ran, and
//! its result depends only on those values and the memory that it reads. So an original that has run on
//! every path to its repeat can stand in for it, unless something on one of those paths may change
//! that memory. The paths include those round a loop and those from a throw to its handler.
//!
//! The original need not be free of exceptions, nor sure to end: had it failed, the repeat would not
//! have been reached. The exception to that is a handler, and the graph provides for it: a handler
//! has an edge from its `Enter`, so nothing inside a `try` dominates what the handler can reach.

use rustc_hash::{FxHashMap, FxHashSet};

use super::callees::{Callees, Caller};
use super::function::{Function, Id, Kind, Value, Values};
use super::memory::Behaviour;
use super::pass::{Owner, Pass, Unit};
use crate::infer::{Analysis, Frame};
use crate::ir::{Dominators, Edges, Intrinsic, Op, Operand, Primitive, reachable, reversed};
use crate::listing::{Fate, Reason, Ruling};
use crate::types::{Module, Sym, Ty};
use crate::world::MethodId;

/// How many of the latest equal instructions are tried for each instruction, which keeps the pass linear.
const MAX_CANDIDATES: usize = 32;
/// How many pairs of blocks are searched to say why a repeat stays, which keeps that linear too.
const MAX_SEARCHED: usize = 1 << 22;
/// How many blocks, and how many writes, may lie between a read and its original, for the same reason.
const MAX_BETWEEN: usize = 1000;

pub const CSE: &Pass = &Pass {
    name: "cse",
    title: "CSE",
    owner: Owner::Rlyeh { verb: "removed" },
    phases: &[merge_repeats],
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Call,
    Invoke(MethodId),
    Primitive(Primitive),
    New,
    Foreign(Sym, Ty),
    Global(Module, Sym),
}

pub fn merge_repeats(unit: &mut Unit) -> bool {
    let (Caller { analysis, callees, frame }, function) = (unit.caller, &*unit.function);
    let (successors, behaviours) = (function.successors(), unit.accesses().each);
    let writers = |block: usize| {
        function
            .block(block)
            .iter()
            .copied()
            .filter(|id| behaviours[id.index()].may_change_memory())
            .collect()
    };
    let mut numbering = Numbering {
        analysis,
        callees,
        frame,
        writers: (0..function.blocks.len()).map(writers).collect(),
        behaviours,
        ways_in: reversed(&function.flow()),
        function,
        dominators: Dominators::new(&successors, 0),
        handlers: function.handlers(&successors),
        successors,
        reaches: FxHashMap::default(),
        replacements: FxHashMap::default(),
        bounds_checks: FxHashMap::default(),
        seen: FxHashMap::default(),
        rulings: Vec::new(),
    };
    for block in numbering.dominators.preorder().to_vec() {
        for &id in function.block(block) {
            numbering.visit(block, id);
        }
    }
    let Numbering { replacements, mut rulings, .. } = numbering;
    rulings.sort_by_key(|ruling| ruling.id);
    unit.rulings = rulings;
    unit.function.retain(|id| !replacements.contains_key(&id));
    for operand in &mut unit.function.values.items {
        if let Value::Result(id) = operand {
            *id = *replacements.get(id).unwrap_or(id);
        }
    }
    !replacements.is_empty()
}

struct Numbering<'a> {
    analysis: &'a Analysis,
    callees: &'a dyn Callees,
    frame: &'a Frame,
    function: &'a Function,
    behaviours: Vec<Behaviour>,
    /// For each block, the instructions that may change memory.
    writers: Vec<Vec<Id>>,
    /// For each block, those that can jump or throw to it.
    ways_in: Vec<Edges>,
    successors: Vec<Edges>,
    dominators: Dominators,
    handlers: Vec<Edges>,
    /// For some blocks, those that can run after them.
    reaches: FxHashMap<usize, FxHashSet<usize>>,
    replacements: FxHashMap<Id, Id>,
    /// The first bounds check of each setting: within one piece of code they all agree.
    bounds_checks: FxHashMap<Option<bool>, Id>,
    /// The instructions that stay, with their blocks, by what they compute.
    seen: FxHashMap<(Operation, Values, bool), Vec<(usize, Id)>>,
    rulings: Vec<Ruling>,
}

impl Numbering<'_> {
    fn visit(&mut self, block: usize, id: Id) {
        let function = self.function;
        let Some(operation) = operation(function, id) else { return };
        let operands: Values =
            function.operands(id).iter().map(|&value| self.number(value)).collect();
        let mut key = (operation, operands, self.skips_checks(id));
        if is_commutative(operation) && !self.seen.contains_key(&key) {
            key.1.reverse();
        }
        let candidates = self.seen.get(&key).into_iter().flatten().rev().take(MAX_CANDIDATES);
        let candidates: Vec<_> = candidates.copied().collect();
        // What keeps the nearest original from standing in lies on the way from the others too.
        let above = candidates.iter().find(|original| self.dominators.dominates(original.0, block));
        let blocked = match above
            .map(|&original| (original.1, self.obstacle(original, (block, id))))
        {
            Some((original, None)) => {
                self.replacements.insert(id, original);
                let reason = self.merit(id, original);
                self.rule(id, Fate::Removed(original.number()), reason);
                return;
            }
            Some((original, Some(reason))) => Some((original, reason)),
            None => candidates.iter().find_map(|&(from, original)| {
                let detour = self.detour(from, block)?;
                let reason = self.hindrance(id);
                Some((original, reason.unwrap_or_else(|| Reason::about(original.number(), detour))))
            }),
        };
        if let Some((original, reason)) = blocked {
            self.rule(id, Fate::Kept(original.number()), reason);
        }
        self.seen.entry(key).or_default().push((block, id));
    }

    /// Whether `@inbounds` will take part of a callee's code away, once that is inlined.
    fn skips_checks(&self, id: Id) -> bool {
        let call = &self.function[id];
        let checks = |&callee| {
            let code = self.callees.code(self.analysis, callee);
            code.instructions.iter().any(|it| matches!(it.kind, Kind::BoundsCheck(None)))
        };
        call.copied_from.is_none()
            && self.frame.code.body.statements[call.origin()].inbounds
            && self.function.targets[call.targets].iter().any(checks)
    }

    fn rule(&mut self, id: Id, fate: Fate, reason: Reason) {
        self.rulings.push(Ruling { id: id.number(), fate, reason });
    }

    /// Why an instruction must run each time, whatever lies between.
    fn hindrance(&self, id: Id) -> Option<Reason> {
        let impurity = self.behaviours[id.index()].unrepeatable()?;
        Some(Reason::of(format!("it {}", impurity.describe(self.analysis, self.frame))))
    }

    /// Why an original cannot stand in for a repeat that it dominates. Each comes with its block.
    fn obstacle(&self, (from, original): (usize, Id), (to, repeat): (usize, Id)) -> Option<Reason> {
        let reads = &self.behaviours[original.index()].reads;
        let hindrance = self.hindrance(repeat).or_else(|| self.hindrance(original));
        if hindrance.is_some() || reads.is_empty() {
            return hindrance;
        }
        // A path that comes back to the original's block runs the original again, and counts from there.
        let starts: &[usize] = if from == to { &[] } else { &self.ways_in[to] };
        let passed = reachable(&self.ways_in, starts, |block| block == from);
        let mut passed: Vec<_> =
            passed.take(MAX_BETWEEN + 1).map(|block| (block, u32::MAX)).collect();
        let too_far =
            || Some(Reason::about(original.number(), "is too far back to rule out a write"));
        if passed.len() > MAX_BETWEEN {
            return too_far();
        }
        passed.push((to, repeat.0));
        passed.sort_unstable();
        let mut writers = passed.into_iter().flat_map(|(block, end)| {
            let start = if block == from { original.0 + 1 } else { 0 };
            let place = |id: u32| self.writers[block].partition_point(|writer| writer.0 < id);
            &self.writers[block][place(start)..place(end)]
        });
        let found = writers.by_ref().take(MAX_BETWEEN).find_map(|writer| {
            let impurity = self.behaviours[writer.index()].disturbs(reads, self.analysis)?;
            Some(Reason::about(writer.number(), impurity.describe(self.analysis, self.frame)))
        });
        found.or_else(|| writers.next().and_then(|_| too_far()))
    }

    /// One value for all that are known to be identical.
    fn number(&mut self, value: Value) -> Value {
        match self.function.source(value) {
            Value::Named(named) => Value::Constant(self.analysis.world.binding(named).val),
            Value::Result(id) => Value::Result(match self.function[id].kind {
                Kind::BoundsCheck(setting) => *self.bounds_checks.entry(setting).or_insert(id),
                _ => *self.replacements.get(&id).unwrap_or(&id),
            }),
            other => other,
        }
    }

    /// Why an original that can run before a block may not have; `None` if it never runs before it.
    fn detour(&mut self, original: usize, block: usize) -> Option<&'static str> {
        if self.reaches.len() * self.successors.len() > MAX_SEARCHED {
            return None;
        }
        let mut reaches = |from: usize| {
            let search = || reachable(&self.successors, &[from], |_| false).collect();
            self.reaches.entry(from).or_insert_with(search).contains(&block)
        };
        let mut left =
            self.handlers[original].iter().filter(|it| !self.handlers[block].contains(it));
        if left.any(|&handler| reaches(handler)) {
            Some("is inside a try, and its handler can get here without it")
        } else {
            reaches(original).then_some("does not run on every path that leads here")
        }
    }

    fn merit(&mut self, id: Id, original: Id) -> Reason {
        let function = self.function;
        let [own, earlier] =
            [id, original].map(|id| function.operands(id).first().map(|&first| self.number(first)));
        let order = if own == earlier { "" } else { " in the other order" };
        let throws = if function[original].effects.nothrow {
            ""
        } else {
            "; had it thrown, this would not be reached"
        };
        let attribute = if self.behaviours[original.index()].shares {
            "gives a fresh result that is only read, with no write to what it reads in between"
        } else if self.behaviours[original.index()].reads.is_empty() {
            "is readnone"
        } else {
            "is readonly, with no write to what it reads in between"
        };
        Reason::about(
            original.number(),
            format!("has the same operands{order} and {attribute}{throws}"),
        )
    }
}

/// `None` for what does no work of its own, or never returns.
pub fn operation(function: &Function, id: Id) -> Option<Operation> {
    let instruction = &function[id];
    match instruction.kind {
        _ if instruction.result.is_bottom() => None,
        Kind::Call => Some(Operation::Call),
        Kind::Invoke(method) => Some(Operation::Invoke(method)),
        Kind::Primitive(primitive) => Some(Operation::Primitive(primitive)),
        Kind::New => Some(Operation::New),
        Kind::Lowered(op) => match &function[op] {
            Op::Foreign(foreign) => Some(Operation::Foreign(foreign.name?, foreign.returns)),
            &Op::Read(Operand::Global(module, name)) => Some(Operation::Global(module, name)),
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
