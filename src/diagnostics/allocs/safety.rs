//! Whether a change keeps the meaning, as far as one frame's code can show it.

use crate::diagnostics::point::Point;
use crate::diagnostics::uses::{self, Use};
use crate::ir::{Op, Operand, Slot};
use crate::types::{Ty, TypeName};

/// How many statements may lie between a slice and its last use.
const LONGEST_LIFE: usize = 500;

pub fn is_array(point: Point, ty: Ty) -> bool {
    let types = point.types();
    ty != Ty::BOTTOM && types.subtype(ty, types.wrapper(TypeName::ABSTRACT_ARRAY))
}

/// Whether every use of a statement's value only reads it, and keeps no hold on it.
pub fn is_only_read(made: Point) -> bool {
    uses::of_value(made).is_some_and(|all| all.into_iter().all(only_reads))
}

fn only_reads((user, index): Use) -> bool {
    let (types, result) = (user.types(), user.result().ty());
    let Some(function) = user.library_function() else { return false };
    let is_plain = types.members(&result).iter().all(|&it| types.is_bits(it));
    match &*function {
        "broadcasted" => uses::variable(user).is_none() && is_only_read(user),
        "materialize!" | "copyto!" | "append!" | "mul!" => index >= 2,
        // With one argument, `+` and `*` give that very array.
        "+" | "-" | "*" | "/" => user.operands().len() > 2,
        "materialize" | "copy" | "vcat" | "hcat" => true,
        "===" | "!==" | "objectid" | "pointer" | "isa" => false,
        name => is_plain && !name.ends_with('!'),
    }
}

/// Whether a value is only read, and nothing writes into any array before its last use. A loop that
/// starts after it may run its later statements before an earlier use, so those count too.
pub fn is_read_before_any_write(made: Point) -> bool {
    let Some(all) = uses::of_value(made) else { return false };
    let last = all.iter().map(|(user, _)| user.at).max().unwrap_or(made.at);
    let end = made.context.frame().statements.len();
    let is_deeper = |&at: &usize| made.context.at(at).loop_depth() > made.loop_depth();
    let last = (last..end).take(LONGEST_LIFE).take_while(is_deeper).last().unwrap_or(last);
    let may_write = |at: usize| {
        let point = made.context.at(at);
        matches!(point.statement().op, Op::Call(_) | Op::Foreign(_))
            && point.inferred().is_some_and(|it| !it.effects.effect_free.holds())
            && point.library_function().is_none_or(|name| name.ends_with('!'))
    };
    last < made.at + LONGEST_LIFE
        && all.iter().all(|&it| only_reads(it) && it.0.at > made.at)
        && !(made.at + 1..=last).any(may_write)
}

/// Whether nothing else comes to hold a variable's array while the frame runs.
pub fn is_unshared(point: Point, slot: Slot) -> bool {
    let is_harmless = |it: &Use| {
        let is_copied = it.0.written(it.1) != Some(Operand::Slot(slot));
        !is_copied && (only_reads(*it) || matches!(it.0.statement().op, Op::Return(_)))
    };
    uses::of_variable(point.context, slot).is_some_and(|all| all.iter().all(is_harmless))
}

/// Whether a variable only ever holds arrays that this frame made.
pub fn is_made_here(point: Point, slot: Slot) -> bool {
    const MAKERS: &[&str] = &[
        "zeros",
        "ones",
        "fill",
        "copy",
        "similar",
        "zero",
        "collect",
        "vect",
        "vcat",
        "materialize",
    ];
    let is_made = |it: Point| {
        let it = if matches!(it.statement().op, Op::Read(_)) {
            it.producer(0).unwrap_or(it)
        } else {
            it
        };
        it.library_function().is_some_and(|name| match &*name {
            "getindex" => it.types().type_parameter(it.operands()[1].ty()).is_some(),
            "+" | "-" | "*" | "/" => it.operands().len() > 2,
            name => MAKERS.contains(&name),
        })
    };
    slot.index() >= point.context.frame().code.body.argument_count
        && uses::assignments(point.context, slot).is_some_and(|all| all.into_iter().all(is_made))
}
