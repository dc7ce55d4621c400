//! What runs from a frame's lines though its own statements do not show it: the bodies of its
//! tasks, the wider code that Julia compiles, and the calls that run more often than they must.
//! It is asked for once the page has been drawn.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::context::in_context;
use super::wrappers::past_wrappers;
use super::{Inquiry, Program, Query, Step};
use crate::diagnostics::Widened;
use crate::diagnostics::repeats::{self, Repeat};
use crate::listing::Statement;
use crate::paste::Paste;
use crate::tree::{FrameRef, Site, Stage, TreeCache, Way};
use crate::world::frames;

#[derive(Debug)]
pub struct LookBeyond(pub Query);

#[derive(Default, Debug)]
pub struct Beyond {
    /// Those that are written inside the frame's method, at any depth.
    pub tasks: Vec<TaskBody>,
    /// What the frame itself runs as.
    pub own: Option<WideCode>,
    /// By the index of the typed statement that runs it.
    pub calls: Vec<(usize, WideCode)>,
    /// The costly repeats on the lines of a method of the user's, those in its closures included.
    pub repeats: Vec<Repeat>,
}

#[derive(Debug)]
pub struct TaskBody {
    pub query: Query,
    /// Its typed code. Each statement has its line.
    pub statements: Vec<Statement>,
}

/// A method that Julia compiles for wider types, at the price of dynamic calls.
#[derive(Debug)]
pub struct WideCode {
    /// `f(::Function, ::Int64)`.
    pub call: String,
    pub dynamic_calls: usize,
    /// Whether methods that are inlined stand between the statement and it.
    pub is_indirect: bool,
}

impl Beyond {
    pub fn wide_call(&self, statement: &Statement) -> Option<&WideCode> {
        let at = self.calls.binary_search_by_key(&statement.origin, |call| call.0).ok()?;
        // In optimized code, much else comes from the same typed statement.
        let (code, is_call) = (&self.calls[at].1, !statement.callees.is_empty());
        (is_call && (statement.inlined.is_empty() || code.is_indirect)).then_some(code)
    }

    /// The statements of tasks that come from a line.
    pub fn on_line(&self, line: u32) -> impl Iterator<Item = (&TaskBody, &Statement)> {
        let all = self.tasks.iter().flat_map(|it| it.statements.iter().map(move |one| (it, one)));
        all.filter(move |(_, statement)| statement.span.line == line)
    }
}

impl Inquiry for LookBeyond {
    type Answer = Beyond;

    fn of_program(self, Program { trees, .. }: &mut Program) -> Result<Beyond> {
        let body = |(query, at): (Query, FrameRef)| {
            let (mut statements, _) = at.tree.listing(at.id, Stage::Typed);
            let unplaced = statements.iter_mut().filter(|it| it.span.line == 0);
            unplaced.for_each(|it| it.span.line = at.frame().method.line);
            TaskBody { query, statements }
        };
        let tasks = task_bodies(&self.0, trees)?.into_iter().map(body).collect();
        in_context(&self.0, trees, |context, _| {
            let code = |Widened { compiled, dynamic_calls }: Widened| WideCode {
                call: frames::call(&context.calls.tree.analysis.world, &compiled.frame().instance),
                dynamic_calls: dynamic_calls.len(),
                is_indirect: compiled.depth() > context.depth() + 1,
            };
            let calls = Widened::calls_in(context).map(|(call, found)| (call.at, code(found)));
            let is_users = context.frame().method.is_users;
            let repeats = if is_users { repeats::in_frame(context) } else { Vec::new() };
            Beyond { tasks, own: Widened::of(context).map(code), calls: calls.collect(), repeats }
        })
    }

    fn of_paste(self, _: &Paste) -> Result<Beyond> {
        Ok(Beyond::default())
    }
}

/// The closures that a frame runs as tasks and that its own file holds, then those of each of them.
/// One that runs with several types is left out, since no one type is true of its lines.
pub(super) fn task_bodies(query: &Query, trees: &mut TreeCache) -> Result<Vec<(Query, FrameRef)>> {
    let top = query.frame(trees)?;
    let mut seen = FxHashSet::from_iter([top.frame().instance.method]);
    let (mut found, mut done) = (vec![(Query { stage: Stage::Typed, ..query.clone() }, top)], 0);
    while let Some((query, from)) = found.get(done).cloned() {
        let edges = |at| from.tree.body_edges(from.id, at).into_iter().map(move |it| (at, it));
        let all = (0..from.frame().statements.len()).flat_map(edges);
        let tasks: Vec<_> = all.filter(|(_, edge)| edge.way == Way::Task).collect();
        for (at, edge) in &tasks {
            let mut alike = tasks.iter().filter(|it| it.1.matched.method == edge.matched.method);
            let method = trees.world.method(edge.matched.method);
            let is_closure =
                method.is_some_and(|it| trees.world.types.text(it.name).starts_with('#'));
            if !is_closure || alike.any(|it| it.1.matched != edge.matched) {
                continue;
            }
            let mut query = query.clone();
            query.path.push(Step::Call(Site::typed(*at), edge.pick()));
            // A body that cannot be inferred only goes without types.
            let Ok(query) = past_wrappers(query, trees) else { continue };
            let body = query.frame(trees)?;
            let is_here = body.frame().method.file == from.frame().method.file;
            if is_here && seen.insert(body.frame().instance.method) {
                found.push((query, body));
            }
        }
        done += 1;
    }
    trees.ensure_wanted()?;
    Ok(found.split_off(1))
}
