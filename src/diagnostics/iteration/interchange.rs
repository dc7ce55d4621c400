//! Whether nested loops can run in any other order with the same result.
//!
//! They can if they hold nothing but each other, their ranges are independent, and no two turns
//! that touch the same variable or element change places. Two turns keep their order in every
//! arrangement of the loops unless one is earlier in one loop and later in another.

use std::cmp::Ordering;

use super::access::{Access, Path, accesses, field_read};
use super::nest::{Nest, Step, has_effects};
use super::reduction::Reduction;
use super::shape::{Form, Loop};
use super::terms::{is_base, made_by, makes_array, origin};
use crate::diagnostics::point::Point;
use crate::ir::{Op, Operand};
use crate::types::TypeName;

/// What would make another order give another result. A loop is named by its index.
pub enum Obstacle {
    /// The outermost is shared out by `@threads`.
    Threads,
    /// A `while`, or a loop over something that may not start again.
    Form(usize),
    /// The first loop's range depends on the second.
    Range(usize, usize),
    /// The loop has statements beside the loop inside it.
    Statements(usize),
    EarlyExit,
    Variable(String),
    Effects(String),
    /// One turn uses an element of this array that another writes.
    Element(String),
}

/// What holds only nearly, or only on a condition, when nothing is in the way.
#[derive(Default)]
pub struct Caveats<'a> {
    pub rounded: Vec<Reduction<'a>>,
    /// An array that is written, and another that must not share its memory.
    pub apart: Vec<(String, String)>,
}

/// `band` runs from the outermost loop to the innermost.
pub fn interchange<'a>(nest: &Nest<'a>, band: &[usize]) -> Result<Caveats<'a>, Obstacle> {
    check_shape(nest, band)?;
    let (inner, mut caveats) = (&nest.loops[band[band.len() - 1]], Caveats::default());
    for slot in inner.carried() {
        match Reduction::of(inner, slot) {
            Some(reduction) if reduction.is_exact() => {}
            Some(reduction) if is_number(&reduction) => caveats.rounded.push(reduction),
            _ => {
                let name = inner.context.variable_name(slot).unwrap_or("a variable");
                return Err(Obstacle::Variable(name.to_owned()));
            }
        }
    }
    let all = accesses(inner);
    let writes = || all.iter().filter(|it| it.is_write);
    for point in inner.points(inner.body.clone()).filter(|&it| Access::at(it).is_none()) {
        if has_effects(point) {
            return Err(Obstacle::Effects(point.function_name()));
        }
        if let Some(write) = writes().find(|it| may_read(point, &it.array)) {
            return Err(Obstacle::Element(write.name()));
        }
    }
    for (write, other) in writes().flat_map(|write| all.iter().map(move |other| (write, other))) {
        let is_safe = keeps_order(nest, band, write, other);
        if write.array == other.array && !is_safe {
            return Err(Obstacle::Element(write.name()));
        }
        let is_harmless = is_safe && write.is_plain() && other.is_plain();
        let pair = (write.name(), other.name());
        if may_overlap(write, other) && !is_harmless && !caveats.apart.contains(&pair) {
            caveats.apart.push(pair);
        }
    }
    Ok(caveats)
}

fn check_shape(nest: &Nest, band: &[usize]) -> Result<(), Obstacle> {
    for (depth, &index) in band.iter().enumerate() {
        let one = &nest.loops[index];
        if one.is_threaded() {
            return Err(Obstacle::Threads);
        }
        let is_array = one.iterable().is_some_and(|it| {
            one.context.types().params_as(it.ty(), TypeName::ABSTRACT_ARRAY).is_some()
        });
        let Some(source) = one.source.filter(|_| is_array && one.variable().is_some()) else {
            return Err(Obstacle::Form(index));
        };
        if let Some(&outer) = band[..depth].iter().find(|&&it| nest.moves(origin(source, 1), it)) {
            return Err(Obstacle::Range(index, outer));
        }
        if band.get(depth + 1).is_some_and(|&next| !holds_only(one, &nest.loops[next])) {
            return Err(Obstacle::Statements(index));
        }
        if one.leaves_early() {
            return Err(Obstacle::EarlyExit);
        }
    }
    Ok(())
}

/// Whether a loop does nothing but work out the range of another and run it.
fn holds_only(outer: &Loop, inner: &Loop) -> bool {
    let (context, types) = (outer.context, outer.context.types());
    let is_plumbing = |point: Point| {
        let assigned = point.statement().assigns.and_then(|it| context.variable_name(it));
        match point.statement().op {
            Op::Marker(_) | Op::Undefine(_) => true,
            // `for i in …, j in …` copies `i`, and `@inbounds` keeps the value of its loop.
            Op::Read(Operand::Slot(from)) if assigned == context.variable_name(from) => true,
            Op::Read(_) => assigned.is_none() || types.singleton(point.result().ty()).is_some(),
            Op::Call(_) => {
                let is_range = is_base(types, point.result().ty(), "AbstractRange");
                assigned.is_none() && (is_range || !has_effects(point))
            }
            _ => false,
        }
    };
    let before = outer.points(outer.body.start..inner.whole.start);
    outer.form == Form::For
        && before.chain(outer.points(inner.whole.end..outer.body.end)).all(is_plumbing)
}

fn is_number(reduction: &Reduction) -> bool {
    let types = reduction.point.types();
    let mut members = types.members(&reduction.ty).iter();
    members.all(|&it| types.is_bits(it) && types.params_as(it, TypeName::ABSTRACT_ARRAY).is_none())
}

/// Whether a call that is no plain access is handed an array, and may look at its elements.
fn may_read(point: Point, array: &Path) -> bool {
    const SHAPES: &[&str] = &["size", "length", "axes", "firstindex", "lastindex", "eltype"];
    matches!(point.statement().op, Op::Call(_) | Op::New(_))
        && field_read(point).is_none()
        && !point.library_function().is_some_and(|it| SHAPES.contains(&&*it))
        && (0..point.operands().len()).any(|it| Path::of(point, it).leads_to(array))
}

fn may_overlap(write: &Access, other: &Access) -> bool {
    let is_new = |it: &Access| made_by(it.point, 1).is_some_and(|it| makes_array(it.0));
    let are_apart = (is_new(write) && other.is_plain()) || (is_new(other) && write.is_plain());
    write.array != other.array && write.element() == other.element() && !are_apart
}

/// Whether the turns in which two accesses meet at one element run in the same order however the
/// loops are arranged.
fn keeps_order(nest: &Nest, band: &[usize], write: &Access, other: &Access) -> bool {
    // For each loop, whether the other access comes on an earlier turn or a later, if that is known.
    let mut distances: Vec<Option<Ordering>> = vec![None; band.len()];
    let is_comparable = write.indices.len() == other.indices.len();
    for (own, others) in write.indices.iter().zip(&other.indices).filter(|_| is_comparable) {
        let Some(gap) = own.clone().plus(others, -1).and_then(|it| it.as_constant()) else {
            continue;
        };
        let steps = band.iter().map(|&it| nest.step(own, it)).enumerate();
        match steps.filter(|it| it.1 != Step::None).collect::<Vec<_>>()[..] {
            [] if gap != 0 => return true,
            [(depth, Step::Unit)] => distances[depth] = Some(gap.cmp(&0)),
            [(depth, Step::Even)] if gap == 0 => distances[depth] = Some(Ordering::Equal),
            _ => {}
        }
    }
    distances.retain(|&it| it != Some(Ordering::Equal));
    distances.len() <= 1 || distances.iter().all(|&it| it.is_some() && it == distances[0])
}
