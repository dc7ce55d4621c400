//! The value and effects of one statement, given what the variables hold.

use super::arguments::Arguments;
use super::call::Resolved;
use super::interpreter::Interpreter;
use super::stack::Site;
use super::variables::Variables;
use super::{Call, Claim, Effects, Outcome, Remark};
use crate::ir::{Op, Operand, Primitive, Slot, Statement, handled_enter};
use crate::lattice::{AccessPath, Conditional, Elem, Elems, Limit};
use crate::types::{DEEPEST, Ty, Val};
use crate::world::Global;

const MUST_STAY: Effects = Effects { effect_free: Claim::GLOBALLY, ..Effects::TOTAL };

impl Interpreter<'_> {
    /// Lists a statement's operands, and gives what reading them does.
    #[inline]
    pub fn read_operands(
        &mut self,
        site: Site,
        statement: &Statement,
        variables: &Variables,
        operands: &mut Elems,
    ) -> Outcome {
        let (mut reading, mut limit) = (Outcome::IMPOSSIBLE, Limit::NONE);
        for &operand in statement.op.operands() {
            let outcome = self.read(site, operand, variables);
            if outcome.effects != Effects::TOTAL {
                reading = reading.or(Outcome { result: Elem::BOTTOM, ..outcome }, self.lattice);
            }
            limit = limit.and(outcome.result.limit());
            operands.push(self.with_facts_of_operand(site, operand, outcome));
        }
        self.stack[site.depth].statement_limit = limit;
        reading
    }

    #[inline]
    pub fn evaluate(
        &mut self,
        site: Site,
        statement: &Statement,
        operands: &[Elem],
        reading: Outcome,
    ) -> (Outcome, Option<Call>) {
        let (analysis, lattice) = (self.analysis, self.lattice);
        analysis.statements_evaluated.update(|count| count + 1);
        let (outcome, call) = match statement.op {
            Op::IsDefined(operand) => (self.is_defined(operand, operands[0]), None),
            _ if operands.iter().any(|operand| operand.is_bottom()) => (reading, None),
            _ => {
                let (mut outcome, call) = self.operate(site, statement, operands);
                if lattice.nesting(outcome.result) as usize > DEEPEST {
                    self.remarks.add(Remark::NestedTooDeep);
                    outcome.result = Elem::ANY;
                }
                let is_plain = reading.effects == Effects::TOTAL;
                (if is_plain { outcome } else { outcome.or(reading, lattice) }, call)
            }
        };
        let mut effects = outcome.effects;
        if effects.no_ub == Claim::IF_NO_INBOUNDS
            && (statement.inbounds || !self.stack[site.depth].frame.code.body.propagates_inbounds)
        {
            effects.no_ub = Claim::when(!statement.inbounds);
        }
        let effects = effects.assuming(statement.assumes);
        // Nothing could be sharper than a constant, so no limit applies to one.
        let result = match lattice
            .sharpened(self.with_facts_of_statement(site, statement, operands, outcome).value())
        {
            result
                if result.is_bottom()
                    || result.constant().is_some()
                    || !statement.op.has_value() =>
            {
                result
            }
            result => lattice.limited(result, self.stack[site.depth].statement_limit),
        };
        let exception = if effects.nothrow { Ty::BOTTOM } else { outcome.exception };
        (Outcome { result, exception, effects }, call)
    }

    /// The constant that a statement names, if it does nothing else and no layer adds to it.
    pub fn named_constant(&self, statement: &Statement) -> Option<Elem> {
        let val = match *statement {
            Statement { op: Op::Read(operand), assigns: None, .. } => self.constant(operand)?,
            _ => return None,
        };
        self.lattice.bare_constant(val).filter(|_| self.types.is_deeply_immutable(val))
    }

    #[inline]
    fn read(&self, site: Site, operand: Operand, variables: &Variables) -> Outcome {
        let activation = &self.stack[site.depth];
        let stored = |result: Elem| {
            let outcome = Outcome { result, ..Outcome::IMPOSSIBLE };
            if result.maybe_undefined() { outcome.or_throws(Ty::UNDEF_VAR_ERROR) } else { outcome }
        };
        match operand {
            Operand::Ssa(value) => {
                let result =
                    activation.frame.statements.result(value as usize).unwrap_or(Elem::BOTTOM);
                let is_reassigned = |slot: Slot| {
                    let body = &activation.frame.code.body;
                    body.statements[value as usize].assigns == Some(slot)
                        || !activation.frame.code.flow().is_unchanged(
                            body,
                            slot,
                            value as usize,
                            site.at,
                        )
                };
                stored(self.lattice.forgetting(result, is_reassigned))
            }
            Operand::Slot(slot) => stored(variables[slot]),
            Operand::StaticParam(index) => stored(
                activation.frame.static_params.get(index as usize).copied().unwrap_or(Elem::ANY),
            ),
            Operand::Literal(val) => self.rules.read_constant(val),
            Operand::Global(module, name) => self.rules.read_global(module, name),
            Operand::BoundsCheck if self.rulebook.has_ub_effect => {
                Outcome::new(Elem::BOOL, Effects::VARIES)
            }
            Operand::BoundsCheck => Outcome::total(Elem::BOOL),
        }
    }

    pub fn variable_of(&self, site: Site, operand: Operand) -> Option<Slot> {
        let activation = &self.stack[site.depth];
        activation.frame.code.flow().variable(&activation.frame.code.body, operand, site.at)
    }

    fn operate(
        &mut self,
        site: Site,
        statement: &Statement,
        operands: &[Elem],
    ) -> (Outcome, Option<Call>) {
        let lattice = self.lattice;
        let activation = &self.stack[site.depth];
        let nothing = || lattice.constant(Val::NOTHING);
        let outcome = match &statement.op {
            Op::Call(written) => {
                let mut arguments = Arguments::default();
                self.gather(site, written, operands, &mut arguments);
                let Resolved { outcome, call } = self.call(site, &arguments, None);
                return (outcome, Some(call));
            }
            Op::NewOpaqueClosure { method, .. } => {
                return self.new_closure(site, *method, operands);
            }
            Op::Read(_) => Outcome::total(operands[0]),
            Op::New(_) => self.rules.construct(operands[0].value(), &operands[1..]),
            Op::SplatNew(_) => {
                self.rules.construct_from_tuple(operands[0].value(), operands[1].value())
            }
            Op::Foreign(foreign) => {
                let ty = self.analysis.foreign_result(
                    foreign,
                    &activation.frame.method,
                    &activation.frame.instance,
                );
                Outcome::new(Elem::of(ty), self.rules.foreign_effects(foreign, operands))
            }
            Op::ThrowUndefIfNot(..) => match lattice.truth(operands[0]) {
                Some(true) => Outcome::total(nothing()),
                Some(false) => Outcome::throws(Ty::UNDEF_VAR_ERROR),
                None => Outcome::total(nothing()).or_throws(Ty::UNDEF_VAR_ERROR),
            },
            Op::CopyAst(_) => Outcome::new(Elem::of(operands[0].ty()), Effects::UNKNOWN),
            Op::Exception => {
                let enter = handled_enter(&activation.frame.code, site.at);
                let caught = enter.and_then(|enter| activation.caught.get(&enter));
                Outcome {
                    result: Elem::of(caught.copied().unwrap_or(Ty::ANY)),
                    exception: Ty::BOTTOM,
                    effects: Effects::VARIES,
                }
            }
            Op::PreserveBegin(_) if self.rulebook.preserve_tokens_vary => {
                Outcome::new(Elem::ANY, MUST_STAY.and(Effects::VARIES))
            }
            Op::PreserveBegin(_) => Outcome::new(Elem::ANY, MUST_STAY),
            Op::PreserveEnd(_) | Op::PopException(_) => Outcome::new(nothing(), MUST_STAY),
            Op::Marker(_) => Outcome::total(nothing()),
            Op::GotoIfNot(..) if !lattice.may_be_a(operands[0], Ty::BOOL) => {
                Outcome::throws(Ty::TYPE_ERROR)
            }
            Op::GotoIfNot(..) if operands[0].ty() != Ty::BOOL => {
                Outcome::total(Elem::ANY).or_throws(Ty::TYPE_ERROR)
            }
            Op::Unmodelled(head, _) => {
                self.remarks.add(Remark::Unmodelled(format!("`{}`", self.types.text(*head))));
                Outcome::UNKNOWN
            }
            _ => Outcome::total(Elem::ANY),
        };
        (outcome, None)
    }

    fn gather(
        &self,
        site: Site,
        written: &[Operand],
        operands: &[Elem],
        arguments: &mut Arguments,
    ) {
        let code = &*self.stack[site.depth].frame.code;
        let flow = code.flow();
        for (&operand, &held) in written.iter().zip(operands) {
            let variable = flow.variable(&code.body, operand, site.at);
            arguments.items.push(held.value());
            arguments.paths.push(variable.map(AccessPath::Variable).or(self.lattice.alias(held)));
        }
        // Whatever the layers, a builtin must see which field or which type the source names.
        if !self.lattice.keeps_constants()
            && let Some(Primitive::Builtin(_)) =
                self.lattice.only_value(operands[0]).and_then(|val| self.world.primitive(val))
        {
            for (item, &operand) in
                arguments.items.iter_mut().zip(written).filter(|(item, _)| item.is_just_type())
            {
                *item = self
                    .literal(site, operand)
                    .map_or(*item, |val| item.holding(self.lattice.literal(val)));
            }
        }
    }

    fn literal(&self, site: Site, operand: Operand) -> Option<Val> {
        let named = match operand {
            Operand::Ssa(value) => {
                match self.stack[site.depth].frame.code.body.statements[value as usize].op {
                    Op::Read(source) => source,
                    _ => return None,
                }
            }
            _ => operand,
        };
        self.constant(named)
    }

    fn constant(&self, operand: Operand) -> Option<Val> {
        match operand {
            Operand::Literal(val) => Some(val),
            Operand::Global(module, name)
                if let Global::Constant(val) = self.world.global(module, name)? =>
            {
                Some(val)
            }
            _ => None,
        }
    }

    fn is_defined(&self, operand: Operand, held: Elem) -> Outcome {
        let lattice = self.lattice;
        Outcome::total(match operand {
            Operand::Global(module, name) => return self.rules.is_global_defined(module, name),
            _ if held.is_bottom() => lattice.boolean(Some(false)),
            _ if !held.maybe_undefined() => lattice.boolean(Some(true)),
            Operand::Slot(slot) if self.rulebook.tracks_definedness => {
                lattice.conditional(Conditional {
                    proves_defined: true,
                    ..Conditional::new(slot, held, held)
                })
            }
            _ => Elem::BOOL,
        })
    }
}
