//! Which printed names surely are Julia's builtins and intrinsics.

use super::grammar::Label;
use super::names::is_listed;
use crate::ir::{Builtin, Intrinsic, Primitive};

/// The builtins that every module sees. Under `Main`, any other name may be the user's own.
const EXPORTED: &str = "=== <: isa typeof typeassert throw tuple getfield setfield! swapfield! \
    modifyfield! replacefield! fieldtype nfields isdefined applicable getglobal setglobal!";

/// The builtins for which Base has, or has had, an ordinary function of the same name.
const SHADOWED: &str = "sizeof ifelse finalizer invokelatest invoke_in_world";

/// Primitives of other Julias, or for definitions, of which the engine knows nothing.
pub const UNMODELLED: &str = "rem_float rem_float_fast fpislt _apply_pure _structtype _abstracttype \
    _primitivetype _setsuper! _typebody! _equiv_typedef set_binding_type! _defaultctors _import _using \
    declare_const declare_global";

/// The builtin or intrinsic that a name surely is.
pub fn primitive(module: &str, name: &str, label: Label) -> Option<Primitive> {
    let root = module.split('.').next().unwrap_or_default();
    let is_julias = matches!(root, "" | "Core" | "Base");
    let found = match name {
        "_apply" => Primitive::Builtin(Builtin::ApplyIterate),
        "_call_latest" | "_apply_latest" => Primitive::Builtin(Builtin::InvokeLatest),
        "_call_in_world" => Primitive::Builtin(Builtin::InvokeInWorld),
        "memoryref" if label != Label::Dynamic && root == "Core" => {
            Primitive::Builtin(Builtin::MemoryRefNew)
        }
        _ => name
            .parse()
            .map(Primitive::Intrinsic)
            .or_else(|_| name.parse().map(Primitive::Builtin))
            .ok()?,
    };
    let is_sure = match label {
        Label::Primitive => true,
        Label::Dynamic => false,
        Label::Absent => {
            root == "Core"
                || (is_julias && !is_listed(SHADOWED, name))
                || is_listed(EXPORTED, name)
                || (root != "Main" && found == Primitive::Intrinsic(Intrinsic::Llvmcall))
        }
    };
    is_sure.then_some(found)
}
