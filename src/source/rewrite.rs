//! Changes to a piece of source, as the whole lines that they touch.

use std::ops::Range;

use super::syntax::{Node, Syntax};

/// Some lines of a file, and those that are to take their place.
#[derive(Clone, PartialEq, Debug)]
pub struct Rewrite {
    pub first_line: u32,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

/// Changes that do not overlap. What is put in at one place keeps the order of the calls.
pub struct Draft<'a> {
    syntax: &'a Syntax,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Draft<'a> {
    pub fn new(syntax: &'a Syntax) -> Self {
        Self { syntax, edits: Vec::new() }
    }

    pub fn replace(&mut self, bytes: Range<usize>, text: impl Into<String>) {
        self.edits.push((bytes, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Takes out a statement that has its lines to itself, and says whether it has.
    pub fn remove_lines(&mut self, statement: Node) -> bool {
        let (before, bytes) = (statement.preceding(), statement.bytes());
        let after = statement.following().split_inclusive('\n').next().unwrap_or_default();
        let is_alone = before.trim().is_empty() && after.trim().is_empty();
        if is_alone {
            self.replace(bytes.start - before.len()..bytes.end + after.len(), "");
        }
        is_alone
    }

    /// Moves in each line that starts within these bytes, those of the changes so far included.
    pub fn indent(&mut self, bytes: Range<usize>, by: &str) {
        for (_, new) in self.edits.iter_mut().filter(|(old, _)| bytes.contains(&old.start)) {
            *new = new.replace('\n', &format!("\n{by}"));
        }
        for (start, text) in self.syntax.lines() {
            let is_covered = self.edits.iter().any(|(old, _)| old.contains(&start));
            if bytes.contains(&start) && !is_covered && !text.trim().is_empty() {
                self.insert(start, by);
            }
        }
    }

    /// `None` if nothing is changed, or two changes overlap.
    pub fn finish(mut self) -> Option<Rewrite> {
        self.edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let (text, first, last) = (&self.syntax.text, self.edits.first()?, self.edits.last()?);
        let start = text[..first.0.start].rfind('\n').map_or(0, |at| at + 1);
        let end = text[last.0.end..].find('\n').map_or(text.len(), |at| last.0.end + at);
        let (mut new, mut done) = (String::new(), start);
        for (bytes, replacement) in &self.edits {
            new.extend([text.get(done..bytes.start)?, replacement]);
            done = bytes.end;
        }
        new.push_str(&text[done..end]);
        let lines = |text: &str| text.lines().map(|it| it.trim_end_matches('\r').into()).collect();
        let first_line = self.syntax.line_of(start);
        Some(Rewrite { first_line, before: lines(&text[start..end]), after: lines(&new) })
    }
}
