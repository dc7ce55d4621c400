//! The bodies of tasks, and the calls that the user's functions get inside them.
//!
//! `@threads` and `Channel(f)` hand a function to a library, which calls it from a task of its own.
//! Only code whose argument types hold the function's type can call it with known types, so the
//! search for that call stays small.

use rustc_hash::FxHashSet;

use super::descents::name_of;
use super::{Edge, Tree, Way};
use crate::infer::FrameId;
use crate::types::{Module, Ty, Type, Types};
use crate::world::Match;

/// How deep inside closures and tuples a function's type is looked for.
const NESTED_TYPES: usize = 6;

impl Tree {
    /// What the task runs, if the statement makes one.
    pub fn task_bodies(&self, id: FrameId, at: usize) -> Vec<Match> {
        let types = &self.analysis.world.types;
        let is_task = |ty| {
            let parts = types.type_parameter(ty).and_then(|ty| name_of(types, ty));
            parts.is_some_and(|it| it.module == Module::CORE && types.text(it.name) == "Task")
        };
        let call = self.frame(id).statements.get(at).filter(|inferred| inferred.call.is_some());
        // One constructor only passes on to another the task that its caller makes.
        let is_passed_on = id != self.root && is_task(self.frame(id).arguments[0].ty());
        match call.filter(|_| !is_passed_on).map(|inferred| inferred.operands) {
            Some([task, body, ..]) if is_task(task.ty()) && name_of(types, body.ty()).is_some() => {
                self.bodies(&[body.ty()])
            }
            _ => Vec::new(),
        }
    }

    /// The body of the task that a statement makes, or else the user's functions that it hands to
    /// code which runs them in tasks.
    pub(super) fn task_edges(&self, id: FrameId, at: usize) -> Vec<Edge> {
        let (frame, types) = (self.frame(id), &self.analysis.world.types);
        let bodies = self.task_bodies(id, at).into_iter();
        let edges: Vec<_> =
            bodies.map(|matched| Edge { matched, frame: None, way: Way::Task }).collect();
        let call = frame.statements.get(at).filter(|it| it.call.is_some());
        let Some(call) = call.filter(|_| edges.is_empty() && frame.method.is_users) else {
            return edges;
        };
        let is_handed = |&ty: &Ty| {
            name_of(types, ty).is_some_and(|it| ![Module::BASE, Module::CORE].contains(&it.module))
                && types.is_concrete(ty)
                && types.subtype(ty, Ty::FUNCTION)
        };
        let functions = call.operands.iter().skip(1).map(|it| it.ty()).filter(is_handed);
        functions.flat_map(|function| self.calls_in_tasks(id, at, function)).collect()
    }

    /// Each way in which a function is called by the tasks that start at or below a statement.
    pub(super) fn calls_in_tasks(&self, id: FrameId, at: usize, function: Ty) -> Vec<Edge> {
        let types = &self.analysis.world.types;
        let (mut found, mut seen) = (Vec::<Edge>::new(), FxHashSet::default());
        let mut pending = vec![(id, at..at + 1, false)];
        while let Some((id, statements, is_in_task)) = pending.pop() {
            for at in statements {
                let called = self.called_edges(id, at).into_iter().map(|it| (it.matched, it.frame));
                let called = called.map(|(matched, frame)| (matched, frame, false));
                let started = self.task_bodies(id, at).into_iter().map(|it| (it, None, true));
                for (matched, frame, starts) in called.chain(started) {
                    let (signature, is_in_task) = (matched.signature, is_in_task || starts);
                    let callee = types.tuple_parts(types.unwrap(signature));
                    if callee.and_then(|parts| parts.element(0)) == Some(function) {
                        if is_in_task && found.iter().all(|it| it.matched != matched) {
                            found.push(Edge { matched, frame, way: Way::Task });
                        }
                    } else if holds(types, signature, function, NESTED_TYPES)
                        && let Some(next) = if starts { self.late_frame(&matched) } else { frame }
                        && seen.insert((next, is_in_task))
                    {
                        pending.push((next, 0..self.frame(next).statements.len(), is_in_task));
                    }
                }
            }
        }
        found
    }
}

fn holds(types: &Types, ty: Ty, part: Ty, levels: usize) -> bool {
    let inside = |&param: &Ty| levels > 0 && holds(types, param, part, levels - 1);
    ty == part
        || matches!(types.get(types.unwrap(ty)), Type::Data { params, .. } if params.iter().any(inside))
}
