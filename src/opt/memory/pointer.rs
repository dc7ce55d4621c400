//! Where a pointer or an address comes from, as far as the code around it shows.

use crate::infer::Analysis;
use crate::ir::{Intrinsic, Primitive};
use crate::opt::function::{Function, Kind, Value};
use crate::types::{self, Ty, TypeName, Types};

pub fn is_pointer(types: &Types, ty: Ty) -> bool {
    types.as_data(types.unwrap(ty)).is_some_and(|it| it.0 == TypeName::PTR)
}

/// Whether plain data of this type is a pointer, or has one among its fields.
pub fn holds_pointer(types: &Types, ty: Ty) -> bool {
    is_pointer(types, ty)
        || types.is_bits(ty) && types.field_types(ty).iter().any(|&it| holds_pointer(types, it))
}

/// The pointer or the object that an address was worked out from, by casts and by offsets. As in
/// C, an offset never leads from one object into another.
pub fn base(analysis: &Analysis, function: &Function, mut value: Value) -> Value {
    use Intrinsic::{AddPtr, Bitcast, SubPtr};
    while !is_pointer(&analysis.world.types, function.elem(analysis, value).ty())
        && let Value::Result(id) = value
    {
        value = match (function[id].kind, function.operands(id)) {
            (Kind::Pi, &[from])
            | (Kind::Primitive(Primitive::Intrinsic(Bitcast)), &[_, from])
            | (Kind::Primitive(Primitive::Intrinsic(AddPtr | SubPtr)), &[from, _]) => from,
            _ => break,
        };
    }
    value
}

pub fn is_null(analysis: &Analysis, function: &Function, value: Value) -> bool {
    let known = function.known(analysis, value).map(|it| analysis.world.types.value(it));
    matches!(known, Some(types::Value::Bits { bits: 0, .. }))
}
