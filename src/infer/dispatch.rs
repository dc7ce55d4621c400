//! A call of a generic function: the merge of every method that it can reach.

use std::rc::Rc;

use smallvec::SmallVec;

use super::arguments::Arguments;
use super::call::Resolved;
use super::interpreter::Interpreter;
use super::stack::Site;
use super::{Call, Dispatch, Effects, FrameId, Outcome, Remark, Target};
use crate::lattice::Elem;
use crate::types::Ty;
use crate::world::{Match, Matches, Unmatched};

/// The methods that a call can reach.
pub struct Candidates {
    /// The arms of the union split, if there is one.
    pub arms: Vec<Arguments>,
    /// For each arm that can be called, its place and its methods.
    found: SmallVec<[(usize, Rc<Matches>); 1]>,
    /// How many methods that makes.
    pub count: usize,
    pub covered: bool,
    pub ambiguous: bool,
}

impl Interpreter<'_> {
    pub fn module_max_methods(&self, site: Site) -> usize {
        self.world
            .max_methods(self.stack[site.depth].frame.method.module)
            .unwrap_or(self.rulebook.limits.methods)
    }

    pub fn candidates(
        &self,
        site: Site,
        arguments: &Arguments,
        max_methods: Option<usize>,
    ) -> Result<Candidates, Remark> {
        let limit = max_methods.unwrap_or_else(|| self.module_max_methods(site));
        let arms =
            arguments.split(self.types, self.rulebook.limits.union_split).unwrap_or_default();
        let mut all =
            Candidates { arms, found: SmallVec::new(), count: 0, covered: true, ambiguous: false };
        for arm in 0..all.arms.len().max(1) {
            let given = all.arms.get(arm).unwrap_or(arguments).types(self.types);
            let Some(matches) = self.world.matches_for(given, limit) else { continue };
            let matches = matches.map_err(|why| match why {
                Unmatched::TooMany => Remark::TooManyMethods { limit },
                Unmatched::Unknown => Remark::MissingFact(format!(
                    "the methods of `{}`",
                    self.types.plainly(|| self.types.show(arguments.at(0).ty()))
                )),
            })?;
            all.covered &= matches.found.iter().any(|matched| matched.covers);
            all.ambiguous |= matches.ambiguous;
            all.count += matches.found.len();
            all.found.push((arm, matches));
        }
        Ok(all)
    }

    pub fn dispatch(
        &mut self,
        site: Site,
        arguments: &Arguments,
        max_methods: Option<usize>,
    ) -> Resolved {
        if let Some(skipped) = self.skipped_call(site) {
            return skipped;
        }
        let Candidates { arms, found, count, covered, ambiguous } =
            match self.candidates(site, arguments, max_methods) {
                Ok(candidates) => candidates,
                Err(why) => return self.give_up(why),
            };
        let has_other_matches = count > 1;
        let mut outcome = Outcome::IMPOSSIBLE;
        let mut targets = Vec::with_capacity(count);
        let matches =
            found.iter().flat_map(|(arm, all)| all.found.iter().map(move |it| (it.clone(), *arm)));
        for (matched, arm) in matches {
            // Once the outcome can get no worse, Julia infers no further method.
            if outcome.result.without_extras() == Elem::ANY
                && !outcome.effects.is_foldable(self.rulebook)
            {
                outcome = Outcome::UNKNOWN;
                targets.push(Target::uninferred(matched));
                continue;
            }
            let (target, exception) = self.infer_target(
                site,
                matched,
                arms.get(arm).unwrap_or(arguments),
                has_other_matches,
                false,
            );
            let result = self.lattice.unconditional(target.result);
            let own = Outcome { result, exception, effects: target.effects };
            outcome = if targets.is_empty() { own } else { outcome.or(own, self.lattice) };
            targets.push(target);
        }
        if targets.is_empty() {
            self.remarks.add(Remark::NoMethod);
        }
        if !covered || ambiguous || targets.is_empty() {
            outcome = outcome.or(Outcome::throws(Ty::METHOD_ERROR), self.lattice);
        }
        if has_other_matches {
            outcome.result = self.lattice.guarded(outcome.result, || &arguments.items);
        }
        outcome.result = self.receive(site, outcome.result, &targets, arguments);
        Resolved {
            outcome,
            call: Call::Methods(Dispatch { targets: targets.into(), covered, ambiguous }),
        }
    }

    /// Brings the merged result of `targets` into the caller's frame.
    pub fn receive(
        &mut self,
        site: Site,
        result: Elem,
        targets: &[Target],
        arguments: &Arguments,
    ) -> Elem {
        let limit = &mut self.stack[site.depth].statement_limit;
        // A cut-off that this frame caused goes no further out.
        *limit = limit.and(result.limit()).outside(site.depth);
        let result = self.as_callers_alias(result.value(), arguments);
        if result.ty() == Ty::BOOL {
            result.holding(self.as_callers_test(result, targets, arguments))
        } else {
            result
        }
    }
}

impl Target {
    /// The callee as inferred with the most that is known of the arguments.
    pub fn sharpest_frame(&self) -> Option<FrameId> {
        self.specialized.or(self.frame)
    }

    pub(super) fn uninferred(matched: Match) -> Self {
        Self {
            matched,
            frame: None,
            specialized: None,
            folded: None,
            result: Elem::ANY,
            effects: Effects::UNKNOWN,
        }
    }
}
