//! An innermost loop that runs across an array's columns, where another order would not.

use super::access::{Access, Layout, accesses};
use super::nest::{Nest, Step};
use super::terms::{Atom, Sum, origin};
use crate::diagnostics::point::Point;
use crate::infer::Passing;

/// A loop of no more turns reads so few columns that all of them stay in the cache.
const FEW_COLUMNS: i64 = 8;

pub struct Strided<'a> {
    pub access: Access<'a>,
    pub row: Row<'a>,
}

/// What moves the first index.
pub enum Row<'a> {
    /// The loops from the one that does to the innermost, and the same loops in their best order.
    Loop { band: Vec<usize>, best: Vec<usize> },
    /// A loop of the caller, around this call.
    Caller(Point<'a>),
}

/// The accesses of a loop that would run down a column in another order, where none would suffer.
pub fn strided<'a>(nest: &Nest<'a>, inner: usize) -> Vec<Strided<'a>> {
    let one = &nest.loops[inner];
    if !one.is_innermost || nest.turns(inner).is_some_and(|turns| turns <= FEW_COLUMNS) {
        return Vec::new();
    }
    let all = accesses(one);
    let found = |access: Access<'a>| {
        let is_across = access.layout == Layout::Columns && runs_across(nest, &access, inner);
        let first = access.indices.first().filter(|_| is_across)?;
        let row = match nest.around(inner).find(|&it| nest.step(first, it) != Step::None) {
            Some(outer) => by_loop(nest, &access, &all, outer, inner)?,
            None => by_caller(nest, &access, &all, inner)?,
        };
        Some(Strided { access, row })
    };
    accesses(one).into_iter().filter_map(found).collect()
}

/// Whether each turn of a loop would take an access to another column, if that were the innermost.
fn runs_across(nest: &Nest, access: &Access, with: usize) -> bool {
    let mut moves: Vec<_> =
        access.indices.iter().map(|it| nest.step(it, with) != Step::None).collect();
    if access.layout == Layout::Rows {
        moves.reverse();
    }
    match moves[..] {
        [] | [_] => false,
        _ if access.layout == Layout::Unknown => moves.contains(&true),
        [first, ..] => !first && moves.contains(&true),
    }
}

fn by_loop<'a>(
    nest: &Nest,
    access: &Access,
    all: &[Access],
    outer: usize,
    inner: usize,
) -> Option<Row<'a>> {
    let would_suffer = |other: &Access| {
        // Each turn would go to another array, as with a vector of rows.
        let changes_array = nest.moves(origin(other.point, 1), outer);
        changes_array || runs_across(nest, other, outer)
    };
    let (first, others) = access.indices.split_first()?;
    let runs_down = matches!(nest.step(first, outer), Step::Unit | Step::Even)
        && others.iter().all(|it| nest.step(it, outer) == Step::None);
    (runs_down && !all.iter().any(would_suffer)).then_some(())?;
    let mut band: Vec<_> = nest.around(inner).take_while(|&it| it >= outer).collect();
    band.reverse();
    band.push(inner);
    let dimension = |&one: &usize| {
        let moved = access.indices.iter().position(|it| nest.step(it, one) != Step::None);
        std::cmp::Reverse(moved.unwrap_or(usize::MAX))
    };
    let mut best = band.clone();
    best.sort_by_key(dimension);
    Some(Row::Loop { band, best })
}

/// For a function that works on one row, and is called for each row in turn.
fn by_caller<'a>(
    nest: &Nest<'a>,
    access: &Access<'a>,
    all: &[Access],
    inner: usize,
) -> Option<Row<'a>> {
    let (call, Passing::InOrder) = access.point.context.caller()? else { return None };
    let frame = access.point.context.frame();
    let passed = |atom: Atom| match atom {
        Atom::Variable(slot) if slot.index() < frame.code.body.argument_count => {
            Some(slot.index()).filter(|&it| it < call.operands().len())
        }
        _ => None,
    };
    let runs_down =
        |it: &Access| it.indices.len() > 1 && nest.step(&it.indices[0], inner) != Step::None;
    (call.is_own() && !frame.code.body.is_vararg && !all.iter().any(runs_down)).then_some(())?;
    let (callers, array) = (Nest::of(call.context), passed(access.array.root)?);
    let around = callers.loops.iter().rposition(|it| it.body.contains(&call.at))?;
    let is_counted = |atom: &Atom| {
        passed(*atom).is_some_and(|it| callers.step(&Sum::of(call, it), around) == Step::Unit)
    };
    (access.indices[0].terms.keys().any(is_counted) && !callers.moves(origin(call, array), around))
        .then_some(Row::Caller(call))
}
