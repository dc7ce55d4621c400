//! The loops of a function, each entered through one block.

use super::function::{Function, Id, Instruction, Kind, Value};
use crate::ir::{Dominators, reachable, reversed};

pub struct Loop {
    pub header: usize,
    /// In the order of the code. Includes those that go round only by throwing to a handler.
    pub blocks: Vec<usize>,
}

/// Inner loops come before outer ones. One that starts at a handler has no place before it for
/// code, and is left out.
pub fn loops(function: &Function) -> Vec<Loop> {
    let flow = function.flow();
    let (predecessors, dominators) = (reversed(&flow), Dominators::new(&flow, 0));
    let guards = function.guards(&function.successors());
    let around = |header: usize| {
        let ways_in = predecessors[header].iter().copied();
        let latches: Vec<_> = ways_in.filter(|&from| dominators.dominates(header, from)).collect();
        if latches.is_empty() || guards.iter().any(|guard| guard.handler == header) {
            return None;
        }
        let is_inside = reachable(&predecessors, &latches, |block| block == header);
        Some(Loop { header, blocks: (0..flow.len()).filter(|&block| is_inside[block]).collect() })
    };
    let mut loops: Vec<_> = (0..flow.len()).filter_map(around).collect();
    loops.sort_by_key(|one| one.blocks.len());
    loops
}

impl Loop {
    pub fn code(&self, function: &Function) -> impl Iterator<Item = Id> {
        self.blocks.iter().flat_map(|&block| function.block(block)).copied()
    }

    /// The block that runs just before the loop and leads nowhere else. Adding one renumbers the
    /// blocks, after which the loops must be found again.
    pub fn entry(&self, function: &mut Function) -> usize {
        let header = self.header;
        let mut outside = reversed(&function.successors()).swap_remove(header);
        outside.retain(|from| !self.blocks.contains(from));
        if let [only] = outside[..]
            && matches!(function[function.exit(only)].kind, Kind::Goto(_))
        {
            return only;
        }
        let entry = function.start_block();
        for &from in &outside {
            let exit = function.exit(from);
            function[exit].kind.redirect(|to| if to as usize == header { entry } else { to });
        }
        function.visit_joins(function.blocks[header], |function, id| {
            reroute(function, id, &outside, entry)
        });
        let Instruction { origin, result, .. } = function[function.exit(outside[0])];
        function.append(Instruction::new(Kind::Goto(header as u32), result, origin as usize), &[]);
        let entry = entry as usize;
        let order: Vec<_> = (0..header).chain([entry]).chain(header..entry).collect();
        function.keep_blocks(&order);
        header
    }
}

/// Makes a phi take from `entry`, the last block, what it took from the blocks `outside`.
fn reroute(function: &mut Function, id: Id, outside: &[usize], entry: u32) {
    let (outer, inner): (Vec<_>, Vec<_>) =
        function.arrivals(id).partition(|&(from, _)| outside.contains(&(from as usize)));
    let arriving = match outer[..] {
        [] => return,
        [(_, only)] if outside.len() == 1 => only,
        _ => {
            let (result, origin) = (function[id].result, function[id].origin());
            let phi = function.append(Instruction::new(Kind::Undefined, result, origin), &[]);
            function.make_phi(phi, outer.into_iter());
            Value::Result(phi)
        }
    };
    function.make_phi(id, [(entry, arriving)].into_iter().chain(inner));
}
