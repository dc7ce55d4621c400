//! Whether a change keeps the meaning, as far as one frame's code can show it.

use crate::diagnostics::iteration::makes_array;
use crate::diagnostics::point::Point;
use crate::diagnostics::uses::{self, Use};
use crate::ir::{Op, Operand, Slot};
use crate::types::{Ty, TypeName};

/// How many statements may lie between a slice and its last use.
const LONGEST_LIFE: usize = 500;
/// Through how many views and broadcasts an array is followed.
const DEEPEST_WRAPPER: usize = 16;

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
    last < made.at + LONGEST_LIFE
        && all.iter().all(|&it| only_reads(it) && it.0.at > made.at)
        && !(made.at + 1..=last).any(|at| may_write(made.context.at(at)))
}

/// Whether a statement may write into an array that it did not make.
pub fn may_write(point: Point) -> bool {
    matches!(point.statement().op, Op::Call(_) | Op::Foreign(_))
        && point.inferred().is_some_and(|it| !it.effects.effect_free.holds())
        && point.library_function().map_or_else(|| has_effects(point), |name| name.ends_with('!'))
}

fn has_effects(Point { context, at }: Point) -> bool {
    let tree = context.calls.tree;
    tree.optimizations.repeats(&tree.analysis, context.frame_id()).has_effects(at)
}

/// The one use of a value that no variable holds.
pub fn sole_use(made: Point<'_>) -> Option<Use<'_>> {
    let all = uses::of_value(made).filter(|_| uses::variable(made).is_none())?;
    (all.len() == 1).then(|| all[0])
}

/// Whether a `setindex!` is into an array of plain data, which cannot come to hold another array.
pub fn copies_elements(store: Point) -> bool {
    let (types, array) = (store.types(), store.operands().get(1));
    let params = array.and_then(|it| types.params_as(it.ty(), TypeName::ABSTRACT_ARRAY));
    params.is_some_and(|it| types.is_bits(it[0]))
}

/// What else may come to hold an array, from the least to the surest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    None,
    Returned,
    /// It is given to this function, which may keep it.
    Passed(String),
    Kept,
}

/// For a statement's value, and whatever else its variable holds.
pub fn hold_on(made: Point) -> Hold {
    match uses::variable(made).filter(|&it| made.context.variable_name(it).is_some()) {
        Some(slot) => hold_on_variable(made, slot),
        None => hold_within(made, DEEPEST_WRAPPER),
    }
}

fn hold_within(made: Point, levels: usize) -> Hold {
    let Some(all) = uses::of_value(made).filter(|_| levels > 0) else { return Hold::Kept };
    all.into_iter().map(|it| hold(it, levels - 1)).max().unwrap_or(Hold::None)
}

/// For the array in a variable that `point` assigns.
pub fn hold_on_variable(point: Point, slot: Slot) -> Hold {
    let Some(all) = uses::of_variable(point.context, slot) else { return Hold::Kept };
    // A `for` goes on through the array that it started with.
    let steps = || all.iter().filter(|it| it.0.function_name() == "iterate").map(|it| it.0.at);
    let is_iterated = steps().any(|at| at < point.at) && steps().any(|at| at > point.at);
    let of_use = |&(user, index): &Use| match user.written(index) == Some(Operand::Slot(slot)) {
        true if !is_iterated => hold((user, index), DEEPEST_WRAPPER),
        _ => Hold::Kept,
    };
    all.iter().map(of_use).max().unwrap_or(Hold::None)
}

fn hold((user, index): Use, levels: usize) -> Hold {
    let (types, result) = (user.types(), user.result().ty());
    let passed = || Hold::Passed(user.function_name());
    // What wraps the array, or gives it back, holds it for as long as that value is used.
    let through = || match uses::variable(user).and_then(|it| user.context.variable_name(it)) {
        Some(_) => Hold::Kept,
        None => hold_within(user, levels),
    };
    let is_constructor = user.function().is_some_and(|it| types.type_parameter(it).is_some());
    match (&user.statement().op, user.library_function().as_deref()) {
        (Op::Return(_), _) => Hold::Returned,
        (_, Some("tuple"))
            if sole_use(user).is_some_and(|it| matches!(it.0.statement().op, Op::Return(_))) =>
        {
            Hold::Returned
        }
        (_, Some("tuple" | "vect")) => Hold::Kept,
        (_, Some("broadcasted" | "view" | "dotview" | "maybeview" | "Generator")) => through(),
        (_, Some("setindex!")) if copies_elements(user) => Hold::None,
        (_, Some("getindex")) if index == 1 && copies_elements(user) => Hold::None,
        (_, Some("materialize!" | "fill!" | "copyto!" | "mul!")) if index == 1 => through(),
        (_, Some("rand!" | "randn!")) => through(),
        _ if only_reads((user, index)) => Hold::None,
        (_, Some(name)) if name.ends_with('!') || name.starts_with(['=', '!']) => Hold::Kept,
        (Op::Call(_), _) if is_constructor => Hold::Kept,
        (Op::Call(_), None) if types.is_bits(result) && !has_effects(user) => Hold::None,
        (Op::Call(_), _) => passed(),
        _ => Hold::Kept,
    }
}

/// Whether a variable only ever holds arrays that this frame made.
pub fn is_made_here(point: Point, slot: Slot) -> bool {
    let is_made = |it: Point| match it.statement().op {
        Op::Read(_) => it.producer(0).is_some_and(makes_array),
        _ => makes_array(it),
    };
    slot.index() >= point.context.frame().code.body.argument_count
        && uses::assignments(point.context, slot).is_some_and(|all| all.into_iter().all(is_made))
}
