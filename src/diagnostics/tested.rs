//! Whether a field's type was tested before it was read again, a test that Julia forgets.

use super::code::{FieldOf, builtin};
use super::{Explainer, Point};
use crate::ir::{Builtin, Op, Operand, Slot};
use crate::types::Ty;

/// How many negations and predicates deep a test is recognised.
const DEPTH: usize = 5;
/// How many statements back a test is looked for.
const DISTANCE: usize = 1000;

impl Explainer<'_> {
    /// An earlier branch on the field's type, in the frame of `read` or in one of its callers.
    pub(super) fn earlier_test(&self, read: Point, field: FieldOf) -> Option<Point> {
        self.outwards(read).filter(|point| self.is_own(point.visit)).find_map(|point| {
            let objects = self.variables_in(point, DEPTH);
            let earlier = (0..point.at).rev().take(DISTANCE).map(|at| point.visit.at(at));
            let mut branches =
                earlier.filter(|&branch| matches!(self.statement(branch).op, Op::GotoIfNot(..)));
            branches.find(|&branch| {
                self.tests(branch, field, DEPTH)
                    && self.variables_in(branch, DEPTH).iter().any(|slot| objects.contains(slot))
            })
        })
    }

    /// Whether a statement's outcome depends on a test of the field's type.
    fn tests(&self, point: Point, field: FieldOf, depth: usize) -> bool {
        let Some(deeper) = depth.checked_sub(1) else { return false };
        let operands = self.operands(point);
        let sources = || (0..operands.len()).filter_map(|index| self.producer(point, index));
        if sources().any(|source| self.field_read(source) == Some(field)) {
            return self.is_type_test(point);
        }
        let is_truth = |point: Point| self.result(point).ty() == Ty::BOOL;
        let predicates = self.entered_at(point).filter(|&it| self.is_own(it) && is_truth(point));
        let inside = predicates.flat_map(|visit| self.reached(visit)).map(|(point, _)| point);
        sources().chain(inside).any(|point| is_truth(point) && self.tests(point, field, deeper))
    }

    fn is_type_test(&self, point: Point) -> bool {
        let Some(inferred) = self.inferred(point) else { return false };
        let lattice = &self.analysis.lattice;
        let callees = inferred.callees();
        let tells_type = !callees.is_empty()
            && callees.iter().map(|callee| callee.target.result).all(|result| {
                lattice.truth(result).is_some() || lattice.as_conditional(result).is_some()
            });
        tells_type
            || matches!(builtin(inferred), Some(Builtin::Isa | Builtin::Identical))
            || matches!(&*self.function_name(point), "!==" | "isnothing" | "ismissing")
    }

    /// The variables that a statement's expression mentions.
    fn variables_in(&self, point: Point, depth: usize) -> Vec<Slot> {
        let operands = (0..self.operands(point).len()).filter_map(|at| self.written(point, at));
        let mentioned = operands.flat_map(|operand| match operand {
            Operand::Slot(slot) => vec![slot],
            Operand::Ssa(at) if depth > 0 => {
                self.variables_in(point.visit.at(at as usize), depth - 1)
            }
            _ => Vec::new(),
        });
        mentioned.collect()
    }
}
