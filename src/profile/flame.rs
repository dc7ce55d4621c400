//! The stacks of a profile merged into a tree of functions, as a flame graph draws them.

use rustc_hash::FxHashMap;

use super::{Cost, Profile, Stop, Weight};

/// The first node stands for the whole run.
pub struct Flame {
    pub nodes: Vec<Node>,
}

#[derive(Default)]
pub struct Node {
    /// On the heaviest stack that passes through it. `None` for the whole run.
    pub stop: Option<Stop>,
    pub cost: Cost,
    /// Its own cost by the weight that the tree was built for.
    pub weight: f64,
    /// The weight of all that stands to its left.
    pub offset: f64,
    pub depth: usize,
    pub parent: usize,
    /// Heaviest first. None of them weighs nothing.
    pub children: Vec<usize>,
    /// The index of the heaviest stack that passes through it.
    stack: usize,
}

impl Flame {
    pub fn of(profile: &Profile, weight: Weight) -> Self {
        let mut order: Vec<_> = (0..profile.stacks.len()).collect();
        let weight_of = |&at: &usize| profile.stacks[at].cost.weight(weight);
        order.sort_by(|one, other| weight_of(other).total_cmp(&weight_of(one)));
        let (mut nodes, mut numbers) = (vec![Node::default()], FxHashMap::default());
        for stack in order {
            let (cost, mut at) = (profile.stacks[stack].cost, 0);
            nodes[0].cost += cost;
            for (above, call) in profile.activations(&profile.stacks[stack]).into_iter().enumerate()
            {
                let (parent, head) = (at, call.head());
                at = *numbers.entry((parent, &head.file, &head.function)).or_insert(nodes.len());
                if at == nodes.len() {
                    let (stop, depth) = (Some(call.stop()), above + 1);
                    nodes.push(Node { stop, depth, parent, stack, ..Node::default() });
                    nodes[parent].children.push(at);
                }
                nodes[at].cost += cost;
            }
        }
        nodes.iter_mut().for_each(|node| node.weight = node.cost.weight(weight));
        // A parent comes before its children, so its offset is known by then.
        for at in 0..nodes.len() {
            let mut children = std::mem::take(&mut nodes[at].children);
            children.retain(|&child| nodes[child].weight > 0.0);
            children.sort_by(|&one, &other| nodes[other].weight.total_cmp(&nodes[one].weight));
            let mut offset = nodes[at].offset;
            for &child in &children {
                nodes[child].offset = offset;
                offset += nodes[child].weight;
            }
            nodes[at].children = children;
        }
        Self { nodes }
    }

    /// A node, its parent, and so on up to the first.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&at| (at > 0).then(|| self.nodes[at].parent))
    }

    /// The nodes of one depth under a node, from left to right.
    pub fn level(&self, top: usize, depth: usize) -> Vec<usize> {
        (self.nodes[top].depth..depth).fold(vec![top], |level, _| {
            level.iter().flat_map(|&at| self.nodes[at].children.iter().copied()).collect()
        })
    }

    /// The calls that lead to a node, and the one that it goes on to, on its heaviest stack.
    pub fn path(&self, profile: &Profile, node: usize) -> (Vec<Stop>, Option<Stop>) {
        let Node { stack, depth, .. } = self.nodes[node];
        let calls = profile.stacks.get(stack).map(|it| profile.activations(it)).unwrap_or_default();
        let mut stops = calls.into_iter().map(|it| it.stop());
        (stops.by_ref().take(depth).collect(), stops.next())
    }
}
