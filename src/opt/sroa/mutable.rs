//! Turns the fields of a mutable object that never escapes into variables.
//!
//! If a new object is used only as the subject of `getfield`, `setfield!` and `isdefined`, then no
//! other name for it exists, and nothing but those calls can see or change its fields. Each field
//! is then a variable. One that the constructor leaves undefined must be assigned on every path to
//! each of its readers, or the object stays. As in Julia, it also stays if a handler needs it.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::access;
use crate::infer::Analysis;
use crate::ir::{Builtin, Dominators};
use crate::lattice::Elem;
use crate::opt::function::{Function, Id, Instruction, Kind, Value};
use crate::opt::handlers::Handlers;
use crate::opt::promote::promote;
use crate::types::{Shape, Val};

/// A call that touches a field of the object.
struct Use {
    block: usize,
    id: Id,
    builtin: Builtin,
    field: usize,
}

/// Says whether anything changed.
pub fn dissolve_objects(analysis: &Analysis, function: &mut Function) -> bool {
    let types = &analysis.world.types;
    let is_mutable = |new: &Instruction| {
        let name = types.as_data(new.result.ty()).map(|data| data.0);
        name.is_some_and(|name| types.definition(name).shape == Shape::Mutable)
    };
    let is_object = |it: &Instruction| matches!(it.kind, Kind::New) && is_mutable(it);
    if !function.instructions.iter().any(is_object) {
        return false;
    }
    let (blocks, objects): (Vec<_>, Vec<_>) =
        function.code().filter(|&(_, id)| is_object(&function[id])).unzip();
    let handlers = OnceCell::new();
    let users = users(function, &objects);
    let dominators = OnceCell::new();
    let mut variables: Vec<Elem> = Vec::new();
    let mut stores = FxHashMap::default();
    for (block, object) in blocks.into_iter().zip(objects) {
        let Some(uses) = field_uses(analysis, function, object, &users[&object]) else {
            continue;
        };
        let given = function[object].operands.len() - 1;
        let is_assigned = |(position, read): (usize, &Use)| {
            let mut writes = uses.iter().enumerate().filter(|(_, write)| {
                write.builtin == Builtin::SetField && write.field == read.field
            });
            read.field < given
                || writes.any(|(earlier, write)| {
                    if write.block == read.block {
                        earlier <= position
                    } else {
                        let new = || Dominators::new(&function.successors(), 0);
                        dominators.get_or_init(new).dominates(write.block, read.block)
                    }
                })
        };
        let is_handed_over = |it: &Use| {
            it.block != block
                && handlers.get_or_init(|| Handlers::of(function)).lie_between(block, it.block)
        };
        if uses.iter().enumerate().all(is_assigned) && !uses.iter().any(is_handed_over) {
            dissolve(function, object, &uses, variables.len(), &mut stores);
            let fields = types.field_types(function[object].result.ty());
            variables.extend(fields.iter().copied().map(Elem::of));
        }
    }
    if !variables.is_empty() {
        function.insert_before(stores);
        promote(function, variables.len(), |variable, _| (variables[variable], None));
    }
    !variables.is_empty()
}

/// For each object, the instructions other than pis that use it, in order, with their blocks.
fn users(function: &Function, objects: &[Id]) -> FxHashMap<Id, Vec<(usize, Id)>> {
    let mut users: FxHashMap<_, _> = objects.iter().map(|&id| (id, Vec::new())).collect();
    for (block, id) in function.code().filter(|&(_, id)| !matches!(function[id].kind, Kind::Pi)) {
        for &operand in function.operands(id) {
            if let Value::Result(used) = function.source(operand)
                && let Some(users) = users.get_mut(&used)
            {
                users.push((block, id));
            }
        }
    }
    users
}

/// `None` if the object escapes.
fn field_uses(
    analysis: &Analysis,
    function: &Function,
    object: Id,
    users: &[(usize, Id)],
) -> Option<Vec<Use>> {
    let is_object = |value| function.source(value) == Value::Result(object);
    let field_use = |&(block, id): &(usize, Id)| {
        let call = &function[id];
        let builtin = call.builtin()?;
        let required = match builtin {
            Builtin::GetField | Builtin::IsDefined => 2,
            Builtin::SetField if call.effects.nothrow => 3,
            _ => return None,
        };
        let touched = access(analysis, function, id, required)?;
        let stays_inside = !function.operands(id)[1..].iter().copied().any(is_object);
        (stays_inside && touched.field < touched.definition.fields.len()).then_some(Use {
            block,
            id,
            builtin,
            field: touched.field,
        })
    };
    users.iter().map(field_use).collect()
}

/// Rewrites the uses for variables numbered from `first`, and stores the constructor's arguments.
/// Each store is kept under the instruction that it is to precede.
fn dissolve(
    function: &mut Function,
    object: Id,
    uses: &[Use],
    first: usize,
    stores: &mut FxHashMap<Id, Vec<Id>>,
) {
    let variable = |field: usize| (first + field) as u32;
    let mut store_before = |function: &mut Function, anchor: Id, field: usize, value: Value| {
        let kind = Kind::Store(variable(field));
        let store = Instruction::new(kind, Elem::ANY, function[anchor].origin());
        stores.entry(anchor).or_default().push(function.add(store, &[value]));
    };
    for field in 0..function[object].operands.len() - 1 {
        store_before(function, object, field, function.operands(object)[field + 1]);
    }
    for &Use { id, builtin, field, .. } in uses {
        match builtin {
            Builtin::GetField => function.replace(id, Kind::Load(variable(field)), &[]),
            Builtin::SetField => {
                let value = function.operands(id)[2];
                store_before(function, id, field, value);
                function.forward(id, value);
            }
            _ => function.forward(id, Value::Constant(Val::TRUE)),
        }
    }
}
