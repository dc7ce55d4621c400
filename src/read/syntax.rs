//! The shape of a line: atoms and parenthesized lists, with escapes inside atoms.

use std::borrow::Cow;
use std::fmt::Write;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while_m_n};
use nom::character::complete::char;
use nom::combinator::{all_consuming, cut, map_res};
use nom::error::{Error, ErrorKind};
use nom::multi::{fold_many0, separated_list0};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::text::DEEPEST;

const USUAL_TOKEN_BYTES: usize = 4;

/// What is wrong with a line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub String);

pub type Parsed<T> = Result<T, Malformed>;

/// A line's atoms and lists lie in one row, so that a list costs no allocation.
pub enum Token<'a> {
    Atom(&'a str),
    /// A list, which this many of the following tokens make up.
    List(usize),
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Atom(&'a str),
    List(Items<'a>),
}

impl<'a> Node<'a> {
    pub fn is(&self, word: &str) -> bool {
        matches!(self, Node::Atom(atom) if *atom == word)
    }

    /// The rest of an atom that starts with `sigil`.
    pub fn after(&self, sigil: char) -> Option<&'a str> {
        match self {
            Node::Atom(atom) => atom.strip_prefix(sigil),
            Node::List(_) => None,
        }
    }

    pub fn unexpected(&self, wanted: &str) -> Malformed {
        match self {
            Node::Atom(atom) => Malformed(format!("expected {wanted}, found `{atom:.40}`")),
            Node::List(_) => Malformed(format!("expected {wanted}, found a list")),
        }
    }
}

pub fn parse_line(line: &str) -> Parsed<Vec<Token<'_>>> {
    let mut tokens = Vec::with_capacity(line.len() / USUAL_TOKEN_BYTES);
    let parsed = all_consuming(|input| items(input, 0, &mut tokens)).parse(line);
    match parsed {
        Ok(_) => Ok(tokens),
        Err(nom::Err::Error(error) | nom::Err::Failure(error)) => {
            let is_deep = error.code == ErrorKind::TooLarge;
            let too_deep = format!("lists nest too deeply, past the limit of {DEEPEST} levels,");
            let problem = if is_deep { &too_deep } else { "bad syntax" };
            Err(Malformed(format!("{problem} at column {}", line.len() - error.input.len() + 1)))
        }
        Err(nom::Err::Incomplete(_)) => Err(Malformed("the line ends early".into())),
    }
}

fn items<'a>(input: &'a str, depth: usize, tokens: &mut Vec<Token<'a>>) -> IResult<&'a str, ()> {
    if depth > DEEPEST {
        return Err(nom::Err::Failure(Error::new(input, ErrorKind::TooLarge)));
    }
    separated_list0(char(' '), |input| item(input, depth, tokens)).map(drop).parse(input)
}

fn item<'a>(input: &'a str, depth: usize, tokens: &mut Vec<Token<'a>>) -> IResult<&'a str, ()> {
    let Some(inside) = input.strip_prefix('(') else {
        let atom = take_till1(|c| matches!(c, ' ' | '(' | ')'));
        return atom.map(|atom| tokens.push(Token::Atom(atom))).parse(input);
    };
    let start = tokens.len();
    tokens.push(Token::List(0));
    let closed = cut(terminated(|input| items(input, depth + 1, tokens), char(')'))).parse(inside);
    tokens[start] = Token::List(tokens.len() - start - 1);
    closed
}

/// The items of a line or a list, read from left to right.
#[derive(Clone, Copy)]
pub struct Items<'a>(&'a [Token<'a>]);

impl<'a> Items<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Self(tokens)
    }

    fn peek(&self) -> Option<Node<'a>> {
        Some(match *self.0.first()? {
            Token::Atom(atom) => Node::Atom(atom),
            Token::List(length) => Node::List(Self(&self.0[1..=length])),
        })
    }

    pub fn next(&mut self) -> Parsed<Node<'a>> {
        let node = self.peek().ok_or_else(|| Malformed("an item is missing".into()))?;
        self.0 = match node {
            Node::Atom(_) => &self.0[1..],
            Node::List(inside) => &self.0[1 + inside.0.len()..],
        };
        Ok(node)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn end(&self) -> Parsed<()> {
        self.peek().map_or(Ok(()), |extra| Err(extra.unexpected("no more items")))
    }

    /// Skips the next item if it is this word.
    pub fn accept(&mut self, word: &str) -> bool {
        self.peek().is_some_and(|node| node.is(word)) && self.next().is_ok()
    }

    /// Takes the next item if it is an atom that starts with `sigil`.
    pub fn accept_sigil(&mut self, sigil: char) -> Option<&'a str> {
        let rest = self.peek()?.after(sigil)?;
        self.0 = &self.0[1..];
        Some(rest)
    }

    pub fn atom(&mut self) -> Parsed<&'a str> {
        match self.next()? {
            Node::Atom(atom) => Ok(atom),
            list => Err(list.unexpected("an atom")),
        }
    }

    pub fn marked(&mut self, sigil: char) -> Parsed<&'a str> {
        let node = self.next()?;
        node.after(sigil).ok_or_else(|| node.unexpected(&format!("an atom with `{sigil}`")))
    }

    pub fn number<N: FromStr>(&mut self) -> Parsed<N> {
        parse_number(self.atom()?)
    }

    pub fn truth(&mut self) -> Parsed<bool> {
        let node = self.next()?;
        let is_truth = node.is("true") || node.is("false");
        is_truth.then(|| node.is("true")).ok_or_else(|| node.unexpected("true or false"))
    }

    pub fn string(&mut self) -> Parsed<String> {
        Ok(unescape_text(self.marked('"')?)?.into_owned())
    }

    /// The rest of a list that starts with the word `head`.
    pub fn list(&mut self, head: &str) -> Parsed<Items<'a>> {
        match self.next()? {
            Node::List(all) if all.peek().is_some_and(|first| first.is(head)) => {
                Ok(Items(&all.0[1..]))
            }
            other => Err(other.unexpected(&format!("({head} ...)"))),
        }
    }

    /// `None` for the word `nothing`.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.accept("nothing") { Ok(None) } else { read(self).map(Some) }
    }

    /// Reads until no item is left.
    pub fn all<T, All: FromIterator<T>>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<All> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| read(self))).collect()
    }

    pub fn flags(&mut self) -> Parsed<Vec<&'a str>> {
        self.list("flags")?.all(Items::atom)
    }
}

pub fn parse_number<N: FromStr>(digits: &str) -> Parsed<N> {
    digits.parse().map_err(|_| Node::Atom(digits).unexpected("a number in range"))
}

/// Appends `bytes`, with `\xx` for those that are reserved, not printable ASCII, or in `also`.
pub fn escape(out: &mut String, bytes: &[u8], also: &[u8]) {
    for &byte in bytes {
        if byte.is_ascii_graphic() && !b"()\\~".contains(&byte) && !also.contains(&byte) {
            out.push(byte.into());
        } else {
            let _ = write!(out, "\\{byte:02x}");
        }
    }
}

pub fn unescape(atom: &str) -> Parsed<Vec<u8>> {
    let digits = take_while_m_n(2, 2, |c: char| c.is_ascii_hexdigit());
    let escaped = preceded(char('\\'), map_res(digits, |hex| u8::from_str_radix(hex, 16)));
    let plain = take_till1(|c| c == '\\').map(|text: &str| Cow::from(text.as_bytes()));
    let piece = alt((plain, escaped.map(|byte| Cow::from(vec![byte]))));
    let pieces = fold_many0(piece, Vec::new, |mut all, piece| {
        all.extend_from_slice(&piece);
        all
    });
    let parsed: IResult<_, _> = all_consuming(pieces).parse(atom);
    parsed.map(|(_, bytes)| bytes).map_err(|_| Node::Atom(atom).unexpected("a valid escape"))
}

pub fn unescape_text(atom: &str) -> Parsed<Cow<'_, str>> {
    if atom.bytes().all(|byte| byte != b'\\') {
        return Ok(atom.into());
    }
    Ok(String::from_utf8_lossy(&unescape(atom)?).into_owned().into())
}
