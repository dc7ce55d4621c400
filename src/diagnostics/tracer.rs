//! Runs searches for roots within a budget, and shares their answers with the searches after them.
//!
//! A question asks why one statement's value is unstable. A search examines each question once, so
//! it goes round no loop twice. An answer is cached if it has the best rank, or if it depends on no
//! question that was opened before its own: then it is the same wherever the search began. So a
//! function takes time in proportion to its length.

use std::cell::RefCell;
use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contexts::Context;
use super::finding::Severity;
use super::kind::{Candidate, Kind, Symptom};
use super::point::{Point, PointId};
use super::runs::is_folded;
use super::trace::{Definition, Path, Rank, Trace};
use super::{follow, generic};
use crate::infer::{Call, FrameId};
use crate::ir::Operand;
use crate::lattice::Elem;
use crate::listing::Stability;
use crate::types::{Module, Ty};

/// How often one search may examine statements that were met before, by another path of calls.
/// Such paths can be exponentially many.
const REPEATS: usize = 4000;
/// Each new statement adds this many repeats, so that a long function can be followed to its start.
const REPEATS_EARNED: usize = 16;
/// How many questions may be open at once, so that the stack does not overflow.
const DEPTH: usize = 20_000;

/// The field of the value that the question is about, if it is about just one.
pub type Part = Option<usize>;

/// The answers and paths that all the searches of a call tree share.
pub struct Tracer<'a> {
    kinds: &'static [Kind],
    /// By the question, and whether small unions were suspected.
    answers: RefCell<FxHashMap<(PointId, Part, bool), Option<Trace<'a>>>>,
    examined: RefCell<FxHashSet<(FrameId, usize)>>,
    /// The steps of all paths, each with the index of the step before it.
    steps: RefCell<Vec<(Definition<'a>, Option<usize>)>>,
}

impl<'a> Tracer<'a> {
    pub fn new(kinds: &'static [Kind]) -> Self {
        let (answers, examined, steps) = Default::default();
        Self { kinds, answers, examined, steps }
    }

    /// The symptom of a statement, by the first kind that finds one.
    pub fn symptom(&self, point: Point<'a>) -> Option<Box<dyn Symptom>> {
        let inferred = point.inferred().filter(|&inferred| !is_folded(point, inferred))?;
        self.kinds.iter().find_map(|kind| (kind.symptom)(self, point, inferred))
    }

    pub fn search(&self) -> Search<'_, 'a> {
        let (suspects_unions, opened, depth) = Default::default();
        let (earliest_met, repeats_left) = (usize::MAX, REPEATS);
        Search { tracer: self, suspects_unions, opened, earliest_met, depth, repeats_left }
    }

    /// A value that leads only back to itself became unstable in a loop, when small unions merged
    /// into one too large to split. A second search then follows small unions too.
    pub fn trace(
        &self,
        ask: impl Fn(&mut Search<'_, 'a>) -> Option<Trace<'a>>,
    ) -> Option<Trace<'a>> {
        let mut search = self.search();
        match ask(&mut search) {
            Some(trace) if trace.rank > Rank::Circular => Some(trace),
            circular => {
                search.or(circular, |_| ask(&mut Search { suspects_unions: true, ..self.search() }))
            }
        }
    }

    /// The roots of a statement's symptom: the `direct` one, or else one for each suspect operand.
    pub fn blame(
        &self,
        point: Point<'a>,
        direct: impl FnOnce(&mut Search<'_, 'a>) -> Option<Trace<'a>>,
    ) -> Vec<Trace<'a>> {
        let mut search = self.search();
        let suspects = search.suspects(point, point.operands().iter().copied().enumerate());
        let direct =
            direct(&mut search).or_else(|| suspects.is_empty().then(|| search.splat(point))?);
        let of_operand = |index| self.trace(|search| follow::operand(search, point, index, None));
        let mut traces: Vec<_> = match direct {
            Some(trace) => vec![trace],
            None => suspects.into_iter().filter_map(of_operand).collect(),
        };
        traces.sort_by_key(|trace| Reverse(trace.rank));
        traces.truncate(traces.iter().filter(|trace| trace.rank > Rank::Circular).count().max(1));
        traces.into_iter().map(|trace| self.extend(trace, Definition::Statement(point))).collect()
    }

    /// The root of the error that keeps a statement from finishing.
    pub fn failure_at(&self, point: Point<'a>, seen: &mut FxHashSet<FrameId>) -> Option<Trace<'a>> {
        point.inferred().filter(|inferred| inferred.result.is_bottom())?;
        if let Some(error) = self.symptom(point).filter(|it| it.kind().severity == Severity::Error)
        {
            return error.traces(self, point).into_iter().next();
        }
        let trace = point.callees().find_map(|callee| self.failure_in(callee, seen));
        Some(self.extend(trace?, Definition::Statement(point)))
    }

    pub fn failure_in(
        &self,
        context: Context<'a>,
        seen: &mut FxHashSet<FrameId>,
    ) -> Option<Trace<'a>> {
        let is_new = seen.insert(context.frame_id());
        is_new.then(|| context.reached().find_map(|(point, _)| self.failure_at(point, seen)))?
    }

    /// Takes a trace one step further from its root.
    pub fn extend(&self, mut trace: Trace<'a>, step: Definition<'a>) -> Trace<'a> {
        let (old, point) = (trace.path, step.point());
        let (is_own, depth) = (point.is_own(), point.context.depth());
        let mut steps = self.steps.borrow_mut();
        steps.push((step, old.last));
        trace.path = Path {
            last: Some(steps.len() - 1),
            outermost: Some(old.outermost.map_or(depth, |old| old.min(depth))),
            passes_own_code: old.passes_own_code || is_own,
            passes_macro: old.passes_macro || (is_own && is_from_macro(point)),
        };
        trace
    }

    /// From the question back to the root.
    pub fn steps(&self, path: Path) -> impl Iterator<Item = Definition<'a>> {
        let step = |index: Option<usize>| Some(self.steps.borrow()[index?]);
        std::iter::successors(step(path.last), move |&(_, before)| step(before)).map(|it| it.0)
    }
}

/// What the user writes is looked up in their own module, and what lowering adds in Base or Core.
/// Any other module comes from a library's macro, such as `@info`.
fn is_from_macro(point: Point) -> bool {
    // Julia 1.10 resolves `Package.name` as it lowers, so only the source tells that from a macro's.
    let is_written = |module: Module, name| {
        let (types, source) = (point.types(), point.place().source);
        let last = types.text(module.0).rsplit('.').next().unwrap_or_default();
        source.is_some_and(|it| it.contains(&format!("{last}.{}", types.text(name))))
    };
    let usual = [point.context.frame().method.module, Module::BASE, Module::CORE];
    matches!(point.written(0), Some(Operand::Global(module, name))
        if !usual.contains(&module) && !point.context.owns_module(module) && !is_written(module, name))
}

/// One search for a root.
pub struct Search<'t, 'a> {
    pub tracer: &'t Tracer<'a>,
    /// Whether a small union is suspected even beside an unstable value.
    suspects_unions: bool,
    /// The questions so far, numbered in the order of their opening.
    opened: FxHashMap<(PointId, Part), usize>,
    /// The first of those that the current question has led back to.
    earliest_met: usize,
    depth: usize,
    repeats_left: usize,
}

impl<'a> Search<'_, 'a> {
    /// Why the value of a statement is not of one known type.
    pub fn value(&mut self, point: Point<'a>, part: Part) -> Option<Trace<'a>> {
        let Tracer { answers, examined, .. } = self.tracer;
        let question = (point.id(), part, self.suspects_unions);
        if let Some(answer) = answers.borrow().get(&question) {
            return answer.clone();
        } else if let Some(&number) = self.opened.get(&(point.id(), part)) {
            self.earliest_met = self.earliest_met.min(number);
            return None;
        }
        if self.repeats_left == 0 || self.depth == DEPTH {
            return self.root(Candidate::OutOfBudget(point));
        }
        match examined.borrow_mut().insert((point.context.frame_id(), point.at)) {
            true => self.repeats_left += REPEATS_EARNED,
            false => self.repeats_left -= 1,
        }
        let number = self.opened.len();
        self.opened.insert((point.id(), part), number);
        let met_before = std::mem::replace(&mut self.earliest_met, usize::MAX);
        self.depth += 1;
        let found = self.root(Candidate::Value(point));
        let found = found.or_else(|| follow::inputs(self, point, part));
        let answer = found.map(|trace| self.tracer.extend(trace, Definition::Statement(point)));
        self.depth -= 1;
        if self.earliest_met >= number || answer.as_ref().is_some_and(|it| it.rank == Rank::Own) {
            answers.borrow_mut().insert(question, answer.clone());
        }
        self.earliest_met = self.earliest_met.min(met_before);
        answer
    }

    /// Why those of a statement's operands are unstable.
    pub fn operands(
        &mut self,
        point: Point<'a>,
        among: std::ops::Range<usize>,
    ) -> Option<Trace<'a>> {
        let operands = among.filter_map(|index| Some((index, *point.operands().get(index)?)));
        let suspects = self.suspects(point, operands);
        self.best(suspects, |search, index| follow::operand(search, point, index, None))
    }

    /// The root, by the first kind that claims the candidate.
    pub fn root(&mut self, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
        let has_inputs = matches!(candidate, Candidate::Value(_) | Candidate::Call(_));
        let mut kinds = self.tracer.kinds.iter();
        kinds.find_map(|kind| generic::judged((kind.root)(self, candidate)?, has_inputs))
    }

    /// The root, if inference itself gave up on the statement.
    pub fn remarked(&mut self, point: Point<'a>) -> Option<Trace<'a>> {
        point.inferred()?.remarks.iter().find_map(|it| self.root(Candidate::Remark(point, it)))
    }

    /// The root, if the statement splats a collection whose length is not known.
    pub fn splat(&mut self, point: Point<'a>) -> Option<Trace<'a>> {
        let (index, item) = open_splat(point)?;
        let collection = point.operands()[index].ty();
        let is_lost = |ty| Stability::of_type(point.types(), ty) == Stability::Unstable;
        // A collection of which not even the items are known has a cause of its own.
        if is_lost(collection) && is_lost(item) {
            return follow::operand(self, point, index, None);
        }
        self.root(Candidate::Splat { point, collection, item })
    }

    /// The unstable values, or else the small unions. A box is left out, since its contents count.
    pub fn suspects<T>(&self, point: Point, values: impl Iterator<Item = (T, Elem)>) -> Vec<T> {
        let values = values.filter(|(_, elem)| elem.ty() != Ty::BOX);
        let mut all: Vec<_> = values.map(|(item, elem)| (item, point.stability(elem))).collect();
        let worst = all.iter().map(|one| one.1).fold(Stability::SmallUnion, Stability::max);
        all.retain(|one| one.1 == worst || (self.suspects_unions && one.1.is_warned_of()));
        all.into_iter().map(|one| one.0).collect()
    }

    pub fn best<T>(
        &mut self,
        choices: impl IntoIterator<Item = T>,
        mut follow: impl FnMut(&mut Self, T) -> Option<Trace<'a>>,
    ) -> Option<Trace<'a>> {
        let step = |best, choice| self.or(best, |search| follow(search, choice));
        choices.into_iter().fold(None, step)
    }

    /// The root of higher rank. The second is not sought if the first has the best rank.
    pub fn or(
        &mut self,
        first: Option<Trace<'a>>,
        second: impl FnOnce(&mut Self) -> Option<Trace<'a>>,
    ) -> Option<Trace<'a>> {
        let rank = |trace: &Option<Trace>| trace.as_ref().map(|trace| trace.rank);
        if rank(&first) == Some(Rank::Own) {
            return first;
        }
        let second = second(self);
        if rank(&second) > rank(&first) { second } else { first }
    }
}

/// The operand that is splatted though its length is not known, and the type of its items.
pub fn open_splat(point: Point) -> Option<(usize, Ty)> {
    let Some(Call::Splat(splats)) = point.inferred()?.call else { return None };
    let mut spreads = splats.first()?.spreads.iter().zip(3..point.operands().len());
    spreads.find_map(|(spread, index)| Some((index, spread.rest?)))
}
