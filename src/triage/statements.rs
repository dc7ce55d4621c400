//! The lines that each statement of a Julia file spans, and which statements define methods.
//!
//! The file has been loaded, so its syntax is right, and pairing brackets and `end`s is enough. A
//! closing bracket also closes every block inside it, so a keyword that is misread does no harm
//! beyond its brackets.

use std::ops::RangeInclusive;

use super::tokens::{Kind, Token};

/// A block that is only control flow is no statement, but its first line is one.
#[derive(Debug)]
pub struct Statement<'t> {
    pub lines: RangeInclusive<u32>,
    /// The function that it gives a method.
    pub defines: Option<&'t str>,
    /// Whether it is nothing but a string, as a docstring is.
    pub is_string: bool,
}

/// A statement whose end has not been reached.
#[derive(Default)]
struct Unfinished<'t> {
    first_line: u32,
    /// Where the latest token that follows a space starts.
    term_start: usize,
    /// The first function that it calls outside brackets.
    callee: Option<&'t str>,
    defines: Option<&'t str>,
    has_assigned: bool,
    has_code: bool,
    is_control: bool,
    /// Whether it is what follows `function` or `macro`.
    is_signature: bool,
}

enum Nest<'t> {
    Block(Option<Unfinished<'t>>),
    Bracket { is_index: bool },
}

struct Scanner<'t> {
    text: &'t str,
    /// The first is the file's own block.
    stack: Vec<Nest<'t>>,
    /// The latest token of code.
    previous: Option<&'t Token>,
    /// Whether that token needs more after it, so that a line break ends nothing.
    is_unfinished: bool,
    found: Vec<Statement<'t>>,
}

pub fn statements<'t>(text: &'t str, tokens: &'t [Token]) -> Vec<Statement<'t>> {
    let (stack, found) = (vec![Nest::Block(None)], Vec::new());
    let mut scanner = Scanner { text, stack, previous: None, is_unfinished: false, found };
    for token in tokens {
        match token.kind {
            Kind::Comment => {}
            Kind::Newline if scanner.is_unfinished => {}
            Kind::Newline => scanner.finish(),
            _ => scanner.take(token),
        }
    }
    scanner.finish();
    scanner.found
}

impl<'t> Scanner<'t> {
    fn take(&mut self, token: &'t Token) {
        let (text, word) = (self.text, &self.text[token.bytes.clone()]);
        let touches = self.previous.is_some_and(|it| it.bytes.end == token.bytes.start);
        let follows_value =
            self.previous.is_some_and(|it| !matches!(it.kind, Kind::Operator | Kind::Open));
        let before = self.previous.map_or("", |it| &text[it.bytes.clone()]);
        if let Some(Nest::Block(current)) = self.stack.last_mut() {
            let current = current.get_or_insert_with(|| Unfinished::at(token));
            current.has_code |= token.kind != Kind::Literal && !matches!(word, "raw" | "@doc");
            if !touches {
                current.term_start = token.bytes.start;
            } else if word == "(" && follows_value {
                current.callee.get_or_insert(&text[current.term_start..token.bytes.start]);
            }
            if matches!(word, "=" | "->") && !current.has_assigned {
                current.has_assigned = true;
                current.defines = current.callee.filter(|_| word == "=");
            }
        }
        self.is_unfinished = token.kind == Kind::Operator
            && (word.ends_with(',') || follows_value && !word.ends_with(['.', ';']));
        self.previous = Some(token);
        let is_quoted = touches && before.ends_with(['.', ':']);
        match token.kind {
            Kind::Open => {
                let is_index = word == "[" || self.is_in_index();
                self.stack.push(Nest::Bracket { is_index });
            }
            Kind::Close => while self.pop().is_some_and(|it| matches!(it, Nest::Block(_))) {},
            Kind::Word if !is_quoted => self.keyword(token, before, follows_value),
            _ => {}
        }
    }

    fn keyword(&mut self, token: &Token, before: &str, follows_value: bool) {
        let word = &self.text[token.bytes.clone()];
        let is_in_brackets = matches!(self.stack.last(), Some(Nest::Bracket { .. }));
        let is_control = match word {
            "end" if !is_in_brackets => {
                self.pop();
                return;
            }
            "begin" if self.is_in_index() => return,
            // These belong to a generator.
            "for" | "if" if is_in_brackets && follows_value => return,
            "begin" | "for" | "if" | "while" | "let" | "try" | "quote" => true,
            "module" | "baremodule" => true,
            "function" | "macro" | "struct" | "do" => false,
            "type" if matches!(before, "abstract" | "primitive") => false,
            _ => return,
        };
        if let Some(Nest::Block(Some(outer))) = self.stack.last_mut() {
            outer.is_control |= is_control && !outer.has_assigned;
        }
        let is_signature = matches!(word, "function" | "macro");
        let header = Unfinished { is_signature, has_code: true, ..Unfinished::at(token) };
        self.stack.push(Nest::Block(Some(header)));
    }

    fn is_in_index(&self) -> bool {
        matches!(self.stack.last(), Some(Nest::Bracket { is_index: true }))
    }

    fn pop(&mut self) -> Option<Nest<'t>> {
        self.finish();
        if self.stack.len() > 1 { self.stack.pop() } else { None }
    }

    /// Ends the statement of the innermost block, unless a bracket is open in it.
    fn finish(&mut self) {
        let [outer @ .., Nest::Block(current)] = &mut self.stack[..] else { return };
        let (Some(current), Some(last)) = (current.take(), self.previous) else { return };
        if let (true, [.., Nest::Block(Some(definition))]) = (current.is_signature, outer) {
            definition.defines = definition.defines.or(current.callee);
        }
        if !current.is_control {
            self.found.push(Statement {
                lines: current.first_line..=last.last_line,
                defines: current.defines.filter(|_| !current.is_signature),
                is_string: !current.has_code,
            });
        }
    }
}

impl Unfinished<'_> {
    fn at(token: &Token) -> Self {
        Self { first_line: token.first_line, term_start: token.bytes.start, ..Self::default() }
    }
}
