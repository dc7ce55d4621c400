//! What sets a function apart, whatever it is called with.

use super::World;
use crate::ir::Primitive;
use crate::types::{Ty, TypeName, Val, Value};

#[derive(Clone, Copy, Default)]
pub struct Callable {
    pub primitive: Option<Primitive>,
    pub special: Option<Special>,
    /// As in its type's `Definition`.
    pub max_methods: Option<u8>,
    pub constprop_heuristic: u8,
}

/// The functions, other than primitives, that Julia's compiler does not simply dispatch on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Special {
    TypeVar,
    UnionAll,
    Tuple,
    Not,
    NotIdentical,
    Supertype,
    TypeName,
    ReturnType,
    HasMethod,
    OpaqueClosure,
    UnknownBuiltin,
}

impl World {
    #[inline]
    pub fn callable(&self, function: Val) -> Callable {
        self.callables.get(function.number(), || self.describe(function))
    }

    /// The builtin or intrinsic that a value is.
    pub fn primitive(&self, val: Val) -> Option<Primitive> {
        self.callable(val).primitive
    }

    fn describe(&self, function: Val) -> Callable {
        let types = &self.types;
        let Some((type_name, _)) = types.as_data(types.type_of(function)) else {
            return Callable::default();
        };
        let definition = types.definition(type_name);
        let name = definition.function.map(|function| types.text(function.name));
        let is_builtin = definition.supertype == Ty::BUILTIN;
        let primitive = match *types.value(function) {
            Value::Intrinsic(name) => types.text(name).parse().ok().map(Primitive::Intrinsic),
            _ if is_builtin => name.and_then(|name| name.parse().ok()).map(Primitive::Builtin),
            _ => None,
        };
        let is_systems = matches!(
            types.text(types.name_parts(type_name).module.0),
            "Core" | "Base" | "Core.Compiler" | "Base.Compiler" | "Compiler"
        );
        let special = match (types.as_type(function), name.filter(|_| is_systems)) {
            _ if is_builtin => Some(Special::UnknownBuiltin).filter(|_| primitive.is_none()),
            _ if type_name == TypeName::OPAQUE_CLOSURE => Some(Special::OpaqueClosure),
            (Some(Ty::TYPE_VAR), _) => Some(Special::TypeVar),
            (Some(Ty::UNION_ALL), _) => Some(Special::UnionAll),
            (Some(Ty::TUPLE), _) => Some(Special::Tuple),
            (_, Some("!")) if !self.release.rules.tests_bool_arguments => Some(Special::Not),
            (_, Some("!==")) => Some(Special::NotIdentical),
            (_, Some(">:")) => Some(Special::Supertype),
            (_, Some("typename")) => Some(Special::TypeName),
            (_, Some("return_type")) => Some(Special::ReturnType),
            (_, Some("_hasmethod")) => Some(Special::HasMethod),
            _ => None,
        };
        let (max_methods, constprop_heuristic) =
            (definition.max_methods, definition.constprop_heuristic);
        Callable { primitive, special, max_methods, constprop_heuristic }
    }
}
