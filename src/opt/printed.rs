//! CSE for code that Julia has printed and that no pass of ours has shaped.
//!
//! Such code may be a fragment, and says nothing of memory. So only a primitive that is consistent
//! and free of effects counts as pure, every other call as unknown code, and a block that unseen
//! code may jump to gets an edge from the entry, which leaves it dominated by nothing else.

use std::ops::Range;

use super::cache::Optimizations;
use super::cse::merge_repeats;
use super::function::{Function, Id, Instruction, Kind, Value};
use crate::infer::{Analysis, Effects, Frame};
use crate::ir::{Dominators, Edges, Operand, Primitive};
use crate::lattice::Elem;
use crate::listing::{Reason, Ruling};

/// Printed code, as far as CSE needs it.
pub struct PrintedFunction {
    /// The values that no statement shown computes. An `Operand::Slot` is an index into these.
    pub unknowns: Vec<Elem>,
    /// What each statement does, and its result.
    pub statements: Vec<(Computation, Elem)>,
    pub blocks: Vec<PrintedBlock>,
}

pub enum Computation {
    Other,
    Copy(Operand),
    /// With the function as its first operand.
    Call(Option<Primitive>, Vec<Operand>),
}

pub struct PrintedBlock {
    pub statements: Range<usize>,
    /// At most two.
    pub successors: Edges,
    pub is_entry: bool,
}

const UNPROVEN: &str = "the text does not prove it pure, which would take Julia";

/// Statements are named by their index plus one, in the reasons too.
pub fn printed_repeats(analysis: &Analysis, frame: &Frame, code: &PrintedFunction) -> Vec<Ruling> {
    let (mut function, first) = skeleton(code);
    let dominators = Dominators::new(&function.successors(), 0);
    let blocks = code.blocks.iter().zip(first..);
    let block_of: Vec<_> =
        blocks.flat_map(|(it, block)| it.statements.clone().map(move |_| block)).collect();
    for (at, (computation, result)) in code.statements.iter().enumerate() {
        let value = |&operand: &Operand| match operand {
            Operand::Ssa(used) => match (block_of[used as usize], block_of[at]) {
                (from, to)
                    if (from != to || (used as usize) < at) && dominators.dominates(from, to) =>
                {
                    Value::Result(Id(used))
                }
                _ => Value::Argument(code.unknowns.len() as u32 + used),
            },
            Operand::Slot(slot) => Value::Argument(slot.0),
            Operand::Literal(val) => Value::Constant(val),
            _ => unreachable!("printed code has no other operands"),
        };
        let new = |kind| Instruction::new(kind, *result, at);
        let (instruction, operands) = match computation {
            Computation::Other => continue,
            Computation::Copy(operand) => (new(Kind::Pi), vec![function.source(value(operand))]),
            Computation::Call(primitive, operands) => {
                let operands: Vec<_> = operands.iter().map(value).collect();
                let pure = primitive.map(|it| function.primitive(analysis, it, &operands[1..], at));
                match pure
                    .filter(|it| it.effects.consistent.holds() && it.effects.effect_free.holds())
                {
                    Some(pure) => (Instruction { result: *result, ..pure }, operands[1..].to_vec()),
                    None => (new(Kind::Call).with_effects(Effects::UNKNOWN), operands),
                }
            }
        };
        function.instructions[at] =
            Instruction { operands: function.values.add(operands), ..instruction };
    }
    let optimizations = Optimizations::default();
    let mut unit = optimizations.unit(analysis, frame, &[], &mut function);
    merge_repeats(&mut unit);
    for Ruling { id, fate, reason } in &mut unit.rulings {
        if fate.is_refusal() && matches!(unit.function.instructions[*id - 1].kind, Kind::Call) {
            *reason = Reason::of(UNPROVEN);
        }
    }
    unit.rulings
}

/// The code's blocks, with statements that do nothing yet, and the index of the first. Those
/// before it only lead to the entries.
fn skeleton(code: &PrintedFunction) -> (Function, usize) {
    let results = || code.statements.iter().map(|statement| statement.1);
    let idle = |(at, result)| Instruction::new(Kind::Upsilon, result, at);
    let mut function = Function {
        arguments: code.unknowns.iter().copied().chain(results()).collect(),
        instructions: results().enumerate().map(idle).collect(),
        ..Function::default()
    };
    let entries: Vec<_> =
        (0..code.blocks.len()).filter(|&block| code.blocks[block].is_entry).collect();
    let first = entries.len();
    let mut add_block = |statements: Range<usize>, successors: &[usize]| {
        function.blocks.push(function.ids.add(statements.map(|at| Id(at as u32))));
        let exit = match *successors {
            [] => Kind::Unreachable,
            [next] => Kind::Goto(next as u32),
            [next, other, ..] => Kind::Branch([next as u32, other as u32]),
        };
        function.append(Instruction::new(exit, Elem::ANY, 0), &[]);
    };
    for (entry, next) in entries.iter().zip(1..) {
        add_block(0..0, &[first + entry, next][..1 + usize::from(next < first)]);
    }
    for block in &code.blocks {
        let successors: Edges = block.successors.iter().map(|next| first + next).collect();
        add_block(block.statements.clone(), &successors);
    }
    (function, first)
}
