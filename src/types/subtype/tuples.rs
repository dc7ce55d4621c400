//! Subtyping between tuple types, whose lengths may be variables.

use super::bounds::{Solution, Solutions};
use super::search::{Search, Variance};
use crate::types::{TupleParts, Ty, Type};

/// The length of a tuple: a number, plus perhaps a variable that is still unknown.
#[derive(Clone, Copy)]
struct Length {
    known: i64,
    unknown: Option<Ty>,
}

impl Search<'_> {
    pub fn require_tuple(
        &mut self,
        a: TupleParts,
        b: TupleParts,
        variance: Variance,
        solutions: &mut Solutions,
    ) {
        if !a.may_be_as_long_as(&b) {
            return solutions.clear();
        }
        if a.repeated.is_none() && b.length.is_none() {
            return self.require_elements(a, b, a.leading.len(), variance, solutions);
        }
        let unnamed = (a.repeated.is_some() && a.length.is_none() && b.length.is_some())
            .then(|| self.seen.invent(self.types, "N"));
        let a = TupleParts { length: a.length.or(unnamed), ..a };
        self.for_each(solutions, |search, alone| search.require_length(a, b, alone));
        self.for_each(solutions, |search, alone| {
            // Two elements of a tail show all that more would, the diagonal rule included.
            let enough = a.leading.len().max(b.leading.len()) + 2;
            let count = match search.length(a, &alone[0]) {
                Some(Length { known, unknown: None }) => enough.min(known as usize),
                _ => enough,
            };
            search.require_elements(a, b, count.max(a.leading.len()), variance, alone);
        });
        if let Some(var) = unnamed {
            self.close_rigid(var, solutions);
        }
    }

    fn require_elements(
        &mut self,
        a: TupleParts,
        b: TupleParts,
        count: usize,
        variance: Variance,
        solutions: &mut Solutions,
    ) {
        let pairs = || (0..count).filter_map(|index| a.element(index).zip(b.element(index)));
        if pairs().any(|(a, b)| self.types.evident_subtype(a, b) == Some(false)) {
            return solutions.clear();
        }
        pairs().for_each(|(a, b)| self.require(a, b, variance, solutions));
    }

    fn require_length(&mut self, a: TupleParts, b: TupleParts, alone: &mut Solutions) {
        let (own, wanted) = match (self.length(a, &alone[0]), self.length(b, &alone[0])) {
            (Some(own), Some(wanted)) => (own, wanted),
            (own, None) => {
                let shortest = own.map_or(a.leading.len() as i64, |own| own.known);
                return alone.retain(|_| shortest >= b.leading.len() as i64);
            }
            (None, Some(_)) => return alone.clear(),
        };
        let excess = own.known - wanted.known;
        let (left, right) = match (own.unknown, wanted.unknown) {
            (left, right) if left == right => return alone.retain(|_| excess == 0),
            (left, Some(right)) if excess >= 0 => (self.sum(left, excess), right),
            (Some(left), right) if excess <= 0 => (left, self.sum(right, -excess)),
            _ => return alone.clear(),
        };
        self.require_equal_params(&[left], &[right], alone);
    }

    /// `var + known` as a bound. There is no such type, so `Vararg{var, known}` stands for it.
    fn sum(&self, var: Option<Ty>, known: i64) -> Ty {
        match var {
            None => self.types.param_of_int(known),
            Some(var) if known == 0 => var,
            Some(var) => self.types.vararg(var, Some(self.types.param_of_int(known))),
        }
    }

    /// `None` for a tail of any length.
    fn length(&self, tuple: TupleParts, solution: &Solution) -> Option<Length> {
        let types = self.types;
        let mut known = tuple.leading.len() as i64;
        if tuple.repeated.is_none() {
            return Some(Length { known, unknown: None });
        }
        let mut rest = tuple.length?;
        for _ in 0..=2 * solution.len() {
            if let Some(count) = types.int_param(rest) {
                return Some(Length { known: known.saturating_add(count), unknown: None });
            } else if let Type::Vararg { element, length: Some(count) } = *types.get(rest) {
                known += types.int_param(count).unwrap_or(0);
                rest = element;
            } else if let Some(value) = self.flexible_index(rest).and_then(|i| solution[i].pinned())
            {
                rest = value;
            }
        }
        Some(Length { known, unknown: Some(rest) })
    }
}
