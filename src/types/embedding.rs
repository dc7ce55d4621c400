//! Which constants Julia writes into code, and which it leaves to be computed or looked up.

use super::{Shape, Ty, Types, Val, Value};

const MAX_BYTES: u64 = 256;
const POINTER_BYTES: u64 = 8;

impl Types {
    pub fn is_embeddable(&self, val: Val) -> bool {
        let is_small = || footprint(self, val).is_some_and(|bytes| bytes <= MAX_BYTES);
        *self.derived_from_value(val).embeddable.get_or_init(is_small)
    }
}

/// The bytes that a value keeps alive; `None` if that can change or has no fixed bound.
fn footprint(types: &Types, val: Val) -> Option<u64> {
    match *types.value(val) {
        Value::Type(_) | Value::TypeName(_) | Value::Symbol(_) | Value::Intrinsic(_) => Some(0),
        Value::Module(_) | Value::Opaque { ty: Ty::METHOD, .. } => Some(POINTER_BYTES),
        Value::String(_) | Value::Svec(_) => None,
        Value::Bits { ty, .. } => types.size_of(ty),
        Value::Struct { ty, ref fields } => {
            let mut apart = fields.iter().filter(|&&field| !types.is_bits(types.type_of(field)));
            let own = types.size_of(ty).unwrap_or(POINTER_BYTES * fields.len() as u64);
            apart.try_fold(own, |sum, &field| Some(sum + footprint(types, field)?))
        }
        // Its fields are hidden, so only its type can show that they keep nothing else alive.
        Value::Opaque { ty, .. } => {
            let (name, _) = types.as_data(ty)?;
            let definition = types.definition(name);
            let is_fixed = definition.shape != Shape::Mutable
                || definition.fields.iter().all(|field| field.is_const);
            let is_flat = types.field_types(ty).iter().all(|&field| types.is_bits(field));
            types.size_of(ty).filter(|_| is_fixed && is_flat && !name.hides_elements())
        }
    }
}
