//! The lines of the channel to a live Julia that carry no fact.

use nom::bytes::complete::tag;
use nom::character::complete::{char, u32 as number};
use nom::combinator::all_consuming;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::syntax::{escape, unescape_text};

/// Reads `julia 1 12 5`, with which a live Julia greets us and a capture names its origin.
pub fn julia_version(line: &str) -> Option<[u32; 3]> {
    let part = || preceded(char(' '), number);
    let parsed: IResult<_, _> =
        all_consuming(preceded(tag("julia"), (part(), part(), part()))).parse(line);
    parsed.ok().map(|(_, parts)| parts.into())
}

/// The message of a live Julia's `fatal` line, after which it answers no more.
pub fn fatal_message(line: &str) -> Option<String> {
    Some(unescape_text(line.strip_prefix("fatal \"")?).ok()?.into_owned())
}

/// Asks a live Julia to evaluate more of the server's own source.
pub fn load_request(source: &str) -> String {
    text_request("load", source)
}

/// Some words, and then a string.
pub fn text_request(words: &str, text: &str) -> String {
    let mut request = format!("{words} \"");
    escape(&mut request, text.as_bytes(), b"");
    request
}
