//! The values that a call gives to the variables of a signature that contains it.

use super::bounds::Bounds;
use super::search::{Search, Variance};
use crate::types::{Ty, Type, Types};

impl Types {
    /// A value for each outer `where` of `signature`, outermost first, if `call <: signature`.
    pub(in crate::types) fn static_params(&self, call: Ty, signature: Ty) -> Option<Vec<Ty>> {
        if !matches!(self.get(signature), Type::Where { .. }) {
            return self.subtype(call, signature).then(Vec::new);
        }
        self.answers.static_params.get((call, signature), || {
            let mut search = Search::new(self, call, signature);
            let (mut body, mut rigid) = (call, Vec::new());
            while let Type::Where { .. } = self.get(body) {
                let opened = search.open_rigid(body);
                rigid.push(opened.0);
                body = opened.1;
            }
            let values = search.values_by_cases(body, signature);
            // That was a search for `call <: signature` too, which is usually asked next.
            if rigid.is_empty() && !search.budget.is_spent() && self.is_dispatch_tuple(call) {
                self.answers.subtypes.get((call, signature), || Some(values.is_some()));
            }
            values.or_else(|| {
                let is_subtle = search.budget.is_spent() || !rigid.is_empty();
                (is_subtle && self.subtype(call, signature)).then(|| self.where_vars(signature))
            })
        })
    }
}

impl Search<'_> {
    /// A variable is determined only if all the cases of the call agree on it.
    fn values_by_cases(&mut self, call: Ty, signature: Ty) -> Option<Vec<Ty>> {
        let Some(cases) = self.cases(call, signature, false) else {
            return self.values(call, signature);
        };
        let declared = self.types.where_vars(signature);
        let mut agreed: Option<Vec<Ty>> = None;
        for case in cases {
            let mut values = self.values_by_cases(case, signature)?;
            for (index, &earlier) in agreed.iter().flatten().enumerate() {
                if !self.types.same_structure(earlier, values[index]) {
                    values[index] = declared[index];
                }
            }
            agreed = Some(values);
        }
        agreed
    }

    fn values(&mut self, call: Ty, signature: Ty) -> Option<Vec<Ty>> {
        let declared = self.types.where_vars(signature);
        let mut solutions = vec![Vec::new()];
        let body = declared.iter().fold(signature, |ty, _| self.open_flexible(ty, &mut solutions));
        self.require(call, body, Variance::Neither, &mut solutions);
        let scope = self.flexible.clone();
        let chosen = solutions.into_iter().find(|solution| {
            self.flexible.clone_from(&scope);
            let mut alone = vec![solution.clone()];
            scope.iter().for_each(|_| self.close_flexible(&mut alone));
            !alone.is_empty()
        });
        self.flexible.clear();
        Some(declared.iter().zip(&chosen?).map(|(&var, bounds)| self.value(var, bounds)).collect())
    }

    /// Julia takes the least solution.
    fn value(&self, declared: Ty, bounds: &Bounds) -> Ty {
        let types = self.types;
        let below = |upper: Ty| types.with_bounds(declared, Ty::BOTTOM, types.closure(upper));
        match bounds.least(types) {
            Ty::BOTTOM if bounds.upper.contains(&Ty::BOTTOM) => Ty::BOTTOM,
            Ty::BOTTOM => match bounds.upper.last() {
                Some(&upper) if upper != types.bounds(declared).1 => below(upper),
                _ => declared,
            },
            least if matches!(types.get(least), Type::Vararg { .. }) => declared,
            least if bounds.is_invariant && types.is_var(least) => {
                let (lower, upper) = types.bounds(least);
                let lower = if types.has_free_vars(lower) { Ty::BOTTOM } else { lower };
                types.with_bounds(declared, lower, types.closure(upper))
            }
            least if types.has_free_vars(least) => below(least),
            least if bounds.is_invariant || types.is_leaf(least) => least,
            least => below(least),
        }
    }
}
