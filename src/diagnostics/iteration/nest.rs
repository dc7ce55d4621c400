//! A frame's loops, with what changes from one turn of each to the next.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::shape::{Form, Loop, loops};
use super::terms::{Atom, Sum, is_base, origin};
use crate::diagnostics::contexts::Context;
use crate::diagnostics::point::Point;
use crate::ir::{Op, Operand, Slot};

/// A loop is named by its index.
pub struct Nest<'a> {
    pub loops: Vec<Loop<'a>>,
    counters: Vec<Vec<Atom>>,
    moving: Vec<OnceCell<FxHashSet<Atom>>>,
}

/// How an index changes from one turn of a loop to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    None,
    /// It rises by one.
    Unit,
    /// By some other fixed amount.
    Even,
    Irregular,
}

impl<'a> Nest<'a> {
    pub fn of(context: Context<'a>) -> Self {
        let loops = loops(context);
        let counters = loops.iter().map(counters).collect();
        Self { moving: loops.iter().map(|_| OnceCell::new()).collect(), counters, loops }
    }

    /// The loops around one, the nearest first.
    pub fn around(&self, inner: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.loops[inner].parent, |&it| self.loops[it].parent)
    }

    /// Whether a value can change with a loop, while the counters of all others stand still.
    pub fn moves(&self, atom: Atom, with: usize) -> bool {
        self.moving[with].get_or_init(|| self.find_moving(with)).contains(&atom)
    }

    pub fn step(&self, index: &Sum, with: usize) -> Step {
        let mut moving = index.terms.iter().filter(|term| self.moves(*term.0, with));
        match (moving.next(), moving.next()) {
            (None, _) => Step::None,
            (Some((atom, &times)), None) if self.counters[with].contains(atom) => {
                if times == 1 && self.counts_up(with) { Step::Unit } else { Step::Even }
            }
            _ => Step::Irregular,
        }
    }

    /// Whether a loop's item rises by one on each turn.
    pub fn counts_up(&self, one: usize) -> bool {
        let (types, iterable) = (self.loops[one].context.types(), self.loops[one].iterable());
        iterable.is_some_and(|it| is_base(types, it.ty(), "AbstractUnitRange"))
    }

    /// How many turns a loop takes, if its code says so.
    pub fn turns(&self, one: usize) -> Option<i64> {
        let (types, iterable) = (self.loops[one].context.types(), self.loops[one].iterable()?);
        if let Some(parts) = types.tuple_parts(iterable.ty()) {
            return parts.repeated.is_none().then_some(parts.leading.len() as i64);
        }
        let lattice = &self.loops[one].start().analysis().lattice;
        let bounds = lattice.known_fields(iterable).filter(|_| self.counts_up(one))?;
        let bounds: Option<Vec<_>> = bounds.iter().map(|it| types.as_int(it.constant()?)).collect();
        match bounds?[..] {
            [last] => Some(last),
            [first, last] => last.checked_sub(first)?.checked_add(1),
            _ => None,
        }
    }

    /// The name of a loop's variable, or of the counter that the user keeps.
    pub fn name(&self, one: usize) -> Option<&'a str> {
        let own = &self.loops[one];
        own.variable().or_else(|| match self.counters[one].first()? {
            &Atom::Variable(slot) => own.context.variable_name(slot),
            _ => None,
        })
    }

    /// One pass is enough, since a value's origin comes before its use or is a variable.
    fn find_moving(&self, with: usize) -> FxHashSet<Atom> {
        let own = &self.loops[with];
        let inner = (with + 1..self.loops.len()).filter(|&it| self.around(it).any(|it| it == with));
        let still: FxHashSet<_> = inner
            .flat_map(|it| {
                let item = self.loops[it].item.map(|item| Atom::Made(item.at));
                self.counters[it].iter().copied().chain(item)
            })
            .collect();
        let assigned = own.points(own.turn.clone()).filter_map(|it| it.statement().assigns);
        let mut moving: FxHashSet<_> =
            assigned.map(Atom::Variable).filter(|it| !still.contains(it)).collect();
        for point in own.points(own.turn.clone()) {
            let mut operands = 0..point.statement().op.operands().len();
            let may_change = point.result().constant().is_none()
                && !still.contains(&Atom::Made(point.at))
                && (has_effects(point) || operands.any(|it| moving.contains(&origin(point, it))));
            moving.extend(may_change.then_some(Atom::Made(point.at)));
        }
        moving
    }
}

/// Whether a statement may do more than work out a value or throw.
pub fn has_effects(point: Point) -> bool {
    let is_call = matches!(point.statement().op, Op::Call(_) | Op::Foreign(_) | Op::Unmodelled(..));
    let Some(inferred) = point.inferred().filter(|_| is_call) else { return false };
    let is_pure =
        |callee: Context| point.context.calls.tree.effects(callee.frame_id()).effect_free.holds();
    let mut callees = point.callees().peekable();
    !(inferred.effects.effect_free.holds()
        || inferred.result.is_bottom()
        || (callees.peek().is_some() && callees.all(is_pure)))
}

/// The values that move by a fixed amount on each turn: the item of a range, or a variable that a
/// `while` only adds a constant to.
fn counters(one: &Loop) -> Vec<Atom> {
    if one.form != Form::While {
        let types = one.context.types();
        let is_range = one.iterable().is_some_and(|it| is_base(types, it.ty(), "AbstractRange"));
        return Vec::from_iter(one.item.filter(|_| is_range).map(|item| Atom::Made(item.at)));
    }
    let is_counter = |&slot: &Slot| {
        let adds_constant = |point: Point| {
            let call = match point.statement().op {
                Op::Read(Operand::Ssa(at)) => point.context.at(at as usize),
                _ => point,
            };
            Sum::of_result(call).is_some_and(|it| it.terms == Sum::atom(Atom::Variable(slot)).terms)
        };
        let points = one.points(one.turn.clone());
        points.filter(|it| it.statement().assigns == Some(slot)).all(adds_constant)
    };
    one.carried().into_iter().filter(is_counter).map(Atom::Variable).collect()
}
