//! The merge of plain types: their union while that is small, and otherwise a wider type.
//!
//! The members of a union that is too large are added one by one to a list in which no two are
//! related by name. `docs/types.md` gives the rule in full. Every step replaces a member by a type
//! that contains it, so the result contains both operands.

use super::{Ty, Type, TypeName, Types, UnionLimit};

const MAX_UNION_LENGTH: usize = 3;
const MAX_ABSTRACT_MEMBERS: usize = 2;
const MAX_UNION_COMPLEXITY: usize = 3;

#[derive(Clone, Copy)]
struct Member {
    ty: Ty,
    name: TypeName,
    /// Whether it contained another member. Merging could make such a one larger each time.
    has_absorbed: bool,
}

impl Types {
    /// A type that contains both. Merging its results again and again comes to an end.
    pub fn widened_union(&self, a: Ty, b: Ty) -> Ty {
        let is_atom = |ty: Ty| self.is_concrete(ty) || self.type_parameter(ty).is_some();
        match (a, b) {
            (only, Ty::BOTTOM) | (Ty::BOTTOM, only) => only,
            _ if a == b => a,
            _ if is_atom(a) && is_atom(b) => self.union([a, b]),
            _ => self.answers.merges.get((a, b), || {
                self.containing_operand(a, b)
                    .or_else(|| self.merged_members(a, b))
                    .unwrap_or(Ty::ANY)
            }),
        }
    }

    pub fn widened_union_of(&self, tys: impl IntoIterator<Item = Ty>) -> Ty {
        tys.into_iter().fold(Ty::BOTTOM, |so_far, next| self.widened_union(so_far, next))
    }

    /// The one that contains the other, if it may be kept as it is.
    fn containing_operand(&self, a: Ty, b: Ty) -> Option<Ty> {
        let may_stay =
            |ty: Ty| self.rules.unions == UnionLimit::Strict || self.is_simple_enough(ty);
        let wider = [(b, a), (a, b)]
            .into_iter()
            .find(|&(wide, narrow)| self.subtype(narrow, wide) && may_stay(wide));
        wider.map(|(wide, _)| wide).or_else(|| self.equal(a, b).then_some(a))
    }

    /// `None` if a member has no name, or if no simple type can be found.
    fn merged_members(&self, a: Ty, b: Ty) -> Option<Ty> {
        let member =
            |ty| Some(Member { ty, name: self.as_data(self.unwrap(ty))?.0, has_absorbed: false });
        let all = self.alternatives(a).into_iter().chain(self.alternatives(b));
        let all: Vec<Member> = all.map(member).collect::<Option<_>>()?;
        let if_simple = |ty: Ty| self.is_simple_enough(ty).then_some(ty);
        if_simple(self.union(all.iter().map(|member| member.ty))).or_else(|| {
            let kept = all.into_iter().fold(Vec::new(), |kept, new| self.with_member(kept, new));
            let union = |each: &dyn Fn(&Member) -> Ty| self.union(kept.iter().map(each));
            let is_flat = |element: Ty| self.union_complexity(element) == 0;
            match self.rules.unions {
                UnionLimit::ByName => Some(union(&|member| self.simplified(member))),
                UnionLimit::Strict => if_simple(union(&|member| member.ty)).or_else(|| {
                    if_simple(union(&|member| {
                        self.keeping_elements(member.ty, is_flat).unwrap_or(member.ty)
                    }))
                }),
            }
        })
    }

    /// The new member takes in its relatives, oldest first, unless it meets one that contains it.
    fn with_member(&self, mut kept: Vec<Member>, mut new: Member) -> Vec<Member> {
        let relative = |kept: &[Member], from: usize, new: Member| {
            (from..kept.len()).find_map(|at| Some((at, self.shared_name(kept[at].name, new.name)?)))
        };
        let mut from = 0;
        while let Some((at, name)) = relative(&kept, from, new) {
            let old = kept[at].ty;
            new = if self.subtype(old, new.ty) {
                Member { has_absorbed: true, ..new }
            } else if self.subtype(new.ty, old) {
                kept[at].has_absorbed = true;
                return kept;
            } else {
                Member { ty: self.join_as(name, old, new.ty), name, has_absorbed: false }
            };
            kept.remove(at);
            from = at;
        }
        kept.push(new);
        kept
    }

    /// The name under which two members merge, if they are related.
    fn shared_name(&self, a: TypeName, b: TypeName) -> Option<TypeName> {
        match self.rules.unions {
            UnionLimit::Strict => (a == b).then_some(a),
            UnionLimit::ByName if self.inherits(a, b) => Some(b),
            UnionLimit::ByName => self.inherits(b, a).then_some(a),
        }
    }

    /// A type of this name above both, which keeps the parameters on which they agree.
    fn join_as(&self, name: TypeName, a: Ty, b: Ty) -> Ty {
        let wrapper = self.wrapper(name);
        let params = |ty: Ty| self.params_as(self.unwrap(ty), name);
        let joined = params(a).zip(params(b)).and_then(|(left, right)| {
            if name == TypeName::TUPLE {
                return Some(self.rewrap(self.rewrap(self.join_tuples(left, right), a), b));
            }
            let declared = self.definition(name).params.iter().enumerate();
            let is_agreed = |at: usize| left[at] == right[at] && !self.has_free_vars(left[at]);
            let params = declared.map(|(at, &var)| if is_agreed(at) { left[at] } else { var });
            Some(self.rewrap(self.apply(wrapper, &params.collect::<Vec<Ty>>())?, wrapper))
        });
        let lies_between =
            |&ty: &Ty| self.subtype(a, ty) && self.subtype(b, ty) && self.subtype(ty, wrapper);
        joined.filter(lies_between).unwrap_or(wrapper)
    }

    /// A tuple above the two that have these elements: position by position if they have one
    /// length, and otherwise a `Vararg` of one type for all.
    pub fn join_tuples(&self, a: &[Ty], b: &[Ty]) -> Ty {
        let or_any = |ty: Ty| if self.is_simple_enough(ty) { ty } else { Ty::ANY };
        let length =
            |params: &[Ty]| self.split_params(params).repeated.is_none().then_some(params.len());
        if length(a).is_some() && length(a) == length(b) {
            let positions = a.iter().zip(b).map(|(&x, &y)| or_any(self.union([x, y])));
            return self.tuple(&positions.collect::<Vec<Ty>>());
        }
        let all = a.iter().chain(b).map(|&element| self.upper_bound(self.without_vararg(element)));
        let element = all.fold(Ty::BOTTOM, |so_far, next| self.join_without_union(so_far, next));
        let is_limited = self.rules.unions == UnionLimit::ByName;
        self.tuple(&[self.vararg(if is_limited { or_any(element) } else { element }, None)])
    }

    /// The first that contains both, of the types themselves, their bare names and `Any`.
    /// The bare name of `b` is tried only if `a` has one.
    fn join_without_union(&self, a: Ty, b: Ty) -> Ty {
        let bare =
            [a, b].into_iter().map_while(|ty| Some(self.wrapper(self.as_data(self.unwrap(ty))?.0)));
        let mut closed = [a, b].into_iter().chain(bare).filter(|&ty| !self.has_free_vars(ty));
        closed.find(|&ty| self.subtype(a, ty) && self.subtype(b, ty)).unwrap_or(Ty::ANY)
    }

    fn simplified(&self, member: &Member) -> Ty {
        if !member.has_absorbed || self.is_simple_enough(member.ty) {
            return member.ty;
        }
        self.keeping_elements(member.ty, |element| self.is_simple_enough(element))
            .unwrap_or_else(|| self.wrapper(member.name))
    }

    /// A tuple with `Any` for each element that fails the test. `None` for any other type.
    fn keeping_elements(&self, ty: Ty, may_stay: impl Fn(Ty) -> bool) -> Option<Ty> {
        let kept = |&element: &Ty| match self.vararg_element(element) {
            repeated if may_stay(repeated.unwrap_or(element)) => element,
            Some(_) => Ty::VARARG,
            None => Ty::ANY,
        };
        let elements = self.params_of(self.unwrap(ty), TypeName::TUPLE)?.iter().map(kept);
        Some(self.rewrap(self.tuple(&elements.collect::<Vec<Ty>>()), ty))
    }

    /// Whether a merge may give this type.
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

    /// How many choices between union members the type's most varied position holds.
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
}
