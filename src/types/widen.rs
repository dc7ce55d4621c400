//! The merge of plain types. A union is kept while it is small; past that, members that share a
//! type name collapse into one. The limits are Julia's, since they decide what users see.

use super::{TupleParts, Ty, Type, TypeName, Types, UnionLimit};

const MAX_UNION_LENGTH: usize = 3;
const MAX_ABSTRACT_MEMBERS: usize = 2;
const MAX_UNION_COMPLEXITY: usize = 3;

struct Member {
    ty: Ty,
    name: TypeName,
    /// Whether it absorbed another without losing any of its own complexity.
    needs_trimming: bool,
}

impl Types {
    pub fn widened_union(&self, a: Ty, b: Ty) -> Ty {
        let is_atom = |ty: Ty| self.is_concrete(ty) || self.type_parameter(ty).is_some();
        if a == b || b == Ty::BOTTOM {
            return a;
        } else if a == Ty::BOTTOM {
            return b;
        } else if is_atom(a) && is_atom(b) {
            return self.union([a, b]);
        }
        let (below, above) = (self.subtype(a, b), self.subtype(b, a));
        let is_strict = self.rules.unions == UnionLimit::Strict;
        if below && (is_strict || self.is_simple_enough(b)) {
            return b;
        }
        if above && (is_strict || below || self.is_simple_enough(a)) {
            return a;
        }
        self.answers.merges.get((a, b), || self.merged_members(a, b))
    }

    fn merged_members(&self, a: Ty, b: Ty) -> Ty {
        let members = self.alternatives(a).into_iter().chain(self.alternatives(b));
        let named = |ty: Ty| {
            self.as_data(self.unwrap(ty)).map(|(name, _)| Member {
                ty,
                name,
                needs_trimming: false,
            })
        };
        let Some(members) = members.map(named).collect::<Option<Vec<Member>>>() else {
            return Ty::ANY;
        };
        let exact = self.union(members.iter().map(|member| member.ty));
        if self.is_simple_enough(exact) {
            return exact;
        }
        let kept = self.collapse(members);
        match self.rules.unions {
            UnionLimit::ByName => self.union(kept.iter().map(|member| self.trimmed(member))),
            UnionLimit::Strict => {
                let whole = self.union(kept.iter().map(|member| member.ty));
                let flat = || self.union(kept.iter().map(|member| self.flattened(member.ty)));
                if self.is_simple_enough(whole) { whole } else { self.simple_or_any(flat()) }
            }
        }
    }

    pub fn is_simple_enough(&self, ty: Ty) -> bool {
        let members = self.members(&ty);
        let abstracts = || members.iter().filter(|&&member| !self.is_dispatch_element(member));
        let is_flat = || self.union_complexity(ty) <= MAX_UNION_COMPLEXITY;
        let is_wrapper =
            || self.as_data(self.unwrap(ty)).is_some_and(|(name, _)| self.wrapper(name) == ty);
        match self.rules.unions {
            UnionLimit::ByName => {
                members.len() <= MAX_UNION_LENGTH
                    && abstracts().count() <= MAX_ABSTRACT_MEMBERS
                    && (is_flat() || is_wrapper())
            }
            UnionLimit::Strict => {
                members.len() + abstracts().count() <= MAX_UNION_LENGTH && is_flat()
            }
        }
    }

    /// The name that every member of the type has.
    pub fn common_name(&self, ty: Ty) -> Option<TypeName> {
        let body = self.unwrap(ty);
        let mut names = self
            .members(&body)
            .iter()
            .map(|&member| self.as_data(self.unwrap(member)).map(|data| data.0));
        let first = names.next()??;
        names.all(|name| name == Some(first)).then_some(first)
    }

    fn union_complexity(&self, ty: Ty) -> usize {
        match self.get(ty) {
            Type::Data { name: TypeName::TUPLE, params } => {
                params.iter().map(|&param| self.union_complexity(param)).max().unwrap_or(0)
            }
            Type::Union(members) => {
                members.iter().map(|&member| self.union_complexity(member) + 1).sum::<usize>() - 1
            }
            Type::Where { var, body } => {
                self.union_complexity(*body).max(self.union_complexity(self.upper_bound(*var)))
            }
            Type::Vararg { element, .. } => {
                self.union_complexity(*element)
                    + usize::from(self.rules.unions == UnionLimit::ByName)
            }
            _ => 0,
        }
    }

    /// Each member in turn swallows the later ones below it, until one of them takes it in.
    fn collapse(&self, mut pending: Vec<Member>) -> Vec<Member> {
        let mut kept = Vec::new();
        'members: while !pending.is_empty() {
            let mut member = pending.remove(0);
            let mut next = 0;
            while let Some(later) = pending.get_mut(next) {
                match self.ancestor_among(member.name, later.name) {
                    None => next += 1,
                    Some(_) if self.subtype(member.ty, later.ty) => {
                        later.needs_trimming = true;
                        continue 'members;
                    }
                    Some(_) if self.subtype(later.ty, member.ty) => {
                        member.needs_trimming = true;
                        pending.remove(next);
                    }
                    Some(name) => {
                        *later = Member {
                            ty: self.cover_by_name(name, member.ty, later.ty),
                            name,
                            needs_trimming: false,
                        };
                        continue 'members;
                    }
                }
            }
            kept.push(member);
        }
        kept
    }

    /// Whichever of the two names the other descends from.
    fn ancestor_among(&self, a: TypeName, b: TypeName) -> Option<TypeName> {
        if self.rules.unions == UnionLimit::Strict {
            return (a == b).then_some(a);
        }
        [(a, b), (b, a)]
            .into_iter()
            .find(|&(child, parent)| self.inherits(child, parent))
            .map(|pair| pair.1)
    }

    /// A type of this name above both, keeping the parameters on which they agree.
    fn cover_by_name(&self, name: TypeName, a: Ty, b: Ty) -> Ty {
        let wrapper = self.wrapper(name);
        let (Some(left), Some(right)) =
            (self.params_as(self.unwrap(a), name), self.params_as(self.unwrap(b), name))
        else {
            return wrapper;
        };
        let cover = if name == TypeName::TUPLE {
            self.rewrap(self.rewrap(self.join_tuples(left, right), a), b)
        } else {
            let free = &self.definition(name).params;
            let agreed = left
                .iter()
                .zip(right)
                .zip(free)
                .map(|((&x, &y), &var)| if x == y && !self.has_free_vars(x) { x } else { var });
            self.apply(wrapper, &agreed.collect::<Vec<Ty>>())
                .map_or(wrapper, |applied| self.rewrap(applied, wrapper))
        };
        let is_sound = [(a, cover), (b, cover), (cover, wrapper)]
            .into_iter()
            .all(|(sub, sup)| self.subtype(sub, sup));
        if is_sound { cover } else { wrapper }
    }

    pub fn join_tuples(&self, a: &[Ty], b: &[Ty]) -> Ty {
        let all = || a.iter().chain(b).copied();
        if a.len() == b.len() && all().all(|element| self.vararg_element(element).is_none()) {
            let elements: Vec<Ty> =
                a.iter().zip(b).map(|(&x, &y)| self.simple_or_any(self.union([x, y]))).collect();
            return self.tuple(&elements);
        }
        let bare =
            |ty: Ty| self.as_data(self.unwrap(ty)).map_or(Ty::ANY, |(name, _)| self.wrapper(name));
        let element = all().map(|element| self.upper_bound(self.without_vararg(element))).fold(
            Ty::BOTTOM,
            |cover, next| {
                let candidates = [cover, next, bare(cover), bare(next)]
                    .into_iter()
                    .filter(|&ty| !self.has_free_vars(ty));
                candidates
                    .into_iter()
                    .find(|&ty| self.subtype(cover, ty) && self.subtype(next, ty))
                    .unwrap_or(Ty::ANY)
            },
        );
        self.tuple(&[self.vararg(self.simple_or_any(element), None)])
    }

    fn trimmed(&self, member: &Member) -> Ty {
        match self.tuple_parts(self.unwrap(member.ty)) {
            _ if !member.needs_trimming || self.is_simple_enough(member.ty) => member.ty,
            Some(TupleParts { leading: fixed, repeated: rest, .. }) => {
                let rest = rest.map(|element| self.vararg(self.simple_or_any(element), None));
                let elements: Vec<Ty> =
                    fixed.iter().map(|&element| self.simple_or_any(element)).chain(rest).collect();
                self.rewrap(self.tuple(&elements), member.ty)
            }
            None => self.wrapper(member.name),
        }
    }

    /// A tuple with `Any` for each element that has a union in it.
    fn flattened(&self, ty: Ty) -> Ty {
        let Some(params) = self.params_of(self.unwrap(ty), TypeName::TUPLE) else { return ty };
        let flat = |&element: &Ty| match self.vararg_element(element) {
            _ if self.union_complexity(element) == 0 => element,
            Some(_) => Ty::VARARG,
            None => Ty::ANY,
        };
        self.rewrap(self.tuple(&params.iter().map(flat).collect::<Vec<Ty>>()), ty)
    }

    fn simple_or_any(&self, ty: Ty) -> Ty {
        if self.is_simple_enough(ty) { ty } else { Ty::ANY }
    }
}
