//! Every frame that a call reaches, once each, with the calls between them. The call tree, the
//! finder and the callers among the explored calls are all views of it. What runs, and what counts
//! as trouble, come from the walk of `check`.

use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::along;
use super::query::GONE;
use super::{Allocations, Inquiry, Program, Query, Step};
use crate::diagnostics::{CallTree, Context, Execution, Survey, Way, executions};
use crate::infer::FrameId;
use crate::listing::{Pick, Stability, Verdict};
use crate::profile::{Callee, Cost, Method, Profile, callee_costs};
use crate::tree::{Site, Tree, TreeCache};
use crate::types::Ty;
use crate::world::{MethodId, frames};

#[derive(Debug)]
pub struct BuildGraph(pub Query);

#[derive(Debug)]
pub struct CallGraph {
    /// The first is the root.
    pub nodes: Vec<Node>,
    /// The frame of the query that it was asked for.
    pub current: usize,
    pub profile: Option<Arc<Profile>>,
    root: Query,
}

#[derive(Debug)]
pub struct Node {
    /// `f(::Int64)`.
    pub label: String,
    pub file: String,
    pub line: u32,
    pub is_users: bool,
    pub returns: String,
    /// Whether its result is abstract.
    pub is_unstable: bool,
    /// Those that build an error are not counted.
    pub dynamic_calls: usize,
    /// Whether `check` reports one of its statements.
    pub has_finding: bool,
    /// Whether that, or an abstract result that concerns the user, calls for a look at it.
    pub is_troubled: bool,
    /// Whether a frame that it runs, at any depth, has a finding.
    pub has_trouble_below: bool,
    pub verdict: Verdict,
    pub calls: Vec<Link>,
    /// The first is on a shortest path from the root.
    pub callers: Vec<Link>,
    /// How many sites allocate in it or below it, which comes later than the graph.
    pub allocations: OnceLock<usize>,
    method: MethodId,
    function: String,
    last_line: u32,
    signature: Ty,
}

/// One end of a call.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The other end.
    pub node: usize,
    /// From the caller to the callee.
    pub step: Step,
    pub reach: Reach,
    /// In the caller.
    pub line: u32,
    /// What it was measured to cost, in a tree that has come to it by one path.
    pub cost: Cost,
    /// Whether the call is made when all goes well: it is not folded, and builds no error.
    is_run: bool,
}

/// How a caller comes to run a callee.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Reach {
    Call,
    /// By a dynamic call, or through code that is not seen into.
    Dispatch,
    Task,
    /// The callee is the caller as Julia compiles it.
    Compiled,
}

impl Node {
    fn on_a_stack(&self) -> Method<'_> {
        Method { function: &self.function, file: &self.file, lines: self.line..=self.last_line }
    }
}

impl CallGraph {
    /// The query that opens a node.
    pub fn query(&self, mut node: usize) -> Query {
        let mut path = Vec::new();
        while node != 0 {
            let caller = self.nodes[node].callers[0];
            path.push(caller.step);
            node = caller.node;
        }
        path.reverse();
        Query { path, ..self.root.clone() }
    }

    /// What each callee was measured to cost under the end of a path of calls from the root.
    pub fn costs(&self, path: &[Link], callees: &[usize]) -> Option<Vec<Cost>> {
        let (profile, mut caller) = (self.profile.as_ref()?, &self.nodes[0]);
        let mut way = crate::profile::Way::default();
        for link in path {
            way.0.extend((link.reach != Reach::Compiled).then(|| (caller.file.clone(), link.line)));
            caller = &self.nodes[link.node];
            if caller.is_users {
                way.0.clear();
            }
        }
        let has_tasks = profile.has_tasks();
        let callee = |&node: &usize| {
            let links =
                caller.calls.iter().filter(|it| it.node == node && it.reach != Reach::Compiled);
            let called_at = links.map(|link| link.line).collect();
            let bodies = if has_tasks { self.users_methods_from(node) } else { Vec::new() };
            Callee { method: self.nodes[node].on_a_stack(), called_at, bodies }
        };
        Some(callee_costs(profile, &way, &caller.file, &Vec::from_iter(callees.iter().map(callee))))
    }

    fn users_methods_from(&self, start: usize) -> Vec<Method<'_>> {
        let (mut seen, mut waiting) = (FxHashSet::from_iter([start]), vec![start]);
        while let Some(node) = waiting.pop() {
            let callees = self.nodes[node].calls.iter().map(|link| link.node);
            waiting.extend(callees.filter(|&callee| seen.insert(callee)));
        }
        let nodes = seen.into_iter().map(|node| &self.nodes[node]);
        nodes.filter(|node| node.is_users).map(Node::on_a_stack).collect()
    }

    /// Gives each node its count, unless they have theirs. Says whether it did.
    pub fn count_allocations(&self, all: &Allocations) -> bool {
        let set = |node: &Node| node.allocations.set(all.count_in((node.method, node.signature)));
        self.nodes.iter().all(|node| set(node).is_ok())
    }

    /// The nearest node of each method, the user's first.
    pub fn methods(&self) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let is_new = |&node: &usize| seen.insert(self.nodes[node].method);
        let mut firsts: Vec<_> = (0..self.nodes.len()).filter(is_new).collect();
        firsts.sort_by_key(|&node| !self.nodes[node].is_users);
        firsts
    }
}

/// A method that is inferred late gets a new frame, though a call may have one for the same types.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Instance(MethodId, Ty),
    Frame(FrameId),
}

impl Key {
    fn new(tree: &Tree, id: FrameId) -> Self {
        let frame = tree.frame(id);
        match frame.is_specialized || frame.is_provisional {
            true => Key::Frame(id),
            false => Key::Instance(frame.instance.method, frame.instance.signature),
        }
    }

    fn of(context: Context) -> Self {
        Key::new(context.calls.tree, context.frame_id())
    }
}

#[derive(Default)]
struct Builder<'a> {
    nodes: Vec<Node>,
    /// The first of each node.
    contexts: Vec<Context<'a>>,
    numbers: FxHashMap<Key, usize>,
    /// The frames that run for their exact types. Only from these do further methods run.
    running: FxHashSet<Key>,
    /// How many nodes have their calls.
    spread: usize,
}

impl Inquiry for BuildGraph {
    type Answer = CallGraph;
    const WHAT: &str = "the call tree";

    fn of_program(self, program: &mut Program) -> Result<CallGraph> {
        let (profile, trees) = (program.profile(&self.0.call), &mut program.trees);
        let walk = Some(self.0.walk(trees)?).filter(|walk| walk.lost.is_none()).context(GONE)?;
        let calls = CallTree::new(&walk.frames[0].tree);
        let survey = Survey::of(calls.root());
        let exact = survey.contexts.iter().filter(|it| !it.is_wide());
        let running = exact.copied().map(Key::of).collect();
        let mut builder = Builder { running, ..Builder::default() };
        for &context in &survey.contexts {
            builder.include(context, true, trees)?;
        }
        for context in survey.troubled() {
            builder.nodes[builder.numbers[&Key::of(context)]].has_finding = true;
        }
        // The path may take steps that the program does not, as into a closure that nothing calls.
        let mut current = 0;
        for context in along(calls.root(), &walk, 0) {
            current = builder.include(context, false, trees)?;
        }
        builder.mark_trouble();
        Ok(CallGraph { nodes: builder.nodes, current, profile, root: self.0.prefix(0) })
    }
}

impl<'a> Builder<'a> {
    /// Adds a context with the call that leads to it, and all that it calls.
    fn include(&mut self, context: Context<'a>, is_run: bool, trees: &TreeCache) -> Result<usize> {
        let caller = context.caller().map(|(call, _)| call.context);
        let exact = context.guide().filter(|_| context.is_compiled());
        let above = exact.map(|id| Key::new(context.calls.tree, id)).or(caller.map(Key::of));
        let from = match (above.and_then(|key| self.numbers.get(&key)), caller) {
            (Some(&known), _) => Some(known),
            (None, Some(caller)) => Some(self.include(caller, is_run, trees)?),
            (None, None) => None,
        };
        let node = self.number(context);
        if let Some(from) = from.filter(|&it| self.nodes[it].calls.iter().all(|it| it.node != node))
        {
            self.link(from, context, is_run);
        }
        while self.spread < self.nodes.len() {
            trees.ensure_wanted()?;
            self.add_calls(self.spread);
            self.spread += 1;
        }
        Ok(node)
    }

    fn number(&mut self, context: Context<'a>) -> usize {
        *self.numbers.entry(Key::of(context)).or_insert_with(|| {
            let (tree, id, frame) = (context.calls.tree, context.frame_id(), context.frame());
            let returns = tree.lister(id).typing(frame.result, true);
            let lines = frame.code.body.statements.iter().map(|statement| statement.line);
            self.nodes.push(Node {
                label: frames::call(&tree.analysis.world, &frame.instance),
                file: frame.method.file.clone(),
                line: frame.method.line,
                is_users: frame.method.is_users,
                is_unstable: returns.stability == Stability::Unstable,
                returns: returns.shown,
                dynamic_calls: 0,
                has_finding: false,
                is_troubled: false,
                has_trouble_below: false,
                verdict: tree.optimizations.verdict(&tree.analysis, id),
                calls: Vec::new(),
                callers: Vec::new(),
                allocations: OnceLock::new(),
                method: frame.instance.method,
                function: context.types().text(frame.method.name).to_owned(),
                last_line: lines.fold(frame.method.line, u32::max),
                signature: frame.instance.signature,
            });
            self.contexts.push(context);
            self.nodes.len() - 1
        })
    }

    fn add_calls(&mut self, from: usize) {
        let context = self.contexts[from];
        for (at, execution) in executions(context).into_iter().enumerate() {
            self.nodes[from].dynamic_calls += usize::from(execution == Execution::Dynamic);
            let (call, is_run) = (context.at(at), execution != Execution::NotRun);
            let mut callees: Vec<_> = match is_run && self.running.contains(&Key::of(context)) {
                true => call.successors().collect(),
                false => call.callees().collect(),
            };
            callees.dedup();
            callees.into_iter().for_each(|callee| self.link(from, callee, is_run));
        }
    }

    fn link(&mut self, from: usize, callee: Context<'a>, is_run: bool) {
        let (to, caller) = (self.number(callee), self.contexts[from]);
        let (step, reach, line) = match callee.entry().filter(|_| !callee.is_compiled()) {
            Some(entry) => {
                let (at, pick) = (entry.call.at, Pick::Method(entry.method, entry.signature));
                let reach = match entry.way {
                    Way::Call => Reach::Call,
                    Way::Dispatch => Reach::Dispatch,
                    Way::Task => Reach::Task,
                };
                (Step::Call(Site::typed(at), pick), reach, caller.at(at).statement().line)
            }
            None => (Step::Compiled, Reach::Compiled, 0),
        };
        let line = if line > 0 { line } else { caller.frame().method.line };
        let call = Link { node: to, step, reach, line, cost: Cost::default(), is_run };
        self.nodes[from].calls.push(call);
        self.nodes[to].callers.push(Link { node: from, ..call });
    }

    fn mark_trouble(&mut self) {
        let all = 0..self.nodes.len();
        let mut pending: Vec<_> = all.clone().filter(|&it| self.nodes[it].has_finding).collect();
        while let Some(node) = pending.pop() {
            for caller in self.nodes[node].callers.clone().iter().filter(|caller| caller.is_run) {
                if !std::mem::replace(&mut self.nodes[caller.node].has_trouble_below, true) {
                    pending.push(caller.node);
                }
            }
        }
        // An abstract result that stays inside a library, as in its scheduler, is no one's concern.
        for at in all {
            let heeds = |it: usize| self.contexts[it].is_own() || self.nodes[it].has_finding;
            let node = &self.nodes[at];
            let is_near = heeds(at) || node.callers.iter().any(|caller| heeds(caller.node));
            self.nodes[at].is_troubled = node.has_finding || node.is_unstable && is_near;
        }
    }
}
