//! What a row costs by Julia 1.12's rules, when the paste does not say.

use super::Subject;
use crate::infer::Analysis;
use crate::ir::{Builtin, Op, Operand, Primitive};
use crate::lattice::Elem;
use crate::opt::printed_cost;
use crate::read::paste::{Elision, Form};
use crate::types::{Ty, Value};

/// The rules ask of a type only whether it is concrete, and whether it is that of the other
/// operands. So any concrete type can stand for one that is not `Core`'s.
const SOME_CONCRETE_TYPE: Ty = Ty::EXPR;

impl Subject<'_> {
    /// `None` for a call that inlining has yet to deal with, and for what is not understood.
    pub(super) fn cost(self, at: usize, analysis: &Analysis) -> Option<i64> {
        let (listing, types) = (self.listing, &self.paste.world.types);
        let (op, entry) = (&listing.body.statements[at].op, &listing.entries[at]);
        let primitive = listing.primitive(&self.paste.world, at);
        let is_pending =
            listing.form != Form::Optimized && primitive.is_none() && matches!(op, Op::Call(_));
        let is_unmodelled = matches!(op, Op::Unmodelled(..)) && entry.callee.is_some();
        let is_elided = entry.elision == Elision::Operation
            || (entry.elision == Elision::Operands && primitive.is_some());
        if entry.is_opaque || entry.is_dead || is_elided || is_pending || is_unmodelled {
            return None;
        }
        let given = if primitive.is_some() { &op.operands()[1..] } else { &[] };
        let known: Vec<_> = given.iter().map(|&operand| self.priced(operand)).collect();
        let shared = match primitive {
            Some(Primitive::Intrinsic(it)) if it.takes_one_type() => {
                known.iter().find_map(|it| it.0)
            }
            Some(Primitive::Builtin(Builtin::TypeAssert)) => None,
            _ => Some(SOME_CONCRETE_TYPE),
        };
        let elem = |&(ty, is_constant): &(Option<Ty>, bool)| match (ty.or(shared), is_constant) {
            (None, true) if matches!(primitive, Some(Primitive::Builtin(_))) => {
                Elem::of(types.type_type(SOME_CONCRETE_TYPE))
            }
            (ty, true) => {
                let ty = ty.unwrap_or(SOME_CONCRETE_TYPE);
                match types.type_parameter(ty) {
                    Some(_) => Elem::of(ty),
                    None => {
                        analysis.lattice.literal(types.intern_value(Value::Opaque { ty, id: 0 }))
                    }
                }
            }
            (ty, false) => Elem::of(ty.unwrap_or(SOME_CONCRETE_TYPE)),
        };
        // Where unused types are not printed, the `unreachable` after a call tells as much.
        let is_last =
            entry.ty.is_none() && listing.entries.get(at + 1).is_some_and(|it| it.is_unreachable);
        let result =
            if is_last || self.code().row(at).never_returns() { Elem::BOTTOM } else { Elem::ANY };
        Some(printed_cost(analysis, (at, op), primitive, known.iter().map(elem).collect(), result))
    }

    /// An operand's type, if the text tells it, and whether it is a constant. The optimizer
    /// leaves a global as an operand only if it is one.
    fn priced(self, operand: Operand) -> (Option<Ty>, bool) {
        let types = &self.paste.world.types;
        match (operand, self.listing.type_of(operand).map(|ty| &ty.says)) {
            (_, Some(says)) if !says.is_exact && says.is_concrete => {
                (Some(SOME_CONCRETE_TYPE).filter(|_| !says.is_constant), says.is_constant)
            }
            (_, Some(says)) => (Some(says.bound), says.is_constant),
            (Operand::Literal(val), _) => {
                (Some(types.dispatch_type_of(val)).filter(|&ty| ty != Ty::ANY), true)
            }
            (Operand::Slot(slot), _) => (self.program.slot_types[slot.index()], false),
            _ => (None, matches!(operand, Operand::Global(..))),
        }
    }
}
