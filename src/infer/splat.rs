//! `f(xs...)`: works out the items of each collection, then infers the call on them.
//!
//! Unions among the collections are split, and the outcomes of all the cases are merged. Each
//! `Spread` covers every sequence of items that its collection can give, so the call does too.

use std::ops::ControlFlow;

use super::arguments::Arguments;
use super::call::Resolved;
use super::interpreter::Interpreter;
use super::spread::Iteration;
use super::stack::Site;
use super::{Call, Effects, Outcome, Remark, Splat, Spread};
use crate::lattice::Elem;
use crate::types::Ty;

impl Interpreter<'_> {
    /// `arguments` are `_apply_iterate`, `iterate`, the function and the collections.
    pub fn splat(
        &mut self,
        site: Site,
        arguments: &Arguments,
        max_methods: Option<usize>,
    ) -> Resolved {
        let (types, lattice) = (self.types, self.lattice);
        let (iterate, function) = (arguments.at(1), arguments.at(2));
        let is_definite = !function.is_just_type()
            || (types.is_dispatch_element(function.ty())
                && function.ty() != Ty::INTRINSIC_FUNCTION);
        if !is_definite || arguments.items.len() < 3 {
            return self.give_up(Remark::UnknownCallee);
        }
        let collections = Arguments {
            rest: arguments.rest,
            ..Arguments::of(arguments.items[3..].iter().copied())
        };
        let max_methods = max_methods.or(Some(self.module_max_methods(site)));
        let mut outcome = Outcome::IMPOSSIBLE;
        let mut splats = Vec::new();
        let cases = collections.split(types, self.rulebook.limits.splat_split);
        for case in cases.unwrap_or(vec![collections]) {
            if outcome.result.without_extras() == Elem::ANY {
                return Resolved::dynamic(Outcome::UNKNOWN);
            }
            let mut effects = Effects::TOTAL;
            let mut spreads: Vec<Spread> = case
                .items
                .iter()
                .map(|&collection| self.spread(site, iterate, collection, &mut effects))
                .collect();
            if let Some(collection) = case.rest {
                let each = self.spread(site, iterate, Elem::of(collection), &mut effects);
                spreads
                    .push(Spread::of(Vec::new(), Some(types.widened_union_of(each.item_types()))));
            }
            let exception = if effects.nothrow { Ty::BOTTOM } else { Ty::ANY };
            outcome = outcome.or(Outcome { result: Elem::BOTTOM, exception, effects }, lattice);
            if spreads.iter().all(|spread| !spread.items.iter().any(|item| item.is_bottom())) {
                let resolved = self.call(site, &self.joined(function, &spreads), max_methods);
                outcome = outcome.or(resolved.outcome, lattice);
                splats.push(Splat { spreads, call: resolved.call });
            }
        }
        Resolved { outcome, call: Call::Splat(splats.into()) }
    }

    /// Past a collection of unknown length, no item has a known position.
    fn joined(&self, function: Elem, spreads: &[Spread]) -> Arguments {
        let mut all = Arguments::of([function]);
        for spread in spreads {
            all.rest = match all.rest {
                Some(rest) => {
                    Some(self.types.widened_union_of([rest].into_iter().chain(spread.item_types())))
                }
                None => {
                    all.items.extend_from_slice(&spread.items);
                    spread.rest
                }
            };
        }
        all
    }

    /// The items of one collection. `effects` gains those of reading them.
    fn spread(
        &mut self,
        site: Site,
        iterate: Elem,
        collection: Elem,
        effects: &mut Effects,
    ) -> Spread {
        if let Some(spread) = Spread::stored(self.lattice, collection) {
            return spread;
        }
        if iterate.ty() == Ty::ANY
            || collection.ty() == Ty::ANY
            || self.types.alternatives(collection.ty()).len() > 1
        {
            *effects = Effects::UNKNOWN;
            return Spread::anything();
        }
        let mut iteration =
            Iteration::new(self.rules, self.lattice, self.rulebook.limits.splat_items);
        let mut state = None;
        loop {
            let arguments = Arguments::of([iterate, collection].into_iter().chain(state));
            let Resolved { outcome, call } =
                self.call(Site { is_used: true, ..site }, &arguments, None);
            *effects = effects.and(outcome.effects);
            match iteration.advance(call, outcome.result) {
                ControlFlow::Continue(next) => state = Some(next),
                ControlFlow::Break(ending) => {
                    *effects = effects.and(ending.effects());
                    return iteration.finish(ending);
                }
            }
        }
    }
}
