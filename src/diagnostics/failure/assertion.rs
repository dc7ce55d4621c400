//! `@assert`, as it is lowered: branches to a `Base.throw`, and a jump over it for when all is well.

use crate::diagnostics::point::Point;
use crate::ir::{Op, Operand};
use crate::types::Module;

/// How many statements may go into building the message.
const MESSAGE_LENGTH: usize = 64;

/// The throw that a branch leads to, if it belongs to an `@assert`.
fn throw_of(branch: Point<'_>) -> Option<Point<'_>> {
    let Op::GotoIfNot(_, start) = branch.statement().op else { return None };
    let (context, start) = (branch.context, start as usize);
    let statements = &context.frame().code.body.statements;
    let end = match statements[start.checked_sub(1)?].op {
        Op::Goto(end) => end as usize,
        Op::Return(_) => statements.len(),
        _ => return None,
    };
    let is_bases = |point: Point, wanted: &str| {
        matches!(point.written(0), Some(Operand::Global(Module::BASE, name))
            if point.types().text(name) == wanted)
            && matches!(point.statement().op, Op::Call(_))
    };
    let mut message = (start..end.min(start + MESSAGE_LENGTH)).map(|at| context.at(at));
    let throw = message.find(|&point| is_bases(point, "throw"))?;
    let is_inner = |at: usize| match statements[at].op {
        Op::GotoIfNot(_, target) => target as usize > at && throw_of(context.at(at)).is_some(),
        Op::Return(_) => true,
        _ => false,
    };
    let thrown = throw.producer(1)?;
    (is_bases(thrown, "AssertionError") && !(start..throw.at).rev().any(is_inner)).then_some(throw)
}

/// A literal `false` is a throw that the author wrote.
fn is_computed(branch: Point) -> bool {
    !matches!(branch.written(0), Some(Operand::Literal(_)))
}

/// Whether the statement is the branch of an `@assert` that can never get past it.
pub fn always_fails(branch: Point) -> bool {
    let (Op::GotoIfNot(_, start), &[condition]) = (&branch.statement().op, branch.operands())
    else {
        return false;
    };
    branch.analysis().lattice.truth(condition) == Some(false)
        && is_computed(branch)
        && throw_of(branch).is_some()
        && branch.context.at(*start as usize - 1).inferred().is_none()
}

/// The branch that leads to the statement, if that is the throw of an `@assert` with a condition.
pub fn branch_of(throw: Point<'_>) -> Option<Point<'_>> {
    let before = (throw.at.saturating_sub(MESSAGE_LENGTH)..throw.at).rev();
    before.map(|at| throw.context.at(at)).find(|&branch| {
        branch.inferred().is_some() && is_computed(branch) && throw_of(branch) == Some(throw)
    })
}
