//! The brackets and quotes of printed Julia, and parsers that pass over them. Brackets are counted
//! rather than parsed, so their depth costs no stack and their kinds need not match.

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while, take_while_m_n};
use nom::character::complete::{anychar, char, none_of, satisfy};
use nom::combinator::{eof, not, opt, recognize, verify};
use nom::multi::{many0, many0_count};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

/// A failure carries no reason, since what is not understood is only kept as text.
pub type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// A parser of text that gives a `T`.
pub trait Production<'a, T>: Parser<&'a str, Output = T, Error = ()> {}
impl<'a, T, P: Parser<&'a str, Output = T, Error = ()>> Production<'a, T> for P {}

/// A production that must reach the end of its input.
pub fn whole<'a, T>(production: impl Production<'a, T>) -> impl Production<'a, T> {
    terminated(production, eof)
}

/// A bracket with its contents, a string, a word, or else one character. A bracket that is not
/// closed runs to the end.
pub fn piece(input: &str) -> Parsed<'_, &str> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let length = match input.chars().next().ok_or(nom::Err::Error(()))? {
        '(' | '[' | '{' => outermost(input).nth(1).map_or(input.len(), |(close, _)| close + 1),
        '"' | '\'' => quoted_length(input).unwrap_or(1),
        first => input.bytes().take_while(is_in_word).count().max(first.len_utf8()),
    };
    Ok((&input[length..], &input[..length]))
}

/// The text before the first `end` that is in no brackets or quotes, or else all of it.
pub fn until<'a, T>(end: impl Production<'a, T>) -> impl Production<'a, &'a str> {
    recognize(many0_count((not(end), piece)))
}

/// What is inside a pair of parentheses.
pub fn parenthesized(input: &str) -> Parsed<'_, &str> {
    let close = input.starts_with('(').then(|| outermost(input).nth(1));
    let Some(Some((close, b')'))) = close else { return Err(nom::Err::Error(())) };
    Ok((&input[close + 1..], &input[1..close]))
}

/// The items between commas, up to the bracket `close`. Empty ones are skipped.
pub fn list<'a, T>(close: char, item: impl Production<'a, T>) -> impl Production<'a, Vec<T>> {
    let commas = || take_while(|c: char| c == ',' || c.is_whitespace());
    let text = verify(until(satisfy(move |c| c == ',' || c == close)), |it: &str| !it.is_empty());
    preceded(commas(), many0(terminated(text.map(str::trim_end).and_then(item), commas())))
}

/// A string or a character. A string that is not closed runs to the end.
pub fn quoted(input: &str) -> Parsed<'_, &str> {
    let escape = || recognize((char('\\'), anychar));
    let string = (char('"'), many0_count(alt((is_not("\\\""), escape()))), opt(char('"')));
    let code = recognize((escape(), take_while_m_n(0, 8, |c: char| c.is_ascii_hexdigit())));
    let character = (char('\''), alt((code, recognize(none_of("'\\")))), char('\''));
    alt((recognize(string), recognize(character))).parse(input)
}

/// The bytes that are not in quotes, with their offsets. All that gives a text its structure is
/// ASCII, and any other character is represented by its first byte.
pub fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let (at, byte) = (next, *text.as_bytes().get(next)?);
            next += 1;
            match byte {
                0x80..0xc0 => {}
                b'"' | b'\'' if let Some(length) = quoted_length(&text[at..]) => next = at + length,
                _ => return Some((at, byte)),
            }
        }
    })
}

#[cold]
fn quoted_length(text: &str) -> Option<usize> {
    quoted(text).ok().map(|(_, literal)| literal.len())
}

fn step(letter: u8) -> isize {
    match letter {
        b'(' | b'[' | b'{' => 1,
        b')' | b']' | b'}' => -1,
        _ => 0,
    }
}

/// The bytes that are in no quotes or brackets, and the outermost brackets themselves.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut depth = 0;
    unquoted(text).filter(move |&(_, letter)| {
        let before = depth;
        depth = (depth + step(letter)).max(0);
        before == 0 || depth == 0
    })
}

/// How many more brackets are opened than closed, and the most that are open at once.
pub fn nesting(text: &str) -> (isize, isize) {
    unquoted(text).fold((0, 0), |(open, most), (_, letter)| {
        let open = open + step(letter);
        (open, most.max(open))
    })
}

/// Each offset at which an ASCII `pattern` starts outside all brackets.
pub fn matches<'a>(text: &'a str, pattern: &'a str) -> impl Iterator<Item = usize> {
    let first = pattern.as_bytes()[0];
    let searched = if text.as_bytes().contains(&first) { text } else { "" };
    let starts = outermost(searched).filter(move |found| found.1 == first).map(|found| found.0);
    starts.filter(move |&at| pattern.len() == 1 || text[at..].starts_with(pattern))
}

pub fn split_once<'a>(text: &'a str, pattern: &str) -> Option<(&'a str, &'a str)> {
    let at = matches(text, pattern).next()?;
    Some((&text[..at], &text[at + pattern.len()..]))
}

/// The parts between the outermost separators, trimmed, without the empty ones.
pub fn parts<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    let mut start = 0;
    let part = move |end: usize| {
        let part = &text[std::mem::replace(&mut start, end + separator.len())..end];
        Some(part.trim()).filter(|part| !part.is_empty())
    };
    matches(text, separator).chain([text.len()]).filter_map(part)
}

/// For a text that ends in a bracket of this kind, what comes before it and what is inside.
pub fn enclosed(text: &str, open: char) -> Option<(&str, &str)> {
    let close = if open == '(' { ')' } else { '}' };
    let inner = text.strip_suffix(close)?;
    let [(start, first), (end, _)] =
        outermost(text).fold([(0, b' '); 2], |[_, last], next| [last, next]);
    (char::from(first) == open && end == inner.len()).then(|| (&text[..start], &inner[start + 1..]))
}
