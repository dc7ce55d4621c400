//! What must hold of the unknowns for two parameters to be equal, or for a bound to be met.
//!
//! These are necessary conditions only: no outcome means that it cannot be, and nothing more.

use super::meet::{Meet, Outcomes, Params, yielding};
use super::scope::{Scope, Unknown};
use crate::types::{TupleParts, Ty, Type, TypeName};

impl Meet<'_> {
    /// For `a == b`. The result stands for both.
    pub fn unify(&mut self, a: Ty, b: Ty, scope: Scope) -> Outcomes {
        self.step(Self::unify_resolved, a, b, scope)
    }

    /// For `a <: b`. The result means nothing.
    pub fn within(&mut self, a: Ty, b: Ty, scope: Scope) -> Outcomes {
        yielding(Ty::ANY, self.step(Self::within_resolved, a, b, scope))
    }

    fn all_within(&mut self, pairs: [(Ty, Ty); 2], scope: Scope) -> Outcomes<Params> {
        self.pairwise(Self::within, &pairs.map(|it| it.0), &pairs.map(|it| it.1), scope)
    }

    fn unify_resolved(&mut self, a: Ty, b: Ty, scope: Scope) -> Outcomes {
        let types = self.types;
        if let Some((unknown, value)) = scope.innermost(a, b) {
            return self.assign(unknown, value, scope);
        }
        let (a, b) =
            if types.has_free_vars(a) && !types.has_free_vars(b) { (b, a) } else { (a, b) };
        if !types.has_free_vars(b) {
            let may_be_equal = types.may_be_subtype(a, b) && types.may_be_subtype(b, a);
            return if may_be_equal { vec![(a, scope)] } else { Vec::new() };
        }
        match (types.get(a), types.get(b)) {
            (Type::Data { name: x, params: xs }, Type::Data { name: y, params: ys })
                if x == y && (*x != TypeName::TUPLE || self.have_fixed_length(xs, ys)) =>
            {
                let unified = self.pairwise(Self::unify, xs, ys, scope).into_iter();
                unified.map(|(params, scope)| (types.data(*x, &params), scope)).collect()
            }
            _ if self.cannot_be_equal(a, b) => Vec::new(),
            _ => yielding(a, self.all_within([(a, b), (b, a)], scope)),
        }
    }

    fn have_fixed_length(&self, a: &[Ty], b: &[Ty]) -> bool {
        let is_fixed = |params| self.types.split_params(params).repeated.is_none();
        a.len() == b.len() && is_fixed(a) && is_fixed(b)
    }

    /// `within` takes a `where` for any one of its instances, and so would miss these.
    fn cannot_be_equal(&self, a: Ty, b: Ty) -> bool {
        let types = self.types;
        let is_one_of_many = |one: Ty, many: Ty| {
            types.as_data(one).is_some_and(|data| data.0 != TypeName::TUPLE)
                && types
                    .where_vars(many)
                    .iter()
                    .any(|&var| types.bounds(var) == (Ty::BOTTOM, Ty::ANY))
        };
        if types.has_free_vars(a) {
            is_one_of_many(a, b) || is_one_of_many(b, a)
        } else {
            !types.may_be_subtype(types.type_type(a), types.closure(types.type_type(b)))
        }
    }

    fn assign(&mut self, unknown: Unknown, value: Ty, mut scope: Scope) -> Outcomes {
        let types = self.types;
        if types.mentions(value, unknown.var) {
            // `T` can be `Union{T, Int}`, but never `Vector{T}`.
            return if types.as_data(value).is_some() { Vec::new() } else { vec![(value, scope)] };
        }
        scope.assign(types, unknown.var, value);
        yielding(value, self.all_within([(unknown.lower, value), (value, unknown.upper)], scope))
    }

    fn within_resolved(&mut self, a: Ty, b: Ty, scope: Scope) -> Outcomes {
        let types = self.types;
        if a == Ty::BOTTOM || b == Ty::ANY || types.members(&b).contains(&a) {
            return vec![(a, scope)];
        } else if !types.has_free_vars(a) && !types.has_free_vars(b) {
            return if types.may_be_subtype(a, b) { vec![(a, scope)] } else { Vec::new() };
        }
        match (scope.unknown(a), scope.unknown(b)) {
            (Some(narrow), Some(wide)) => return self.order(narrow, wide, scope),
            (Some(unknown), None) => return self.bound_above(unknown, b, scope),
            (None, Some(unknown)) => return self.bound_below(unknown, a, scope),
            (None, None) => {}
        }
        match (types.get(a), types.get(b)) {
            (Type::Union(members), _) => {
                yielding(a, self.pairwise(Self::within, members, &vec![b; members.len()], scope))
            }
            (Type::Where { .. }, _) => self.under(a, scope, |meet, a, it| meet.within(a, b, it)),
            // A tuple can lie within a union, or a `where`, in a different way for each of its cases.
            (Type::Data { name: TypeName::TUPLE, .. }, Type::Union(_) | Type::Where { .. }) => {
                let outcomes = self.meet(a, b, scope.clone());
                self.merge(outcomes, scope).into_iter().collect()
            }
            (_, Type::Union(members)) => {
                let each = members.iter().flat_map(|&b| self.within(a, b, scope.clone()));
                let outcomes: Outcomes = each.collect();
                if outcomes.iter().any(|it| it.1 == scope) { vec![(a, scope)] } else { outcomes }
            }
            (_, Type::Where { .. }) => self.under(b, scope, |meet, b, it| meet.within(a, b, it)),
            (Type::Data { name: x, params: xs }, Type::Data { name: y, params: ys }) => {
                match (*x, *y) {
                    (TypeName::TUPLE, TypeName::TUPLE) => {
                        self.tuple_within(types.split_params(xs), types.split_params(ys), scope)
                    }
                    (TypeName::TYPE, _) | (_, TypeName::TYPE) => self.meet(a, b, scope),
                    (_, name) => self.meet_ancestor(a, name, ys, scope),
                }
            }
            _ => Vec::new(),
        }
    }

    fn tuple_within(&mut self, a: TupleParts, b: TupleParts, scope: Scope) -> Outcomes {
        let is_unbounded =
            a.repeated.is_some_and(|it| !self.types.is_var(it)) && a.length.is_none();
        if !a.may_be_as_long_as(&b) || (is_unbounded && b.repeated.is_none()) {
            return Vec::new();
        }
        let scopes = match (a.repeated, b.repeated, a.length.zip(b.length)) {
            (None, ..) => self.has_length(b, a.leading.len(), scope),
            (_, None, _) => self.has_length(a, b.leading.len(), scope),
            (.., Some((m, n))) if a.leading.len() == b.leading.len() => {
                self.unify(m, n, scope).into_iter().map(|outcome| outcome.1).collect()
            }
            _ => vec![scope],
        };
        let has_tail = a.repeated.is_some() && a.length.is_none();
        let count = a.leading.len().max(b.leading.len()) + usize::from(has_tail);
        let (a, b): (Vec<Ty>, Vec<Ty>) =
            (0..count).filter_map(|index| a.element(index).zip(b.element(index))).unzip();
        let each = scopes.into_iter().flat_map(|scope| self.pairwise(Self::within, &a, &b, scope));
        yielding(Ty::ANY, each.collect())
    }

    /// One unknown below another. The link is kept where either has a bound to spare for it.
    fn order(&mut self, narrow: Unknown, wide: Unknown, mut scope: Scope) -> Outcomes {
        let types = self.types;
        if narrow.upper == Ty::ANY && scope.narrow(types, narrow.var, narrow.lower, wide.var) {
            return self.within(narrow.lower, wide.var, scope);
        }
        if wide.lower == Ty::BOTTOM {
            scope.narrow(types, wide.var, narrow.var, wide.upper);
        }
        self.within(narrow.var, wide.upper, scope)
    }

    fn bound_above(&mut self, unknown: Unknown, bound: Ty, scope: Scope) -> Outcomes {
        let types = self.types;
        let outcomes = self.meet(unknown.upper, bound, scope.clone());
        let (upper, mut scope) = self.merge(outcomes, scope.clone()).unwrap_or((Ty::BOTTOM, scope));
        let upper = scope.resolve(types, upper);
        if let Some(Unknown { var, lower, .. }) = scope.unknown(unknown.var) {
            scope.narrow(types, var, lower, upper);
        }
        self.within(unknown.lower, bound, scope)
    }

    fn bound_below(&mut self, unknown: Unknown, bound: Ty, mut scope: Scope) -> Outcomes {
        let types = self.types;
        if matches!(types.get(bound), Type::Value(_)) {
            return self.unify(unknown.var, bound, scope);
        }
        scope.narrow(types, unknown.var, types.union([unknown.lower, bound]), unknown.upper);
        self.within(bound, unknown.upper, scope)
    }
}
