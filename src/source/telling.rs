//! Which of a definition's types tell its reader something that the source does not.
//!
//! A variable's type is told where the variable is bound, where it differs from what was last told
//! of that name, and wherever it is abstract. A call's is told only where an abstract type or a
//! union starts, and not on each call that it then flows through.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Definition, iterations};
use super::mentions::{Role, mentions};
use super::syntax::Node;
use crate::lattice::Elem;
use crate::listing::Stability;
use crate::types::{Ty, Types};

pub struct Telling<'a> {
    types: &'a Types,
    /// What the reader takes each variable to be so far.
    told: FxHashMap<&'a str, Ty>,
    /// The ids of the nodes whose types are told.
    pub nodes: FxHashSet<usize>,
}

impl<'a> Telling<'a> {
    pub fn new(types: &'a Types) -> Self {
        Self { types, told: FxHashMap::default(), nodes: FxHashSet::default() }
    }

    /// `known` has the value of each node. A task's body is read after the method around it.
    pub fn read(&mut self, definition: &Definition<'a>, known: &FxHashMap<usize, Elem>) {
        let types = self.types;
        let stability = |node: Node| known.get(&node.id).map(|&it| Stability::of(types, it));
        let is_harmful = |node: Node| stability(node).is_some_and(Stability::is_warned_of);
        for parameter in &definition.parameters {
            self.nodes.insert(parameter.node.id);
            self.told.extend(known.get(&parameter.node.id).map(|it| (parameter.name, it.ty())));
        }
        // A declared result is converted to its type, so only an abstract one is news.
        let result = definition.signature.filter(|&it| it.kind() != "::" || is_harmful(it));
        self.nodes.extend(result.map(|it| it.id));

        let (mut loop_variables, mut assigned) = (FxHashSet::default(), FxHashSet::default());
        for node in definition.whole.parts() {
            match (node.kind(), node.first(), node.last()) {
                ("for", Some(head), _) => {
                    let targets = iterations(head).into_iter().filter_map(Node::first);
                    loop_variables.extend(targets.flat_map(Node::parts).map(|it| it.id));
                }
                ("=", Some(target), Some(value)) if target.name().is_some() => {
                    assigned.extend(is_harmful(target).then_some(value.bare().id));
                }
                _ => {}
            }
        }
        for mention in mentions(definition, definition.whole.first_line()) {
            let node = mention.node;
            let Some(ty) = known.get(&node.id).map(|elem| elem.ty()) else { continue };
            let is_told = match (mention.role, node.name()) {
                (Role::Read, _) if node.is_object() && !is_harmful(node) => false,
                (Role::Read | Role::Write, Some(name)) => {
                    self.told.insert(name, ty) != Some(ty)
                        || loop_variables.contains(&node.id)
                        || stability(node) == Some(Stability::Unstable)
                }
                _ => {
                    let is_as_bad = |part: Node| stability(part) >= stability(node);
                    is_harmful(node)
                        && !assigned.contains(&node.id)
                        && !node.parts().skip(1).any(is_as_bad)
                }
            };
            self.nodes.extend(is_told.then_some(node.id));
        }
    }
}
