//! What an author writes in place of a call or of its arguments, as in `%4 = (...)::Int64`.

use super::brackets::{matches, outermost};
use super::names::is_name;

pub const DOTS: [char; 4] = ['.', '…', '⋮', '⋯'];

/// How much of a statement was left out.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Elision {
    #[default]
    Nothing,
    Operands,
    Operation,
}

pub fn says_omitted(word: &str) -> bool {
    let words = ["snip", "snipped", "truncated", "omitted", "elided", "skipped"];
    words.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// Whether the whole text only marks a place: `...`, `(…)` or `<snip>`.
pub fn is_placeholder(text: &str) -> bool {
    let inner = text.trim_matches(|c: char| " []<>(){}#=".contains(c));
    let is_dotted = !matches!(inner, "" | ".") && inner.chars().all(|c| DOTS.contains(&c));
    // Without brackets, such a word is a variable.
    let is_remark = || {
        text.starts_with(['[', '<', '(', '#'])
            && inner.chars().all(|c| c.is_alphabetic() || c == ' ' || DOTS.contains(&c))
            && inner.split([' ', '.', '…']).any(says_omitted)
            && (inner.contains(' ') || !text.starts_with(['(', '#']) || text.starts_with("#="))
    };
    is_dotted || is_remark()
}

/// Whether some of the text is missing, outside its brackets: `%1 ... %9`. IR has no splats,
/// but a symbol may be dots, and Julia shortens a long string.
pub fn is_abridged(text: &str) -> bool {
    let is_ellipsis = |(at, _): (usize, u8)| text[at..].starts_with(&DOTS[1..]);
    !text.starts_with([':', '"'])
        && (is_placeholder(text)
            || (matches(text, "...").next().is_some() && !is_name(text))
            || (!text.is_ascii() && outermost(text).any(is_ellipsis)))
}
