//! Keeps those symptoms of the program that runs which the user can cure, and groups them by cause.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::contexts::{CallTree, Context};
use super::coverage::Coverage;
use super::finding::{Finding, Groups, Occurrence, Scope, Severity};
use super::kind::{Candidate, Symptom};
use super::kinds::abstract_argument::AbstractArgument;
use super::kinds::unspecialized_argument::UnspecializedArgument;
use super::kinds::{self, dynamic_call};
use super::point::Point;
use super::trace::Trace;
use super::tracer::Tracer;
use super::walk::{Visit, walk};
use super::{allocs, runs, why};
use crate::tree::Tree;
use crate::types::{Memo, Ty};
use crate::world::names;

pub struct Checked {
    /// Those that are deepest in loops come first.
    pub findings: Vec<Finding>,
    /// What is worth knowing but is no failure, such as a function barrier.
    pub notes: Vec<Finding>,
    pub coverage: Coverage,
}

pub fn check(tree: &Tree, scope: Scope) -> Checked {
    let (calls, texts) = (CallTree::new(tree), Memo::default());
    let (tracer, mut known) = (Tracer::new(kinds::ALL), FxHashSet::default());
    let [mut findings, mut notes]: [Groups; 2] = Default::default();
    let coverage = walk(&tracer, calls.root(), scope, |visit| {
        let Visit { point, symptom, .. } = visit;
        for trace in reported(&tracer, visit, scope) {
            let excuse = symptom.excuse(point, &trace).filter(|_| !scope.libraries);
            let groups = if excuse.is_some() { &mut notes } else { &mut findings };
            let group = groups.number(trace.cause());
            // Many operands of one call may have the same cause.
            if known.insert((point.id(), excuse.is_some(), group)) {
                let mut occurrence = occurrence(point, symptom, &texts);
                occurrence.inner = (scope.libraries && occurrence.is_inside).then(|| point.place());
                symptom.adjust(point, trace.cause(), &mut occurrence);
                occurrence.message.extend(excuse.map(|excuse| format!(" {excuse}")));
                groups.add(group, occurrence);
            }
        }
    });
    if scope.allocations {
        kinds::allocation::add_all(allocs::allocations(tree), &mut findings);
    }
    let mut notes = notes.finish();
    notes.retain(|note| !findings.has(&note.cause));
    Checked { findings: findings.finish(), notes, coverage }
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
    allocs::allocations(tree);
    for (point, _) in calls.users_contexts().flat_map(Context::reached) {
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
    if is_repeated || !symptom.is_reported(point, scope) {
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
        !barrier.is_some_and(|barrier| crosses(trace, barrier))
            && (is_from_width(trace) || !point.context.has_wider_types())
            && symptom.is_reported_for(point, trace, scope)
    });
    traces
}

/// `texts` caches the text of each signature, since many paths share it.
fn occurrence(point: Point, symptom: &dyn Symptom, texts: &Memo<Ty, Arc<str>>) -> Occurrence {
    let call = |point: Point| {
        let signature = point.context.frame().instance.signature;
        texts.get(signature, || names::call(point.types(), signature).into())
    };
    let (own, mut path) = (point.nearest_own(), point.outwards().map(call).collect::<Vec<_>>());
    path.reverse();
    Occurrence {
        is_inside: own != point,
        loop_depth: Some(point.loop_depth()),
        path,
        ..Occurrence::new(symptom.kind(), symptom.message(point), own.place(), own.position())
    }
}
