//! Turns a call that returns `Bool` into a test of one of the caller's variables.
//!
//! When the call gives true, some method that can give true ran. So an argument is then what that
//! method's own conditional says of it, or at least what its signature accepts; likewise for false.

use super::Target;
use super::arguments::Arguments;
use super::stack::Interpreter;
use crate::ir::Slot;
use crate::lattice::{Conditional, Elem};

impl Interpreter<'_> {
    pub fn as_callers_test(&self, result: Elem, targets: &[Target], arguments: &Arguments) -> Elem {
        let lattice = self.lattice;
        if let [target] = targets
            && let Some(test) = self.passed_through(target.result, arguments)
        {
            return lattice.conditional(test);
        }
        let truth = lattice.truth(result);
        let narrowing = (0..arguments.variables.len()).find_map(|position| {
            let (slot, held) =
                (arguments.variable(position)?, lattice.plain(arguments.items[position]));
            if !held.is_just_type() {
                return None;
            }
            let test = self.test_of_variable(slot, held, targets, arguments).given(truth);
            let narrows =
                |outcome: bool| truth != Some(!outcome) && lattice.lt(test.branch(outcome), held);
            (narrows(true) || narrows(false)).then_some(test)
        });
        narrowing.map_or(result, |test| lattice.conditional(test))
    }

    /// For a callee such as `!`, whose result is decided by an argument that is itself a test.
    fn passed_through(&self, result: Elem, arguments: &Arguments) -> Option<Conditional> {
        let lattice = self.lattice;
        let callees = lattice.as_conditional(result)?;
        let callers = lattice.as_conditional(*arguments.items.get(callees.slot.index())?)?;
        let branch = |argument: Elem| {
            if argument.is_bottom() {
                Some(argument)
            } else {
                Some(callers.branch(lattice.truth(argument)?))
            }
        };
        let keeps_sense = lattice.truth(callees.if_true) == Some(true);
        let test =
            Conditional::new(callers.slot, branch(callees.if_true)?, branch(callees.if_false)?);
        Some(Conditional { proves_defined: callers.proves_defined && keeps_sense, ..test })
    }

    /// A variable passed more than once is what every position says of it.
    fn test_of_variable(
        &self,
        slot: Slot,
        held: Elem,
        targets: &[Target],
        arguments: &Arguments,
    ) -> Conditional {
        let lattice = self.lattice;
        let branch = |truth: bool| {
            let positions = (0..arguments.variables.len())
                .filter(|&position| arguments.variable(position) == Some(slot));
            positions.fold(held, |known, position| {
                let each =
                    targets.iter().map(|target| self.argument_when(truth, target, position, held));
                let here = each.fold(Elem::BOTTOM, |a, b| lattice.merge(a, b));
                if lattice.le(here, known) { here } else { lattice.meet(known, here.ty()) }
            })
        };
        Conditional::new(slot, branch(true), branch(false))
    }

    fn argument_when(&self, truth: bool, target: &Target, position: usize, held: Elem) -> Elem {
        let lattice = self.lattice;
        match lattice.as_conditional(target.result) {
            Some(test) if test.slot.index() == position => test.branch(truth),
            _ if target.result.is_bottom() || lattice.truth(target.result) == Some(!truth) => {
                Elem::BOTTOM
            }
            _ => lattice.meet(held, self.types.declared_field(target.matched.signature, position)),
        }
    }
}
