//! A frame's listing at each stage, with what inference and the optimizer each have to say.

use super::{Stage, Tree};
use crate::infer::FrameId;
use crate::listing::{Diff, Links, Lister, Mark, Reads, Statement};
use crate::opt::{self, CSE, INLINING, Pass, Sides};

impl Tree {
    pub fn lister(&self, id: FrameId) -> Lister<'_> {
        Lister::new(&self.analysis, id)
    }

    /// For a diff, the statements are both sides in one listing.
    pub fn listing(&self, id: FrameId, stage: Stage) -> (Vec<Statement>, Option<Diff>) {
        match stage {
            Stage::Lowered => (self.lister(id).lowered(Reads::Numbered), None),
            Stage::Typed => (self.typed(id), None),
            Stage::Optimized => {
                let code = opt::listing(&self.analysis, &self.optimizations, id, &self.report(id));
                (without_idle_warnings(code), None)
            }
            Stage::Versus(_) => unreachable!("only pastes are compared"),
            Stage::Cse => {
                let diff = self.diff(id, CSE);
                (diff.after.clone(), Some(diff))
            }
            Stage::Diff(pass) => {
                let diff = self.diff(id, pass);
                (diff.unified(), Some(diff))
            }
        }
    }

    fn typed(&self, id: FrameId) -> Vec<Statement> {
        let (mut statements, report) = (self.lister(id).typed(), self.report(id));
        for (at, statement) in statements.iter_mut().enumerate() {
            statement.cost = report.typed_costs[at];
            statement.callees = self.typed_edges(id, at).iter().map(|it| self.callee(it)).collect();
            statement.marks.extend(report.sites_at(at).cloned().map(Mark::Inlining));
        }
        // Inference may know every method that matches while the choice is still made at run time.
        report.dynamic_calls.iter().for_each(|&at| statements[at].is_dynamic = true);
        statements
    }

    fn diff(&self, id: FrameId, pass: &'static Pass) -> Diff {
        let Sides { mut before, mut after, rulings } = self.sides(id, pass);
        if pass.position() <= INLINING.position() {
            let typed = self.typed(id);
            copy_calls(&typed, &mut before);
            if pass != INLINING {
                copy_calls(&typed, &mut after);
            }
        }
        Diff::new(before, after, rulings)
    }
}

/// Before inlining, the calls are still those of the typed code.
fn copy_calls(typed: &[Statement], statements: &mut [Statement]) {
    for call in statements.iter_mut().filter(|it| it.is_call()) {
        let Statement { function, is_dynamic, effects, callees, marks, .. } = &typed[call.origin];
        if call.function == *function {
            (call.is_dynamic, call.effects) = (*is_dynamic, *effects);
            (call.callees, call.marks) = (callees.clone(), marks.clone());
        }
    }
}

/// An abstract value that nothing uses does no harm, and nor does the state of a loop.
fn without_idle_warnings(mut statements: Vec<Statement>) -> Vec<Statement> {
    let links = Links::of(&statements);
    for statement in &mut statements {
        let is_used = links.names(statement).into_iter().any(|name| links.uses(name).len() > 0);
        if let Some(typing) = &mut statement.typing {
            if statement.function.as_deref() == Some("iterate") {
                typing.excuse_union();
            }
            typing.stability = typing.stability.unless_unused(is_used);
        }
    }
    statements
}
