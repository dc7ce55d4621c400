//! The methods that run from a statement besides those that inference entered there.
//!
//! Inference visits only what can change a caller's types. The program also runs the bodies of
//! tasks, the methods that inference stopped short of, and the methods behind a dynamic call. Each
//! is inferred here for all the arguments that it may get.

use super::contexts::{Context, Way};
use super::point::{Point, builtin};
use crate::infer::{Call, Passing, Remark, Target};
use crate::ir::{Builtin, Operand};
use crate::types::Ty;
use crate::world::Match;

/// How often a library's method may be on the path and still be inferred anew. Its types may grow
/// without end.
const MOST_NESTED: usize = 4;
/// How many of the user's methods are entered for a call that nothing ties to the user's types.
const MOST_GUESSES: usize = 8;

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
        if is_compiled_anew(point, callee.target) {
            let matched = callee.target.matched.clone();
            found.push((matched, callee.passing, Way::Call, Some(callee.target)));
            continue;
        }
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
    let latest = latest_matches(point).into_iter();
    found.extend(latest.map(|it| (it, Passing::Unknown, Way::Dispatch, None)));
    for (instance, passing, way, target) in found {
        match context.enter_late(point.at, &instance, passing, way) {
            Some(inner) => further.contexts.push((inner, target)),
            None => further.failed.push(instance),
        }
    }
    further
}

/// Whether inference took a library's method for a recursion and widened it, as it does a `foldl`
/// inside a `sum`. What runs is compiled later for the exact types, which lead to the user's code.
pub fn is_compiled_anew(point: Point, Target { matched, .. }: &Target) -> bool {
    let is_same = |it: &Point| it.context.frame().instance.method == matched.method;
    point.inferred().is_some_and(|it| it.remarks.contains(&Remark::RecursionLimited))
        && point.types().is_dispatch_tuple(matched.signature)
        && point.context.mentions_own(matched.signature)
        && !is_own(point.context, matched)
        && point.outwards().filter(is_same).count() < MOST_NESTED
}

/// The user's functions that a statement hands to code which cannot be seen into, as in
/// `map(f, xs)` with an `xs` of unknown type. They may be called with anything.
pub fn passed_functions(point: Point) -> Vec<Match> {
    let (context, tree) = (point.context, point.context.calls.tree);
    let operands = point.operands().iter().skip(1).map(|operand| operand.ty());
    let own = operands.filter(|&ty| context.owns_type(ty) && point.function() != Some(ty));
    // Where every method is a root, only what a closure has captured can tell more.
    let types = point.types();
    let has_captured = |ty| types.subtype(ty, Ty::FUNCTION) && types.singleton(ty).is_none();
    let own = own.filter(|&ty| !context.calls.is_whole() || has_captured(ty));
    own.flat_map(|function| tree.methods_of(function)).collect()
}

/// The context of a method that may run from a statement, though no walk need go there.
pub fn enter_unseen<'a>(point: Point<'a>, instance: &Match) -> Option<Context<'a>> {
    let is_called = point.types().overlaps(point.signature(), instance.signature);
    let passing = undispatched(point).filter(|_| is_called).unwrap_or(Passing::Unknown);
    point.context.enter_late(point.at, instance, passing, Way::Dispatch)
}

/// The user's methods that a statement may run though inference knows nothing of them.
pub fn unseen_methods(point: Point) -> Vec<Match> {
    let called = undispatched(point).map(|_| own_matches(point).0);
    called.into_iter().flatten().chain(passed_functions(point)).collect()
}

/// Whether the statement calls its operand in a world whose methods inference does not know.
pub fn calls_in_other_world(point: Point) -> bool {
    let called = point.inferred().and_then(builtin);
    matches!(called, Some(Builtin::InvokeLatest | Builtin::InvokeInWorld))
}

/// The user's methods that `invokelatest(f, arguments...)` reaches, as they are now.
fn latest_matches(point: Point) -> Vec<Match> {
    if point.inferred().and_then(builtin) != Some(Builtin::InvokeLatest) {
        return Vec::new();
    }
    let call: Vec<_> = point.operands().iter().skip(1).map(|operand| operand.ty()).collect();
    let is_known = call.first().is_some_and(|&function| point.context.owns_type(function));
    let find = || point.analysis().world.matches(point.types().tuple(&call), usize::MAX).ok();
    let found = is_known.then(find).flatten().map(|it| it.found.to_vec()).unwrap_or_default();
    found.into_iter().filter(|it| is_own(point.context, it)).collect()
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
    // Of whole modules, each of those methods is a root.
    if point.context.calls.is_whole() || is_behind_guess(point) {
        return (Vec::new(), true);
    }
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
    let is_guessed = is_guess(point);
    let is_wanted = is_known && (!is_guessed || may_guess(point));
    let matches = is_wanted.then(|| world.matches_among(signature, |it| context.mentions_own(it)));
    let own: Vec<_> = matches.into_iter().flatten().filter(|it| is_own(context, it)).collect();
    (if is_guessed && own.len() > MOST_GUESSES { Vec::new() } else { own }, true)
}

/// Whether a call names none of the user's types. In a package, `getindex(::Any, ::Any)` matches
/// dozens of methods, and a few such guesses in a row lead to all of its code.
fn is_guess(call: Point) -> bool {
    !call.context.mentions_own(call.signature())
}

/// A method that was only guessed at leads to no further dispatch.
fn is_behind_guess(point: Point) -> bool {
    let entries = point.outwards().filter_map(|it| it.context.entry());
    let mut dispatched = entries.filter(|entry| entry.way == Way::Dispatch);
    dispatched.any(|entry| {
        let call = point.context.calls.point(entry.call);
        entry.passing != Passing::Unknown && is_guess(call)
    })
}

/// In a method that is inferred for abstract arguments, a value that is made from them has no type
/// here, but will have one when the method is compiled.
fn may_guess(call: Point) -> bool {
    let (context, frame) = (call.context, call.context.frame());
    let is_exact = context.depth() == 0 || call.types().is_dispatch_tuple(frame.instance.signature);
    let is_made = |index: usize| match call.written(index) {
        Some(Operand::Slot(slot)) if slot.index() < frame.code.body.argument_count => false,
        _ => !call.is_stable(call.operands()[index]),
    };
    call.is_own() && (is_exact || !(0..call.operands().len()).any(is_made))
}
