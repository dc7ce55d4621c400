//! The values that two types share.
//!
//! The variables of both sides are unknowns. Each step records only what must hold of them if some
//! value has both types, and where it cannot say what that is it records nothing, so the result
//! errs only by being too large. A union gives several outcomes, each with its own findings.

use smallvec::SmallVec;

use super::scope::{Scope, Unknown};
use crate::types::cache::SearchBudget;
use crate::types::variables::SeenVars;
use crate::types::{TupleParts, Ty, Type, TypeName, Types};

/// A result, with what must hold for it.
pub(super) type Outcomes<Result = Ty> = Vec<(Result, Scope)>;
pub(super) type Params = SmallVec<[Ty; 4]>;
type Step<'a> = fn(&mut Meet<'a>, Ty, Ty, Scope) -> Outcomes;

const MOST_OUTCOMES: usize = 128;

/// The same findings, for another result.
pub(super) fn yielding(ty: Ty, outcomes: Outcomes<impl Sized>) -> Outcomes {
    outcomes.into_iter().map(|outcome| (ty, outcome.1)).collect()
}

pub(super) struct Meet<'a> {
    pub types: &'a Types,
    budget: SearchBudget<'a>,
    seen: SeenVars,
}

impl<'a> Meet<'a> {
    pub fn new(types: &'a Types, a: Ty, b: Ty) -> Self {
        Self {
            types,
            budget: SearchBudget::new(&types.answers),
            seen: SeenVars::free_in(types, [a, b]),
        }
    }

    /// `None` when the budget runs out.
    pub fn run(mut self, a: Ty, b: Ty) -> Option<Ty> {
        let types = self.types;
        let mut scope = Scope::default();
        self.seen.vars().iter().for_each(|&free| scope.add(types, free, false, true));
        let free = scope.len();
        let outcomes = self.decompose(a, b, scope).into_iter();
        let met = types.union(outcomes.map(|(ty, found)| found.abandon(types, ty, free)));
        (!self.budget.is_spent()).then_some(met)
    }

    /// Runs a step on both types as far as they are known, within the budget.
    pub fn step(&mut self, step: Step<'a>, a: Ty, b: Ty, scope: Scope) -> Outcomes {
        if !self.budget.enter() {
            return Vec::new();
        }
        let (a, b) = (scope.resolve(self.types, a), scope.resolve(self.types, b));
        let outcomes = if a == b { vec![(a, scope)] } else { step(self, a, b, scope) };
        self.budget.leave();
        if outcomes.len() > MOST_OUTCOMES {
            self.budget.give_up();
        }
        outcomes
    }

    pub fn meet(&mut self, a: Ty, b: Ty, scope: Scope) -> Outcomes {
        let step: Step = |meet, a, b, scope| {
            let types = meet.types;
            let other = if a == Ty::ANY { b } else { a };
            if (a == Ty::ANY || b == Ty::ANY)
                && !scope.unknown(other).is_some_and(|it| it.is_shared)
            {
                vec![(other, scope)]
            } else if !types.has_free_vars(a) && !types.has_free_vars(b) {
                vec![(types.intersect_by_cases(a, b), scope)]
            } else if types.evidently_disjoint(a, b) {
                Vec::new()
            } else {
                meet.decompose(a, b, scope)
            }
        };
        let mut outcomes = self.step(step, a, b, scope);
        outcomes.retain(|outcome| outcome.0 != Ty::BOTTOM);
        outcomes
    }

    /// One outcome that covers all of `outcomes`, which arose from `scope`.
    pub fn merge(&self, mut outcomes: Outcomes, scope: Scope) -> Option<(Ty, Scope)> {
        if outcomes.len() <= 1 {
            return outcomes.pop();
        }
        let closed = outcomes.into_iter().map(|(ty, own)| own.abandon(self.types, ty, scope.len()));
        Some((self.types.union(closed), scope))
    }

    /// Runs `inside` on the body of a `where` type.
    pub fn under(
        &mut self,
        ty: Ty,
        mut scope: Scope,
        inside: impl FnOnce(&mut Self, Ty, Scope) -> Outcomes,
    ) -> Outcomes {
        let types = self.types;
        let (first, usage) = (scope.len(), types.binder_usage(ty));
        let (var, body) = self.seen.open(types, ty);
        let (lower, upper) = types.bounds(var);
        let is_diagonal = usage.is_diagonal() && types.is_leaf(lower) && self.holds_kinds(upper);
        scope.add(types, var, is_diagonal, usage.invariant);
        let closed = inside(self, body, scope).into_iter();
        self.gather(closed.map(|(ty, mut scope)| (scope.close(types, ty, first), scope)).collect())
    }

    /// Whether `typeof` of each value in a bound lies within the bound, which fails for `Type{Int}`.
    fn holds_kinds(&self, bound: Ty) -> bool {
        self.types.evidently_disjoint(bound, Ty::TYPE)
            || self.types.subtype(Ty::TYPE, self.types.upper_bound(bound))
    }

    /// Outcomes with the same findings become one.
    fn gather(&self, outcomes: Outcomes) -> Outcomes {
        let mut gathered = Outcomes::new();
        for (ty, scope) in outcomes {
            match gathered.iter_mut().find(|other| other.1 == scope) {
                Some(other) => other.0 = self.types.union([other.0, ty]),
                None => gathered.push((ty, scope)),
            }
        }
        gathered
    }

    fn decompose(&mut self, a: Ty, b: Ty, scope: Scope) -> Outcomes {
        match (scope.unknown(a), scope.unknown(b)) {
            (Some(x), Some(y)) if x.is_diagonal && y.is_diagonal => return self.unify(a, b, scope),
            (Some(x), Some(y))
                if y.is_diagonal || (y.is_invariant && !x.is_diagonal && !x.is_invariant) =>
            {
                return self.meet_var(y, a, scope);
            }
            (Some(unknown), _) => return self.meet_var(unknown, b, scope),
            (_, Some(unknown)) => return self.meet_var(unknown, a, scope),
            _ => {}
        }
        let types = self.types;
        match (types.get(a), types.get(b)) {
            (Type::Union(members), _) => {
                let cases = members.iter().flat_map(|&a| self.meet(a, b, scope.clone())).collect();
                self.gather(cases)
            }
            (_, Type::Union(members)) => {
                let cases = members.iter().flat_map(|&b| self.meet(a, b, scope.clone())).collect();
                self.gather(cases)
            }
            (Type::Where { .. }, _) => {
                self.under(a, scope, |meet, a, scope| meet.meet(a, b, scope))
            }
            (_, Type::Where { .. }) => {
                self.under(b, scope, |meet, b, scope| meet.meet(a, b, scope))
            }
            (Type::Data { name: x, params: xs }, Type::Data { name: y, params: ys }) => {
                match (*x, *y) {
                    (TypeName::TUPLE, TypeName::TUPLE) => self.meet_tuples(xs, ys, scope),
                    (x, y) if x == y => {
                        let unified = self.pairwise(Self::unify, xs, ys, scope).into_iter();
                        unified.map(|(params, scope)| (types.data(x, &params), scope)).collect()
                    }
                    (TypeName::TYPE, _) => self.meet_kind(xs[0], b, scope),
                    (_, TypeName::TYPE) => self.meet_kind(ys[0], a, scope),
                    (x, y) if types.inherits(x, y) => self.meet_ancestor(a, y, ys, scope),
                    (x, _) => self.meet_ancestor(b, x, xs, scope),
                }
            }
            _ => Vec::new(),
        }
    }

    /// `ty`, given that its supertype of this name has these parameters.
    pub fn meet_ancestor(
        &mut self,
        ty: Ty,
        name: TypeName,
        params: &[Ty],
        scope: Scope,
    ) -> Outcomes {
        let Some(own) = self.types.params_as(ty, name) else { return Vec::new() };
        let types = self.types;
        let mut outcomes = yielding(ty, self.pairwise(Self::unify, own, params, scope));
        // A method may write `OneTo{T} where T`, though there is no `OneTo{String}`.
        outcomes.retain(|(_, scope)| {
            let known = scope.resolve(types, ty);
            known == ty
                || types.as_data(known).is_none_or(|(name, params)| types.accepts(name, params))
        });
        outcomes
    }

    /// `Type{instance}` and a type of another name.
    fn meet_kind(&mut self, instance: Ty, other: Ty, scope: Scope) -> Outcomes {
        let types = self.types;
        let is_settled = matches!(types.get(instance), Type::Data { .. });
        match scope.unknown(instance) {
            _ if !types.is_kind(other) => Vec::new(),
            _ if other == Ty::TYPEOF_BOTTOM => {
                self.meet(types.type_type(instance), types.type_type(Ty::BOTTOM), scope)
            }
            Some(unknown) if unknown.upper == Ty::ANY => vec![(other, scope)],
            _ if (is_settled || !types.has_free_vars(instance))
                && types.kind_of(instance) != other =>
            {
                Vec::new()
            }
            _ => vec![(types.type_type(instance), scope)],
        }
    }

    /// A variable in covariant position: the value has a type within its upper bound.
    fn meet_var(&mut self, unknown: Unknown, other: Ty, scope: Scope) -> Outcomes {
        let types = self.types;
        let outcomes = self.meet(unknown.upper, other, scope.clone());
        if !unknown.is_diagonal && !unknown.is_invariant && !unknown.is_shared {
            return outcomes;
        }
        let Some((met, mut scope)) = self.merge(outcomes, scope) else { return Vec::new() };
        let met = scope.resolve(types, met);
        let Some(Unknown { var, lower, upper, .. }) = scope.unknown(unknown.var) else {
            return vec![(met, scope)];
        };
        let exact = types.widen_to_kind(met);
        if unknown.is_diagonal && types.is_concrete(exact) {
            yielding(met, self.unify(var, exact, scope))
        } else if unknown.is_diagonal {
            let widest = scope.unknown(met).map_or(met, |other| other.upper);
            let is_narrowed = self.holds_kinds(widest) && scope.narrow(types, var, lower, met);
            vec![(if is_narrowed { var } else { met }, scope)]
        } else if !unknown.is_shared {
            vec![(if met == upper { var } else { met }, scope)]
        } else if types.is_dispatch_element(met) {
            yielding(met, self.within(met, var, scope))
        } else {
            vec![(met, scope)]
        }
    }

    /// Runs `step` on each pair. Bare variables go last, when the most is known about them.
    pub fn pairwise(
        &mut self,
        step: Step<'a>,
        a: &[Ty],
        b: &[Ty],
        scope: Scope,
    ) -> Outcomes<Params> {
        let mut order: Vec<usize> = (0..a.len().min(b.len())).collect();
        order.sort_by_key(|&index| self.is_bare(a[index]) || self.is_bare(b[index]));
        let mut outcomes = vec![(Params::from_slice(&a[..order.len()]), scope)];
        for index in order {
            for (params, scope) in std::mem::take(&mut outcomes) {
                for (ty, scope) in step(self, a[index], b[index], scope) {
                    let mut params = params.clone();
                    params[index] = ty;
                    outcomes.push((params, scope));
                }
            }
            if outcomes.len() > MOST_OUTCOMES {
                self.budget.give_up();
            }
        }
        outcomes
    }

    fn is_bare(&self, ty: Ty) -> bool {
        self.types.members(&ty).iter().any(|&member| self.types.is_var(member))
    }

    /// The elements that both name come first, as they may settle the length of a tail.
    fn meet_tuples(&mut self, a: &[Ty], b: &[Ty], scope: Scope) -> Outcomes {
        let types = self.types;
        let (x, y) = (types.split_params(a), types.split_params(b));
        if !x.may_be_as_long_as(&y) {
            return Vec::new();
        }
        let shared = x.leading.len().min(y.leading.len());
        if shared == 0 {
            let (short, long) = if x.leading.is_empty() { (x, y) } else { (y, x) };
            return self.meet_tail(short, long, scope);
        }
        let (a_rest, b_rest) = (types.tuple(&a[shared..]), types.tuple(&b[shared..]));
        let mut outcomes = Vec::new();
        for (leading, scope) in self.pairwise(Self::meet, &a[..shared], &b[..shared], scope) {
            for (rest, scope) in self.meet(a_rest, b_rest, scope) {
                outcomes.push((self.prepend(&leading, rest), scope));
            }
        }
        outcomes
    }

    fn prepend(&self, leading: &[Ty], rest: Ty) -> Ty {
        let types = self.types;
        types.union(types.members(&rest).iter().map(|&rest| {
            let params = types.params_of(rest, TypeName::TUPLE).unwrap_or(&[Ty::VARARG]);
            types.tuple(&[leading, params].concat())
        }))
    }

    /// `short` has no leading elements.
    fn meet_tail(&mut self, short: TupleParts, long: TupleParts, scope: Scope) -> Outcomes {
        let types = self.types;
        let repeated = vec![short.repeated.unwrap_or(Ty::BOTTOM); long.leading.len()];
        let mut outcomes = Vec::new();
        for (leading, scope) in self.pairwise(Self::meet, &repeated, long.leading, scope) {
            let mut is_empty_covered = false;
            if let Some((a, b)) = short.repeated.zip(long.repeated) {
                let elements = self.meet(a, b, scope.clone());
                if let Some((element, found)) = self.merge(elements, scope.clone()) {
                    // What the elements demand need not hold when there are none.
                    is_empty_covered = found == scope;
                    for (length, found) in self.tail_length(short, long, found) {
                        let tail = types.vararg(element, length);
                        outcomes.push((types.tuple(&[&leading[..], &[tail]].concat()), found));
                    }
                }
            }
            if !is_empty_covered {
                for scope in self.has_length(short, long.leading.len(), scope) {
                    let ended = self.has_length(long, long.leading.len(), scope).into_iter();
                    outcomes.extend(ended.map(|scope| (types.tuple(&leading), scope)));
                }
            }
        }
        outcomes
    }

    /// Two lengths that differ by a constant cannot be related, so only `long`'s is kept.
    fn tail_length(
        &mut self,
        short: TupleParts,
        long: TupleParts,
        scope: Scope,
    ) -> Outcomes<Option<Ty>> {
        match (short.length, long.length) {
            (Some(a), Some(b)) if long.leading.is_empty() => {
                self.unify(a, b, scope).into_iter().map(|it| (Some(it.0), it.1)).collect()
            }
            (Some(a), Some(b)) if a == b => Vec::new(),
            (Some(a), None) if long.leading.is_empty() => vec![(Some(a), scope)],
            (_, length) => vec![(length, scope)],
        }
    }

    /// The scopes in which a tuple that may have `count` elements does have them.
    pub fn has_length(&mut self, tuple: TupleParts, count: usize, scope: Scope) -> Vec<Scope> {
        let Some(length) = tuple.length else { return vec![scope] };
        let count = self.types.param_of_int((count - tuple.leading.len()) as i64);
        self.unify(length, count, scope).into_iter().map(|outcome| outcome.1).collect()
    }
}
