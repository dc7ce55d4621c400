//! Whether a path that can be taken reads a variable before it assigns it.
//!
//! Inference merges all paths, so it suspects `if c; x = 1; end; if c; use(x); end`. Here a forward
//! pass follows only the paths on which the variable is unassigned, each with the facts that it has
//! met, and leaves one where a test contradicts them. A block keeps a few such paths and merges the
//! rest, which only loses facts, so the pass ends.
//!
//! One pass over the whole method serves every variable. A variable's own pass starts from that, at
//! the nearest block above its uses where it is surely unassigned, so the work for each is in
//! proportion to the stretch of code that uses it.

mod path;
mod reader;
mod term;

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contexts::Context;
use super::guards::dominators;
use super::point::Point;
use super::runs::is_empty_box_error;
use crate::infer::FrameId;
use crate::ir::{Op, Operand, Slot};
use crate::types::Memo;
use path::{Path, Paths};
use reader::Effect;
use term::{Head, Term};

pub fn is_read_unassigned(Point { context, at }: Point, slot: Slot) -> bool {
    let is_local = slot.index() >= context.frame().code.body.argument_count;
    if !is_local || context.variable_name(slot).is_none() || is_empty_box_error(context.frame(), at)
    {
        return false;
    }
    let flows = context.calls.cache::<Memo<FrameId, Rc<Flow>>>();
    let flow = flows.get(context.frame_id(), || Rc::new(Flow::new(context)));
    flow.reads.get(slot, || Rc::new(flow.unassigned_reads(context, slot))).contains(&at)
}

/// What a statement does to the facts.
struct Step {
    /// The condition of a branch, or the value of an assignment that some branch depends on.
    term: Option<Term>,
    effect: Option<Effect>,
}

struct Flow {
    steps: Vec<Step>,
    /// The variables that some branch depends on.
    tested: FxHashSet<Slot>,
    /// The blocks that read or assign each variable.
    uses: FxHashMap<Slot, Vec<usize>>,
    /// All the paths that reach each block.
    entries: FxHashMap<usize, Paths>,
    /// The statements that read each variable unassigned.
    reads: Memo<Slot, Rc<FxHashSet<usize>>>,
}

impl Flow {
    fn new(context: Context) -> Self {
        let code = &context.frame().code;
        let step = |at| {
            let (point, statement) = (context.at(at), &code.body.statements[at]);
            let is_needed =
                statement.assigns.is_some() || matches!(statement.op, Op::GotoIfNot(..));
            let term = (is_needed && point.inferred().is_some()).then(|| reader::term(point));
            Step { term, effect: reader::effect(point) }
        };
        let steps = Vec::from_iter((0..code.body.statements.len()).map(step));
        let (mut uses, mut sources) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (point, _) in context.reached() {
            let statement = point.statement();
            let read = statement.op.operands().iter().filter_map(|operand| match *operand {
                Operand::Slot(slot) => Some(slot),
                _ => None,
            });
            for slot in read.chain(statement.assigns) {
                uses.entry(slot).or_default().push(code.cfg.block_of(point.at));
            }
            sources.entry(statement.assigns).or_default().extend(&steps[point.at].term);
        }
        let (mut tested, mut pending) =
            (FxHashSet::default(), sources.remove(&None).unwrap_or_default());
        while let Some(term) = pending.pop() {
            match term {
                &Term::Variable(slot) if tested.insert(slot) => {
                    pending.extend(sources.remove(&Some(slot)).unwrap_or_default());
                }
                Term::Apply(_, operands) => pending.extend(operands.iter()),
                _ => {}
            }
        }
        let mut flow =
            Self { steps, tested, uses, entries: Default::default(), reads: Memo::default() };
        flow.entries = Pass::run(&flow, context, None, 0, &[Path::default()]).entries;
        flow
    }

    fn unassigned_reads(&self, context: Context, slot: Slot) -> FxHashSet<usize> {
        let (tree, uses) = (dominators(context), self.uses.get(&slot).map_or(&[][..], |it| it));
        let is_start = |&block: &usize| {
            uses.iter().all(|&used| tree.dominates(block, used))
                && context.frame().on_entry(block, slot).is_none_or(|held| held.is_bottom())
        };
        let mut above = std::iter::successors(uses.first().copied(), |&block| tree.parent(block));
        let start = above.find(is_start).unwrap_or(0);
        let paths = self.entries.get(&start).map_or(&[][..], |paths| &paths.all);
        Pass::run(self, context, Some(slot), start, paths).reads
    }
}

/// Follows the paths on which a variable is unassigned or, without one, all paths.
struct Pass<'f, 'a> {
    flow: &'f Flow,
    context: Context<'a>,
    variable: Option<Slot>,
    entries: FxHashMap<usize, Paths>,
    pending: BTreeSet<usize>,
    reads: FxHashSet<usize>,
}

impl<'f, 'a> Pass<'f, 'a> {
    fn run(
        flow: &'f Flow,
        context: Context<'a>,
        variable: Option<Slot>,
        start: usize,
        paths: &[Path],
    ) -> Self {
        let (entries, pending, reads) = Default::default();
        let mut pass = Self { flow, context, variable, entries, pending, reads };
        paths.iter().for_each(|path| _ = pass.follow(start, path.clone()));
        while let Some(block) = pass.pending.pop_first() {
            pass.entries[&block]
                .all
                .clone()
                .into_iter()
                .for_each(|path| _ = pass.follow(block, path));
        }
        pass
    }

    /// Takes a path through a block. `None` if it ends there.
    fn follow(&mut self, block: usize, mut path: Path) -> Option<()> {
        let (context, code) = (self.context, &self.context.frame().code);
        if self.variable.is_none() && block == 0 {
            self.entries.entry(0).or_default().add(path.clone());
        }
        let statements = code.cfg.blocks[block].statements.clone();
        for point in statements.clone().map(|at| context.at(at)) {
            let (statement, inferred) = (point.statement(), point.inferred()?);
            let is_read = |slot| statement.op.operands().contains(&Operand::Slot(slot));
            if self.variable.is_some_and(is_read) && !matches!(statement.op, Op::IsDefined(_)) {
                self.reads.insert(point.at);
                return None;
            }
            if let Some((_, handler)) = code.cfg.catcher(&code.body, point.at)
                && !inferred.effects.nothrow
            {
                self.enter(handler, path.clone());
            }
            if inferred.result.is_bottom()
                || self.variable.is_some_and(|it| statement.assigns == Some(it))
            {
                return None;
            }
            match statement.op {
                Op::Return(_) => return None,
                Op::Goto(target) => return self.enter(target as usize, path),
                Op::GotoIfNot(_, target) => return self.branch(point, target as usize, path),
                _ => self.apply(point, &mut path),
            }
        }
        self.enter(statements.end, path)
    }

    fn resolved(&self, term: &Term, path: &Path) -> Term {
        let is_followed = |part: &Term| self.variable.is_some_and(|it| *part == Term::Variable(it));
        match term.any(&is_followed) {
            true => {
                path.resolved(&term.rewritten(&|it| is_followed(it).then_some(Term::Unassigned)))
            }
            false => path.resolved(term),
        }
    }

    fn branch(&mut self, point: Point, target: usize, path: Path) -> Option<()> {
        let test = self.resolved(self.flow.steps[point.at].term.as_ref()?, &path);
        let known = point.analysis().lattice.truth(point.operands()[0]).or(path.truth(&test));
        for (truth, next) in [(true, point.at + 1), (false, target)] {
            if known != Some(!truth) {
                let mut path = path.clone();
                path.assume(&test, truth);
                self.enter(next, path);
            }
        }
        Some(())
    }

    fn apply(&self, point: Point, path: &mut Path) {
        let (statement, step) = (point.statement(), &self.flow.steps[point.at]);
        match &step.effect {
            Some(Effect::Filled { collection, has_grown }) => {
                let collection = path.resolved(collection);
                let length = collection.clone().length();
                if *has_grown {
                    path.forget(&|part| *part == length);
                }
                path.assume(&collection.longer_than(0), true);
            }
            Some(Effect::Resized(collection)) => {
                let length = path.resolved(collection).length();
                path.forget(&|part| *part == length);
            }
            Some(Effect::Written(field)) => {
                path.forget(
                    &|part| matches!(part, Term::Apply(head, _) if *head == Head::Field(*field)),
                );
            }
            None => {}
        }
        let (slot, value) = match (&statement.op, statement.assigns, &step.term) {
            (&Op::Undefine(slot), ..) => (slot, &Term::Unassigned),
            (_, Some(slot), Some(value)) => (slot, value),
            _ => return,
        };
        let value = if self.flow.tested.contains(&slot) {
            self.resolved(value, path)
        } else {
            Term::Unknown
        };
        path.assign(slot, value);
    }

    /// Brings a path to the block that starts at a statement, if it can matter there.
    fn enter(&mut self, statement: usize, mut path: Path) -> Option<()> {
        let frame = self.context.frame();
        frame.statements.get(statement)?;
        let block = frame.code.cfg.block_of(statement);
        let live = frame.code.flow().live.slots(block);
        let is_live = |slot: Slot| live.binary_search(&slot).is_ok();
        self.variable.is_none_or(is_live).then_some(())?;
        path.keep_live(is_live);
        self.entries.entry(block).or_default().add(path).then(|| _ = self.pending.insert(block))
    }
}
