//! Findings as owned data in the user's words, and their grouping by cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use clap::Args;
use rustc_hash::FxHashMap;

use super::source::SourceLoc;
use crate::listing::Position;
use crate::source::Rewrite;

// What is reported beyond the usual. Each is an option of `check`, and so a key of the project file.
#[derive(Args, Clone, Copy, Default, Debug)]
pub struct Scope {
    /// Also report calls on small unions, which cost only a branch
    #[arg(long = "unions")]
    pub small_unions: bool,
    /// Also report work that only builds an error
    #[arg(long)]
    pub error_paths: bool,
    /// Also report every dynamic call inside libraries, as `juliac --trim` needs
    #[arg(long)]
    pub libraries: bool,
    /// Also report allocations in loops
    #[arg(long)]
    pub allocations: bool,
    /// Also report loops that `@simd` or another order would speed up, and what Julia made of each
    #[arg(long)]
    pub loops: bool,
    /// Also report costly calls whose results are known already, or never change in their loops
    #[arg(long)]
    pub repeats: bool,
    /// As notes, the costly repeats that must stay.
    #[arg(skip)]
    pub needed_repeats: bool,
}

impl Scope {
    /// What the explorer lists.
    pub fn explored() -> Self {
        Self { repeats: true, needed_repeats: true, ..Self::default() }
    }

    /// The options of `check` that would report more.
    pub fn off(self) -> Vec<&'static str> {
        self.options(false)
    }

    pub fn on(self) -> Vec<&'static str> {
        self.options(true)
    }

    fn options(self, are_on: bool) -> Vec<&'static str> {
        let all = [
            ("allocations", self.allocations),
            ("loops", self.loops),
            ("repeats", self.repeats),
            ("libraries", self.libraries),
            ("unions", self.small_unions),
            ("error-paths", self.error_paths),
        ];
        all.into_iter().filter(|option| option.1 == are_on).map(|option| option.0).collect()
    }
}

/// All that one cause brings about.
#[derive(Debug)]
pub struct Finding {
    pub cause: Cause,
    /// At least one, and one a line at most. The gravest comes first, then the deepest in loops.
    pub occurrences: Vec<Occurrence>,
}

/// A symptom at one line.
#[derive(Debug)]
pub struct Occurrence {
    pub kind: SymptomKind,
    pub message: String,
    /// The nearest statement of the user's own.
    pub place: SourceLoc,
    pub position: Position,
    /// Whether it happens inside a library that the statement calls.
    pub is_inside: bool,
    /// Where in the library, if each such place is reported.
    pub inner: Option<SourceLoc>,
    /// How many loops it lies in, along the calls from the root. `None` if that is not known.
    pub loop_depth: Option<usize>,
    /// Whether a loop calls the user's method, which so is not one that only sets things up.
    pub is_called_in_loop: bool,
    /// The calls from the root to the frame where it happens.
    pub path: Vec<Arc<str>>,
    /// The number of that root, where several are checked together.
    pub root: usize,
}

impl Finding {
    /// That of the deepest occurrence.
    pub fn loop_depth(&self) -> Option<usize> {
        self.occurrences.iter().map(|occurrence| occurrence.loop_depth).max().flatten()
    }
}

impl Occurrence {
    pub fn new(kind: SymptomKind, message: String, place: SourceLoc, position: Position) -> Self {
        let (is_inside, inner, loop_depth, is_called_in_loop, path, root) = Default::default();
        Self {
            kind,
            message,
            place,
            position,
            is_inside,
            inner,
            loop_depth,
            is_called_in_loop,
            path,
            root,
        }
    }
}

/// A graver kind sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct SymptomKind {
    pub severity: Severity,
    pub name: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Severity {
    /// The statement throws.
    Error,
    Slow,
    /// Nothing can be said of the statement.
    Unknown,
    /// It costs little.
    Note,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Cause {
    /// Such as `abstract-field`.
    pub kind: &'static str,
    pub name: String,
    /// What is wrong, as a sentence without its full stop.
    pub message: String,
    pub advice: String,
    /// The line to change.
    pub place: SourceLoc,
    /// Other lines that play a part, each with that part.
    pub related: Vec<(String, SourceLoc)>,
    /// The lines as the advice would leave them.
    pub rewrite: Option<Rewrite>,
    /// Tells the cause from others of its kind and name.
    identity: String,
}

pub type CauseKey = (&'static str, String, String);

impl Cause {
    /// Two causes of one kind and name are the same if they are at the same line.
    pub fn new(kind: &'static str, name: &str, place: SourceLoc) -> Self {
        let (message, advice, related, rewrite) = Default::default();
        let identity = place.to_string();
        Self { kind, name: name.to_owned(), message, advice, place, related, rewrite, identity }
    }

    pub fn saying(self, message: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { message: message.into(), advice: advice.into(), ..self }
    }

    /// Parts that share a quoted line share a row. Methods are not quoted, so each has its own.
    pub fn with_related(self, related: impl IntoIterator<Item = (String, SourceLoc)>) -> Self {
        let (mut rows, mut numbers) = (Vec::<(Vec<_>, _)>::new(), FxHashMap::default());
        for (part, place) in related {
            let is_quoted = place.source.is_some();
            let row = if is_quoted {
                *numbers.entry(place.clone()).or_insert(rows.len())
            } else {
                rows.len()
            };
            match rows.get_mut(row) {
                Some((parts, _)) if parts.contains(&part) => {}
                Some((parts, _)) => parts.push(part),
                None => rows.push((vec![part], place)),
            }
        }
        let related = rows.into_iter().map(|(parts, place)| (parts.join("; "), place));
        Self { related: related.collect(), ..self }
    }

    /// For a cause that is the same at whatever line it is met.
    pub fn identified_by(self, identity: impl ToString) -> Self {
        Self { identity: identity.to_string(), ..self }
    }

    /// Equal for two that are the same cause.
    pub fn key(&self) -> CauseKey {
        (self.kind, self.name.clone(), self.identity.clone())
    }
}

/// By the user's line, and the library's if it is told.
type Lines = BTreeMap<(SourceLoc, Option<SourceLoc>), Occurrence>;

/// Collects occurrences under their causes.
#[derive(Default)]
pub struct Groups {
    groups: Vec<(Cause, Lines)>,
    numbers: FxHashMap<CauseKey, usize>,
    /// The root of the occurrences that are added from now on.
    pub root: usize,
}

impl Groups {
    /// The number of the cause's group, which must then be given an occurrence if it is new.
    pub fn number(&mut self, cause: &Cause) -> usize {
        *self.numbers.entry(cause.key()).or_insert_with(|| {
            self.groups.push((cause.clone(), BTreeMap::new()));
            self.groups.len() - 1
        })
    }

    pub fn has(&self, cause: &Cause) -> bool {
        self.numbers.contains_key(&cause.key())
    }

    /// A group keeps only the gravest occurrence on each line.
    pub fn add(&mut self, group: usize, new: Occurrence) {
        let lines = &mut self.groups[group].1;
        let weight = |it: &Occurrence| (it.kind, Reverse(it.loop_depth), it.is_inside);
        // Of two methods on one line, a capture may hold the text of only one.
        let bare = |it: &SourceLoc| SourceLoc { file: it.file.clone(), source: None, ..*it };
        let line = (bare(&new.place), new.inner.as_ref().map(bare));
        if lines.get(&line).is_none_or(|old| weight(&new) < weight(old)) {
            lines.insert(line, Occurrence { root: self.root, ..new });
        }
    }

    /// The deepest in loops first, then those in methods that a loop calls, then in the order of the source.
    pub fn finish(self) -> Vec<Finding> {
        let finding = |(cause, lines): (Cause, Lines)| {
            let mut occurrences: Vec<_> = lines.into_values().collect();
            occurrences.sort_by_key(|it| (it.kind, Reverse(it.loop_depth)));
            Finding { cause, occurrences }
        };
        let mut findings: Vec<_> = self.groups.into_iter().map(finding).collect();
        findings.sort_by_cached_key(|it| {
            let is_called_in_loop = it.occurrences.iter().any(|it| it.is_called_in_loop);
            (Reverse((it.loop_depth(), is_called_in_loop)), it.occurrences[0].place.clone())
        });
        findings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_one_line_whether_or_not_its_text_is_known() {
        let place = |source: Option<&str>| SourceLoc {
            file: "a.jl".into(),
            line: 3,
            source: source.map(String::from),
        };
        let kind = SymptomKind { severity: Severity::Slow, name: "dynamic-call" };
        let mut groups = Groups::default();
        let group = groups.number(&Cause::new("abstract-field", "A.x", place(None)));
        for source in [None, Some("f(a.x)")] {
            groups.add(
                group,
                Occurrence::new(
                    kind,
                    String::new(),
                    place(source),
                    Position { calls: Vec::new(), at: 0 },
                ),
            );
        }
        assert_eq!(groups.finish()[0].occurrences.len(), 1);
    }
}
