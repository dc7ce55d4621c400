//! The search for a proof that one type is a subtype of another.
//!
//! A variable bound on the left is rigid: the proof must hold whatever it is. One bound on the
//! right is flexible: the proof may choose it, and collects bounds on it as it goes. A union on the
//! right offers a choice too. In place of backtracking, the search carries every way in which the
//! proof can still succeed, as a list of solutions that each goal narrows. An empty list is failure.
//!
//! The members of a union on the left must all fit, but each may do so by other choices. So where a
//! choice fails for a type as a whole, the type is split into its cases, and each chooses afresh.

use super::bounds::{Flexible, Solutions};
use crate::types::cache::SearchBudget;
use crate::types::variables::SeenVars;
use crate::types::{Ty, Type, TypeName, Types};

/// Where a goal arose, which decides how a variable met there counts for the diagonal rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variance {
    /// An element of a tuple, also of one that is a bound.
    Covariant,
    Invariant,
    Neither,
}

pub(super) struct Search<'a> {
    pub types: &'a Types,
    pub budget: SearchBudget<'a>,
    pub seen: SeenVars,
    /// In scope, outermost first. Each solution has bounds for them, in the same order.
    pub flexible: Vec<Flexible>,
    /// The rigid variables that the diagonal rule applies to, where they occur twice.
    pub covariant_rigids: Vec<Ty>,
    /// How many invariant parameters enclose the current goal.
    pub depth: u32,
}

impl<'a> Search<'a> {
    pub fn new(types: &'a Types, a: Ty, b: Ty) -> Self {
        Self {
            types,
            budget: SearchBudget::new(&types.answers),
            seen: SeenVars::free_in(types, [a, b]),
            flexible: Vec::new(),
            covariant_rigids: Vec::new(),
            depth: 0,
        }
    }

    pub fn decide(mut self, a: Ty, b: Ty) -> Option<bool> {
        let mut solutions = vec![Vec::new()];
        self.decompose(a, b, Variance::Neither, &mut solutions);
        let is_proved = !solutions.is_empty();
        (is_proved || !self.budget.is_spent()).then_some(is_proved)
    }

    /// Narrows `solutions` to those in which `a <: b`.
    pub fn require(&mut self, a: Ty, b: Ty, variance: Variance, solutions: &mut Solutions) {
        let types = self.types;
        if solutions.is_empty() || a == b || b == Ty::ANY {
            return;
        }
        if !self.budget.enter() {
            return solutions.clear();
        }
        if types.has_free_vars(a) || types.has_free_vars(b) {
            match types.evident_subtype(a, b) {
                Some(false) => solutions.clear(),
                _ => self.decompose(a, b, variance, solutions),
            }
        } else {
            match types.decide_subtype(a, b) {
                Some(true) => {}
                Some(false) => solutions.clear(),
                None => {
                    self.budget.give_up();
                    solutions.clear();
                }
            }
        }
        self.budget.leave();
    }

    fn decompose(&mut self, a: Ty, b: Ty, variance: Variance, solutions: &mut Solutions) {
        // Of two flexible variables the inner one takes the bound, as it is chosen later.
        match (self.flexible_index(a), self.flexible_index(b)) {
            (left, Some(right)) if left < Some(right) => {
                return self.bound_below(right, a, variance, solutions);
            }
            (Some(left), _) => return self.bound_above(left, b, variance, solutions),
            _ => {}
        }
        let types = self.types;
        match (types.get(a), types.get(b)) {
            (Type::Bottom, _) => {}
            (Type::Union(members), _) => {
                members.iter().for_each(|&member| self.require(member, b, variance, solutions));
            }
            (&Type::Var { upper, .. }, &Type::Var { lower, .. }) => {
                self.require_any([(upper, b), (a, lower)], Variance::Neither, solutions);
            }
            (_, Type::Union(members)) if members.contains(&a) => {}
            (&Type::Var { upper, .. }, Type::Union(members)) => {
                let vars = members.iter().filter(|&&member| types.is_var(member));
                let goals = [(upper, b)].into_iter().chain(vars.map(|&var| (a, var)));
                self.require_any(goals, variance, solutions);
            }
            (Type::Var { .. }, Type::Where { .. }) if types.as_data(types.unwrap(b)).is_none() => {
                self.choose_by_cases(a, b, variance, solutions);
            }
            (&Type::Var { upper, .. }, _) => self.require(upper, b, variance, solutions),
            (_, &Type::Var { lower, .. }) => self.require(a, lower, variance, solutions),
            (Type::Where { .. }, _) => {
                let (var, body) = self.open_rigid(a);
                self.require(body, b, variance, solutions);
                self.close_rigid(var, solutions);
            }
            (_, Type::Union(_) | Type::Where { .. }) => {
                self.choose_by_cases(a, b, variance, solutions)
            }
            (
                Type::Data { name: TypeName::TUPLE, params: own },
                Type::Data { name: TypeName::TUPLE, params },
            ) => {
                let variance =
                    if variance == Variance::Invariant { variance } else { Variance::Covariant };
                self.require_tuple(
                    types.split_params(own),
                    types.split_params(params),
                    variance,
                    solutions,
                );
            }
            (Type::Data { .. }, Type::Data { name, params }) => {
                self.require_nominal(a, b, *name, params, solutions);
            }
            (&Type::Value(a), &Type::Value(b)) if types.identical(a, b) => {}
            _ => solutions.clear(),
        }
    }

    fn choose_by_cases(&mut self, a: Ty, b: Ty, variance: Variance, solutions: &mut Solutions) {
        let before = solutions.clone();
        if let Type::Union(members) = self.types.get(b) {
            self.require_any(members.iter().map(|&member| (a, member)), variance, solutions);
        } else {
            let body = self.open_flexible(b, solutions);
            self.require(a, body, variance, solutions);
            self.close_flexible(solutions);
        }
        if solutions.is_empty()
            && let Some(cases) = self.cases(a, b, false).or_else(|| self.cases(a, b, true))
        {
            *solutions = before;
            cases.into_iter().for_each(|case| self.require(case, b, variance, solutions));
        }
    }

    /// Keeps the solutions of each goal. One that asks for nothing makes the others needless.
    fn require_any(
        &mut self,
        goals: impl IntoIterator<Item = (Ty, Ty)>,
        variance: Variance,
        solutions: &mut Solutions,
    ) {
        let mut found = Solutions::new();
        for (a, b) in goals {
            if self.types.evident_subtype(a, b) == Some(false) {
                continue;
            }
            let mut attempt = solutions.clone();
            self.require(a, b, variance, &mut attempt);
            if attempt == *solutions {
                return;
            }
            self.gather(attempt, &mut found);
        }
        *solutions = found;
    }

    /// Types whose union is `a`, by splitting its first covariant union that could matter to `b`.
    /// With `in_bounds`, a union that bounds a rigid variable is split too, which forgets the
    /// variable.
    pub fn cases(&self, a: Ty, b: Ty, in_bounds: bool) -> Option<Vec<Ty>> {
        let types = self.types;
        match *types.get(a) {
            Type::Union(ref members) => Some(members.to_vec()),
            Type::Var { upper, .. } if in_bounds && self.flexible_index(a).is_none() => {
                self.cases(upper, b, in_bounds)
            }
            Type::Where { var, body } => {
                let cases = self.cases(body, b, false)?;
                Some(
                    cases
                        .into_iter()
                        .map(|case| types.rebind(var, types.binder_usage(a), case))
                        .collect(),
                )
            }
            Type::Data { name: TypeName::TUPLE, ref params } => {
                let against = types.tuple_parts(types.unwrap(b));
                params.iter().enumerate().find_map(|(index, &param)| {
                    let target = against.and_then(|parts| parts.element(index));
                    if target.is_some_and(|target| !types.has_free_vars(target)) {
                        return None;
                    }
                    let replaced = |case: Ty| {
                        let mut params = params.clone();
                        params[index] = case;
                        types.tuple(&params)
                    };
                    let cases = self.cases(param, Ty::ANY, in_bounds)?;
                    Some(cases.into_iter().map(replaced).collect())
                })
            }
            _ => None,
        }
    }

    fn require_nominal(
        &mut self,
        a: Ty,
        b: Ty,
        name: TypeName,
        params: &[Ty],
        solutions: &mut Solutions,
    ) {
        let types = self.types;
        if name != TypeName::TYPE && types.widen_to_kind(a) != a {
            return self.require(types.widen_to_kind(a), b, Variance::Neither, solutions);
        }
        // A kind holds many types, so only a variable free to be any of them covers it.
        if name == TypeName::TYPE && types.is_kind(a) && a != Ty::TYPEOF_BOTTOM {
            return self.require(Ty::TYPE, b, Variance::Neither, solutions);
        }
        match types.params_as(a, name) {
            None => solutions.clear(),
            Some(own) => self.require_equal_params(own, params, solutions),
        }
    }

    pub fn require_equal_params(&mut self, a: &[Ty], b: &[Ty], solutions: &mut Solutions) {
        self.depth += 1;
        a.iter().zip(b).for_each(|(&a, &b)| self.require_equal(a, b, solutions));
        self.depth -= 1;
    }

    fn require_equal(&mut self, a: Ty, b: Ty, solutions: &mut Solutions) {
        if a == b || solutions.is_empty() {
            return;
        }
        // Going both ways at every level of `A{B{C{T}}}` would take exponential time.
        let types = self.types;
        if let (Some((name, own)), Some((other, params))) = (types.as_data(a), types.as_data(b))
            && name == other
            && name != TypeName::TUPLE
            && (types.has_free_vars(a) || types.has_free_vars(b))
        {
            return self.require_equal_params(own, params, solutions);
        }
        self.require(a, b, Variance::Invariant, solutions);
        self.require(b, a, Variance::Neither, solutions);
    }
}
