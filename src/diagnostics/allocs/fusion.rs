//! The operations on arrays in one expression that a single broadcast could do.
//!
//! Each works element by element on plain numbers, and only the next one uses its result. Dots
//! then change no element. They put the work off until every operand is known, so no operand may
//! write to an array. A broadcast copies an input that overlaps its destination.

use super::safety::{is_array, may_write, sole_use};
use crate::diagnostics::iteration::is_base;
use crate::diagnostics::point::Point;
use crate::ir::{Operand, Slot};
use crate::types::{Ty, TypeName, Types};

/// A longer expression is left alone, which keeps the search linear.
const MOST_STEPS: usize = 64;

pub struct Fusion<'a> {
    /// The last operation. It is `materialize!` if the expression fills an array already.
    pub root: Point<'a>,
    /// All of them, with what each is.
    pub steps: Vec<(Point<'a>, Step)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// An operator with no dot.
    Operator,
    Slice,
    /// A dotted call, which makes nothing yet.
    Lazy,
    /// The end of a broadcast, which makes an array.
    Broadcast,
    /// The end of one that has a destination.
    Filling,
}

impl<'a> Fusion<'a> {
    /// The one that a statement is a part of. A slice alone is none.
    pub fn of(own: Point<'a>) -> Option<Self> {
        let onward = |&(point, step): &(Point<'a>, Step)| {
            let (user, index) = sole_use(point).filter(|_| step != Step::Filling)?;
            let next = Step::of(user).filter(|&it| it != Step::Slice)?;
            (next != Step::Filling || index == 2).then_some((user, next))
        };
        let way = std::iter::successors(Some((own, Step::of(own)?)), onward).take(MOST_STEPS);
        let last = way.filter(|it| !matches!(it.1, Step::Lazy | Step::Slice)).last()?;
        let (root, mut steps, mut done) = (last.0, vec![last], 0);
        while let Some(&(point, step)) = steps.get(done) {
            let first = if step == Step::Filling { 2 } else { 1 };
            let inputs = (first..point.operands().len()).filter(|_| step != Step::Slice);
            let inputs =
                inputs.filter_map(|it| point.producer(it)).filter(|&it| sole_use(it).is_some());
            steps.extend(
                inputs
                    .filter_map(|it| Some((it, Step::of(it)?)))
                    .filter(|it| it.1 != Step::Filling),
            );
            (steps.len() < MOST_STEPS).then_some(())?;
            done += 1;
        }
        let start = steps.iter().map(|it| it.0.at).min()?;
        (!(start..root.at).any(|at| may_write(own.context.at(at)))).then_some(Self { root, steps })
    }

    pub fn has(&self, step: Step) -> bool {
        self.steps.iter().any(|it| it.1 == step)
    }

    /// How many arrays it makes.
    pub fn arrays(&self) -> usize {
        self.steps.iter().filter(|it| !matches!(it.1, Step::Lazy | Step::Filling)).count()
    }

    /// Whether it takes the whole of a variable, with the type that it gives.
    pub fn updates(&self, slot: Slot) -> bool {
        self.inputs().any(|(point, index)| {
            point.written(index) == Some(Operand::Slot(slot))
                && point.operands()[index].ty() == self.root.result().ty()
        })
    }

    /// Whether it broadcasts a function of the user's, or over an object, that may look at any array.
    pub fn is_opaque(&self) -> bool {
        self.inputs().any(|(point, index)| {
            let (types, ty) = (point.types(), point.operands()[index].ty());
            let is_data = is_array(point, ty) || is_base(types, ty, "AbstractBroadcasted");
            point.context.mentions_own(ty) || !(is_data || types.is_bits(ty))
        })
    }

    fn inputs(&self) -> impl Iterator<Item = (Point<'a>, usize)> {
        let calls = self.steps.iter().filter(|it| matches!(it.1, Step::Operator | Step::Lazy));
        calls.flat_map(|&(point, _)| (1..point.operands().len()).map(move |index| (point, index)))
    }
}

impl Step {
    fn of(point: Point) -> Option<Step> {
        let (types, function) = (point.types(), point.library_function()?);
        let arguments = point.operands().get(1..)?;
        let is_plain_array = |ty| is_array(point, ty) && !point.context.owns_type(ty);
        let arrays = arguments.iter().filter(|it| is_plain_array(it.ty())).count();
        let numbers = arguments.iter().filter(|it| is_base(types, it.ty(), "Number")).count();
        let count = arguments.len();
        let (step, fits) = match &*function {
            "broadcasted" => return Some(Step::Lazy),
            "materialize!" => return Some(Step::Filling),
            "materialize" => (Step::Broadcast, true),
            "+" => (Step::Operator, arrays == count && count > 1),
            "-" => (Step::Operator, arrays == count),
            "*" => (Step::Operator, arrays == 1 && numbers == count - 1 && count > 1),
            "/" => (
                Step::Operator,
                count == 2 && arrays == 1 && is_base(types, arguments[1].ty(), "Number"),
            ),
            "getindex" => (Step::Slice, slice_dimensions(point, 2).is_some()),
            _ => return None,
        };
        (fits && dimensions(types, point.result().ty()).is_some()).then_some(step)
    }
}

/// Of an `Array` of plain data.
pub fn dimensions(types: &Types, ty: Ty) -> Option<i64> {
    let &[element, count] = types.params_of(ty, TypeName::ARRAY)? else { return None };
    types.int_param(count).filter(|_| types.is_bits(element))
}

/// Of the part of such an array that a statement indexes, from its operand `first` on. `None`
/// unless the indices are integers, colons and ranges, which name no element twice.
pub fn slice_dimensions(point: Point, first: usize) -> Option<i64> {
    let types = point.types();
    dimensions(types, point.operands().get(1)?.ty())?;
    let extent = |ty| match ty {
        Ty::INT => Some(0),
        _ => (is_base(types, ty, "Colon") || is_base(types, ty, "OrdinalRange")).then_some(1),
    };
    point.operands().get(first..)?.iter().map(|it| extent(it.ty())).sum()
}
