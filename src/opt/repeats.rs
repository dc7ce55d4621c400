//! The calls that a frame makes more often than their operands change, by their typed statements.
//!
//! CSE and code motion judge them before inlining, so each is one call as it was written. Where
//! a write is in the way they judge again with more trust, and the verdict says how much it took.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::callees::Caller;
use super::costly::{costly_statements, throwing_blocks};
use super::cse::CSE;
use super::function::{Function, Id, Kind};
use super::licm::{DEEPEST_NEST, Invariant, invariants};
use super::loops::{Loop, all_loops};
pub use super::memory::Trust;
use super::memory::{Behaviour, Hazards, Objects};
use super::pass::Unit;
use super::pipeline::run;
use super::whole;
use crate::infer::{Analysis, Frame};
use crate::ir::{Dominators, Edges, Slot};
use crate::listing::{Fate, Reason};

pub struct Repeats {
    /// In the order of the code. A call can both repeat another and be invariant in a loop.
    pub all: Vec<Repeat>,
    costly: FxHashSet<usize>,
    /// What each typed statement does to memory.
    behaviours: FxHashMap<usize, Behaviour>,
    /// What each call of the user's own methods may change, as the callee knows the objects.
    changes: FxHashMap<usize, Objects>,
}

#[derive(Clone)]
pub struct Repeat {
    pub at: usize,
    pub recurrence: Recurrence,
    pub verdict: Result<Purity, Obstacle>,
}

#[derive(Clone, PartialEq)]
pub enum Recurrence {
    /// It repeats this statement.
    After(usize),
    /// The outermost loop in which its operands stay the same, by the statements that it spans.
    InLoop(RangeInclusive<usize>),
    /// The frame is a closure's, and its operands depend only on what that has captured.
    EachCall,
}

/// Why one result can serve for all.
#[derive(Clone, Copy)]
pub struct Purity {
    pub reads_memory: bool,
    /// Whether its result is a new object, which is only read.
    pub is_fresh: bool,
    /// Whether it can run anywhere, as it cannot throw or hang.
    pub is_total: bool,
    /// Whether each iteration runs it, outside any `try`, unless that iteration throws first.
    pub is_on_every_turn: bool,
    /// What must be assumed for nothing to change what it reads.
    pub trust: Trust,
}

impl Purity {
    /// What holds of both.
    pub fn and(self, other: Self) -> Self {
        Self {
            reads_memory: self.reads_memory || other.reads_memory,
            is_fresh: self.is_fresh || other.is_fresh,
            is_total: self.is_total && other.is_total,
            is_on_every_turn: self.is_on_every_turn && other.is_on_every_turn,
            trust: self.trust.max(other.trust),
        }
    }
}

#[derive(Clone)]
pub enum Obstacle {
    /// A statement writes to one argument, which may be the same as another that the call reads.
    Alias { writer: usize, written: Slot, read: Slot },
    /// Another statement is in the way, and this is the rest of a sentence about it.
    Statement(usize, String),
    /// The call itself is, and this is a clause about it.
    Itself(String),
    /// It changes what it is given, so nobody would take it for needless.
    Mutates,
}

impl Repeats {
    /// The unit's function must be empty, and `julias` the code that Julia makes of its frame.
    pub(super) fn of(unit: &mut Unit, julias: &Function) -> Self {
        let costly = costly_statements(unit.caller.analysis, julias);
        whole::resolve(unit);
        let (resolved, each) = (unit.function.clone(), &unit.accesses().each);
        let mut behaviours: FxHashMap<_, Behaviour> = FxHashMap::default();
        for (instruction, own) in unit.function.instructions.iter().zip(each) {
            let all = behaviours.entry(instruction.origin()).or_default();
            all.include(own, Objects::OLD | Objects::NEW);
        }
        let (Caller { analysis, callees, .. }, mut changes) = (unit.caller, FxHashMap::default());
        for instruction in
            resolved.instructions.iter().filter(|it| matches!(it.kind, Kind::Invoke(_)))
        {
            let targets = resolved.targets[instruction.targets].iter();
            for &callee in targets.filter(|&&it| analysis.frame(it).method.is_users) {
                *changes.entry(instruction.origin()).or_default() |=
                    unit.memory.changes(analysis, callees, callee);
            }
        }
        let mut all = Self::find(unit, each);
        for trust in [Trust::Types, Trust::Libraries] {
            let is_blocked = |it: &Repeat| {
                matches!(it.verdict, Err(Obstacle::Alias { .. } | Obstacle::Statement(..)))
            };
            if !all.iter().any(is_blocked) {
                break;
            }
            (*unit.function, unit.trust) = (resolved.clone(), trust);
            let avoidable = |all: &[Repeat]| -> FxHashSet<_> {
                all.iter().filter(|it| it.verdict.is_ok()).map(|it| it.at).collect()
            };
            let (settled, each) = (avoidable(&all), unit.accesses().each);
            let mut more = Self::find(unit, &each);
            // What stays though types are trusted has the more telling obstacle.
            let known: FxHashSet<_> = all.iter().map(|it| it.at).collect();
            more.retain(|it| {
                let is_news = it.verdict.is_ok() || !known.contains(&it.at);
                !settled.contains(&it.at) && (trust == Trust::Types || is_news)
            });
            let judged: FxHashSet<_> = more.iter().map(|it| it.at).collect();
            all.retain(|it| !judged.contains(&it.at));
            all.extend(more);
            all.sort_by_key(|it| it.at);
        }
        Self { all, costly, behaviours, changes }
    }

    /// `each` is what the instructions of the unit's resolved code do.
    fn find(unit: &mut Unit, each: &[Behaviour]) -> Vec<Repeat> {
        let (analysis, frame, trust) = (unit.caller.analysis, unit.caller.frame, unit.trust);
        run(&[CSE], unit, |_, _| {});
        let function = &*unit.function;
        let (flow, throws) = (function.flow(), throwing_blocks(function));
        let mut blocks = vec![0; function.instructions.len()];
        function.code().for_each(|(block, id)| blocks[id.index()] = block);
        let (dominators, handlers) =
            (Dominators::new(&flow, 0), function.handlers(&function.successors()));
        let finder =
            Finder { analysis, frame, function, each, blocks, throws, dominators, handlers, trust };

        let mut found = Vec::new();
        for ruling in &unit.rulings {
            let id = Id(ruling.id as u32 - 1);
            let verdict = match ruling.fate {
                Fate::Removed(_) => Ok(finder.purity(id, false, false)),
                _ => Err(finder.obstacle(id, &ruling.reason)),
            };
            let original = ruling.fate.original().map(|it| function.instructions[it - 1].origin());
            found.extend(original.map(|original| (id, Recurrence::After(original), verdict)));
        }
        let loops = all_loops(function, DEEPEST_NEST);
        let mut outermost = FxHashMap::default();
        for (cycle, invariants) in loops.iter().zip(invariants(unit, &loops, usize::MAX)) {
            let (span, ends) = (finder.span(cycle), finder.ends(cycle));
            for invariant in invariants {
                if invariant.is_total.is_ok() || !outermost.contains_key(&invariant.id) {
                    outermost
                        .insert(invariant.id, (span.clone(), finder.verdict(&invariant, &ends)));
                }
            }
        }
        let in_loops = outermost.into_iter();
        found.extend(in_loops.map(|(id, (span, verdict))| (id, Recurrence::InLoop(span), verdict)));
        if analysis.world.types.text(frame.method.name).starts_with('#') {
            let body = [Loop::around(function)];
            let ends = finder.ends(&body[0]);
            let each_call = invariants(unit, &body, 1).into_iter().flatten();
            found.extend(
                each_call.map(|it| (it.id, Recurrence::EachCall, finder.verdict(&it, &ends))),
            );
        }
        found.sort_by_key(|&(id, ..)| (function[id].origin(), id.index()));

        // A call that is split by its arguments' types has no one verdict.
        let mut calls: FxHashMap<_, usize> = FxHashMap::default();
        let invokes = function.instructions.iter().filter(|it| matches!(it.kind, Kind::Invoke(_)));
        invokes.for_each(|invoke| *calls.entry(invoke.origin()).or_default() += 1);
        let repeat = |(id, recurrence, verdict): (Id, _, _)| {
            let at = function[id].origin();
            let is_whole = matches!(function[id].kind, Kind::Invoke(_)) && calls[&at] == 1;
            is_whole.then_some(Repeat { at, recurrence, verdict })
        };
        found.into_iter().filter_map(repeat).collect()
    }

    /// Whether a statement leaves a loop, an allocation or a call in Julia's code.
    pub fn is_costly(&self, at: usize) -> bool {
        self.costly.contains(&at)
    }

    /// Whether a statement may write to memory, or run code that is not seen.
    pub fn has_effects(&self, at: usize) -> bool {
        self.behaviours.get(&at).is_some_and(Behaviour::may_change_memory)
    }

    /// Whether a statement runs code that is not seen, or lets another task run.
    pub fn is_unseen(&self, at: usize) -> bool {
        self.behaviours.get(&at).is_some_and(|it| it.hazards.intersects(Hazards::BARRIERS))
    }

    /// Whether the writes that are seen of one statement may reach the reads of another, if types
    /// are trusted.
    pub fn may_clash(&self, analysis: &Analysis, writer: usize, reader: usize) -> bool {
        let both = self.behaviours.get(&writer).zip(self.behaviours.get(&reader));
        both.is_some_and(|(writer, reader)| {
            writer.writes.overlap(&reader.reads, &analysis.world.types, true).is_some()
        })
    }

    /// Whether a statement calls a method of the user's that changes only what these operands lead to.
    pub fn changes_only(&self, at: usize, operands: impl Iterator<Item = usize>) -> bool {
        let given = operands.fold(Objects::NONE, |all, it| all | Objects::argument(it));
        let allowed = (given | given.behind()).without(Objects::ELSEWHERE);
        self.changes.get(&at).is_some_and(|it| it.without(allowed) == Objects::NONE)
    }

    /// Whether a statement may change, while it runs, memory that it reads.
    pub fn disturbs_itself(&self, analysis: &Analysis, at: usize) -> bool {
        self.behaviours.get(&at).is_some_and(|own| {
            own.hazards.intersects(Hazards::BARRIERS)
                || own.disturbs(&own.reads, analysis).is_some()
        })
    }
}

struct Finder<'a> {
    analysis: &'a Analysis,
    frame: &'a Frame,
    function: &'a Function,
    each: &'a [Behaviour],
    /// For each instruction.
    blocks: Vec<usize>,
    /// For each block, whether it leads straight to a throw.
    throws: Vec<bool>,
    dominators: Dominators,
    handlers: Vec<Edges>,
    trust: Trust,
}

impl Finder<'_> {
    fn verdict(&self, invariant: &Invariant, ends: &[usize]) -> Result<Purity, Obstacle> {
        let (id, block) = (invariant.id, self.blocks[invariant.id.index()]);
        let is_total = *invariant.is_total.as_ref().map_err(|reason| self.obstacle(id, reason))?;
        let is_on_every_turn = self.handlers[block].is_empty()
            && ends.iter().all(|&end| self.dominators.dominates(block, end));
        Ok(self.purity(id, is_total, is_on_every_turn))
    }

    fn purity(&self, id: Id, is_total: bool, is_on_every_turn: bool) -> Purity {
        let Behaviour { reads, shares, .. } = &self.each[id.index()];
        let (reads_memory, is_fresh) = (!reads.is_empty(), *shares);
        Purity { reads_memory, is_fresh, is_total, is_on_every_turn, trust: self.trust }
    }

    fn obstacle(&self, id: Id, reason: &Reason) -> Obstacle {
        let own = &self.each[id.index()];
        let Some(other) = reason.statement.map(|number| Id(number as u32 - 1)) else {
            return match own.writes.is_empty() {
                true => Obstacle::Itself(reason.before.clone()),
                false => Obstacle::Mutates,
            };
        };
        let (types, writer) = (&self.analysis.world.types, self.function[other].origin());
        let &Behaviour { ref writes, is_typed, .. } = &self.each[other.index()];
        let argument = |overlap: Option<(_, Objects)>| {
            let index = overlap?.1.first_argument().filter(|&it| it < self.frame.arguments.len());
            Some(Slot(index? as u32))
        };
        match [
            writes.overlap(&own.reads, types, is_typed),
            own.reads.overlap(writes, types, is_typed),
        ]
        .map(argument)
        {
            [Some(written), Some(read)] if written != read => {
                Obstacle::Alias { writer, written, read }
            }
            [_, Some(Slot(0))] => {
                Obstacle::Statement(writer, "may write to what this function captured".to_owned())
            }
            _ => Obstacle::Statement(writer, reason.after.clone()),
        }
    }

    /// The blocks where an iteration can end without a throw.
    fn ends(&self, cycle: &Loop) -> Vec<usize> {
        let leaves = |next: usize| cycle.blocks.binary_search(&next).is_err() && !self.throws[next];
        let is_end = |&block: &usize| {
            matches!(self.function[self.function.exit(block)].kind, Kind::Return)
                || self.function.next(block).any(|next| next == cycle.header || leaves(next))
        };
        cycle.blocks.iter().copied().filter(is_end).collect()
    }

    /// Lowering lays a loop out as one stretch of statements, from its head to its last jump back.
    fn span(&self, cycle: &Loop) -> RangeInclusive<usize> {
        let origins = || cycle.code(self.function).map(|id| self.function[id].origin());
        let (first, last) = (origins().min().unwrap_or(0), origins().max().unwrap_or(0));
        let head = self.frame.code.body.statements[last].op.target();
        head.map(|head| head as usize).filter(|&head| head <= last).unwrap_or(first)..=last
    }
}
