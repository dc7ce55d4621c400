//! Predicts the heap allocations that Julia's code generator emits for optimized code, and that
//! LLVM then leaves in place.
//!
//! An instruction allocates if it makes a heap object, calls the runtime, or needs a box for a value
//! that lives in registers. LLVM removes an object or a box that never escapes. Where either rule is
//! in doubt the allocation is kept, so code with no event here allocates nothing itself.

mod escape;
mod layout;
mod rules;

use super::cache::Optimizations;
use super::callees::Callees;
pub use super::foreign::{Runtime, runtime};
use super::function::{Function, Id, Kind, Value};
use super::listing::inlined_through;
use crate::infer::{Analysis, FrameId};
use crate::ir::{Edges, reachable, reversed};
use crate::types::Ty;
use crate::world::Match;
pub use escape::Escape;

/// A statement of the frame, then one of each callee that inlining brought the instruction through.
pub type Origin = (usize, Vec<(FrameId, usize)>);

/// Something that an instruction does which may take memory from the heap.
pub struct Event {
    pub origin: Origin,
    /// Whether every way on from it ends in a throw.
    pub is_on_error_path: bool,
    pub what: Work,
}

pub enum Work {
    /// It makes an object that escapes, by way of these statements.
    Object { ty: Ty, escape: Vec<(Origin, Escape)>, is_certain: bool },
    /// The runtime makes or grows an object.
    Runtime { ty: Ty, is_certain: bool },
    /// It puts a value of this type into a box of its own.
    Box { ty: Ty, sink: Sink, is_certain: bool },
    /// It calls this method, as compiled for this signature.
    Invoke { instance: Match, exact: Option<FrameId> },
    /// It calls a method that is chosen at run time.
    Dispatch { result: Ty },
    /// It calls C code, or a builtin, of which nothing is known.
    Opaque { result: Ty },
}

/// What needs a box.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Sink {
    DynamicCall,
    /// An argument of a method that is compiled for a wider type, or of the runtime.
    Argument,
    /// A field of this type of object.
    Field(Ty),
    /// An element of a container with this element type.
    Element(Ty),
    Global,
    /// A variable of this type.
    Variable(Ty),
    /// The result of a method that returns this type.
    Result(Ty),
    /// A field that is read by a position or a name which is known only at run time.
    Read,
}

/// The events of a frame's optimized code, in order.
pub fn events(analysis: &Analysis, optimizations: &Optimizations, id: FrameId) -> Vec<Event> {
    let code = optimizations.code(analysis, id);
    let edges = edges(&code);
    let mut is_live = vec![false; edges.len()];
    reachable(&edges, &[0], |_| false).for_each(|block| is_live[block] = true);
    let is_normal = normal_blocks(&code, &edges);
    let origin = |id: Id| (code[id].origin(), inlined_through(analysis, optimizations, &code[id]));
    let frame = analysis.frame(id);
    let rules = rules::Rules::new(analysis, frame, &code, &is_live, &origin);
    let mut events = Vec::new();
    for (block, id) in code.code().filter(|&(block, _)| is_live[block]) {
        rules.apply(id, &mut |what| {
            events.push(Event { origin: origin(id), is_on_error_path: !is_normal[block], what });
        });
    }
    events
}

/// The successors, without the bounds checks that `@inbounds` has turned off.
fn edges(code: &Function) -> Vec<Edges> {
    let mut edges = code.successors();
    for (block, next) in edges.iter_mut().enumerate() {
        let exit = code.exit(block);
        if let (Kind::Branch([_, no]), &[Value::Result(test)]) =
            (code[exit].kind, code.operands(exit))
            && matches!(code[test].kind, Kind::BoundsCheck(Some(false)))
        {
            *next = Edges::from_elem(no as usize, 1);
        }
    }
    edges
}

/// The blocks that can lead to a return. Code that never returns does its real work in a loop.
fn normal_blocks(code: &Function, edges: &[Edges]) -> Vec<bool> {
    let blocks = 0..edges.len();
    let mut ends: Vec<_> =
        blocks.clone().filter(|&it| matches!(code[code.exit(it)].kind, Kind::Return)).collect();
    if ends.is_empty() {
        ends.extend(blocks.filter(|&it| edges[it].iter().any(|&next| next <= it)));
    }
    let mut is_normal = vec![false; edges.len()];
    reachable(&reversed(edges), &ends, |_| false).for_each(|block| is_normal[block] = true);
    is_normal
}
