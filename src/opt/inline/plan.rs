//! Decides what becomes of a call: which methods it is split into, and which of them are inlined.
//!
//! Testing the cases in turn imitates dispatch, because matches come most specific first and none
//! is ambiguous. That needs each case's signature to be checkable by one `isa` an argument, and
//! every earlier match to be a case too. Where a match is left to dynamic dispatch, only the cases
//! of concrete types remain, which no other method can shadow.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::infer::{Dispatch, Effects, Frame, FrameId, Remark, Target};
use crate::ir::{Inlining, Op, Statement};
use crate::listing::Decision;
use crate::opt::callees::{Caller, constant_result};
use crate::opt::function::Function;
use crate::opt::lower::is_determined;
use crate::types::{Ty, Type, TypeName, Val};
use crate::world::{Folded, Method};

pub enum Action {
    Constant(Val),
    Invoke(Effects),
    Inline(FrameId, Rc<Function>),
}

pub struct Case<'a> {
    pub target: &'a Target,
    pub action: Action,
    /// What settled the action, unless the callee's own verdict did.
    pub overruled: Option<Decision>,
}

/// What happens to arguments that no case takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fallback {
    /// There are none.
    Unneeded,
    MethodError,
    Dispatch,
}

pub struct Plan<'a> {
    pub cases: SmallVec<[Case<'a>; 2]>,
    pub fallback: Fallback,
}

/// One call in one statement.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub caller: Caller<'a>,
    pub at: usize,
    /// Counts the function.
    pub argument_count: usize,
    /// How many more instructions the caller may take in.
    pub room: usize,
}

impl<'a> Site<'a> {
    /// The case of a call that surely reaches one method, as most do.
    pub fn only_case(&self, dispatch: &'a Dispatch) -> Option<Case<'a>> {
        let [target] = &dispatch.targets[..] else { return None };
        let is_sure = dispatch.covered && !dispatch.ambiguous && self.knows_static_params(target);
        is_sure.then(|| self.guarded_case(target))?
    }

    /// `None` leaves the call dynamic.
    pub fn plan(&self, dispatch: &'a Dispatch) -> Option<Plan<'a>> {
        if dispatch.ambiguous {
            return None;
        }
        let world = &self.caller.analysis.world;
        let (exact, open): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
            dispatch.targets.iter().partition(|target| self.knows_static_params(target));
        let mut cases = SmallVec::<[Case; 2]>::new();
        let mut is_complete = true;
        for target in exact {
            let signature = target.matched.signature;
            if cases.iter().any(|case| case.target.matched.signature == signature) {
                continue;
            }
            let case = self.guarded_case(target);
            is_complete &= case.is_some();
            cases.extend(case);
        }
        // A method whose parameters are found at run time can only be the case that takes the rest.
        is_complete &= open.len() <= 1 && open.iter().all(|target| target.matched.covers);
        if !is_complete {
            cases.retain(|case| world.types.is_dispatch_tuple(case.target.matched.signature));
        } else if let [last] = *open {
            let case = self.case(last);
            is_complete = case.is_some();
            cases.extend(case);
        }
        let fallback = match (is_complete, dispatch.covered) {
            (true, true) => Fallback::Unneeded,
            (true, false) if world.release.rules.inlines_method_errors => Fallback::MethodError,
            _ => Fallback::Dispatch,
        };
        let is_possible = match (cases.len(), fallback) {
            (1, Fallback::Unneeded) => true,
            (0, _) => fallback == Fallback::MethodError,
            _ => cases.iter().all(|case| self.parameters(case.target).is_some()),
        };
        is_possible.then_some(Plan { cases, fallback })
    }

    /// The one case of a call through `invoke`.
    pub fn invoked_case(&self, dispatch: &'a Dispatch) -> Option<Case<'a>> {
        let [target] = &dispatch.targets[..] else { return None };
        let is_sure = target.matched.covers && dispatch.covered && self.knows_static_params(target);
        is_sure.then(|| self.case(target))?
    }

    /// The case for one of the methods that match, unless only dispatch can reach that method.
    pub fn guarded_case(&self, target: &'a Target) -> Option<Case<'a>> {
        let (world, matched) = (&self.caller.analysis.world, &target.matched);
        let takes_all =
            |method: Rc<Method>| world.types.subtype(matched.signature, method.signature);
        let is_accepted = matched.covers
            || self.knows_static_params(target)
                && world.method(matched.method).is_some_and(takes_all);
        is_accepted.then(|| self.case(target))?
    }

    /// The type that a target asks of each argument, where they can be tested one by one.
    pub fn parameters(&self, target: &Target) -> Option<&'a [Ty]> {
        let types = &self.caller.analysis.world.types;
        let params = types.params_of(target.matched.signature, TypeName::TUPLE)?;
        let is_open =
            params.last().is_some_and(|&last| matches!(types.get(last), Type::Vararg { .. }));
        (params.len() == self.argument_count && !is_open).then_some(params)
    }

    pub fn case(&self, target: &'a Target) -> Option<Case<'a>> {
        let Caller { analysis, callees, .. } = self.caller;
        let types = &analysis.world.types;
        let case = |action, overruled| Some(Case { target, action, overruled });
        let invoke = |overruled| case(self.invoke(target)?, overruled);
        match target.folded {
            Some(Folded::Returned(val)) if types.is_embeddable(val) => {
                return case(Action::Constant(val), Some(Decision::Constant));
            }
            Some(_) if target.specialized.is_none() => return invoke(Some(Decision::Evaluated)),
            _ => {}
        }
        if !target.matched.covers && self.parameters(target).is_none() {
            return None;
        }
        let Some(callee) = self.caller.callee(target) else {
            let is_inferred = target.frame.is_some();
            return invoke(Some(if is_inferred {
                Decision::Recursive
            } else {
                Decision::NotInferred
            }));
        };
        let frame = analysis.frame(callee);
        let has_ccall =
            || frame.code.body.statements.iter().any(|s| matches!(s.op, Op::Foreign(_)));
        if !self.knows_static_params(target) && has_ccall() {
            return None;
        }
        if frame.is_provisional || self.is_widened(target, frame) {
            return invoke(Some(Decision::Recursive));
        }
        if analysis.lattice.embeddable(frame.result).is_some() {
            let effects = callees.refined_effects(analysis, callee);
            if let Some(val) = constant_result(analysis, frame, effects) {
                return case(Action::Constant(val), Some(Decision::Constant));
            }
        }
        let (is_wanted, overruled) = match self.statement().inlining {
            Inlining::Always => (true, Some(Decision::MarkedInline)),
            Inlining::Never => (false, Some(Decision::MarkedNoinline)),
            Inlining::Unstated => (callees.is_inlineable(analysis, callee), None),
        };
        let code = (is_wanted && self.fits(frame)).then(|| callees.code(analysis, callee));
        match code.filter(|code| code.instructions.len() <= self.room) {
            Some(code) => case(Action::Inline(callee, code), overruled),
            None if is_wanted => invoke(Some(Decision::NoRoom)),
            None => invoke(overruled),
        }
    }

    /// A direct call, which needs a signature that Julia compiles.
    fn invoke(&self, target: &Target) -> Option<Action> {
        self.caller.analysis.world.compiled_signature(&target.matched)?;
        Some(Action::Invoke(self.caller.target_effects(target, self.statement())))
    }

    fn knows_static_params(&self, target: &Target) -> bool {
        let types = &self.caller.analysis.world.types;
        target.matched.static_params.iter().all(|&param| is_determined(types, param))
    }

    /// Whether recursion made inference look at a wider signature than the call's.
    fn is_widened(&self, target: &Target, callee: &Frame) -> bool {
        let inferred = self.caller.frame.statements.get(self.at);
        callee.instance.signature != target.matched.signature
            && inferred.is_some_and(|inferred| inferred.remarks.contains(&Remark::RecursionLimited))
    }

    fn fits(&self, callee: &Frame) -> bool {
        let expected = callee.arguments.len();
        if callee.code.body.is_vararg {
            self.argument_count + 1 >= expected
        } else {
            self.argument_count == expected
        }
    }

    pub fn statement(&self) -> &'a Statement {
        &self.caller.frame.code.body.statements[self.at]
    }
}
