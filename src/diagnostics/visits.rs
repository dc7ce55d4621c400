//! Frames as they are reached along one path of calls, and whose code they are.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::trail::Hop;
use super::{Explainer, SourceLoc};
use crate::infer::{Callee, Frame, FrameId, Inferred};
use crate::ir::{Op, Operand};
use crate::listing::Position;
use crate::types::Module;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Visit(usize);

/// A statement of a visit.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Point {
    pub visit: Visit,
    pub at: usize,
}

pub(super) struct Entered<'a> {
    frame: FrameId,
    from: Option<(Point, Callee<'a>)>,
    /// The first package on the path. Any other is one that it depends on.
    package: Option<&'a str>,
    is_own: bool,
    depth: usize,
}

impl Visit {
    pub const ROOT: Visit = Visit(0);

    pub fn at(self, at: usize) -> Point {
        Point { visit: self, at }
    }
}

impl<'a> Explainer<'a> {
    pub(super) fn add_visit(&self, id: FrameId, from: Option<(Point, Callee<'a>)>) -> Visit {
        let method = &self.analysis.frame(id).method;
        let top = self.top_module(method.module);
        let inherited = from.and_then(|(call, _)| self.visits[call.visit.0].package);
        let package = inherited.or((method.is_users && top != "Main").then_some(top));
        let is_own = from.is_none() || top == "Main" || package == Some(top);
        let depth = from.map_or(0, |(call, _)| self.depth(call.visit) + 1);
        self.visits.push(Box::new(Entered { frame: id, from, package, is_own, depth }));
        Visit(self.visits.len() - 1)
    }

    pub(super) fn enter(&self, call: Point, callee: Callee<'a>) -> Option<Visit> {
        let id = callee.frame()?;
        Some(self.visit_from.get((call, id), || self.add_visit(id, Some((call, callee)))))
    }

    /// The visit to `wanted` by the fewest calls from a statement: inlining skips those between.
    pub fn reach(&self, call: Point, wanted: FrameId) -> Option<Visit> {
        let first = self.entered_at(call).collect();
        self.spread_from(first).find(|&visit| self.frame_id(visit) == wanted)
    }

    /// One visit to each frame of the user's, nearest first.
    pub(super) fn users_frames(&self) -> &[Visit] {
        self.users_frames.get_or_init(|| {
            let all = self.spread_from(VecDeque::from([Visit::ROOT]));
            all.filter(|&visit| visit == Visit::ROOT || self.frame(visit).method.is_users).collect()
        })
    }

    pub(super) fn users_statements(&self) -> impl Iterator<Item = (Point, Inferred<'a>)> {
        self.users_frames().iter().flat_map(|&visit| self.reached(visit))
    }

    fn spread_from(&self, mut pending: VecDeque<Visit>) -> impl Iterator<Item = Visit> {
        let mut seen: FxHashSet<_> = pending.iter().map(|&visit| self.frame_id(visit)).collect();
        std::iter::from_fn(move || {
            let visit = pending.pop_front()?;
            for (call, inferred) in self.reached(visit) {
                let callees = inferred.callees().into_iter();
                let new = callees.filter(|callee| callee.frame().is_some_and(|id| seen.insert(id)));
                pending.extend(new.filter_map(|callee| self.enter(call, callee)));
            }
            Some(visit)
        })
    }

    pub(super) fn entered_at(&self, call: Point) -> impl Iterator<Item = Visit> {
        let callees = self.inferred(call).map(Inferred::callees).unwrap_or_default();
        callees.into_iter().filter_map(move |callee| self.enter(call, callee))
    }

    pub(super) fn frame_id(&self, visit: Visit) -> FrameId {
        self.visits[visit.0].frame
    }

    pub(super) fn frame(&self, visit: Visit) -> &'a Frame {
        self.analysis.frame(self.frame_id(visit))
    }

    pub(super) fn entry(&self, visit: Visit) -> Option<(Point, Callee<'a>)> {
        self.visits[visit.0].from
    }

    /// How many calls lead to it.
    pub(super) fn depth(&self, visit: Visit) -> usize {
        self.visits[visit.0].depth
    }

    /// The statement, then the calls that led to it, innermost first.
    pub(super) fn outwards(&self, point: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(point), |point| Some(self.entry(point.visit)?.0))
    }

    pub(super) fn position(&self, point: Point) -> Position {
        let entries = self.outwards(point).filter_map(|point| self.entry(point.visit));
        let mut calls: Vec<_> = entries
            .map(|(call, callee)| {
                (call.at, callee.target.matched.method, callee.target.matched.signature)
            })
            .collect();
        calls.reverse();
        Position { calls, at: point.at }
    }

    /// Whether the user can change the code. The root counts, since they asked about it.
    pub(super) fn is_own(&self, visit: Visit) -> bool {
        self.visits[visit.0].is_own
    }

    pub(super) fn is_own_module(&self, visit: Visit, module: Module) -> bool {
        let top = self.top_module(module);
        top == "Main" || self.visits[visit.0].package == Some(top)
    }

    pub(super) fn nearest_own(&self, point: Point) -> Point {
        self.outwards(point).find(|point| self.is_own(point.visit)).unwrap_or(point)
    }

    fn top_module(&self, module: Module) -> &'a str {
        let path = self.types.text(module.0);
        path.split_once('.').map_or(path, |(top, _)| top)
    }

    pub(super) fn place(&self, point: Point) -> SourceLoc {
        self.place_of_line(point.visit, self.statement(point).line)
    }

    /// An argument stands on the method's first line. So does the copy that lowering makes of one
    /// that is assigned, though it has the line of the body.
    pub(super) fn place_of_hop(&self, hop: Hop) -> SourceLoc {
        let point = hop.point();
        let (statement, body) = (self.statement(point), &self.frame(point.visit).code.body);
        let is_passed = match (hop, &statement.op, statement.assigns) {
            (Hop::Argument(..), ..) => true,
            (_, &Op::Read(Operand::Slot(from)), Some(to)) => {
                from.index() < body.argument_count
                    && from != to
                    && body.slots[from.index()].name == body.slots[to.index()].name
            }
            _ => false,
        };
        self.place_of_line(point.visit, if is_passed { 0 } else { statement.line })
    }

    /// Line 0 stands for the method's first.
    pub(super) fn place_of_line(&self, visit: Visit, line: u32) -> SourceLoc {
        let Frame { method, instance, .. } = self.frame(visit);
        let line = if line == 0 { method.line } else { line };
        let read = || self.analysis.world.facts.source(instance.method).unwrap_or_default().into();
        let lines = method.is_users.then(|| self.sources.get(instance.method, read));
        let source = lines.and_then(|lines| {
            Some(lines[lines.binary_search_by_key(&line, |numbered| numbered.0).ok()?].1.clone())
        });
        SourceLoc { file: method.file.clone(), line, source }
    }
}
