//! What triage needs of a source file: its comments to rlyeh, and the lines of its methods.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::statements::{Statement, statements};
use super::tokens::{Kind, Token, tokens};

const MARK: &str = "rlyeh:";

/// A capture holds it as JSON.
#[derive(Default, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub comments: Vec<Comment>,
    /// Those that lie in no other, in order. A closure is a part of the method around it.
    methods: Vec<Method>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Comment {
    pub line: u32,
    /// The lines that it speaks of.
    pub covers: RangeInclusive<u32>,
    /// What follows `rlyeh:`.
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Method {
    pub function: String,
    pub lines: RangeInclusive<u32>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let tokens = tokens(text);
        let mut statements = statements(text, &tokens);
        statements.sort_by_key(|it| (*it.lines.start(), Reverse(*it.lines.end())));
        let mut methods: Vec<Method> = Vec::new();
        for Statement { lines, defines, .. } in &statements {
            if let Some(function) = defines
                && methods.last().is_none_or(|outer| outer.lines.end() < lines.start())
            {
                methods.push(Method { function: (*function).to_owned(), lines: lines.clone() });
            }
        }
        let comment = |(at, token): (usize, &Token)| {
            let is_trailing = || {
                let mut earlier = tokens[..at].iter().rev().map(|it| it.kind);
                earlier.find(|&it| it != Kind::Comment).is_some_and(|it| it != Kind::Newline)
            };
            let text = addressed(&text[token.bytes.clone()], is_trailing)?.to_owned();
            let line = token.first_line;
            let target = match is_trailing() {
                true => Some(line),
                false => next_code(&tokens[at..], &statements),
            };
            let covers = target.and_then(|it| extent(&statements, it)).unwrap_or(line..=line);
            Some(Comment { line, covers, text })
        };
        let comments = tokens.iter().enumerate().filter(|it| it.1.kind == Kind::Comment);
        Self { comments: comments.filter_map(comment).collect(), methods }
    }

    pub fn method_at(&self, line: u32) -> Option<&Method> {
        let at = self.methods.partition_point(|it| *it.lines.end() < line);
        self.methods.get(at).filter(|it| it.lines.contains(&line))
    }
}

/// What a comment says to rlyeh. After code, that may follow another comment; on a line of its
/// own, it would be the comment of code that has been commented out.
fn addressed(comment: &str, is_trailing: impl Fn() -> bool) -> Option<&str> {
    let inside = comment.strip_prefix("#=").map(|it| it.strip_suffix("=#").unwrap_or(it));
    let mut parts = inside.unwrap_or(comment).split('#').map(str::trim).filter(|it| !it.is_empty());
    let first = parts.next()?.strip_prefix(MARK);
    let later = || parts.find_map(|it| it.strip_prefix(MARK)).filter(|_| is_trailing());
    first.or_else(later).map(str::trim)
}

/// The next line of code. A comment may not stand between a docstring and its method, so one above
/// the docstring speaks of the method.
fn next_code(tokens: &[Token], statements: &[Statement]) -> Option<u32> {
    let mut code = tokens.iter().filter(|it| !matches!(it.kind, Kind::Comment | Kind::Newline));
    let line = code.next()?.first_line;
    let starting = |line: u32| statements.iter().find(|it| *it.lines.start() == line);
    let docstring = starting(line).filter(|it| it.is_string);
    let documented = docstring.and_then(|it| starting(it.lines.end() + 1));
    Some(documented.map_or(line, |it| *it.lines.start()))
}

/// The statement that a line is part of. Of those that start together, as a method and its
/// signature do, it is the longest.
fn extent(statements: &[Statement], line: u32) -> Option<RangeInclusive<u32>> {
    let start = statements.iter().rfind(|it| it.lines.contains(&line))?.lines.start();
    statements.iter().find(|it| it.lines.start() == start).map(|it| it.lines.clone())
}
