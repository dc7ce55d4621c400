//! The variables of a subtyping proof: their bounds, their scopes and the diagonal rule.
//!
//! Each new lower bound is checked against every upper bound, and the reverse. So a solution that
//! survives always has a value for each variable: the union of its lower bounds.

use smallvec::SmallVec;

use super::search::{Search, Variance};
use crate::types::{Ty, Types};

/// More ways to succeed than this are not followed, and a failure then proves nothing.
const MOST_SOLUTIONS: usize = 256;

/// The bounds of each flexible variable in scope.
pub(super) type Solution = Vec<Bounds>;
pub(super) type Solutions = Vec<Solution>;

#[derive(Clone, Copy)]
pub(super) struct Flexible {
    pub var: Ty,
    depth: u32,
    may_be_diagonal: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Bounds {
    pub lower: SmallVec<[Ty; 2]>,
    pub upper: SmallVec<[Ty; 2]>,
    /// Covariant occurrences, counted up to two.
    covariant: u8,
    pub is_invariant: bool,
    /// Set when a diagonal variable has this one as its value.
    must_be_leaf: bool,
}

impl Bounds {
    /// The value that the bounds leave no choice about.
    pub fn pinned(&self) -> Option<Ty> {
        self.lower.iter().copied().find(|lower| self.upper.contains(lower))
    }

    /// The least value. An argument that is a type gives its variable the kind, not `Type{X}`.
    pub fn least(&self, types: &Types) -> Ty {
        let is_implied =
            |ty: Ty| self.lower.iter().any(|&var| var != ty && types.bounds(var).0 == ty);
        let needed = self.lower.iter().copied().filter(|&ty| !is_implied(ty));
        let least = self.pinned().unwrap_or_else(|| types.union(needed));
        let mut kinds = types.members(&least).iter().map(|&member| types.widen_to_kind(member));
        match kinds.next() {
            Some(kind) if !self.is_invariant && kinds.all(|other| other == kind) => kind,
            _ => least,
        }
    }

    fn mentions(&self, types: &Types, var: Ty) -> bool {
        self.lower.iter().chain(&self.upper).any(|&bound| types.mentions(bound, var))
    }
}

impl Search<'_> {
    pub fn flexible_index(&self, ty: Ty) -> Option<usize> {
        self.flexible.iter().rposition(|flexible| flexible.var == ty)
    }

    /// Adds to `found` the solutions that it lacks.
    pub fn gather(&mut self, new: Solutions, found: &mut Solutions) {
        for solution in new {
            if found.len() == MOST_SOLUTIONS {
                return self.budget.give_up();
            }
            if !found.contains(&solution) {
                found.push(solution);
            }
        }
    }

    /// Runs a goal that depends on the bounds so far, giving it one solution at a time.
    pub fn for_each(
        &mut self,
        solutions: &mut Solutions,
        mut goal: impl FnMut(&mut Self, &mut Solutions),
    ) {
        if solutions.len() == 1 {
            return goal(self, solutions);
        }
        for solution in std::mem::take(solutions) {
            let mut alone = vec![solution];
            goal(self, &mut alone);
            self.gather(alone, solutions);
        }
    }

    fn count_occurrence(&self, index: usize, variance: Variance, bounds: &mut Bounds) {
        let flexible = self.flexible[index];
        if variance == Variance::Invariant && self.depth > flexible.depth {
            bounds.is_invariant = true;
        } else if variance != Variance::Neither && flexible.may_be_diagonal {
            bounds.covariant = (bounds.covariant + 1).min(2);
        }
    }

    pub fn bound_below(
        &mut self,
        index: usize,
        ty: Ty,
        variance: Variance,
        solutions: &mut Solutions,
    ) {
        self.for_each(solutions, |search, alone| {
            let bounds = &mut alone[0][index];
            search.count_occurrence(index, variance, bounds);
            if ty != Ty::BOTTOM && !bounds.lower.contains(&ty) {
                bounds.lower.push(ty);
                for upper in bounds.upper.clone() {
                    search.require(ty, upper, Variance::Neither, alone);
                }
            }
        });
    }

    pub fn bound_above(
        &mut self,
        index: usize,
        ty: Ty,
        variance: Variance,
        solutions: &mut Solutions,
    ) {
        self.for_each(solutions, |search, alone| {
            let bounds = &mut alone[0][index];
            search.count_occurrence(index, variance, bounds);
            if !bounds.upper.contains(&ty) {
                bounds.upper.push(ty);
                for lower in bounds.lower.clone() {
                    search.require(lower, ty, Variance::Neither, alone);
                }
            }
        });
    }

    fn may_be_diagonal(&self, binder: Ty, var: Ty) -> bool {
        !self.types.binder_usage(binder).invariant && self.types.is_leaf(self.types.bounds(var).0)
    }

    /// Brings the variable of a `where` on the right into scope, and returns the body.
    pub fn open_flexible(&mut self, ty: Ty, solutions: &mut Solutions) -> Ty {
        let types = self.types;
        let (var, body) = self.seen.open(types, ty);
        let (lower, upper) = types.bounds(var);
        let may_be_diagonal = self.may_be_diagonal(ty, var);
        self.flexible.push(Flexible { var, depth: self.depth, may_be_diagonal });
        let mut bounds = Bounds::default();
        bounds.lower.extend((lower != Ty::BOTTOM).then_some(lower));
        bounds.upper.extend((upper != Ty::ANY).then_some(upper));
        for solution in solutions {
            // Most signatures have one or two variables, and bounds are large.
            solution.reserve_exact(1);
            solution.push(bounds.clone());
        }
        body
    }

    /// Ends the scope of the innermost flexible variable, settling on its value.
    pub fn close_flexible(&mut self, solutions: &mut Solutions) {
        let types = self.types;
        let Some(Flexible { var, .. }) = self.flexible.pop() else { return };
        solutions.retain_mut(|solution| {
            let Some(bounds) = solution.pop() else { return false };
            for outer in solution.iter_mut().filter(|outer| outer.mentions(types, var)) {
                let value = match (&bounds.lower[..], &bounds.upper[..]) {
                    ([], []) => Ty::ANY,
                    ([], &[upper]) => upper,
                    _ => bounds.least(types),
                };
                for bound in outer.lower.iter_mut().chain(&mut outer.upper) {
                    *bound = types.substitute(*bound, &[(var, value)]);
                }
            }
            (bounds.covariant < 2 && !bounds.must_be_leaf) || self.make_leaf(&bounds, solution)
        });
        if solutions.len() > 1 {
            self.gather(std::mem::take(solutions), solutions);
        }
    }

    /// Whether a variable's value is concrete, or is a variable that can be held to be.
    fn make_leaf(&self, bounds: &Bounds, solution: &mut Solution) -> bool {
        let types = self.types;
        let value = bounds.least(types);
        if let Some(index) = self.flexible_index(value) {
            solution[index].must_be_leaf = true;
            return true;
        }
        // A rigid variable that was met at each of two occurrences is diagonal itself.
        let (lower, upper) = types.bounds(value);
        types.is_leaf(upper)
            || (bounds.covariant > 1
                && self.covariant_rigids.contains(&value)
                && bounds.lower.iter().all(|&bound| bound == value || bound == lower))
    }

    /// The variable and the body of a `where` on the left.
    pub fn open_rigid(&mut self, ty: Ty) -> (Ty, Ty) {
        let (var, body) = self.seen.open(self.types, ty);
        if self.may_be_diagonal(ty, var) {
            self.covariant_rigids.push(var);
        }
        (var, body)
    }

    /// Ends the scope of a rigid variable. A `where` moves freely out of a tuple, so a flexible
    /// variable at the same depth may depend on it. One outside an invariant parameter was chosen
    /// first, so its bounds must hold for every value of the rigid one.
    pub fn close_rigid(&mut self, var: Ty, solutions: &mut Solutions) {
        let types = self.types;
        let (least, greatest) = types.bounds(var);
        for index in 0..self.flexible.len() {
            if self.flexible[index].depth == self.depth {
                continue;
            }
            self.for_each(solutions, |search, alone| {
                let bounds = &mut alone[0][index];
                if !bounds.mentions(types, var) {
                    return;
                }
                let for_all = |bound: Ty| match types.usage(var, bound).invariant {
                    true if least != greatest => Ty::BOTTOM,
                    _ => types.substitute(bound, &[(var, least)]),
                };
                bounds.upper.iter_mut().for_each(|upper| *upper = for_all(*upper));
                for lower in std::mem::take(&mut bounds.lower) {
                    let lower = types.where_all(var, lower);
                    search.bound_below(index, lower, Variance::Neither, alone);
                }
            });
        }
    }
}
