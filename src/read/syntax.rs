//! The shape of a line: atoms and parenthesized lists, with escapes inside atoms.

use std::borrow::Cow;
use std::fmt::Write;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while_m_n};
use nom::character::complete::char;
use nom::combinator::{all_consuming, map_res};
use nom::multi::fold_many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};
use smallvec::SmallVec;

use crate::types::DEEPEST;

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

/// Written by hand, since every byte of every fact passes here and nom took four times as long.
pub fn parse_line(line: &str) -> Parsed<Vec<Token<'_>>> {
    let fault = |problem: &str, at: usize| Malformed(format!("{problem} at column {}", at + 1));
    let bytes = line.as_bytes();
    let mut tokens = Vec::with_capacity(line.len() / USUAL_TOKEN_BYTES);
    let mut open = SmallVec::<[usize; 16]>::new();
    let mut at = 0;
    loop {
        let start = at;
        while bytes.get(at) == Some(&b'(') {
            open.push(tokens.len());
            tokens.push(Token::List(0));
            at += 1;
            if open.len() > DEEPEST {
                let problem = format!("lists nest too deeply, past the limit of {DEEPEST} levels,");
                return Err(fault(&problem, at));
            }
        }
        let length =
            bytes[at..].iter().take_while(|byte| !matches!(byte, b' ' | b'(' | b')')).count();
        let is_empty_list = at > start && bytes.get(at) == Some(&b')');
        if length > 0 {
            tokens.push(Token::Atom(&line[at..at + length]));
            at += length;
        } else if !is_empty_list && !line.is_empty() {
            return Err(fault("bad syntax", at));
        }
        while bytes.get(at) == Some(&b')')
            && let Some(list) = open.pop()
        {
            tokens[list] = Token::List(tokens.len() - list - 1);
            at += 1;
        }
        match bytes.get(at) {
            Some(b' ') => at += 1,
            None if open.is_empty() => return Ok(tokens),
            _ => return Err(fault("bad syntax", at)),
        }
    }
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
