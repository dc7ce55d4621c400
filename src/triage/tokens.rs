//! Julia source as tokens, finely enough to tell comments from strings and code.

use std::ops::Range;

const OPERATORS: &str = "=,+-*/\\^&|<>?:%~.$;∘∈∉≈≠≤≥⊆÷×⋅∪∩⊻→";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// A name, a keyword, a macro or a number.
    Word,
    /// A string, a command or a character, with all that is interpolated.
    Literal,
    /// A run of operators and punctuation.
    Operator,
    Open,
    Close,
    Comment,
    Newline,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub bytes: Range<usize>,
    pub first_line: u32,
    pub last_line: u32,
}

/// What is left open at the end of the text ends there.
pub fn tokens(text: &str) -> Vec<Token> {
    let (mut all, mut at, mut line) = (Vec::new(), 0, 1);
    while let Some(first) = text[at..].chars().next() {
        if first != '\n' && first.is_whitespace() {
            at += first.len_utf8();
            continue;
        }
        let (kind, end) = match first {
            '\n' => (Kind::Newline, at + 1),
            '#' => (Kind::Comment, comment_end(text, at)),
            '"' | '`' => (Kind::Literal, string_end(text, at)),
            '\'' => (Kind::Literal, character_end(text, at)),
            '(' | '[' | '{' => (Kind::Open, at + 1),
            ')' | ']' | '}' => (Kind::Close, at + 1),
            _ if OPERATORS.contains(first) => {
                (Kind::Operator, run_end(text, at, |it| OPERATORS.contains(it)))
            }
            _ => (Kind::Word, run_end(text, at, is_in_word)),
        };
        let last_line = line + text[at..end].matches('\n').count() as u32;
        all.push(Token { kind, bytes: at..end, first_line: line, last_line });
        (at, line) = (end, last_line);
    }
    all
}

fn is_in_word(letter: char) -> bool {
    !letter.is_whitespace() && !OPERATORS.contains(letter) && !"#\"`'()[]{}".contains(letter)
}

fn run_end(text: &str, start: usize, belongs: impl Fn(char) -> bool) -> usize {
    text[start..].find(|it| !belongs(it)).map_or(text.len(), |length| start + length)
}

fn comment_end(text: &str, start: usize) -> usize {
    if !text[start..].starts_with("#=") {
        return run_end(text, start, |it| it != '\n');
    }
    let (mut at, mut depth) = (start + 2, 1);
    while depth > 0 && at < text.len() {
        match text.as_bytes()[at..] {
            [b'#', b'=', ..] => (at, depth) = (at + 2, depth + 1),
            [b'=', b'#', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}

/// Straight after a value, the mark is an adjoint and opens nothing.
fn character_end(text: &str, start: usize) -> usize {
    let is_adjoint = text[..start].ends_with(|it| is_in_word(it) || ")]}'\"".contains(it));
    let mut letters = text[start + 1..].char_indices().take_while(|it| it.1 != '\n');
    if letters.next().is_some_and(|it| it.1 == '\\') {
        letters.next();
    }
    let close = if is_adjoint { None } else { letters.find(|it| it.1 == '\'') };
    close.map_or(start + 1, |(length, _)| start + length + 2)
}

/// What a byte of a string lies in.
#[derive(Clone, Copy)]
enum Within {
    Quotes { mark: &'static str, interpolates: bool },
    Parentheses,
}

fn quotes(text: &str, at: usize) -> (Within, usize) {
    let marks = ["\"\"\"", "```", "\""].into_iter();
    let mark = { marks }.find(|mark| text[at..].starts_with(mark)).unwrap_or("`");
    // A string macro, such as `raw"$("`, gets its text as it stands.
    let interpolates = mark.starts_with('"') && !text[..at].ends_with(is_in_word);
    (Within::Quotes { mark, interpolates }, at + mark.len())
}

fn string_end(text: &str, start: usize) -> usize {
    let (outermost, mut at) = quotes(text, start);
    let mut stack = vec![outermost];
    while let (Some(&within), rest @ [first, ..]) =
        (stack.last(), text.as_bytes().get(at..).unwrap_or_default())
    {
        at = match (within, first) {
            (Within::Quotes { .. }, b'\\') => at + 2,
            (Within::Quotes { mark, .. }, _) if rest.starts_with(mark.as_bytes()) => {
                stack.pop();
                at + mark.len()
            }
            (Within::Quotes { interpolates: true, .. }, _) if rest.starts_with(b"$(") => {
                stack.push(Within::Parentheses);
                at + 2
            }
            (Within::Parentheses, b'(') => {
                stack.push(Within::Parentheses);
                at + 1
            }
            (Within::Parentheses, b')') => {
                stack.pop();
                at + 1
            }
            (Within::Parentheses, b'"' | b'`') => {
                let (inner, next) = quotes(text, at);
                stack.push(inner);
                next
            }
            (Within::Parentheses, b'#') => comment_end(text, at),
            (Within::Parentheses, b'\'') => character_end(text, at),
            _ => at + 1,
        };
    }
    at.min(text.len())
}
