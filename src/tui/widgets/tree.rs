//! A graph shown as a tree, of which only what has been unfolded is ever built.

use crate::view::{Role, Row};

/// Deeper rows are indented no further.
const DEEPEST_INDENT: usize = 24;

pub trait Hierarchy {
    /// What a row remembers of the edge that led to it.
    type Edge: Copy;

    /// Each with its node.
    fn children(&self, node: usize) -> Vec<(usize, Self::Edge)>;
    fn has_children(&self, node: usize) -> bool;
    /// Orders the children at the end of a path of edges from a root.
    fn arrange(&self, _path: &[Self::Edge], _children: &mut [(usize, Self::Edge)]) {}
    /// A row's marks, which are equally wide in every row and stand before the indent, and its text.
    fn describe(&self, item: &TreeItem<Self::Edge>) -> (Row, Row);
}

pub struct TreeItem<E> {
    pub node: usize,
    /// `None` for a root.
    pub edge: Option<E>,
    depth: usize,
    /// Whether its node is also one of its ancestors.
    is_recursive: bool,
}

pub struct Tree<H: Hierarchy> {
    pub hierarchy: H,
    /// Those that are shown, in order.
    pub items: Vec<TreeItem<H::Edge>>,
}

impl<H: Hierarchy> Tree<H> {
    pub fn new(hierarchy: H, roots: impl IntoIterator<Item = usize>) -> Self {
        let root = |node| TreeItem { node, edge: None, depth: 0, is_recursive: false };
        Self { hierarchy, items: roots.into_iter().map(root).collect() }
    }

    pub fn is_unfolded(&self, at: usize) -> bool {
        self.items.get(at + 1).is_some_and(|next| next.depth > self.items[at].depth)
    }

    pub fn unfold(&mut self, at: usize) {
        let TreeItem { node, depth, is_recursive, .. } = self.items[at];
        if is_recursive || self.is_unfolded(at) {
            return;
        }
        let above: Vec<_> = self.ancestors(at).map(|at| self.items[at].node).collect();
        let item = |(node, edge)| TreeItem {
            node,
            edge: Some(edge),
            depth: depth + 1,
            is_recursive: above.contains(&node),
        };
        let mut path: Vec<_> = self.ancestors(at).filter_map(|at| self.items[at].edge).collect();
        path.reverse();
        let mut children = self.hierarchy.children(node);
        self.hierarchy.arrange(&path, &mut children);
        self.items.splice(at + 1..at + 1, children.into_iter().map(item));
    }

    pub fn fold(&mut self, at: usize) {
        let count = self.below(at).count();
        self.items.drain(at + 1..at + 1 + count);
    }

    /// The rows under a row, at any depth.
    pub fn below(&self, at: usize) -> impl Iterator<Item = usize> {
        (at + 1..self.items.len())
            .take_while(move |&it| self.items[it].depth > self.items[at].depth)
    }

    /// A row, its parent, and so on up.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| {
            self.items[..at].iter().rposition(|item| item.depth < self.items[at].depth)
        })
    }

    /// Where a row's text starts, after its marks, its indentation and its sign.
    pub fn text_column(&self, at: usize) -> usize {
        let item = &self.items[at];
        self.hierarchy.describe(item).0.width() + 2 * item.depth.min(DEEPEST_INDENT) + 2
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.items.iter().enumerate().map(|(at, item)| {
            let sign = match item.is_recursive {
                true => "↺ ",
                false if self.is_unfolded(at) => "▾ ",
                false if self.hierarchy.has_children(item.node) => "▸ ",
                false => "  ",
            };
            let (marks, text) = self.hierarchy.describe(item);
            let indent = "│ ".repeat(item.depth.min(DEEPEST_INDENT));
            marks.and(Role::Border, indent).and(Role::Key, sign).then(text)
        })
    }
}
