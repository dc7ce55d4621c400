//! What a frame may rely on in the frames that it calls.
//!
//! Julia optimizes a frame as soon as inference finishes it, so a caller sees the code and the
//! refined effects of exactly those callees that finished before it did. Keeping to that rule makes
//! the frames that an answer depends on a finite, acyclic set, whenever the answer is asked for:
//! the calls within a cycle of recursion are never inlined and never refined.

use std::rc::Rc;

use smallvec::SmallVec;

use super::function::Function;
use crate::infer::{
    Analysis, Call, Callee, Claim, Dispatch, Effects, Frame, FrameId, Inferred, Optimizer, Passing,
    Target,
};
use crate::ir::{Operand, Statement};
use crate::types::{Ty, Val};
use crate::world::Global;

/// What the passes ask about other frames.
pub trait Callees: Optimizer {
    /// A frame's code after Julia's passes, numbered in order.
    fn code(&self, analysis: &Analysis, id: FrameId) -> Rc<Function>;

    /// The effects that optimizing a frame proves.
    fn effects(&self, analysis: &Analysis, id: FrameId) -> Effects;
}

#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub analysis: &'a Analysis,
    pub callees: &'a dyn Callees,
    pub frame: &'a Frame,
}

impl Caller<'_> {
    /// The frame that stands for a target, if it finished before the caller.
    pub fn callee(&self, target: &Target) -> Option<FrameId> {
        target.sharpest_frame().filter(|&callee| self.is_earlier(callee))
    }

    fn is_earlier(&self, callee: FrameId) -> bool {
        self.analysis.is_finished(callee)
            && self.analysis.frame(callee).finish_order < self.frame.finish_order
    }

    /// What a callee may do beyond what a call was charged with. Within a cycle, the call saw only
    /// as much of the callee as had been inferred by then.
    fn late_effects(&self, callee: FrameId) -> Effects {
        if self.is_earlier(callee) {
            Effects::TOTAL
        } else if self.analysis.is_finished(callee) {
            self.analysis.frame(callee).effects
        } else {
            Effects::UNKNOWN
        }
    }

    /// The effects of each statement, given what optimizing the callees proves.
    pub fn statement_effects(&self) -> Vec<Effects> {
        let statements = self.frame.code.body.statements.iter().zip(self.frame.statements.iter());
        let refine = |(statement, inferred): (&Statement, Option<Inferred>)| match inferred {
            None => Effects::TOTAL,
            Some(inferred @ Inferred { call: Some(call), .. }) => {
                let callees = call.callees();
                let late = callees.iter().filter_map(|it| Some(self.late_effects(it.frame()?)));
                let effects = late.fold(inferred.effects, Effects::and).assuming(statement.assumes);
                if leaves_room(effects) && self.only_calls(statement, inferred) {
                    refined_by(self.analysis, effects, self.call_effects(call, statement))
                } else {
                    effects
                }
            }
            Some(inferred) => inferred.effects,
        };
        statements.map(refine).collect()
    }

    /// The frame's own effects, had inference seen these for its statements.
    pub fn frame_effects(&self, statements: &[Effects]) -> Effects {
        let reached = self.frame.statements.iter().zip(statements);
        let mut pairs =
            reached.filter_map(|(inferred, now)| Some((inferred.as_ref()?.effects, now)));
        if pairs.all(|(before, &now)| before == now) {
            return self.frame.effects;
        }
        let joint = statements.iter().copied().fold(Effects::TOTAL, Effects::and);
        improved(self.frame.effects, self.analysis.settled_effects(self.frame, joint))
    }

    /// What the callees' refined effects prove about a call that this statement makes.
    pub fn call_effects(&self, call: &Call, statement: &Statement) -> Effects {
        let joint = |all: &mut dyn Iterator<Item = Effects>| all.fold(Effects::TOTAL, Effects::and);
        match call {
            Call::Methods(Dispatch { targets, covered, ambiguous })
            | Call::Invoke(Dispatch { targets, covered, ambiguous }) => {
                let dispatch = Effects { nothrow: *covered && !ambiguous, ..Effects::TOTAL };
                let mut each = targets.iter().map(|target| self.target_effects(target, statement));
                dispatch.and(joint(&mut each))
            }
            Call::Splat(splats) => joint(&mut splats.iter().map(|splat| match splat.call {
                Call::Methods(_) => self.call_effects(&splat.call, statement),
                _ => Effects::UNKNOWN,
            })),
            _ => Effects::UNKNOWN,
        }
    }

    pub fn target_effects(&self, target: &Target, statement: &Statement) -> Effects {
        let Some(callee) = self.callee(target).filter(|_| leaves_room(target.effects)) else {
            let late = target.sharpest_frame().map(|callee| self.late_effects(callee));
            return target.effects.and(late.unwrap_or(Effects::TOTAL));
        };
        let mut refined = self.callees.refined_effects(self.analysis, callee);
        if refined.no_ub == Claim::IF_NO_INBOUNDS {
            if statement.inbounds {
                refined.no_ub = Claim::UNPROVEN;
            } else if !self.frame.code.body.propagates_inbounds {
                refined.no_ub = Claim::ALWAYS;
            }
        }
        improved(target.effects, refined)
    }

    /// Whether all of a statement's effects are those of the methods that it calls.
    fn only_calls(&self, statement: &Statement, inferred: Inferred) -> bool {
        let world = &self.analysis.world;
        let mut operands = statement.op.operands().iter().zip(inferred.operands);
        let reads_plainly = operands.all(|(&operand, elem)| match operand {
            Operand::Global(module, name) => {
                matches!(world.global(module, name), Some(Global::Constant(_)))
            }
            Operand::StaticParam(_) => elem.constant().is_some(),
            Operand::BoundsCheck => false,
            _ => !elem.maybe_undefined(),
        });
        let spreads_plainly = || {
            let mut collections = inferred.operands.iter().skip(3);
            collections.all(|collection| world.types.subtype(collection.ty(), Ty::TUPLE))
        };
        reads_plainly && (!matches!(inferred.call, Some(Call::Splat(_))) || spreads_plainly())
    }
}

/// The constant that a frame comes down to, if it has these effects.
pub fn constant_result(analysis: &Analysis, frame: &Frame, effects: Effects) -> Option<Val> {
    let is_total = effects.is_foldable(analysis.world.release.rules) && effects.nothrow;
    analysis.lattice.embeddable(frame.result).filter(|_| is_total)
}

/// Every frame that a call can enter. A splat iterates before it calls, so those frames come first.
pub fn frames(call: &Call) -> SmallVec<[FrameId; 2]> {
    let mut callees = call.callees();
    callees.sort_by_key(|callee| callee.passing != Passing::Unknown);
    callees.into_iter().filter_map(Callee::frame).collect()
}

/// Whether optimization could prove more than these effects say.
pub fn leaves_room(effects: Effects) -> bool {
    let Effects { consistent, effect_free, nothrow, no_ub, .. } = effects;
    !(consistent.holds() && effect_free.holds() && nothrow && no_ub.holds())
}

/// `effects`, with as much of `proof` as this Julia takes from optimized code.
pub fn refined_by(analysis: &Analysis, effects: Effects, proof: Effects) -> Effects {
    if analysis.world.release.rules.refines_effects {
        improved(effects, proof)
    } else {
        // Such a Julia has no effect for undefined behaviour to disagree with, and code motion needs it.
        improved(effects, Effects { no_ub: proof.no_ub, ..Effects::UNKNOWN })
    }
}

/// `effects`, with what `proof` shows of the five that optimization can refine.
pub fn improved(effects: Effects, proof: Effects) -> Effects {
    let better =
        |old: Claim, new: Claim| if new.holds() || old == Claim::UNPROVEN { new } else { old };
    Effects {
        consistent: better(effects.consistent, proof.consistent),
        effect_free: better(effects.effect_free, proof.effect_free),
        nothrow: effects.nothrow || proof.nothrow,
        no_ub: better(effects.no_ub, proof.no_ub),
        no_return_type_call: effects.no_return_type_call || proof.no_return_type_call,
        ..effects
    }
}
