//! What the walk of `check` finds, by frame and by call, for the explorer's marks.

use rustc_hash::FxHashSet;

use super::check::reported;
use super::contexts::Context;
use super::finding::{Scope, SymptomKind};
use super::kinds::{self, dynamic_call};
use super::point::Point;
use super::runs;
use super::tracer::Tracer;
use super::walk::walk_contexts;

/// The program that runs from one context.
pub struct Survey<'a> {
    /// Each comes after its caller, and compiled code after the exact code.
    pub contexts: Vec<Context<'a>>,
    /// The statements that `check` reports, those that are deepest in loops first. Notes are left out.
    findings: Vec<(Point<'a>, SymptomKind)>,
}

impl<'a> Survey<'a> {
    pub fn of(root: Context<'a>) -> Self {
        let (tracer, scope) = (Tracer::new(kinds::ALL), Scope::default());
        let (mut contexts, mut findings) = (Vec::new(), Vec::new());
        let enter = |context| contexts.push(context);
        walk_contexts(&tracer, root, scope, enter, |visit| {
            let (point, symptom) = (visit.point, visit.symptom);
            if reported(&tracer, visit, scope).iter().any(|it| symptom.excuse(point, it).is_none())
            {
                findings.push((point, symptom.kind()));
            }
        });
        findings.sort_by_key(|(point, _)| std::cmp::Reverse(point.loop_depth()));
        Self { contexts, findings }
    }

    /// The context of each statement that `check` reports.
    pub fn troubled(&self) -> impl Iterator<Item = Context<'a>> {
        self.findings.iter().map(|(point, _)| point.context)
    }
}

/// A method of the user's that Julia compiles for wider types, at the price of dynamic calls.
pub struct Widened<'a> {
    pub compiled: Context<'a>,
    /// In it or below it. There is at least one, and those that are deepest in loops come first.
    pub dynamic_calls: Vec<Point<'a>>,
}

impl<'a> Widened<'a> {
    /// What runs in the place of a context, unless its caller inlines it.
    pub fn of(exact: Context<'a>) -> Option<Self> {
        let world = &exact.calls.tree.analysis.world;
        let is_own = exact.owns_module(exact.frame().method.module);
        (is_own && !is_inlined(exact)).then(|| world.wider_instance(&exact.frame().instance))??;
        let compiled = exact.compiled()?;
        let mut seen = FxHashSet::default();
        let findings = Survey::of(compiled).findings.into_iter();
        let dynamic_calls: Vec<_> = (findings.filter(|it| it.1 == dynamic_call::SYMPTOM))
            .map(|(point, _)| point)
            .filter(|point| seen.insert((point.context.frame_id(), point.at)))
            .collect();
        (!dynamic_calls.is_empty()).then_some(Self { compiled, dynamic_calls })
    }

    /// Each statement of a context that runs such a method, and the first that it runs.
    pub fn calls_in(context: Context<'a>) -> impl Iterator<Item = (Point<'a>, Self)> {
        let calls = runs::statements(context, false);
        calls.filter_map(|(call, _)| Some((call, Self::run_by(call)?)))
    }

    /// The user's methods that the call inlines are looked into, as are the wrappers for keywords.
    pub fn run_by(call: Point<'a>) -> Option<Self> {
        let (mut pending, mut seen) = (vec![call], FxHashSet::default());
        while let Some(call) = pending.pop() {
            for callee in call.callees().filter(|it| it.is_own() && seen.insert(it.frame_id())) {
                if is_inlined(callee) {
                    pending.extend(runs::statements(callee, false).map(|(point, _)| point));
                } else if let Some(found) = Self::of(callee) {
                    return Some(found);
                }
            }
        }
        None
    }
}

fn is_inlined(context: Context) -> bool {
    let Some((call, _)) = context.caller() else { return false };
    call.inferred().into_iter().flat_map(|inferred| inferred.callees()).any(|callee| {
        callee.frame() == Some(context.frame_id())
            && call.resolves(callee.target)
            && call.inlines(callee.target)
    })
}
