//! Keeps those symptoms of the program that runs which the user can cure, and groups them by cause.

use rustc_hash::FxHashSet;

use super::contexts::{CallTree, Context};
use super::coverage::Coverage;
use super::finding::{Finding, Groups, Occurrence, Scope, Severity};
use super::kind::{Candidate, Symptom};
use super::kinds::abstract_argument::AbstractArgument;
use super::kinds::unspecialized_argument::UnspecializedArgument;
use super::kinds::{self, dynamic_call};
use super::loop_sites::{self, LoopSite};
use super::point::Point;
use super::trace::Trace;
use super::tracer::Tracer;
use super::walk::{Visit, Walked, spend_on, walk, walk_on};
use super::{allocs, generic, repeats, runs, why};
use crate::tree::Tree;
use crate::world::{Match, World};

pub struct Checked {
    /// Those that are deepest in loops come first.
    pub findings: Vec<Finding>,
    /// What is worth knowing but is no failure, such as a function barrier.
    pub notes: Vec<Finding>,
    pub coverage: Coverage,
    /// Empty unless the scope asks for loops.
    pub loops: Vec<LoopSite>,
}

pub fn check(tree: &Tree, scope: Scope) -> Checked {
    let (calls, mut gathered) = (CallTree::new(tree), Gathered::default());
    let coverage = Checker::new(scope).walk(calls.root(), &mut gathered);
    gathered.add_from_compiled_code(tree, scope);
    let loops = gathered.add_from_loops(tree, scope);
    let [findings, notes] = gathered.finish();
    Checked { findings, notes, coverage, loops }
}

/// The findings and the notes of one root or of many.
#[derive(Default)]
pub struct Gathered {
    findings: Groups,
    notes: Groups,
}

impl Gathered {
    pub(super) fn turn_to(&mut self, root: usize) {
        (self.findings.root, self.notes.root) = (root, root);
    }

    /// The kinds that are judged by the root's compiled code, and not by the walk.
    pub(super) fn add_from_compiled_code(&mut self, tree: &Tree, scope: Scope) {
        if scope.allocations {
            kinds::allocation::add_all(allocs::allocations(tree), &mut self.findings);
        }
    }

    /// Adds the findings of the root's loops, and gives the loops.
    pub(super) fn add_from_loops(&mut self, tree: &Tree, scope: Scope) -> Vec<LoopSite> {
        if scope.loops { loop_sites::add_all(tree, &mut self.findings) } else { Vec::new() }
    }

    /// For a root whose check failed, with its number.
    pub fn add_failure(&mut self, world: &World, (number, root): (usize, &Match), why: &str) {
        let (cause, occurrence) = kinds::unchecked::of_root(world, root, why);
        self.turn_to(number);
        let group = self.findings.number(&cause);
        self.findings.add(group, occurrence);
    }

    /// The findings, then the notes.
    pub fn finish(self) -> [Vec<Finding>; 2] {
        let mut notes = self.notes.finish();
        notes.retain(|note| !self.findings.has(&note.cause));
        [self.findings.finish(), notes]
    }
}

/// What the walks from the roots of one call tree share.
pub(super) struct Checker {
    scope: Scope,
    walked: Walked,
}

impl Checker {
    pub fn new(scope: Scope) -> Self {
        Self { scope, walked: Walked::default() }
    }

    pub fn walk(&mut self, root: Context, gathered: &mut Gathered) -> Coverage {
        let &mut Self { scope, ref mut walked } = self;
        let (tracer, mut known) = (&Tracer::new(kinds::ALL), FxHashSet::default());
        let Gathered { findings, notes } = gathered;
        let mut contexts = Vec::new();
        let enter = |context| contexts.push(context);
        let coverage = walk_on(walked, tracer, root, scope, enter, |visit| {
            let Visit { point, symptom, .. } = visit;
            for trace in reported(tracer, visit, scope) {
                let excuse = symptom.excuse(point, &trace).filter(|_| !scope.libraries);
                let groups = if excuse.is_some() { &mut *notes } else { &mut *findings };
                let group = groups.number(trace.cause());
                // Many operands of one call may have the same cause.
                if known.insert((point.id(), excuse.is_some(), group)) {
                    let mut occurrence = occurrence(point, symptom);
                    occurrence.inner =
                        (scope.libraries && occurrence.is_inside).then(|| point.place());
                    symptom.adjust(point, trace.cause(), &mut occurrence);
                    occurrence.message.extend(excuse.map(|excuse| format!(" {excuse}")));
                    groups.add(group, occurrence);
                }
            }
        });
        if scope.repeats {
            kinds::repeated_call::add_all(&contexts, findings, notes, scope.needed_repeats);
        }
        coverage
    }
}

/// Asks for the facts that findings and the chains of the user's own frames need.
pub fn request_facts(tree: &Tree) {
    let calls = CallTree::new(tree);
    let tracer = Tracer::new(kinds::ALL);
    let libraries = Scope { libraries: true, ..Scope::default() };
    let others = Scope { small_unions: true, error_paths: true, ..Scope::default() };
    for scope in [Scope::default(), others, libraries] {
        walk(&tracer, calls.root(), scope, |visit| {
            reported(&tracer, visit, scope).iter().for_each(|trace| _ = trace.cause());
        });
    }
    if tree.spend(0) {
        allocs::allocations(tree);
        loop_sites::loop_sites(tree, tree.root);
        let users = calls.users_contexts().take_while(|&context| spend_on(context));
        repeats::in_program(&Vec::from_iter(users));
    }
    let users = calls.users_contexts().take_while(|&context| spend_on(context));
    for (point, _) in users.flat_map(Context::reached) {
        _ = why::problem(&tracer, point).inspect(|(_, trace)| _ = trace.cause());
    }
}

/// How a statement runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Execution {
    /// It is never reached, is folded away, or only builds an error.
    NotRun,
    Direct,
    Dynamic,
}

/// How each statement of a context runs.
pub fn executions(context: Context) -> Vec<Execution> {
    let mut all = vec![Execution::NotRun; context.frame().statements.len()];
    for (point, inferred) in runs::statements(context, false) {
        let is_dynamic = dynamic_call::is_at(point, inferred);
        all[point.at] = if is_dynamic { Execution::Dynamic } else { Execution::Direct };
    }
    all
}

/// The roots under which a symptom is reported.
pub fn reported<'a>(tracer: &Tracer<'a>, visit: Visit<'_, 'a>, scope: Scope) -> Vec<Trace<'a>> {
    let Visit { point, symptom, barrier } = visit;
    // Whatever else is wrong with wide code is wrong with the exact code too.
    let is_repeated = point.context.is_wide() && symptom.kind().severity != Severity::Slow;
    if is_repeated
        || !generic::is_reported(point, symptom.kind().severity)
        || !symptom.is_reported(point, scope)
    {
        return Vec::new();
    }
    let mut traces = symptom.traces(tracer, point);
    if traces.is_empty() && symptom.kind() == dynamic_call::SYMPTOM {
        traces.extend(tracer.blame(point, |search| search.root(Candidate::DeadEnd(point))));
    }
    // Behind a barrier, a value that came through it has a concrete type when the code runs.
    let crosses = |trace: &Trace, barrier: usize| {
        let is_passed = trace.root_as::<AbstractArgument>().is_some();
        trace.path.outermost.is_some_and(|reached| reached <= barrier + usize::from(is_passed))
    };
    let is_from_width = |trace: &Trace| trace.root_as::<UnspecializedArgument>().is_some();
    traces.retain(|trace| {
        !generic::is_root_of(trace)
            && !barrier.is_some_and(|barrier| crosses(trace, barrier))
            && (is_from_width(trace) || !point.context.has_wider_types())
            && symptom.is_reported_for(point, trace, scope)
    });
    traces
}

fn occurrence(point: Point, symptom: &dyn Symptom) -> Occurrence {
    let (own, path) = (point.nearest_own(), point.path());
    Occurrence {
        is_inside: own != point,
        loop_depth: Some(point.loop_depth()),
        is_called_in_loop: own.context.loop_depth() > 0,
        path,
        ..Occurrence::new(symptom.kind(), symptom.message(point), own.place(), own.position())
    }
}
