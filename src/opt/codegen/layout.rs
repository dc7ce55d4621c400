//! Which values live without a box, and which places can hold them so.

use smallvec::SmallVec;

use crate::types::{Ty, Types};

/// The types of the values of `ty` that compiled code keeps in registers or on the stack. In a
/// union only plain data is.
pub fn unboxed(types: &Types, ty: Ty) -> SmallVec<[Ty; 2]> {
    match types.members(&ty) {
        &[only] => types.is_stored_inline(only).then_some(only).into_iter().collect(),
        members => members.iter().copied().filter(|&it| types.is_bits(it)).collect(),
    }
}

/// Whether a field or an element of this type holds its value in place of a pointer to it.
pub fn is_inline_slot(types: &Types, ty: Ty) -> bool {
    unboxed(types, ty).len() == types.members(&ty).len()
}

/// Whether every value of the type has a box made in advance.
pub fn has_ready_boxes(types: &Types, ty: Ty) -> bool {
    matches!(ty, Ty::BOOL | Ty::INT8 | Ty::UINT8) || types.singleton(ty).is_some()
}

/// Whether small values of the type have boxes made in advance.
pub fn has_some_ready_boxes(ty: Ty) -> bool {
    matches!(ty, Ty::INT | Ty::INT32 | Ty::INT16 | Ty::UINT64 | Ty::UINT32 | Ty::UINT16 | Ty::CHAR)
}
