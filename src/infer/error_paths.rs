//! The calls on the way to a `throw`, which Julia before 1.12 mostly leaves uninferred.
//!
//! Such a call gets `Any`, and stays dynamic. It still counts as consistent: its method then
//! never returns by this path, and how a call fails is no part of being consistent.

use super::call::Resolved;
use super::interpreter::Interpreter;
use super::stack::Site;
use super::{Claim, Effects, Outcome, Remark};
use crate::lattice::Elem;
use crate::world::ErrorPaths;

const SKIPPED: Effects = Effects { consistent: Claim::ALWAYS, ..Effects::UNKNOWN };

impl Interpreter<'_> {
    /// What stands for a call, if Julia does not infer it.
    #[inline]
    pub fn skipped_call(&self, site: Site) -> Option<Resolved> {
        let frame = &self.stack[site.depth].frame;
        if !self.world.is_on_error_path(&frame.code, site.at) {
            return None;
        }
        let so_far = Effects {
            effect_free: frame.effects.effect_free.given(Claim::GLOBALLY),
            ..frame.effects
        };
        let is_inferred = match self.rulebook.error_paths {
            ErrorPaths::Inferred => return None,
            ErrorPaths::InferredWhilePure => so_far.terminates && so_far.effect_free.holds(),
            ErrorPaths::InferredWhileFoldable => {
                let hoped = so_far.assuming(frame.method.assumes);
                let is_open = |claim: Claim| claim != Claim::UNPROVEN;
                hoped.terminates && is_open(hoped.consistent) && is_open(hoped.effect_free)
            }
        };
        (!is_inferred).then(|| {
            self.remarks.add(Remark::OnErrorPath);
            Resolved::dynamic(Outcome::new(Elem::ANY, SKIPPED))
        })
    }
}
