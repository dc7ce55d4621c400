//! Reaching definitions: which assignments can give a variable the value that a statement reads.
//!
//! One forward pass to a fixpoint serves a whole frame. A block keeps only the few definitions of
//! highest priority, so the work grows with the frame's length and not with its square. The best of
//! a union are among the best of its parts, so the fixpoint holds the best of all that reach.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::contexts::Context;
use super::point::Point;
use crate::infer::FrameId;
use crate::ir::{Code, Op, Slot};
use crate::types::Memo;

/// How many of the values that meet in a variable are told apart.
pub const MOST_DEFINITIONS: usize = 32;

/// Where a variable's value can come from.
pub struct Reaching<'a> {
    /// In the order of the code.
    pub assignments: Vec<Point<'a>>,
    pub is_argument: bool,
}

/// An index into `Assignments::definitions`.
type Priority = u32;
/// Sorted.
type Best = Rc<[Priority]>;

struct Assignments {
    /// The statements that give a value, by priority. `None` is the caller.
    definitions: Vec<Option<usize>>,
    /// Every statement that sets or clears a variable, sorted, with what it leaves there.
    changes: Vec<(Slot, usize, Best)>,
    /// For each block's every live variable, what reaches the block.
    entering: Vec<Best>,
}

pub fn reaching(Point { context, at }: Point<'_>, slot: Slot) -> Reaching<'_> {
    let (code, cache) = (&context.frame().code, context.calls.cache::<Memo<FrameId, _>>());
    let all = cache.get(context.frame_id(), || Rc::new(Assignments::of(context)));
    let best = all.held(code, code.cfg.block_of(at), at, slot);
    let found: BTreeSet<_> = best.iter().map(|&it| all.definitions[it as usize]).collect();
    Reaching {
        assignments: found.iter().flatten().map(|&at| context.at(at)).collect(),
        is_argument: found.contains(&None),
    }
}

/// The caller, then the least stable values, and among those one of each type before any second.
fn by_priority(context: Context) -> Vec<Option<usize>> {
    let mut counts = FxHashMap::default();
    let keyed = context.reached().filter_map(|(point, inferred)| {
        let slot = point.statement().assigns?;
        let count = counts.entry((slot, inferred.result.ty())).or_insert(0_usize);
        *count += 1;
        Some((Reverse(point.stability(inferred.result)), *count, point.at))
    });
    let sorted: BTreeSet<_> = keyed.collect();
    std::iter::once(None).chain(sorted.into_iter().map(|(_, _, at)| Some(at))).collect()
}

impl Assignments {
    fn of(context: Context) -> Self {
        let (code, definitions) = (&context.frame().code, by_priority(context));
        let given = definitions.iter().zip(0..).filter_map(|(&at, priority)| {
            Some((code.body.statements[at?].assigns?, at?, Best::from([priority])))
        });
        let cleared = context.reached().filter_map(|(point, _)| match point.statement().op {
            Op::Undefine(slot) => Some((slot, point.at, Best::default())),
            _ => None,
        });
        let mut changes: Vec<_> = given.chain(cleared).collect();
        changes.sort_unstable();
        let live = &code.flow().live;
        let mut entering = vec![Best::default(); live.total()];
        for (place, slot) in live.range(0).zip(live.slots(0)) {
            if slot.index() < code.body.argument_count {
                entering[place] = Best::from([0]);
            }
        }
        let mut all = Self { definitions, changes, entering };
        all.spread(code, |at| !context.at(at).result().is_bottom());
        all
    }

    fn spread(&mut self, code @ Code { body, cfg, .. }: &Code, finishes: impl Fn(usize) -> bool) {
        let mut pending: BTreeSet<_> = (0..cfg.blocks.len()).collect();
        while let Some(from) = pending.pop_first() {
            let std::ops::Range { start, end } = cfg.blocks[from].statements;
            for &to in cfg.blocks[from].successors.iter().filter(|_| finishes(end - 1)) {
                if self.enter(code, to, |all, slot| all.held(code, from, end, slot)) {
                    pending.insert(to);
                }
            }
            // A handler can start after any statement of its `try`.
            let ever_held = |all: &Self, slot| {
                let changes = all.changes_among(slot, start, end).iter();
                changes.fold(all.held(code, from, start, slot), |so_far, it| best(&so_far, &it.2))
            };
            if let Some((_, handler)) = cfg.catcher(body, start)
                && self.enter(code, cfg.block_of(handler), ever_held)
            {
                pending.insert(cfg.block_of(handler));
            }
        }
    }

    /// Adds to what reaches a block, and says whether that changed it.
    fn enter(&mut self, code: &Code, block: usize, brought: impl Fn(&Self, Slot) -> Best) -> bool {
        let live = &code.flow().live;
        let mut has_changed = false;
        for (place, &slot) in live.range(block).zip(live.slots(block)) {
            let joined = best(&self.entering[place], &brought(self, slot));
            has_changed |= joined != self.entering[place];
            self.entering[place] = joined;
        }
        has_changed
    }

    /// What a variable may hold once a block has run up to `end`.
    fn held(&self, code: &Code, block: usize, end: usize, slot: Slot) -> Best {
        let live = &code.flow().live;
        let start = code.cfg.blocks[block].statements.start;
        match (self.changes_among(slot, start, end), live.slots(block).binary_search(&slot)) {
            ([.., (_, _, left)], _) => left.clone(),
            ([], Ok(nth)) => self.entering[live.range(block).start + nth].clone(),
            ([], Err(_)) => Best::default(),
        }
    }

    fn changes_among(&self, slot: Slot, start: usize, end: usize) -> &[(Slot, usize, Best)] {
        let place = |at| self.changes.partition_point(|change| (change.0, change.1) < (slot, at));
        &self.changes[place(start)..place(end)]
    }
}

/// The best of both, shared with either if it is the same.
fn best(one: &Best, other: &Best) -> Best {
    let mut both = [&one[..], &other[..]].concat();
    both.sort();
    both.dedup();
    both.truncate(MOST_DEFINITIONS);
    [one, other].into_iter().find(|old| old[..] == both).map_or_else(|| both.into(), Rc::clone)
}
