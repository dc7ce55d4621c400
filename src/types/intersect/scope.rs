//! What an intersection has learnt about its variables, and the `where`s that it ends up as.

use crate::types::{Ty, Types};

/// A variable of either side. These bounds replace the declared ones.
#[derive(Clone, Copy)]
pub(super) struct Unknown {
    pub var: Ty,
    pub lower: Ty,
    pub upper: Ty,
    /// Never mentions a variable that has a value; nor does any bound.
    value: Option<Ty>,
    pub is_diagonal: bool,
    pub is_invariant: bool,
    /// Whether it has met a parameter of the other side. This changes only how a result is written.
    pub is_shared: bool,
}

impl PartialEq for Unknown {
    fn eq(&self, other: &Self) -> bool {
        (self.var, self.lower, self.upper) == (other.var, other.lower, other.upper)
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Scope(Vec<Unknown>);

impl Scope {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, types: &Types, var: Ty, is_diagonal: bool, is_invariant: bool) {
        let (lower, upper) = types.bounds(var);
        let (lower, upper) = (self.resolve(types, lower), self.resolve(types, upper));
        self.0.push(Unknown {
            var,
            lower,
            upper,
            value: None,
            is_diagonal,
            is_invariant,
            is_shared: false,
        });
    }

    /// The variable that `ty` is, if it has no value yet.
    pub fn unknown(&self, ty: Ty) -> Option<Unknown> {
        self.0.iter().copied().find(|unknown| unknown.var == ty && unknown.value.is_none())
    }

    /// Whichever of the two is an unknown, and the inner one if both are; then the other.
    pub fn innermost(&self, a: Ty, b: Ty) -> Option<(Unknown, Ty)> {
        let found = self.0.iter().rfind(|it| it.value.is_none() && [a, b].contains(&it.var))?;
        Some((*found, if found.var == a { b } else { a }))
    }

    /// `ty` with the values that are known.
    pub fn resolve(&self, types: &Types, ty: Ty) -> Ty {
        if !types.has_free_vars(ty) {
            return ty;
        }
        let known = self.0.iter().filter_map(|unknown| Some((unknown.var, unknown.value?)));
        types.substitute(ty, &known.collect::<Vec<_>>())
    }

    pub fn assign(&mut self, types: &Types, var: Ty, value: Ty) {
        let replaced = |ty: Ty| types.substitute(ty, &[(var, value)]);
        for unknown in &mut self.0 {
            if unknown.var == var {
                *unknown = Unknown { lower: value, upper: value, value: Some(value), ..*unknown };
            } else {
                unknown.is_shared |= types.mentions(value, unknown.var);
                unknown.value = unknown.value.map(replaced);
                unknown.lower = replaced(unknown.lower);
                unknown.upper = replaced(unknown.upper);
            }
        }
        // A bound cannot be written in terms of its own variable, so such a one is forgotten.
        for index in 0..self.0.len() {
            let Unknown { var, lower, upper, .. } = self.0[index];
            if self.leads_to(types, lower, var) {
                self.0[index].lower = Ty::BOTTOM;
            }
            if self.leads_to(types, upper, var) {
                self.0[index].upper = Ty::ANY;
            }
        }
    }

    /// Changes the bounds of a variable, unless they would then depend on it.
    pub fn narrow(&mut self, types: &Types, var: Ty, lower: Ty, upper: Ty) -> bool {
        if self.leads_to(types, lower, var) || self.leads_to(types, upper, var) {
            return false;
        }
        if lower == upper {
            self.assign(types, var, upper);
        } else if let Some(unknown) = self.0.iter_mut().find(|unknown| unknown.var == var) {
            (unknown.lower, unknown.upper) = (lower, upper);
        }
        true
    }

    /// Whether `ty` mentions `var`, itself or through the bounds of other variables.
    fn leads_to(&self, types: &Types, ty: Ty, var: Ty) -> bool {
        let mut reached: Vec<Ty> = types.free_vars(ty).collect();
        let mut next = 0;
        while let Some(&found) = reached.get(next) {
            if found == var {
                return true;
            }
            next += 1;
            let bounds = self.unknown(found).into_iter().flat_map(|it| [it.lower, it.upper]);
            for other in bounds.flat_map(|bound| types.free_vars(bound)) {
                if !reached.contains(&other) {
                    reached.push(other);
                }
            }
        }
        false
    }

    fn needs(&self, types: &Types, user: &Unknown, var: Ty) -> bool {
        self.leads_to(types, user.lower, var) || self.leads_to(types, user.upper, var)
    }

    /// Puts `ty` under the variables from `first` on, and drops them. Those that an earlier
    /// variable has come to depend on stay, and are closed with that one.
    pub fn close(&mut self, types: &Types, ty: Ty, first: usize) -> Ty {
        let mut ty = self.resolve(types, ty);
        let is_free_to_go = |scope: &Self, index: usize| {
            !scope.0.iter().any(|user| scope.needs(types, user, scope.0[index].var))
        };
        while let Some(index) = (first..self.len()).rfind(|&index| is_free_to_go(self, index)) {
            let unknown = self.0.remove(index);
            ty = unknown.bind(types, ty);
        }
        ty
    }

    /// `ty` under all the variables from `first` on, for a scope that is being given up.
    pub fn abandon(mut self, types: &Types, ty: Ty, first: usize) -> Ty {
        let ty = self.resolve(types, ty);
        self.0.drain(..first);
        self.close(types, ty, 0)
    }
}

impl Unknown {
    fn bind(self, types: &Types, mut ty: Ty) -> Ty {
        // Left alone, a variable that now occurs only covariantly could be read as diagonal.
        let usage = types.usage(self.var, ty);
        if !(usage.invariant || (self.is_diagonal && usage.is_diagonal())) {
            ty = types.widen_covariant(ty, self.var, self.upper, self.is_invariant);
        }
        if !types.mentions(ty, self.var) {
            return ty;
        }
        types.where_within(self.var, self.lower, self.upper, ty)
    }
}
