//! The builtins that ask about a value's type or identity.

use super::Rules;
use super::memory::LOADS;
use crate::infer::{Effects, Outcome};
use crate::ir::{Builtin, Primitive};
use crate::lattice::Elem;
use crate::types::{Shape, Ty, Type, TypeName, Value};

/// What is known of the instances of a type that is itself only known as an element.
#[derive(Clone, Copy)]
pub struct Instances {
    /// Contains them all.
    pub ty: Ty,
    /// Whether the type is `ty` itself, and not perhaps a subtype.
    pub is_exact: bool,
    pub is_concrete: bool,
    /// Whether the element is surely a type.
    pub is_type: bool,
}

impl Instances {
    const NONE: Instances =
        Instances { ty: Ty::BOTTOM, is_exact: true, is_concrete: false, is_type: false };
    const UNKNOWN: Instances = Instances { ty: Ty::ANY, is_exact: false, ..Instances::NONE };
}

impl Rules<'_> {
    /// The type that an element denotes.
    pub fn denoted(self, elem: Elem) -> Instances {
        let types = self.types;
        match elem.constant().map(|val| types.as_type(val).filter(|&ty| types.is_proper_type(ty))) {
            Some(Some(ty)) if ty != Ty::BOTTOM => {
                Instances { ty, is_exact: true, is_concrete: types.is_concrete(ty), is_type: true }
            }
            Some(_) => Instances::NONE,
            None => types
                .alternatives(elem.ty())
                .into_iter()
                .map(|member| self.denoted_by(member))
                .fold(Instances::NONE, |a, b| match (a.ty, b.ty) {
                    (Ty::BOTTOM, _) => b,
                    (_, Ty::BOTTOM) => Instances { is_concrete: false, is_type: false, ..a },
                    _ => Instances {
                        ty: types.union([a.ty, b.ty]),
                        is_exact: false,
                        is_concrete: a.is_concrete && b.is_concrete,
                        is_type: a.is_type && b.is_type,
                    },
                }),
        }
    }

    /// As `denoted`, but `Union{}` for a type that no value can have.
    pub fn instances(self, elem: Elem) -> Instances {
        Some(self.denoted(elem))
            .filter(|found| self.types.may_have_instances(found.ty))
            .unwrap_or(Instances::NONE)
    }

    fn denoted_by(self, kind: Ty) -> Instances {
        let types = self.types;
        let Some(inner) = types.type_parameter(types.unwrap(kind)) else {
            return if kind != Ty::TYPEOF_BOTTOM && types.overlaps(kind, Ty::TYPE) {
                Instances::UNKNOWN
            } else {
                Instances::NONE
            };
        };
        if !types.is_proper_type(types.upper_bound(inner)) || inner == Ty::BOTTOM {
            return Instances::NONE;
        }
        if types.unwrap(kind) == kind {
            let is_exact = !types.has_free_vars(inner);
            return Instances {
                ty: inner,
                is_exact,
                is_concrete: types.is_concrete(inner),
                is_type: true,
            };
        }
        let found = Instances {
            ty: types.closed(inner, kind),
            is_exact: !types.has_free_vars(inner),
            is_concrete: false,
            is_type: true,
        };
        match types.as_data(inner) {
            // In `Type{Tuple{T,T}}` the variable may be abstract, which the closed tuple would forbid.
            Some((TypeName::TUPLE, params)) => {
                let loosened = params.iter().map(|&param| match *types.get(param) {
                    Type::Vararg { element, length } => {
                        types.vararg(types.upper_bound(element), length)
                    }
                    _ => types.upper_bound(param),
                });
                Instances {
                    ty: types.closed(types.tuple(&loosened.collect::<Vec<Ty>>()), kind),
                    ..found
                }
            }
            Some((name, _)) if !types.has_free_vars(found.ty) => Instances {
                ty: types.intersect(found.ty, types.wrapper(name)),
                is_concrete: types.definition(name).shape != Shape::Abstract,
                ..found
            },
            _ => found,
        }
    }

    pub(super) fn identical(self, a: Elem, b: Elem) -> Elem {
        let lattice = self.lattice;
        for (test, other) in [(a, b), (b, a)] {
            if let (Some(test), Some(truth)) = (lattice.as_conditional(test), lattice.truth(other))
            {
                return lattice.conditional(if truth { test } else { test.negated() });
            }
        }
        lattice.boolean(match (lattice.only_value(a), lattice.only_value(b)) {
            (Some(a), Some(b)) => Some(self.types.identical(a, b)),
            _ => (!self.types.overlaps(a.ty(), b.ty())).then_some(false),
        })
    }

    pub(super) fn type_of(self, value: Elem) -> Elem {
        let types = self.types;
        match self.lattice.only_value(value) {
            Some(val) => self.lattice.constant_type(types.type_of(val)),
            None if types.is_concrete(value.ty()) => self.lattice.constant_type(value.ty()),
            None => Elem::of(self.kinds_within(value.ty())),
        }
    }

    /// Contains `typeof(x)` for every `x` of this type.
    fn kinds_within(self, ty: Ty) -> Ty {
        let types = self.types;
        let body = types.unwrap(ty);
        let of_body = match types.get(body) {
            Type::Union(members) => types
                .union(members.iter().map(|&member| self.kinds_within(types.upper_bound(member)))),
            Type::Data { name: TypeName::TYPE, .. } => match types.only_type(body) {
                Some(inner) => types.type_type(types.type_of(types.param_value(inner))),
                None => Ty::DATA_TYPE,
            },
            Type::Data { .. } if types.is_concrete(body) => types.type_type(body),
            Type::Data { name: TypeName::TUPLE, params } => {
                self.tuples_of_any_length(params).unwrap_or_else(|| types.subtypes_of(body))
            }
            Type::Data { name, .. }
                if body != ty && types.definition(*name).shape != Shape::Abstract =>
            {
                types.type_type(body)
            }
            Type::Data { .. } if body != Ty::ANY => types.subtypes_of(body),
            _ => Ty::DATA_TYPE,
        };
        types.rewrap(of_body, ty)
    }

    /// For concrete elements and a `Vararg`, only the length is open.
    fn tuples_of_any_length(self, params: &[Ty]) -> Option<Ty> {
        let types = self.types;
        let (&last, fixed) = params.split_last()?;
        let Type::Vararg { element, length } = *types.get(last) else { return None };
        let count = length.unwrap_or_else(|| types.var(types.sym("N"), Ty::BOTTOM, Ty::ANY));
        fixed.iter().chain([&element]).all(|&ty| types.is_concrete(ty)).then(|| {
            let exact = types
                .type_type(types.tuple(&[fixed, &[types.vararg(element, Some(count))]].concat()));
            if length.is_some() { exact } else { types.where_all(count, exact) }
        })
    }

    pub(super) fn isa(self, value: Elem, ty: Elem) -> Elem {
        let (types, lattice) = (self.types, self.lattice);
        let target = self.instances(ty);
        if !lattice.may_be_a(ty, Ty::TYPE) {
            return Elem::BOTTOM;
        }
        if types.has_free_vars(target.ty) {
            return Elem::BOOL;
        }
        lattice.boolean(if let Some(val) = lattice.only_value(value) {
            Some(types.isa(val, target.ty)).filter(|&holds| !holds || target.is_exact)
        } else if types.subtype(value.ty(), target.ty) {
            (target.is_exact && types.surely_subtype(value.ty(), target.ty)).then_some(true)
        } else {
            let is_apart = !types.is_kind(value.ty()) && !types.overlaps(value.ty(), target.ty);
            (target.ty == Ty::BOTTOM || types.is_dispatch_element(value.ty()) || is_apart)
                .then_some(false)
        })
    }

    pub(super) fn subtype(self, a: Elem, b: Elem) -> Elem {
        let types = self.types;
        if let (Some(a), Some(b)) = (self.the_type(a), self.the_type(b)) {
            let are_types = types.is_proper_type(a) && types.is_proper_type(b);
            let holds = types.subtype(a, b);
            let answer = (holds || !types.may_be_subtype(a, b)).then_some(holds);
            return if are_types { self.lattice.boolean(answer) } else { Elem::BOTTOM };
        }
        let (a, b) = (self.denoted(a), self.denoted(b));
        self.lattice.boolean(if types.has_free_vars(a.ty) || types.has_free_vars(b.ty) {
            None
        } else if types.subtype(a.ty, b.ty) {
            (b.is_exact || a.ty == Ty::BOTTOM).then_some(true)
        } else {
            ((a.is_exact && !types.may_be_subtype(a.ty, b.ty))
                || (b.ty != Ty::BOTTOM && !types.overlaps(a.ty, b.ty)))
            .then_some(false)
        })
    }

    pub(super) fn type_assert(self, value: Elem, ty: Elem) -> (Elem, bool) {
        let target = self.instances(ty);
        let surely_passes =
            target.is_exact && target.is_type && self.lattice.is_a(value, target.ty);
        (self.lattice.meet(value, target.ty), surely_passes)
    }

    /// The size of an array that holds its own data can change, so it is never a constant here,
    /// although Julia 1.10 calls it consistent.
    pub(super) fn size_of(self, value: Elem) -> Outcome {
        let types = self.types;
        let may_grow = self.lattice.may_be_a(value, types.wrapper(TypeName::ARRAY))
            && types.arrays_hold_their_data();
        let (size, nothrow) =
            self.fixed_size_of(if may_grow { Elem::of(value.ty()) } else { value });
        Outcome::new(size, Effects { nothrow, ..if may_grow { LOADS } else { Effects::TOTAL } })
    }

    fn fixed_size_of(self, value: Elem) -> (Elem, bool) {
        let (types, lattice) = (self.types, self.lattice);
        let fixed_size = |ty: Ty| {
            types
                .is_concrete(ty)
                .then(|| types.size_of(ty))
                .flatten()
                .map(|bytes| lattice.integer(bytes as i64))
        };
        if let Some(val) = lattice.only_value(value) {
            let known = match types.value(val) {
                Value::String(bytes) => Some(lattice.integer(bytes.len() as i64)),
                &Value::Type(ty) if types.is_proper_type(ty) => fixed_size(ty),
                _ => fixed_size(value.ty()),
            };
            if let Some(size) =
                known.or_else(|| self.evaluate(Primitive::Builtin(Builtin::SizeOf), &[val]))
            {
                return (size, true);
            }
        }
        let measured = |member: Ty| match types.type_parameter(types.unwrap(member)) {
            Some(inner) => inner,
            None if types.overlaps(member, Ty::TYPE) => Ty::ANY,
            None => member,
        };
        let size = self.over_members(value.ty(), |member| match types.shape_of(measured(member)) {
            Some(Shape::Primitive { bytes }) => lattice.integer(bytes.into()),
            _ => fixed_size(measured(member)).unwrap_or(Elem::of(Ty::INT)),
        });
        let has_size = |member: Ty| {
            !types.overlaps(member, Ty::TYPE) || fixed_size(measured(member)).is_some()
        };
        (size, types.alternatives(value.ty()).into_iter().all(has_size))
    }

    pub(super) fn field_count(self, value: Elem) -> Elem {
        let types = self.types;
        let ty = self.lattice.only_value(value).map_or(value.ty(), |val| types.type_of(val));
        self.over_members(ty, |member| {
            let count = types
                .shape_of(member)
                .filter(|&shape| shape != Shape::Abstract)
                .and_then(|_| types.field_count(types.unwrap(member)));
            count.map_or(Elem::of(Ty::INT), |count| self.lattice.integer(count as i64))
        })
    }

    /// `Core.typename`, which Julia's inference also answers by name.
    pub fn type_name(self, ty: Elem) -> Elem {
        let types = self.types;
        let Some(named) = types.type_parameter(types.unwrap(ty.ty())) else {
            return Elem::of(Ty::TYPE_NAME);
        };
        match types.common_name(named) {
            Some(name) => self.lattice.constant(types.intern_value(Value::TypeName(name))),
            None if types.has_free_vars(named) => Elem::of(Ty::TYPE_NAME),
            None => Elem::BOTTOM,
        }
    }
}
