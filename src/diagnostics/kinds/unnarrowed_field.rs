//! A field's type is tested and the field is then read again, by when Julia has forgotten the test.
//!
//! It is a case of an abstract field, which asks here only once it is reported, since the search
//! for a test is long.

use super::prelude::*;
use crate::diagnostics::advice::is_absent;
use crate::diagnostics::contexts::Context;
use crate::diagnostics::field::Field;
use crate::ir::{Builtin, Op, Operand, Slot};
use crate::listing::Stability;
use crate::types::Ty;

/// How many negations and predicates deep a test is recognised.
const DEPTH: usize = 5;
/// How many statements back a test is looked for.
const DISTANCE: usize = 1000;

pub fn describe(read: Point, field: Field) -> Option<Cause> {
    // The advice needs a read that the user wrote, and not one inside a library's function.
    let is_written =
        read.context.owns_type(field.owner) || Field::read_at(read.nearest_own()) == Some(field);
    is_written.then_some(())?;
    let (test, types) = (earlier_test(read, field)?, read.types());
    (!leaves_abstract(test, field)).then_some(())?;
    // Of whole modules, the field is one cause wherever it is read again.
    let test = test.place();
    let is_whole = read.context.calls.is_whole();
    let identity = if is_whole { types.show_name(field.owner) } else { test.to_string() };
    let (name, ty) = (field.name(types), types.show(types.field_types(field.owner)[field.index]));
    let declared = field.declaration(read.context).map(|place| ("declared".to_owned(), place));
    let cause = Cause::new("unnarrowed-field", &name, read.nearest_own().place())
        .saying(
            format!("{name} is tested and then read again, and the new read is {ty}"),
            "Read the field once into a variable, then test and use that.",
        )
        .identified_by(identity);
    Some(cause.with_related([("tested".to_owned(), test)].into_iter().chain(declared)))
}

/// Whether the branch only rules out `nothing` or `missing`, and what is left is still abstract.
fn leaves_abstract(branch: Point, field: Field) -> bool {
    let (types, ty) = (branch.types(), field.ty(branch.types()));
    let (absent, rest): (Vec<Ty>, Vec<Ty>) =
        types.members(&ty).iter().partition(|&&it| is_absent(types, it));
    !absent.is_empty()
        && Stability::of_type(types, types.union(rest)) == Stability::Unstable
        && branch.producer(0).is_none_or(|it| it.function_name() != "isa")
}

/// An earlier branch on the field's type, in the frame of `read` or in one of its callers. Of whole
/// modules a method has many callers, so only those count that call it as a getter.
pub fn earlier_test(read: Point<'_>, field: Field) -> Option<Point<'_>> {
    let is_near = |point: &Point| {
        !read.context.calls.is_whole()
            || *point == read.nearest_own()
            || Field::read_at(*point) == Some(field)
    };
    read.outwards().filter(|point| point.is_own()).take_while(is_near).find_map(|point| {
        let objects = variables_in(point, DEPTH);
        let earlier = (0..point.at).rev().take(DISTANCE).map(|at| point.context.at(at));
        earlier.filter(|it| matches!(it.statement().op, Op::GotoIfNot(..))).find(|&branch| {
            tests(branch, field, DEPTH)
                && variables_in(branch, DEPTH).iter().any(|slot| objects.contains(slot))
        })
    })
}

/// Whether a statement's outcome depends on a test of the field's type.
fn tests(point: Point, field: Field, depth: usize) -> bool {
    let Some(deeper) = depth.checked_sub(1) else { return false };
    let sources = || (0..point.operands().len()).filter_map(|index| point.producer(index));
    if sources().any(|source| Field::read_at(source) == Some(field)) {
        return is_type_test(point);
    }
    let is_truth = |point: Point| point.result().ty() == Ty::BOOL;
    let predicates = point.callees().filter(|callee| callee.is_own() && is_truth(point));
    let inside = predicates.flat_map(Context::reached).map(|(point, _)| point);
    sources().chain(inside).any(|point| is_truth(point) && tests(point, field, deeper))
}

fn is_type_test(point: Point) -> bool {
    let Some(inferred) = point.inferred() else { return false };
    let (lattice, callees) = (&point.analysis().lattice, inferred.callees());
    let tells_type = !callees.is_empty()
        && callees.iter().map(|callee| callee.target.result).all(|result| {
            lattice.truth(result).is_some() || lattice.as_conditional(result).is_some()
        });
    tells_type
        || matches!(builtin(inferred), Some(Builtin::Isa | Builtin::Identical))
        || matches!(&*point.function_name(), "!==" | "isnothing" | "ismissing")
}

/// The variables that a statement's expression mentions.
fn variables_in(point: Point, depth: usize) -> Vec<Slot> {
    let operands = (0..point.operands().len()).filter_map(|index| point.written(index));
    let mentioned = operands.flat_map(|operand| match operand {
        Operand::Slot(slot) => vec![slot],
        Operand::Ssa(at) if depth > 0 => variables_in(point.context.at(at as usize), depth - 1),
        _ => Vec::new(),
    });
    mentioned.collect()
}
