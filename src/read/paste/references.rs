//! Where the text of a statement names a value, a variable or a jump's target.
//!
//! This goes by tokens alone, so it also works on a statement that is not understood.
//!
//! ```text
//! token  = string | jump | edge | value | member | word | any other character
//! jump   = ("goto " | "catch " | "enter " | ":enter, ") target
//! edge   = ("#" | "%") number, before " =>"
//! value  = "%" number
//! member = ("." | ":") word
//! ```

use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{anychar, char, satisfy, u32 as number};
use nom::combinator::{consumed, peek, verify};
use nom::sequence::{preceded, terminated};
use nom::{Offset, Parser};

use super::brackets::{Parsed, quoted};
pub use super::grammar::Target;
use super::grammar::target;
use crate::ir::Slot;

/// Something that a statement names. Numbers are as printed, and need not be in the listing.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reference {
    Value(u32),
    /// Any bare name that is an operand counts as a variable, whether or not it is assigned.
    Variable(Slot),
    Jump(Target),
    /// Where a value of a φ comes from.
    Edge(Target),
}

fn word(input: &str) -> Parsed<'_, &str> {
    let is_mark = |c| matches!(c, '_' | '!' | '@' | '#');
    take_while1(|c: char| c.is_ascii_alphanumeric() || !c.is_ascii() || is_mark(c))(input)
}

/// The references in a text, in order. `assigned` is the name before its `=`, which may be several
/// words, and `variable` looks up a name.
pub fn references(
    text: &str,
    assigned: Option<&str>,
    variable: impl Fn(&str) -> Option<Slot>,
) -> Vec<(Range<usize>, Reference)> {
    let range = |part: &str| text.offset(part)..text.offset(part) + part.len();
    let (mut found, mut rest) = (Vec::new(), text);
    if let Some(name) = assigned
        && let Some((at, slot)) = text.find(&format!("{name} = ")).zip(variable(name))
    {
        found.push((at..at + name.len(), Reference::Variable(slot)));
        rest = &text[at + name.len()..];
    }
    // Elsewhere, `%1 => %2` makes a pair.
    let is_phi = text.starts_with("φ (");
    let is_edge = |(printed, _): &(&str, _)| {
        printed.starts_with(if is_phi { &['#', '%'][..] } else { &['#'] })
    };
    let keyword = alt((tag("goto "), tag("catch "), tag("enter "), tag(":enter, ")));
    let jump = preceded(keyword, consumed(target.map(Reference::Jump)));
    let edge = terminated(verify(consumed(target.map(Reference::Edge)), is_edge), peek(tag(" =>")));
    let value = consumed(preceded(char('%'), number).map(Reference::Value));
    let member = (satisfy(|c| matches!(c, '.' | ':' | '%')), word);
    let separators = take_while1(|c| matches!(c, ' ' | ',' | '(' | ')'));
    let mut token = alt((
        separators.map(|_| None),
        quoted.map(|_| None),
        alt((jump, edge, value)).map(Some),
        member.map(|_| None),
        word.map(|name| Some((name, Reference::Variable(variable(name)?)))),
        anychar.map(|_| None),
    ));
    while let Ok((after, reference)) = token.parse(rest) {
        found.extend(reference.map(|(part, reference)| (range(part), reference)));
        rest = after;
    }
    found
}
