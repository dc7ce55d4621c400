//! Which nodes of a graph lie on every path to which others.
//!
//! The tree is found by the iteration of Cooper, Harvey and Kennedy: in reverse postorder, a node's
//! parent is the nearest common ancestor of the predecessors placed so far. Each round can only move
//! a parent towards the root, so the rounds end, and they end at the true tree for any graph.

use smallvec::SmallVec;

/// The neighbours of one node.
pub type Edges = SmallVec<[usize; 2]>;

pub struct Dominators {
    parents: Vec<Option<usize>>,
    preorder: Vec<usize>,
    /// For each node, the part of `preorder` that it dominates: empty if it cannot be reached.
    subtrees: Vec<std::ops::Range<usize>>,
}

/// The same graph with every edge turned round.
pub fn reversed(graph: &[Edges]) -> Vec<Edges> {
    let mut reversed = vec![Edges::new(); graph.len()];
    for (from, edges) in graph.iter().enumerate() {
        for &to in edges {
            reversed[to].push(from);
        }
    }
    reversed
}

/// For each node, whether a path leads to it from one of `starts` that leaves no `barrier`.
pub fn reachable(graph: &[Edges], starts: &[usize], barrier: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut seen = vec![false; graph.len()];
    let mut pending = starts.to_vec();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut seen[node], true) && !barrier(node) {
            pending.extend(&graph[node]);
        }
    }
    seen
}

impl Dominators {
    pub fn new(successors: &[Edges], root: usize) -> Self {
        let parents = parents(successors, root);
        let mut children = vec![Edges::new(); parents.len()];
        for (node, parent) in parents.iter().enumerate() {
            if let Some(parent) = *parent {
                children[parent].push(node);
            }
        }
        let mut preorder = Vec::with_capacity(parents.len());
        let mut subtrees = vec![0..0; parents.len()];
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            subtrees[node] = preorder.len()..preorder.len() + 1;
            preorder.push(node);
            pending.extend(children[node].iter().rev());
        }
        for &node in preorder.iter().rev() {
            if let Some(parent) = parents[node] {
                subtrees[parent].end = subtrees[parent].end.max(subtrees[node].end);
            }
        }
        Self { parents, preorder, subtrees }
    }

    /// The nearest other node that dominates this one.
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    /// The nodes that can be reached, each after its dominators, siblings in their own order.
    pub fn preorder(&self) -> &[usize] {
        &self.preorder
    }

    /// Every node that can be reached dominates itself.
    pub fn dominates(&self, above: usize, below: usize) -> bool {
        let below = &self.subtrees[below];
        !below.is_empty() && self.subtrees[above].contains(&below.start)
    }

    /// For each node, the joins at which its dominance ends.
    pub fn frontiers(&self, predecessors: &[Edges]) -> Vec<Edges> {
        let mut frontiers = vec![Edges::new(); predecessors.len()];
        for &join in &self.preorder {
            for &from in &predecessors[join] {
                let mut above = Some(from);
                while let Some(node) = above.filter(|_| above != self.parents[join]) {
                    if frontiers[node].last() != Some(&join) {
                        frontiers[node].push(join);
                    }
                    above = self.parents[node];
                }
            }
        }
        frontiers
    }
}

fn parents(successors: &[Edges], root: usize) -> Vec<Option<usize>> {
    let postorder = postorder(successors, root);
    let mut rank = vec![0; successors.len()];
    for (position, &node) in postorder.iter().enumerate() {
        rank[node] = position;
    }
    let predecessors = reversed(successors);
    let mut parents = vec![None; successors.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &node in postorder.iter().rev().skip(1) {
            let is_placed = |&from: &usize| from == root || parents[from].is_some();
            let placed = predecessors[node].iter().copied().filter(is_placed);
            let parent = placed.reduce(|mut a, mut b| {
                while a != b {
                    let lower = if rank[a] < rank[b] { &mut a } else { &mut b };
                    *lower = parents[*lower].unwrap_or(root);
                }
                a
            });
            changed |= std::mem::replace(&mut parents[node], parent) != parent;
        }
    }
    parents
}

fn postorder(successors: &[Edges], root: usize) -> Vec<usize> {
    let mut order = Vec::with_capacity(successors.len());
    let mut seen = vec![false; successors.len()];
    seen[root] = true;
    let mut path = vec![(root, successors[root].iter())];
    while let Some((node, remaining)) = path.last_mut() {
        match remaining.next() {
            Some(&next) if !std::mem::replace(&mut seen[next], true) => {
                path.push((next, successors[next].iter()));
            }
            Some(_) => {}
            None => {
                order.push(*node);
                path.pop();
            }
        }
    }
    order
}
