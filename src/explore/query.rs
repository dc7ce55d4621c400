//! How the user names a frame, in terms that outlast any one analysis, and how it is found.

use std::rc::Rc;
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::lattice::Layers;
use crate::listing::Pick;
use crate::tree::{FrameRef, Site, Stage, TreeCache};
use crate::world::Matches;

pub(super) const GONE: &str = "the frame is no longer there";

#[derive(Clone, PartialEq, Debug)]
pub struct Query {
    pub call: String,
    /// Which of the methods that match the call.
    pub method: usize,
    pub path: Vec<Step>,
    pub layers: Layers,
    pub stage: Stage,
}

/// The frames that a query leads through, as far as its path can be followed.
pub(super) struct Walk {
    /// All the methods of its call.
    pub matches: Rc<Matches>,
    /// From the root on, so one more than the steps.
    pub frames: Vec<FrameRef>,
    /// Each as it stands under the query's layers.
    pub steps: Vec<Step>,
    /// The first step whose call is not made.
    pub lost: Option<Step>,
}

impl Walk {
    pub fn end(&self) -> &FrameRef {
        &self.frames[self.steps.len()]
    }
}

impl Query {
    pub fn root(call: &str, layers: Layers, stage: Stage) -> Self {
        Self { call: call.to_owned(), method: 0, path: Vec::new(), layers, stage }
    }

    /// The query for the frame that is this many steps along the path.
    pub(super) fn prefix(&self, steps: usize) -> Self {
        Self { path: self.path[..steps].to_vec(), ..self.clone() }
    }

    pub(super) fn walk(&self, trees: &mut TreeCache) -> Result<Walk> {
        let matches = trees.matches(&self.call)?;
        let root = matches.found.get(self.method).with_context(|| {
            format!("there is no method {}: {} match", self.method + 1, matches.found.len())
        })?;
        let frames = vec![trees.root(root, self.layers)?];
        let mut walk = Walk { matches, frames, steps: Vec::new(), lost: None };
        for &step in &self.path {
            let Some((taken, next)) = step.take(walk.end(), trees, self.layers)? else {
                return Ok(Walk { lost: Some(step), ..walk });
            };
            walk.steps.push(taken);
            walk.frames.push(next);
        }
        Ok(walk)
    }

    /// The frame at the end of the path. `None` if a call on it is not made under these layers.
    pub(super) fn frame_under(
        &self,
        layers: Layers,
        trees: &mut TreeCache,
    ) -> Result<Option<FrameRef>> {
        let walk = Self { layers, ..self.clone() }.walk(trees)?;
        Ok(walk.lost.is_none().then(|| walk.end().clone()))
    }

    pub(super) fn frame(&self, trees: &mut TreeCache) -> Result<FrameRef> {
        self.frame_under(self.layers, trees)?.context(GONE)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Step {
    Call(Site, Pick),
    /// To the same method, as Julia compiles it: without constants, and perhaps for wider types.
    Compiled,
}

impl Step {
    /// Where it leads, with the step as it stands under these layers.
    pub(super) fn take(
        self,
        from: &FrameRef,
        trees: &mut TreeCache,
        layers: Layers,
    ) -> Result<Option<(Step, FrameRef)>> {
        let Step::Call(site, pick) = self else {
            let frame = from.frame();
            let without_constants = || frame.is_specialized.then(|| frame.instance.clone());
            let compiled = trees.world.wider_instance(&frame.instance).or_else(without_constants);
            return compiled.map(|wider| Ok((self, trees.root(&wider, layers)?))).transpose();
        };
        let Some((site, edge)) = from.tree.follow(from.id, site, pick) else { return Ok(None) };
        let callee = match edge.frame {
            Some(id) => FrameRef { tree: from.tree.clone(), id },
            None => trees.root(&edge.matched, layers)?,
        };
        Ok(Some((Step::Call(site, edge.pick()), callee)))
    }
}

impl FromStr for Step {
    type Err = String;

    /// `7`, `7.2` for its second callee, `o7` in the optimized code, or `compiled`.
    fn from_str(word: &str) -> Result<Self, String> {
        if word == "compiled" {
            return Ok(Step::Compiled);
        }
        let (stage, numbers) = match word.strip_prefix('o') {
            Some(numbers) => (Stage::Optimized, numbers),
            None => (Stage::Typed, word.trim_start_matches('%')),
        };
        let (statement, callee) = numbers.split_once('.').unwrap_or((numbers, "1"));
        let from_one = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
        let (index, nth) = from_one(statement).zip(from_one(callee)).ok_or(
            "a step is a statement's number such as 7, 7.2 for its second callee, o7 for a \
             statement of the optimized code, or `compiled`",
        )?;
        Ok(Step::Call(Site { stage, index, origin: index }, Pick::Nth(nth)))
    }
}
