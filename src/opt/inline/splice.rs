//! Copies a callee's optimized code into its caller.
//!
//! The callee was inferred for arguments at least as wide as the call's, so its types and effects
//! hold here too. Its arguments become the call's operands, its returns become jumps to the code
//! after the call, and the static parameters that it lacked are computed from those operands.

use std::num::NonZeroU32;
use std::rc::Rc;

use super::{Exits, Inliner, Pending};
use crate::infer::{Effects, Frame, FrameId};
use crate::ir::{Builtin, Intrinsic, Op, Operand, Primitive};
use crate::lattice::Elem;
use crate::opt::function::{Function, Id, Instruction, Kind, OpId, Value, Values};
use crate::opt::lower::undefined_check;
use crate::types::{Ty, Type};

impl Inliner<'_, '_> {
    pub(super) fn splice(&mut self, frame: FrameId, code: &Function, pending: Pending) -> Value {
        let callee = self.caller.analysis.frame(frame);
        let first = self.copy(frame, code, pending.operands);
        let mut exits = Exits::new();
        for (block, &ids) in code.blocks.iter().enumerate() {
            if block > 0 {
                self.function.start_block();
            }
            for id in code.ids[ids].iter().map(|id| Id(first + id.0)) {
                match self.function[id].kind {
                    Kind::Return if code.blocks.len() == 1 => return self.function.operands(id)[0],
                    Kind::Return => exits.push(self.exit_with(self.function.operands(id)[0])),
                    Kind::Lowered(op) => {
                        self.supply_static_param(id, op, callee, pending.operands);
                        self.function.place(id);
                    }
                    _ => self.function.place(id),
                }
            }
        }
        self.join(exits, pending.result)
    }

    /// Adds the callee's instructions, for blocks that count from the one in hand. Gives the first's
    /// number.
    fn copy(&mut self, frame: FrameId, code: &Function, operands: &[Value]) -> u32 {
        let callee = self.caller.analysis.frame(frame);
        let packed = callee.code.body.is_vararg.then(|| self.packed(callee, operands));
        let arguments = packed.as_deref().unwrap_or(operands);
        let (checks_bounds, first_block, origin) =
            (self.checks_bounds(), self.block(), self.at as u32);
        let function = &mut *self.function;
        let (first, first_op) = (function.instructions.len() as u32, function.ops.len() as u32);
        let values = function.values.take_in(&code.values, |value| match value {
            Value::Result(id) => Value::Result(Id(first + id.0)),
            Value::Argument(index) => arguments[index as usize],
            Value::Constant(_) | Value::Named(_) => value,
        });
        let edges = function.edges.take_in(&code.edges, |from| first_block + from);
        let targets = function.targets.take_in(&code.targets, |target| target);
        function.ops.extend_from_slice(&code.ops);
        // What a method promises holds of a `ccall` that is all it does.
        if let ([_, _], [op]) = (&code.instructions[..], &mut function.ops[first_op as usize..])
            && let Op::Foreign(foreign) = Rc::make_mut(op)
        {
            foreign.assumes |= callee.method.assumes;
        }
        function.instructions.extend(code.instructions.iter().enumerate().map(|(index, old)| {
            let mut kind = old.kind;
            match &mut kind {
                Kind::Phi(from) => *from = from.moved(edges),
                Kind::Lowered(op) => op.0 += first_op,
                Kind::BoundsCheck(unsettled @ None) => *unsettled = checks_bounds,
                jump => jump.redirect(|to| first_block + to),
            }
            Instruction {
                kind,
                operands: old.operands.moved(values),
                targets: old.targets.moved(targets),
                origin,
                copied_from: NonZeroU32::new(index as u32 + 1).map(|number| (frame, number)),
                variable: None,
                ..*old
            }
        }));
        first
    }

    /// One value for each of the callee's arguments, its vararg being one tuple.
    fn packed(&mut self, callee: &Frame, operands: &[Value]) -> Values {
        let (named, rest) = operands.split_at(callee.arguments.len() - 1);
        let mut arguments = Values::from_slice(named);
        arguments.push(self.builtin(Builtin::Tuple, rest));
        arguments
    }

    /// What the call settles about the callee's `@boundscheck` blocks.
    fn checks_bounds(&self) -> Option<bool> {
        let body = &self.caller.frame.code.body;
        if body.statements[self.at].inbounds {
            Some(false)
        } else {
            (!body.propagates_inbounds).then_some(true)
        }
    }

    /// Rewrites an instruction that asks about one of the callee's static parameters.
    fn supply_static_param(&mut self, id: Id, op: OpId, callee: &Frame, operands: &[Value]) {
        let (index, is_read) = match self.function[op] {
            Op::Read(Operand::StaticParam(index)) => (index, true),
            Op::IsDefined(Operand::StaticParam(index)) => (index, false),
            _ => return,
        };
        let types = &self.caller.analysis.world.types;
        // Nothing but the operands decides the parameters, and the method is known to match.
        let compute = Kind::builtin(Builtin::ComputeSparams);
        let all = self.emit(compute, operands, Elem::of(Ty::SIMPLE_VECTOR));
        let position = Value::Constant(types.int(i64::from(index) + 1));
        let value = self.emit(Kind::builtin(Builtin::SvecRef), &[all, position], Elem::ANY);
        let variable = Value::Constant(types.param_value(Ty::TYPE_VAR));
        let is_open = self.builtin(Builtin::Isa, &[value, variable]);
        let is_defined = self.primitive(Primitive::Intrinsic(Intrinsic::NotInt), &[is_open]);
        let Effects { nothrow, .. } = self.function[id].effects;
        if let Type::Var { name, .. } = *types.get(callee.instance.static_params[index as usize])
            && is_read
            && !nothrow
        {
            self.function.append(undefined_check(name, is_defined, self.at), &[is_defined]);
        }
        self.function.forward(id, if is_read { value } else { is_defined });
    }
}
