//! How many levels a type or a value has. Each is counted as it is interned, from its parts.

use super::{Ty, Type, Types, Val, Value};

/// No input may nest deeper, and inference gives up on what comes to.
pub const DEEPEST: usize = 1000;

impl Types {
    pub fn nesting(&self, ty: Ty) -> u32 {
        self.derived(ty).nesting
    }

    pub fn value_nesting(&self, val: Val) -> u32 {
        self.derived_from_value(val).nesting
    }

    pub(super) fn count_levels(&self, ty: &Type) -> u32 {
        let around = |parts: &[Ty]| parts.iter().map(|&it| self.nesting(it) + 1).max().unwrap_or(0);
        match *ty {
            Type::Bottom => 0,
            Type::Data { params: ref parts, .. } | Type::Union(ref parts) => around(parts),
            Type::Where { var, body } => around(&[var, body]),
            Type::Var { lower, upper, .. } => around(&[lower, upper]),
            Type::Vararg { element, length } => around(&[element, length.unwrap_or(element)]),
            Type::Value(val) => self.value_nesting(val),
        }
    }

    pub(super) fn count_value_levels(&self, value: &Value) -> u32 {
        let parts: &[Val] = match value {
            &Value::Type(ty) => return self.nesting(ty),
            Value::Struct { fields, .. } => fields,
            Value::Svec(items) => items,
            _ => &[],
        };
        parts.iter().map(|&part| self.value_nesting(part) + 1).max().unwrap_or(0)
    }
}
