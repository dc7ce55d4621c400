//! Turns loads and stores of variables into SSA values.
//!
//! A phi is placed wherever two assignments can meet and the variable is still to be read: at the
//! iterated dominance frontier of its stores. A walk down the dominator tree then knows the latest
//! assignment at every load. The load stays behind as a pi, since its type may be the narrower.
//!
//! The graph has one edge to a handler, from its `Enter`, although the `try` may be left at any
//! point. So a variable that the `try` assigns and the handler needs is recorded by an upsilon on
//! entry and at each assignment, and the handler starts with a φᶜ of those upsilons.

use std::cell::LazyCell;
use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::function::{Function, Id, Instruction, Kind, Scratch, Value};
use super::lists::List;
use crate::ir::{Dominators, Edges, reversed};
use crate::lattice::Elem;

/// What is known of a variable on entering a block, and the frame's slot that it is.
pub type Held = (Elem, Option<NonZeroU32>);

/// `holds` takes a variable and a block. Gives the tree that it walked, unless there is just one
/// block.
pub fn promote(
    function: &mut Function,
    variables: usize,
    holds: impl Fn(usize, usize) -> Held,
) -> Option<Dominators> {
    let mut latest = Scratch::from_elem(None, variables);
    let mut renaming = Renaming {
        handlers: Vec::new(),
        joins: Vec::new(),
        incoming: Vec::new(),
        caught: FxHashMap::default(),
        latest: &mut latest,
        history: Vec::new(),
        function,
    };
    if let [_] = renaming.function.blocks[..] {
        renaming.block(0, &[]);
        return None;
    }
    let successors = renaming.function.successors();
    let predecessors = reversed(&successors);
    let dominators = Dominators::with_predecessors(&successors, &predecessors, 0);
    renaming.handlers = renaming.function.handlers(&successors);
    renaming.place_joins(&predecessors, &dominators, holds);
    let mut path = SmallVec::<[(usize, usize); 32]>::new();
    for &block in dominators.preorder() {
        while let Some(&(above, mark)) = path.last()
            && !dominators.dominates(above, block)
        {
            path.pop();
            renaming.rewind(mark);
        }
        path.push((block, renaming.history.len()));
        renaming.block(block, &successors[block]);
    }
    renaming.incoming.sort_by_key(|&(id, from, _)| (id.0, from));
    for own in renaming.incoming.chunk_by(|a, b| a.0 == b.0) {
        let (function, id) = (&mut *renaming.function, own[0].0);
        if matches!(function[id].kind, Kind::PhiC) {
            function[id].operands = function.values.add(own.iter().map(|it| it.2));
        } else {
            function.make_phi(id, own.iter().map(|&(_, from, value)| (from, value)));
        }
    }
    Some(dominators)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Access {
    variable: u32,
    block: u32,
    is_store: bool,
}

/// Each variable's stores, and the loads that no store in their block precedes; sorted, each once.
fn accesses(function: &Function, variables: usize) -> Scratch<Access> {
    let mut stored_in = Scratch::from_elem(u32::MAX, variables);
    let mut accesses = Scratch::new();
    function.code().for_each(|(block, id)| {
        let (Kind::Store(variable) | Kind::Load(variable)) = function[id].kind else { return };
        let (block, is_store) = (block as u32, matches!(function[id].kind, Kind::Store(_)));
        if stored_in[variable as usize] != block {
            accesses.push(Access { variable, block, is_store });
        }
        if is_store {
            stored_in[variable as usize] = block;
        }
    });
    accesses.sort_unstable();
    accesses.dedup();
    accesses
}

/// Marks the nodes that a path from `starts` reaches through nodes that are `open`, and lists them.
/// Marks of earlier walks need no clearing, so a walk costs only as much as it reaches.
fn walk(
    graph: &[Edges],
    starts: impl Iterator<Item = usize>,
    open: impl Fn(usize) -> bool,
    (marks, mark): (&mut [u32], u32),
) -> SmallVec<[usize; 32]> {
    let mut reached = SmallVec::<[usize; 32]>::new();
    let mut is_new = |&node: &usize| std::mem::replace(&mut marks[node], mark) != mark;
    reached.extend(starts.filter(&mut is_new));
    let mut next = 0;
    while let Some(&node) = reached.get(next) {
        reached.extend(graph[node].iter().copied().filter(|&to| open(to)).filter(&mut is_new));
        next += 1;
    }
    reached
}

struct Renaming<'a> {
    function: &'a mut Function,
    /// Of each block, unless there is just one.
    handlers: Vec<Edges>,
    /// The new phis and φᶜs with their blocks and variables, sorted.
    joins: Vec<(usize, usize, Id)>,
    /// The operands of the joins, each of a phi with the block that it comes from.
    incoming: Vec<(Id, u32, Value)>,
    /// The φᶜ of a handler and a variable.
    caught: FxHashMap<(usize, usize), Id>,
    latest: &'a mut [Option<Value>],
    /// What each change to `latest` replaced.
    history: Vec<(u32, Option<Value>)>,
}

impl Renaming<'_> {
    fn place_joins(
        &mut self,
        predecessors: &[Edges],
        dominators: &Dominators,
        holds: impl Fn(usize, usize) -> Held,
    ) {
        let frontiers = LazyCell::new(|| dominators.frontiers(predecessors));
        let mut live = Scratch::from_elem(u32::MAX, predecessors.len());
        let mut met = Scratch::from_slice(&live);
        for own in
            accesses(self.function, self.latest.len()).chunk_by(|a, b| a.variable == b.variable)
        {
            let (mark, variable) = (own[0].variable, own[0].variable as usize);
            let blocks = |stores| {
                own.iter().filter(move |it| it.is_store == stores).map(|it| it.block as usize)
            };
            let store_in = |block| Access { variable: mark, block: block as u32, is_store: true };
            let passes_on = |block| own.binary_search(&store_in(block)).is_err();
            // A variable that only the first block assigns has one value wherever it is read.
            if blocks(true).all(|block| block == 0)
                || walk(predecessors, blocks(false), passes_on, (&mut live, mark)).is_empty()
            {
                continue;
            }
            let mut join = |block: usize, kind| {
                let origin = self.function[self.function.block(block)[0]].origin();
                let (held, slot) = holds(variable, block);
                let id = self.function.add(Instruction::new(kind, held, origin), &[]);
                self.function[id].variable = slot;
                self.joins.push((block, variable, id));
                id
            };
            let mut assigned: SmallVec<[usize; 8]> = blocks(true).collect();
            for &handler in blocks(true).flat_map(|block| &self.handlers[block]) {
                if live[handler] == mark && !self.caught.contains_key(&(handler, variable)) {
                    self.caught.insert((handler, variable), join(handler, Kind::PhiC));
                    assigned.push(handler);
                }
            }
            let starts = assigned.iter().flat_map(|&block| &frontiers[block]).copied();
            for block in walk(&frontiers, starts, |_| true, (&mut met, mark)) {
                if live[block] == mark {
                    join(block, Kind::Phi(List::EMPTY));
                }
            }
        }
        self.joins.sort_by_key(|&(block, ..)| block);
    }

    /// Where a block's joins are in `joins`.
    fn joins_of(&self, block: usize) -> std::ops::Range<usize> {
        let first = |block| self.joins.partition_point(|&(of, ..)| of < block);
        first(block)..first(block + 1)
    }

    fn block(&mut self, block: usize, successors: &[usize]) {
        let mut code = self.function.ids.add([]);
        for join in self.joins_of(block) {
            let (_, variable, id) = self.joins[join];
            self.set(block, variable as u32, Some(Value::Result(id)));
            self.function.ids.push(&mut code, id);
        }
        for place in self.function.blocks[block].places() {
            let id = self.function.ids.items[place];
            match self.function[id].kind {
                Kind::Store(variable) => {
                    self.set(block, variable, self.function.operands(id).first().copied());
                    for nth in 0..self.handlers.get(block).map_or(0, Edges::len) {
                        self.record(self.handlers[block][nth], variable as usize, id, &mut code);
                    }
                    continue;
                }
                Kind::Load(variable) => match self.latest[variable as usize] {
                    Some(value) => {
                        self.function.forward(id, value);
                        self.set(block, variable, Some(Value::Result(id)));
                    }
                    None => self.function.replace(id, Kind::Undefined, &[]),
                },
                kind if let Some(handler) = kind.handler() => {
                    for join in self.joins_of(handler) {
                        self.record(handler, self.joins[join].1, id, &mut code);
                    }
                }
                _ => {}
            }
            self.function.ids.push(&mut code, id);
        }
        self.function.blocks[block] = code;
        for &next in successors {
            for &(_, variable, id) in &self.joins[self.joins_of(next)] {
                if let (Kind::Phi(_), Some(value)) = (self.function[id].kind, self.latest[variable])
                {
                    self.incoming.push((id, block as u32, value));
                }
            }
        }
    }

    /// Adds to `code` an upsilon for the variable's latest value, if the handler needs one.
    fn record(&mut self, handler: usize, variable: usize, cause: Id, code: &mut List<Id>) {
        let Some(&join) = self.caught.get(&(handler, variable)) else { return };
        let (result, origin) = (self.function[join].result, self.function[cause].origin());
        let upsilon = Instruction::new(Kind::Upsilon, result, origin);
        let upsilon = self.function.add(upsilon, self.latest[variable].as_slice());
        self.incoming.push((join, 0, Value::Result(upsilon)));
        self.function.ids.push(code, upsilon);
    }

    /// The walk never leaves the first block, so what that sets needs no undoing.
    fn set(&mut self, block: usize, variable: u32, value: Option<Value>) {
        let replaced = std::mem::replace(&mut self.latest[variable as usize], value);
        if block > 0 {
            self.history.push((variable, replaced));
        }
    }

    fn rewind(&mut self, mark: usize) {
        for (variable, value) in self.history.drain(mark..).rev() {
            self.latest[variable as usize] = value;
        }
    }
}
