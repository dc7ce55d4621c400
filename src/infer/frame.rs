//! What inference found out about one method for one set of arguments.

use std::rc::Rc;

use super::Effects;
use super::record::Record;
use crate::ir::{Code, Primitive, Slot};
use crate::lattice::Elem;
use crate::types::Ty;
use crate::world::{Folded, Match, Method, MethodId};

/// Names a frame of one `Analysis`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FrameId(pub(super) u32);

impl FrameId {
    /// Frames are numbered from zero, as they start.
    pub fn number(self) -> u32 {
        self.0
    }
}

/// What a frame is cached under.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct FrameKey {
    pub method: MethodId,
    pub signature: Ty,
    /// Present when they say more than the signature.
    pub arguments: Option<Rc<[Elem]>>,
    pub sketch_level: u8,
}

impl FrameKey {
    pub fn plain(instance: &Match) -> Self {
        Self {
            method: instance.method,
            signature: instance.signature,
            arguments: None,
            sketch_level: 0,
        }
    }
}

#[derive(Debug)]
pub struct Frame {
    pub instance: Match,
    pub method: Rc<Method>,
    pub code: Rc<Code>,
    /// One for each argument slot, so a vararg is one tuple.
    pub arguments: Rc<[Elem]>,
    pub static_params: Vec<Elem>,
    /// Whether the arguments say more than the signature, as after constant propagation.
    pub is_specialized: bool,
    /// Whether a cut-off in a recursion further out limited the result or any statement. Julia
    /// neither caches nor inlines such a frame.
    pub is_provisional: bool,
    /// Counts up as frames finish. The members of a cycle share a number.
    pub finish_order: u32,
    pub result: Elem,
    pub exception: Ty,
    /// As inferred: `Optimizer::refined_effects` may prove more.
    pub effects: Effects,
    /// Whether `@inbounds` at a call may change what it does. Only Julia 1.10 keeps track.
    pub(super) sees_inbounds: bool,
    pub statements: Record,
    /// What each block's live slots hold on entering it, in the order of `Flow::live`.
    pub(super) entries: Box<[Elem]>,
}

impl Frame {
    /// A statement's line, or the method's if it has none.
    pub fn line(&self, at: usize) -> u32 {
        let line = self.code.body.statements[at].line;
        if line == 0 { self.method.line } else { line }
    }

    /// What a slot holds on entering a block that is reached; `None` if nothing reads it from there.
    pub fn on_entry(&self, block: usize, slot: Slot) -> Option<Elem> {
        let live = &self.code.flow().live;
        let position = live.slots(block).binary_search_by_key(&slot.0, |it| it.0).ok()?;
        Some(self.entries[live.range(block)][position])
    }
}

/// How a call was resolved.
#[derive(Clone, Debug)]
pub enum Call {
    Primitive(Primitive),
    /// By dispatch on the arguments.
    Methods(Dispatch),
    /// `invoke(f, types, arguments...)`: one target, which takes `f` and the arguments.
    Invoke(Dispatch),
    /// `_apply_iterate(iterate, f, collections...)`: one for each way to split the collections' unions.
    Splat(Box<[Splat]>),
    /// A question about the program, such as `return_type`, that inference answered. When the
    /// result is a constant, the call can be replaced by it.
    Answered,
    /// A builtin or constructor that arranges for another call, as `modifyfield!`, `finalizer` and
    /// opaque closures do. The inner call can be explored but not inlined.
    Indirect(Box<Call>),
    /// The callee is not known; a remark says why.
    Dynamic,
}

#[derive(Clone, Debug)]
pub struct Dispatch {
    /// For each arm of a union split in turn, its matches, most specific first.
    pub targets: Box<[Target]>,
    /// Whether every possible argument reaches a method.
    pub covered: bool,
    pub ambiguous: bool,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub matched: Match,
    /// The callee as inferred from types alone. Its signature is wider than the match's when
    /// recursion was limited. `None` when it was not inferred.
    pub frame: Option<FrameId>,
    /// The callee as inferred again with what else is known of the arguments.
    pub specialized: Option<FrameId>,
    /// The outcome of running the call at compile time.
    pub folded: Option<Folded>,
    pub result: Elem,
    pub effects: Effects,
}

#[derive(Clone, Debug)]
pub struct Splat {
    /// One for each collection.
    pub spreads: Vec<Spread>,
    /// The call of `f` on the items.
    pub call: Call,
}

#[derive(Clone, Debug)]
pub struct Spread {
    /// The items that are surely there.
    pub items: Vec<Elem>,
    /// The type of any number of further items.
    pub rest: Option<Ty>,
    /// The calls of `iterate` that yield the items and then `nothing`, each with its result. Empty
    /// for a tuple or another collection that is read directly.
    pub iteration: Vec<(Call, Elem)>,
}
