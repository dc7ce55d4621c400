//! The constructors that normalize as Julia's do: unions and `where` types.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::cache::Usage;
use super::{Ty, Type, TypeName, Types};

impl Types {
    /// `Union{members...}`, simplified and ordered as Julia does.
    pub fn union(&self, members: impl IntoIterator<Item = Ty>) -> Ty {
        let mut flat = SmallVec::<[Ty; 4]>::new();
        for ty in members {
            for member in self.members(&ty) {
                if !flat.contains(member) {
                    flat.push(*member);
                }
            }
        }
        match flat[..] {
            [] => Ty::BOTTOM,
            [only] => only,
            _ => self.answers.unions.get(flat.clone(), || self.simplified_union(&flat)),
        }
    }

    fn simplified_union(&self, members: &[Ty]) -> Ty {
        let mut kept = SmallVec::<[Ty; 4]>::new();
        for &member in members {
            if kept.iter().any(|&other| self.absorbs(other, member)) {
                continue;
            }
            kept.retain(|other| !self.absorbs(member, *other));
            // Julia's order is not total, which rules out the library's sorts.
            let before = kept.iter().rposition(|&other| self.member_order(other, member).is_le());
            kept.insert(before.map_or(0, |index| index + 1), member);
        }
        if let [only] = kept[..] { only } else { self.intern(Type::Union(kept)) }
    }

    /// Whether a union that has `wide` gains nothing from `narrow`, whatever their variables are.
    fn absorbs(&self, wide: Ty, narrow: Ty) -> bool {
        if wide == Ty::ANY || wide == narrow {
            true
        } else if let Type::Var { upper, .. } = *self.get(narrow) {
            self.absorbs(wide, upper)
        } else if self.has_free_vars(wide) || self.has_free_vars(narrow) {
            self.same_structure(wide, narrow)
        } else {
            self.subtype(narrow, wide)
        }
    }

    /// Singletons come first, then bits types, other `DataType`s and the rest; each goes by name.
    fn member_order(&self, a: Ty, b: Ty) -> Ordering {
        let group =
            |ty: Ty| (self.singleton(ty).is_none(), !self.is_bits(ty), self.as_data(ty).is_none());
        group(a).cmp(&group(b)).then_with(|| self.name_order(self.unwrap(a), self.unwrap(b)))
    }

    fn name_order(&self, a: Ty, b: Ty) -> Ordering {
        let (a, b) = (self.as_data(a), self.as_data(b));
        let (Some((a_name, a_params)), Some((b_name, b_params))) = (a, b) else {
            return a.is_none().cmp(&b.is_none());
        };
        let spelling = |name: TypeName| {
            let parts = self.name_parts(name);
            (self.text(parts.module.0).rsplit('.').next(), self.text(parts.name))
        };
        let by_param = |(&a, &b): (&Ty, &Ty)| match (self.get(a), self.get(b)) {
            (Type::Data { .. }, Type::Data { .. }) | (Type::Where { .. }, Type::Where { .. })
                if a != b =>
            {
                Some(self.name_order(self.unwrap(a), self.unwrap(b))).filter(|order| order.is_ne())
            }
            _ => None,
        };
        (spelling(a_name), a_params.len()).cmp(&(spelling(b_name), b_params.len())).then_with(
            || a_params.iter().zip(b_params).take(3).find_map(by_param).unwrap_or(Ordering::Equal),
        )
    }

    /// `body where var`, simplified as Julia's `UnionAll` constructor does.
    pub fn where_all(&self, var: Ty, body: Ty) -> Ty {
        if body == var {
            self.bounds(var).1
        } else if self.mentions(body, var) {
            self.intern(Type::Where { var, body })
        } else {
            body
        }
    }

    /// `body where var`, for a variable that had this usage where `body` came from. If it has lost
    /// its invariant occurrence, the diagonal rule must not take hold of it.
    pub(super) fn rebind(&self, var: Ty, before: Usage, mut body: Ty) -> Ty {
        if before.invariant && !self.usage(var, body).invariant {
            body = self.widen_covariant(body, var, self.bounds(var).1, true);
        }
        self.where_all(var, body)
    }

    /// Like `rewrap`, but never losing a value to the diagonal rule, as Julia's way can.
    pub(super) fn rewrap_part(&self, part: Ty, from: Ty) -> Ty {
        match *self.get(from) {
            Type::Where { var, body } => {
                self.rebind(var, self.binder_usage(from), self.rewrap_part(part, body))
            }
            _ => part,
        }
    }

    /// `ty` under the outer `where`s of `from` that it uses. Sees through a `Vararg`.
    pub fn rewrap(&self, ty: Ty, from: Ty) -> Ty {
        if !self.has_free_vars(ty) {
            return ty;
        }
        match (self.get(ty), self.get(from)) {
            (&Type::Vararg { element, length }, _) => {
                let length = length.filter(|length| !self.where_vars(from).contains(length));
                self.vararg(self.rewrap(element, from), length)
            }
            (_, &Type::Where { var, body }) => self.where_all(var, self.rewrap(ty, body)),
            _ => ty,
        }
    }

    /// The type with every parameter free: Julia's `name.wrapper`.
    pub fn wrapper(&self, name: TypeName) -> Ty {
        match name {
            TypeName::TUPLE => Ty::TUPLE,
            TypeName::TYPE => Ty::TYPE,
            _ => self.answers.wrappers.get(name, || {
                let params = &self.definition(name).params;
                params.iter().rfold(self.data(name, params), |body, &var| self.where_all(var, body))
            }),
        }
    }
}
