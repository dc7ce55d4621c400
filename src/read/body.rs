//! Reads lowered code, and checks every index in it so that the engine never indexes out of bounds.

use super::syntax::{Items, Malformed, Node, Parsed, parse_number};
use super::terms::Terms;
use super::well_formed::check;
use crate::ir::{Assumptions, Body, Foreign, Inlining, Op, Operand, Slot, SlotInfo, Statement};

/// The bit that a `foreigncall` has beside its assumed effects.
const NAMES_NO_LIBRARY: u16 = 1 << 15;

const INBOUNDS: u16 = 1;
const INLINE: u16 = 1 << 1;
const NOINLINE: u16 = 1 << 2;
/// The bits of `@assume_effects` follow the three above.
const ASSUMPTIONS_SHIFT: u32 = 3;

pub fn body(terms: &mut Terms, items: &mut Items) -> Parsed<Body> {
    let static_params = terms.binders(items)?.len();
    let argument_count = items.number()?;
    let flags = items.flags()?;
    let limited_as = items.optional(Items::number)?;
    let slots: Vec<_> =
        items.list("slots")?.all(|items| Ok(SlotInfo { name: terms.symbol(items)? }))?;
    let mut code = Code { terms, slots: slots.len(), static_params, line: 0, flags: 0 };
    let body = Body {
        statements: items.all(|items| code.statement(items))?,
        slots,
        argument_count,
        is_vararg: flags.contains(&"vararg"),
        inlining: inlining(flags.contains(&"inline"), flags.contains(&"noinline")),
        propagates_inbounds: flags.contains(&"propagate_inbounds"),
        limited_as,
    };
    check(&body).map(|()| body).map_err(|problem| Malformed(problem.into()))
}

fn inlining(always: bool, never: bool) -> Inlining {
    match (always, never) {
        (_, true) => Inlining::Never,
        (true, false) => Inlining::Always,
        (false, false) => Inlining::Unstated,
    }
}

struct Code<'c, 't> {
    terms: &'c mut Terms<'t>,
    slots: usize,
    static_params: usize,
    /// The line and the flags carry on from one statement to the next.
    line: u32,
    flags: u16,
}

/// The text counts from one, as Julia does.
fn index(digits: &str, count: usize) -> Parsed<u32> {
    let index = parse_number::<u32>(digits)?.checked_sub(1);
    index
        .filter(|&index| (index as usize) < count)
        .ok_or_else(|| Node::Atom(digits).unexpected("an index in range"))
}

fn statement_index(items: &mut Items) -> Parsed<u32> {
    index(items.atom()?, usize::MAX)
}

impl Code<'_, '_> {
    fn statement(&mut self, items: &mut Items) -> Parsed<Statement> {
        if let Some(step) = items.accept_sigil('+') {
            let line = self.line.checked_add_signed(parse_number(step)?);
            self.line = line.ok_or_else(|| Malformed("a line is out of range".into()))?;
        }
        if let Some(flags) = items.accept_sigil('!') {
            self.flags = parse_number(flags)?;
        }
        Ok(Statement {
            assigns: items.accept_sigil('=').map(|slot| self.slot(slot)).transpose()?,
            op: self.op(items.next()?)?,
            line: self.line,
            inbounds: self.flags & INBOUNDS != 0,
            inlining: inlining(self.flags & INLINE != 0, self.flags & NOINLINE != 0),
            assumes: Assumptions::from_bits_truncate(self.flags >> ASSUMPTIONS_SHIFT),
        })
    }

    fn op(&mut self, node: Node) -> Parsed<Op> {
        let Node::List(mut items) = node else {
            return self.operand_of(node).map(Op::Read);
        };
        let items = &mut items;
        let op = match items.atom()? {
            "call" => Op::Call(self.operands(items, 1)?),
            "new" => Op::New(self.operands(items, 1)?),
            "splatnew" => Op::SplatNew([self.operand(items)?, self.operand(items)?]),
            "foreigncall" => Op::Foreign(Box::new(self.foreign(items)?)),
            "new_opaque_closure" => {
                Op::NewOpaqueClosure { method: items.number()?, operands: self.operands(items, 4)? }
            }
            "isdefined" => Op::IsDefined(self.operand(items)?),
            "throw_undef_if_not" => {
                Op::ThrowUndefIfNot(self.terms.symbol(items)?, self.operand(items)?)
            }
            "newvar" => Op::Undefine(self.slot(items.atom()?)?),
            "copyast" => Op::CopyAst(self.operand(items)?),
            "gc_preserve_begin" => Op::PreserveBegin(self.operands(items, 0)?),
            "gc_preserve_end" => Op::PreserveEnd(self.operand(items)?),
            "goto" => Op::Goto(statement_index(items)?),
            "gotoifnot" => {
                let target = statement_index(items)?;
                Op::GotoIfNot(self.operand(items)?, target)
            }
            "return" => Op::Return(self.operand(items)?),
            "enter" => Op::Enter {
                handler: items.number::<u32>()?.checked_sub(1),
                scope: (!items.is_empty()).then(|| self.operand(items)).transpose()?,
            },
            "leave" => Op::Leave(items.all(statement_index)?),
            "the_exception" => Op::Exception,
            "pop_exception" => Op::PopException(self.operand(items)?),
            "marker" => Op::Marker(self.terms.symbol(items)?),
            "unmodelled" => Op::Unmodelled(self.terms.symbol(items)?, self.operands(items, 0)?),
            _ => return self.operand_of(node).map(Op::Read),
        };
        items.end().map(|()| op)
    }

    fn foreign(&mut self, items: &mut Items) -> Parsed<Foreign> {
        let name = items.optional(|items| self.terms.symbol(items))?;
        let returns = self.terms.ty(items)?;
        let parameter_types: Vec<_> = items.list("svec")?.all(|items| self.terms.ty(items))?;
        let flags = items.number()?;
        let (assumes, is_standard) =
            (Assumptions::from_bits_truncate(flags), flags & NAMES_NO_LIBRARY != 0);
        let operands = self.operands(items, 1 + parameter_types.len())?;
        Ok(Foreign { name, is_standard, returns, parameter_types, assumes, operands })
    }

    fn slot(&self, digits: &str) -> Parsed<Slot> {
        index(digits, self.slots).map(Slot)
    }

    fn operands(&mut self, items: &mut Items, fewest: usize) -> Parsed<Vec<Operand>> {
        let operands: Vec<_> = items.all(|items| self.operand(items))?;
        if operands.len() < fewest {
            return Err(Malformed("an operand is missing".into()));
        }
        Ok(operands)
    }

    fn operand(&mut self, items: &mut Items) -> Parsed<Operand> {
        self.operand_of(items.next()?)
    }

    fn operand_of(&mut self, node: Node) -> Parsed<Operand> {
        Ok(if let Some(digits) = node.after('%') {
            Operand::Ssa(index(digits, usize::MAX)?)
        } else if let Some(digits) = node.after('_') {
            Operand::Slot(self.slot(digits)?)
        } else if let Some(digits) = node.after('$') {
            Operand::StaticParam(index(digits, self.static_params)?)
        } else if let Some(path) = node.after('&') {
            let (module, name) = self.terms.qualified(path)?;
            Operand::Global(module, name)
        } else if node.is("boundscheck") {
            Operand::BoundsCheck
        } else {
            Operand::Literal(self.terms.value_of(node)?)
        })
    }
}
