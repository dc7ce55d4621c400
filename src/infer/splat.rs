//! `f(xs...)`: works out the items of each collection, then infers the call on them.
//!
//! Tuples and arrays are read off their types. Anything else is iterated abstractly: item by item
//! while each step surely yields one, then to a fixed point that covers all the rest.

use super::arguments::Arguments;
use super::call::Resolved;
use super::interpreter::Interpreter;
use super::stack::Site;
use super::{Call, Effects, Outcome, Remark, Splat, Spread};
use crate::lattice::{Elem, Operation};
use crate::types::{Ty, TypeName, Value};

impl Spread {
    fn of(items: Vec<Elem>, rest: Option<Ty>) -> Self {
        Self { items, rest: rest.filter(|&element| element != Ty::BOTTOM), iteration: Vec::new() }
    }

    fn anything() -> Self {
        Self::of(Vec::new(), Some(Ty::ANY))
    }

    /// The collection is never read to its end.
    fn endless() -> Self {
        Self::of(vec![Elem::BOTTOM], None)
    }
}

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
                spreads.push(Spread::of(Vec::new(), Some(self.any_item(Ty::BOTTOM, &each))));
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
            match all.rest {
                Some(rest) => all.rest = Some(self.any_item(rest, spread)),
                None => {
                    all.items.extend_from_slice(&spread.items);
                    all.rest = spread.rest;
                }
            }
        }
        all
    }

    fn any_item(&self, start: Ty, spread: &Spread) -> Ty {
        spread
            .items
            .iter()
            .map(|item| item.ty())
            .chain(spread.rest)
            .fold(start, |a, b| self.types.widened_union(a, b))
    }

    fn spread(
        &mut self,
        site: Site,
        iterate: Elem,
        collection: Elem,
        effects: &mut Effects,
    ) -> Spread {
        if let Some(spread) = self.read_directly(collection) {
            return spread;
        }
        if iterate.ty() == Ty::ANY
            || collection.ty() == Ty::ANY
            || self.types.alternatives(collection.ty()).len() > 1
        {
            *effects = Effects::UNKNOWN;
            return Spread::anything();
        }
        self.iterate(Site { is_used: true, ..site }, iterate, collection, effects)
    }

    fn read_directly(&self, collection: Elem) -> Option<Spread> {
        let (types, lattice) = (self.types, self.lattice);
        let ty = collection.ty();
        if let Some(Value::Svec(items)) = collection.constant().map(|val| types.value(val)) {
            return Some(Spread::of(
                items.iter().map(|&item| lattice.constant(item)).collect(),
                None,
            ));
        }
        let tuple = match types.as_data(types.unwrap(ty)) {
            Some((TypeName::NAMED_TUPLE, params)) => {
                types.intersect(types.closed(params[1], ty), Ty::TUPLE)
            }
            Some((TypeName::ARRAY, _)) => {
                return Some(Spread::of(
                    Vec::new(),
                    Some(self.rules.item_type(ty, TypeName::ARRAY, 0)),
                ));
            }
            Some((name @ TypeName::GENERIC_MEMORY, _)) => {
                return Some(Spread::of(Vec::new(), Some(self.rules.item_type(ty, name, 1))));
            }
            _ if ty == Ty::SIMPLE_VECTOR => return Some(Spread::anything()),
            _ => ty,
        };
        let shapes =
            types.alternatives(tuple).into_iter().map(|member| Arguments::of_tuple(types, member));
        let shapes: Vec<Arguments> = shapes.collect::<Option<_>>()?;
        if let [only] = &shapes[..] {
            let mut items = lattice.known_fields(collection).unwrap_or_default().into_vec();
            items.extend(only.items.iter().skip(items.len()));
            for (index, item) in items.iter_mut().enumerate() {
                *item = lattice.after(Operation::Field(index), &[collection], *item);
            }
            return Some(Spread::of(items, only.rest));
        }
        let length = shapes[0].items.len();
        if shapes.iter().any(|shape| shape.rest.is_some() || shape.items.len() != length) {
            return Some(Spread::anything());
        }
        let merged = |position: usize| {
            shapes.iter().fold(Elem::BOTTOM, |all, shape| lattice.merge(all, shape.items[position]))
        };
        Some(Spread::of((0..length).map(merged).collect(), None))
    }

    fn iterate(
        &mut self,
        site: Site,
        iterate: Elem,
        collection: Elem,
        effects: &mut Effects,
    ) -> Spread {
        let (types, lattice, rules) = (self.types, self.lattice, self.rules);
        let most_items = self.rulebook.limits.splat_items;
        let mut next = |state: Option<Elem>| {
            let resolved = self.call(
                site,
                &Arguments::of([iterate, collection].into_iter().chain(state)),
                None,
            );
            *effects = effects.and(resolved.outcome.effects);
            (resolved.call, resolved.outcome.result)
        };
        let part = |step: Elem, index: i64| rules.field(step, lattice.literal(types.int(index)));
        let mut spread = Spread::of(Vec::new(), None);
        let mut state = None;
        let mut step = loop {
            let (call, step) = next(state);
            spread.iteration.push((call, step));
            let surely_yields = types
                .tuple_parts(step.ty())
                .is_some_and(|it| it.leading.len() == 2 && it.repeated.is_none());
            if step.ty() == Ty::NOTHING {
                return spread;
            } else if !surely_yields || spread.items.len() >= most_items {
                break step.ty();
            } else if state.is_some_and(|state| lattice.le(part(step, 2), state)) {
                effects.terminates = false;
                return Spread::endless();
            }
            spread.items.push(part(step, 1));
            state = Some(part(step, 2));
        };
        let may_end_at_once = types.overlaps(step, Ty::NOTHING);
        let (mut item, mut state) = (Ty::BOTTOM, Ty::BOTTOM);
        while item != Ty::ANY {
            let pair = types.intersect(step, types.tuple(&[Ty::ANY, Ty::ANY]));
            match types.params_of(pair, TypeName::TUPLE) {
                Some(&[new_item, new_state])
                    if !(types.subtype(new_item, item) && types.subtype(new_state, state)) =>
                {
                    (item, state) = (
                        types.widened_union(item, new_item),
                        types.widened_union(state, new_state),
                    );
                    step = next(Some(Elem::of(state))).1.ty();
                }
                None if pair != Ty::BOTTOM => item = Ty::ANY,
                _ if types.overlaps(step, Ty::NOTHING) => break,
                _ if may_end_at_once => {
                    effects.terminates = false;
                    return Spread::of(spread.items, None);
                }
                _ => {
                    *effects = effects.and(Effects { terminates: false, ..Effects::THROWS });
                    return Spread::endless();
                }
            }
        }
        // The loop stopped early, so `iterate` may meet states that it was not inferred for.
        if item == Ty::ANY
            && !types.subtype(types.declared_field(rules.subtract(step, Ty::NOTHING), 1), state)
        {
            *effects = Effects::UNKNOWN;
        }
        Spread::of(spread.items, Some(item))
    }
}
