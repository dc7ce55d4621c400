//! What a frame does with a value, as far as advice needs to know that it keeps the meaning.

use crate::diagnostics::point::Point;
use crate::ir::{Op, Operand, Slot};
use crate::types::{Ty, TypeName};

/// A use of a value: the statement, and which of its operands.
pub type Use<'a> = (Point<'a>, usize);

/// Every use of a statement's value, seen through copies and the variables that it is given to.
pub fn uses(made: Point<'_>) -> Vec<Use<'_>> {
    uses_of(
        made,
        [Operand::Ssa(made.at as u32)]
            .into_iter()
            .chain(variable(made).map(Operand::Slot))
            .collect(),
    )
}

/// Every use of a variable, in any part of the frame.
pub fn uses_of_variable(point: Point<'_>, slot: Slot) -> Vec<Use<'_>> {
    uses_of(point, vec![Operand::Slot(slot)])
}

fn uses_of(point: Point<'_>, mut names: Vec<Operand>) -> Vec<Use<'_>> {
    loop {
        let (known, mut found) = (names.len(), Vec::new());
        for (user, _) in point.context.reached() {
            let statement = user.statement();
            for (index, operand) in statement.op.operands().iter().enumerate() {
                if !names.contains(operand) {
                    continue;
                } else if !matches!(statement.op, Op::Read(_)) {
                    found.push((user, index));
                    continue;
                }
                let copies = [Operand::Ssa(user.at as u32)]
                    .into_iter()
                    .chain(statement.assigns.map(Operand::Slot));
                copies.for_each(|copy| names.extend((!names.contains(&copy)).then_some(copy)));
            }
        }
        if names.len() == known {
            return found;
        }
    }
}

/// The variable that a statement's value is given to, at once or by the next statement.
pub fn variable(made: Point) -> Option<Slot> {
    let next = made.context.frame().code.body.statements.get(made.at + 1);
    let copy = next.filter(|it| it.op == Op::Read(Operand::Ssa(made.at as u32)));
    made.statement().assigns.or_else(|| copy?.assigns)
}

/// The name of the library function that a statement calls.
pub fn library_function(point: Point) -> Option<String> {
    let is_call = matches!(point.statement().op, Op::Call(_));
    let function = point.function().filter(|&ty| is_call && !point.context.owns_type(ty));
    function.map(|_| point.function_name())
}

/// Whether a use only reads the value, and keeps no hold on it.
pub fn only_reads((user, index): Use) -> bool {
    let (types, result) = (user.types(), user.result().ty());
    let Some(function) = library_function(user) else { return false };
    let is_plain = types.members(&result).iter().all(|&it| types.is_bits(it));
    match &*function {
        "broadcasted" => uses(user).into_iter().all(only_reads),
        "materialize!" | "copyto!" | "append!" | "mul!" => index >= 2,
        "materialize" | "+" | "-" | "*" | "/" | "copy" | "vcat" | "hcat" => true,
        "===" | "!==" | "objectid" | "pointer" | "isa" => false,
        name => is_plain && !name.ends_with('!'),
    }
}

pub fn is_array(point: Point, ty: Ty) -> bool {
    let types = point.types();
    ty != Ty::BOTTOM && types.subtype(ty, types.wrapper(TypeName::ABSTRACT_ARRAY))
}

/// Whether any statement of the frame may write into an array.
pub fn may_mutate_after(made: Point, last: usize) -> bool {
    let between = made.context.reached().filter(|(it, _)| (made.at + 1..last).contains(&it.at));
    between.into_iter().any(|(point, inferred)| {
        matches!(point.statement().op, Op::Call(_) | Op::Foreign(_))
            && !inferred.effects.effect_free.holds()
            && library_function(point).is_none_or(|name| name.ends_with('!'))
    })
}
