//! Follows the flow of an unstable value backwards, and offers the kinds each place where it may
//! have lost its type.
//!
//! The search is depth first: through variables to the assignments that reach them, down into
//! what callees return, and up from an argument to the operand of the call that was actually made.
//! The first root that the user can change ends it.

use std::ops::Range;

use super::contexts::{Context, type_name};
use super::field::field_index;
use super::kind::Candidate;
use super::point::{Point, builtin};
use super::reaching::reaching;
use super::trace::{Definition, Trace};
use super::tracer::{Part, Search};
use crate::infer::{Inferred, Passing};
use crate::ir::{Builtin, Op, Operand, Slot};
use crate::lattice::Elem;
use crate::listing::Stability;
use crate::types::{Module, Sym, TypeName};

/// Follows whatever a statement makes its value from.
pub fn inputs<'a>(search: &mut Search<'_, 'a>, point: Point<'a>, part: Part) -> Option<Trace<'a>> {
    let inferred = point.inferred()?;
    match (&point.statement().op, builtin(inferred)) {
        (Op::Read(_) | Op::Return(_), _) => operand(search, point, 0, part),
        (Op::New(_), _) => construction(search, point, part, 0..1),
        (Op::SplatNew(_), _) => operand(search, point, 0, None),
        (Op::Foreign(_), _) => search.root(Candidate::DeadEnd(point)),
        (Op::Call(_), Some(builtin)) => builtin_call(search, point, builtin, part),
        (Op::Call(_), None) => call(search, point, inferred, part),
        _ => search.remarked(point).or_else(|| search.root(Candidate::DeadEnd(point))),
    }
}

pub fn operand<'a>(
    search: &mut Search<'_, 'a>,
    point: Point<'a>,
    index: usize,
    part: Part,
) -> Option<Trace<'a>> {
    let (context, arguments) = (point.context, &point.context.frame().arguments);
    match point.statement().op.operands()[index] {
        Operand::Ssa(at) => search.value(context.at(at as usize), part),
        Operand::Slot(slot) => {
            let reaching = reaching(point, slot);
            let passed = || (Definition::Argument(context, slot), arguments[slot.index()]);
            let assigned = reaching.assignments.iter();
            let assigned = assigned.map(|&at| (Definition::Statement(at), at.result()));
            let inputs = reaching.is_argument.then(passed).into_iter().chain(assigned);
            merge(search, point, Some(slot), point.operands()[index], inputs.collect(), part)
        }
        Operand::Global(module, name) => global(search, point, module, name),
        Operand::StaticParam(_) => {
            let suspects = search.suspects(point, (0..).map(Slot).zip(arguments.iter().copied()));
            search.best(suspects, |search, slot| argument(search, context, slot, None))
        }
        Operand::Literal(_) | Operand::BoundsCheck => None,
    }
}

fn global<'a>(
    search: &mut Search<'_, 'a>,
    point: Point<'a>,
    module: Module,
    name: Sym,
) -> Option<Trace<'a>> {
    (search.root(Candidate::Global(point, module, name)))
        .or_else(|| search.remarked(point))
        .or_else(|| search.root(Candidate::DeadEnd(point)))
}

/// An input as unstable as the whole explains it. If there is none, the merge itself does.
fn merge<'a>(
    search: &mut Search<'_, 'a>,
    point: Point<'a>,
    variable: Option<Slot>,
    whole: Elem,
    mut inputs: Vec<(Definition<'a>, Elem)>,
    part: Part,
) -> Option<Trace<'a>> {
    inputs.retain(|input| !input.1.is_bottom());
    let is_mixed = inputs.iter().any(|input| input.1.ty() != inputs[0].1.ty());
    let least = point.stability(whole).max(Stability::SmallUnion);
    let explains = |input: &&(_, Elem)| !is_mixed || point.stability(input.1) >= least;
    let unstable: Vec<_> = inputs.iter().filter(explains).collect();
    let followed = search.best(&unstable, |search, input| match input.0 {
        Definition::Statement(point) => search.value(point, part),
        Definition::Argument(context, slot) => argument(search, context, slot, part),
    });
    let is_circular = !unstable.is_empty();
    let candidate = Candidate::Merge { point, variable, inputs: &inputs, is_circular };
    search.or(followed, |search| is_mixed.then(|| search.root(candidate))?)
}

fn argument<'a>(
    search: &mut Search<'_, 'a>,
    context: Context<'a>,
    slot: Slot,
    part: Part,
) -> Option<Trace<'a>> {
    let (tracer, step) = (search.tracer, Definition::Argument(context, slot));
    let declared = |search: &mut Search<'_, 'a>| {
        Some(tracer.extend(search.root(Candidate::Argument(context, slot))?, step))
    };
    let caller = context.caller().filter(|_| context.exact_argument(slot).is_none());
    let Some((call, passing)) = caller else { return declared(search) };
    let (body, operands) = (&context.frame().code.body, call.operands());
    let is_rest = body.is_vararg && slot.index() + 1 == body.argument_count;
    let first = match (passing, slot.index()) {
        (Passing::InOrder, position) => position,
        (Passing::Invoked, 0) => 1,
        (Passing::Invoked, position) => position + 2,
        (Passing::Splatted, 0) => 2,
        (Passing::Splatted, _) => 3,
        (Passing::Unknown, _) => 0,
    };
    let is_in_order = matches!(passing, Passing::InOrder | Passing::Invoked);
    let (among, part) = match (is_in_order, is_rest, part) {
        (true, false, _) => (first..first + 1, part),
        (true, true, Some(item)) => (first + item..first + item + 1, None),
        _ => (first..operands.len(), None),
    };
    let suspects = search.suspects(call, among.filter_map(|at| Some((at, *operands.get(at)?))));
    let trace = if suspects.is_empty() {
        match search.remarked(call).or_else(|| search.splat(call)) {
            Some(trace) => trace,
            None => return declared(search),
        }
    } else {
        search.best(suspects, |search, index| operand(search, call, index, part))?
    };
    Some(tracer.extend(tracer.extend(trace, Definition::Statement(call)), step))
}

fn call<'a>(
    search: &mut Search<'_, 'a>,
    point: Point<'a>,
    inferred: Inferred<'a>,
    part: Part,
) -> Option<Trace<'a>> {
    if let Some(trace) = search.remarked(point) {
        return Some(trace);
    }
    let all = 0..inferred.operands.len();
    let worst = inferred.operands.iter().map(|&elem| point.stability(elem)).max()?;
    let has_unstable_operand = worst == Stability::Unstable;
    // A library is not to blame for an abstract argument, so the argument is followed. A call that
    // takes a tuple apart is entered, to learn which part is meant.
    let is_tuple = |elem: &Elem| type_name(point.types(), elem.ty()) == Some(TypeName::TUPLE);
    let unpacks = part.is_some() && inferred.operands.iter().any(is_tuple);
    if has_unstable_operand && !unpacks && !point.callees().any(Context::is_own) {
        return search.operands(point, all);
    }
    let mut callees = inferred.callees();
    callees.retain(|it| point.stability(it.target.result) >= point.stability(inferred.result));
    let is_explained = callees.iter().any(|callee| callee.frame().is_some());
    let inside = search.best(callees, |search, callee| {
        let is_recursive = point.outwards().any(|it| Some(it.context.frame_id()) == callee.frame());
        returned(search, point.context.enter(point.at, callee).filter(|_| !is_recursive)?, part)
    });
    if is_explained && (inside.is_some() || !has_unstable_operand) {
        return inside;
    }
    let passed = search.operands(point, all);
    search.or(passed, |search| {
        let splat = search.splat(point);
        splat.or_else(|| (!worst.is_warned_of()).then(|| search.root(Candidate::DeadEnd(point)))?)
    })
}

fn returned<'a>(
    search: &mut Search<'_, 'a>,
    context: Context<'a>,
    part: Part,
) -> Option<Trace<'a>> {
    let returns = context.returns();
    let inputs = returns.iter().map(|&exit| (Definition::Statement(exit), exit.operands()[0]));
    merge(search, *returns.last()?, None, context.frame().result, inputs.collect(), part)
}

fn builtin_call<'a>(
    search: &mut Search<'_, 'a>,
    point: Point<'a>,
    builtin: Builtin,
    part: Part,
) -> Option<Trace<'a>> {
    if let Some((module, name)) = point.global_read() {
        return global(search, point, module, name);
    }
    let all = 1..point.operands().len();
    let is_stable = |&elem: &Elem| point.is_stable(elem);
    match (builtin, &point.operands()[1..]) {
        (Builtin::GetField, &[object, key, ..]) if !is_stable(&object) => {
            operand(search, point, 1, field_index(point.types(), object.ty(), key))
        }
        (Builtin::Tuple, _) => construction(search, point, part, all),
        (Builtin::TypeAssert, [value, _]) if !is_stable(value) => operand(search, point, 1, part),
        (Builtin::IfElse, &[_, yes, no]) if is_stable(&yes) && is_stable(&no) => {
            let inputs = &[yes, no].map(|arm| (Definition::Statement(point), arm));
            search.root(Candidate::Merge { point, variable: None, inputs, is_circular: false })
        }
        (Builtin::GetField, [_, _, ..])
        | (Builtin::InvokeLatest | Builtin::InvokeInWorld | Builtin::CompilerBarrier, _) => {
            search.root(Candidate::DeadEnd(point))
        }
        (_, given) if given.iter().all(is_stable) => search.root(Candidate::DeadEnd(point)),
        _ => search.operands(point, all),
    }
}

/// Follows the operand that becomes the part in question, if that one is unstable.
fn construction<'a>(
    search: &mut Search<'_, 'a>,
    point: Point<'a>,
    part: Part,
    otherwise: Range<usize>,
) -> Option<Trace<'a>> {
    let is_suspect =
        |&index: &usize| point.operands().get(index).is_some_and(|&elem| !point.is_stable(elem));
    match part.map(|part| part + 1).filter(is_suspect) {
        Some(index) => operand(search, point, index, None),
        None => search.operands(point, otherwise),
    }
}
