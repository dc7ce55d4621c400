//! Scalar replacement of aggregates: reads of fields become the values that were stored there, so
//! that the tuples and structs themselves can die.

mod immutable;
mod mutable;

use super::function::{Function, Id, Value};
use super::pass::{Owner, Pass};
use crate::infer::Analysis;
use crate::types::Definition;

pub const SROA: &Pass = &Pass {
    name: "sroa",
    title: "scalar replacement",
    owner: Owner::Julia,
    phases: &[
        |unit| immutable::forward_fields(unit.caller.analysis, unit.function),
        |unit| mutable::dissolve_objects(unit.caller.analysis, unit.function),
    ],
};

/// One field of one type, as `getfield`, `setfield!` or `isdefined` names it.
struct Access<'a> {
    object: Value,
    definition: &'a Definition,
    field: usize,
}

/// What a call touches, if that is one known field, with no atomic ordering after the first
/// `required` operands.
fn access<'a>(
    analysis: &'a Analysis,
    function: &Function,
    call: Id,
    required: usize,
) -> Option<Access<'a>> {
    let types = &analysis.world.types;
    let &[object, name, ..] = function.operands(call) else { return None };
    let is_plain = |&option: &Value| analysis.is_plain_option(function.elem(analysis, option));
    let ty = types.unwrap(function.elem(analysis, object).ty());
    let definition = types.definition(types.as_data(ty)?.0);
    if !function.operands(call).get(required..)?.iter().all(is_plain)
        || definition.fields.iter().any(|field| field.is_atomic)
    {
        return None;
    }
    let name = function.known(analysis, name)?;
    let field = match types.as_symbol(name) {
        Some(name) => types.field_names(ty).iter().position(|&field| field == name)?,
        None => usize::try_from(types.as_int(name)?).ok()?.checked_sub(1)?,
    };
    Some(Access { object, definition, field })
}
