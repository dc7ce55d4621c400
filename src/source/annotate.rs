//! Writes out a definition, or its syntax tree, with the inferred types.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Matched, match_frame};
use super::syntax::{Node, Syntax};
use super::telling::Telling;
use crate::lattice::Elem;
use crate::listing::{Lister, Stability};
use crate::tree::FrameRef;
use crate::world::ParsedSource;

#[derive(Clone, Debug)]
pub struct TextLine {
    /// As it is in the file, so it may hold control characters.
    pub text: String,
    /// The source line that it is or comes from, or 0.
    pub line: u32,
    /// In the order of the text.
    pub inserts: Vec<Insert>,
}

/// A type to put into a line, or a parenthesis that goes with one.
#[derive(Clone, Debug)]
pub struct Insert {
    /// The byte that it goes before.
    pub at: usize,
    /// `::` or `)::` before a type, or else `(` or `)`.
    pub punctuation: &'static str,
    pub ty: String,
    /// What stands for it unless every type is asked for. `None` if it is then left out.
    pub brief: Option<String>,
    pub stability: Stability,
    /// The variable that it is the type of.
    pub variable: Option<String>,
}

/// The source of a frame, with the types that could be matched to its expressions.
pub struct Annotated<'a> {
    /// Why types are lacking.
    pub note: Option<&'static str>,
    /// The frame's, then one for each task.
    listers: Vec<Lister<'a>>,
    syntax: Syntax,
    /// The node of the frame's definition, if it was found.
    whole: Option<usize>,
    /// By the id of each node, with the index of its lister.
    known: FxHashMap<usize, (usize, Elem)>,
    /// The nodes whose types are shown unless every type is asked for.
    telling: FxHashSet<usize>,
    as_declared: Vec<usize>,
}

impl<'a> Annotated<'a> {
    /// `tasks` are the bodies of those that the frame starts, from the same file.
    pub fn new(at: &'a FrameRef, tasks: &'a [FrameRef], parsed: ParsedSource) -> Self {
        let syntax = Syntax::new(parsed);
        let types = &at.tree.analysis.world.types;
        let matched = |it: &FrameRef| match_frame(types, it.frame(), &syntax);
        let (whole, own, as_declared) = match matched(at) {
            Some(Matched { definition, types, as_declared, .. }) => {
                (Some(definition.whole.id), types.map(|it| (definition, it)), as_declared)
            }
            None => (None, None, Vec::new()),
        };
        let note = match (whole, &own) {
            (None, _) => Some("No types: no one definition here is surely this method's."),
            (_, None) => Some("No types: this is a wrapper that Julia made. Descend to the body."),
            _ if at.frame().method.is_generated => Some("The typed view has the generated code."),
            _ => None,
        };
        let inner = tasks.iter().map(|task| {
            let Matched { definition, types, .. } = matched(task)?;
            let lines = definition.whole.first_line()..=definition.whole.last_line();
            lines.contains(&task.frame().method.line).then_some((definition, types?))
        });
        let (mut known, mut telling) = (FxHashMap::default(), Telling::new(types));
        for (index, body) in [own].into_iter().chain(inner).enumerate() {
            let Some((definition, values)) = body else { continue };
            telling.read(&definition, &values);
            known.extend(values.into_iter().map(|(node, elem)| (node, (index, elem))));
        }
        let telling = telling.nodes;
        let listers = [at].into_iter().chain(tasks).map(|it| it.tree.lister(it.id)).collect();
        Self { note, listers, syntax, whole, known, telling, as_declared }
    }

    pub fn syntax_tree(&self) -> Vec<TextLine> {
        let roots = self.whole().map_or_else(|| self.syntax.roots().collect(), |whole| vec![whole]);
        let mut lines = Vec::new();
        roots.into_iter().for_each(|root| self.tree(root, 0, &mut lines));
        lines
    }

    fn whole(&self) -> Option<Node<'_>> {
        self.syntax.nodes().nth(self.whole?)
    }

    /// The type of a node, to go before the byte `at`.
    fn insert(&self, node: Node, at: usize) -> Option<Insert> {
        let &(index, elem) = self.known.get(&node.id)?;
        let lister = &self.listers[index];
        let typing = lister.typing(elem, true);
        // Partial structs and conditionals are too long to show here. The typed view has them.
        let plain = match typing.facts.is_empty() {
            true => lister.typing(Elem::of(elem.ty()), true).shown,
            false => typing.shown.clone(),
        };
        let is_repeated = typing.facts.is_empty() && self.as_declared.contains(&node.id);
        Some(Insert {
            at,
            punctuation: "::",
            ty: if elem.constant().is_some() { typing.shown } else { plain.clone() },
            brief: (self.telling.contains(&node.id) && !is_repeated).then_some(plain),
            stability: typing.stability,
            variable: node.name().map(str::to_owned),
        })
    }

    pub fn source(&self) -> Vec<TextLine> {
        let (whole, mut inserts) = (self.whole(), Vec::new());
        whole.into_iter().for_each(|whole| self.annotate(whole, &mut inserts));
        inserts.sort_by_key(|insert| insert.at);
        let mut inserts = inserts.into_iter().peekable();
        let wanted = whole.map_or(0..=u32::MAX, |whole| whole.first_line()..=whole.last_line());
        let line = |(start, text): (usize, &str)| {
            let here = std::iter::from_fn(|| inserts.next_if(|it| it.at <= start + text.len()));
            let inserts = here.map(|insert| Insert { at: insert.at - start, ..insert }).collect();
            TextLine { text: text.to_owned(), line: self.syntax.line_of(start), inserts }
        };
        self.syntax.lines().map(line).filter(|line| wanted.contains(&line.line)).collect()
    }

    /// Where inserts share a byte, outer openings come first and outer types last.
    fn annotate(&self, node: Node, inserts: &mut Vec<Insert>) {
        let (bare, bytes) = (node.bare(), node.bytes());
        let is_object = node.is_object();
        let is_useful = |insert: &Insert| {
            let declared = bare.last().filter(|_| bare.kind() == "::").map(Node::text);
            let is_stable = !insert.stability.is_warned_of();
            !node.following().starts_with("::")
                && declared.is_none_or(|declared| words(declared) != words(&insert.ty))
                && (insert.stability == Stability::Constant
                    || insert.brief.is_some()
                    || !self.as_declared.contains(&bare.id))
                && insert.ty != format!("Const({})", bare.text())
                && !(is_object && is_stable)
        };
        let Some(insert) = self.insert(bare, bytes.end).filter(is_useful) else {
            return bare.children().for_each(|child| self.annotate(child, inserts));
        };
        let mark = |at, punctuation| {
            let brief = insert.brief.as_ref().map(|_| String::new());
            Insert { at, punctuation, ty: String::new(), brief, variable: None, ..insert }
        };
        let is_wrapped = node.needs_parentheses();
        let openings = usize::from(is_wrapped) + usize::from(is_object);
        inserts.extend(std::iter::repeat_n(mark(bytes.start, "("), openings));
        bare.children().for_each(|child| self.annotate(child, inserts));
        inserts
            .push(Insert { punctuation: if is_wrapped { ")::" } else { "::" }, ..insert.clone() });
        inserts.extend(is_object.then(|| mark(bytes.end, ")")));
    }

    fn tree(&self, node: Node, depth: usize, lines: &mut Vec<TextLine>) {
        let label = match node.text().lines().next() {
            Some(text) if node.is_leaf() && node.kind() != "block" => text,
            _ => node.kind(),
        };
        let text = "  ".repeat(depth) + label + if node.is_leaf() { "" } else { " " };
        let always = |insert: Insert| Insert { brief: Some(insert.ty.clone()), ..insert };
        let inserts = Vec::from_iter(self.insert(node, text.len()).map(always));
        lines.push(TextLine { text, line: node.first_line(), inserts });
        node.children().for_each(|child| self.tree(child, depth + 1, lines));
    }
}

/// What two spellings of one type have in common, whatever its modules and the order of a union.
fn words(ty: &str) -> Vec<&str> {
    let words = ty
        .split([' ', ',', '{', '}'])
        .flat_map(|word| word.rsplit('.').next())
        .filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(|word| if word == "Int" { "Int64" } else { word }).collect();
    words.sort_unstable();
    words
}
