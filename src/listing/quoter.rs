//! The statements of a method's body as expressions, with the names that its source has.

use super::expr::{Expr, Head, Operand};
use crate::infer::Frame;
use crate::ir::{self, Code, Op, Slot, escaped, static_param_names};
use crate::types::{Module, Sym, Ty, Types};

/// What stands for an SSA value that does nothing but read a global, a variable or a parameter.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reads {
    /// `(%1)(%2)`, as Julia's lowered code has it.
    Numbered,
    /// `sin(x)`.
    Named,
}

pub struct Quoter<'a> {
    types: &'a Types,
    code: &'a Code,
    static_params: Vec<Sym>,
    reads: Reads,
}

impl<'a> Quoter<'a> {
    pub fn new(types: &'a Types, frame: &'a Frame, reads: Reads) -> Self {
        Self::of_code(types, &frame.code, frame.method.signature, reads)
    }

    /// The method's signature names its static parameters.
    pub fn of_code(types: &'a Types, code: &'a Code, signature: Ty, reads: Reads) -> Self {
        Self { types, code, static_params: static_param_names(types, signature), reads }
    }

    pub fn statement(&self, at: usize) -> Expr {
        let statement = &self.code.body.statements[at];
        Expr {
            assigns: statement.assigns.map(|slot| self.slot(slot)),
            ..self.op(&statement.op, at)
        }
    }

    pub fn slot(&self, slot: Slot) -> String {
        self.code.slot_name(self.types, slot)
    }

    /// An operation that stands at statement `at`.
    pub fn op(&self, op: &Op, at: usize) -> Expr {
        match *op {
            Op::Read(ir::Operand::Global(module, name)) => {
                Expr::new(Head::Read, vec![self.global(Some(module), name)])
            }
            _ => Expr::of(self.types, op, |it| self.operand(it, at), |at| at as usize + 1),
        }
    }

    /// An operand of the statement at `at`.
    pub fn operand(&self, operand: ir::Operand, at: usize) -> Operand {
        match operand {
            ir::Operand::Ssa(read) => match self.named_read(read as usize, at) {
                Some(source) => self.operand(source, at),
                None => Operand::Value(read as usize + 1),
            },
            ir::Operand::Slot(slot) => Operand::Variable(self.slot(slot)),
            ir::Operand::Literal(val) => Operand::literal(self.types, val),
            ir::Operand::Global(module, name) => {
                self.global((self.reads == Reads::Numbered).then_some(module), name)
            }
            ir::Operand::StaticParam(index) => {
                Operand::StaticParam(match self.static_params.get(index as usize) {
                    Some(&name) => self.name(name),
                    None => format!("static_parameter({})", index + 1),
                })
            }
            ir::Operand::BoundsCheck => Operand::BoundsCheck(None),
        }
    }

    /// What the statement `read` reads, if its name still means that value at statement `at`.
    fn named_read(&self, read: usize, at: usize) -> Option<ir::Operand> {
        if self.reads == Reads::Numbered {
            return None;
        }
        let between = self.code.body.statements.get(read..at)?;
        match between.first()?.op {
            Op::Read(source @ (ir::Operand::Global(..) | ir::Operand::StaticParam(_))) => {
                Some(source)
            }
            Op::Read(source @ ir::Operand::Slot(slot)) => {
                let has_name = !self.types.text(self.code.body.slots[slot.index()].name).is_empty();
                let is_kept = between.iter().all(|statement| statement.assigns != Some(slot));
                (has_name && is_kept).then_some(source)
            }
            _ => None,
        }
    }

    fn global(&self, module: Option<Module>, name: Sym) -> Operand {
        Operand::Global { module: module.map(|module| self.name(module.0)), name: self.name(name) }
    }

    fn name(&self, name: Sym) -> String {
        escaped(self.types.text(name))
    }
}
