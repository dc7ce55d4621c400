//! What `isa`, `===` and `isdefined` say about the paths that they test, and how `ifelse` uses
//! it. Each branch of a conditional contains every value of the variable that leads there.

use super::Rules;
use super::fields::Pick;
use crate::ir::Builtin;
use crate::lattice::{AccessPath, Conditional, Elem};
use crate::types::{Shape, Ty};

impl Rules<'_> {
    /// Sharpens a builtin's result, given where each argument was read from.
    pub fn narrowed(
        self,
        builtin: Builtin,
        args: &[Elem],
        paths: &[Option<AccessPath>],
        result: Elem,
    ) -> Elem {
        let lattice = self.lattice;
        let is_test = result.ty() == Ty::BOOL && lattice.as_conditional(result).is_none();
        let test = match (builtin, args, paths) {
            (Builtin::IfElse, &[condition, a, b], &[_, from_a, from_b]) => {
                return self
                    .chosen(condition, [(a, from_a), (b, from_b)])
                    .map_or(result, |chosen| result.holding(chosen));
            }
            _ if !is_test => None,
            (Builtin::Isa, &[value, ty], &[from_value, from_type]) => from_value
                .and_then(|path| self.test_of_type(path, value, ty))
                .or_else(|| self.test_against(from_type?, value, ty)),
            (Builtin::Identical, &[a, b], &[from_a, from_b]) => {
                self.test_of_identity([(a, from_a), (b, from_b)])
            }
            (Builtin::IsDefined, &[object, name, ..], &[Some(path), ..]) => {
                self.test_of_field(path, object, name)
            }
            _ => None,
        };
        test.map_or(result, |test| {
            result.holding(lattice.conditional(test.given(lattice.truth(result))))
        })
    }

    /// What is left of `ty` for a value that is not a `removed`.
    pub fn subtract(self, ty: Ty, removed: Ty) -> Ty {
        self.types.subtract(ty, removed, self.rulebook().limits.union_split)
    }

    fn chosen(self, condition: Elem, arms: [(Elem, Option<AccessPath>); 2]) -> Option<Elem> {
        let lattice = self.lattice;
        let test =
            lattice.as_conditional(condition).filter(|_| lattice.truth(condition).is_none())?;
        let arm = |(value, variable): (Elem, Option<AccessPath>), known: Elem| match variable
            == Some(AccessPath::Variable(test.slot))
        {
            true if lattice.le(known, value) => known,
            true => lattice.meet(value, known.ty()),
            false => value,
        };
        Some(lattice.merge(arm(arms[0], test.if_true), arm(arms[1], test.if_false)))
    }

    fn test_of_type(self, path: AccessPath, value: Elem, ty: Elem) -> Option<Conditional> {
        let types = self.types;
        if self.lattice.truth(self.isa(value, ty)).is_some() {
            return Some(self.lattice.test(path, value, value));
        }
        let target = Some(self.instances(ty))
            .filter(|target| target.is_exact && !types.has_free_vars(target.ty))?
            .ty;
        let both = match types.intersect(value.ty(), target) {
            both if !types.may_have_instances(both) => Ty::BOTTOM,
            // A `Type{T}` does not pin down its kind, so the kind says more.
            _ if types.is_kind(target) => target,
            both => both,
        };
        Some(self.lattice.test(path, Elem::of(both), Elem::of(self.subtract(value.ty(), target))))
    }

    /// When `x isa T` fails for an `x` of known type, `T` is not that type.
    fn test_against(self, path: AccessPath, value: Elem, ty: Elem) -> Option<Conditional> {
        let types = self.types;
        let is_useful = types.is_dispatch_element(value.ty())
            && types.members(&ty.ty()).len() > 1
            && !types.has_free_vars(ty.ty());
        is_useful.then(|| {
            self.lattice.test(
                path,
                ty,
                Elem::of(self.subtract(ty.ty(), types.type_type(value.ty()))),
            )
        })
    }

    fn test_of_identity(self, [a, b]: [(Elem, Option<AccessPath>); 2]) -> Option<Conditional> {
        let types = self.types;
        let against_constant =
            |(constant, _): (Elem, Option<AccessPath>),
             (value, variable): (Elem, Option<AccessPath>)| {
                let ty = types.type_of(constant.constant()?);
                let is_removable = value.is_just_type() && types.singleton(ty).is_some();
                let rest =
                    if is_removable { Elem::of(self.subtract(value.ty(), ty)) } else { value };
                let same = if self.lattice.only_value(value).is_some() { value } else { constant };
                Some(self.lattice.test(variable?, same, rest))
            };
        let unchanged = |(value, variable): (Elem, Option<AccessPath>)| {
            Some(self.lattice.test(variable?, value, value))
        };
        let narrowing =
            if a.0.constant().is_some() { against_constant(a, b) } else { against_constant(b, a) };
        narrowing.or_else(|| unchanged(b)).or_else(|| unchanged(a))
    }

    fn test_of_field(self, path: AccessPath, object: Elem, name: Elem) -> Option<Conditional> {
        let (types, lattice) = (self.types, self.lattice);
        let ty = object.ty();
        if let members @ [_, _, ..] = types.members(&ty) {
            let unless = |truth: bool| {
                let possible = members
                    .iter()
                    .map(|&member| Elem::of(member))
                    .filter(|&member| self.definedness(member, name) != Some(truth));
                possible.fold(Elem::BOTTOM, |a, b| lattice.merge(a, b))
            };
            return Some(self.lattice.test(path, unless(false), unless(true)));
        }
        let can_learn = self.rulebook().tracks_definedness && object.constant().is_none();
        let layout = self.layout(ty).filter(|_| can_learn)?;
        let Pick::At(index) = self.pick(layout, name) else { return None };
        let mut fields = lattice.fields(object).unwrap_or_default().to_vec();
        let known = fields.len().max(types.initialized_fields(layout));
        // An immutable object is filled from the front; a mutable one may have gaps.
        let proves_prefix = if types.shape_of(layout) == Some(Shape::Mutable) {
            index == known
        } else {
            index >= known
        };
        if !proves_prefix || index >= types.field_count(layout)? {
            return None;
        }
        fields
            .extend((fields.len()..=index).map(|index| Elem::of(types.declared_field(ty, index))));
        Some(self.lattice.test(path, lattice.partial(ty, &fields), object))
    }
}
