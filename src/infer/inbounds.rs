//! How Julia 1.10 accounts for `@inbounds`, having no effect for undefined behaviour.
//!
//! A frame sees `@inbounds` if it asks whether bounds are checked, or passes its caller's setting
//! on to a callee that does. Calling such a frame under `@inbounds` may skip a check, so that call
//! is not consistent, and is never run at compile time.

use super::interpreter::Interpreter;
use super::stack::Site;
use super::{Call, Claim, Effects, FrameId, Passing, Target};
use crate::ir::{Builtin, Operand, Primitive, Statement};

impl Interpreter<'_> {
    /// A statement's effects, given how it depends on `@inbounds`.
    pub fn under_inbounds(
        &mut self,
        site: Site,
        statement: &Statement,
        call: Option<&Call>,
        effects: Effects,
    ) -> Effects {
        let is_safe_read = effects.nothrow
            && matches!(call, Some(Call::Primitive(Primitive::Builtin(Builtin::GetField))));
        let asks = !is_safe_read && statement.op.operands().contains(&Operand::BoundsCheck);
        let callee_sees = call.is_some_and(|call| self.call_sees_inbounds(call));
        let frame = &mut self.stack[site.depth].frame;
        frame.sees_inbounds |= asks || (callee_sees && frame.code.body.propagates_inbounds);
        if statement.inbounds && (asks || callee_sees) {
            Effects { consistent: Claim::UNPROVEN, ..effects }
        } else {
            effects
        }
    }

    /// Whether a call of the frame from here may run with its checks off.
    pub fn may_skip_checks(&self, site: Site, callee: FrameId) -> bool {
        let body = &self.stack[site.depth].frame.code.body;
        (body.propagates_inbounds || body.statements[site.at].inbounds)
            && self.frame_so_far(callee).sees_inbounds
    }

    fn call_sees_inbounds(&self, call: &Call) -> bool {
        let sees = |target: &Target| {
            target.folded.is_none()
                && target.sharpest_frame().is_none_or(|id| self.frame_so_far(id).sees_inbounds)
        };
        let mut any_sees = false;
        call.walk(&mut |inner, passing| {
            any_sees |= passing != Passing::Unknown
                && (matches!(inner, Call::Dynamic) || inner.targets().iter().any(sees));
        });
        any_sees
    }
}
