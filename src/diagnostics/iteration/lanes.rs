//! Whether LLVM could run several turns of a loop at once, if the order of its sums were free.
//!
//! That takes a loop which `@simd` accepts, whose turns are straight arithmetic once their calls
//! are inlined, and whose reads and writes go to neighbouring elements. In doubt the answer is no.

use super::access::{Access, Layout, accesses, layout};
use super::lines::written_lines;
use super::nest::{Nest, Step, has_effects};
use super::reduction::Reduction;
use super::shape::{Form, Loop};
use super::terms::{Atom, is_base, made_by, origin};
use crate::diagnostics::contexts::Context;
use crate::diagnostics::point::Point;
use crate::diagnostics::runs;
use crate::infer::{Call, FrameId};
use crate::ir::{Op, Operand, Primitive};
use crate::types::{Memo, Ty, TypeName, Value};

/// LLVM unrolls a loop of fewer turns, and it has too few to fill the lanes.
const FEWEST_TURNS: i64 = 16;
/// How many operations deep the sign of a value is followed.
const DEEPEST_SUM: usize = 3;

/// The sums and products of floats that keep a loop from being vectorized, if nothing else does.
pub fn ordered_reductions<'a>(nest: &Nest<'a>, index: usize) -> Option<Vec<Reduction<'a>>> {
    let one = &nest.loops[index];
    let is_long = nest.turns(index).is_none_or(|turns| turns >= FEWEST_TURNS);
    (one.form == Form::For && one.is_innermost && is_long && takes_simd(one)).then_some(())?;
    let all: Option<Vec<_>> = one.carried().into_iter().map(|it| Reduction::of(one, it)).collect();
    let mut all = all.filter(|all| all.iter().all(|it| it.is_float() || it.is_exact()))?;
    // Not every Julia vectorizes `max` of floats.
    all.iter().all(|it| !(it.is_float() && it.is_exact())).then_some(())?;
    all.retain(|it| it.is_float() && !it.is_fast);
    (!all.is_empty() && has_straight_turns(nest, index)).then_some(all)
}

fn takes_simd(one: &Loop) -> bool {
    let types = one.context.types();
    let can_be_indexed = |ty: Ty| {
        let element = types.params_as(ty, TypeName::ABSTRACT_ARRAY).map(|params| params[0]);
        is_base(types, ty, "OrdinalRange")
            || is_base(types, ty, "CartesianIndices")
            || (is_dense(one.start(), ty) && element.is_some_and(|it| types.is_bits(it)))
    };
    let is_named = one.item.and_then(|it| it.statement().assigns).is_some_and(|slot| {
        let name = types.text(one.context.frame().code.body.slots[slot.index()].name);
        one.variable().is_some() || name == "_"
    });
    one.iterable().is_some_and(|it| can_be_indexed(it.ty()))
        && is_named
        && !one.leaves_early()
        && !may_continue(one)
}

fn is_dense(point: Point, ty: Ty) -> bool {
    layout(point.types(), ty) == Layout::Columns && !is_base(point.types(), ty, "BitArray")
}

/// `@simd` refuses the word `continue`, which lowers to the same jump as the end of an `if`.
fn may_continue(one: &Loop) -> bool {
    let skips = |it: Point| it.statement().op == Op::Goto(one.body.end as u32);
    let has_word = |line: u32| {
        one.context.place(line).source.is_none_or(|text| {
            let code = text.split('#').next().unwrap_or_default();
            code.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == "continue")
        })
    };
    one.points(one.body.clone()).any(skips)
        && (written_lines(one.context).is_none() || one.lines().any(has_word))
}

fn has_straight_turns(nest: &Nest, index: usize) -> bool {
    let one = &nest.loops[index];
    let all = accesses(one);
    let mut others = runs::statements(one.context, true)
        .filter(|(it, _)| one.body.contains(&it.at) && Access::at(*it).is_none());
    all.iter().all(|it| fits_lanes(nest, index, it, &all)) && others.all(|it| is_straight(it.0))
}

fn fits_lanes(nest: &Nest, index: usize, access: &Access, all: &[Access]) -> bool {
    let (one, point) = (&nest.loops[index], access.point);
    let is_in_order = match &access.indices[..] {
        [first, others @ ..] => {
            matches!(nest.step(first, index), Step::None | Step::Unit)
                && (!access.is_write || nest.step(first, index) == Step::Unit)
                && others.iter().all(|it| nest.step(it, index) == Step::None)
        }
        [] => {
            let place = 2 + usize::from(access.is_write);
            let is_cartesian = |ty| is_base(point.types(), ty, "CartesianIndices");
            point.operands().len() == place + 1
                && one.iterable().is_some_and(|it| is_cartesian(it.ty()))
                && one.item.is_some_and(|item| origin(point, place) == Atom::Made(item.at))
        }
    };
    let of_same_array = || all.iter().filter(|it| it.array == access.array);
    let is_on_every_turn =
        of_same_array().any(|it| it.indices == access.indices && !one.may_skip(it.point.at));
    // LLVM moves a check out of the way only if every turn makes it, against a length that it
    // can keep in a register.
    let is_local_view = || made_by(point, 1).is_some_and(|it| it.1.ends_with("view"));
    let has_movable_check = is_on_every_turn && (access.is_plain() || is_local_view());
    is_dense(point, access.ty())
        && point.types().is_bits(access.element())
        && is_in_order
        && !nest.moves(origin(point, 1), index)
        && (point.statement().inbounds || has_movable_check)
        && (!access.is_write || of_same_array().all(|it| it.indices == access.indices))
}

#[derive(Default)]
struct StraightFrames(Memo<FrameId, bool>);

/// Whether a statement comes down to instructions that call nothing, loop nowhere and never throw.
fn is_straight(point: Point) -> bool {
    let Some(inferred) = point.inferred() else { return true };
    let (types, result) = (point.types(), inferred.result);
    let is_straight_frame = |callee: Context| {
        let work = || runs::statements(callee, true).all(|it| is_straight(it.0));
        callee.calls.cache::<StraightFrames>().0.get(callee.frame_id(), work)
    };
    !result.is_bottom()
        && match (&point.statement().op, inferred.call) {
            (&Op::Goto(to) | &Op::GotoIfNot(_, to), _) => to as usize > point.at,
            (Op::Read(Operand::Global(..)), _) => result.constant().is_some(),
            (Op::Read(_) | Op::Marker(_) | Op::Undefine(_) | Op::Return(_), _) => true,
            (Op::New(_) | Op::SplatNew(_), _) => types.is_bits(result.ty()),
            (Op::Call(_), Some(Call::Primitive(primitive))) => {
                !has_effects(point)
                    && (inferred.effects.nothrow || matches!(primitive, Primitive::Builtin(_)))
            }
            (Op::Call(_), _) if is_safe_root(point) => true,
            (Op::Call(_), Some(Call::Methods(_) | Call::Splat(_))) => {
                inferred.callees().into_iter().all(|callee| {
                    let inside = || point.context.enter(point.at, callee);
                    point.inlines(callee.target) && inside().is_some_and(is_straight_frame)
                })
            }
            _ => false,
        }
}

/// `sqrt` throws for a negative number, unless LLVM can see that it gets none.
fn is_safe_root(point: Point) -> bool {
    matches!(point.operands(), [_, it] if matches!(it.ty(), Ty::FLOAT32 | Ty::FLOAT64))
        && point.library_function().is_some_and(|it| it == "sqrt")
        && is_never_negative(point, 1, DEEPEST_SUM)
}

/// Whether an operand is a sum of squares, magnitudes and positive constants.
fn is_never_negative(point: Point, index: usize, levels: usize) -> bool {
    let (types, operand) = (point.types(), point.operands()[index]);
    if let Some(&Value::Bits { bits, .. }) = operand.constant().map(|it| types.value(it)) {
        return types.size_of(operand.ty()).is_some_and(|bytes| bits >> (8 * bytes - 1) == 0);
    }
    let is_float = matches!(operand.ty(), Ty::FLOAT32 | Ty::FLOAT64);
    let Some((call, function)) = made_by(point, index).filter(|_| is_float && levels > 0) else {
        return false;
    };
    let is_two = |ty: Ty| matches!(types.as_data(ty), Some((_, &[power])) if types.as_int(types.param_value(power)) == Some(2));
    match (&*function, call.operands()) {
        ("abs" | "abs2", [_, _]) => true,
        ("literal_pow", [_, _, _, power]) => is_two(power.ty()),
        ("*", [_, _, _]) => origin(call, 1) == origin(call, 2),
        ("+", all) => (1..all.len()).all(|it| is_never_negative(call, it, levels - 1)),
        _ => false,
    }
}
