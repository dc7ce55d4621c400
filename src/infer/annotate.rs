//! Feeds the alias layer and the added layers, whose knowledge is stored beside each result.
//!
//! The rules for operations work out types and values alone. What is attached here afterwards
//! follows from the operands, so it cannot make a result unsound unless a layer itself is.

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::stack::{Activation, Site};
use super::{Effects, Outcome};
use crate::ir::{Builtin, Op, Operand, Primitive, Statement};
use crate::lattice::{Elem, Elems, FieldOf, Operation};
use crate::types::{Module, Shape, Ty};

impl Interpreter<'_> {
    /// A primitive's result, with its alias and its facts.
    pub fn annotated(&self, primitive: Primitive, arguments: &Arguments, outcome: Outcome) -> Elem {
        let lattice = self.lattice;
        let Some([_, given @ ..]) = arguments.fixed().filter(|_| !lattice.predicts_julia()) else {
            return outcome.result.without_extras();
        };
        if let (Primitive::Builtin(Builtin::GetField), &[owner, name, ..]) = (primitive, given)
            && let Some(index) = self.rules.constant_field(owner, name)
        {
            let result = lattice.after(Operation::Field(index), &[owner], outcome.result);
            let parent = arguments.path(1).filter(|_| self.may_be_narrowed(result));
            return lattice.aliased(
                result,
                parent.and_then(|parent| lattice.field_path(FieldOf { parent, owner, index })),
            );
        }
        let operation = if varies(outcome.effects) {
            Operation::Other { varies: true }
        } else {
            Operation::Primitive(primitive.name())
        };
        let result = lattice.after(operation, given, outcome.result);
        let is_open_test = matches!(primitive, Primitive::Intrinsic(_))
            && result.ty() == Ty::BOOL
            && result.is_just_type();
        let test = (0..given.len()).filter(|_| is_open_test).find_map(|position| {
            let path = arguments.path(position + 1)?;
            let [if_true, if_false] = lattice.facts_by_outcome(operation, given, position)?;
            Some(lattice.test(path, if_true, if_false))
        });
        test.map_or(result, |test| result.holding(lattice.conditional(test)))
    }

    /// Whether a test could say more of the value, or of a field within it.
    fn may_be_narrowed(&self, value: Elem) -> bool {
        self.lattice.only_value(value).is_none() && !self.types.is_bits(value.ty())
    }

    /// A callee that returns a field of its argument gives the caller that field of its own value.
    pub fn as_callers_alias(&self, result: Elem, arguments: &Arguments) -> Elem {
        let lattice = self.lattice;
        let Some((slot, fields)) = lattice.alias(result).map(|path| lattice.resolve_path(path))
        else {
            return result;
        };
        let (mut path, mut value) = (arguments.path(slot.index()), arguments.at(slot.index()));
        for FieldOf { index, .. } in fields {
            let name = lattice.literal(self.types.int(index as i64 + 1));
            let parent = path.filter(|_| self.rules.constant_field(value, name).is_some());
            path = parent
                .and_then(|parent| lattice.field_path(FieldOf { parent, owner: value, index }));
            value = self.rules.field(lattice.plain(value), name);
        }
        let is_sharper = !value.is_bottom() && lattice.lt(value, lattice.plain(result));
        lattice.aliased(if is_sharper { result.holding(value) } else { result }, path)
    }

    #[inline]
    pub fn with_facts_of_operand(&self, site: Site, operand: Operand, read: Outcome) -> Elem {
        let sources: &[Elem] = match operand {
            Operand::Ssa(_) | Operand::Slot(_) => return read.result,
            Operand::StaticParam(_) => &self.stack[site.depth].frame.arguments,
            _ => &[],
        };
        self.lattice.completed(
            Operation::Other { varies: varies(read.effects) },
            sources,
            read.result,
        )
    }

    pub fn with_facts_of_statement(
        &self,
        site: Site,
        statement: &Statement,
        operands: &[Elem],
        outcome: Outcome,
    ) -> Elem {
        let lattice = self.lattice;
        if !lattice.has_added_layers() || !statement.op.has_value() {
            return outcome.result;
        }
        let result = match statement.op {
            Op::New(_) if self.types.shape_of(outcome.result.ty()) == Some(Shape::Immutable) => {
                lattice.after(Operation::New, &operands[1..], outcome.result)
            }
            // What was thrown came from somewhere else in the frame.
            Op::Exception => lattice.after(
                Operation::Other { varies: true },
                &self.stack[site.depth].frame.arguments,
                outcome.result,
            ),
            _ => lattice.completed(
                Operation::Other { varies: varies(outcome.effects) },
                operands,
                outcome.result,
            ),
        };
        let ends = self.ends_of_loop(site, statement, operands);
        let result = ends.map_or(result, |ends| lattice.stepping(ends, result));
        if statement.assigns.is_some() { self.guarded(site, result) } else { result }
    }

    /// The first and the last of the unit range that a statement steps a `for` through. The loop
    /// ends on a test of equality with the last, which bounds nothing unless the state is known to
    /// come from the turn before. Only lowering's own variable, which has no name, shows that.
    fn ends_of_loop(
        &self,
        site: Site,
        statement: &Statement,
        operands: &[Elem],
    ) -> Option<[Elem; 2]> {
        let (types, lattice) = (self.types, self.lattice);
        let body = &self.stack[site.depth].frame.code.body;
        let slot =
            statement.assigns.filter(|it| types.text(body.slots[it.index()].name).is_empty())?;
        let (Op::Call(written), &[_, range, ..]) = (&statement.op, operands) else { return None };
        let made = |operand: Operand| match operand {
            Operand::Ssa(at) => Some(&body.statements[at as usize].op),
            _ => None,
        };
        let is_last_state = |&state: &Operand| match made(state).map(Op::operands) {
            Some(&[_, pair, _]) => made(pair) == Some(&Op::Read(Operand::Slot(slot))),
            _ => false,
        };
        let is_step = matches!(written[0], Operand::Global(Module::BASE, name) if types.text(name) == "iterate")
            && written[2..].iter().all(is_last_state);
        let (name, &[Ty::INT]) = types.as_data(range.ty()).filter(|_| is_step)? else {
            return None;
        };
        let field = |index: usize| {
            let value = self
                .rules
                .field(lattice.plain(range), lattice.literal(types.int(index as i64 + 1)));
            lattice.after(Operation::Field(index), &[range], value)
        };
        let parts = Some(types.name_parts(name)).filter(|it| it.module == Module::BASE)?;
        match types.text(parts.name) {
            "UnitRange" => Some([field(0), field(1)]),
            "OneTo" => Some([lattice.integer(1), field(0)]),
            _ => None,
        }
    }

    /// A value that is assigned or returned at this site, under the tests that lead there.
    pub fn guarded(&self, site: Site, value: Elem) -> Elem {
        self.lattice.guarded(value, || {
            let Activation { frame, tests, .. } = &self.stack[site.depth];
            tests.get(&frame.code.cfg.block_of(site.at)).map_or(&[], std::slice::from_ref)
        })
    }

    /// Hands a block's own test, and those that lead to it, to the blocks that it decides on.
    #[inline]
    pub fn pass_on_tests(&mut self, depth: usize, block: usize) {
        if self.lattice.has_added_layers() && !self.stack[depth].frame.code.cfg.is_straight() {
            self.raise_tests(depth, block);
        }
    }

    fn raise_tests(&mut self, depth: usize, block: usize) {
        let (lattice, budget) = (self.lattice, self.analysis.budget.rises);
        let Activation { frame, tests, block_rises, pending, .. } = &mut self.stack[depth];
        let (code, statements) = (&frame.code, &frame.statements);
        let last = code.cfg.blocks[block].statements.end - 1;
        let branch = statements
            .get(last)
            .filter(|_| matches!(code.body.statements[last].op, Op::GotoIfNot(..)));
        let own = branch.map(|branch| branch.operands[0]);
        let open = own.filter(|&test| !test.is_bottom() && lattice.truth(test).is_none());
        let all: Elems = open.into_iter().chain(tests.get(&block).copied()).collect();
        if all.is_empty() {
            return;
        }
        let passed = lattice.after(Operation::Guarded, &all, Elem::BOOL);
        for &decided in &code.flow().decided_by(code)[block] {
            let known = tests.entry(decided).or_insert(Elem::BOTTOM);
            if !lattice.le(passed, *known) {
                let rises = &mut block_rises[decided];
                let is_spent = u32::from(*rises) > budget;
                *known = if is_spent { Elem::BOOL } else { lattice.widen(*known, passed) };
                *rises = rises.saturating_add(u8::from(*rises > 0));
                pending.insert(decided);
            }
        }
    }
}

fn varies(effects: Effects) -> bool {
    !effects.consistent.holds() && !effects.inaccessible_memory_only.holds()
}
