//! Turns a call that returns `Bool` into a test of one of the caller's variables.
//!
//! When the call gives true, some method that can give true ran. So an argument is then what that
//! method's own conditional says of it, or at least what its signature accepts; likewise for false.

use super::Target;
use super::arguments::Arguments;
use super::interpreter::Interpreter;
use crate::lattice::{AccessPath, Conditional, Elem};

impl Interpreter<'_> {
    pub fn as_callers_test(&self, result: Elem, targets: &[Target], arguments: &Arguments) -> Elem {
        let lattice = self.lattice;
        if let [target] = targets
            && let Some(test) = self.passed_through(target.result, arguments)
        {
            return lattice.conditional(test);
        }
        let truth = lattice.truth(result);
        let narrowing = (0..arguments.paths.len()).find_map(|position| {
            let (path, held) =
                (arguments.path(position)?, lattice.for_branch(arguments.items[position]));
            if !lattice.is_narrowable(held) {
                return None;
            }
            let branch = |outcome: bool| {
                if truth == Some(!outcome) {
                    Elem::BOTTOM
                } else {
                    self.value_when(outcome, path, held, targets, arguments)
                }
            };
            let (if_true, if_false) = (branch(true), branch(false));
            let narrows =
                |outcome: bool, known: Elem| truth != Some(!outcome) && lattice.lt(known, held);
            (narrows(true, if_true) || narrows(false, if_false))
                .then(|| lattice.test(path, if_true, if_false))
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
    fn value_when(
        &self,
        truth: bool,
        path: AccessPath,
        held: Elem,
        targets: &[Target],
        arguments: &Arguments,
    ) -> Elem {
        let lattice = self.lattice;
        let positions =
            (0..arguments.paths.len()).filter(|&position| arguments.path(position) == Some(path));
        positions.fold(held, |known, position| {
            let each =
                targets.iter().map(|target| self.argument_when(truth, target, position, held));
            let here = lattice.refined(known, each.fold(Elem::BOTTOM, |a, b| lattice.merge(a, b)));
            if here.is_bottom() {
                Elem::BOTTOM
            } else if lattice.le(here, known) {
                here
            } else {
                lattice.meet(known, here.ty())
            }
        })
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
