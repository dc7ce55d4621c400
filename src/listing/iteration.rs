//! The state of a `for` loop, which is a union of `Nothing` and a tuple in every loop, and costs nothing.

use rustc_hash::FxHashSet;

use super::{Head, Operand, Stability, Statement};

/// Takes the warning off each small union that is such a state. An element that is itself a union
/// keeps the warning on the statement that gives it to the loop's variable.
pub fn excuse_iteration(statements: &mut [Statement]) {
    let calls = statements.iter().filter(|it| it.function.as_deref() == Some("iterate"));
    let states: FxHashSet<_> =
        calls.filter_map(|it| it.expr.assigns.clone()).filter(|name| is_unnamed(name)).collect();
    for Statement { expr, typing, .. } in statements {
        let variable = match (&expr.assigns, expr.head, &expr.operands[..]) {
            (Some(name), ..) | (None, Head::Read, [Operand::Variable(name)]) => name,
            _ => continue,
        };
        if let Some(typing) = typing.as_mut().filter(|_| states.contains(variable)) {
            typing.excuse_union();
        }
    }
}

/// Whether lowering made the variable, which then goes by its number.
pub fn is_unnamed(variable: &str) -> bool {
    variable.starts_with("@_")
}

impl super::Typing {
    pub fn excuse_union(&mut self) {
        if self.stability == Stability::SmallUnion {
            self.stability = Stability::Moot;
        }
    }
}
