//! What the source shows of the writes that keep a call in its loop.
//!
//! The optimizer must take any two old arrays of one type for the same. A reader goes by names:
//! `infections .= …` changes `sum(infections)`, and `town.S .= …` hardly changes `model.contact`.
//! Names prove nothing, so they only decide which notes are shown, and each states its condition.

use std::ops::RangeInclusive;

use super::search::repeats;
use crate::diagnostics::iteration::{Atom, Path, is_base, origin};
use crate::diagnostics::point::Point;
use crate::diagnostics::uses;
use crate::ir::{Op, Operand};
use crate::lattice::Elem;

/// From the least to the surest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Written {
    /// Only under another name, if at all.
    NotByName,
    Perhaps,
    Surely,
}

/// Whether the other statements of a loop write to what a call reads.
pub fn written(call: Point, span: &RangeInclusive<usize>) -> Written {
    let (repeats, read) =
        (repeats(call.context), Vec::from_iter(given(call).map(|it| Path::of_whole(call, it))));
    let by = |writer: Point| {
        let (targets, is_unseen) = (targets(writer), repeats.is_unseen(writer.at));
        let is_named =
            targets.iter().any(|one| read.iter().any(|it| it.leads_to(one) || one.leads_to(it)));
        let may_clash = repeats.may_clash(call.analysis(), writer.at, call.at);
        // Code of the user's can name a global that its call does not show.
        let may_share_global = match writer.library_function() {
            None => !repeats.changes_only(writer.at, 0..writer.operands().len()),
            Some(_) => {
                call.library_function().is_none()
                    && targets.iter().any(|it| matches!(it.root, Atom::Named(_)))
            }
        };
        if is_named && (may_clash || is_unseen && writer.function_name().ends_with('!')) {
            Written::Surely
        } else if (may_clash || is_unseen) && (is_named || may_share_global) {
            Written::Perhaps
        } else {
            Written::NotByName
        }
    };
    let writers = span.clone().filter(|&at| at != call.at && repeats.has_effects(at));
    writers.map(|at| by(call.context.at(at))).max().unwrap_or(Written::NotByName)
}

/// The operands of a call that can change.
fn given(call: Point<'_>) -> impl Iterator<Item = usize> {
    let is_mutable = move |&index: &usize| {
        matches!(call.statement().op, Op::Call(_))
            && !call.types().is_mutation_free(call.operands()[index].ty())
    };
    (0..call.operands().len()).filter(is_mutable)
}

/// What a statement may write to, of all that it is given.
fn targets(writer: Point) -> Vec<Path> {
    match writer.library_function().as_deref() {
        Some("setindex!" | "materialize!" | "copyto!" | "fill!" | "push!" | "append!" | "mul!")
            if writer.operands().len() > 1 =>
        {
            vec![Path::of_whole(writer, 1)]
        }
        _ => {
            let (repeats, count) = (repeats(writer.context), writer.operands().len());
            let may_change = |&index: &usize| {
                !repeats.changes_only(writer.at, (0..count).filter(|&it| it != index))
            };
            given(writer).filter(may_change).map(|it| Path::of_whole(writer, it)).collect()
        }
    }
}

/// Whether a call is made to change what it is given, even where its code is not seen.
pub fn advances(call: Point) -> bool {
    let types = call.types();
    let is_stream = |ty| is_base(types, ty, "AbstractRNG") || is_base(types, ty, "IO");
    let is_named_so = call.function_name().ends_with('!')
        || call.library_function().is_some_and(|it| it.starts_with("rand"));
    is_named_so || call.operands().iter().any(|it| is_stream(it.ty()))
}

/// Whether a call's result is an object to be filled or kept, so that each run must make its own.
pub fn is_wanted_new(call: Point) -> bool {
    let types = call.types();
    let takes = |user: Point| {
        user.function_name().ends_with('!')
            || user.function().is_some_and(|it| types.type_parameter(it).is_some())
    };
    let is_taken = || uses::of_value(call).is_none_or(|all| all.iter().any(|it| takes(it.0)));
    !types.is_mutation_free(call.result().ty()) && (is_blank(call) || is_taken())
}

/// Whether a call makes an array with no contents.
fn is_blank(call: Point) -> bool {
    let is_undef = |it: &Elem| is_base(call.types(), it.ty(), "UndefInitializer");
    call.library_function()
        .is_some_and(|it| it == "similar" || call.operands().get(1).is_some_and(is_undef))
}

/// The variables that hold a call's scratch space: arrays that are made with no contents, and that
/// nothing else uses. It is empty unless the call changes nothing else, and gives plain data.
pub fn scratch<'a>(call: Point<'a>) -> Vec<&'a str> {
    let (context, types) = (call.context, call.types());
    let blank = |index: usize| {
        let (Operand::Slot(slot), Atom::Made(at)) = (call.written(index)?, origin(call, index))
        else {
            return None;
        };
        let made = context.at(at);
        let is_private = uses::of_value(made)?.iter().all(|it| it.0 == call);
        (is_blank(made) && is_private).then_some((index, context.variable_name(slot)?))
    };
    let (operands, names): (Vec<_>, Vec<_>) = (1..call.operands().len()).filter_map(blank).unzip();
    let is_all = !operands.is_empty()
        && types.is_bits(call.result().ty())
        && repeats(context).changes_only(call.at, operands.into_iter());
    if is_all { names } else { Vec::new() }
}
