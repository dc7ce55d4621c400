//! Moves work that is the same in every iteration to just before its loop.
//!
//! An instruction is invariant when its operands come from outside the loop, it could be merged
//! with a repeat, and nothing in the loop disturbs what it reads. Every run of it then gives what one
//! run at the loop's entry would. That one run is harmless in either of two cases:
//!
//! - Entering the loop surely leads to it, past nothing that could be seen, throw or hang. Whatever
//!   it does at the entry, it would have done next anyway.
//! - It is total: for any operands of its operands' types it returns, and has no undefined
//!   behaviour. That is worked out afresh, since its own effects may owe to a test in the loop.
//!
//! Inner loops go first, so an instruction can leave several.

use rustc_hash::{FxHashMap, FxHashSet};

use super::callees::{Callees, Caller};
use super::cse::operation;
use super::function::{Function, Id, Instruction, Kind, Value};
use super::loops::{Loop, innermost_loops, put_before_loops};
use super::memory::{Behaviour, Part};
use super::pass::{Owner, Pass, Unit};
use super::unchecked::is_unchecked;
use crate::infer::{Analysis, Effects, Frame, Outcome};
use crate::ir::reversed;
use crate::listing::{Fate, Reason, Ruling};

/// Of loops in loops, so many levels are worked on. Each level is a pass over the whole function.
pub const DEEPEST_NEST: usize = 32;

pub const LICM: &Pass = &Pass {
    name: "licm",
    title: "hoisting",
    owner: Owner::Rlyeh { verb: "moved" },
    phases: &[hoist_invariants],
};

fn hoist_invariants(unit: &mut Unit) -> bool {
    let mut behaviours = None;
    let mut rulings = FxHashMap::default();
    // Blocks are renumbered as entries are added, so a loop is known by its header's last instruction.
    let mut done = FxHashSet::default();
    for _ in 0..DEEPEST_NEST {
        let loops =
            innermost_loops(unit.function, |header| !done.contains(&unit.function.exit(header)));
        if loops.is_empty() {
            break;
        }
        let behaviours = &behaviours.get_or_insert_with(|| unit.accesses().each)[..];
        let function = &*unit.function;
        let may_be_undefined = &possibly_undefined(function);
        let mut moves = Vec::new();
        for cycle in &loops {
            done.insert(function.exit(cycle.header));
            let mover = Mover::new(unit.caller, function, behaviours, cycle, may_be_undefined);
            let (leaving, staying) = mover.choose();
            for (id, reason) in staying {
                rulings.entry(id).or_insert((Fate::Unmoved, reason));
            }
            let ids: Vec<_> = leaving.iter().map(|&(id, _)| id).collect();
            moves.extend((!ids.is_empty()).then_some((cycle, ids)));
            rulings.extend(leaving.into_iter().map(|(id, reason)| (id, (Fate::Moved, reason))));
        }
        let leaving: FxHashSet<_> = moves.iter().flat_map(|(_, ids)| ids).copied().collect();
        unit.function.retain(|id| !leaving.contains(&id));
        put_before_loops(unit.function, moves);
    }
    let ruling = |(id, (fate, reason)): (Id, _)| Ruling { id: id.number(), fate, reason };
    unit.rulings = rulings.into_iter().map(ruling).collect();
    unit.rulings.sort_by_key(|ruling| ruling.id);
    unit.rulings.iter().any(|ruling| ruling.fate == Fate::Moved)
}

/// An instruction whose operands are the same in every iteration.
pub struct Invariant {
    pub id: Id,
    /// Whether it is total, along with all that it needs from within the loop; or why its result
    /// may change all the same.
    pub is_total: Result<bool, Reason>,
}

/// The invariants of each loop, wherever they stand in it: a programmer can keep a result from its
/// first use on, which the pass cannot. The arguments from `first_varying` on count as changing.
pub fn invariants(unit: &Unit, loops: &[Loop], first_varying: usize) -> Vec<Vec<Invariant>> {
    let function = &*unit.function;
    let (behaviours, may_be_undefined) = (&unit.accesses().each, &possibly_undefined(function));
    let of_loop = |cycle: &Loop| {
        let mover = Mover::new(unit.caller, function, behaviours, cycle, may_be_undefined);
        mover.invariants(first_varying)
    };
    loops.iter().map(of_loop).collect()
}

type Reasons = Vec<(Id, Reason)>;

struct Mover<'a> {
    callees: &'a dyn Callees,
    analysis: &'a Analysis,
    frame: &'a Frame,
    function: &'a Function,
    behaviours: &'a [Behaviour],
    cycle: &'a Loop,
    writers: Vec<Id>,
    may_be_undefined: &'a [bool],
}

impl<'a> Mover<'a> {
    fn new(
        Caller { analysis, callees, frame }: Caller<'a>,
        function: &'a Function,
        behaviours: &'a [Behaviour],
        cycle: &'a Loop,
        may_be_undefined: &'a [bool],
    ) -> Self {
        let writers = writers(cycle.code(function), behaviours);
        Self { callees, analysis, frame, function, behaviours, cycle, writers, may_be_undefined }
    }

    /// What leaves the loop, in order, and what has invariant operands but must stay.
    fn choose(&self) -> (Reasons, Reasons) {
        let function = self.function;
        let mut varies: FxHashSet<_> = self.cycle.code(function).collect();
        let (mut leaving, mut staying) = (Reasons::new(), Reasons::new());
        // Where the paths from the entry have got to, and what on them could be noticed.
        let mut fronts = vec![self.cycle.header];
        let mut obstacle = None;
        for &block in &self.cycle.blocks {
            let is_on_every_path = fronts == [block];
            for &id in function.block(block) {
                let instruction = &function[id];
                let doubt = match obstacle {
                    _ if !is_on_every_path => {
                        Some(Reason::of("the loop may end without running it"))
                    }
                    Some(first) => Some(Reason::about(Id::number(first), "must run first")),
                    None => None,
                };
                let is_invariant = !function.used(id).any(|used| varies.contains(&used));
                match is_invariant.then(|| self.judge(id, doubt)).flatten() {
                    Some(Ok(reason)) => {
                        varies.remove(&id);
                        leaving.push((id, reason));
                        continue;
                    }
                    Some(Err(reason)) => staying.push((id, reason)),
                    None => {}
                }
                if fronts.contains(&block) && !is_unnoticed(instruction) {
                    obstacle.get_or_insert(id);
                }
            }
            if let Some(position) = fronts.iter().position(|&front| front == block) {
                fronts.swap_remove(position);
                // A path that leaves the loop or turns back stays among the fronts for good.
                for next in function.next(block) {
                    let next = if next > block { next } else { usize::MAX };
                    if !fronts.contains(&next) {
                        fronts.push(next);
                    }
                }
                if function.next(block).next().is_none() {
                    fronts.push(usize::MAX);
                }
            }
        }
        (self.without_needless(leaving), staying)
    }

    fn invariants(&self, first_varying: usize) -> Vec<Invariant> {
        let function = self.function;
        let mut varying: FxHashSet<_> = self.cycle.code(function).collect();
        let (mut partial, mut found) = (FxHashSet::default(), Vec::new());
        for id in self.cycle.code(function) {
            let varies = |&operand: &Value| match operand {
                Value::Result(used) => varying.contains(&used),
                Value::Argument(index) => index as usize >= first_varying,
                Value::Constant(_) | Value::Named(_) => false,
            };
            if function.operands(id).iter().any(varies) {
                continue;
            }
            let Some(verdict) = self.judge(id, None) else { continue };
            let is_total = verdict.map(|_| {
                varying.remove(&id);
                self.risk(id, &self.behaviours[id.index()]).is_none()
                    && !function.used(id).any(|used| partial.contains(&used))
            });
            partial.extend(matches!(is_total, Ok(false)).then_some(id));
            found.push(Invariant { id, is_total });
        }
        found
    }

    /// Why an instruction with invariant operands leaves, or why not; `None` if it does no work.
    /// `doubt` says why it is not sure to be the first thing that the loop does.
    fn judge(&self, id: Id, doubt: Option<Reason>) -> Option<Result<Reason, Reason>> {
        let instruction = &self.function[id];
        match instruction.kind {
            Kind::BoundsCheck(_) => return Some(Ok(Reason::default())),
            Kind::Pi => return doubt.is_none().then(|| Ok(Reason::default())),
            _ => operation(self.function, id)?,
        };
        let behaviour = &self.behaviours[id.index()];
        if let Some(impurity) = behaviour.unrepeatable() {
            return Some(Err(Reason::of(format!(
                "it {}",
                impurity.describe(self.analysis, self.frame)
            ))));
        }
        for writer in &self.writers {
            let disturbance =
                self.behaviours[writer.index()].disturbs(&behaviour.reads, self.analysis);
            if let Some(impurity) = disturbance {
                let deed = impurity.describe(self.analysis, self.frame);
                return Some(Err(Reason::about(writer.number(), deed)));
            }
        }
        let attribute = if behaviour.shares {
            "fresh but only read, and the loop changes neither its operands nor what it reads"
        } else if behaviour.reads.is_empty() {
            "readnone, with the same operands in every iteration"
        } else {
            "readonly, and the loop changes neither its operands nor what it reads"
        };
        Some(match (self.risk(id, behaviour), doubt) {
            (None, _) => Ok(Reason::of(format!("it is {attribute}; it cannot throw or hang"))),
            (Some(_), None) => Ok(Reason::of(format!(
                "it is {attribute}; the first iteration surely begins by running it"
            ))),
            (Some(risk), Some(doubt)) => {
                Err(Reason { before: format!("it {risk}, and {}", doubt.before), ..doubt })
            }
        })
    }

    /// What could go wrong if the instruction ran where it would not have.
    fn risk(&self, id: Id, behaviour: &Behaviour) -> Option<&'static str> {
        let instruction = &self.function[id];
        let outcome = self.unguarded(instruction);
        let Effects { nothrow, terminates, no_ub, .. } =
            outcome.map_or(instruction.effects, |outcome| outcome.effects);
        let lattice = &self.analysis.lattice;
        let keeps_type =
            |outcome: Outcome| lattice.le(lattice.plain(outcome.result), instruction.result);
        if !nothrow {
            Some("may throw")
        } else if !terminates {
            Some("may never return")
        } else if !no_ub.holds()
            || is_unchecked(self.callees, self.analysis, self.function, instruction)
            || behaviour
                .reads
                .places()
                .any(|(part, _)| matches!(part, Part::Anything | Part::Bytes))
            || self.function.used(id).any(|used| self.may_be_undefined[used.index()])
            || !outcome.is_some_and(keeps_type)
        {
            Some("may be valid only under a test")
        } else {
            None
        }
    }

    /// What the instruction does, going by its operands alone.
    fn unguarded(&self, instruction: &Instruction) -> Option<Outcome> {
        let Analysis { world, lattice, .. } = self.analysis;
        let operands =
            self.function.elems(self.analysis, &self.function.values[instruction.operands]);
        match (&instruction.kind, &self.function.targets[instruction.targets]) {
            (&Kind::Primitive(primitive), _) => {
                Some(self.analysis.primitive_call(primitive, &operands))
            }
            (Kind::New, _) => Some(self.analysis.construction(&operands)),
            (Kind::Invoke(_), &[id]) => {
                let callee = self.analysis.frame(id);
                let mut arguments = operands.to_vec();
                if callee.code.body.is_vararg {
                    let rest = arguments.split_off(callee.arguments.len() - 1);
                    arguments.push(lattice.tuple(&rest, None));
                }
                let types: Vec<_> = operands.iter().map(|operand| operand.ty()).collect();
                let fits = world
                    .types
                    .subtype(world.types.tuple(&types), callee.instance.signature)
                    && arguments.iter().zip(&callee.arguments[..]).all(|(&a, &b)| lattice.le(a, b));
                let effects = self.callees.refined_effects(self.analysis, id);
                fits.then(|| Outcome::new(callee.result, effects))
            }
            _ => None,
        }
    }

    /// Leaves behind the pis and bounds checks that nothing takes along.
    fn without_needless(&self, leaving: Reasons) -> Reasons {
        let mut users: FxHashMap<Id, Id> = FxHashMap::default();
        let mut needed = Reasons::new();
        for (id, reason) in leaving.into_iter().rev() {
            let reason = match (&self.function[id].kind, users.get(&id)) {
                (Kind::Pi | Kind::BoundsCheck(_), None) => continue,
                (Kind::Pi | Kind::BoundsCheck(_), Some(user)) => {
                    Reason::about(user.number(), "uses it")
                }
                _ => reason,
            };
            users.extend(self.function.used(id).map(|used| (used, id)));
            needed.push((id, reason));
        }
        needed.reverse();
        needed
    }
}

/// The instructions that may change memory, but for those that only do as an earlier one does.
fn writers(code: impl Iterator<Item = Id>, behaviours: &[Behaviour]) -> Vec<Id> {
    let mut seen = FxHashSet::default();
    let is_new = |id: &Id| {
        let writer = behaviours.get(id.index()).filter(|it| it.may_change_memory());
        writer.is_some_and(|it| seen.insert((it.hazards, &it.writes)))
    };
    code.filter(is_new).collect()
}

/// Whether nobody could tell if the instruction ran before a throw or a hang.
fn is_unnoticed(instruction: &Instruction) -> bool {
    instruction.effects.is_removable()
        && !matches!(instruction.kind, Kind::Upsilon | Kind::Enter(_) | Kind::Leave(_))
}

/// For each instruction, whether it has no value on some path, where only a test keeps it unused.
fn possibly_undefined(function: &Function) -> Vec<bool> {
    let predecessors = reversed(&function.successors());
    let mut undefined = vec![false; function.instructions.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (block, id) in function.code() {
            let inherits = || function.used(id).any(|used| undefined[used.index()]);
            let is_undefined = match &function[id].kind {
                Kind::Undefined | Kind::PhiC => true,
                Kind::Phi(edges) => edges.len() < predecessors[block].len() || inherits(),
                Kind::Pi => inherits(),
                _ => false,
            };
            changed |= std::mem::replace(&mut undefined[id.index()], is_undefined) != is_undefined;
        }
    }
    undefined
}
