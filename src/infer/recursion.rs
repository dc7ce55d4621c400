//! Infers one method for one signature, widening the signature where recursion would not end.
//!
//! A wider signature covers the call, so widening is sound. It marks the frames in between as
//! limited: their answers suit this call stack, but are worse than they would be on their own.

use super::interpreter::Interpreter;
use super::stack::Site;
use super::{FrameId, Outcome, Remark};
use crate::ir::Assumptions;
use crate::lattice::Limit;
use crate::types::{Ty, TypeName};
use crate::world::{Match, Method, MethodId};

/// A call of one method, inferred from types alone.
pub struct Edge {
    /// Before any widening for recursion.
    pub instance: Match,
    pub frame: Option<FrameId>,
    pub outcome: Outcome,
    pub recursion: Recursion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recursion {
    None,
    /// The method is in progress, but on other types.
    SameMethod,
    SameInstance,
    /// The signature was widened, or the callee has no final answer.
    Unsettled,
}

/// What the frames in progress mean for a call.
enum Precedent {
    None,
    /// One of them is this very call, perhaps with its signature spelled like this.
    Same(Ty),
    /// One of them is this method, and the call is no more complex.
    NoMoreComplex,
    /// The call grew out of the one at `depth`, so it is inferred for a wider signature.
    Outgrown {
        depth: usize,
        widened: Ty,
    },
}

/// A call of one method that is about to be inferred.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    site: Site,
    instance: &'a Match,
    method: &'a Method,
    has_other_matches: bool,
}

impl Interpreter<'_> {
    /// Julia limits recursion sooner at a call that `has_other_matches`.
    pub fn infer_edge(
        &mut self,
        site: Site,
        matched: &Match,
        method: &Method,
        has_other_matches: bool,
    ) -> Edge {
        let mut instance = matched.clone();
        if method.nospecialize_infer {
            instance.signature = self.world.unspecialized_signature(matched);
        }
        let precedent =
            self.precedent(Attempt { site, instance: &instance, method, has_other_matches });
        let mut entered = instance.clone();
        let mut edge = Edge {
            instance,
            frame: None,
            outcome: Outcome::UNKNOWN,
            recursion: Recursion::Unsettled,
        };
        let recursion = match precedent {
            Precedent::None => Recursion::None,
            Precedent::NoMoreComplex => Recursion::SameMethod,
            Precedent::Same(signature) if site.is_used || self.rulebook.infers_unused_recursion => {
                entered.signature = signature;
                Recursion::SameInstance
            }
            Precedent::Outgrown { depth, widened } if site.is_used => {
                self.remarks.add(Remark::RecursionLimited);
                let limit = Limit::until(self.stack[depth].parent.unwrap_or(depth));
                self.stack.limit_statement(site, limit);
                entered.signature = widened;
                entered.static_params =
                    self.types.intersect_with_params(widened, method.signature).1.into();
                Recursion::Unsettled
            }
            // Julia does not follow such a recursion for a result that nothing uses.
            Precedent::Same(_) | Precedent::Outgrown { .. } => {
                self.remarks.add(Remark::RecursionLimited);
                return edge;
            }
        };
        match self.enter(site, &entered, None) {
            Ok(frame) => (edge.frame, edge.outcome) = (Some(frame), self.outcome_of(site, frame)),
            Err(why) => self.remarks.add(why),
        }
        if edge.frame.is_some_and(|frame| self.analysis.is_finished(frame)) {
            edge.recursion = recursion;
        }
        let promised = method.assumes | self.stack[site.depth].frame.method.assumes;
        let effects = &mut edge.outcome.effects;
        effects.terminates &= matches!(edge.recursion, Recursion::None | Recursion::SameMethod);
        effects.terminates |= promised.contains(Assumptions::TERMINATES_GLOBALLY);
        edge
    }

    fn precedent(&self, call: Attempt) -> Precedent {
        let &Match { method, signature, .. } = call.instance;
        if !self.stack.has_method(method) {
            return Precedent::None;
        }
        let same_method = || {
            let callers = self.stack.ancestry(call.site.depth);
            callers.filter(|&depth| self.stack[depth].frame.instance.method == method)
        };
        let mut signatures = same_method().map(|depth| self.signature_at(depth));
        if let Some(same) = signatures.find(|&earlier| self.types.equal(earlier, signature)) {
            return Precedent::Same(same);
        }
        let Some(depth) = same_method().find(|&depth| self.is_recursion_from(depth, call)) else {
            return Precedent::None;
        };
        match self.limited_signature(depth, call) {
            widened if widened == signature => Precedent::NoMoreComplex,
            widened => Precedent::Outgrown { depth, widened },
        }
    }

    fn signature_at(&self, depth: usize) -> Ty {
        self.stack[depth].frame.instance.signature
    }

    /// A method that is only used at two levels, as `map` may be, is not recursing. It is when the
    /// same method called it both times, or when the call has other matches.
    fn is_recursion_from(&self, earlier: usize, call: Attempt) -> bool {
        let Attempt { site, instance, method, has_other_matches } = call;
        // A generator can have its code counted as another method's.
        let identity = |depth: usize| {
            let frame = &self.stack[depth].frame;
            (frame.instance.method, frame.code.body.limited_as)
        };
        let code = || self.world.code(instance.method, instance.signature);
        let limited_as = method.is_generated.then(|| code()?.body.limited_as).flatten();
        let caller_repeats =
            || self.stack.callers(earlier).any(|depth| identity(depth) == identity(site.depth));
        let is_exempt = || {
            let (other, earlier) = (limited_as.map(MethodId), self.signature_at(earlier));
            let facts = &self.world.facts;
            facts.recursion_allowed(self.types, instance.method, other, instance.signature, earlier)
                == Some(true)
        };
        identity(earlier).1 == limited_as
            && (has_other_matches
                || (caller_repeats() && !(method.has_recursion_relation && is_exempt())))
    }

    /// A direct recursion is measured against its caller. An indirect one is measured against its
    /// earlier call, or where Julia is strict, against the method's declared signature.
    fn limited_signature(&self, earlier: usize, call: Attempt) -> Ty {
        let Attempt { site, instance, method, has_other_matches } = call;
        let types = self.types;
        let length = |signature: Ty| {
            types.params_of(types.unwrap(signature), TypeName::TUPLE).map_or(0, <[Ty]>::len)
        };
        let is_strict = has_other_matches || method.has_recursion_relation;
        let caller = &self.stack[site.depth].frame.instance;
        let precedent = if caller.method == instance.method {
            caller.signature
        } else if is_strict || !self.rulebook.compares_recursion_with_ancestor {
            method.signature
        } else {
            self.signature_at(earlier)
        };
        let source = if is_strict { precedent } else { caller.signature };
        types.limit_growth(instance.signature, precedent, source, length(method.signature) + 1)
    }
}
