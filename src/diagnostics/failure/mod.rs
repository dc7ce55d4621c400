//! Tells a mistake from the other reasons for which a statement never finishes.
//!
//! Inference proves that a statement has no value. That is a mistake if it comes from a builtin,
//! from a check that lowering wrote, or from a library that refuses these arguments. A throw in the
//! user's own code is meant, and so is a call of a function that does nothing but throw. What fails
//! inside the user's own callee is judged there, and whatever is not understood is no mistake.

mod assertion;
mod keywords;
mod mistake;
mod words;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

pub use keywords::split as split_keywords;
pub use mistake::{Keyword, Mistake};
pub use words::{nearest, words};

use super::contexts::{Context, type_name};
use super::point::{Point, builtin};
use crate::infer::{Callee, FrameId, Remark};
use crate::ir::{Builtin, Code, Op, Operand};
use crate::types::{Module, Sym, Ty, Types};
use crate::world::Folded;

/// A function with one of these in its name is there to throw.
const THROWING_WORDS: [&str; 7] =
    ["throw", "err", "fail", "abort", "panic", "raise", "unreachable"];
/// How many methods of a function are searched for one that returns.
const SIBLING_METHODS: usize = 8;

/// What keeps a statement or a frame from finishing. Where several may, the last listed counts.
#[derive(Clone)]
enum End {
    Rethrow,
    /// A throw that its caller asked for, with the name of the exception if that is known.
    Throw(Option<Sym>),
    Mistake(Mistake),
    /// The user's own code, a missing method or name, an exit or an endless loop.
    Other,
}

/// By the frame, and whether it is the user's own.
#[derive(Default)]
struct Ends(RefCell<FxHashMap<(FrameId, bool), End>>);

/// The mistake that a statement makes. In a library, only a test of what is no `Bool` is one.
pub fn mistake(point: Point) -> Option<Mistake> {
    let fails = point.inferred()?.result.is_bottom();
    if !point.is_own() {
        return match fails.then(|| primitive_mistake(point))?? {
            Mistake::TypeAssert { given, asserted: Ty::BOOL } | Mistake::Condition(given) => {
                Some(Mistake::Condition(given))
            }
            _ => None,
        };
    }
    if !fails {
        let assert = assertion::always_fails(point).then_some(Mistake::Assert);
        return assert.or_else(|| mistake::divides_by_zero(point).then_some(Mistake::ZeroDivisor));
    }
    let End::Mistake(mistake) = end_at(point) else { return None };
    let is_callers = matches!(mistake, Mistake::Keyword(_))
        && keywords::is_generated(point)
        && (point.context.depth() > 0 || !fails_by_mistake(point.context));
    (!is_callers).then_some(mistake)
}

/// The mistake that a call makes if it goes to this one of its methods.
pub fn mistake_in(call: Point, callee: Callee) -> Option<Mistake> {
    match callee.target.result.is_bottom().then(|| end_in(call, callee))? {
        End::Mistake(mistake) => Some(mistake),
        _ => None,
    }
}

/// Whether the statement is the throw of an `@assert` that cannot hold.
pub fn is_failed_assert(point: Point) -> bool {
    point.inferred().and_then(builtin) == Some(Builtin::Throw)
        && assertion::branch_of(point).is_some_and(assertion::always_fails)
}

fn fails_by_mistake(context: Context) -> bool {
    context.frame().result.is_bottom() && matches!(end_of(context), End::Mistake(_))
}

fn primitive_mistake(point: Point) -> Option<Mistake> {
    has_operands(point).then(|| Mistake::of_primitive(point))?
}

fn has_operands(point: Point) -> bool {
    !point.operands().iter().any(|operand| operand.is_bottom())
}

fn stops(context: Context<'_>) -> impl Iterator<Item = Point<'_>> {
    context.reached().filter(|(_, inferred)| inferred.result.is_bottom()).map(|(point, _)| point)
}

impl End {
    /// Checks come first in a method and its work last, so of two equals the later one counts.
    fn or(self, later: End) -> End {
        let rank = |end: &End| match end {
            End::Rethrow => 0,
            End::Throw(_) => 1,
            End::Mistake(Mistake::Arguments(_)) => 2,
            End::Mistake(_) => 3,
            End::Other => 4,
        };
        if rank(&self) > rank(&later) { self } else { later }
    }
}

fn end_at(point: Point) -> End {
    let Some(inferred) = point.inferred().filter(|_| has_operands(point)) else {
        return End::Other;
    };
    if let Some(keyword) = keywords::complaint(point) {
        return End::Mistake(Mistake::Keyword(keyword));
    } else if let Some(mistake) = Mistake::of_primitive(point) {
        return End::Mistake(mistake);
    } else if inferred.remarks.contains(&Remark::NoMethod) {
        return without_method(point).map_or(End::Other, End::Mistake);
    }
    match &point.statement().op {
        Op::Foreign(foreign) => match foreign.name.map(|name| point.types().text(name)) {
            Some(name) if name.contains("rethrow") => End::Rethrow,
            _ => End::Other,
        },
        _ if builtin(inferred) == Some(Builtin::Throw) => End::Throw(thrown(point)),
        _ => {
            let failing = inferred.callees().into_iter().filter(|it| it.target.result.is_bottom());
            failing.map(|callee| end_in(point, callee)).reduce(End::or).unwrap_or(End::Other)
        }
    }
}

/// A missing method is a kind of its own, unless a keyword is to blame or nothing can be called.
fn without_method(call: Point) -> Option<Mistake> {
    let (types, function) = (call.types(), call.function()?);
    let is_data = !types.overlaps(function, Ty::FUNCTION) && !types.overlaps(function, Ty::TYPE);
    let has_no_methods = || {
        let all = call.analysis().world.matches(types.tuple(&[function, Ty::VARARG]), usize::MAX);
        all.is_ok_and(|all| all.found.is_empty())
    };
    let uncallable = (is_data && has_no_methods()).then_some(Mistake::NotCallable(function));
    uncallable.or_else(|| keywords::unsupported(call).map(Mistake::Keyword))
}

/// Before 1.12, Julia may not infer the call that makes an exception.
fn thrown(throw: Point) -> Option<Sym> {
    let types = throw.types();
    let inferred = Some(throw.operands().get(1)?.ty()).filter(|&ty| ty != Ty::ANY);
    let made = inferred.or_else(|| types.type_parameter(throw.producer(1)?.function()?));
    exception_name(types, made?)
}

fn exception_name(types: &Types, ty: Ty) -> Option<Sym> {
    type_name(types, ty).filter(|_| ty != Ty::ANY).map(|name| types.name_parts(name).name)
}

fn end_in(call: Point, callee: Callee) -> End {
    let Some(inside) = call.context.enter(call.at, callee) else { return End::Other };
    let (types, frame) = (call.types(), inside.frame());
    if frame.method.module == Module::BASE
        && let Some(owner) = frame.arguments.get(1)
        && let Some(mistake) = Mistake::of_access(call, owner.ty())
    {
        return End::Mistake(mistake);
    }
    let end = match callee.target.folded {
        _ if frame.result.is_bottom() => end_of(inside),
        Some(Folded::Threw(name)) if !user_may_throw(inside, name) => {
            End::Mistake(Mistake::Arguments(name.or(exception_name(types, frame.exception))))
        }
        _ => End::Other,
    };
    match end {
        End::Throw(name) | End::Mistake(Mistake::Arguments(name))
            if !inside.is_own() && is_written_to_throw(call) =>
        {
            End::Throw(name)
        }
        End::Throw(name) if refuses_arguments(callee, inside) => {
            End::Mistake(Mistake::Arguments(name))
        }
        end => end,
    }
}

/// Of a frame that never returns.
fn end_of(context: Context) -> End {
    let (ends, key) = (&context.calls.cache::<Ends>().0, (context.frame_id(), context.is_own()));
    if let Some(known) = ends.borrow().get(&key) {
        return known.clone();
    }
    // A recursive call ends as the others do.
    ends.borrow_mut().insert(key, End::Rethrow);
    let seen_by_caller = |stop: Point| match stop.is_own() {
        true if !keywords::is_generated(stop) => End::Other,
        true => match end_at(stop) {
            end @ End::Mistake(Mistake::Keyword(_)) => end,
            _ => End::Other,
        },
        false => end_at(stop),
    };
    let end = match stops(context).map(seen_by_caller).reduce(End::or) {
        Some(End::Throw(_)) if has_loop(context) => End::Other,
        end => end.unwrap_or(End::Other),
    };
    ends.borrow_mut().insert(key, end.clone());
    end
}

fn has_loop(context: Context) -> bool {
    let mut reached = context.reached().map(|(point, _)| point);
    reached.any(|it| it.statement().op.target().is_some_and(|target| target as usize <= it.at))
}

/// Whether the user's code at or below a frame could be what threw, on purpose or by a mistake that
/// is reported there. An `@assert` does not count: its arguments are to blame.
fn user_may_throw(context: Context, exception: Option<Sym>) -> bool {
    let explains = |stop: Point| match end_at(stop) {
        _ if assertion::branch_of(stop).is_some_and(|it| !assertion::always_fails(it)) => false,
        End::Throw(Some(name)) => exception.is_none_or(|thrown| thrown == name),
        _ => true,
    };
    let (mut pending, mut seen) = (vec![context], FxHashSet::default());
    while let Some(context) = pending.pop() {
        if context.is_own() && stops(context).any(explains) {
            return true;
        }
        let callees = context.reached().flat_map(|(point, _)| point.callees());
        pending.extend(callees.filter(|callee| seen.insert(callee.frame_id())));
    }
    false
}

/// By its name, or as the `something(nothing)` in which `@something` ends.
fn is_written_to_throw(call: Point) -> bool {
    let name = call.function_name();
    let is_spelled_out =
        || matches!(call.written(1), Some(Operand::Literal(_) | Operand::Global(..)));
    has_throwing_word(&name) || (name == "something" && is_spelled_out())
}

fn has_throwing_word(name: &str) -> bool {
    let name = name.to_lowercase();
    THROWING_WORDS.iter().any(|word| name.contains(word))
}

/// Whether a library's function that throws here returns for other arguments.
fn refuses_arguments(callee: Callee, inside: Context) -> bool {
    let (tree, types, frame) = (inside.calls.tree, inside.types(), inside.frame());
    let (world, matched) = (&tree.analysis.world, &callee.target.matched);
    let returns = |code: &Code| may_return(types, code, frame.method.name);
    let has_folded_test = || {
        inside.reached().any(|(point, inferred)| {
            matches!(point.statement().op, Op::GotoIfNot(..))
                && tree.analysis.lattice.truth(inferred.operands[0]).is_some()
        })
    };
    let sibling_returns = || {
        let nearest = world.nearest_methods(matched.signature, SIBLING_METHODS).into_iter();
        nearest.filter(|&id| id != matched.method).any(|id| {
            let written = world.method(id).filter(|method| !method.is_generated);
            written.and_then(|it| world.code(id, it.signature)).is_some_and(|code| returns(&code))
        })
    };
    callee.target.frame.is_some_and(|plain| !tree.frame(plain).result.is_bottom())
        || (has_folded_test() && returns(&frame.code))
        || sibling_returns()
}

/// Whether a path to a `return` names neither a throwing function nor the method's own.
fn may_return(types: &Types, Code { body, cfg, .. }: &Code, function: Sym) -> bool {
    let throws = |operand: &Operand| {
        matches!(*operand, Operand::Global(_, name)
            if name == function || has_throwing_word(types.text(name)))
    };
    let (mut pending, mut seen) = (vec![0], FxHashSet::default());
    while let Some(block) = pending.pop() {
        let block = &cfg.blocks[block];
        let statements = &body.statements[block.statements.clone()];
        if !statements.iter().flat_map(|statement| statement.op.operands()).any(throws) {
            if block.successors.is_empty() {
                return true;
            }
            pending.extend(block.successors.iter().filter(|&&next| seen.insert(next)));
        }
    }
    false
}
