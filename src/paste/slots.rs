//! The types of a listing's variables, as printed or as their uses show.

use crate::ir::{Builtin, Node, Op, Operand, Primitive};
use crate::read::paste::{AnnotatedBody, Annotation, Form};
use crate::types::Ty;
use crate::world::World;

/// `@code_typed` prints no arguments, but an intrinsic takes operands of one type, and an `invoke`
/// prints its signature. That tells nothing of an argument that is narrowed first.
pub fn slot_types(listing: &AnnotatedBody, world: &World) -> Vec<Option<Ty>> {
    let declared = || listing.variables.iter().map(|it| Some(it.ty.as_ref()?.says.bound));
    let mut found: Vec<_> = declared().collect();
    let mut is_tested = vec![listing.form != Form::Optimized; found.len()];
    let exact = |says: &Annotation| Some(says.bound).filter(|_| says.is_exact && says.is_concrete);
    for (at, (statement, entry)) in listing.body.statements.iter().zip(&listing.entries).enumerate()
    {
        let (op, primitive) = (&statement.op, listing.primitive(world, at));
        let operands = op.operands().get(1..).unwrap_or_default();
        let result = entry.ty.as_ref().and_then(|ty| exact(&ty.says));
        let known = |&operand: &Operand| match operand {
            Operand::Literal(val) => Some(world.types.type_of(val)).filter(|&ty| ty != Ty::ANY),
            _ => exact(&listing.type_of(operand)?.says),
        };
        let shared = match primitive {
            Some(Primitive::Intrinsic(intrinsic))
                if result.is_some() && intrinsic.takes_one_type() =>
            {
                operands.iter().find_map(known).or(result.filter(|&ty| {
                    ty != Ty::BOOL && world.types.as_data(ty).is_some_and(|it| it.1.is_empty())
                }))
            }
            _ => None,
        };
        for (position, operand) in operands.iter().enumerate() {
            if let Operand::Slot(slot) = operand {
                let invoked = entry.invoked.get(position).and_then(|ty| exact(&ty.says));
                found[slot.index()] = found[slot.index()].or(shared).or(invoked);
            }
        }
        let is_test =
            matches!(primitive, Some(Primitive::Builtin(Builtin::Isa | Builtin::TypeAssert)))
                || matches!(op, Op::Optimized(node, _) if matches!(**node, Node::Pi(_)));
        for operand in op.operands().iter().filter(|_| is_test) {
            if let Operand::Slot(slot) = operand {
                is_tested[slot.index()] = true;
            }
        }
    }
    declared()
        .zip(found)
        .zip(is_tested)
        .map(|((declared, found), is_tested)| declared.or(found.filter(|_| !is_tested)))
        .collect()
}
