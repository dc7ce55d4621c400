//! The calls, reads and assignments that the body of a definition runs itself.

use std::ops::RangeInclusive;

use super::definition::{Definition, iterations, threaded_loop};
use super::syntax::Node;

/// Macros that leave the expressions in them as they are.
const PLAIN_MACROS: [&str; 7] =
    ["inbounds", "simd", "inline", "noinline", "boundscheck", "preserve", "assume_effects"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Call,
    Read,
    Write,
}

pub struct Mention<'a> {
    pub node: Node<'a>,
    pub role: Role,
    /// The lines that its lowered statement may have. Julia gives a statement the line of the
    /// latest statement of a block to start, or of a macro around it.
    pub lines: Vec<RangeInclusive<u32>>,
    /// Whether a macro may have dropped, changed or moved it.
    pub is_uncertain: bool,
}

#[derive(Clone)]
struct Scope {
    statement_line: u32,
    macro_lines: Vec<RangeInclusive<u32>>,
    is_uncertain: bool,
}

/// In the order of evaluation.
pub fn mentions<'a>(definition: &Definition<'a>, method_line: u32) -> Vec<Mention<'a>> {
    let statement_line = definition.whole.first_line().min(method_line);
    let scope = Scope { statement_line, macro_lines: Vec::new(), is_uncertain: false };
    let mut found = Found(Vec::new());
    for variable in threaded_iterations(definition.whole).into_iter().filter_map(Node::first) {
        found.target(variable, variable.last_line(), &scope);
    }
    found.value(definition.body, &scope);
    found.0
}

fn threaded_iterations(node: Node) -> Vec<Node> {
    threaded_loop(node).and_then(Node::first).map(iterations).unwrap_or_default()
}

struct Found<'a>(Vec<Mention<'a>>);

impl<'a> Found<'a> {
    fn add(&mut self, node: Node<'a>, role: Role, last_line: u32, scope: &Scope) {
        let lines = [scope.statement_line..=last_line].into_iter().chain(scope.macro_lines.clone());
        self.0.push(Mention {
            node,
            role,
            lines: lines.collect(),
            is_uncertain: scope.is_uncertain,
        });
    }

    fn values(&mut self, nodes: impl IntoIterator<Item = Node<'a>>, scope: &Scope) {
        nodes.into_iter().for_each(|node| self.value(node, scope));
    }

    fn value(&mut self, node: Node<'a>, scope: &Scope) {
        let statement = |node: Node| Scope { statement_line: node.first_line(), ..scope.clone() };
        match node.kind() {
            _ if node.name().is_some() => self.add(node, Role::Read, node.last_line(), scope),
            // Only what the first `for` iterates over is evaluated outside the generator.
            "generator" => {
                let first = node.children().nth(1).map(iterations).unwrap_or_default();
                self.values(first.into_iter().filter_map(Node::last), scope);
            }
            // Of any other definition, only the range of a threaded loop is.
            _ if Definition::of(node).is_some() => {
                let ranges = threaded_iterations(node).into_iter().filter_map(Node::last);
                self.values(ranges, &Scope { is_uncertain: true, ..scope.clone() });
            }
            "quote" | "curly" | "struct" | "where" | "cmdstring" | "var" => {}
            "block" if !node.text().starts_with('(') => {
                node.children().for_each(|child| self.value(child, &statement(child)));
            }
            "elseif" => self.values(node.children(), &statement(node)),
            "let" => {
                let bindings = node.first().filter(|first| first.kind() == "block");
                let bindings = bindings.into_iter().flat_map(Node::children);
                self.values(bindings.filter(|it| it.is_assignment()).chain(node.last()), scope);
            }
            "local" | "global" | "const" => {
                self.values(node.children().filter(|child| child.is_assignment()), scope);
            }
            "string" => self.values(node.children().filter(|it| it.kind() == "parens"), scope),
            "catch" => self.values(node.last(), scope),
            "::" => self.values(node.first(), scope),
            "comparison" => self.values(node.children().step_by(2), scope),
            "macrocall" => self.macro_call(node, scope),
            _ if node.is_assignment() || node.kind() == "in" => self.assignment(node, scope),
            "call" | "dotcall" | "ref" | "." | "juxtapose" | "tuple" | "vect" => {
                self.operands(node, scope);
                self.add(node, Role::Call, node.last_line(), scope);
            }
            _ => self.values(node.children(), scope),
        }
    }

    fn macro_call(&mut self, node: Node<'a>, scope: &Scope) {
        let mut inner = scope.clone();
        inner.is_uncertain |= !node.macro_name().is_some_and(|name| PLAIN_MACROS.contains(&name));
        inner.macro_lines.push(scope.statement_line..=node.first_line());
        self.values(node.children().skip(1), &inner);
    }

    fn operands(&mut self, node: Node<'a>, scope: &Scope) {
        let operands = match node.called() {
            Some((function, arguments)) => {
                self.values(Some(function).filter(|it| !it.is_leaf() && it.kind() != "."), scope);
                arguments
            }
            None if node.kind() == "." => Vec::from_iter(node.first()),
            None => node.children().collect(),
        };
        operands.into_iter().for_each(|operand| self.operand(operand, node.is_dotted(), scope));
    }

    /// A dotted call that is fused into the one around it has no value of its own.
    fn operand(&mut self, node: Node<'a>, is_fused: bool, scope: &Scope) {
        match node.kind() {
            "parameters" => self.operands(node, scope),
            "=" if Definition::of(node).is_none() => self.values(node.last(), scope),
            _ if is_fused && node.bare().kind() == "dotcall" => self.operands(node.bare(), scope),
            _ => self.value(node, scope),
        }
    }

    fn assignment(&mut self, node: Node<'a>, scope: &Scope) {
        let (Some(target), Some(source)) = (node.first(), node.last()) else { return };
        if node.is_dotted() {
            self.operand(source, true, scope);
            self.operands(target, scope);
        } else {
            self.value(source, scope);
            self.target(target, node.last_line(), scope);
        }
    }

    fn target(&mut self, node: Node<'a>, last_line: u32, scope: &Scope) {
        match node.kind() {
            _ if node.name().is_some() => self.add(node, Role::Write, last_line, scope),
            "tuple" | "parens" | "parameters" | "..." | "outer" => {
                node.children().for_each(|child| self.target(child, last_line, scope));
            }
            "::" => node.first().into_iter().for_each(|it| self.target(it, last_line, scope)),
            "ref" | "." => self.operands(node, scope),
            _ => {}
        }
    }
}
