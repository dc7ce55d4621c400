//! The expression of the source that a frame's statement comes from.

use rustc_hash::FxHashMap;

use super::matching::{Matched, match_frame};
use super::syntax::{Node, Syntax};
use crate::infer::Frame;
use crate::types::Types;

/// The definition of one frame's method.
pub struct Written<'a> {
    pub syntax: &'a Syntax,
    pub whole: Node<'a>,
    pub body: Node<'a>,
    /// For some statements, the id of the call that each surely comes from.
    pub calls: FxHashMap<usize, usize>,
}

impl<'a> Written<'a> {
    /// `None` unless the frame's code is surely the body of one definition.
    pub fn find(types: &Types, frame: &Frame, syntax: &'a Syntax) -> Option<Self> {
        let Matched { definition, types, calls, .. } = match_frame(types, frame, syntax)?;
        types.map(|_| Self { syntax, whole: definition.whole, body: definition.body, calls })
    }

    /// The expression for a statement that stands at `line` and calls `function`.
    pub fn call(&self, at: usize, line: u32, function: &str) -> Option<Node<'a>> {
        let kinds: &[&str] = match function {
            "collect" => &["comprehension"],
            "string" => &["string"],
            "vcat" | "hvcat" => &["vcat"],
            "hcat" => &["hcat"],
            _ => &[],
        };
        let only_literal = || {
            let is_it = |it: &Node| kinds.contains(&it.kind()) && it.first_line() == line;
            let mut found = self.body.parts().filter(is_it);
            let is_named = |it: Node| it.name() == Some(function) && it.first_line() == line;
            found.next().filter(|_| found.next().is_none() && !self.body.parts().any(is_named))
        };
        self.calls.get(&at).map(|&id| self.syntax.node(id)).or_else(only_literal)
    }

    /// A part of the body, then each node around it, as far as the body.
    pub fn outwards(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let inner = |outer: &Node<'a>| outer.children().find(|child| child.holds(node));
        let mut path: Vec<_> = std::iter::successors(Some(self.body), inner).collect();
        path.reverse();
        path
    }
}
