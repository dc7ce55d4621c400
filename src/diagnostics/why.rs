//! Answers "why?" about one statement with the steps that are worth showing, down to the root.

use rustc_hash::FxHashSet;

use super::chain::{Chain, ChainLink, LinkCode};
use super::finding::Severity;
use super::kind::Symptom;
use super::kinds::unspecialized_argument::UnspecializedArgument;
use super::point::Point;
use super::survey::Widened;
use super::trace::{Definition, Rank, Trace};
use super::tracer::Tracer;
use super::{kinds, runs};
use crate::ir::{Op, Operand};
use crate::listing::Stability;
use crate::types::Ty;
use crate::world::frames;

/// What is wrong with a statement.
pub enum Problem {
    Unstable(Ty),
    Symptom(Box<dyn Symptom>),
    NeverReturns,
}

/// Explains the statement. If nothing is wrong with it, it explains the first grave problem of its
/// frame, else one in the wider code that Julia compiles for a call or for the frame, else the
/// first small union.
pub fn why(asked: Point) -> Option<Chain> {
    let (context, tracer) = (asked.context, &Tracer::new(kinds::ALL));
    let is_on_error_path = runs::error_paths(context);
    let is_grave = |point| {
        unstable_value(point).is_some_and(|(_, stability)| stability == Stability::Unstable)
            || tracer.symptom(point).is_some_and(|it| it.kind().severity < Severity::Note)
    };
    let rank = |point| (is_on_error_path(Point::id(point).at), !is_grave(point));
    let mut others: Vec<_> = context.reached().map(|(point, _)| point).collect();
    others.sort_by_cached_key(|&point| rank(point));
    let (grave, rest) = others.split_at(others.partition_point(|&it| rank(it) == (false, false)));
    let first_of = |points: &[_]| points.iter().find_map(|&point| chain(tracer, point));
    first_of(&[asked])
        .or_else(|| wide_chain(tracer, asked, Widened::run_by(asked)?))
        .or_else(|| first_of(grave))
        .or_else(|| wide_chain(tracer, asked, Widened::of(context)?))
        .or_else(|| Widened::calls_in(context).find_map(|it| wide_chain(tracer, it.0, it.1)))
        .or_else(|| first_of(rest))
}

pub fn problem<'a>(tracer: &Tracer<'a>, point: Point<'a>) -> Option<(Problem, Trace<'a>)> {
    let of_value = || {
        let (ty, _) = unstable_value(point)?;
        Some((Problem::Unstable(ty), tracer.trace(|search| search.value(point, None))?))
    };
    let of_symptom = || {
        let symptom = tracer.symptom(point)?;
        let trace = symptom.traces(tracer, point).into_iter().next()?;
        Some((Problem::Symptom(symptom), trace))
    };
    of_value().or_else(of_symptom).or_else(|| {
        Some((Problem::NeverReturns, tracer.failure_at(point, &mut FxHashSet::default())?))
    })
}

/// The value that a statement gives or returns, if it is worth explaining. The state of a `for`
/// loop is always a union, so it is left out. A box is explained where it is made or read.
fn unstable_value(point: Point) -> Option<(Ty, Stability)> {
    let statement = point.statement();
    let value = match statement.op {
        Op::Return(_) => *point.operands().first()?,
        Op::Read(_) | Op::Call(_) | Op::New(_) | Op::SplatNew(_) => point.result(),
        Op::Foreign(_) | Op::Exception | Op::Unmodelled(..) => point.result(),
        _ => return None,
    };
    let read = match statement.op {
        Op::Read(Operand::Slot(slot)) => Some(slot),
        _ => None,
    };
    let is_iteration = point.types().members(&value.ty()).contains(&Ty::NOTHING)
        && (statement.assigns.or(read)).is_some_and(|it| point.context.variable_name(it).is_none());
    let least = if is_iteration { Stability::Unstable } else { Stability::SmallUnion };
    let stability = point.stability(value);
    (stability >= least && value.ty() != Ty::BOX).then_some((value.ty(), stability))
}

fn chain<'a>(tracer: &Tracer<'a>, point: Point<'a>) -> Option<Chain> {
    let (number, (problem, trace)) = (point.at + 1, problem(tracer, point)?);
    let question = match problem {
        Problem::Unstable(ty) => format!("%{number} is {}", point.types().show(ty)),
        Problem::Symptom(symptom) => format!("%{number}: {}", symptom.message(point)),
        Problem::NeverReturns => format!("%{number} never returns"),
    };
    Some(Chain::new(point.at, question, steps(tracer, point, &trace), link, trace.cause().clone()))
}

/// From a statement that looks stable to a dynamic call of the wider code, and on to its root.
fn wide_chain<'a>(tracer: &Tracer<'a>, asked: Point<'a>, wide: Widened<'a>) -> Option<Chain> {
    let is_own_frame = wide.compiled.depth() == asked.context.depth();
    let is_asked = |it: &&Point| is_own_frame && it.context == wide.compiled && it.at == asked.at;
    let &call = wide.dynamic_calls.iter().find(is_asked).or(wide.dynamic_calls.first())?;
    let mut traces = tracer.symptom(call)?.traces(tracer, call).into_iter();
    let trace = traces.find(|it| it.root_as::<UnspecializedArgument>().is_some())?;
    let compiled = frames::call(&asked.analysis().world, &wide.compiled.frame().instance);
    let mut steps = steps(tracer, call, &trace);
    let question = if is_own_frame {
        format!("{compiled} makes dynamic calls")
    } else {
        steps.insert(0, Definition::Statement(asked));
        format!("%{} runs {compiled}", asked.at + 1)
    };
    Some(Chain::new(asked.at, question, steps, link, trace.cause().clone()))
}

fn steps<'a>(tracer: &Tracer<'a>, asked: Point<'a>, trace: &Trace<'a>) -> Vec<Definition<'a>> {
    let shown = tracer.steps(trace.path).filter(|&step| is_shown(step, asked, trace));
    let mut steps: Vec<_> = shown.collect();
    steps.dedup();
    steps
}

/// Leaves out mere copies, and the inside of libraries unless the root is there.
fn is_shown<'a>(step: Definition<'a>, asked: Point<'a>, trace: &Trace<'a>) -> bool {
    let (point, statement) = (step.point(), step.point().statement());
    let is_copy = matches!(step, Definition::Statement(_))
        && match (&statement.op, statement.assigns) {
            (_, Some(slot)) if point.context.variable_name(slot).is_some() => false,
            (Op::Read(source), _) => !matches!(source, Operand::Global(..)),
            (op, _) => matches!(op, Op::Return(_)),
        };
    let is_near = point.is_own() || point.context == asked.context;
    let is_root_in_library = trace.rank <= Rank::Foreign && !trace.root().lies_in_type();
    step == Definition::Statement(asked)
        || (point == trace.point && (is_near || is_root_in_library))
        || (is_near && !is_copy)
}

fn link(step: Definition) -> ChainLink {
    let point = step.point();
    let (context, quoter) = (point.context, point.context.quoter());
    let (code, value) = match step {
        Definition::Argument(_, slot) => {
            (LinkCode::Argument(quoter.slot(slot)), context.frame().arguments[slot.index()])
        }
        Definition::Statement(_) => {
            let (statement, expr) = (point.statement(), quoter.statement(point.at));
            let is_return = matches!(statement.op, Op::Return(_));
            let number = (!is_return && statement.assigns.is_none()).then_some(point.at + 1);
            let value = if is_return { point.operands()[0] } else { point.result() };
            (LinkCode::Statement(number, expr), value)
        }
    };
    ChainLink {
        code,
        ty: point.types().show(value.ty()),
        stability: Some(point.stability(value)),
        function: context.name(),
        place: context.place(step.line()),
        position: point.position(),
    }
}
