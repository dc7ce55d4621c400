//! The views of a frame that are no listing of statements: its source with the inferred types in
//! place, its syntax tree, and Julia's LLVM IR and native code for it.

mod definition;
mod lowering;
mod machine;
mod mentions;
mod placing;
mod syntax;

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashMap;

pub(super) use definition::is_keyword_body;

use super::places::Place;
use super::{Explorer, Query, Stability, Stage, Unavailable};
use crate::lattice::Elem;
use crate::tree::Lister;
use placing::Placed;
use syntax::{Node, Syntax};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rendering {
    Source,
    Syntax,
    /// `debug` keeps the comments that name source lines and inlined functions.
    Llvm {
        debug: bool,
    },
    Native {
        debug: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Text {
    pub rendering: Rendering,
    pub lines: Vec<TextLine>,
    /// Why types are lacking, or what else the reader should know.
    pub note: Option<String>,
}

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
    pub stability: Stability,
}

impl Explorer {
    pub fn text(&mut self, query: &Query, rendering: Rendering) -> Result<Text> {
        self.guarded(|explorer| {
            let what = match rendering {
                Rendering::Source => "the source",
                Rendering::Syntax => "the syntax tree",
                Rendering::Llvm { .. } => "LLVM IR",
                Rendering::Native { .. } => "native code",
            };
            let place = explorer.place(query, what)?;
            let (lines, note) = match rendering {
                Rendering::Llvm { debug } => explorer.machine(&place, "llvm", debug, what)?,
                Rendering::Native { debug } => explorer.machine(&place, "native", debug, what)?,
                _ => explorer.annotated(&place, rendering)?,
            };
            Ok(Text { rendering, lines, note: note.map(str::to_owned) })
        })
    }

    fn machine(&self, place: &Place, language: &str, debug: bool, what: &str) -> Result<Noted> {
        self.require_julia(what)?;
        let frame = place.tree.frame(place.frame);
        let (method, signature) = (frame.instance.method, frame.instance.signature);
        let listing = self.reader.machine_code(&self.world.types, language, method, signature);
        let listing =
            listing.ok_or_else(|| anyhow!("Julia could not make {what} for this frame"))?;
        let note = "Julia compiles this for the argument types alone, without the constants.";
        let lines = machine::lines(&listing.map_err(Unavailable)?, debug);
        let caveat = "These types are abstract: what runs is compiled for the concrete ones.";
        let is_abstract = !self.world.types.is_dispatch_tuple(signature);
        Ok((lines, is_abstract.then_some(caveat).or(frame.is_specialized.then_some(note))))
    }

    fn annotated(&self, place: &Place, rendering: Rendering) -> Result<Noted> {
        let frame = place.tree.frame(place.frame);
        let Some(parsed) = self.reader.syntax(frame.instance.method, frame.method.is_users) else {
            self.require_julia(match frame.method.is_users {
                true => "source that the capture left out",
                false => "the source of Julia's own methods",
            })?;
            bail!(Unavailable(format!("Julia has no source in {}.", frame.method.file)));
        };
        let syntax = Syntax::new(parsed);
        let placed = placing::place(&self.world.types, frame, &syntax);
        let (whole, known) = match placed {
            Some(Placed { definition, types }) => (Some(definition.whole), types),
            None => (None, None),
        };
        let note = match (whole, &known) {
            (None, _) => Some("No types: no one definition here is surely this method's."),
            (_, None) => Some("No types: this is a wrapper that Julia made. Descend to the body."),
            _ if frame.method.is_generated => Some("The typed view has the generated code."),
            _ => None,
        };
        let lister = Lister::new(&place.tree, place.frame, Stage::Typed);
        let writer = Writer { lister, known: known.unwrap_or_default(), syntax: &syntax };
        let roots = whole.map_or_else(|| syntax.roots().collect(), |whole| vec![whole]);
        let mut lines = Vec::new();
        match rendering {
            Rendering::Syntax => roots.iter().for_each(|&root| writer.tree(root, 0, &mut lines)),
            _ => lines = writer.source(whole),
        }
        Ok((lines, note))
    }
}

type Noted = (Vec<TextLine>, Option<&'static str>);

struct Writer<'a> {
    lister: Lister<'a>,
    known: FxHashMap<usize, Elem>,
    syntax: &'a Syntax,
}

impl Writer<'_> {
    /// The type of a node, to go before the byte `at`.
    fn insert(&self, node: Node, at: usize) -> Option<Insert> {
        let &elem = self.known.get(&node.id)?;
        let typing = self.lister.typing(elem, true);
        // What is known of fields, and what a test says, would bury the code; the typed view has it.
        let is_brief = elem.constant().is_some() || !typing.facts.is_empty();
        let ty = if is_brief {
            typing.shown
        } else {
            self.lister.typing(Elem::of(elem.ty()), true).shown
        };
        Some(Insert { at, punctuation: "::", ty, stability: typing.stability })
    }

    fn source(&self, whole: Option<Node>) -> Vec<TextLine> {
        let mut inserts = Vec::new();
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
        let is_object = node.following().starts_with(['.', '[', '(', '\''])
            && !node.following().starts_with("...");
        let is_telling = |insert: &Insert| {
            let declared = bare.last().filter(|_| bare.kind() == "::").map(Node::text);
            let is_stable = !insert.stability.is_warned_of();
            !node.following().starts_with("::")
                && declared.is_none_or(|declared| words(declared) != words(&insert.ty))
                && insert.ty != format!("Const({})", bare.text())
                && !(is_object && is_stable)
        };
        let Some(insert) = self.insert(bare, bytes.end).filter(is_telling) else {
            return bare.children().for_each(|child| self.annotate(child, inserts));
        };
        let mark =
            |at, punctuation| Insert { at, punctuation, ty: String::new(), ..insert.clone() };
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
        let inserts = Vec::from_iter(self.insert(node, text.len()));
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
