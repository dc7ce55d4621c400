//! Comments such as `# rlyeh: ignore box`: what they silence, and which of them do nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::outline::{Comment, Method, Outline};
use crate::diagnostics::{CauseKey, Coverage, Finding, KindName, Scope, SourceLoc};

const BAD: &str = "bad-comment";
const UNUSED: &str = "unused-comment";
const VERB: &str = "ignore";
/// How alike a word and a kind must be, from 0 to 1, for the kind to be suggested.
const LEAST_LIKENESS: f64 = 0.5;

#[derive(Debug)]
pub struct SourceFile {
    /// `None` in a capture, and for what was typed at a prompt.
    pub path: Option<PathBuf>,
    pub outline: Outline,
}

/// The files that a check has read, and what their comments have silenced.
#[derive(Default, Debug)]
pub struct Silencing {
    /// By the names that findings give them.
    pub files: BTreeMap<String, Arc<SourceFile>>,
    /// The file and the line of a comment, and a kind that it has silenced.
    used: BTreeSet<(String, u32, &'static str)>,
    silenced: BTreeSet<CauseKey>,
}

/// A comment that cannot be understood, or that silences nothing.
#[derive(Debug)]
pub struct CommentProblem {
    /// `bad-comment` or `unused-comment`.
    pub kind: &'static str,
    pub place: SourceLoc,
    pub message: String,
}

impl CommentProblem {
    pub fn is_unused(&self) -> bool {
        self.kind == UNUSED
    }
}

impl Silencing {
    /// Takes the silenced lines out of a finding, and tells whether any is left. A comment on the
    /// line of the cause that names the cause's kind silences them all.
    pub fn sift(&mut self, finding: &mut Finding) -> bool {
        let Finding { cause, occurrences } = finding;
        let (count, is_whole) = (occurrences.len(), self.silences(&cause.place, &[cause.kind]));
        occurrences
            .retain(|it| !self.silences(&it.place, &[it.kind.name, cause.kind]) && !is_whole);
        self.silenced.extend((occurrences.len() < count).then(|| cause.key()));
        !occurrences.is_empty()
    }

    fn silences(&mut self, place: &SourceLoc, kinds: &[&'static str]) -> bool {
        let Some(file) = self.files.get(&place.file) else { return false };
        let mut is_silenced = false;
        for comment in file.outline.comments.iter().filter(|it| it.covers.contains(&place.line)) {
            let named = named_kinds(comment).unwrap_or_default();
            for &kind in kinds.iter().filter(|kind| named.contains(kind)) {
                self.used.insert((place.file.clone(), comment.line, kind));
                is_silenced = true;
            }
        }
        is_silenced
    }

    /// How many findings have been silenced, at one of their lines or at all.
    pub fn count(&self) -> usize {
        self.silenced.len()
    }

    pub fn include(&mut self, other: Silencing) {
        self.files.extend(other.files);
        self.used.extend(other.used);
        self.silenced.extend(other.silenced);
    }

    pub(super) fn method_at(&self, place: &SourceLoc) -> Option<&Method> {
        self.files.get(&place.file)?.outline.method_at(place.line)
    }

    /// A comment is called unused only where its kind was looked for. `is_whole` says that every
    /// method was checked, so that nothing else can read a field or a global.
    pub fn problems(&self, seen: &Coverage, scope: Scope, is_whole: bool) -> Vec<CommentProblem> {
        let mut problems = Vec::new();
        for (name, file) in &self.files {
            for comment @ Comment { line, covers, .. } in &file.outline.comments {
                let place = SourceLoc { file: name.clone(), line: *line, source: None };
                let mut report = |kind, message| {
                    problems.push(CommentProblem { kind, place: place.clone(), message });
                };
                let Some(words) = named_kinds(comment) else {
                    let example = format!("`# rlyeh: {VERB} dynamic-call`");
                    report(BAD, format!("this silences nothing; write it as {example}"));
                    continue;
                };
                let is_outside_methods = file.outline.method_at(*covers.start()).is_none();
                let is_looked_for = |kind: &KindName| {
                    kind.is_looked_for(scope, seen.look(name, covers.clone()))
                        || is_whole && is_outside_methods && kind.is_declared
                };
                for word in words {
                    match KindName::find(word) {
                        None => report(BAD, no_such_kind(word)),
                        Some(kind) if self.used.contains(&(name.clone(), *line, kind.name)) => {}
                        Some(kind) if is_looked_for(kind) => {
                            report(UNUSED, format!("this check found no {word} here to silence"))
                        }
                        Some(_) => {}
                    }
                }
            }
        }
        problems
    }
}

/// The words after `ignore`, up to where a reason starts. `None` if there are none.
fn named_kinds(comment: &Comment) -> Option<Vec<&str>> {
    let mut words = comment.text.split_whitespace();
    words.next().filter(|&verb| verb == VERB)?;
    let (mut kinds, mut is_due) = (Vec::new(), true);
    for word in words.flat_map(|word| word.split_inclusive(',')) {
        let kind = word.trim_end_matches([',', ':', ';', '.']);
        if !kind.is_empty() {
            if !is_due && KindName::find(kind).is_none() {
                break;
            }
            kinds.push(kind);
        }
        is_due = word.ends_with(',');
        if word.ends_with([':', ';', '.']) {
            break;
        }
    }
    (!kinds.is_empty()).then_some(kinds)
}

fn no_such_kind(word: &str) -> String {
    let names = || KindName::ALL.iter().map(|kind| kind.name);
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&word.to_lowercase(), name);
    let nearest = names().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    let help = match nearest.filter(|it| likeness(it) >= LEAST_LIKENESS) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the kinds are {}", names().collect::<Vec<_>>().join(", ")),
    };
    format!("there is no kind of finding `{word}`; {help}")
}
