//! Walks the program that runs for symptoms, and keeps those that the user can cure.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::contexts::{CallTree, Context};
use super::finding::{Cause, Finding, Groups, Occurrence, Scope};
use super::kind::Symptom;
use super::kinds::{self, abstract_element, dynamic_call};
use super::point::Point;
use super::trace::Trace;
use super::tracer::{Tracer, open_splat};
use super::{runs, why};
use crate::infer::FrameId;
use crate::listing::Stability;
use crate::tree::Tree;
use crate::types::{Memo, Ty};
use crate::world::names;

pub fn findings(tree: &Tree, scope: Scope) -> Vec<Finding> {
    let (calls, texts) = (CallTree::new(tree), Memo::default());
    let (mut groups, mut known) = (Groups::default(), FxHashSet::default());
    walk(&Tracer::new(kinds::ALL), calls.root(), scope, |point, symptom, trace| {
        let group = groups.number(trace.cause());
        // Many operands of one call may have the same cause.
        if known.insert((point.id(), group)) {
            groups.add(group, occurrence(point, symptom, trace.cause(), &texts));
        }
    });
    groups.finish()
}

/// Asks for the facts that findings and the chains of the user's own frames need.
pub fn request_facts(tree: &Tree) {
    let calls = CallTree::new(tree);
    let tracer = Tracer::new(kinds::ALL);
    for scope in [Scope { small_unions: true, error_paths: true }, Scope::default()] {
        walk(&tracer, calls.root(), scope, |_, _, trace| _ = trace.cause());
    }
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

/// How each statement of a frame runs, whoever calls it.
pub fn executions(calls: &CallTree, frame: FrameId) -> Vec<Execution> {
    let context = calls.detached(frame);
    let tracer = Tracer::new(kinds::ALL);
    let mut all = vec![Execution::NotRun; context.frame().statements.len()];
    for (point, _) in runs::statements(context, false) {
        let is_dynamic = tracer.symptom(point).is_some_and(|it| it.kind() == dynamic_call::SYMPTOM);
        all[point.at] = if is_dynamic { Execution::Dynamic } else { Execution::Direct };
    }
    all
}

/// Reports each symptom of what runs below `root`, once for each of its roots, nearest first.
fn walk<'a>(
    tracer: &Tracer<'a>,
    root: Context<'a>,
    scope: Scope,
    mut report: impl FnMut(Point<'a>, &dyn Symptom, &Trace<'a>),
) {
    let mut seen = FxHashSet::default();
    // Each context comes with the depth of the innermost dynamic call above it.
    let mut pending = VecDeque::from([(root, None)]);
    while let Some((context, barrier)) = pending.pop_front() {
        // Behind a dynamic call, the method is compiled for the types that it really gets.
        let crosses_barrier = |trace: &Trace| {
            trace.path.outermost.zip(barrier).is_some_and(|(reached, barrier)| reached <= barrier)
        };
        for (point, inferred) in runs::statements(context, scope.error_paths) {
            let symptom = tracer.symptom(point);
            if let Some(symptom) = symptom.as_deref().filter(|it| it.is_reported(point, scope)) {
                for trace in symptom.traces(tracer, point) {
                    if !crosses_barrier(&trace) && symptom.is_reported_for(point, &trace, scope) {
                        report(point, symptom, &trace);
                    }
                }
            }
            let skips_failures = symptom.is_some_and(|it| it.covers_failing_callees());
            for callee in inferred.callees() {
                let Some(inner) = context.enter(point.at, callee) else { continue };
                // A splat of unknown length picks its method at run time too.
                let is_resolved = point.resolves(callee.target) && open_splat(point).is_none();
                let is_checked = (is_resolved || inner.is_own())
                    && !(skips_failures && callee.target.result.is_bottom());
                if is_checked && seen.insert(context_key(inner, point)) {
                    let barrier = if is_resolved { barrier } else { Some(context.depth()) };
                    pending.push_back((inner, barrier));
                }
            }
        }
    }
}

/// Contexts with the same key have the same findings. An abstract argument, or a container of
/// abstract elements, may have another root at each call that passes it.
fn context_key(inner: Context, call: Point) -> impl Eq + Hash + use<> {
    let site = |call: Point| (call.context.frame_id(), call.at);
    let passes_container = |call: &Point| {
        call.operands().iter().any(|it| abstract_element::holds_unstable(call.context, it.ty()))
    };
    let mut arguments = inner.frame().arguments.iter();
    let is_abstract = arguments.any(|&argument| call.stability(argument) == Stability::Unstable);
    let container = Some(call.nearest_own()).filter(passes_container).map(site);
    (inner.frame_id(), container, is_abstract.then(|| site(call)))
}

/// `texts` caches the text of each signature, since many paths share it.
fn occurrence(
    point: Point,
    symptom: &dyn Symptom,
    cause: &Cause,
    texts: &Memo<Ty, Arc<str>>,
) -> Occurrence {
    let call = |point: Point| {
        let signature = point.context.frame().instance.signature;
        texts.get(signature, || names::call(point.types(), signature).into())
    };
    let (own, mut path) = (point.nearest_own(), point.outwards().map(call).collect::<Vec<_>>());
    path.reverse();
    let mut occurrence = Occurrence {
        kind: symptom.kind(),
        message: symptom.message(point),
        place: own.place(),
        position: own.position(),
        is_inside: own != point,
        path,
    };
    symptom.adjust(point, cause, &mut occurrence);
    occurrence
}
