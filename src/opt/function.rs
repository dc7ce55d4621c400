//! Code in SSA form: what every pass reads and writes.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use super::instruction::{Id, Instruction, Kind, OpId, Value, Values};
use super::lists::{List, Lists};
use crate::infer::{Analysis, Effects, FrameId};
use crate::ir::{Builtin, Edges, Op, Primitive, reachable};
use crate::lattice::{Elem, Elems};
use crate::listing::Decision;
use crate::types::{TypeName, Val};

/// A pass's working list, which for most functions needs no allocation.
pub type Scratch<T> = SmallVec<[T; 64]>;

/// Nothing jumps to the first block. Each block ends in its only jump. The order of the blocks
/// decides which jumps lead backwards, which Julia's costs take for loops.
#[derive(Clone, Default, Debug)]
pub struct Function {
    pub arguments: Vec<Elem>,
    /// Only those that a block lists are part of the code.
    pub instructions: Vec<Instruction>,
    pub blocks: Vec<List<Id>>,
    pub ids: Lists<Id>,
    pub values: Lists<Value>,
    pub edges: Lists<u32>,
    pub targets: Lists<FrameId>,
    pub ops: Vec<Rc<Op>>,
    /// What the inliner made of the frame's own calls.
    pub resolutions: Vec<Resolution>,
}

/// What became of one case of a call.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Resolution {
    pub origin: usize,
    pub callee: Option<FrameId>,
    /// `None` when the callee's own verdict settled it.
    pub overruled: Option<Decision>,
}

impl Function {
    /// Empties it, and keeps the room that its lists have.
    pub fn clear(&mut self) {
        self.arguments.clear();
        self.instructions.clear();
        self.blocks.clear();
        self.ids.items.clear();
        self.values.items.clear();
        self.edges.items.clear();
        self.targets.items.clear();
        self.ops.clear();
        self.resolutions.clear();
    }

    /// Adds an instruction, which the caller must list in a block.
    #[inline]
    pub fn add(&mut self, instruction: Instruction, operands: &[Value]) -> Id {
        let operands = self.values.add(operands.iter().copied());
        self.instructions.push(Instruction { operands, ..instruction });
        Id(self.instructions.len() as u32 - 1)
    }

    /// Adds an instruction at the end of the last block.
    #[inline]
    pub fn append(&mut self, instruction: Instruction, operands: &[Value]) -> Id {
        let id = self.add(instruction, operands);
        self.place(id);
        id
    }

    /// Lists an instruction at the end of the last block.
    #[inline]
    pub fn place(&mut self, id: Id) {
        self.ids.push(self.blocks.last_mut().expect("a block has been started"), id);
    }

    pub fn start_block(&mut self) -> u32 {
        self.blocks.push(self.ids.add([]));
        self.blocks.len() as u32 - 1
    }

    pub fn set_block(&mut self, block: usize, ids: impl IntoIterator<Item = Id>) {
        self.blocks[block] = self.ids.add(ids);
    }

    /// Takes the other instructions out of their blocks.
    pub fn retain(&mut self, is_kept: impl Fn(Id) -> bool) {
        self.blocks.iter_mut().for_each(|block| self.ids.retain(block, &is_kept));
    }

    pub fn lowered(&mut self, op: Op) -> Kind {
        self.ops.push(Rc::new(op));
        Kind::Lowered(OpId(self.ops.len() as u32 - 1))
    }

    /// Makes an instruction do something else that has no effects, for the same result.
    #[inline]
    pub fn replace(&mut self, id: Id, kind: Kind, operands: &[Value]) {
        let operands = self.values.add(operands.iter().copied());
        let old = &mut self[id];
        *old =
            Instruction { kind, operands, effects: Effects::TOTAL, targets: List::EMPTY, ..*old };
    }

    /// Makes an instruction yield `value` and do nothing else. `simplify` then points its users at
    /// the value.
    pub fn forward(&mut self, id: Id, value: Value) {
        self.replace(id, Kind::Pi, &[value]);
    }

    /// Makes an instruction the phi of these values, each with the block that it comes from.
    pub fn make_phi(&mut self, id: Id, incoming: impl Iterator<Item = (u32, Value)> + Clone) {
        self[id].kind = Kind::Phi(self.edges.add(incoming.clone().map(|(from, _)| from)));
        self[id].operands = self.values.add(incoming.map(|(_, value)| value));
    }

    /// What a phi takes from each block; nothing for any other instruction.
    pub fn incoming(&self, id: Id) -> impl Iterator<Item = (u32, Value)> {
        let edges = if let Kind::Phi(edges) = self[id].kind { edges } else { List::EMPTY };
        self.edges[edges].iter().copied().zip(self.operands(id).iter().copied())
    }

    /// Notes that a slot holds a value, unless another held it first.
    pub fn name(&mut self, value: Value, slot: Option<NonZeroU32>) {
        if let Value::Result(id) = value {
            self[id].variable = self[id].variable.or(slot);
        }
    }

    pub fn operands(&self, id: Id) -> &[Value] {
        &self.values[self[id].operands]
    }

    /// The instructions among an instruction's operands.
    pub fn used(&self, id: Id) -> impl Iterator<Item = Id> {
        self.operands(id).iter().filter_map(|operand| operand.id())
    }

    pub fn block(&self, block: usize) -> &[Id] {
        &self.ids[self.blocks[block]]
    }

    /// Every instruction of the code in order, with its block.
    pub fn code(&self) -> impl Iterator<Item = (usize, Id)> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(block, &ids)| self.ids[ids].iter().map(move |&id| (block, id)))
    }

    /// For each instruction, its place in the code.
    pub fn positions(&self) -> Vec<u32> {
        let mut positions = vec![0; self.instructions.len()];
        for ((_, id), position) in self.code().zip(0..) {
            positions[id.index()] = position;
        }
        positions
    }

    /// Calls `visit` on each instruction in order. It must not change the blocks' lists.
    pub fn visit(&mut self, mut visit: impl FnMut(&mut Self, usize, Id)) {
        for block in 0..self.blocks.len() {
            for place in self.blocks[block].places() {
                visit(self, block, self.ids.items[place]);
            }
        }
    }

    /// As `visit`, for the joins that a block starts with.
    pub fn visit_joins(&mut self, block: List<Id>, mut visit: impl FnMut(&mut Self, Id)) {
        for place in block.places() {
            let id = self.ids.items[place];
            if !self[id].kind.is_join() {
                break;
            }
            visit(self, id);
        }
    }

    pub fn exit(&self, block: usize) -> Id {
        *self.block(block).last().expect("a block ends in a jump")
    }

    /// The blocks that can run after one, each once.
    pub fn next(&self, block: usize) -> impl Iterator<Item = usize> {
        let arms = self[self.exit(block)].kind.successors().unwrap_or_default();
        let arms = if matches!(arms, [yes, no] if yes == no) { &arms[..1] } else { arms };
        arms.iter().map(|&arm| arm as usize)
    }

    pub fn successors(&self) -> Vec<Edges> {
        let mut successors = vec![Edges::new(); self.blocks.len()];
        for (block, edges) in successors.iter_mut().enumerate() {
            self.next(block).for_each(|next| edges.push(next));
        }
        successors
    }

    /// For each block, the handlers that catch what it throws, or what an inner handler does.
    pub fn handlers(&self, successors: &[Edges]) -> Vec<Edges> {
        let mut handlers = vec![Edges::new(); self.blocks.len()];
        for block in 0..self.blocks.len() {
            let enter = self.exit(block);
            let Some(handler) = self[enter].kind.handler() else { continue };
            let leaves = |block| {
                let exit = self.exit(block);
                matches!(self[exit].kind, Kind::Leave(_)) && self.used(exit).any(|it| it == enter)
            };
            let covered = reachable(successors, &successors[block][..1], leaves);
            covered.for_each(|covered| handlers[covered].push(handler));
        }
        handlers
    }

    /// The successors, with an edge from each block in a `try` to its handler.
    pub fn flow(&self) -> Vec<Edges> {
        let mut flow = self.successors();
        let handlers = self.handlers(&flow);
        flow.iter_mut().zip(handlers).for_each(|(next, handlers)| next.extend(handlers));
        flow
    }

    /// Lists new instructions, each just before the one that it is kept under.
    pub fn insert_before(&mut self, mut added: FxHashMap<Id, Vec<Id>>) {
        let mut pending = Vec::new();
        for block in &mut self.blocks {
            // What stands before an instruction can have more standing before it.
            pending.extend(self.ids[*block].iter().rev());
            *block = self.ids.add([]);
            while let Some(id) = pending.pop() {
                match added.remove(&id) {
                    Some(added) => pending.extend([id].into_iter().chain(added.into_iter().rev())),
                    None => self.ids.push(block, id),
                }
            }
        }
    }

    /// Renames the blocks that these instructions jump to, and those that their phis come from.
    pub fn rename_blocks(
        &mut self,
        ids: List<Id>,
        to: impl Fn(u32) -> u32,
        from: impl Fn(u32) -> u32,
    ) {
        self.visit_joins(ids, |function, id| {
            if let Kind::Phi(edges) = function[id].kind {
                function.edges[edges].iter_mut().for_each(|edge| *edge = from(*edge));
            }
        });
        if let Some(&exit) = self.ids[ids].last() {
            self[exit].kind.redirect(to);
        }
    }

    /// Gives each block's new number to all that name it.
    pub fn rename_all_blocks(&mut self, renamed: &[u32]) {
        let rename = |old: u32| renamed[old as usize];
        (0..self.blocks.len()).for_each(|at| self.rename_blocks(self.blocks[at], rename, rename));
    }

    /// Keeps these blocks only, in this order. They must jump to no others.
    pub fn keep_blocks(&mut self, order: &[usize]) {
        if order.iter().copied().eq(0..self.blocks.len()) {
            return;
        }
        let count = self.blocks.len();
        let mut renamed = Scratch::from_elem(u32::MAX, count);
        for (&old, new) in order.iter().zip(0..) {
            renamed[old] = new;
            self.blocks.push(self.blocks[old]);
        }
        self.blocks.drain(..count);
        self.rename_all_blocks(&renamed);
    }

    /// The code alone, numbered in order, in lists of just its size.
    pub fn renumbered(&self) -> Self {
        let mut renamed = Scratch::from_elem(Id(u32::MAX), self.instructions.len());
        let renamed = renamed.as_mut_slice();
        let (mut count, mut operands) = (0, 0);
        self.code().for_each(|(_, id)| {
            renamed[id.index()] = Id(count);
            (count, operands) = (count + 1, operands + self[id].operands.len());
        });
        let mut new = Self {
            arguments: self.arguments.clone(),
            instructions: Vec::with_capacity(count as usize),
            blocks: Vec::with_capacity(self.blocks.len()),
            ids: Lists::with_capacity(count as usize),
            values: Lists::with_capacity(operands),
            resolutions: self.resolutions.clone(),
            ..Self::default()
        };
        let rename =
            |&value: &Value| value.id().map_or(value, |id| Value::Result(renamed[id.index()]));
        for &block in &self.blocks {
            new.blocks.push(new.ids.add(self.ids[block].iter().map(|id| renamed[id.index()])));
            for &id in &self.ids[block] {
                let mut copy = self[id];
                copy.operands = new.values.add(self.values[copy.operands].iter().map(rename));
                copy.targets = match copy.targets.len() {
                    0 => List::EMPTY,
                    _ => new.targets.add(self.targets[copy.targets].iter().copied()),
                };
                match &mut copy.kind {
                    Kind::Phi(edges) => *edges = new.edges.add(self.edges[*edges].iter().copied()),
                    Kind::Lowered(op) => {
                        new.ops.push(self.ops[op.0 as usize].clone());
                        op.0 = new.ops.len() as u32 - 1;
                    }
                    _ => {}
                }
                new.instructions.push(copy);
            }
        }
        new
    }

    #[inline]
    pub fn elem(&self, analysis: &Analysis, value: Value) -> Elem {
        match value {
            Value::Result(id) => self[id].result,
            Value::Argument(index) => self.arguments[index as usize],
            Value::Constant(val) => analysis.lattice.literal(val),
            Value::Named(named) => analysis.lattice.literal(analysis.world.binding(named).val),
        }
    }

    pub fn elems(&self, analysis: &Analysis, values: &[Value]) -> Elems {
        let mut elems = Elems::new();
        values.iter().for_each(|&value| elems.push(self.elem(analysis, value)));
        elems
    }

    /// The one object that a value can be.
    pub fn known(&self, analysis: &Analysis, value: Value) -> Option<Val> {
        match value {
            Value::Constant(val) => Some(val),
            _ => analysis.lattice.only_value(self.elem(analysis, value)),
        }
    }

    /// A builtin or an intrinsic, with the result and effects that these operands give it.
    pub fn primitive(
        &self,
        analysis: &Analysis,
        primitive: Primitive,
        operands: &[Value],
        origin: usize,
    ) -> Instruction {
        let outcome = analysis.primitive_call(primitive, &self.elems(analysis, operands));
        let result = analysis.lattice.plain(outcome.result);
        Instruction::new(Kind::Primitive(primitive), result, origin).with_effects(outcome.effects)
    }

    /// The length of a value that is surely a tuple of one length.
    pub fn tuple_length(&self, analysis: &Analysis, value: Value) -> Option<usize> {
        let ty = self.elem(analysis, value).ty();
        analysis.world.types.params_of(ty, TypeName::TUPLE)?;
        analysis.world.types.field_count(ty)
    }

    /// Adds a read of a field that a tuple surely has, which the caller must list in a block.
    pub fn add_tuple_field(
        &mut self,
        analysis: &Analysis,
        tuple: Value,
        index: usize,
        origin: usize,
    ) -> Id {
        let operands = [tuple, Value::Constant(analysis.world.types.int(index as i64 + 1))];
        let read = Primitive::Builtin(Builtin::GetField);
        self.add(self.primitive(analysis, read, &operands, origin), &operands)
    }

    /// The value itself, without what pis have learnt about it.
    pub fn source(&self, mut value: Value) -> Value {
        while let Value::Result(id) = value
            && matches!(self[id].kind, Kind::Pi)
        {
            value = self.operands(id)[0];
        }
        value
    }
}

impl Index<Id> for Function {
    type Output = Instruction;

    fn index(&self, id: Id) -> &Instruction {
        &self.instructions[id.index()]
    }
}

impl IndexMut<Id> for Function {
    fn index_mut(&mut self, id: Id) -> &mut Instruction {
        &mut self.instructions[id.index()]
    }
}

impl Index<OpId> for Function {
    type Output = Op;

    fn index(&self, op: OpId) -> &Op {
        &self.ops[op.0 as usize]
    }
}
