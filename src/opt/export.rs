//! The code after the last pass, as commands that Julia can run.

use super::cache::Optimizations;
use super::function::{Function, Id, Instruction, Kind, Value};
use super::pipeline::by_owner;
use crate::infer::{Analysis, FrameId};
use crate::ir::{Op, Operand, Primitive};
use crate::types::{self, Ty, Types, Val};
use crate::world::{Command, CommandInput, World};

/// One command for each statement of the final listing.
pub fn commands(analysis: &Analysis, optimizations: &Optimizations, id: FrameId) -> Vec<Command> {
    let (world, function) =
        (&analysis.world, &optimizations.code_after(analysis, id, by_owner().1));
    let exporter =
        Exporter { world, types: &world.types, function, positions: function.positions() };
    function.code().map(|(_, id)| exporter.command(&function[id])).collect()
}

struct Exporter<'a> {
    world: &'a World,
    types: &'a Types,
    function: &'a Function,
    positions: Vec<u32>,
}

impl Exporter<'_> {
    fn command(&self, instruction: &Instruction) -> Command {
        let Instruction { kind, operands, result, .. } = instruction;
        let (action, constants) = self.action(kind);
        let method = if let Kind::Invoke(method) = *kind { Some(method) } else { None };
        let inputs = (method.map(CommandInput::Method).into_iter())
            .chain(constants.into_iter().map(CommandInput::Constant))
            .chain(self.function.values[*operands].iter().map(|&value| self.source(value)));
        let edges = match kind {
            Kind::Phi(from) => self.function.edges[*from]
                .iter()
                .map(|&at| self.place(self.function.exit(at as usize)))
                .collect(),
            _ => (kind.successors().unwrap_or_default().iter())
                .map(|&to| self.place(self.function.block(to as usize)[0]))
                .collect(),
        };
        let yields = if self.types.has_free_vars(result.ty()) { Ty::ANY } else { result.ty() };
        Command { action, yields, edges, inputs: inputs.collect() }
    }

    /// The action, and the constants that come before the instruction's operands.
    fn action(&self, kind: &Kind) -> (&'static str, Vec<Val>) {
        let bare = |action| (action, Vec::new());
        match *kind {
            Kind::Call => bare("call"),
            Kind::Invoke(_) => bare("invoke"),
            Kind::Primitive(primitive @ Primitive::Builtin(_)) => {
                ("builtin", vec![self.symbol(primitive.name())])
            }
            Kind::Primitive(primitive) => ("intrinsic", vec![self.symbol(primitive.name())]),
            Kind::New => bare("new"),
            Kind::Lowered(op) => self.lowered(&self.function[op]),
            Kind::BoundsCheck(checks) => ("pi", vec![Val::of_bool(checks != Some(false))]),
            Kind::ThrowUndefIfNot(name) => {
                ("throw_undef_if_not", vec![self.symbol(self.types.text(name))])
            }
            Kind::Pi => bare("pi"),
            Kind::Phi(_) => bare("phi"),
            Kind::Upsilon => bare("upsilon"),
            Kind::PhiC => bare("phic"),
            Kind::Undefined => bare("pi"),
            Kind::Load(_) | Kind::Store(_) => unreachable!("variables are promoted by now"),
            Kind::Goto(_) => bare("goto"),
            Kind::Branch(_) => bare("branch"),
            Kind::Enter(_) => bare("enter"),
            Kind::Leave(_) => bare("leave"),
            Kind::Return => bare("return"),
            Kind::Unreachable => bare("unreachable"),
        }
    }

    fn lowered(&self, op: &Op) -> (&'static str, Vec<Val>) {
        let types = self.types;
        let global = |builtin, module, name| {
            let module = types.intern_value(types::Value::Module(module));
            ("builtin", vec![self.symbol(builtin), module, self.symbol(types.text(name))])
        };
        let position = |index: u32| vec![types.int(i64::from(index) + 1)];
        let unsupported = |head| ("unsupported", vec![self.symbol(head)]);
        match *op {
            Op::Read(Operand::Global(module, name)) => global("getglobal", module, name),
            Op::IsDefined(Operand::Global(module, name)) => global("isdefined", module, name),
            Op::Read(Operand::StaticParam(index)) => ("static_parameter", position(index)),
            Op::IsDefined(Operand::StaticParam(index)) => ("has_static_parameter", position(index)),
            Op::Foreign(ref foreign) if foreign.name == Some(types.sym("cfunction")) => {
                unsupported("cfunction")
            }
            Op::Foreign(ref foreign) => {
                let parameters = foreign.parameter_types.iter().map(|&ty| types.param_value(ty));
                let parameters = types.intern_value(types::Value::Svec(parameters.collect()));
                ("foreigncall", vec![types.param_value(foreign.returns), parameters])
            }
            Op::SplatNew(_) => ("splatnew", Vec::new()),
            Op::CopyAst(_) => ("copyast", Vec::new()),
            Op::PreserveBegin(_) | Op::PreserveEnd(_) => ("preserve", Vec::new()),
            Op::Exception => ("the_exception", Vec::new()),
            Op::PopException(_) => ("pop_exception", Vec::new()),
            Op::NewOpaqueClosure { .. } => unsupported("new_opaque_closure"),
            Op::Unmodelled(head, _) => unsupported(types.text(head)),
            _ => unreachable!("every other operation has a kind of its own"),
        }
    }

    fn source(&self, value: Value) -> CommandInput {
        match value {
            Value::Result(id) => CommandInput::Command(self.place(id)),
            Value::Argument(index) => CommandInput::Argument(index as usize),
            Value::Constant(val) => CommandInput::Constant(val),
            Value::Named(named) => CommandInput::Constant(self.world.binding(named).val),
        }
    }

    fn place(&self, id: Id) -> usize {
        self.positions[id.index()] as usize
    }

    fn symbol(&self, name: &str) -> Val {
        self.types.intern_value(types::Value::Symbol(self.types.sym(name)))
    }
}
