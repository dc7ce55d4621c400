//! Every frame that a call reaches, once each, with the calls between them. The call tree, the
//! finder and the callers among the explored calls are all views of it.

use std::rc::Rc;

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::query::GONE;
use super::{Inquiry, Program, Query, Step};
use crate::diagnostics::{CallTree, Execution, executions};
use crate::infer::FrameId;
use crate::lattice::Layers;
use crate::listing::{Stability, Verdict};
use crate::tree::{Edge, FrameRef, Site, Tree, TreeCache};
use crate::world::{MethodId, names};

/// Each task or closure takes an inference of its own, and may start ever new ones.
const MOST_TREES: usize = 64;

#[derive(Debug)]
pub struct BuildGraph(pub Query);

#[derive(Debug)]
pub struct CallGraph {
    /// The first is the root.
    pub nodes: Vec<Node>,
    /// The frame of the query that it was asked for.
    pub current: usize,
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
    /// Whether a frame that it runs, at any depth, has a dynamic call.
    pub has_trouble_below: bool,
    pub verdict: Verdict,
    pub calls: Vec<Link>,
    /// The first is on a shortest path from the root.
    pub callers: Vec<Link>,
    method: MethodId,
}

/// One end of a call.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The other end.
    pub node: usize,
    /// From the caller to the callee.
    pub step: Step,
    /// In the caller.
    pub line: u32,
    /// Whether the call is made when all goes well: it is not folded, and builds no error.
    is_run: bool,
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

    /// The nearest node of each method, the user's first.
    pub fn methods(&self) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let is_new = |&node: &usize| seen.insert(self.nodes[node].method);
        let mut firsts: Vec<_> = (0..self.nodes.len()).filter(is_new).collect();
        firsts.sort_by_key(|&node| !self.nodes[node].is_users);
        firsts
    }
}

#[derive(Default)]
struct Builder {
    nodes: Vec<Node>,
    frames: Vec<FrameRef>,
    numbers: FxHashMap<(*const Tree, FrameId), usize>,
    other_trees: usize,
}

impl Inquiry for BuildGraph {
    type Answer = CallGraph;
    const WHAT: &str = "the call tree";

    fn of_program(self, Program { trees, .. }: &mut Program) -> Result<CallGraph> {
        let (root, layers) = (self.0.prefix(0), self.0.layers);
        let mut builder = Builder::default();
        builder.number(root.frame(trees)?);
        builder.spread(trees, layers, 0)?;

        // The path may take steps that no call does, as to a method of a dynamic call.
        let mut current = 0;
        for step in self.0.path {
            let (from, known) = (current, builder.nodes.len());
            let (step, next) = step.take(&builder.frames[from], trees, layers)?.context(GONE)?;
            current = builder.number(next);
            if current >= known {
                builder.link(from, current, step, false);
                builder.spread(trees, layers, known)?;
            }
        }
        builder.mark_trouble();
        Ok(CallGraph { nodes: builder.nodes, current, root })
    }
}

impl Builder {
    fn number(&mut self, at: FrameRef) -> usize {
        *self.numbers.entry((Rc::as_ptr(&at.tree), at.id)).or_insert_with(|| {
            let (FrameRef { tree, id }, frame) = (&at, at.frame());
            let returns = tree.lister(*id).typing(frame.result, true);
            self.nodes.push(Node {
                label: names::call(&tree.analysis.world.types, frame.instance.signature),
                file: frame.method.file.clone(),
                line: frame.method.line,
                is_users: frame.method.is_users,
                is_unstable: returns.stability == Stability::Unstable,
                returns: returns.shown,
                dynamic_calls: 0,
                has_trouble_below: false,
                verdict: tree.optimizations.verdict(&tree.analysis, *id),
                calls: Vec::new(),
                callers: Vec::new(),
                method: frame.instance.method,
            });
            self.frames.push(at);
            self.nodes.len() - 1
        })
    }

    /// Adds the calls of each node from `first` on, and so of those that they reach.
    fn spread(&mut self, trees: &mut TreeCache, layers: Layers, first: usize) -> Result<()> {
        let main = self.frames[first].tree.clone();
        let calls = CallTree::new(&main);
        let mut from = first;
        while let Some(FrameRef { tree, id }) = self.frames.get(from).cloned() {
            trees.ensure_wanted()?;
            let executions = match Rc::ptr_eq(&main, &tree) {
                true => executions(&calls, id),
                false => executions(&CallTree::new(&tree), id),
            };
            for (at, &execution) in executions.iter().enumerate() {
                self.nodes[from].dynamic_calls += usize::from(execution == Execution::Dynamic);
                for edge in tree.typed_edges(id, at) {
                    let Some(callee) = self.destination(trees, &tree, &edge, layers) else {
                        continue;
                    };
                    let site = Site::typed(at);
                    let to = self.number(callee);
                    self.link(
                        from,
                        to,
                        Step::Call(site, edge.pick()),
                        execution != Execution::NotRun,
                    );
                }
            }
            from += 1;
        }
        Ok(())
    }

    /// Of what inference did not enter, only the user's methods are worth an inference of their own.
    fn destination(
        &mut self,
        trees: &mut TreeCache,
        tree: &Rc<Tree>,
        edge: &Edge,
        layers: Layers,
    ) -> Option<FrameRef> {
        if let Some(id) = edge.frame {
            return Some(FrameRef { tree: tree.clone(), id });
        }
        let is_new = || !tree.frames().iter().any(|&id| tree.frame(id).instance == edge.matched);
        let is_wanted = trees.world.method(edge.matched.method)?.is_users && is_new();
        self.other_trees += usize::from(is_wanted);
        let has_room = self.other_trees <= MOST_TREES;
        (is_wanted && has_room).then(|| trees.root(&edge.matched, layers).ok())?
    }

    fn link(&mut self, from: usize, to: usize, step: Step, is_run: bool) {
        let frame = self.frames[from].frame();
        let line = match step {
            Step::Call(site, _) => frame.code.body.statements.get(site.origin).map(|it| it.line),
            Step::Compiled => None,
        };
        let line = line.filter(|&line| line > 0).unwrap_or(frame.method.line);
        self.nodes[from].calls.push(Link { node: to, step, line, is_run });
        self.nodes[to].callers.push(Link { node: from, step, line, is_run });
    }

    fn mark_trouble(&mut self) {
        let mut pending: Vec<_> =
            (0..self.nodes.len()).filter(|&node| self.nodes[node].dynamic_calls > 0).collect();
        while let Some(node) = pending.pop() {
            for caller in self.nodes[node].callers.clone().iter().filter(|caller| caller.is_run) {
                if !std::mem::replace(&mut self.nodes[caller.node].has_trouble_below, true) {
                    pending.push(caller.node);
                }
            }
        }
    }
}
