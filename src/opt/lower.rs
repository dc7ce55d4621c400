//! From an inferred frame to SSA form.
//!
//! Each statement that inference reached becomes one instruction, with the type inferred for it.
//! Inference is sound, so what it did not reach never runs: a branch to such a place is decided, a
//! `try` whose handler is one is dropped, and a block stops after a statement of type `Union{}`.
//! Slots become variables for `promote`. One that may be read while unassigned gets a second
//! variable, which says whether it is assigned and is tested before each such read. An argument
//! that is the same at every read needs no variable.

use std::num::NonZeroU32;

use super::function::{Function, Id, Instruction, Kind, Scratch, Value};
use super::lists::List;
use super::pass::{Owner, Pass, Unit};
use super::promote::promote;
use crate::infer::{Analysis, Claim, Effects, Frame, Inferred};
use crate::ir::{Builtin, Op, Operand, Primitive, Slot, Statement};
use crate::lattice::Elem;
use crate::types::{Sym, Ty, Type, Types, Val};
use crate::world::{Binding, Global};

pub const SSA: &Pass = &Pass {
    name: "ssa",
    title: "conversion to SSA",
    owner: Owner::Julia,
    phases: &[|Unit { caller, effects, function, .. }| {
        lower(caller.analysis, caller.frame, effects, function);
        true
    }],
};

/// Fills an empty function. `effects` has an entry for each statement of the frame.
fn lower(analysis: &Analysis, frame: &Frame, effects: &[Effects], function: &mut Function) {
    let body = &frame.code.body;
    let plain = |elem| analysis.lattice.plain(elem);
    // A statement's instruction has the statement's own number, so SSA operands carry over.
    let unplaced = Instruction::new(Kind::Undefined, Elem::ANY, 0);
    function.arguments.extend(frame.arguments.iter().copied().map(plain));
    function.instructions.resize(body.statements.len(), unplaced);
    let mut storage = Scratch::from_elem(Storage::Variable, body.slots.len());
    choose_storage(analysis, frame, &function.arguments, &mut storage);
    let mut lowering = Lowering { analysis, frame, effects, function, storage: &storage, at: 0 };
    lowering.entry();
    // The entry has a block of its own, unless the code has no jumps that could lead back to it.
    let is_straight = frame.code.cfg.is_straight();
    if !is_straight {
        lowering.jump_to(0);
    }
    for block in &frame.code.cfg.blocks {
        if !is_straight {
            lowering.function.start_block();
        }
        lowering.block(block.statements.clone());
    }
    if is_straight && storage.iter().all(|&it| it == Storage::Argument) {
        return;
    }
    let dominators = promote(function, 2 * body.slots.len(), |variable, block| {
        if variable >= body.slots.len() {
            return (Elem::of(Ty::BOOL), None);
        }
        let held = frame.on_entry(block - 1, Slot(variable as u32));
        (held.map_or(Elem::ANY, plain), NonZeroU32::new(variable as u32))
    });
    // Julia lays blocks out in this order too, so the same jumps lead backwards.
    if let Some(dominators) = dominators {
        function.keep_blocks(dominators.preorder());
    }
}

/// Whether a static parameter of a match is known, rather than left to run time.
pub fn is_determined(types: &Types, param: Ty) -> bool {
    !matches!(types.get(param), Type::Var { .. } | Type::Vararg { .. })
}

/// A test that a variable is assigned. Julia credits it with no good property at all.
pub fn undefined_check(name: Sym, is_assigned: Value, origin: usize) -> Instruction {
    let never = is_assigned == Value::Constant(Val::FALSE);
    let result = if never { Elem::BOTTOM } else { Elem::of(Ty::NOTHING) };
    let effects =
        Effects { consistent: Claim::UNPROVEN, effect_free: Claim::UNPROVEN, ..Effects::THROWS };
    Instruction::new(Kind::ThrowUndefIfNot(name), result, origin).with_effects(effects)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Storage {
    Argument,
    Variable,
    /// With a second variable, which tracks at run time whether it is assigned.
    Tested,
}

fn choose_storage(analysis: &Analysis, frame: &Frame, arguments: &[Elem], storage: &mut [Storage]) {
    storage.iter_mut().take(arguments.len()).for_each(|it| *it = Storage::Argument);
    let mut require = |slot: Slot, least| storage[slot.index()] = storage[slot.index()].max(least);
    for (statement, inferred) in frame.code.body.statements.iter().zip(frame.statements.iter()) {
        let Some(inferred) = inferred.filter(|_| !statement.is_bare_name()) else {
            continue;
        };
        if let (Some(slot), _) | (_, &Op::Undefine(slot)) = (statement.assigns, &statement.op) {
            require(slot, Storage::Variable);
        }
        for (&operand, &elem) in statement.op.operands().iter().zip(inferred.operands) {
            let Operand::Slot(slot) = operand else { continue };
            if elem.maybe_undefined() || matches!(statement.op, Op::IsDefined(_)) {
                require(slot, Storage::Tested);
            } else if arguments.get(slot.index()) != Some(&analysis.lattice.plain(elem)) {
                require(slot, Storage::Variable);
            }
        }
    }
}

struct Lowering<'a> {
    analysis: &'a Analysis,
    frame: &'a Frame,
    effects: &'a [Effects],
    function: &'a mut Function,
    /// For each slot.
    storage: &'a [Storage],
    /// The statement in hand.
    at: usize,
}

impl Lowering<'_> {
    fn entry(&mut self) {
        self.function.start_block();
        for (&storage, slot) in self.storage.iter().zip(0..) {
            let is_argument = (slot as usize) < self.function.arguments.len();
            if storage == Storage::Tested || (is_argument && storage == Storage::Variable) {
                self.assign(Slot(slot), is_argument.then_some(Value::Argument(slot)));
            }
        }
    }

    fn block(&mut self, statements: std::ops::Range<usize>) {
        let frame = self.frame;
        for at in statements.clone() {
            self.at = at;
            let finishes = frame.statements.get(at).and_then(|found| self.statement(found));
            if finishes.is_none() {
                self.emit(Kind::Unreachable, &[], Elem::ANY);
                return;
            }
        }
        let last = self.function.block(self.function.blocks.len() - 1).last();
        if last.is_none_or(|&last| self.function[last].kind.successors().is_none()) {
            self.jump_to(statements.end);
        }
    }

    /// `None` if control never gets past the statement.
    fn statement(&mut self, inferred: Inferred) -> Option<()> {
        let statement = &self.frame.code.body.statements[self.at];
        let result = self.analysis.lattice.plain(inferred.result);
        // Its users name the constant themselves.
        if matches!(statement, Statement { op: Op::Read(_), assigns: None, .. })
            && inferred.effects.is_removable()
            && self.analysis.lattice.embeddable(result).is_some()
        {
            return Some(());
        }
        let (kind, operands) = self.operation(&statement.op, inferred, result)?;
        let effects = match kind {
            Kind::Pi | Kind::Load(_) | Kind::Goto(_) | Kind::Return => Effects::TOTAL,
            // Inference assumes the worst of it, and Julia's optimizer knows better.
            _ if matches!(statement.op, Op::CopyAst(_)) => Effects::VARIES,
            _ => self.effects[self.at],
        };
        let ends_block = kind.successors().is_some();
        let id = Id(self.at as u32);
        let instruction = match kind {
            Kind::ThrowUndefIfNot(name) => {
                undefined_check(name, self.function.values[operands][0], self.at)
            }
            _ => Instruction::new(kind, if ends_block { Elem::ANY } else { result }, self.at),
        };
        self.function[id] = Instruction { operands, effects, ..instruction };
        self.function.place(id);
        if result.is_bottom() && !ends_block {
            return None;
        }
        if let Some(slot) = statement.assigns {
            self.assign(slot, Some(Value::Result(id)));
        }
        Some(())
    }

    fn operation(
        &mut self,
        op: &Op,
        inferred: Inferred,
        result: Elem,
    ) -> Option<(Kind, List<Value>)> {
        match *op {
            Op::Marker(_) => return Some(self.constant(Val::NOTHING)),
            Op::Undefine(slot) => {
                self.assign(slot, None);
                return Some(self.constant(Val::NOTHING));
            }
            Op::IsDefined(operand) => {
                return Some(match (result.constant(), operand) {
                    (Some(known), _) => self.constant(known),
                    (None, Operand::Slot(slot)) => (Kind::Load(self.flag(slot)), List::EMPTY),
                    (None, Operand::Global(..) | Operand::StaticParam(_)) => {
                        (self.function.lowered(op.clone()), List::EMPTY)
                    }
                    (None, _) => self.constant(Val::TRUE),
                });
            }
            _ => {}
        }
        // Reading an operand may add lists of its own, so this one has its places from the start.
        let mut operands =
            self.function.values.add(op.operands().iter().map(|_| Value::Argument(0)));
        let written = op.operands().iter().zip(inferred.operands);
        for (place, (&operand, &elem)) in operands.places().zip(written) {
            self.function.values.items[place] = self.read(operand, elem)?;
        }
        let next = || self.block_at(self.at + 1);
        let kind = match *op {
            Op::Read(_) => Kind::Pi,
            Op::Call(_) => Kind::Call,
            Op::New(_) => Kind::New,
            Op::ThrowUndefIfNot(name, _) => Kind::ThrowUndefIfNot(name),
            Op::Return(_) => Kind::Return,
            Op::Goto(target) => Kind::Goto(self.block_at(target as usize)?),
            Op::GotoIfNot(_, target) => match (next(), self.block_at(target as usize)) {
                (Some(yes), Some(no)) if !result.is_bottom() => Kind::Branch([yes, no]),
                (yes, no) => {
                    self.assert_bool(self.function.values[operands][0])?;
                    operands = List::EMPTY;
                    Kind::Goto(yes.or(no)?)
                }
            },
            Op::Enter { handler, .. } if self.is_entered(self.at) => {
                let handler = handler.and_then(|handler| self.block_at(handler as usize));
                Kind::Enter([next()?, handler.or(next())?])
            }
            Op::Enter { .. } => Kind::Goto(next()?),
            Op::Leave(ref enters) => {
                let next = next()?;
                let entered = enters.iter().filter(|&&enter| self.is_entered(enter as usize));
                let entered: Vec<_> = entered.map(|&enter| Value::Result(Id(enter))).collect();
                operands = self.function.values.add(entered);
                if operands.len() == 0 { Kind::Goto(next) } else { Kind::Leave(next) }
            }
            _ => self.function.lowered(self.instantiated(op)),
        };
        Some((kind, operands))
    }

    fn constant(&mut self, val: Val) -> (Kind, List<Value>) {
        (Kind::Pi, self.function.values.add([Value::Constant(val)]))
    }

    /// The value of an operand; `None` if reading it always throws.
    fn read(&mut self, operand: Operand, elem: Elem) -> Option<Value> {
        let Analysis { world, lattice, .. } = self.analysis;
        match operand {
            Operand::Ssa(at) => {
                let result = self.frame.statements.result(at as usize);
                let constant = result.and_then(|it| lattice.embeddable(lattice.unconditional(it)));
                return Some(constant.map_or(Value::Result(Id(at)), Value::Constant));
            }
            Operand::Literal(val) => return Some(Value::Constant(val)),
            Operand::Slot(slot) => return self.read_slot(slot, elem),
            Operand::BoundsCheck => {
                let check = Instruction::new(Kind::BoundsCheck(None), lattice.plain(elem), self.at);
                return Some(Value::Result(
                    self.function.append(check.with_effects(Effects::VARIES), &[]),
                ));
            }
            Operand::Global(module, name) => {
                if let Some(Global::Constant(val)) = world.global(module, name) {
                    return Some(if world.types.is_embeddable(val) {
                        Value::Constant(val)
                    } else {
                        Value::Named(world.named_constant(Binding { val, module, name }))
                    });
                }
            }
            Operand::StaticParam(index) => {
                let param = self.frame.instance.static_params.get(index as usize);
                if let Some(&param) = param.filter(|&&param| is_determined(&world.types, param)) {
                    return Some(Value::Constant(world.types.param_value(param)));
                }
            }
        }
        let kind = self.function.lowered(Op::Read(operand));
        let read = Instruction::new(kind, lattice.plain(elem), self.at);
        let read = self.function.append(read.with_effects(self.effects[self.at]), &[]);
        (!elem.is_bottom()).then_some(Value::Result(read))
    }

    fn read_slot(&mut self, slot: Slot, elem: Elem) -> Option<Value> {
        if elem.is_bottom() {
            self.check_assigned(slot, Value::Constant(Val::FALSE));
            return None;
        }
        if self.storage[slot.index()] == Storage::Argument {
            return Some(Value::Argument(slot.0));
        }
        if elem.maybe_undefined() {
            let is_assigned = self.emit(Kind::Load(self.flag(slot)), &[], Elem::of(Ty::BOOL));
            self.check_assigned(slot, is_assigned);
        }
        Some(self.emit(Kind::Load(slot.0), &[], self.analysis.lattice.plain(elem)))
    }

    fn check_assigned(&mut self, slot: Slot, is_assigned: Value) {
        let name = self.frame.code.body.slots[slot.index()].name;
        self.function.append(undefined_check(name, is_assigned, self.at), &[is_assigned]);
    }

    fn assign(&mut self, slot: Slot, value: Option<Value>) {
        value.inspect(|&value| self.function.name(value, NonZeroU32::new(slot.0)));
        self.emit(Kind::Store(slot.0), value.as_slice(), Elem::ANY);
        if self.storage[slot.index()] == Storage::Tested {
            let is_assigned = Value::Constant(Val::of_bool(value.is_some()));
            self.emit(Kind::Store(self.flag(slot)), &[is_assigned], Elem::ANY);
        }
    }

    /// Keeps the check that a decided branch makes of its condition; `None` if it always fails.
    fn assert_bool(&mut self, condition: Value) -> Option<()> {
        if self.function.elem(self.analysis, condition).ty() == Ty::BOOL {
            return Some(());
        }
        let bool_type = Value::Constant(self.analysis.world.types.param_value(Ty::BOOL));
        let check = self.function.primitive(
            self.analysis,
            Primitive::Builtin(Builtin::TypeAssert),
            &[condition, bool_type],
            self.at,
        );
        let passes = !check.result.is_bottom();
        self.function.append(check, &[condition, bool_type]);
        passes.then_some(())
    }

    /// The operation with the method's static parameters filled into its types, so that it means
    /// the same when it is inlined.
    fn instantiated(&self, op: &Op) -> Op {
        let types = &self.analysis.world.types;
        let mut op = op.clone();
        if let Op::Foreign(foreign) = &mut op {
            foreign.is_standard |= !self.frame.method.is_users;
            let variables = types.where_vars(self.frame.method.signature);
            let params = self.frame.instance.static_params.iter().copied();
            let bindings: Vec<_> = variables.into_iter().zip(params).collect();
            for ty in foreign.parameter_types.iter_mut().chain([&mut foreign.returns]) {
                *ty = types.substitute(*ty, &bindings);
            }
        }
        op
    }

    /// Whether the `Enter` at a statement still has a purpose: a scope, or a handler that can run.
    fn is_entered(&self, at: usize) -> bool {
        let Op::Enter { handler, scope } = self.frame.code.body.statements[at].op else {
            return false;
        };
        scope.is_some() || handler.and_then(|handler| self.block_at(handler as usize)).is_some()
    }

    /// The block that starts at a statement, if inference reached it.
    fn block_at(&self, statement: usize) -> Option<u32> {
        self.frame.statements.result(statement)?;
        Some(self.frame.code.cfg.block_of(statement) as u32 + 1)
    }

    fn jump_to(&mut self, statement: usize) {
        self.emit(self.block_at(statement).map_or(Kind::Unreachable, Kind::Goto), &[], Elem::ANY);
    }

    /// The variable that says whether a slot is assigned.
    fn flag(&self, slot: Slot) -> u32 {
        self.storage.len() as u32 + slot.0
    }

    fn emit(&mut self, kind: Kind, operands: &[Value], result: Elem) -> Value {
        Value::Result(self.function.append(Instruction::new(kind, result, self.at), operands))
    }
}
