//! The statements that one expression of the source lowers to.

use std::collections::BTreeSet;

use crate::diagnostics::point::Point;
use crate::diagnostics::uses;
use crate::ir::{Op, Operand, Slot};

pub struct Expression {
    pub statements: BTreeSet<usize>,
    /// The variables that it reads, each with the statement and the operand that does so.
    pub variables: Vec<(Slot, usize, usize)>,
    /// Whether it has no branch, and assigns no variable on the way to its value.
    pub is_straight: bool,
}

impl Expression {
    /// The expression whose value is that of a statement.
    pub fn of(Point { context, at: root }: Point) -> Self {
        let code = &context.frame().code.body;
        let mut found =
            Self { statements: [root].into(), variables: Vec::new(), is_straight: true };
        let mut pending = vec![root];
        while let Some(at) = pending.pop() {
            for (index, &operand) in code.statements[at].op.operands().iter().enumerate() {
                let source = match operand {
                    Operand::Ssa(source) => Some(source as usize),
                    Operand::Slot(slot) if slot.index() < code.argument_count => None,
                    // Lowering keeps a closure in a variable of its own.
                    Operand::Slot(slot) if context.variable_name(slot).is_none() => {
                        (0..at).rfind(|&it| code.statements[it].assigns == Some(slot))
                    }
                    _ => None,
                };
                match (source, operand) {
                    (Some(source), _) if found.statements.insert(source) => pending.push(source),
                    (None, Operand::Slot(slot)) => found.variables.push((slot, at, index)),
                    _ => {}
                }
            }
        }
        let first = found.statements.first().copied().unwrap_or(root);
        found.is_straight = code.statements[first..root].iter().all(|statement| {
            statement.op.target().is_none()
                && statement.assigns.and_then(|slot| context.variable_name(slot)).is_none()
        });
        found
    }

    pub fn reads(&self, slot: Slot) -> bool {
        self.variables.iter().any(|&(read, ..)| read == slot)
    }
}

/// The statement that asserts a call's type, as in `d[key]::Int`, if it names no variable.
pub fn assertion(call: Point<'_>) -> Option<Point<'_>> {
    let all = uses::of_value(call).filter(|_| uses::variable(call).is_none())?;
    let &[(user, 1)] = &all[..] else { return None };
    let variables = |point| Expression::of(point).variables.len();
    (implied_call(user) == Some("typeassert") && variables(user) == variables(call)).then_some(user)
}

/// The name of the function that lowering itself calls at a statement, as it does `iterate`.
pub fn implied_call(point: Point<'_>) -> Option<&str> {
    let (types, is_call) = (point.types(), matches!(point.statement().op, Op::Call(_)));
    match *point.statement().op.operands().first().filter(|_| is_call)? {
        Operand::Global(module, name) if module != point.context.frame().method.module => {
            Some(types.text(name))
        }
        _ => None,
    }
}
