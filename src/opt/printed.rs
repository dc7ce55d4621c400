//! The cost model and CSE, for code that Julia has printed and that no pass of ours has shaped.
//!
//! Such code may be a fragment, and says nothing of memory. So only a primitive that is consistent
//! and free of effects counts as pure, every other call as unknown code, and a block that unseen
//! code may jump to gets an edge from the entry, which leaves it dominated by nothing else.

use std::ops::Range;

use super::function::{Function, Id, Instruction, Kind, Value};
use super::{Kept, Optimizations, Removed, cost, cse};
use crate::infer::{Analysis, Effects, Frame};
use crate::ir::{Dominators, Edges, Node, Op, Operand, Primitive};
use crate::lattice::Elem;
use crate::world::MethodId;

/// The statement at `at`, whose operands leave out a primitive itself.
pub fn printed_cost(
    analysis: &Analysis,
    (at, op): (usize, &Op),
    primitive: Option<Primitive>,
    operands: Vec<Elem>,
    result: Elem,
) -> i64 {
    let mut function = Function { arguments: operands, ..Function::default() };
    let kind = match (op, primitive) {
        (_, Some(primitive)) => Kind::Primitive(primitive),
        (Op::Call(_), _) => Kind::Call,
        (Op::Optimized(node, _), _) if **node == Node::Invoke => Kind::Invoke(MethodId(0)),
        (Op::Enter { .. }, _) => Kind::Enter([0; 2]),
        (Op::Foreign(_) | Op::CopyAst(_), _) => function.lowered(op.clone()),
        _ => match op.target() {
            Some(target) => Kind::Goto(target),
            None => return 0,
        },
    };
    let values: Vec<_> = (0..function.arguments.len() as u32).map(Value::Argument).collect();
    let id = function.add(Instruction::new(kind, result, at), &values);
    // With each statement for a block, the same jumps lead backwards.
    cost::cost(analysis, &function, at, id)
}

/// Printed code, as far as CSE needs it.
pub struct Sketch {
    /// The values that no statement shown computes. An `Operand::Slot` is an index into these.
    pub unknowns: Vec<Elem>,
    /// What each statement does, and its result.
    pub statements: Vec<(Work, Elem)>,
    pub blocks: Vec<Stretch>,
}

pub enum Work {
    Other,
    Copy(Operand),
    /// With the function as its first operand.
    Call(Option<Primitive>, Vec<Operand>),
}

pub struct Stretch {
    pub statements: Range<usize>,
    /// At most two.
    pub successors: Edges,
    pub is_entry: bool,
}

const UNPROVEN: &str = "the text does not prove it pure, which would take Julia";

/// Statements are named by their index plus one, in the reasons too.
pub fn printed_repeats(
    analysis: &Analysis,
    frame: &Frame,
    sketch: &Sketch,
) -> (Vec<Removed>, Vec<Kept>) {
    let (mut function, first) = skeleton(sketch);
    let dominators = Dominators::new(&function.successors(), 0);
    let blocks = sketch.blocks.iter().zip(first..);
    let block_of: Vec<_> =
        blocks.flat_map(|(it, block)| it.statements.clone().map(move |_| block)).collect();
    for (at, (work, result)) in sketch.statements.iter().enumerate() {
        let value = |&operand: &Operand| match operand {
            Operand::Ssa(used) => match (block_of[used as usize], block_of[at]) {
                (from, to)
                    if (from != to || (used as usize) < at) && dominators.dominates(from, to) =>
                {
                    Value::Result(Id(used))
                }
                _ => Value::Argument(sketch.unknowns.len() as u32 + used),
            },
            Operand::Slot(slot) => Value::Argument(slot.0),
            Operand::Literal(val) => Value::Constant(val),
            _ => unreachable!("a sketch has no other operands"),
        };
        let new = |kind| Instruction::new(kind, *result, at);
        let (instruction, operands) = match work {
            Work::Other => continue,
            Work::Copy(operand) => (new(Kind::Pi), vec![function.source(value(operand))]),
            Work::Call(primitive, operands) => {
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
    let cse::Merged { removed, mut kept, .. } =
        cse::merge_repeats(&Optimizations::default(), analysis, frame, &function);
    for repeat in
        kept.iter_mut().filter(|it| matches!(function.instructions[it.id - 1].kind, Kind::Call))
    {
        repeat.reason = UNPROVEN.to_owned();
    }
    (removed, kept)
}

/// The sketch's blocks, with statements that do nothing yet, and the index of the first. Those
/// before it only lead to the entries.
fn skeleton(sketch: &Sketch) -> (Function, usize) {
    let results = || sketch.statements.iter().map(|statement| statement.1);
    let idle = |(at, result)| Instruction::new(Kind::Upsilon, result, at);
    let mut function = Function {
        arguments: sketch.unknowns.iter().copied().chain(results()).collect(),
        instructions: results().enumerate().map(idle).collect(),
        ..Function::default()
    };
    let entries: Vec<_> =
        (0..sketch.blocks.len()).filter(|&block| sketch.blocks[block].is_entry).collect();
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
    for block in &sketch.blocks {
        let successors: Edges = block.successors.iter().map(|next| first + next).collect();
        add_block(block.statements.clone(), &successors);
    }
    (function, first)
}
