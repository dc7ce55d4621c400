//! Runs our passes before inlining too, where a callee with branches is still one instruction.
//!
//! Inlining is done in two halves: one resolves each call, and the other puts in the callees' code.
//! Between them the code is valid SSA like any other, so our passes are as right there as they are
//! at the end. Julia's remaining passes then run on what is left.
//!
//! That makes the code anew, so for a diff each instruction is paired with the one that came the
//! same way into the code that Julia has. The pairs only serve the listing.

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::callees::Caller;
use super::cse::{Operation, operation};
use super::function::{Function, Id, Kind};
use super::inline::{INLINING, RESOLVING, SPLICING};
use super::lower::SSA;
use super::pass::{Pass, Unit};
use super::pipeline::{by_owner, run};
use super::simplify::sweep;
use crate::infer::FrameId;
use crate::listing::{Fate, Reason, Ruling};

/// Fills the unit's empty function with its frame's code, every call resolved and none inlined.
pub fn resolve(unit: &mut Unit) {
    run(&[SSA, RESOLVING], unit, |_, code| sweep(code));
    *unit.function = unit.function.renumbered();
}

/// What the last of some passes merged or moved before inlining.
#[derive(Default)]
pub struct Early(FxHashMap<(usize, Work), EarlyRuling>);

struct EarlyRuling {
    /// The typed statement that it repeats. `None` if it moved.
    original: Option<usize>,
    reason: Reason,
}

/// Tells apart the things that one typed statement does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Work {
    Call(FrameId),
    Own(Operation),
}

/// Fills the unit's empty function with what Julia's passes make of its frame, once `ours` have run
/// on its whole calls. `None` if they gain nothing that they would not in `julias` code.
pub fn rebuild(unit: &mut Unit, ours: &[&'static Pass], julias: &Function) -> Option<Early> {
    let Caller { analysis, callees, .. } = unit.caller;
    let inlined = julias.instructions.iter().filter_map(|it| Some((it.origin(), it.original()?.0)));
    let mut branching: FxHashSet<_> = inlined.collect();
    branching.retain(|&(_, callee)| callees.code(analysis, callee).blocks.len() > 1);
    if branching.is_empty() || ours.is_empty() {
        return None;
    }
    resolve(unit);
    let (mut early, mut gains) = (Early::default(), false);
    for &pass in ours {
        run(&[pass], unit, |_, _| {});
        early = Early::of(unit);
        gains |= early.0.keys().any(|&(at, work)| match work {
            Work::Call(callee) => branching.contains(&(at, callee)),
            Work::Own(_) => false,
        });
    }
    gains.then(|| {
        *unit.function = unit.function.renumbered();
        let later = by_owner().0[INLINING.position() + 1..].iter().copied();
        run(&Vec::from_iter([SPLICING].into_iter().chain(later)), unit, |_, code| sweep(code));
        *unit.function = unit.function.renumbered();
        early
    })
}

impl Early {
    fn of(Unit { function, rulings, .. }: &Unit) -> Self {
        let origin = |number: usize| function.instructions[number - 1].origin();
        let entry = |Ruling { id, fate, reason }: &Ruling| {
            let work = work(function, Id(*id as u32 - 1)).filter(|_| !fate.is_refusal())?;
            let (original, reason) = (fate.original().map(origin), reason.clone());
            Some(((origin(*id), work), EarlyRuling { original, reason }))
        };
        Self(rulings.iter().filter_map(entry).collect())
    }

    /// A ruling for each instruction of `before` that was part of a call that went or moved.
    /// `remaining` has the numbers of those that the rebuilt code has too.
    pub fn rulings(&self, before: &Function, remaining: &FxHashSet<usize>) -> Vec<Ruling> {
        let mut parts: FxHashMap<_, Vec<_>> = FxHashMap::default();
        before.code().for_each(|(_, id)| parts.entry(before[id].origin()).or_default().push(id));
        let mut twins = FxHashMap::default();
        for (_, id) in before.code().filter(|(_, id)| remaining.contains(&id.number())) {
            twins.entry(descent(before, id)).or_insert(id);
        }
        let ruling = |(_, id): (usize, Id)| {
            let (origin, copied_from, kind) = descent(before, id);
            let own = &parts[&origin];
            // The jumps that join a callee's returns are the call's too.
            let callee = || own.iter().find_map(|&it| Some(Work::Call(before[it].original()?.0)));
            let EarlyRuling { original, reason } =
                self.0.get(&(origin, work(before, id).or_else(callee)?))?;
            let mut reason = reason.clone();
            let fate = match (original, remaining.contains(&id.number())) {
                (None, true) => {
                    reason.before.insert_str(0, if own.len() > 1 { WHOLE_MOVE } else { "" });
                    Fate::Moved
                }
                (Some(original), false) => {
                    let first = parts.get(original)?.iter();
                    let first = first.copied().find(|it| remaining.contains(&it.number()))?;
                    let twin = *twins.get(&(*original, copied_from, kind)).unwrap_or(&first);
                    reason.statement = Some(if own.len() > 1 { first } else { twin }.number());
                    reason.before.insert_str(0, if own.len() > 1 { WHOLE_REPEAT } else { "" });
                    Fate::Removed(twin.number())
                }
                _ => return None,
            };
            Some(Ruling { id: id.number(), fate, reason })
        };
        before.code().filter_map(ruling).collect()
    }
}

const WHOLE_MOVE: &str = "the inlined call moves whole, as ";
const WHOLE_REPEAT: &str = "the inlined call goes whole, as the one from ";

fn work(function: &Function, id: Id) -> Option<Work> {
    let instruction = &function[id];
    match (instruction.original(), instruction.kind, &function.targets[instruction.targets]) {
        (Some((callee, _)), ..) | (None, Kind::Invoke(_), &[callee]) => Some(Work::Call(callee)),
        _ => operation(function, id).map(Work::Own),
    }
}

/// The typed statement that an instruction comes from, its place in a callee, and its kind.
type Descent = (usize, Option<(FrameId, u32)>, Discriminant<Kind>);

fn descent(function: &Function, id: Id) -> Descent {
    (function[id].origin(), function[id].original(), discriminant(&function[id].kind))
}

/// For each instruction of `after`, the number of the one of `before` that it continues, or else a
/// higher number.
pub fn continued(before: &Function, after: &Function) -> Vec<usize> {
    let mut waiting: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
    for (_, id) in before.code() {
        waiting.entry(descent(before, id)).or_default().push_back(id.number());
    }
    let mut unused = before.instructions.len() + 1..;
    let number = |(_, id): (usize, Id)| {
        let old = waiting.get_mut(&descent(after, id)).and_then(VecDeque::pop_front);
        old.or_else(|| unused.next()).expect("the range has no end")
    };
    after.code().map(number).collect()
}
