//! Where a type stands in the hierarchy, and which types a value has.

use super::{Shape, Ty, Type, TypeName, Types, Val, Value};

impl TypeName {
    /// Plain types and their names are interned in step.
    pub const ANY: TypeName = TypeName(Ty::ANY.0);
}

impl Types {
    /// The declared supertype of a `DataType`.
    pub fn supertype(&self, ty: Ty) -> Ty {
        *self.derived(ty).details().supertype.get_or_init(|| match self.as_data(ty) {
            Some((TypeName::ANY | TypeName::TUPLE | TypeName::TYPE, _)) | None => Ty::ANY,
            Some((name, params)) => self.instantiate(self.definition(name).supertype, name, params),
        })
    }

    /// The name, and those of its supertypes up to `Any`.
    pub fn lineage(&self, name: TypeName) -> &[TypeName] {
        let parent = |&name: &TypeName| match name {
            TypeName::ANY => None,
            TypeName::TUPLE | TypeName::TYPE => Some(TypeName::ANY),
            _ => {
                Some(self.as_data(self.definition(name).supertype).map_or(TypeName::ANY, |it| it.0))
            }
        };
        self.derived_from_name(name)
            .lineage
            .get_or_init(|| std::iter::successors(Some(name), parent).collect())
    }

    /// Whether `ancestor` is `name` or the name of one of its supertypes.
    pub fn inherits(&self, name: TypeName, ancestor: TypeName) -> bool {
        name == ancestor || ancestor == TypeName::ANY || self.lineage(name).contains(&ancestor)
    }

    /// The parameters of the supertype of a `DataType` that has this name.
    pub fn params_as(&self, mut ty: Ty, ancestor: TypeName) -> Option<&[Ty]> {
        if !self.inherits(self.as_data(ty)?.0, ancestor) {
            return None;
        }
        while self.as_data(ty)?.0 != ancestor {
            ty = self.supertype(ty);
        }
        self.params_of(ty, ancestor)
    }

    /// Julia's `isconcretetype`.
    pub fn is_concrete(&self, ty: Ty) -> bool {
        *self.derived(ty).concrete.get_or_init(|| match self.as_data(ty) {
            _ if self.has_free_vars(ty) => false,
            None | Some((TypeName::ANY | TypeName::TYPE, _)) => false,
            Some((TypeName::TUPLE, params)) => params.iter().all(|&param| self.is_concrete(param)),
            Some((name, _)) => self.definition(name).shape != Shape::Abstract,
        })
    }

    /// Julia's `isdispatchtuple`.
    pub fn is_dispatch_tuple(&self, ty: Ty) -> bool {
        *self.derived(ty).dispatch_tuple.get_or_init(|| {
            self.params_of(ty, TypeName::TUPLE)
                .is_some_and(|params| params.iter().all(|&param| self.is_dispatch_element(param)))
        })
    }

    /// Whether dispatch can tell no two values of this type apart.
    pub fn is_dispatch_element(&self, ty: Ty) -> bool {
        match self.type_parameter(ty) {
            Some(instance) => !self.has_free_vars(instance),
            None => self.is_concrete(ty) && (!self.is_kind(ty) || ty == Ty::TYPEOF_BOTTOM),
        }
    }

    /// `DataType`, `UnionAll`, `Union` or `TypeofBottom`.
    pub fn is_kind(&self, ty: Ty) -> bool {
        matches!(ty, Ty::DATA_TYPE | Ty::UNION_ALL | Ty::UNION | Ty::TYPEOF_BOTTOM)
    }

    /// Julia's `typeof` of a type, or of whatever else stands as a parameter.
    pub fn kind_of(&self, ty: Ty) -> Ty {
        match *self.get(ty) {
            Type::Bottom => Ty::TYPEOF_BOTTOM,
            Type::Data { .. } => Ty::DATA_TYPE,
            Type::Union(_) => Ty::UNION,
            Type::Where { .. } => Ty::UNION_ALL,
            Type::Var { .. } => Ty::TYPE_VAR,
            Type::Vararg { .. } => Ty::TYPEOF_VARARG,
            Type::Value(val) => self.type_of(val),
        }
    }

    /// The kind of `X` for `Type{X}`; any other type as it is.
    pub(super) fn widen_to_kind(&self, ty: Ty) -> Ty {
        match self.type_parameter(ty) {
            Some(instance) if !self.is_var(instance) => self.kind_of(instance),
            _ => ty,
        }
    }

    /// Julia's `typeof`: a kind for a type.
    pub fn type_of(&self, val: Val) -> Ty {
        match *self.value(val) {
            Value::Type(ty) => self.kind_of(ty),
            Value::Bits { ty, .. } | Value::Struct { ty, .. } | Value::Opaque { ty, .. } => ty,
            Value::Symbol(_) => Ty::SYMBOL,
            Value::String(_) => Ty::STRING,
            Value::Svec(_) => Ty::SIMPLE_VECTOR,
            Value::Module(_) => Ty::MODULE,
            Value::TypeName(_) => Ty::TYPE_NAME,
            Value::Intrinsic(_) => Ty::INTRINSIC_FUNCTION,
        }
    }

    /// Julia's `Core.Typeof`: `Type{T}` for a type without free variables.
    pub fn dispatch_type_of(&self, val: Val) -> Ty {
        match self.as_type(val) {
            Some(ty) if self.is_kind(self.kind_of(ty)) && !self.has_free_vars(ty) => {
                self.type_type(ty)
            }
            _ => self.type_of(val),
        }
    }

    pub fn isa(&self, val: Val, ty: Ty) -> bool {
        self.subtype(self.dispatch_type_of(val), ty)
    }
}
