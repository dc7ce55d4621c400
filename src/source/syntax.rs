//! A syntax tree over the source, in the shapes of Julia 1.12's parser.

use std::ops::Range;

use crate::world::ParsedSource;

const DEEPEST_NODE: usize = 1000;

/// The parser's flags.
const DOTTED: u16 = 2;
const INFIX: u16 = 8;
const POSTFIX: u16 = 24;
const PARENTHESIZED: u16 = 32;

pub struct Syntax {
    pub text: String,
    first_line: u32,
    line_starts: Vec<usize>,
    entries: Vec<Entry>,
    roots: Vec<usize>,
}

struct Entry {
    kind: String,
    flags: u16,
    bytes: Range<usize>,
    children: Vec<usize>,
    height: usize,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    syntax: &'a Syntax,
    /// Higher than that of each child, and of all that ends before it starts.
    pub id: usize,
}

impl Syntax {
    /// Nodes that do not form trees over the text are dropped, all together.
    pub fn new(parsed: ParsedSource) -> Self {
        let (entries, roots) = forest(&parsed).unwrap_or_default();
        let ends = parsed.text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(ends).collect();
        Self { text: parsed.text, first_line: parsed.first_line, line_starts, entries, roots }
    }

    pub fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        self.roots.iter().map(|&id| Node { syntax: self, id })
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|id| Node { syntax: self, id })
    }

    pub fn node(&self, id: usize) -> Node<'_> {
        Node { syntax: self, id }
    }

    pub fn line_of(&self, byte: usize) -> u32 {
        let before = self.line_starts.partition_point(|&start| start <= byte) - 1;
        self.first_line.saturating_add(before as u32)
    }

    /// Each line with its first byte.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.line_starts.iter().copied().zip(self.text.split('\n'))
    }
}

fn forest(parsed: &ParsedSource) -> Option<(Vec<Entry>, Vec<usize>)> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut roots = Vec::new();
    for node in &parsed.nodes {
        let bytes = node.start..node.end;
        parsed.text.get(bytes.clone())?;
        let children: Vec<usize> = roots.split_off(roots.len().checked_sub(node.child_count)?);
        let height = children.iter().map(|&child| entries[child].height + 1).max().unwrap_or(0);
        (height <= DEEPEST_NODE).then_some(())?;
        let mut entry =
            Entry { kind: node.kind.clone(), flags: node.flags, bytes, children, height };
        // Julia 1.10 puts a call inside its `do`, and 1.12 the `do` inside the call.
        if let ("do", &[call, parameters, body]) = (&*entry.kind, &entry.children[..]) {
            let closure = entries[call].bytes.end..node.end;
            parsed.text.get(closure.clone())?;
            let inner = Entry { bytes: closure, children: vec![parameters, body], ..entry };
            let mut children = std::mem::take(&mut entries[call].children);
            children.push(entries.len());
            let kind = std::mem::take(&mut entries[call].kind);
            entry = Entry { kind, flags: 0, bytes: node.start..node.end, children, height };
            entries.push(inner);
        }
        roots.push(entries.len());
        entries.push(entry);
    }
    Some((entries, roots))
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.syntax.entries[self.id]
    }

    pub fn kind(self) -> &'a str {
        &self.entry().kind
    }

    pub fn bytes(self) -> Range<usize> {
        self.entry().bytes.clone()
    }

    pub fn text(self) -> &'a str {
        &self.syntax.text[self.bytes()]
    }

    /// The source from its end on.
    pub fn following(self) -> &'a str {
        &self.syntax.text[self.bytes().end..]
    }

    /// What stands before it on its first line.
    pub fn preceding(self) -> &'a str {
        self.syntax.text[..self.bytes().start].rsplit('\n').next().unwrap_or_default()
    }

    /// The white space that its first line starts with.
    pub fn indent(self) -> &'a str {
        let before = self.preceding();
        &before[..before.len() - before.trim_start().len()]
    }

    /// Whether another node is this one or a part of it.
    pub fn holds(self, other: Node) -> bool {
        let (own, others) = (self.bytes(), other.bytes());
        other.id <= self.id && own.start <= others.start && others.end <= own.end
    }

    /// Itself and all its parts.
    pub fn parts(self) -> impl Iterator<Item = Node<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.children())))
    }

    pub fn first_line(self) -> u32 {
        self.syntax.line_of(self.bytes().start)
    }

    pub fn last_line(self) -> u32 {
        self.syntax.line_of(self.bytes().end)
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator {
        self.entry().children.iter().map(move |&id| Node { id, ..self })
    }

    pub fn first(self) -> Option<Node<'a>> {
        self.children().next()
    }

    pub fn last(self) -> Option<Node<'a>> {
        self.children().next_back()
    }

    pub fn is_leaf(self) -> bool {
        self.entry().children.is_empty()
    }

    /// Without the parentheses around it.
    pub fn bare(self) -> Node<'a> {
        match self.first() {
            Some(inner) if self.kind() == "parens" => inner.bare(),
            _ => self,
        }
    }

    /// The variable or operator that it is.
    pub fn name(self) -> Option<&'a str> {
        let text = self.text();
        let is_operator = self.kind() == text && !text.starts_with(char::is_alphabetic);
        let is_name = self.kind() == "Identifier" || is_operator || matches!(text, "in" | "isa");
        (self.is_leaf() && is_name && !matches!(text, "" | "begin" | "end")).then_some(text)
    }

    /// The name of the macro that it calls, without its module.
    pub fn macro_name(self) -> Option<&'a str> {
        self.first().filter(|_| self.kind() == "macrocall")?.text().rsplit(['@', '.']).next()
    }

    pub fn is_dotted(self) -> bool {
        self.kind() == "dotcall" || self.entry().flags & DOTTED != 0
    }

    /// Whether it is `=`, `+=` or the like, with or without a dot.
    pub fn is_assignment(self) -> bool {
        self.kind().ends_with('=') && !self.is_leaf()
    }

    /// The function of a call, and its other children.
    pub fn called(self) -> Option<(Node<'a>, Vec<Node<'a>>)> {
        let mut children: Vec<_> = self.children().collect();
        let at = usize::from(matches!(self.entry().flags & POSTFIX, INFIX | POSTFIX));
        let is_call = matches!(self.kind(), "call" | "dotcall") && at < children.len();
        is_call.then(|| (children.remove(at), children))
    }

    /// Whether it is indexed, called or transposed, or has a field read from it.
    pub fn is_object(self) -> bool {
        self.following().starts_with(['.', '[', '(', '\'']) && !self.following().starts_with("...")
    }

    /// Whether a `::` after it would seem to belong to its last part alone.
    pub fn needs_parentheses(self) -> bool {
        match self.kind() {
            "call" | "dotcall" => self.entry().flags & POSTFIX != 0,
            "tuple" => self.entry().flags & PARENTHESIZED == 0,
            kind => matches!(kind, "juxtapose" | "?" | "&&" | "||" | "comparison"),
        }
    }
}
