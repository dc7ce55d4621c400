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

    /// `ty` without the members that lie wholly inside `removed`.
    pub fn subtract(&self, ty: Ty, removed: Ty, split_limit: usize) -> Ty {
        if self.surely_subtype(ty, removed) {
            return Ty::BOTTOM;
        }
        let members = self.alternatives(ty);
        if members.len() > 1 {
            let left =
                members.into_iter().map(|member| self.subtract(member, removed, split_limit));
            return self.union(left.filter(|&member| self.may_have_instances(member)));
        }
        let tuples = self
            .params_of(ty, TypeName::TUPLE)
            .zip(self.params_of(self.unwrap(removed), TypeName::TUPLE));
        let Some((own, other)) = tuples.filter(|(own, other)| own.len() == other.len()) else {
            return ty;
        };
        if self.can_split(own.iter().copied(), split_limit) {
            let split = self.union(self.splits(own).iter().map(|elements| self.tuple(elements)));
            return self.subtract(split, removed, 0);
        }
        if self.unwrap(removed) != removed
            || own.iter().chain(other).any(|&element| self.vararg_element(element).is_some())
        {
            return ty;
        }
        // If all elements but one are covered, that one alone decides.
        let mut uncovered =
            (0..own.len()).filter(|&index| !self.surely_subtype(own[index], other[index]));
        let (Some(index), None) = (uncovered.next(), uncovered.next()) else { return ty };
        let mut elements = own.to_vec();
        elements[index] = self.subtract(own[index], other[index], split_limit.min(2));
        self.tuple(&elements)
    }
}
