//! The frames in progress, and the cycles among them.
//!
//! A call to a frame in progress takes its result so far and is evaluated again whenever that
//! rises. All frames from that one inwards then form a cycle, which finishes as a whole when none
//! has work left; by then every member has seen the final result of every other.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::frame::FrameKey;
use super::worklist::Worklist;
use super::{Frame, FrameId, Remark};
use crate::lattice::{Elem, Limit};
use crate::types::Ty;
use crate::world::MethodId;

/// The statement on whose behalf a call is inferred.
#[derive(Clone, Copy)]
pub struct Site {
    pub depth: usize,
    pub at: usize,
    pub is_used: bool,
}

/// A frame in progress.
pub struct Activation {
    pub id: FrameId,
    /// Its result, exception and effects are those found so far.
    pub frame: Frame,
    /// `None` for the root, which no other call can reach.
    pub key: Option<FrameKey>,
    pub parent: Option<usize>,
    /// The depth of the outermost member of its cycle: its own when it is in none.
    pub cycle: usize,
    /// The blocks to run again.
    pub pending: Worklist,
    /// The blocks, by depth and number, that took its result so far.
    pub dependents: Vec<(usize, usize)>,
    /// For each `Enter`, what its handler can catch.
    pub caught: FxHashMap<usize, Ty>,
    /// For a block that tests decide on, a `Bool` with what the added layers know of them all.
    pub tests: FxHashMap<usize, Elem>,
    /// How often each block's variables have risen: not at all until it is reached.
    pub block_rises: SmallVec<[u8; 16]>,
    pub result_rises: u32,
    /// The limit on what the current statement has read.
    pub statement_limit: Limit,
    /// The limit on the branches taken, and so on the result.
    pub control_limit: Limit,
}

/// Indexed by depth, from the root inwards.
#[derive(Default)]
pub struct Stack {
    activations: Vec<Activation>,
    /// How many frames of each method there are.
    counts: FxHashMap<MethodId, usize>,
}

impl Stack {
    pub fn push(
        &mut self,
        id: FrameId,
        key: Option<FrameKey>,
        parent: Option<usize>,
        frame: Frame,
    ) {
        let mut block_rises = SmallVec::from_elem(0, frame.code.cfg.blocks.len());
        block_rises[0] = 1;
        *self.counts.entry(frame.instance.method).or_default() += 1;
        let depth = self.len();
        self.activations.push(Activation {
            id,
            key,
            parent,
            cycle: depth,
            pending: Worklist::first_of(frame.code.cfg.blocks.len()),
            dependents: Vec::new(),
            caught: FxHashMap::default(),
            tests: FxHashMap::default(),
            block_rises,
            result_rises: 0,
            statement_limit: Limit::NONE,
            control_limit: Limit::NONE,
            frame,
        });
    }

    /// Removes the frames from `depth` inwards, and gives them outermost first.
    pub fn pop_from(&mut self, depth: usize) -> impl Iterator<Item = Activation> {
        for popped in &self.activations[depth..] {
            self.counts.entry(popped.frame.instance.method).and_modify(|count| *count -= 1);
        }
        self.activations.drain(depth..)
    }

    pub fn has_method(&self, method: MethodId) -> bool {
        self.counts.get(&method).is_some_and(|&count| count > 0)
    }

    pub fn depth_of(&self, id: FrameId) -> Option<usize> {
        self.iter().rposition(|activation| activation.id == id)
    }

    /// A specialized frame must finish alone, so a cycle through one is cut instead.
    pub fn join_cycle(&mut self, site: Site, depth: usize) -> Result<FrameId, Remark> {
        if self[depth..].iter().any(|activation| activation.frame.is_specialized) {
            if !self[depth].frame.is_specialized {
                self.limit_statement(site, Limit::until(depth));
            }
            return Err(Remark::RecursionLimited);
        }
        let head = self[depth].cycle;
        for member in &mut self[head..] {
            member.cycle = head;
        }
        Ok(self[depth].id)
    }

    /// Notes that the site took the result so far of the frame at `depth`.
    pub fn add_dependent(&mut self, depth: usize, site: Site) {
        let dependent = (site.depth, self[site.depth].frame.code.cfg.block_of(site.at));
        if !self[depth].dependents.contains(&dependent) {
            self[depth].dependents.push(dependent);
        }
    }

    pub fn wake_dependents(&mut self, depth: usize) {
        for position in 0..self[depth].dependents.len() {
            let (dependent, block) = self[depth].dependents[position];
            self[dependent].pending.insert(block);
        }
    }

    pub fn limit_statement(&mut self, site: Site, limit: Limit) {
        let current = &mut self[site.depth].statement_limit;
        *current = current.and(limit);
    }

    /// The frames that may have called the one at `depth`: those of its cycle, if it is in one, and
    /// the frame that called into that.
    pub fn callers(&self, depth: usize) -> impl Iterator<Item = usize> {
        let head = self[depth].cycle;
        let members = self[head..].iter().take_while(|member| member.cycle == head).count();
        (head..head + members).filter(move |_| members > 1).chain(self[head].parent)
    }

    /// The frame at `depth` and those that called it, innermost first. The root is never one.
    pub fn ancestry(&self, depth: usize) -> impl Iterator<Item = usize> {
        let first = self[depth].key.is_some().then_some(depth);
        std::iter::successors(first, |&depth| self[depth].parent)
    }
}

impl Deref for Stack {
    type Target = [Activation];

    fn deref(&self) -> &[Activation] {
        &self.activations
    }
}

impl DerefMut for Stack {
    fn deref_mut(&mut self) -> &mut [Activation] {
        &mut self.activations
    }
}
