//! Resolves each call of a frame: to a builtin, a constant, a known method or that method's code.
//!
//! The code is rebuilt in order, and each call gives way to instructions that compute the same
//! value from the same operands; the call itself stays behind as a pi of that value. Inference
//! found every method that the call can reach, so a test for each, with a fallback where they do
//! not cover it, picks what dispatch would. Callees are already optimized, so one pass is enough.

mod plan;
mod splat;
mod splice;

use smallvec::SmallVec;

use super::callees::{Caller, frames, improved};
use super::function::{Function, Id, Instruction, Kind, Resolution, Scratch, Value, Values};
use super::pass::{Owner, Pass, Unit};
use crate::infer::{Call, Effects, FrameId, Target};
use crate::ir::{Assumptions, Builtin, Foreign, Intrinsic, Op, Operand, Primitive};
use crate::lattice::Elem;
use crate::listing::Decision;
use crate::types::{Ty, Type, TypeName, Val};
use crate::world::{Callable, Special};
use plan::{Action, Case, Fallback, Plan, Site};

/// No callee is inlined once that would add more than this many instructions to a function.
const MAX_INSTRUCTIONS: usize = 50_000;

pub const INLINING: &Pass = &Pass {
    name: "inlining",
    title: "inlining",
    owner: Owner::Julia,
    phases: &[|unit| inline(unit, Work::Both)],
};

/// The first half of inlining, which leaves each call of a known method as an `invoke`.
pub const RESOLVING: &Pass = &Pass { phases: &[|unit| inline(unit, Work::Resolve)], ..*INLINING };

/// The second half, which puts the callees' code in the place of those that Julia inlines.
pub const SPLICING: &Pass = &Pass { phases: &[|unit| inline(unit, Work::Splice)], ..*INLINING };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    Resolve,
    Splice,
    Both,
}

fn inline(&mut Unit { caller, ref mut function, .. }: &mut Unit, work: Work) -> bool {
    let old_blocks = SmallVec::<[_; 16]>::from_slice(&function.blocks);
    function.blocks.clear();
    let mut inliner = Inliner { caller, work, own: function.instructions.len(), function, at: 0 };
    let mut pieces = Scratch::new();
    for block in &old_blocks {
        let first = inliner.function.start_block();
        for place in block.places() {
            inliner.instruction(inliner.function.ids.items[place]);
        }
        pieces.push((first, inliner.block()));
    }
    let pieces = pieces.as_slice();
    for &block in &old_blocks {
        function.rename_blocks(block, |to| pieces[to as usize].0, |from| pieces[from as usize].1);
    }
    true
}

/// A call that is still to be resolved, with what inference found out about it.
#[derive(Clone, Copy)]
struct Pending<'a, 'b> {
    /// The function, then its arguments.
    operands: &'b [Value],
    call: &'a Call,
    result: Elem,
    effects: Effects,
}

struct Inliner<'a, 'f> {
    caller: Caller<'a>,
    work: Work,
    function: &'f mut Function,
    /// How many instructions the function had before.
    own: usize,
    /// The typed statement in hand.
    at: usize,
}

/// The jumps that leave a call's code, with the values that they bring.
type Exits = SmallVec<[(u32, Id, Value); 4]>;

impl<'a> Inliner<'a, '_> {
    #[inline]
    fn instruction(&mut self, id: Id) {
        let value = match (self.function[id].kind, self.work) {
            (Kind::Call | Kind::Lowered(_), Work::Resolve | Work::Both) => self.resolve(id),
            (Kind::Invoke(_), Work::Splice) => self.splice_invoke(id),
            _ => None,
        };
        if let Some(value) = value {
            self.function.name(value, self.function[id].variable);
            self.function.forward(id, value);
        }
        self.function.place(id);
    }

    /// The value that is to stand for an instruction, unless it stays.
    fn resolve(&mut self, id: Id) -> Option<Value> {
        let Instruction { kind, result, effects, origin, .. } = self.function[id];
        self.at = origin as usize;
        if let Kind::Lowered(op) = kind {
            let (Op::SplatNew(_), &[ty, tuple]) = (&self.function[op], self.function.operands(id))
            else {
                return None;
            };
            return self.splat_new(ty, tuple, result, effects);
        }
        let inferred = self.caller.frame.statements.get(self.at);
        match inferred.and_then(|found| found.call).unwrap_or(&Call::Dynamic) {
            &Call::Primitive(primitive)
                if primitive != Primitive::Builtin(Builtin::ApplyIterate) =>
            {
                self.function[id].call_directly(primitive);
                None
            }
            call => {
                let operands = Values::from_slice(self.function.operands(id));
                Some(self.call(Pending { operands: &operands, call, result, effects }))
            }
        }
    }

    /// The value that is to stand for an `invoke`, if Julia inlines its callee.
    fn splice_invoke(&mut self, id: Id) -> Option<Value> {
        let Instruction { result, effects, origin, targets, .. } = self.function[id];
        self.at = origin as usize;
        let call = self.caller.frame.statements.get(self.at)?.call?;
        let frame = *self.function.targets[targets].first()?;
        let target = call.callees().into_iter().find(|it| it.frame() == Some(frame))?.target;
        let operands = Values::from_slice(self.function.operands(id));
        let Action::Inline(callee, code) = self.site(operands.len()).case(target)?.action else {
            return None;
        };
        Some(self.splice(callee, &code, Pending { operands: &operands, call, result, effects }))
    }

    fn call(&mut self, pending: Pending<'a, '_>) -> Value {
        let analysis = self.caller.analysis;
        let Pending { operands, call, result, effects } = pending;
        let function = self.function.known(analysis, operands[0]);
        let Callable { primitive, special, .. } =
            function.map(|it| analysis.world.callable(it)).unwrap_or_default();
        if let Some(value) = special.and_then(|special| self.special_case(special, pending)) {
            return value;
        }
        let resolved = match (primitive, call) {
            (Some(Primitive::Builtin(Builtin::ApplyIterate)), _) => self.splat(pending),
            (Some(_), Call::Invoke(dispatch)) if operands.len() >= 3 => {
                let operands = [&operands[1..2], &operands[3..]].concat();
                let case = self.site(operands.len()).invoked_case(dispatch);
                case.map(|case| self.act(&case, Pending { operands: &operands, ..pending }))
            }
            (None, Call::Methods(dispatch)) => {
                let site = self.site(operands.len());
                match site.only_case(dispatch) {
                    Some(only) => Some(self.act(&only, pending)),
                    None => site.plan(dispatch).map(|plan| self.follow(plan, pending)),
                }
            }
            (None, Call::Answered) => {
                analysis.lattice.only_value(result).filter(|_| effects.nothrow).map(Value::Constant)
            }
            _ => None,
        };
        resolved.unwrap_or_else(|| match primitive {
            Some(primitive) => self.emit_call(Kind::Primitive(primitive), &operands[1..], pending),
            None => self.emit_call(Kind::Call, operands, pending),
        })
    }

    /// The functions of `Core` that Julia replaces by name, whatever their arguments' types.
    fn special_case(&mut self, special: Special, pending: Pending) -> Option<Value> {
        let analysis = self.caller.analysis;
        let types = &analysis.world.types;
        let arguments = pending.operands.get(1..)?;
        let is_a = |value, ty| types.subtype(self.function.elem(analysis, value).ty(), ty);
        let type_value = |ty| Value::Constant(types.param_value(ty));
        match (special, arguments) {
            (Special::TypeVar, &[name, ref bounds @ ..])
                if bounds.len() <= 2 && is_a(name, Ty::SYMBOL) =>
            {
                let lower = if bounds.len() == 2 { bounds[0] } else { type_value(Ty::BOTTOM) };
                let upper = bounds.last().copied().unwrap_or(type_value(Ty::ANY));
                Some(self.emit_call(
                    Kind::builtin(Builtin::TypeVar),
                    &[name, lower, upper],
                    pending,
                ))
            }
            (Special::UnionAll, &[variable, body]) if is_a(variable, Ty::TYPE_VAR) => {
                let name = types.sym("jl_type_unionall");
                let target = types.intern_value(crate::types::Value::Symbol(name));
                let operands = [Value::Constant(target), variable, body];
                let foreign = Foreign {
                    name: Some(name),
                    is_standard: true,
                    returns: Ty::ANY,
                    parameter_types: vec![Ty::ANY; 2],
                    assumes: Assumptions::empty(),
                    operands: vec![Operand::Literal(target); operands.len()],
                };
                let kind = self.function.lowered(Op::Foreign(Box::new(foreign)));
                Some(self.emit_call(kind, &operands, pending))
            }
            (Special::NotIdentical, &[_, _]) => {
                let same = self.builtin(Builtin::Identical, arguments);
                Some(self.primitive(Primitive::Intrinsic(Intrinsic::NotInt), &[same]))
            }
            (Special::Supertype, &[above, below]) => {
                Some(self.emit_call(Kind::builtin(Builtin::Subtype), &[below, above], pending))
            }
            _ => None,
        }
    }

    fn follow(&mut self, plan: Plan<'a>, pending: Pending) -> Value {
        if let ([only], Fallback::Unneeded) = (plan.cases.as_slice(), plan.fallback) {
            return self.act(only, pending);
        }
        let tests_last_case = self.caller.analysis.world.release.rules.tests_last_case;
        let mut exits = Exits::new();
        for (position, case) in plan.cases.iter().enumerate() {
            let is_last = position + 1 == plan.cases.len()
                && plan.fallback == Fallback::Unneeded
                && !tests_last_case;
            let narrowings = self.narrowings(case, pending.operands);
            let test = (!is_last).then(|| self.test(&narrowings, pending.operands));
            let mut operands = pending.operands.to_vec();
            for &(position, ty) in &narrowings {
                let analysis = self.caller.analysis;
                let narrow =
                    analysis.lattice.meet(self.function.elem(analysis, operands[position]), ty);
                operands[position] = self.emit(Kind::Pi, &operands[position..=position], narrow);
            }
            let value = self.act(case, Pending { operands: &operands, ..pending });
            exits.push(self.exit_with(value));
            if let Some(branch) = test {
                let otherwise = self.function.start_block();
                if let Kind::Branch(arms) = &mut self.function[branch].kind {
                    arms[1] = otherwise;
                }
            }
        }
        match plan.fallback {
            Fallback::Unneeded if tests_last_case => {
                self.emit(Kind::Unreachable, &[], Elem::ANY);
            }
            Fallback::Unneeded => {}
            Fallback::Dispatch => {
                let value = self.emit_call(Kind::Call, pending.operands, pending);
                exits.push(self.exit_with(value));
            }
            Fallback::MethodError => {
                self.builtin(Builtin::ThrowMethodError, pending.operands);
                self.emit(Kind::Unreachable, &[], Elem::ANY);
            }
        }
        self.join(exits, pending.result)
    }

    /// The arguments that a case accepts only part of, by position, with the types that it asks for.
    fn narrowings(&self, case: &Case, operands: &[Value]) -> Vec<(usize, Ty)> {
        let analysis = self.caller.analysis;
        let parameters = self.site(operands.len()).parameters(case.target).unwrap_or_default();
        let is_met = |position: usize, ty| {
            analysis.lattice.le(self.function.elem(analysis, operands[position]), Elem::of(ty))
        };
        parameters
            .iter()
            .copied()
            .enumerate()
            .filter(|&(position, ty)| !is_met(position, ty))
            .collect()
    }

    /// Branches on the arguments' types into a new block. The branch's other arm is left open.
    fn test(&mut self, narrowings: &[(usize, Ty)], operands: &[Value]) -> Id {
        let mut all = None;
        for &(position, ty) in narrowings {
            let ty = Value::Constant(self.caller.analysis.world.types.param_value(ty));
            let one = self.builtin(Builtin::Isa, &[operands[position], ty]);
            let and = Primitive::Intrinsic(Intrinsic::AndInt);
            all = Some(all.map_or(one, |all| self.primitive(and, &[all, one])));
        }
        let all = all.unwrap_or(Value::Constant(Val::TRUE));
        let kind = Kind::Branch([self.block() + 1; 2]);
        let branch = self.function.append(Instruction::new(kind, Elem::ANY, self.at), &[all]);
        self.function.start_block();
        branch
    }

    fn act(&mut self, case: &Case, pending: Pending) -> Value {
        let &Case { target, ref action, overruled } = case;
        let callee = target.sharpest_frame();
        self.record(callee, overruled);
        let effects = match *action {
            Action::Constant(val) => return Value::Constant(val),
            Action::Inline(..) if self.work == Work::Resolve => {
                self.caller.target_effects(target, self.site(0).statement())
            }
            Action::Inline(callee, ref code) => return self.splice(callee, code, pending),
            Action::Invoke(effects) => effects,
        };
        let effects = Effects {
            terminates: effects.terminates || pending.effects.terminates,
            ..improved(effects, pending.effects)
        };
        let targets = self.function.targets.add(callee);
        let invoke = Instruction::new(Kind::Invoke(target.matched.method), pending.result, self.at);
        let invoke = Instruction { targets, effects, ..invoke };
        Value::Result(self.function.append(invoke, pending.operands))
    }

    /// Ends the block in a jump that `join` will aim.
    fn exit_with(&mut self, value: Value) -> (u32, Id, Value) {
        let jump =
            self.function.append(Instruction::new(Kind::Unreachable, Elem::ANY, self.at), &[]);
        (self.block(), jump, value)
    }

    /// Starts the block where the exits meet, and gives the value that they bring.
    fn join(&mut self, exits: Exits, result: Elem) -> Value {
        let join = self.function.start_block();
        for &(_, jump, _) in &exits {
            self.function[jump].kind = Kind::Goto(join);
        }
        let phi = self.function.append(Instruction::new(Kind::Undefined, result, self.at), &[]);
        self.function.make_phi(phi, exits.iter().map(|&(from, _, value)| (from, value)));
        Value::Result(phi)
    }

    fn emit_call(&mut self, kind: Kind, operands: &[Value], pending: Pending) -> Value {
        if matches!(kind, Kind::Call) {
            self.record(None, Some(Decision::Dynamic));
        }
        let mut call = Instruction::new(kind, pending.result, self.at);
        call.effects = pending.effects;
        call.is_on_error_path =
            self.caller.analysis.world.is_on_error_path(&self.caller.frame.code, self.at);
        call.targets = self.function.targets.add(frames(pending.call));
        call.has_all_targets = matches!(pending.call, Call::Methods(dispatch)
            if dispatch.targets.len() == call.targets.len());
        Value::Result(self.function.append(call, operands))
    }

    fn emit(&mut self, kind: Kind, operands: &[Value], result: Elem) -> Value {
        Value::Result(self.function.append(Instruction::new(kind, result, self.at), operands))
    }

    fn primitive(&mut self, primitive: Primitive, operands: &[Value]) -> Value {
        let call = self.function.primitive(self.caller.analysis, primitive, operands, self.at);
        Value::Result(self.function.append(call, operands))
    }

    fn builtin(&mut self, builtin: Builtin, operands: &[Value]) -> Value {
        self.primitive(Primitive::Builtin(builtin), operands)
    }

    fn site(&self, argument_count: usize) -> Site<'a> {
        let room = MAX_INSTRUCTIONS.saturating_sub(self.function.instructions.len() - self.own);
        Site { caller: self.caller, at: self.at, argument_count, room }
    }

    fn block(&self) -> u32 {
        self.function.blocks.len() as u32 - 1
    }

    fn record(&mut self, callee: Option<FrameId>, overruled: Option<Decision>) {
        self.function.resolutions.push(Resolution { origin: self.at, callee, overruled });
    }
}

/// Whether inlining can turn the call of one method at a statement into something direct. A splat
/// of unknown length is never planned, so there it tells whether the method is fit for that.
pub fn resolves<'a>(caller: Caller<'a>, at: usize, target: &'a Target) -> bool {
    let Caller { analysis, callees, .. } = caller;
    let types = &analysis.world.types;
    let arguments = types.params_of(types.unwrap(target.matched.signature), TypeName::TUPLE);
    let arguments = arguments.unwrap_or_default();
    if arguments.last().is_some_and(|&last| matches!(types.get(last), Type::Vararg { .. })) {
        return analysis.world.compiled_signature(&target.matched).is_some()
            || caller.callee(target).is_some_and(|it| callees.is_inlineable(analysis, it));
    }
    let site = Site { caller, at, argument_count: arguments.len(), room: MAX_INSTRUCTIONS };
    site.guarded_case(target).is_some()
}

/// Whether the call of one method at a statement gives way to that method's code or result.
pub fn inlines<'a>(caller: Caller<'a>, at: usize, target: &'a Target) -> bool {
    let types = &caller.analysis.world.types;
    let arguments = types.params_of(types.unwrap(target.matched.signature), TypeName::TUPLE);
    let argument_count = arguments.unwrap_or_default().len();
    let case = Site { caller, at, argument_count, room: MAX_INSTRUCTIONS }.guarded_case(target);
    case.is_some_and(|case| !matches!(case.action, Action::Invoke(_)))
}
