//! What a row costs by Julia 1.12's rules, when the paste does not say.

use super::Subject;
use crate::ir::{Op, Operand, Primitive};
use crate::lattice::Elem;
use crate::opt::{Priced, printed_cost};
use crate::read::paste::{Elision, Form};
use crate::types::Ty;

impl Subject<'_> {
    /// `None` for a call that inlining has yet to deal with, and for what is not understood.
    pub(super) fn cost(self, at: usize) -> Option<i64> {
        let (listing, world) = (self.listing, &self.paste.world);
        let (op, entry) = (&listing.body.statements[at].op, &listing.entries[at]);
        let primitive = listing.primitive(world, at);
        let is_pending =
            listing.form != Form::Optimized && primitive.is_none() && matches!(op, Op::Call(_));
        let is_unmodelled = matches!(op, Op::Unmodelled(..)) && entry.callee.is_some();
        let is_elided = entry.elision == Elision::Operation
            || (entry.elision == Elision::Operands && primitive.is_some());
        if entry.is_opaque || entry.is_dead || is_elided || is_pending || is_unmodelled {
            return None;
        }
        let given = if primitive.is_some() { &op.operands()[1..] } else { &[] };
        let mut operands: Vec<_> = given.iter().map(|&operand| self.priced(operand)).collect();
        // These operands are all of one type, so any of them tells that of the others.
        if matches!(primitive, Some(Primitive::Intrinsic(it)) if it.takes_one_type()) {
            let shared = operands.iter().find_map(|it| it.ty);
            operands.iter_mut().for_each(|it| it.ty = it.ty.or(shared));
        }
        // Where unused types are not printed, the `unreachable` after a call tells as much.
        let is_last =
            entry.ty.is_none() && listing.entries.get(at + 1).is_some_and(|it| it.is_unreachable);
        let result =
            if is_last || self.code().row(at).never_returns() { Elem::BOTTOM } else { Elem::ANY };
        Some(printed_cost(world, (at, op), primitive, &operands, result))
    }

    /// An operand whose type the text does not tell is taken to have a concrete one. The optimizer
    /// leaves a global as an operand only if it is a constant.
    fn priced(self, operand: Operand) -> Priced {
        let types = &self.paste.world.types;
        let (ty, is_constant) = match (operand, self.listing.type_of(operand).map(|ty| &ty.says)) {
            (_, Some(says)) if !says.is_exact && says.is_concrete => (None, says.is_constant),
            (_, Some(says)) => (Some(says.bound), says.is_constant),
            (Operand::Literal(val), _) => {
                (Some(types.dispatch_type_of(val)).filter(|&ty| ty != Ty::ANY), true)
            }
            (Operand::Slot(slot), _) => (self.program.slot_types[slot.index()], false),
            _ => (None, matches!(operand, Operand::Global(..))),
        };
        Priced { ty, is_constant }
    }
}
