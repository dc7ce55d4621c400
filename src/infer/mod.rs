//! Abstract interpretation across calls. Never knows about the screen.
#![allow(unused_variables)]

mod effects;
mod frame;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize};

pub use effects::{Claim, Effects};
pub use frame::{Call, Dispatch, Frame, FrameId, Inferred, Remark, Splat, Spread, Target};

use crate::ir::Primitive;
use crate::lattice::{Elem, Lattice, Layers};
use crate::types::Ty;
use crate::world::{Match, World};

/// The stack that a thread needs to run inference to its depth budget.
pub const STACK_BYTES: usize = 512 << 20;

/// The two things that inference asks of the optimizer, only ever about finished frames.
pub trait Optimizer {
    fn is_inlineable(&self, analysis: &Analysis, frame: FrameId) -> bool;
    /// The frame's effects, with whatever more its optimized code proves.
    fn refined_effects(&self, analysis: &Analysis, frame: FrameId) -> Effects;
}

/// Lets another thread watch an analysis and stop it.
#[derive(Default, Debug)]
pub struct Monitor {
    pub frames_inferred: AtomicUsize,
    /// Once set, the analysis winds up quickly and must be thrown away.
    pub cancelled: AtomicBool,
}

/// The value and effects of one operation.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub result: Elem,
    pub exception: Ty,
    pub effects: Effects,
}

/// The frames inferred under one set of layers. As in Julia, what is cached can sway where
/// recursion is cut, so results repeat only if each root call has an analysis of its own.
pub struct Analysis {
    pub world: Rc<World>,
    pub lattice: Lattice,
}

impl Analysis {
    pub fn new(world: Rc<World>, layers: Layers, monitor: Arc<Monitor>) -> Self {
        todo!()
    }

    /// Infers a method and all that it calls.
    pub fn infer(&self, instance: &Match, optimizer: &dyn Optimizer) -> Result<FrameId, Remark> {
        todo!()
    }

    pub fn frame(&self, id: FrameId) -> &Frame {
        todo!()
    }

    /// Whether the frame is done. Only while inference runs can a finished frame name one that is not.
    pub fn is_finished(&self, id: FrameId) -> bool {
        todo!()
    }

    /// A builtin or intrinsic on these arguments, the function itself left out.
    pub fn primitive_call(&self, primitive: Primitive, arguments: &[Elem]) -> Outcome {
        todo!()
    }

    /// `new(operands...)`: the type, then the fields.
    pub fn construction(&self, operands: &[Elem]) -> Outcome {
        todo!()
    }
}
