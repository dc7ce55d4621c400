//! What Julia 1.10 loses when it propagates constants through a foldable callee.
//!
//! It does not infer such a callee again. It re-interprets the cached optimized code, in which all
//! that was known of fields has been widened, and revisits only what the arguments sharpen. The
//! engine infers again, and then forgets about as much. Forgetting is always sound.

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::recursion::Edge;
use super::{Effects, Frame, FrameId, Outcome};
use crate::ir::Op;
use crate::lattice::Elem;
use crate::types::Ty;

impl Interpreter<'_> {
    /// The outcome of the `specialized` frame, as far as this Julia finds it.
    pub fn as_reinterpreted(
        &self,
        edge: &Edge,
        arguments: &Arguments,
        specialized: FrameId,
        outcome: Outcome,
    ) -> Outcome {
        let (types, lattice) = (self.types, self.lattice);
        let has_test = || arguments.items.iter().any(|&it| lattice.as_conditional(it).is_some());
        let may_be_test =
            || outcome.result.constant().is_none() && lattice.may_be_a(outcome.result, Ty::BOOL);
        let is_reinterpreted = self.rulebook.reinterprets_widened_code
            && !lattice.has_added_layers()
            && edge.outcome.effects.is_foldable(self.rulebook)
            && !has_test()
            && !may_be_test();
        let Some(plain) = edge.frame.filter(|_| is_reinterpreted) else { return outcome };
        // Fields alone choose a branch, and what that branch returns is not revisited.
        let is_only_chosen = || {
            types.members(&edge.outcome.result.ty()).len() > 1
                && arguments
                    .items
                    .iter()
                    .all(|&it| it.constant().is_none() || !lattice.says_more_than_type(it))
        };
        let loses_fields = lattice.fields(outcome.result).is_some()
            && (returns_alike(self.frame_so_far(plain), self.frame_so_far(specialized))
                || is_only_chosen());
        Outcome {
            result: if loses_fields { Elem::of(outcome.result.ty()) } else { outcome.result },
            effects: Effects { nothrow: outcome.effects.nothrow, ..edge.outcome.effects },
            ..outcome
        }
    }
}

/// Whether each `return` that the specialized frame reaches gives what it does in the plain one.
fn returns_alike(plain: &Frame, specialized: &Frame) -> bool {
    let statements = specialized.code.body.statements.iter().enumerate();
    statements.filter(|(_, statement)| matches!(statement.op, Op::Return(_))).all(|(at, _)| {
        let returned = |frame: &Frame| frame.statements.get(at)?.operands.first().copied();
        returned(specialized).is_none_or(|sharp| Some(sharp) == returned(plain))
    })
}
