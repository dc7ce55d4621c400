//! What a type tells of its instances: whether there are any, just one, and with which fields.

use smallvec::SmallVec;

use super::{Definition, Shape, Ty, Type, TypeName, Types, Val};

impl Types {
    /// Whether it is a `Type`, rather than a variable, a `Vararg` or a value.
    pub fn is_proper_type(&self, ty: Ty) -> bool {
        !matches!(self.get(ty), Type::Var { .. } | Type::Vararg { .. } | Type::Value(_))
    }

    pub fn overlaps(&self, a: Ty, b: Ty) -> bool {
        self.intersect(a, b) != Ty::BOTTOM
    }

    /// Whether every type equal to this one is also `===` to it.
    fn has_one_spelling(&self, ty: Ty) -> bool {
        match self.get(ty) {
            Type::Bottom | Type::Value(_) => true,
            Type::Data { .. } if ty == Ty::TYPEOF_BOTTOM => false,
            Type::Data { name, params } => {
                self.is_concrete(ty)
                    || (*name != TypeName::TUPLE
                        && params.iter().all(|&param| self.has_one_spelling(param)))
            }
            _ => false,
        }
    }

    /// The `T` of a `Type{T}` that has no other instance.
    pub fn only_type(&self, ty: Ty) -> Option<Ty> {
        self.type_parameter(ty).filter(|&inner| self.has_one_spelling(inner))
    }

    /// The one value of a singleton, or of such a `Type{T}`.
    pub fn only_value(&self, ty: Ty) -> Option<Val> {
        *self.derived(ty).only_value.get_or_init(|| {
            self.only_type(ty).map(|ty| self.param_value(ty)).or_else(|| self.singleton(ty))
        })
    }

    /// As `type_of`, but `Type{T}` for a type.
    pub fn narrowest_type_of(&self, val: Val) -> Ty {
        *self.derived_from_value(val).narrowest_type.get_or_init(|| match self.as_type(val) {
            Some(ty) if self.is_proper_type(ty) => self.type_type(ty),
            _ => self.type_of(val),
        })
    }

    /// False for what plainly has no instance, such as a struct with a `Union{}` field.
    pub fn may_have_instances(&self, ty: Ty) -> bool {
        *self.derived(ty).may_have_instances.get_or_init(|| self.has_no_impossible_field(ty))
    }

    fn has_no_impossible_field(&self, ty: Ty) -> bool {
        let ty = self.unwrap(self.upper_bound(ty));
        match self.get(ty) {
            Type::Union(_) => true,
            Type::Data { name: TypeName::TYPE, params } => {
                !matches!(self.get(params[0]), Type::Value(_))
            }
            Type::Data { params, .. } if params.is_empty() && self.initialized_fields(ty) == 0 => {
                true
            }
            Type::Data { .. } => {
                let filled = self.field_types(ty).iter().take(self.initialized_fields(ty));
                !filled
                    .into_iter()
                    .any(|&field| matches!(self.get(field), Type::Bottom | Type::Value(_)))
            }
            _ => false,
        }
    }

    pub fn vararg_element(&self, ty: Ty) -> Option<Ty> {
        match *self.get(ty) {
            Type::Vararg { element, .. } => Some(element),
            _ => None,
        }
    }

    /// The element of a `Vararg`; anything else is itself.
    pub fn without_vararg(&self, ty: Ty) -> Ty {
        self.vararg_element(ty).unwrap_or(ty)
    }

    /// The members of a union under any `where`s, each closed again.
    pub fn alternatives(&self, ty: Ty) -> SmallVec<[Ty; 4]> {
        let body = self.unwrap(ty);
        match self.get(body) {
            Type::Union(members) => members.iter().map(|&member| self.closed(member, ty)).collect(),
            _ => SmallVec::from_slice(&[ty]),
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

    /// A part of `whole` as a type in its own right: a bare variable stands for its bound.
    pub fn closed(&self, part: Ty, whole: Ty) -> Ty {
        self.upper_bound(self.rewrap(part, whole))
    }

    /// The definition behind a `DataType` under any `where`s.
    pub fn definition_of(&self, ty: Ty) -> Option<&Definition> {
        self.as_data(self.unwrap(ty)).map(|(name, _)| self.definition(name))
    }

    pub fn shape_of(&self, ty: Ty) -> Option<Shape> {
        self.definition_of(ty).map(|definition| definition.shape)
    }

    /// How many leading fields every instance has defined.
    pub fn initialized_fields(&self, ty: Ty) -> usize {
        let ty = self.unwrap(ty);
        match self.as_data(ty) {
            Some((TypeName::TUPLE, _)) => {
                self.tuple_parts(ty).map_or(0, |parts| parts.leading.len())
            }
            Some((TypeName::NAMED_TUPLE, params)) => self
                .field_count(ty)
                .unwrap_or_else(|| self.initialized_fields(self.upper_bound(params[1]))),
            Some((name, _)) => self.definition(name).initialized,
            None => 0,
        }
    }

    /// The declared type of a field, counted from zero; `Union{}` when there is no such field.
    pub fn declared_field(&self, ty: Ty, index: usize) -> Ty {
        if self.is_concrete(ty)
            && let Some(&field) = self.field_types(ty).get(index)
            && !self.has_free_vars(field)
        {
            return field;
        }
        self.union(self.alternatives(ty).into_iter().map(|member| {
            let body = self.unwrap(member);
            if self.shape_of(body).is_none_or(|shape| shape == Shape::Abstract) {
                return if member == Ty::BOTTOM { member } else { Ty::ANY };
            }
            let fields = self.field_types(body);
            let field = fields.get(index).map(|&field| self.without_vararg(field));
            match field.or_else(|| self.vararg_element(*fields.last()?)) {
                Some(field) => self.closed(field, member),
                None if fields.is_empty()
                    && self.params_of(body, TypeName::NAMED_TUPLE).is_some() =>
                {
                    Ty::ANY
                }
                None => Ty::BOTTOM,
            }
        }))
    }

    /// `Type{<:upper}`.
    pub fn subtypes_of(&self, upper: Ty) -> Ty {
        let var = self.var(self.sym("#s"), Ty::BOTTOM, upper);
        self.where_all(var, self.type_type(var))
    }

    /// `a <: b`, where a `Type{T}` with several spellings is not trusted to be of one kind.
    pub fn surely_subtype(&self, a: Ty, b: Ty) -> bool {
        let is_doubtful = self.is_kind(b)
            && self.type_parameter(a).is_some_and(|inner| !self.has_one_spelling(inner));
        self.subtype(a, b) && (!is_doubtful || self.subtype(b, a))
    }
}
