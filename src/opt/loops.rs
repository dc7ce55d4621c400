//! The loops of a function, each entered through one block.

use super::function::{Function, Id, Instruction, Kind, Value};
use crate::ir::{Dominators, reachable, reversed};

pub struct Loop {
    pub header: usize,
    /// In the order of the code. Includes those that go round only by throwing to a handler.
    pub blocks: Vec<usize>,
    /// The blocks outside it that lead to the header.
    ways_in: Vec<usize>,
}

/// The loops whose headers are `wanted`, and that hold no other such: no two share a block. One
/// that starts at a handler has no place before it for code, and is left out.
pub fn innermost_loops(function: &Function, wanted: impl Fn(usize) -> bool) -> Vec<Loop> {
    let flow = function.flow();
    let (predecessors, dominators) = (reversed(&flow), Dominators::new(&flow, 0));
    let mut holds_loop = vec![false; flow.len()];
    let mut loops = Vec::new();
    for &header in dominators.preorder().iter().rev() {
        let (latches, ways_in): (Vec<_>, Vec<_>) =
            predecessors[header].iter().partition(|&&from| dominators.dominates(header, from));
        let is_handler =
            |&from: &usize| function[function.exit(from)].kind.handler() == Some(header);
        if latches.is_empty() || ways_in.iter().any(is_handler) || !wanted(header) {
            continue;
        }
        let inside = reachable(&predecessors, &latches, |block| block == header);
        let blocks = inside.map(|block| (!holds_loop[block]).then_some(block));
        if let Some(mut blocks) = blocks.collect::<Option<Vec<_>>>() {
            blocks.sort_unstable();
            loops.push(Loop { header, blocks, ways_in });
        }
        holds_loop[header] = true;
    }
    loops
}

/// Every loop that `innermost_loops` can find, within so many levels. Inner ones come first.
pub fn all_loops(function: &Function, levels: usize) -> Vec<Loop> {
    let (mut loops, mut done) = (Vec::new(), vec![false; function.blocks.len()]);
    for _ in 0..levels {
        let found = innermost_loops(function, |header| !done[header]);
        if found.is_empty() {
            break;
        }
        found.iter().for_each(|cycle| done[cycle.header] = true);
        loops.extend(found);
    }
    loops
}

/// Lists instructions in a block that runs just before their loop, and leads nowhere else. This
/// may renumber the blocks.
pub fn put_before_loops<'a>(
    function: &mut Function,
    moves: impl IntoIterator<Item = (&'a Loop, Vec<Id>)>,
) {
    let mut places: Vec<_> = (0..function.blocks.len()).map(|block| (block, true, block)).collect();
    for (cycle, ids) in moves {
        let entry = cycle.entry(function);
        if entry == places.len() {
            places.push((cycle.header, false, entry));
        }
        let (exit, before) = function.block(entry).split_last().expect("a block ends in a jump");
        function.set_block(entry, [before, &ids, &[*exit]].concat());
    }
    places.sort_unstable();
    function.keep_blocks(&places.into_iter().map(|(.., block)| block).collect::<Vec<_>>());
}

impl Loop {
    /// The whole of a function, as the body of a loop that calls it. No code can be put before it.
    pub fn around(function: &Function) -> Self {
        Self { header: 0, blocks: (0..function.blocks.len()).collect(), ways_in: Vec::new() }
    }

    pub fn code(&self, function: &Function) -> impl Iterator<Item = Id> {
        self.blocks.iter().flat_map(|&block| function.block(block)).copied()
    }

    /// The only way in, if that is a plain jump; or else a new last block, which becomes that.
    fn entry(&self, function: &mut Function) -> usize {
        let (header, outside) = (self.header, &self.ways_in);
        if let [only] = outside[..]
            && matches!(function[function.exit(only)].kind, Kind::Goto(_))
        {
            return only;
        }
        let entry = function.start_block();
        for &from in outside {
            let exit = function.exit(from);
            function[exit].kind.redirect(|to| if to as usize == header { entry } else { to });
        }
        function.visit_joins(function.blocks[header], |function, id| {
            reroute(function, id, outside, entry)
        });
        let Instruction { origin, result, .. } = function[function.exit(outside[0])];
        function.append(Instruction::new(Kind::Goto(header as u32), result, origin as usize), &[]);
        entry as usize
    }
}

/// Makes a phi take from `entry`, the last block, what it took from the blocks `outside`.
fn reroute(function: &mut Function, id: Id, outside: &[usize], entry: u32) {
    let (outer, inner): (Vec<_>, Vec<_>) =
        function.incoming(id).partition(|&(from, _)| outside.contains(&(from as usize)));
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
