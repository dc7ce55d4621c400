//! The table of all types and values, and the raw constructors, which normalize nothing.

use std::cell::Cell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::cache::{Answers, Derived, DerivedFromName, DerivedFromValue};
use super::{
    Definition, Interner, Module, NameParts, Naming, Shape, Sym, Ty, Type, TypeName, TypeRules,
    Val, Value,
};

/// Supplies definitions on first use.
pub trait Definitions {
    /// Must build its types with the raw constructors alone, which never ask for a definition.
    fn definition(&self, types: &Types, name: TypeName) -> Option<Definition>;

    /// The first and the last of Julia's worlds in which a replaced type held its name.
    fn worlds(&self, _types: &Types, _name: TypeName) -> Option<[u64; 2]> {
        None
    }

    /// Must keep to the raw constructors too.
    fn naming(&self, _types: &Types, _name: TypeName) -> Option<Naming> {
        None
    }

    /// What Julia's `show` prints for a value, which may be anything at all.
    fn shown(&self, _types: &Types, _val: Val) -> Option<String> {
        None
    }
}

pub struct Types {
    symbols: Interner<Box<str>>,
    names: Interner<NameParts, DerivedFromName>,
    spellings: Interner<Box<str>, TypeName>,
    types: Interner<Type, Derived>,
    values: Interner<Value, DerivedFromValue>,
    definitions: Rc<dyn Definitions>,
    pub(super) rules: &'static TypeRules,
    pub(super) answers: Answers,
    pub(super) is_plain: Cell<bool>,
}

impl Types {
    pub fn new(definitions: Rc<dyn Definitions>, rules: &'static TypeRules) -> Self {
        let types = Self {
            symbols: Interner::default(),
            names: Interner::default(),
            spellings: Interner::default(),
            types: Interner::default(),
            values: Interner::default(),
            definitions,
            rules,
            answers: Answers::default(),
            is_plain: Cell::new(false),
        };
        super::core::install(&types);
        types
    }

    #[cfg(feature = "benchmarks")]
    pub fn forget_answers(&mut self) {
        self.answers = Answers::default();
    }

    pub fn sym(&self, text: &str) -> Sym {
        Sym(self.symbols.intern_copy(text, || ()))
    }

    pub fn text(&self, sym: Sym) -> &str {
        self.symbols.item(sym.0)
    }

    pub fn name(&self, parts: NameParts) -> TypeName {
        TypeName(self.names.intern(parts, |_| DerivedFromName::default()))
    }

    /// The name that a source of facts spells so. Each spelling is read once.
    pub fn name_spelled<Problem>(
        &self,
        spelling: &str,
        read: impl FnOnce() -> Result<NameParts, Problem>,
    ) -> Result<TypeName, Problem> {
        if let Some(known) = self.spellings.find(spelling, |known| **known == *spelling) {
            return Ok(*self.spellings.extra(known));
        }
        let name = self.name(read()?);
        self.spellings.intern(spelling.into(), |_| name);
        Ok(name)
    }

    pub fn name_in(&self, module: Module, name: &str) -> TypeName {
        self.name(NameParts { module, name: self.sym(name), serial: 0 })
    }

    pub fn name_parts(&self, name: TypeName) -> NameParts {
        *self.names.item(name.0)
    }

    /// A source that lacks a definition has failed and reports so; the stand-in only lets the
    /// work in hand come to an end.
    pub fn definition(&self, name: TypeName) -> &Definition {
        self.derived_from_name(name).definition.get_or_init(|| {
            self.definitions.definition(self, name).unwrap_or(Definition {
                params: Vec::new(),
                supertype: Ty::ANY,
                shape: Shape::Abstract,
                fields: Vec::new(),
                initialized: 0,
                function: None,
                constprop_heuristic: 0,
                max_methods: None,
                max_args: 0,
            })
        })
    }

    pub(super) fn worlds(&self, name: TypeName) -> Option<[u64; 2]> {
        self.definitions.worlds(self, name)
    }

    pub(super) fn naming(&self, name: TypeName) -> &Naming {
        let ask = || self.definitions.naming(self, name).unwrap_or_default();
        self.derived_from_name(name).naming.get_or_init(ask)
    }

    pub(super) fn shown(&self, val: Val) -> Option<String> {
        self.definitions.shown(self, val)
    }

    pub(super) fn all_types(&self) -> impl Iterator<Item = Ty> {
        (0..self.types.count()).map(Ty)
    }

    pub(super) fn derived_from_name(&self, name: TypeName) -> &DerivedFromName {
        self.names.extra(name.0)
    }

    pub(super) fn derived_from_value(&self, val: Val) -> &DerivedFromValue {
        self.values.extra(val.0)
    }

    pub fn intern(&self, ty: Type) -> Ty {
        Ty(self.types.intern(ty, |new| {
            Derived::new(new, self.collect_free_vars(new), self.count_levels(new))
        }))
    }

    pub(super) fn derived(&self, ty: Ty) -> &Derived {
        self.types.extra(ty.0)
    }

    pub fn get(&self, ty: Ty) -> &Type {
        self.types.item(ty.0)
    }

    pub fn data(&self, name: TypeName, params: &[Ty]) -> Ty {
        let is_it = |ty: &Type| matches!(ty, Type::Data { name: n, params: p } if *n == name && **p == *params);
        let new = || self.intern(Type::Data { name, params: SmallVec::from_slice(params) });
        self.types.find((name, params), is_it).map_or_else(new, Ty)
    }

    pub fn var(&self, name: Sym, lower: Ty, upper: Ty) -> Ty {
        self.intern(Type::Var { name, lower, upper, serial: 0 })
    }

    pub fn vararg(&self, element: Ty, length: Option<Ty>) -> Ty {
        self.intern(Type::Vararg { element, length })
    }

    /// `Type{ty}`.
    pub fn type_type(&self, ty: Ty) -> Ty {
        self.data(TypeName::TYPE, &[ty])
    }

    /// The name and parameters of a `DataType`.
    pub fn as_data(&self, ty: Ty) -> Option<(TypeName, &[Ty])> {
        match self.get(ty) {
            Type::Data { name, params } => Some((*name, params)),
            _ => None,
        }
    }

    /// The parameters of `ty` when it is a `DataType` of that name.
    pub fn params_of(&self, ty: Ty, name: TypeName) -> Option<&[Ty]> {
        self.as_data(ty).filter(|data| data.0 == name).map(|data| data.1)
    }

    /// The `T` of `Type{T}`.
    pub fn type_parameter(&self, ty: Ty) -> Option<Ty> {
        self.params_of(ty, TypeName::TYPE)?.first().copied()
    }

    /// The members of a union; any other type is its only member, and `Union{}` has none.
    pub fn members<'a>(&'a self, ty: &'a Ty) -> &'a [Ty] {
        match self.get(*ty) {
            Type::Bottom => &[],
            Type::Union(members) => members,
            _ => std::slice::from_ref(ty),
        }
    }

    /// `ty` without its outer `where`s.
    pub fn unwrap(&self, mut ty: Ty) -> Ty {
        while let Type::Where { body, .. } = self.get(ty) {
            ty = *body;
        }
        ty
    }

    pub fn intern_value(&self, value: Value) -> Val {
        Val(self.values.intern(value, |new| DerivedFromValue {
            nesting: self.count_value_levels(new),
            ..DerivedFromValue::default()
        }))
    }

    pub fn value(&self, val: Val) -> &Value {
        self.values.item(val.0)
    }

    pub fn bits(&self, ty: Ty, bits: u128) -> Val {
        self.intern_value(Value::Bits { ty, bits })
    }

    pub fn int(&self, n: i64) -> Val {
        self.bits(Ty::INT, n as u64 as u128)
    }

    pub fn as_int(&self, val: Val) -> Option<i64> {
        match *self.value(val) {
            Value::Bits { ty: Ty::INT, bits } => Some(bits as i64),
            _ => None,
        }
    }

    pub fn as_symbol(&self, val: Val) -> Option<Sym> {
        match *self.value(val) {
            Value::Symbol(sym) => Some(sym),
            _ => None,
        }
    }

    /// The type, `TypeVar` or `Vararg` that a value is.
    pub fn as_type(&self, val: Val) -> Option<Ty> {
        match *self.value(val) {
            Value::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// A type parameter as a run-time value.
    pub fn param_value(&self, param: Ty) -> Val {
        *self.derived(param).details().value.get_or_init(|| match *self.get(param) {
            Type::Value(val) => val,
            _ => self.intern_value(Value::Type(param)),
        })
    }

    /// A run-time value as a type parameter.
    pub fn value_param(&self, val: Val) -> Ty {
        self.as_type(val).unwrap_or_else(|| self.intern(Type::Value(val)))
    }
}
