//! Abstract interpretation across calls. Never knows about the screen.
//!
//! Every statement's element contains each value that it can have at run time: the rules for single
//! operations keep that true, and a frame runs until no variable rises. Where precision is a
//! choice, the choice is Julia's, because the job is to predict Julia.

mod annotate;
mod arguments;
mod blocks;
mod call;
mod callees;
mod constprop;
mod dispatch;
mod effects;
mod entry;
mod error_paths;
mod frame;
mod inbounds;
mod indirect;
mod interpreter;
mod outcome;
mod predicate;
mod record;
mod recursion;
mod reflection;
mod reinterpreted;
mod remark;
mod rules;
mod sketch;
mod splat;
mod spread;
mod stack;
mod statement;
#[cfg(test)]
mod tests;
mod variables;
mod worklist;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use elsa::FrozenVec;
use rustc_hash::FxHashMap;

pub use callees::{Callee, Passing};
pub use effects::{Claim, Effects};
pub use frame::{Call, Dispatch, Frame, FrameId, Splat, Spread, Target};
pub use outcome::Outcome;
pub use record::Inferred;
pub use remark::Remark;

use crate::ir::Primitive;
use crate::lattice::{Elem, Lattice, Layers};
use crate::types::Ty;
use crate::world::{MethodId, World};
use frame::FrameKey;
use remark::Remarks;
use rules::Rules;

/// The stack that a thread needs to run inference to its depth budget.
pub const STACK_BYTES: usize = 512 << 20;

/// What inference asks of the optimizer, only ever about finished frames.
pub trait Optimizer {
    fn is_inlineable(&self, analysis: &Analysis, frame: FrameId) -> bool;
    /// The frame's effects, with whatever more its optimized code proves.
    fn refined_effects(&self, analysis: &Analysis, frame: FrameId) -> Effects;
    /// A new optimizer, for another analysis.
    fn another(&self) -> Box<dyn Optimizer>;
}

/// Lets another thread watch an analysis and stop it.
#[derive(Default, Debug)]
pub struct Monitor {
    pub frames_inferred: AtomicUsize,
    /// While many roots are worked through: how many there are, and how many are inferred.
    pub roots: AtomicUsize,
    pub roots_done: AtomicUsize,
    /// Once set, the analysis winds up quickly and must be thrown away.
    pub cancelled: AtomicBool,
    /// One for each statement of a finished frame, in any analysis, and more for later work on it.
    pub steps: AtomicUsize,
    /// Unless it is 0, more steps than this wind an analysis up as a cancellation does.
    pub most_steps: AtomicUsize,
}

impl Monitor {
    pub fn is_out_of_steps(&self) -> bool {
        let most = self.most_steps.load(Ordering::Relaxed);
        most != 0 && self.steps.load(Ordering::Relaxed) > most
    }
}

/// Counted in steps, never in time, so that results repeat.
#[derive(Clone, Copy)]
struct Budget {
    /// Statements evaluated in one analysis. Past it, no further callee is entered.
    statements: u64,
    /// Frames in progress at once.
    depth: usize,
    /// How often one block's variables, or one frame's result, may rise before they go to `Any`.
    rises: u32,
}

const BUDGET: Budget = Budget { statements: 5_000_000, depth: 5_000, rises: 100 };

/// The frames inferred under one set of layers. As in Julia, what is cached can sway where
/// recursion is cut, so results repeat only if each root call has an analysis of its own, or if
/// the roots that share one come in a fixed order.
pub struct Analysis {
    pub world: Rc<World>,
    pub lattice: Lattice,
    /// Whether generic methods get only a sketch of the libraries that they call.
    sketches: bool,
    monitor: Arc<Monitor>,
    budget: Budget,
    frames: FrozenVec<Box<OnceCell<Frame>>>,
    /// The frames that any caller may use, finished or not.
    shared: RefCell<FxHashMap<FrameKey, FrameId>>,
    statements_evaluated: Cell<u64>,
    cycles_finished: Cell<u32>,
    /// An analysis under Julia's layers, for code that asks what Julia would infer.
    as_julia: OnceCell<Box<(Analysis, Box<dyn Optimizer>)>>,
}

impl Analysis {
    pub fn new(world: Rc<World>, layers: Layers, monitor: Arc<Monitor>) -> Self {
        Self {
            lattice: Lattice::new(world.types.clone(), layers),
            world,
            monitor,
            sketches: false,
            budget: BUDGET,
            frames: FrozenVec::new(),
            shared: RefCell::default(),
            statements_evaluated: Cell::new(0),
            cycles_finished: Cell::new(0),
            as_julia: OnceCell::new(),
        }
    }

    /// For roots that are methods on their declared types.
    pub fn sketching(self) -> Self {
        Self { sketches: true, ..self }
    }

    pub fn frame(&self, id: FrameId) -> &Frame {
        self.frames[id.0 as usize].get().expect("only finished frames are asked for")
    }

    #[cfg(feature = "benchmarks")]
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().filter_map(OnceCell::get)
    }

    /// Whether the frame is done. Only while inference runs can a finished frame name one that is not.
    pub fn is_finished(&self, id: FrameId) -> bool {
        self.frames[id.0 as usize].get().is_some()
    }

    /// The finished frame of a method for just these argument types, if it has been inferred.
    pub fn frame_for(&self, method: MethodId, signature: Ty) -> Option<FrameId> {
        let key = FrameKey { method, signature, arguments: None, sketch_level: 0 };
        self.shared.borrow().get(&key).copied().filter(|&id| self.is_finished(id))
    }

    /// A builtin or intrinsic on these arguments, the function itself left out.
    pub fn primitive_call(&self, primitive: Primitive, arguments: &[Elem]) -> Outcome {
        self.ask_rules(|rules| rules.call(primitive, arguments, None))
    }

    /// `new(operands...)`: the type, then the fields.
    pub fn construction(&self, operands: &[Elem]) -> Outcome {
        self.ask_rules(|rules| rules.construct(operands[0], &operands[1..]))
    }

    /// Whether an optional operand of a load or a store surely asks for no atomic ordering.
    pub fn is_plain_option(&self, option: Elem) -> bool {
        self.ask_rules(|rules| rules.is_plain_option(option))
    }

    /// A frame's effects, given `joint`, those of all its statements together. Conditions are
    /// discharged where the frame as a whole meets them, and the method's own promises applied.
    pub fn settled_effects(&self, frame: &Frame, joint: Effects) -> Effects {
        let types = &self.world.types;
        let mut effects =
            Effects { effect_free: joint.effect_free.given(Claim::GLOBALLY), ..joint };
        // How a call fails is no part of being consistent.
        if frame.result.is_bottom() && !frame.sees_inbounds {
            effects.consistent = Claim::ALWAYS;
        }
        effects.nothrow |=
            frame.exception == Ty::BOTTOM && self.world.release.rules.infers_exceptions;
        if effects.consistent.depends_on(Claim::IF_NOT_RETURNED)
            && types.is_identity_free(frame.result.ty())
        {
            effects.consistent = effects.consistent.given(Claim::IF_NOT_RETURNED);
        }
        if effects.inaccessible_memory_only == Claim::ARGUMENT_MEMORY
            && frame.arguments.iter().all(|argument| types.is_mutation_free(argument.ty()))
        {
            effects.inaccessible_memory_only = Claim::ALWAYS;
        }
        for claim in [&mut effects.consistent, &mut effects.effect_free] {
            *claim = match effects.inaccessible_memory_only {
                Claim::ALWAYS => claim.given(Claim::IF_INACCESSIBLE_MEMORY),
                Claim::UNPROVEN if claim.depends_on(Claim::IF_INACCESSIBLE_MEMORY) => {
                    Claim::UNPROVEN
                }
                _ => *claim,
            };
        }
        effects.assuming(frame.method.assumes)
    }

    /// The optimizer's questions belong to no statement, so their remarks are dropped.
    fn ask_rules<T>(&self, question: impl FnOnce(Rules) -> T) -> T {
        question(Rules::new(&self.world, &self.lattice, &Remarks::default()))
    }

    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// For a further root.
    pub fn renew_budget(&self) {
        self.statements_evaluated.set(0);
    }

    pub fn is_spent(&self) -> bool {
        self.statements_evaluated.get() > self.budget.statements
            || self.monitor.cancelled.load(Ordering::Relaxed)
            || self.monitor.is_out_of_steps()
    }
}
