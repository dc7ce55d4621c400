//! The functions, closures, generators and tasks in a piece of source, and which of them a frame may be.

use rustc_hash::FxHashSet;

use super::syntax::Node;
use crate::world::names::is_keyword_body;

/// Macros that make a closure of their last argument.
const TASK_MACROS: [&str; 3] = ["spawn", "async", "task"];
/// The arguments of the closure that `@threads` makes.
const THREAD_ARGUMENTS: [&str; 2] = ["tid", "onethread"];

pub struct Definition<'a> {
    pub whole: Node<'a>,
    /// `f(x)` or `f(x)::T`, without its `where`s; `None` for a closure without a name.
    pub signature: Option<Node<'a>>,
    pub parameters: Vec<Parameter<'a>>,
    pub body: Node<'a>,
}

pub struct Parameter<'a> {
    pub name: &'a str,
    /// With its declared type and its dots, but not its default.
    pub node: Node<'a>,
}

impl<'a> Definition<'a> {
    pub fn of(whole: Node<'a>) -> Option<Self> {
        let (first, last) = (whole.first()?, whole.last()?);
        let mut definition = Self { whole, signature: None, parameters: Vec::new(), body: last };
        match whole.kind() {
            "function" | "macro" | "=" if !whole.is_dotted() => {
                let signature = peeled(first, &["where", "parens"]);
                let head = peeled(signature, &["::", "where", "parens"]);
                if let Some((function, arguments)) = head.called() {
                    definition.signature = Some(signature);
                    let object = Some(function.bare()).filter(|function| function.kind() == "::");
                    object.into_iter().chain(arguments).for_each(|node| definition.declare(node));
                } else if whole.kind() == "function" {
                    head.children().for_each(|node| definition.declare(node));
                } else {
                    return None;
                }
            }
            "->" | "do" => match peeled(first, &["where", "parens"]) {
                all if matches!(all.kind(), "tuple" | "block") => {
                    all.children().for_each(|node| definition.declare(node));
                }
                only => definition.declare(only),
            },
            "generator" => definition.body = first,
            "filter" => {}
            "macrocall" if TASK_MACROS.contains(&whole.macro_name()?) => {}
            "macrocall" => definition.body = threaded_loop(whole)?.last()?,
            _ => return None,
        }
        Some(definition)
    }

    fn declare(&mut self, node: Node<'a>) {
        match (node.kind(), node.first(), node.last()) {
            ("parameters", ..) => node.children().for_each(|child| self.declare(child)),
            ("=" | "parens", Some(inner), _) | ("macrocall", _, Some(inner)) => self.declare(inner),
            _ => {
                let typed = peeled(node, &["..."]);
                let is_nameless = typed.kind() == "::" && typed.children().len() == 1;
                let name =
                    peeled(typed, &["::"]).name().filter(|&name| name != "_" && !is_nameless);
                self.parameters.extend(name.map(|name| Parameter { name, node }));
            }
        }
    }

    /// Whether it may be that of a method with this name and line.
    pub fn may_define(&self, method: &str, line: u32) -> bool {
        let head = self.signature.map(|signature| peeled(signature, &["::", "where", "parens"]));
        let is_named_alike = match head.and_then(Node::called) {
            Some((function, _)) => function.name().is_none_or(|name| {
                method.trim_start_matches('@') == name || is_keyword_body(method, name)
            }),
            None => method.starts_with('#'),
        };
        // A generator's method has the line of the statement that holds it, or none.
        let has_line = (self.whole.first_line()..=self.whole.last_line()).contains(&line);
        is_named_alike && (has_line || self.is_generator())
    }

    /// Whether code with these named arguments can be its body. A wrapper's lacks some.
    pub fn takes(&self, arguments: &FxHashSet<&str>) -> bool {
        if self.is_generator() {
            let mut variables = FxHashSet::default();
            iterations(self.whole).iter().for_each(|it| names_in(it.first(), &mut variables));
            return arguments.is_subset(&variables);
        }
        if threaded_loop(self.whole).is_some() {
            return arguments.iter().all(|name| THREAD_ARGUMENTS.contains(name));
        }
        *arguments == self.parameters.iter().map(|parameter| parameter.name).collect()
    }

    fn is_generator(&self) -> bool {
        matches!(self.whole.kind(), "generator" | "filter")
    }
}

/// The `for` of a call of `@threads`.
pub fn threaded_loop(node: Node) -> Option<Node> {
    node.last().filter(|last| node.macro_name() == Some("threads") && last.kind() == "for")
}

/// Each `x in xs` of a generator, a filter or a group of them.
pub fn iterations(node: Node) -> Vec<Node> {
    match node.kind() {
        "generator" => node.children().skip(1).flat_map(iterations).collect(),
        "filter" => node.children().rev().skip(1).rev().flat_map(iterations).collect(),
        "iteration" | "cartesian_iterator" => node.children().collect(),
        _ => vec![node],
    }
}

fn names_in<'a>(node: Option<Node<'a>>, names: &mut FxHashSet<&'a str>) {
    let Some(node) = node else { return };
    names.extend(node.name());
    node.children().for_each(|child| names_in(Some(child), names));
}

/// The first child, for as long as the node is of one of these kinds.
fn peeled<'a>(node: Node<'a>, kinds: &[&str]) -> Node<'a> {
    match node.first() {
        Some(inner) if kinds.contains(&node.kind()) => peeled(inner, kinds),
        _ => node,
    }
}
