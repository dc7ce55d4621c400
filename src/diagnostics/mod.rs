//! Why a value is unstable, and what in a call tree is worth fixing.
//!
//! Everything is read off finished frames. A frame is shared by all its callers, so a question is
//! always asked of a visit: a frame together with the calls that led to it.

mod boxes;
mod cause;
mod chain;
mod code;
mod containers;
mod failing;
mod findings;
mod overview;
mod reaching;
mod search;
mod symptoms;
mod tested;
mod trace;
mod trail;
mod visits;
mod width;
mod wording;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use elsa::FrozenVec;
use rustc_hash::FxHashMap;

pub use crate::listing::Position;
pub use cause::{Cause, CauseKind, SourceLoc};
pub use chain::{Chain, ChainLink};
pub use findings::{Finding, Occurrence, Scope};
pub use overview::Running;
pub use symptoms::SymptomKind;
pub use visits::{Point, Visit};

use crate::infer::{Analysis, FrameId};
use crate::opt::Optimizations;
use crate::types::{Memo, Module, Sym, Ty, Types};
use crate::world::MethodId;

pub struct Explainer<'a> {
    analysis: &'a Analysis,
    optimizer: &'a Optimizations,
    types: &'a Types,
    /// The first is the root's.
    visits: FrozenVec<Box<visits::Entered<'a>>>,
    visit_from: Memo<(Point, FrameId), Visit>,
    /// One visit to each frame of the user's, nearest first.
    users_frames: OnceCell<Vec<Visit>>,
    doomed: RefCell<failing::Doomed>,
    settled: search::Settled,
    hops: RefCell<trail::Hops>,
    assignments: Memo<FrameId, Rc<reaching::Assignments>>,
    /// The first statement of a frame that asks whether each name is defined.
    asked_names: Memo<FrameId, Rc<FxHashMap<Sym, usize>>>,
    boxes: boxes::Boxes,
    causes: Memo<wording::Subject, Rc<Cause>>,
    sources: Memo<MethodId, Rc<[(u32, String)]>>,
    declarations: Memo<(Module, Sym, Option<Sym>), Rc<[SourceLoc]>>,
    /// The methods that match each signature, in the order of their lines.
    rivals: Memo<Ty, Rc<[(String, SourceLoc)]>>,
    /// Each signature as a call.
    calls: Memo<Ty, Arc<str>>,
}

impl<'a> Explainer<'a> {
    pub fn new(analysis: &'a Analysis, optimizer: &'a Optimizations, root: FrameId) -> Self {
        let explainer = Self {
            analysis,
            optimizer,
            types: &analysis.world.types,
            visits: FrozenVec::new(),
            visit_from: Memo::default(),
            users_frames: OnceCell::new(),
            doomed: RefCell::default(),
            settled: search::Settled::default(),
            hops: RefCell::default(),
            assignments: Memo::default(),
            asked_names: Memo::default(),
            boxes: boxes::Boxes::default(),
            causes: Memo::default(),
            sources: Memo::default(),
            declarations: Memo::default(),
            rivals: Memo::default(),
            calls: Memo::default(),
        };
        explainer.add_visit(root, None);
        explainer
    }
}
