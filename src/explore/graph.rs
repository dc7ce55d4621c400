//! Every frame that a call reaches, once each, with the calls between them. The call tree, the
//! finder and the callers among the explored calls are all views of it.

use std::rc::Rc;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Place;
use super::{Explorer, Query, Site, Stability, Stage, Step, names};
use crate::diagnostics::Running;
use crate::infer::FrameId;
use crate::opt::Verdict;
use crate::tree::Lister;
use crate::tree::{Edge, Tree};
use crate::world::MethodId;

/// Tasks and the like each take an inference of their own, and may start ever new ones.
const MOST_TREES: usize = 64;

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
    places: Vec<Place>,
    numbers: FxHashMap<(*const Tree, FrameId), usize>,
    other_trees: usize,
}

impl Explorer {
    pub fn graph(&mut self, query: &Query) -> Result<CallGraph> {
        self.guarded(|explorer| {
            let root = Query { path: Vec::new(), ..query.clone() };
            let mut builder = Builder::default();
            builder.number(explorer.place(&root, "the call tree")?);
            builder.spread(explorer, query, 0)?;

            // The path may take steps that no call does, as to a method of a dynamic call.
            let mut current = 0;
            for &step in &query.path {
                let (from, known) = (current, builder.nodes.len());
                let next = explorer.step(&builder.places[from], step, query.layers)?;
                let (step, place) = next.context("the frame is no longer there")?;
                current = builder.number(place);
                if current >= known {
                    builder.link(from, current, step, false);
                    builder.spread(explorer, query, known)?;
                }
            }
            builder.mark_trouble();
            Ok(CallGraph { nodes: builder.nodes, current, root })
        })
    }
}

impl Builder {
    fn number(&mut self, place: Place) -> usize {
        *self.numbers.entry((Rc::as_ptr(&place.tree), place.frame)).or_insert_with(|| {
            let Place { tree, frame: id } = &place;
            let frame = tree.frame(*id);
            let returns = Lister::new(tree, *id, Stage::Typed).typing(frame.result, true);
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
            self.places.push(place);
            self.nodes.len() - 1
        })
    }

    /// Adds the calls of each node from `first` on, and so of those that they reach.
    fn spread(&mut self, explorer: &mut Explorer, query: &Query, first: usize) -> Result<()> {
        let main = self.places[first].tree.clone();
        let explainer = main.explainer();
        let mut from = first;
        while let Some(Place { tree, frame: id }) = self.places.get(from).cloned() {
            ensure!(!explorer.monitor.cancelled.load(Ordering::SeqCst), "cancelled");
            let overview = match Rc::ptr_eq(&main, &tree) {
                true => explainer.overview(id),
                false => tree.explainer().overview(id),
            };
            for (at, &running) in overview.iter().enumerate() {
                self.nodes[from].dynamic_calls += usize::from(running == Running::Dynamic);
                for edge in tree.typed_edges(id, at) {
                    let Some(place) = self.destination(explorer, &tree, &edge, query) else {
                        continue;
                    };
                    let site = Site::typed(at);
                    let to = self.number(place);
                    self.link(from, to, Step::Call(site, edge.pick()), running != Running::Aside);
                }
            }
            from += 1;
        }
        Ok(())
    }

    /// Of what inference did not enter, only the user's methods are worth an inference of their own.
    fn destination(
        &mut self,
        explorer: &mut Explorer,
        tree: &Rc<Tree>,
        edge: &Edge,
        query: &Query,
    ) -> Option<Place> {
        if let Some(frame) = edge.frame {
            return Some(Place { tree: tree.clone(), frame });
        }
        let is_new = || !tree.frames().iter().any(|&id| tree.frame(id).instance == edge.matched);
        let is_wanted = explorer.world.method(edge.matched.method)?.is_users && is_new();
        self.other_trees += usize::from(is_wanted);
        let has_room = self.other_trees <= MOST_TREES;
        (is_wanted && has_room).then(|| explorer.root(&edge.matched, query.layers).ok())?
    }

    fn link(&mut self, from: usize, to: usize, step: Step, is_run: bool) {
        let frame = self.places[from].tree.frame(self.places[from].frame);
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
