//! Runs one frame's blocks until nothing rises.
//!
//! A block runs again when the variables at its entry rise, when a value that it uses changes,
//! when the tests that lead to it rise, or when its handler can catch more. Entries only ever rise,
//! by a merge that widens, so this ends; the budget on rises ends it even if a merge fails to widen.

use std::rc::Rc;

use super::interpreter::Interpreter;
use super::stack::{Activation, Site};
use super::variables::Variables;
use super::{Call, Effects, Frame, Remark};
use crate::ir::{Assumptions, Builtin, Op, Operand, Primitive, Slot, Statement};
use crate::lattice::{Conditional, Elem, Elems, Limit};
use crate::types::{Ty, Val};

impl Interpreter<'_> {
    pub fn run_pending_blocks(&mut self, depth: usize) {
        let code = Rc::clone(&self.stack[depth].frame.code);
        let flow = code.flow();
        let mut variables = Variables::unassigned(code.body.slots.len());
        while let Some(block) = self.stack[depth].pending.pop_first() {
            let Activation { frame, block_rises, .. } = &self.stack[depth];
            if block_rises[block] == 0 {
                continue;
            }
            variables.enter(flow.live.slots(block), &frame.entries[flow.live.range(block)]);
            let range = code.cfg.blocks[block].statements.clone();
            let runs_off_end = range.clone().all(|at| {
                let (site, statement) =
                    (Site { depth, at, is_used: flow.is_used(at) }, &code.body.statements[at]);
                self.name_constant(site, statement) || self.step(site, statement, &mut variables)
            });
            if runs_off_end && range.end < code.body.statements.len() {
                self.flow_to(depth, range.end, &variables);
            }
            self.pass_on_tests(depth, block);
        }
    }

    /// Says whether the statement only names a constant, and so is done.
    fn name_constant(&mut self, site: Site, statement: &Statement) -> bool {
        let Some(named) = self.named_constant(statement) else { return false };
        let Activation { frame, pending, .. } = &mut self.stack[site.depth];
        if frame.statements.result(site.at).is_none() {
            self.analysis.statements_evaluated.update(|count| count + 1);
            frame.statements.set_constant(site.at, named);
            pending.extend(frame.code.flow().blocks_using(site.at));
        }
        true
    }

    /// Evaluates a statement and applies it. Returns whether the next one follows.
    fn step(&mut self, site: Site, statement: &Statement, variables: &mut Variables) -> bool {
        let mut operands = Elems::new();
        let reading = self.read_operands(site, statement, variables, &mut operands);
        let operands = operands.as_slice();
        let (mut outcome, call) = self.evaluate(site, statement, operands, reading);
        if !self.rulebook.has_ub_effect {
            outcome.effects = self.under_inbounds(site, statement, call.as_ref(), outcome.effects);
        }
        if !self.rulebook.infers_exceptions && !outcome.effects.nothrow {
            outcome.exception = Ty::ANY;
        }
        if outcome.effects != Effects::TOTAL {
            let frame = &mut self.stack[site.depth].frame;
            frame.effects = frame.effects.and(outcome.effects);
        }
        if !outcome.effects.nothrow {
            self.throw(site, outcome.exception, variables);
        }
        if !self.rulebook.infers_exceptions {
            self.reach_handler(site, variables);
        }
        let goes_on = !outcome.result.is_bottom()
            && match statement.op {
                Op::Goto(target) => {
                    self.jump(site, target as usize, variables);
                    false
                }
                Op::GotoIfNot(condition, target) => {
                    self.branch(site, condition, operands[0], target as usize, variables)
                }
                Op::Return(_) => {
                    self.return_value(site, self.guarded(site, operands[0]), variables);
                    false
                }
                Op::Undefine(slot) => {
                    variables.store(self.lattice, slot, Elem::UNASSIGNED);
                    true
                }
                _ => {
                    if let Some(call) = call.as_ref().filter(|_| self.rulebook.narrows_on_success) {
                        self.learn_from_success(site, statement, call, outcome.result, variables);
                    }
                    if let Some(slot) = statement.assigns {
                        variables.store(self.lattice, slot, self.lattice.assigned(outcome.result));
                    }
                    true
                }
            };
        self.wake_users(site, outcome.result);
        let remarks = self.remarks.take();
        self.stack[site.depth].frame.statements.set(site.at, outcome, operands, call, remarks);
        goes_on
    }

    /// Runs again the blocks that depend on a statement, if it has changed.
    fn wake_users(&mut self, site: Site, result: Elem) {
        let Activation { frame: Frame { code, statements, .. }, pending, .. } =
            &mut self.stack[site.depth];
        if statements.result(site.at) != Some(result) {
            pending.extend(code.flow().blocks_using(site.at));
        }
    }

    /// A variable that got through a `typeassert`, or through dispatch, has the type asked for.
    fn learn_from_success(
        &self,
        site: Site,
        statement: &Statement,
        call: &Call,
        result: Elem,
        variables: &mut Variables,
    ) {
        let mut narrow = |slot: Slot, known: Elem| {
            let variable = variables[slot];
            if self.lattice.lt(known, self.lattice.plain(variable)) {
                variables.set(slot, variable.holding(known));
            }
        };
        let operands = || statement.op.operands();
        match call {
            Call::Primitive(Primitive::Builtin(Builtin::TypeAssert)) => {
                if let Some(slot) = self.variable_of(site, operands()[1]) {
                    narrow(slot, self.lattice.plain(result));
                }
            }
            Call::Methods(dispatch) if !dispatch.covered => {
                for (position, &operand) in operands().iter().enumerate() {
                    if let Operand::Slot(slot) = operand {
                        let accepted = dispatch.targets.iter().map(|target| {
                            self.types.declared_field(target.matched.signature, position)
                        });
                        narrow(slot, Elem::of(self.types.widened_union_of(accepted)));
                    }
                }
            }
            _ => {}
        }
    }

    fn branch(
        &mut self,
        site: Site,
        operand: Operand,
        condition: Elem,
        target: usize,
        variables: &mut Variables,
    ) -> bool {
        let lattice = self.lattice;
        if let Some(truth) = lattice.truth(condition) {
            if !truth {
                self.jump(site, target, variables);
            }
            return truth;
        }
        let activation = &mut self.stack[site.depth];
        activation.control_limit = activation.control_limit.and(activation.statement_limit);
        let holder = self.variable_of(site, operand);
        let of_itself = |slot: Slot| {
            Conditional::new(slot, lattice.constant(Val::TRUE), lattice.constant(Val::FALSE))
        };
        let test = lattice
            .as_conditional(condition)
            .or_else(|| lattice.as_conditional(lattice.conditional(of_itself(holder?))));
        match test {
            Some(test) => {
                let before = [test.slot, holder.unwrap_or(test.slot)].map(|it| (it, variables[it]));
                self.assume(variables, test, holder, false);
                self.jump(site, target, variables);
                before.into_iter().for_each(|(slot, held)| variables.set(slot, held));
                self.assume(variables, test, holder, true);
            }
            None => self.jump(site, target, variables),
        }
        true
    }

    /// Narrows the tested variable, and `holder`, the one that holds the test.
    fn assume(
        &self,
        variables: &mut Variables,
        test: Conditional,
        holder: Option<Slot>,
        truth: bool,
    ) {
        let lattice = self.lattice;
        let (tested, known) = (variables[test.slot], test.branch(truth));
        if self.types.is_kind(known.ty())
            || lattice.le(lattice.plain(known), tested.value().without_extras())
        {
            let narrowed = lattice.refined(tested, known);
            let is_assigned = test.proves_defined && truth;
            variables
                .set(test.slot, if is_assigned { lattice.assigned(narrowed) } else { narrowed });
        }
        if let Some(holder) = holder.filter(|_| self.rulebook.narrows_on_success) {
            let settled = lattice.conditional(
                Conditional::new(test.slot, test.if_true, test.if_false).given(Some(truth)),
            );
            variables.set(holder, variables[holder].holding(settled));
        }
    }

    fn jump(&mut self, site: Site, target: usize, variables: &Variables) {
        let frame = &mut self.stack[site.depth].frame;
        let assumed = frame.method.assumes | frame.code.body.statements[site.at].assumes;
        if target <= site.at && !assumed.contains(Assumptions::TERMINATES_LOCALLY) {
            frame.effects = Effects { terminates: false, ..frame.effects };
        }
        self.flow_to(site.depth, target, variables);
    }

    fn flow_to(&mut self, depth: usize, statement: usize, variables: &Variables) {
        let (analysis, lattice) = (self.analysis, self.lattice);
        let activation = &mut self.stack[depth];
        let block = activation.frame.code.cfg.block_of(statement);
        let is_spent = u32::from(activation.block_rises[block]) > analysis.budget.rises;
        let may_not_settle = activation.frame.code.flow().is_loop_head(statement);
        let live = &activation.frame.code.flow().live;
        let is_new = activation.block_rises[block] == 0;
        let mut has_risen = is_new;
        let entry = &mut activation.frame.entries[live.range(block)];
        for (held, &slot) in entry.iter_mut().zip(live.slots(block)) {
            let arriving = variables[slot];
            if is_new {
                *held = arriving;
            }
            if lattice.le(arriving, *held) {
                continue;
            }
            *held = if may_not_settle {
                lattice.widen(*held, arriving)
            } else {
                lattice.merge(*held, arriving)
            };
            has_risen = true;
            if is_spent {
                *held = lattice.merge(Elem::ANY, Elem::UNASSIGNED);
                self.remarks.add(Remark::OutOfBudget);
            }
        }
        if has_risen {
            activation.block_rises[block] = activation.block_rises[block].saturating_add(1);
            activation.pending.insert(block);
        }
    }

    fn throw(&mut self, site: Site, exception: Ty, variables: &Variables) {
        let types = self.types;
        let activation = &mut self.stack[site.depth];
        let code = &activation.frame.code;
        let catcher = code.cfg.catcher(&code.body, site.at);
        let known = match catcher {
            Some((enter, _)) => activation.caught.entry(enter).or_insert(Ty::BOTTOM),
            None => &mut activation.frame.exception,
        };
        let has_risen = !types.subtype(exception, *known);
        if has_risen {
            *known = types.widened_union(*known, exception);
        }
        match catcher {
            Some((_, handler)) => {
                activation
                    .pending
                    .extend(has_risen.then(|| activation.frame.code.cfg.block_of(handler)));
                self.flow_to(site.depth, handler, variables);
            }
            None if has_risen => self.stack.wake_dependents(site.depth),
            None => {}
        }
    }

    /// For a Julia that takes any statement in a `try` to throw.
    fn reach_handler(&mut self, site: Site, variables: &Variables) {
        let code = &self.stack[site.depth].frame.code;
        if code.cfg.catcher(&code.body, site.at).is_some() {
            self.throw(site, Ty::ANY, variables);
        }
    }

    fn return_value(&mut self, site: Site, value: Elem, variables: &Variables) {
        let lattice = self.lattice;
        let activation = &mut self.stack[site.depth];
        activation.control_limit = activation
            .control_limit
            .and(std::mem::replace(&mut activation.statement_limit, Limit::NONE));
        let frame = &mut activation.frame;
        let named = frame.arguments.len() - usize::from(frame.code.body.is_vararg);
        let value = lattice.limited(value.value(), activation.control_limit);
        let mut result = lattice.merge_return(
            frame.result,
            value,
            &frame.arguments[..named],
            variables.first(named),
        );
        if result != frame.result {
            activation.result_rises += 1;
            if !activation.dependents.is_empty() {
                result = lattice.widen(frame.result, result);
            }
            if activation.result_rises > self.analysis.budget.rises {
                result = Elem::ANY;
                self.remarks.add(Remark::OutOfBudget);
            }
            frame.result = result;
            self.stack.wake_dependents(site.depth);
        }
    }
}
