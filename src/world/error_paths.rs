//! The statements that can only lead to a `throw`, as Julia before 1.12 finds them. It makes one
//! pass from the end, so it finds none in a loop, and it skips the inside of a `try`.

use super::{ErrorPaths, Global, World};
use crate::ir::{Builtin, Code, Op, Operand, Primitive, Statement};

impl World {
    /// Always false for a Julia that treats such statements like any others.
    #[inline]
    pub fn is_on_error_path(&self, code: &Code, at: usize) -> bool {
        self.release.rules.error_paths != ErrorPaths::Inferred
            && code.error_paths.get_or_init(|| self.find_error_paths(code))[at]
    }

    fn find_error_paths(&self, code: &Code) -> Vec<bool> {
        let statements = &code.body.statements;
        let mut doomed = vec![false; statements.len() + 1];
        for (at, statement) in statements.iter().enumerate().rev() {
            doomed[at] = match statement.op {
                Op::Return(_) => false,
                Op::Goto(target) => doomed[target as usize],
                Op::GotoIfNot(_, target) => doomed[target as usize] && doomed[at + 1],
                _ if self.is_throw(statements, statement) => code.cfg.covering_enter(at).is_none(),
                _ => doomed[at + 1],
            };
        }
        doomed
    }

    fn is_throw(&self, statements: &[Statement], statement: &Statement) -> bool {
        let (Op::Call(operands), None) = (&statement.op, statement.assigns) else { return false };
        let callee = match operands.first() {
            Some(&Operand::Ssa(value)) if let Op::Read(read) = &statements[value as usize].op => {
                Some(read)
            }
            direct => direct,
        };
        // Any other name would have to be fetched, even in code that is never reached.
        matches!(callee, Some(&Operand::Global(module, name))
            if self.types.text(name) == "throw"
                && matches!(self.global(module, name), Some(Global::Constant(function))
                    if self.primitive(function) == Some(Primitive::Builtin(Builtin::Throw))))
    }
}
