//! Finds the frame that a way through a profile leads to.
//!
//! A stack has names and lines, and lacks the frames that Julia left no trace of. So each stop is
//! sought breadth first from the one before, and a stop that is not found is passed over.

use std::collections::VecDeque;
use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Destination, Inquiry, Program, Query, Step};
use crate::lattice::Layers;
use crate::profile::{Frame, Stop, plain_name};
use crate::tree::{Edge, FrameRef, Site, Stage, TreeCache};
use crate::world::{Match, World};

/// How many frames the search for one stop may look into.
const MOST_FRAMES: usize = 2000;
/// Julia's functions are reached in many ways, so one that lies deeper than this is not the stop.
const DEEPEST_LIBRARY_STOP: usize = 3;
/// Of a dynamic call that the stack does not point to, no more methods than these are tried.
const MOST_CANDIDATES: usize = 16;

#[derive(Debug)]
pub struct Locate {
    pub from: Query,
    pub stops: Vec<Stop>,
    /// What the last stop calls, whose statement the cursor goes to.
    pub next: Option<Stop>,
}

impl Inquiry for Locate {
    /// With the index of the last stop that was found, if any was.
    type Answer = Option<(Destination, usize)>;

    fn of_program(self, Program { trees, .. }: &mut Program) -> Result<Self::Answer> {
        let Locate { from: mut query, stops, next } = self;
        let (mut at, mut reached) = (query.frame(trees)?, None::<usize>);
        for (index, stop) in stops.iter().enumerate() {
            if reached.is_none() && runs(&trees.world, &at.frame().instance, &stop.frame) {
                reached = Some(index);
                continue;
            }
            let line = reached.map(|it| stops[it].frame.line);
            if let Some((steps, found)) = search(trees, query.layers, &at, line, stop)? {
                query.path.extend(steps);
                (at, reached) = (found, Some(index));
            }
        }
        Ok(reached.map(|index| {
            let callee = stops.get(index + 1).or(next.as_ref());
            let site = Site::typed(statement(&at, stops[index].frame.line, callee));
            let stage = if query.stage == Stage::Optimized { query.stage } else { Stage::Typed };
            (Destination { query: Query { stage, ..query }, site }, index)
        }))
    }
}

/// `line` is the one in `start` that the stack goes on from.
fn search(
    trees: &mut TreeCache,
    layers: Layers,
    start: &FrameRef,
    line: Option<u32>,
    stop: &Stop,
) -> Result<Option<(Vec<Step>, FrameRef)>> {
    let world = trees.world.clone();
    let (mut waiting, mut seen) =
        (VecDeque::from([(Vec::new(), start.clone())]), FxHashSet::default());
    let deepest = if stop.own_line.is_some() { usize::MAX } else { DEEPEST_LIBRARY_STOP };
    while let Some((steps, from)) = waiting.pop_front() {
        trees.ensure_wanted()?;
        for (site, edge) in edges(&from, line.filter(|_| steps.is_empty())) {
            let is_it = runs(&world, &edge.matched, &stop.frame);
            let is_users = || world.method(edge.matched.method).is_some_and(|it| it.is_users);
            let is_on_the_way = steps.len() + 1 < deepest
                && seen.len() < MOST_FRAMES
                && (edge.frame.is_some() || stop.own_line.is_some() && is_users());
            if !is_it && !is_on_the_way {
                continue;
            }
            // A capture may lack a callee that inference did not enter.
            let Ok(Some((step, next))) = Step::Call(site, edge.pick()).take(&from, trees, layers)
            else {
                continue;
            };
            let steps = steps.iter().copied().chain([step]).collect();
            if is_it {
                return Ok(Some((steps, next)));
            }
            if seen.insert((Rc::as_ptr(&next.tree), next.id)) {
                waiting.push_back((steps, next));
            }
        }
    }
    Ok(None)
}

/// The calls of a frame, or of one line of it if that has any.
fn edges(from: &FrameRef, line: Option<u32>) -> Vec<(Site, Edge)> {
    let (FrameRef { tree, id }, frame) = (from, from.frame());
    let code = &frame.code.body.statements;
    let line = line.filter(|&line| code.iter().any(|statement| statement.line == line));
    let mut all = Vec::new();
    for at in (0..code.len()).filter(|&at| line.is_none_or(|line| code[at].line == line)) {
        let mut edges = tree.typed_edges(*id, at);
        if edges.is_empty() && (line.is_some() || frame.method.is_users) {
            let limit = if line.is_some() { usize::MAX } else { MOST_CANDIDATES };
            edges = tree.candidates(*id, at, limit).unwrap_or_default();
        }
        all.extend(edges.into_iter().map(|edge| (Site::typed(at), edge)));
    }
    all
}

/// Whether a method has the frame's name and line.
fn runs(world: &World, instance: &Match, frame: &Frame) -> bool {
    let Some(method) = world.method(instance.method) else { return false };
    let has_line = || {
        let code = world.code(instance.method, instance.signature);
        code.is_some_and(|code| code.body.statements.iter().any(|it| it.line == frame.line))
    };
    let name = world.types.text(method.name);
    method.file == frame.file
        && plain_name(name) == plain_name(&frame.function)
        && name.starts_with('#') == frame.function.starts_with('#')
        && ([0, method.line].contains(&frame.line) || has_line())
}

/// The statement of a line that calls `callee`, or else its first dynamic call, or else its first call.
fn statement(at: &FrameRef, line: u32, callee: Option<&Stop>) -> usize {
    let (world, code) = (&at.tree.analysis.world, &at.frame().code.body.statements);
    let mut calls = edges(at, Some(line));
    calls.retain(|(site, _)| code[site.origin].line == line);
    let caller =
        callee.and_then(|it| calls.iter().find(|call| runs(world, &call.1.matched, &it.frame)));
    let dynamic = || calls.iter().find(|call| at.tree.typed_edges(at.id, call.0.origin).is_empty());
    let call = caller.or_else(dynamic).or(calls.first()).map(|call| call.0.origin);
    call.or_else(|| code.iter().position(|statement| statement.line == line)).unwrap_or(0)
}
