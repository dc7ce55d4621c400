//! The closest supertype of two types that is not a union.

use super::{TupleParts, Ty, Type, TypeName, Types};

impl Types {
    /// Julia's `typejoin`.
    pub fn join(&self, a: Ty, b: Ty) -> Ty {
        let (a, b) = (self.upper_bound(a), self.upper_bound(b));
        match (self.get(a), self.get(b)) {
            _ if a == b => a,
            (Type::Value(_), _) | (_, Type::Value(_)) => Ty::ANY,
            _ if self.subtype(a, b) => b,
            _ if self.subtype(b, a) => a,
            (&Type::Where { var, body }, _) => self.join_under(var, body, b, |a| self.join(a, b)),
            (_, &Type::Where { var, body }) => self.join_under(var, body, a, |b| self.join(a, b)),
            (Type::Union(members), _) => self.join(self.join_all(members), b),
            (_, Type::Union(members)) => self.join(a, self.join_all(members)),
            _ => match self.tuple_parts(a).zip(self.tuple_parts(b)) {
                Some((a, b)) => self.join_tuples(a, b),
                None => self.join_nominal(a, b),
            },
        }
    }

    /// The join of all of `types`, the last two first.
    pub fn join_all(&self, types: &[Ty]) -> Ty {
        types.iter().rfold(Ty::BOTTOM, |joined, &ty| self.join(ty, joined))
    }

    fn join_under(&self, var: Ty, body: Ty, other: Ty, join: impl FnOnce(Ty) -> Ty) -> Ty {
        let own = self.untaken_var(var, |candidate| {
            self.mentions(other, candidate) || (candidate != var && self.mentions(body, candidate))
        });
        self.rebind(own, self.usage(var, body), join(self.substitute(body, &[(var, own)])))
    }

    fn join_tuples(&self, a: TupleParts, b: TupleParts) -> Ty {
        let shared = a.leading.len().min(b.leading.len());
        let mut params: Vec<Ty> =
            (0..shared).map(|i| self.join(a.leading[i], b.leading[i])).collect();
        let rest = [a, b].map(|parts| {
            let elements = parts.leading[shared..].iter().copied().chain(parts.repeated);
            elements.fold(Ty::BOTTOM, |joined, element| self.join(joined, element))
        });
        params.push(self.vararg(self.join(rest[0], rest[1]), None));
        self.tuple(&params)
    }

    /// The nearest shared name, with the parameters on which the two agree.
    fn join_nominal(&self, a: Ty, mut b: Ty) -> Ty {
        let (name, own, others) = loop {
            let Some((name, others)) = self.as_data(b) else { return Ty::ANY };
            match self.params_as(a, name) {
                // A signature may give a parameter wider bounds than the type's wrapper does.
                Some(own) if [a, b].iter().all(|&ty| self.subtype(ty, self.wrapper(name))) => {
                    break (name, own, others);
                }
                _ => b = self.supertype(b),
            }
        };
        if name == TypeName::TYPE {
            return Ty::TYPE;
        }
        let mut joined = self.wrapper(name);
        let mut left_open = Vec::new();
        for (&own, &other) in own.iter().zip(others) {
            let Type::Where { var, body } = *self.get(joined) else { break };
            let param = if self.equal(own, other) {
                own
            } else {
                let var = self.fresh_var(var, &[&[a, b], &left_open[..]].concat());
                left_open.push(var);
                var
            };
            joined = self.substitute(body, &[(var, param)]);
        }
        left_open.into_iter().rfold(joined, |body, var| self.where_all(var, body))
    }
}
