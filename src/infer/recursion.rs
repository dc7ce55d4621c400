//! Infers one method for one signature, widening the signature where recursion would not end.
//!
//! A wider signature covers the call, so widening is sound. It marks the frames in between as
//! limited: their answers suit this call stack, but are worse than they would be on their own.

use super::interpreter::Interpreter;
use super::stack::Site;
use super::{Effects, FrameId, Outcome, Remark};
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

impl Interpreter<'_> {
    /// `has_rivals` says that other methods match too, which makes Julia stricter.
    pub fn infer_edge(
        &mut self,
        site: Site,
        matched: &Match,
        method: &Method,
        has_rivals: bool,
    ) -> Edge {
        let mut instance = matched.clone();
        if method.nospecialize_infer {
            instance.signature = self.world.unspecialized_signature(matched);
        }
        let mut edge = Edge {
            instance: instance.clone(),
            frame: None,
            outcome: Outcome::UNKNOWN,
            recursion: Recursion::None,
        };
        let is_in_progress = self.stack.has_method(matched.method);
        let is_same = |&depth: &usize| self.stack[depth].frame.instance.method == matched.method;
        let same_method: Vec<usize> = if is_in_progress {
            self.stack.ancestry(site.depth).filter(is_same).collect()
        } else {
            Vec::new()
        };
        if let Some(depth) = same_method
            .iter()
            .copied()
            .find(|&depth| self.types.equal(self.signature_at(depth), instance.signature))
        {
            if !site.is_used && !self.rulebook.infers_unused_recursion {
                self.remarks.add(Remark::RecursionLimited);
                return Edge { recursion: Recursion::Unsettled, ..edge };
            }
            instance.signature = self.signature_at(depth);
            edge.recursion = Recursion::SameInstance;
        } else if let Some(earlier) = same_method
            .iter()
            .copied()
            .find(|&depth| self.counts_as_recursion(site, depth, &instance, method, has_rivals))
        {
            edge.recursion = Recursion::SameMethod;
            let widened = self.limited_signature(site, earlier, &instance, method, has_rivals);
            if widened != instance.signature {
                self.remarks.add(Remark::RecursionLimited);
                edge.recursion = Recursion::Unsettled;
                if !site.is_used {
                    return edge;
                }
                self.stack.limit_statement(
                    site,
                    Limit::until(self.stack[earlier].parent.unwrap_or(earlier)),
                );
                let static_params =
                    self.types.intersect_with_params(widened, method.signature).1.into();
                instance = Match { signature: widened, static_params, ..instance };
            }
        }
        match self.enter(site, &instance, None) {
            Ok(frame) => (edge.frame, edge.outcome) = (Some(frame), self.outcome_of(site, frame)),
            Err(why) => self.remarks.add(why),
        }
        if !edge.frame.is_some_and(|frame| self.analysis.is_finished(frame)) {
            edge.recursion = Recursion::Unsettled;
        }
        let promised = method.assumes | self.stack[site.depth].frame.method.assumes;
        let terminates = promised.contains(Assumptions::TERMINATES_GLOBALLY)
            || (edge.outcome.effects.terminates
                && matches!(edge.recursion, Recursion::None | Recursion::SameMethod));
        edge.outcome.effects = Effects { terminates, ..edge.outcome.effects };
        edge
    }

    fn signature_at(&self, depth: usize) -> Ty {
        self.stack[depth].frame.instance.signature
    }

    /// A method that is merely used at two levels, as `map` may be, is not recursing. It is when
    /// its caller repeats as well.
    fn counts_as_recursion(
        &self,
        site: Site,
        earlier: usize,
        instance: &Match,
        method: &Method,
        has_rivals: bool,
    ) -> bool {
        let identity = |depth: usize| {
            let frame = &self.stack[depth].frame;
            (frame.instance.method, frame.code.body.limited_as)
        };
        let stands_for = method
            .is_generated
            .then(|| self.world.code(instance.method, instance.signature)?.body.limited_as)
            .flatten();
        if identity(earlier).1 != stands_for {
            return false;
        }
        if has_rivals {
            return true;
        }
        let head = self.stack[earlier].cycle;
        let members: Vec<usize> =
            (head..self.stack.len()).take_while(|&depth| self.stack[depth].cycle == head).collect();
        let cycle = if members.len() > 1 { &members[..] } else { &[] };
        let caller_repeats = cycle
            .iter()
            .copied()
            .chain(self.stack[head].parent)
            .any(|depth| identity(depth) == identity(site.depth));
        let is_exempt = || {
            let (facts, earlier) = (&self.world.facts, self.signature_at(earlier));
            facts.recursion_allowed(
                self.types,
                instance.method,
                stands_for.map(MethodId),
                instance.signature,
                earlier,
            ) == Some(true)
        };
        caller_repeats && !(method.has_recursion_relation && is_exempt())
    }

    fn limited_signature(
        &self,
        site: Site,
        earlier: usize,
        instance: &Match,
        method: &Method,
        has_rivals: bool,
    ) -> Ty {
        let types = self.types;
        let length = |signature: Ty| {
            types.params_of(types.unwrap(signature), TypeName::TUPLE).map_or(0, <[Ty]>::len)
        };
        let is_strict = has_rivals || method.has_recursion_relation;
        let caller = self.signature_at(site.depth);
        let mut allowed_length = length(method.signature) + 1;
        let model = if self.stack[site.depth].frame.instance.method == instance.method {
            allowed_length = allowed_length.max(length(caller));
            caller
        } else if is_strict || !self.rulebook.compares_recursion_with_ancestor {
            method.signature
        } else {
            self.signature_at(earlier)
        };
        types.limit_growth(
            instance.signature,
            model,
            if is_strict { model } else { caller },
            allowed_length,
        )
    }
}
