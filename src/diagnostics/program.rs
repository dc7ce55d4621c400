//! The methods that run from a statement besides those that inference entered there.
//!
//! Inference visits only what can change a caller's types. The program also runs the bodies of
//! tasks, the methods that inference stopped short of, and the methods behind a dynamic call. Each
//! is inferred here for all the arguments that it may get.

use super::contexts::{Context, Way};
use super::point::{Point, builtin};
use crate::infer::{Call, Passing, Target};
use crate::ir::Builtin;
use crate::types::Ty;
use crate::world::Match;

/// Each method that runs from a statement and that inference left out.
#[derive(Default)]
pub struct Further<'a> {
    /// Each with its target, if the call has one for it.
    pub contexts: Vec<(Context<'a>, Option<&'a Target>)>,
    /// Those that could not be inferred.
    pub failed: Vec<Match>,
    /// Whether the call may reach a library's method, or a function that is not known, by dispatch.
    pub is_open: bool,
}

/// A library is followed only where it may lead back to the user's code, unless `with_libraries`.
pub fn further(point: Point<'_>, with_libraries: bool) -> Further<'_> {
    let (context, mut further) = (point.context, Further::default());
    let Some(inferred) = point.inferred().filter(|it| it.call.is_some()) else { return further };
    let is_wanted = |it: &Match| with_libraries || context.mentions_own(it.signature);
    let mut found = Vec::new();
    for callee in inferred.callees() {
        let Target { matched, frame: None, folded: None, .. } = callee.target else { continue };
        if is_own(context, matched) || (is_wanted(matched) && point.resolves(callee.target)) {
            found.push((matched.clone(), callee.passing, Way::Call, Some(callee.target)));
        }
    }
    let tasks = context.calls.tree.task_bodies(context.frame_id(), point.at);
    let tasks = tasks.into_iter().filter(is_wanted);
    found.extend(tasks.map(|body| (body, Passing::Unknown, Way::Task, None)));
    if let Some(passing) = undispatched(point) {
        let (methods, is_open) = own_matches(point);
        found.extend(methods.into_iter().map(|it| (it, passing, Way::Dispatch, None)));
        further.is_open = is_open;
    }
    for (instance, passing, way, target) in found {
        match context.enter_late(point.at, &instance, passing, way) {
            Some(inner) => further.contexts.push((inner, target)),
            None => further.failed.push(instance),
        }
    }
    further
}

/// The user's functions that a statement hands to code which cannot be seen into, as in
/// `map(f, xs)` with an `xs` of unknown type. They may be called with anything.
pub fn passed_functions(point: Point) -> Vec<Match> {
    let (context, tree) = (point.context, point.context.calls.tree);
    let operands = point.operands().iter().skip(1).map(|operand| operand.ty());
    let own = operands.filter(|&ty| context.owns_type(ty) && point.function() != Some(ty));
    own.flat_map(|function| tree.methods_of(function)).collect()
}

/// Whether the statement calls its operand in a world whose methods inference does not know.
pub fn calls_in_other_world(point: Point) -> bool {
    let called = point.inferred().and_then(builtin);
    matches!(called, Some(Builtin::InvokeLatest | Builtin::InvokeInWorld))
}

pub fn is_own(context: Context, matched: &Match) -> bool {
    let method = context.calls.tree.analysis.world.method(matched.method);
    method.is_some_and(|method| context.owns_module(method.module))
}

/// How a call for which inference found no list of methods passes its operands.
fn undispatched(point: Point) -> Option<Passing> {
    let mut found = None;
    point.inferred()?.call?.walk(&mut |call, passing| {
        if matches!(call, Call::Dynamic) && matches!(passing, Passing::InOrder | Passing::Splatted)
        {
            found = Some(passing);
        }
    });
    found
}

/// The user's methods that a dynamic call may reach, and whether it may reach others too. The
/// user's method of a library's function has one of their types in its signature, short of piracy.
fn own_matches(point: Point) -> (Vec<Match>, bool) {
    let (context, world, signature) = (point.context, &point.analysis().world, point.signature());
    let (types, function) = (point.types(), point.function().unwrap_or(Ty::ANY));
    let is_known = types.is_concrete(function) || types.type_parameter(function).is_some();
    if context.owns_type(function)
        && let Ok(matches) = world.matches(signature, usize::MAX)
    {
        let (own, others): (Vec<_>, Vec<_>) =
            matches.found.iter().cloned().partition(|it| is_own(context, it));
        return (own, !others.is_empty());
    }
    // A library's own dispatch, as on the items that it prints, is not about the user's types.
    let is_wanted = is_known && (point.is_own() || context.mentions_own(signature));
    let matches = is_wanted.then(|| world.matches_among(signature, |it| context.mentions_own(it)));
    (matches.into_iter().flatten().filter(|it| is_own(context, it)).collect(), true)
}
