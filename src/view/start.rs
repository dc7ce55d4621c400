//! The statement that a frame opens on: the first thing that is wrong, or else the first call.

use super::Listing;
use crate::infer::{self, Effects};
use crate::listing::{Head, Operand, Remark, Stability, Statement};

/// Lowering calls this for each variable that a closure captures. Nobody wrote it.
const CAPTURE_HELPER: &str = "_typeof_captured_variable";

/// Printing to one of these is dynamic, and nothing can be done about that.
fn is_stream(operand: &Operand) -> bool {
    matches!(operand, Operand::Global { name, .. } if name == "stdout" || name == "stderr")
}

impl Listing<'_> {
    pub fn start(&self) -> usize {
        let returns = self.ways_to_return();
        let can_return = returns.contains(&true);
        // Building the message of an error is often unstable, and does no harm.
        let is_wrong = |at: usize, it: &Statement| {
            let is_slow = (it.is_dynamic || self.stability(it) == Some(Stability::Unstable))
                && !it.expr.operands.iter().any(is_stream);
            it.remarks.contains(&Remark::Inference(infer::Remark::NoMethod))
                || if can_return { is_slow && returns[at] } else { is_slow || it.never_returns }
        };
        let is_call = |at: usize, it: &Statement| {
            it.is_call() && it.function.as_deref() != Some(CAPTURE_HELPER) && returns[at]
        };
        let first = |test: &dyn Fn(usize, &Statement) -> bool| {
            self.statements.iter().enumerate().position(|(at, it)| !it.is_unreached && test(at, it))
        };
        let does_work = |it: &Statement| {
            self.stability(it) != Some(Stability::Constant) || it.effects != Some(Effects::TOTAL)
        };
        // A call that is folded to a constant, as lowering's `Val{2}()` is, leaves no code behind.
        first(&is_wrong)
            .or_else(|| first(&|at, it| is_call(at, it) && !it.callees.is_empty() && does_work(it)))
            .or_else(|| first(&|at, it| is_call(at, it) && !it.callees.is_empty()))
            .or_else(|| first(&is_call))
            .or_else(|| first(&|at, _| !self.is_folded(at)))
            .unwrap_or(0)
    }

    /// For each statement, whether the method can go on from it to a `return`.
    fn ways_to_return(&self) -> Vec<bool> {
        let statements = self.statements;
        let falls_through = |&at: &usize| {
            !matches!(statements[at].expr.head, Head::Goto | Head::Return | Head::Unreachable)
        };
        let mut found = vec![false; statements.len()];
        let is_return = |&at: &usize| statements[at].expr.head == Head::Return;
        let mut pending: Vec<_> = (0..statements.len()).filter(is_return).collect();
        while let Some(at) = pending.pop() {
            let is_dead_end = statements[at].is_unreached || statements[at].never_returns;
            if !is_dead_end && !std::mem::replace(&mut found[at], true) {
                pending.extend(self.outline.links.sources(at));
                pending.extend(at.checked_sub(1).filter(falls_through));
            }
        }
        found
    }
}
