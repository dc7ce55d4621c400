//! Splits unions into their cases, and takes cases away. What is left contains the exact answer.

use smallvec::SmallVec;

use super::{Ty, TypeName, Types};

impl Types {
    /// Whether there are unions among the types, and splitting them costs at most `limit`. The
    /// cost is the product of their lengths, with the longest counted as two.
    pub fn can_split(&self, tys: impl IntoIterator<Item = Ty>, limit: usize) -> bool {
        let (mut cost, mut longest) = (1usize, 2);
        for length in tys.into_iter().map(|ty| self.members(&ty).len()).filter(|&length| length > 1)
        {
            cost = cost.saturating_mul(length.min(longest));
            longest = longest.max(length);
        }
        (2..=limit).contains(&cost)
    }

    /// Every way to pick one member of each union, the first changing fastest.
    pub fn splits(&self, tys: &[Ty]) -> Vec<SmallVec<[Ty; 6]>> {
        let mut all = vec![SmallVec::from_slice(tys)];
        for (position, ty) in tys.iter().enumerate().filter(|(_, ty)| self.members(ty).len() > 1) {
            let so_far = std::mem::take(&mut all);
            for &member in self.members(ty) {
                all.extend(so_far.iter().cloned().map(|mut split| {
                    split[position] = member;
                    split
                }));
            }
        }
        all
    }

    /// `ty` without the cases that lie wholly inside `removed`. A union's cases are its members,
    /// and a tuple's are its splits if those are within the limit.
    pub fn subtract(&self, ty: Ty, removed: Ty, split_limit: usize) -> Ty {
        let each = |cases: &[Ty], limit: usize| {
            let left = cases.iter().map(|&case| self.subtract(case, removed, limit));
            self.union(left.filter(|&case| self.may_have_instances(case)))
        };
        let elements = |tuple: Ty| self.params_of(tuple, TypeName::TUPLE);
        let tuples = elements(ty).zip(elements(self.unwrap(removed)));
        match (&self.alternatives(ty)[..], tuples.filter(|(own, other)| own.len() == other.len())) {
            _ if self.surely_subtype(ty, removed) => Ty::BOTTOM,
            (members @ [_, _, ..], _) => each(members, split_limit),
            (_, Some((own, _))) if self.can_split(own.iter().copied(), split_limit) => each(
                &self.splits(own).iter().map(|split| self.tuple(split)).collect::<Vec<Ty>>(),
                0,
            ),
            (_, Some((own, other))) if let Some(at) = self.deciding_element(ty, removed) => {
                let mut left = own.to_vec();
                left[at] = self.subtract(own[at], other[at], split_limit.min(2));
                self.tuple(&left)
            }
            _ => ty,
        }
    }

    /// For two tuples of one length, the only position at which `ty` may not fit `removed`. A
    /// `Vararg` must fit as a whole.
    fn deciding_element(&self, ty: Ty, removed: Ty) -> Option<usize> {
        let (own, other) = (self.tuple_parts(ty)?, self.tuple_parts(removed)?);
        let tail_fits = match (own.repeated, other.repeated) {
            (Some(a), Some(b)) => own.length == other.length && self.surely_subtype(a, b),
            (a, b) => a == b,
        };
        let (own, other) = tail_fits.then_some((own.leading, other.leading))?;
        let mut open = (0..own.len()).filter(|&at| !self.surely_subtype(own[at], other[at]));
        open.next().filter(|_| open.next().is_none())
    }
}
