//! Puts a new statement into a definition, where it runs just before some expression.

use crate::source::{Draft, Node, Rewrite, Written, iterations};

/// Macros within which a call that was matched to its statement means what it does outside.
const TRANSPARENT_MACROS: [&str; 10] = [
    "inbounds", "simd", "inline", "noinline", "preserve", "views", "fastmath", "threads", "time",
    "timed",
];
/// Expressions that evaluate each of their parts, once and in the same scope.
const STRICT: [&str; 21] = [
    "in",
    "call",
    "dotcall",
    "ref",
    ".",
    "tuple",
    "vect",
    "parens",
    "juxtapose",
    "return",
    "parameters",
    "comprehension",
    "typed_comprehension",
    "::",
    "...",
    "hcat",
    "vcat",
    "row",
    "string",
    "local",
    "macrocall",
];
/// Those that surely evaluate only their first part.
const CONDITIONAL: [&str; 8] =
    ["if", "?", "&&", "||", "comparison", "for", "iteration", "cartesian_iterator"];
const SCOPES: [&str; 4] = ["for", "while", "let", "try"];
const STEP: &str = "    ";

pub struct Editor<'w, 'a> {
    pub written: &'w Written<'a>,
    pub draft: Draft<'a>,
}

impl<'w, 'a> Editor<'w, 'a> {
    pub fn new(written: &'w Written<'a>) -> Self {
        Self { written, draft: Draft::new(written.syntax) }
    }

    pub fn finish(self) -> Option<Rewrite> {
        self.draft.finish()
    }

    /// The statement that surely evaluates a node. For a definition with no block, its body.
    pub fn statement(&self, node: Node<'a>) -> Option<Node<'a>> {
        let path = self.written.outwards(node);
        for (depth, pair) in path.windows(2).enumerate() {
            let (part, around) = (pair[0], pair[1]);
            let is_first =
                |outer: Node, inner: Node| outer.first().is_some_and(|it| it.id == inner.id);
            // The bindings of a `let` are a block too.
            let binds =
                path.get(depth + 2).is_some_and(|&it| it.kind() == "let" && is_first(it, around));
            match around.kind() {
                "block" => return (!binds).then_some(part),
                kind if CONDITIONAL.contains(&kind) && is_first(around, part) => {}
                kind if STRICT.contains(&kind) || around.is_assignment() => {}
                _ => return None,
            }
        }
        path.last().copied()
    }

    /// Has `new` run before one that `statement` gave.
    pub fn put_before(&mut self, statement: Node<'a>, new: &str) {
        let (whole, start) = (self.written.whole, statement.bytes().start);
        if statement.id != self.written.body.id {
            let starts_line = statement.preceding().trim().is_empty();
            let gap = if starts_line { format!("\n{}", statement.indent()) } else { "; ".into() };
            self.draft.insert(start, format!("{new}{gap}"));
        } else if let ("=" | "function", Some(signature)) = (whole.kind(), whole.first()) {
            let indent = whole.indent();
            let word = if matches!(statement.kind(), "for" | "while") { "" } else { "return " };
            self.draft.insert(whole.bytes().start, "function ");
            let lines = format!("\n{indent}{STEP}{new}\n{indent}{STEP}{word}");
            self.draft.replace(signature.bytes().end..start, lines);
            self.draft.insert(statement.bytes().end, format!("\n{indent}end"));
        } else {
            self.draft.insert(start, format!("({new}; "));
            self.draft.insert(statement.bytes().end, ")");
        }
    }

    /// Makes two loops of a `for` with several ranges, and has `new` run before the one that starts
    /// with the range at `index`. A `break` would then leave only one.
    pub fn split(&mut self, cycle: Node<'a>, index: usize, new: &str) -> Option<()> {
        let is_bare = self.statement(cycle)?.id == cycle.id && self.can_indent(cycle);
        (is_bare && !cycle.parts().any(|it| it.kind() == "break")).then_some(())?;
        let (ranges, indent) = (iterations(cycle.first()?), cycle.indent());
        let (outer, inner) = (ranges.get(index - 1)?.bytes().end, ranges.get(index)?.bytes().start);
        self.draft.replace(outer..inner, format!("\n{indent}{STEP}{new}\n{indent}{STEP}for "));
        self.draft.indent(inner + 1..cycle.bytes().end, STEP);
        self.draft.insert(cycle.bytes().end, format!("\n{indent}end"));
        Some(())
    }

    /// Whether a statement starts its line, and means the same when its lines are moved in.
    pub fn can_indent(&self, statement: Node<'a>) -> bool {
        let is_rigid = |it: Node| it.kind().ends_with("string") && it.text().contains('\n');
        statement.id != self.written.body.id
            && statement.preceding().trim().is_empty()
            && !statement.parts().any(is_rigid)
    }

    /// Puts a statement that `can_indent` into an `if`, after `new`.
    pub fn guard(&mut self, statement: Node<'a>, test: &str, new: &str) {
        let (bytes, indent) = (statement.bytes(), statement.indent());
        self.draft.indent(bytes.start + 1..bytes.end, STEP);
        self.draft.insert(bytes.start, format!("if {test}\n{indent}{STEP}{new}\n{indent}{STEP}"));
        self.draft.insert(bytes.end, format!("\n{indent}end"));
    }

    /// The outermost scope that holds a node but not all of some others.
    pub fn scope_apart(&self, node: Node<'a>, others: &[Node<'a>]) -> Option<Node<'a>> {
        let path = self.written.outwards(node);
        let is_apart = |pair: &&[Node<'a>]| {
            SCOPES.contains(&pair[1].kind()) && !others.iter().all(|&it| pair[0].holds(it))
        };
        path.windows(2).rfind(is_apart).map(|pair| pair[1])
    }

    /// The assignment of a node's value to a plain variable, with that variable.
    pub fn assignment(&self, node: Node<'a>) -> Option<(Node<'a>, &'a str)> {
        let around = *self.written.outwards(node).get(1)?;
        let is_plain = around.kind() == "=" && !around.is_dotted();
        let is_statement = self.statement(around).is_some_and(|it| it.id == around.id);
        (is_plain && is_statement).then_some((around, around.first()?.name()?))
    }

    /// Whether no macro around a node may have changed what it means.
    pub fn is_plain(&self, node: Node<'a>) -> bool {
        self.macros(node).all(|name| TRANSPARENT_MACROS.contains(&name))
    }

    pub fn macros(&self, node: Node<'a>) -> impl Iterator<Item = &'a str> {
        self.written.outwards(node).into_iter().filter_map(Node::macro_name)
    }
}
