//! What may be said of a method that is inferred for its declared types, when whole modules are
//! checked.
//!
//! Julia compiles a generic method for the concrete types of each call. An unstable value in it may
//! then be stable, and a branch may be dead. So a root in such a method counts only if no argument
//! can take it away, and any other trail that ends there ends in `Generic`, which is never reported.

use std::rc::Rc;

use super::contexts::Context;
use super::finding::{Cause, Severity};
use super::point::Point;
use super::trace::{Root, Trace};

struct Generic;

impl Root for Generic {
    fn describe(&self, point: Point) -> Rc<Cause> {
        let own = point.nearest_own();
        Cause::new("abstract-argument", &own.context.name(), own.place()).into()
    }

    fn holds_for_any_argument(&self, _: Point) -> bool {
        true
    }
}

fn has_abstract_arguments(context: Context) -> bool {
    !context.types().is_dispatch_tuple(context.frame().instance.signature)
}

/// Whether the nearest method of the user's is inferred for less than it will be compiled for.
pub fn is_at(point: Point) -> bool {
    point.context.calls.is_whole() && has_abstract_arguments(point.nearest_own().context)
}

/// Whether a generic method lies anywhere on the way to a statement. Its constants are not known.
pub fn is_above(point: Point) -> bool {
    point.context.calls.is_whole() && point.outwards().any(|it| has_abstract_arguments(it.context))
}

/// Whether the context is reached through a method or a branch that a call takes only for some of
/// the types that it may get, which it may never get. Any caller may take a branch of the root.
pub fn is_doubtful(context: Context) -> bool {
    let is_one_way = |Point { context, .. }: Point| {
        context.caller().is_some_and(|(call, _)| {
            let is_open = || !call.operands().iter().all(|&it| call.is_stable(it));
            !call.result().is_bottom()
                && (has_abstract_arguments(context)
                    || (has_abstract_arguments(call.context) && is_open()))
        })
    };
    context.calls.is_whole() && context.at(0).outwards().any(is_one_way)
}

/// What becomes of a kind's claim. If it is dropped, the search goes on to the statement's inputs.
pub fn judged<'a>(claim: Trace<'a>, has_inputs: bool) -> Option<Trace<'a>> {
    if !is_at(claim.point) || claim.root().holds_for_any_argument(claim.point) {
        return Some(claim);
    }
    (!has_inputs).then(|| Trace::new(Generic, claim.point, false))
}

/// A macro runs once, as its user's code is loaded, so only its errors matter.
pub fn is_reported(point: Point, severity: Severity) -> bool {
    let is_macro = |it: Point| it.types().text(it.context.frame().method.name).starts_with('@');
    !point.context.calls.is_whole()
        || match severity {
            Severity::Error => !is_doubtful(point.context),
            Severity::Unknown => true,
            _ => !point.outwards().any(is_macro),
        }
}

pub fn is_root_of(trace: &Trace) -> bool {
    trace.root_as::<Generic>().is_some()
}
