//! What may be said of a method that is inferred for its declared types, when whole modules are
//! checked.
//!
//! Julia compiles a generic method for the concrete types of each call. An unstable value in it may
//! then be stable, and a branch may be dead. So a root in such a method counts only if no argument
//! can take it away, and any other trail that ends there ends in `Generic`, which is never reported.

use std::rc::Rc;

use super::contexts::{Context, ContextId, type_name};
use super::finding::{Cause, Severity};
use super::point::Point;
use super::trace::{Root, Trace};
use crate::infer::{FrameId, Remark};
use crate::ir::Operand;
use crate::types::{Memo, Module, Ty};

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

/// What the calls that lead to a context leave open.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Approach {
    /// A generic method of the user's lies on the way, or is the context itself. So a value that is
    /// not known here, such as the length of a tuple, may be a constant in the code that runs.
    pub is_generic: bool,
    /// The way takes a method or a branch only for some of the types that a call may get, which it
    /// may never get. Any caller may take a branch of the root.
    pub is_doubtful: bool,
    /// It runs as code is loaded or compiled, so only its errors matter.
    pub is_at_load: bool,
}

pub fn approach(context: Context) -> Approach {
    if !context.calls.is_whole() {
        return Approach::default();
    }
    context.calls.cache::<Memo<ContextId, Approach>>().get(context.id(), || {
        let (call, is_abstract) =
            (context.caller().map(|it| it.0), has_abstract_arguments(context));
        let above = call.map(|it| approach(it.context)).unwrap_or_default();
        let is_one_way = |call: Point| {
            let is_open = || !call.operands().iter().all(|&it| call.is_stable(it));
            !call.result().is_bottom() && (is_abstract || (above.is_generic && is_open()))
        };
        Approach {
            is_generic: above.is_generic || (is_abstract && context.is_own()),
            is_doubtful: above.is_doubtful || call.is_some_and(is_one_way),
            is_at_load: above.is_at_load || (context.is_own() && runs_at_load(context)),
        }
    })
}

pub fn is_above(point: Point) -> bool {
    approach(point.context).is_generic
}

/// Whether the nearest method of the user's is inferred for less than it will be compiled for.
pub fn is_at(point: Point) -> bool {
    is_above(point) && has_abstract_arguments(point.nearest_own().context)
}

/// Whether the statement runs for a package that is checked whole. Its author, unlike that of a
/// script, is taken to mean the abstract types that they write.
pub fn is_in_package(point: Point) -> bool {
    let module = point.nearest_own().context.frame().method.module;
    point.context.calls.is_whole() && point.types().text(module.0).split('.').next() != Some("Main")
}

pub fn is_meant(symptom: Point, trace: &Trace) -> bool {
    is_in_package(trace.point) && trace.root().is_meant(symptom, trace.point)
}

/// What becomes of a kind's claim. If it is dropped, the search goes on to the statement's inputs.
pub fn judged(claim: Trace<'_>, has_inputs: bool) -> Option<Trace<'_>> {
    if !is_above(claim.point) || claim.root().holds_for_any_argument(claim.point) {
        return Some(claim);
    }
    (!has_inputs || claim.root().lies_in_type()).then(|| Trace::new(Generic, claim.point, false))
}

pub fn is_root_of(trace: &Trace) -> bool {
    trace.root_as::<Generic>().is_some()
}

pub fn is_reported(point: Point, severity: Severity) -> bool {
    !point.context.calls.is_whole()
        || match severity {
            Severity::Error => !approach(point.context).is_doubtful,
            Severity::Unknown => true,
            _ => !is_sketched(point) && !approach(point.context).is_at_load,
        }
}

/// Whether inference left out what the statement calls.
pub fn is_sketched(point: Point) -> bool {
    point.inferred().is_some_and(|it| it.remarks.contains(&Remark::Sketched))
}

#[derive(Default)]
struct AtLoad(Memo<FrameId, bool>);

/// Macros and `__init__` are known by their names. Generators and the helpers of macros are known
/// by the syntax that they build or take apart, and lists of `precompile` statements by those.
fn runs_at_load(context: Context) -> bool {
    let (types, frame) = (context.types(), context.frame());
    let work = || {
        let (name, expr) = (types.text(frame.method.name), types.name_in(Module::CORE, "Expr"));
        let names_syntax = |operand: &Operand| match *operand {
            Operand::Global(_, name) => matches!(types.text(name), "_expr" | "Expr" | "precompile"),
            Operand::Literal(value) => {
                types.as_symbol(value).is_some_and(|it| types.text(it) == "precompile")
            }
            _ => false,
        };
        let is_syntax = |ty: Ty| {
            let items = types.as_data(types.unwrap(ty)).and_then(|it| it.1.first().copied());
            [ty].into_iter().chain(items).any(|it| type_name(types, it) == Some(expr))
        };
        name.starts_with('@')
            || name == "__init__"
            || frame.arguments.iter().any(|it| is_syntax(it.ty()))
            || frame.code.body.statements.iter().flat_map(|it| it.op.operands()).any(names_syntax)
    };
    context.calls.cache::<AtLoad>().0.get(context.frame_id(), work)
}
