//! Widens the signature of a recursive call that is more complex than the one before it.
//!
//! Each part of the new signature is paired with its precedent, the part that stood in the same
//! position before, and each pair has one `Relation`. The signature has grown if some pair is
//! unrelated. It is then rebuilt from the parts that the relations let it keep. `docs/types.md`
//! gives the rule as a table. The result is checked to contain the signature, so it is sound
//! whatever the relations say.

use smallvec::{SmallVec, smallvec};

use super::{Ty, Type, TypeName, Types};

/// The depth of the signature itself. Its arguments are one deeper.
const TOP: u32 = 1;
/// The slack of the signature itself. See `GrowthCheck::fits`.
const TOP_SLACK: u32 = 3;

#[derive(Clone, Copy)]
struct Pair {
    ty: Ty,
    precedent: Ty,
    depth: u32,
}

impl Pair {
    fn beside(self, ty: Ty, precedent: Ty) -> Pair {
        Pair { ty, precedent, ..self }
    }

    fn below(self, ty: Ty, precedent: Ty) -> Pair {
        Pair { ty, precedent, depth: self.depth + 1 }
    }
}

/// How a type stands to its precedent, without the `where`s and the `Vararg` around either.
enum Relation<'a> {
    Same,
    /// The type is one of finitely many that the recursion can produce, so it is always allowed.
    Familiar,
    /// Both are unions: their first members, and their other members.
    Unions([Pair; 2]),
    /// Only the precedent is a union: the type against its first member, and against the others.
    Member([Pair; 2]),
    /// The precedent is a variable whose lower bound the type respects: their upper bounds.
    Bounded(Pair),
    /// The type is a `Type{X}`: that `X`, and the precedent's unless the `Type` is new.
    TypeOf {
        instance: Pair,
        is_new: bool,
    },
    /// Both have this name.
    Parameters {
        name: TypeName,
        own: &'a [Ty],
        earlier: &'a [Ty],
    },
    Unrelated,
}

struct GrowthCheck<'a> {
    types: &'a Types,
    /// The earlier signatures, whose parts are familiar.
    sources: SmallVec<[Ty; 2]>,
    /// See `TypeRules::has_strict_growth`. It bears on whether to widen, and never on how.
    is_strict: bool,
}

impl Types {
    /// Whether `signature` is more complex than `earlier`, given that it may reuse the parts of
    /// that and of `caller`.
    pub fn has_grown(&self, signature: Ty, earlier: Ty, caller: Ty) -> bool {
        let pair = Pair { ty: signature, precedent: earlier, depth: TOP };
        !GrowthCheck::new(self, earlier, caller).fits(pair, TOP_SLACK)
    }

    /// `signature` itself unless it has grown, and otherwise a simpler type that contains it. That
    /// type may have `longest` elements even if `earlier` has fewer.
    pub fn limit_growth(&self, signature: Ty, earlier: Ty, caller: Ty, longest: usize) -> Ty {
        if !self.has_grown(signature, earlier, caller) {
            return signature;
        }
        let check = GrowthCheck { is_strict: false, ..GrowthCheck::new(self, earlier, caller) };
        let against =
            |precedent| check.widened(Pair { ty: signature, precedent, depth: TOP }, longest);
        // Widening can make a variable diagonal, and the result then no longer contains the call.
        let mut attempts = [earlier, Ty::ANY].into_iter().map(against);
        attempts.find(|&wider| self.subtype(signature, wider)).unwrap_or(Ty::ANY)
    }

    /// A union's first member, and the union of the others. Julia stores a union as these two.
    fn halves(&self, ty: Ty) -> Option<[Ty; 2]> {
        match *self.members(&ty) {
            [] | [_] => None,
            [first, second] => Some([first, second]),
            [first, ref others @ ..] => Some([first, self.intern(Type::Union(others.into()))]),
        }
    }
}

impl<'a> GrowthCheck<'a> {
    fn new(types: &'a Types, earlier: Ty, caller: Ty) -> Self {
        let mut sources: SmallVec<_> = smallvec![types.unwrap(earlier), types.unwrap(caller)];
        sources.dedup();
        Self { types, sources, is_strict: types.rules.has_strict_growth }
    }

    /// `may_reuse` is whether the parts of the sources count as familiar here.
    fn relation(&self, pair: Pair, may_reuse: bool) -> Relation<'a> {
        let types = self.types;
        let [ty, precedent] = [pair.ty, pair.precedent].map(|it| types.without_vararg(it));
        // A `where` that is left on makes the type unrelated to all but a union or a variable.
        let ty = if self.is_strict && !self.has_where(precedent) { ty } else { types.unwrap(ty) };
        let precedent = types.unwrap(precedent);
        if ty == precedent {
            return Relation::Same;
        }
        let has_no_parts = pair.ty == Ty::BOTTOM
            || types.as_data(pair.ty).is_some_and(|(_, params)| params.is_empty());
        if has_no_parts || (may_reuse && self.is_in_sources(pair)) {
            return Relation::Familiar;
        }
        if let Some([first, others]) = types.halves(precedent) {
            let against = |[a, b]: [Ty; 2]| [pair.beside(a, first), pair.beside(b, others)];
            return match types.halves(ty) {
                Some(own) => Relation::Unions(against(own)),
                None => Relation::Member(against([ty, ty])),
            };
        }
        match (types.get(ty), types.get(precedent)) {
            (&Type::Var { lower, upper, .. }, &Type::Var { lower: floor, upper: ceiling, .. })
                if lower == Ty::BOTTOM || lower == floor =>
            {
                Relation::Bounded(pair.below(upper, ceiling))
            }
            (Type::Var { .. }, _) => Relation::Unrelated,
            (_, &Type::Var { lower: Ty::BOTTOM, upper, .. }) => {
                Relation::Bounded(pair.beside(ty, upper))
            }
            (_, Type::Var { .. }) => Relation::Unrelated,
            (Type::Data { name: TypeName::TYPE, params }, _) if !self.is_strict => {
                let earlier = types.type_parameter(precedent);
                let instance = pair.below(params[0], earlier.unwrap_or(Ty::BOTTOM));
                Relation::TypeOf { instance, is_new: earlier.is_none() }
            }
            (Type::Data { name, params: own }, Type::Data { name: other, params: earlier })
                if name == other =>
            {
                Relation::Parameters { name: *name, own, earlier }
            }
            _ => match types.int_param(ty).zip(types.int_param(precedent)) {
                Some((count, before)) if count == 1 || (0..before).contains(&count) => {
                    Relation::Familiar
                }
                _ => Relation::Unrelated,
            },
        }
    }

    fn has_where(&self, ty: Ty) -> bool {
        matches!(self.types.get(self.types.without_vararg(ty)), Type::Where { .. })
    }

    /// Whether a source has the type at this depth or deeper, or has anywhere a type that is
    /// declared below it.
    fn is_in_sources(&self, Pair { ty, depth, .. }: Pair) -> bool {
        let types = self.types;
        let body = types.unwrap(ty);
        let wanted = types.without_vararg(body);
        let is_above = |part: Ty| {
            let Some((name, params)) = types.as_data(wanted) else { return false };
            part != wanted && wanted != Ty::ANY && types.params_as(part, name) == Some(params)
        };
        !types.has_free_vars(body)
            && self.source_parts().any(|(part, found_at)| {
                (part == wanted && found_at >= depth) || is_above(types.without_vararg(part))
            })
    }

    /// Every part of the sources, with its depth. A part with free variables is not looked into.
    fn source_parts(&self) -> impl Iterator<Item = (Ty, u32)> {
        let types = self.types;
        let mut unvisited: SmallVec<[(Ty, u32); 16]> =
            self.sources.iter().rev().map(|&source| (source, TOP)).collect();
        std::iter::from_fn(move || {
            let mut next = std::iter::from_fn(|| unvisited.pop());
            let (part, depth) = next.find(|&(part, _)| !types.has_free_vars(part))?;
            let whole = types.without_vararg(part);
            match types.get(whole) {
                Type::Data { params, .. } => {
                    unvisited.extend(params.iter().rev().map(|&param| (param, depth + 1)));
                }
                Type::Where { var, .. } => unvisited.push((types.upper_bound(*var), depth)),
                _ => unvisited
                    .extend(types.halves(whole).iter().flatten().rev().map(|&it| (it, depth))),
            }
            Some((part, depth))
        })
    }

    /// Whether the type is no more complex than its precedent. Only while `slack` is left may it
    /// fill in a `where` of the precedent, or become a `Type{X}`. Each level of tuple uses up one,
    /// and any other parameter all of it.
    fn fits(&self, pair: Pair, slack: u32) -> bool {
        let types = self.types;
        match self.relation(pair, slack > 0 || !self.is_strict) {
            Relation::Familiar => true,
            Relation::Unrelated => false,
            _ if slack == 0 && self.has_where(pair.precedent) && !self.has_where(pair.ty) => false,
            Relation::Same => true,
            Relation::Unions(halves) => halves.into_iter().all(|half| self.fits(half, slack)),
            Relation::Member(halves) => halves.into_iter().any(|half| self.fits(half, slack)),
            Relation::Bounded(uppers) => self.fits(uppers, 1),
            Relation::TypeOf { instance, is_new } => {
                (slack > 0 || !is_new) && self.fits(instance, u32::from(slack > 1))
            }
            Relation::Parameters { name, own, earlier } => {
                let is_fixed = types.split_params(own).repeated.is_none();
                let has_fewer_arguments =
                    pair.depth == TOP && is_fixed && own.len() < earlier.len();
                let slack = if name == TypeName::TUPLE { slack.saturating_sub(1) } else { 0 };
                // A shorter tuple is taken to have lost its first elements.
                let last = earlier.len().checked_sub(own.len()).map(|lost| &earlier[lost..]);
                let fits = |(&ty, &precedent)| self.fits(pair.below(ty, precedent), slack);
                has_fewer_arguments || last.is_some_and(|last| own.iter().zip(last).all(fits))
            }
        }
    }

    /// A type above `pair.ty` that keeps only what its precedent accounts for. `longest` is zero
    /// for all but the signature itself.
    fn widened(&self, pair: Pair, longest: usize) -> Ty {
        let types = self.types;
        let ty = types.unwrap(pair.ty);
        let precedent = types.without_vararg(pair.precedent);
        if let Type::Vararg { element, length } = *types.get(ty) {
            let earlier = types.split_params(&[pair.precedent]).length;
            let length = length.filter(|&length| types.is_var(length) || Some(length) == earlier);
            let element = self.widened(pair.below(element, types.upper_bound(precedent)), 0);
            return types.vararg(element, length);
        }
        let wider = match self.relation(pair, true) {
            Relation::Same | Relation::Familiar => return pair.ty,
            Relation::Bounded(uppers) if uppers.ty == uppers.precedent => return pair.ty,
            _ if types.is_var(ty) || types.is_var(precedent) => self
                .widened(pair.beside(types.upper_bound(ty), types.upper_bound(precedent)), longest),
            Relation::Unions(halves) => types.union(halves.map(|half| self.widened(half, longest))),
            Relation::Member(_) => self.widened(pair.beside(ty, Ty::BOTTOM), longest),
            Relation::TypeOf { instance, .. } => self.widened_type_of(instance),
            Relation::Parameters { name: TypeName::TUPLE, own, earlier: earlier @ [_, ..] } => {
                let own = self.shortened(own, longest.max(earlier.len()));
                // Past its end, the precedent goes on with its `Vararg`, or with `Any`.
                let padding = earlier.last().filter(|&&last| types.vararg_element(last).is_some());
                let earlier = earlier.iter().chain(std::iter::repeat(padding.unwrap_or(&Ty::ANY)));
                let element = |(&ty, &precedent)| self.widened(pair.below(ty, precedent), 0);
                types.tuple(&own.iter().zip(earlier).map(element).collect::<Vec<Ty>>())
            }
            _ => self.erased(ty, longest),
        };
        types.rewrap(wider, pair.ty)
    }

    /// The type's name alone. A nested tuple loses even that, or tuples could nest without end.
    fn erased(&self, ty: Ty, longest: usize) -> Ty {
        let name = self.types.as_data(ty).map(|(name, _)| name);
        let bare = name.filter(|&name| name != TypeName::TUPLE || longest > 0);
        bare.map(|name| self.types.wrapper(name))
            .filter(|&bare| self.types.subtype(ty, bare))
            .unwrap_or(Ty::ANY)
    }

    /// `Type{X}` if `X` can stay, and otherwise `Type{<:Y}` for what `X` widens to.
    fn widened_type_of(&self, instance: Pair) -> Ty {
        let types = self.types;
        let bound = match types.as_data(types.unwrap(instance.ty)) {
            None => Ty::ANY,
            Some((TypeName::TYPE, _)) => Ty::TYPE,
            _ if self.widened(instance, 0) == instance.ty => return types.type_type(instance.ty),
            // As a bound it stands one level deeper, where less is familiar.
            _ => self.widened(instance.below(instance.ty, instance.precedent), 0),
        };
        if bound == Ty::ANY { Ty::TYPE } else { types.subtypes_of(bound) }
    }

    /// At most `longest` elements, the last of which is a `Vararg` for all that had to go.
    fn shortened(&self, elements: &[Ty], longest: usize) -> Vec<Ty> {
        let types = self.types;
        if elements.len() <= longest {
            return elements.to_vec();
        }
        let (kept, tail) = elements.split_at(longest - 1);
        let tail = tail.iter().map(|&element| types.upper_bound(types.without_vararg(element)));
        [kept, &[types.vararg(types.widened_union_of(tail), None)]].concat()
    }
}
