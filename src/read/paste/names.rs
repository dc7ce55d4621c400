//! The names and operators of printed Julia.
//!
//! ```text
//! identifier = letter {letter | digit} | 'var"' text '"'
//! name       = identifier ["..." ["@_" number]]
//! operator   = "isa" | "in" | symbol {symbol}
//! global     = identifier "." {identifier "."} ([":"] identifier | operator | ":(" text ")")
//! ```

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while, take_while1};
use nom::character::complete::{char, digit1, satisfy};
use nom::combinator::{not, opt, peek, recognize};
use nom::multi::many0_count;
use nom::sequence::separated_pair;

use super::brackets::{Parsed, matches, parenthesized, whole};

fn identifier(input: &str) -> Parsed<'_, &str> {
    let is_letter = |c: char| match c.is_ascii() {
        true => c.is_ascii_alphanumeric() || matches!(c, '_' | '!' | '#' | '@'),
        false => !c.is_whitespace() && !c.is_control(),
    };
    let quoted = (tag("var\""), take_till(|c| c == '"'), char('"'));
    let plain =
        (not(satisfy(|c| matches!(c, '0'..='9' | '!' | '√' | '∛' | '¬'))), take_while1(is_letter));
    alt((recognize(quoted), recognize(plain))).parse(input)
}

/// The variable that gathers keywords keeps its dots: `options...`, or `options...@_3`.
pub fn name(input: &str) -> Parsed<'_, &str> {
    recognize((identifier, opt((tag("..."), opt((tag("@_"), digit1)))))).parse(input)
}

pub fn operator(input: &str) -> Parsed<'_, &str> {
    let is_symbol =
        |c: char| "+-*/\\^%<>=!&|~:$".contains(c) || !(c.is_ascii() || c.is_alphanumeric());
    let symbols = (satisfy(is_symbol), take_while(|c| is_symbol(c) || !c.is_ascii()));
    alt((tag("isa"), tag("in"), recognize(symbols))).parse(input)
}

/// All of `Base.Math.sin`, as its module and its member.
pub fn global(input: &str) -> Parsed<'_, (&str, &str)> {
    let module = recognize((identifier, many0_count((char('.'), identifier, peek(char('.'))))));
    let member = alt((
        recognize(whole((opt(char(':')), identifier))),
        whole(operator),
        recognize(whole((char(':'), parenthesized))),
    ));
    separated_pair(module, char('.'), member).parse(input)
}

pub fn is_name(text: &str) -> bool {
    whole(name).parse(text).is_ok()
}

pub fn is_operator(text: &str) -> bool {
    whole(operator).parse(text).is_ok()
}

/// `f` for `Main.f`, `Main.:(var"f")` and `(f)`.
pub fn bare_name(mut name: &str) -> &str {
    name = name.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(name);
    name = matches(name, ".")
        .last()
        .filter(|&at| at + 1 < name.len())
        .map_or(name, |at| &name[at + 1..]);
    name = name.strip_prefix(':').filter(|it| !it.is_empty()).unwrap_or(name);
    name = name.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(name);
    name.strip_prefix("var\"").and_then(|it| it.strip_suffix('"')).unwrap_or(name)
}

/// Whether a name is one of the words of `list`.
pub fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}
