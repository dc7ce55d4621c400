//! The text of a row, as its label, its code, its type and whatever follows that.

use super::brackets::{matches, outermost, parenthesized, split_once};
use super::margin::{Ending, Overprint};
use super::names::{Label, is_name};
use super::printed::Row;

/// A row's text, taken apart.
pub struct Parts<'a> {
    pub label: Label,
    /// With the assignment, if it is one.
    pub shown: &'a str,
    pub assigns: Option<&'a str>,
    pub code: &'a str,
    pub ty: Option<&'a str>,
    /// Cthulhu's remarks, or a reader's.
    pub trailer: &'a str,
    /// What there is to say of the margin, where it runs into the type.
    pub doubt: Option<String>,
}

/// The type that a text starts with, and what follows it.
pub fn leading_type(text: &str) -> (&str, &str) {
    let (mut last, mut skip_to) = (b' ', 0);
    for (at, letter) in outermost(text) {
        let is_where = || text.get(at..at + 7).is_some_and(|it| it.eq_ignore_ascii_case(" where "));
        if letter == b' ' && is_where() {
            skip_to = at + 7;
        } else if at >= skip_to
            && (letter == b' '
                || (matches!(last, b'}' | b')') && !matches!(letter, b'{' | b'.' | b'<' | b'>')))
        {
            return (&text[..at], text[at..].trim());
        }
        last = letter;
    }
    (text, "")
}

pub fn take_apart<'a>(row: &'a Row, overprint: &Overprint) -> Parts<'a> {
    let (mut text, mut label) = (&*row.text, Label::Absent);
    for (word, meaning) in [
        ("dynamic ", Label::Dynamic),
        ("unknown ", Label::Absent),
        ("builtin ", Label::Primitive),
        ("intrinsic ", Label::Primitive),
    ] {
        if let Some(rest) = text.strip_prefix(word).filter(|rest| !rest.starts_with("= ")) {
            (text, label) = (rest.trim_start(), meaning);
        }
    }
    let is_remark = |&at: &usize| {
        let is_unfinished = || {
            ["return", "goto", "invoke", "not", "=", " "].iter().any(|it| text[..at].ends_with(it))
        };
        [" # ", "  ", " <-", " ←"].iter().any(|it| text[at..].starts_with(it)) && !is_unfinished()
    };
    let end = matches(text, " ").find(is_remark).unwrap_or(text.len());
    let is_jump = text.starts_with("goto ") || text.starts_with("return ");
    let (mut code, mut ty, mut trailer) = (&text[..end], None, text[end..].trim());
    if let Some(at) = matches(code, "::").last().filter(|_| !is_jump) {
        let (found, after) = leading_type(&text[at + 2..]);
        (code, ty, trailer) = (&code[..at], Some(found).filter(|it| !it.is_empty()), after);
    }
    // A long statement is printed over the margin, and leaves only the end of it.
    let mut doubt = None;
    match ty {
        None if trailer.is_empty() => code = overprint.code(row, code),
        Some(whole) if matches!(trailer, "" | "expansion") => match overprint.ending(row, whole) {
            Ending::Clean => {}
            Ending::Stuck(at) => {
                ty = Some(&whole[..at]);
                doubt = Some(format!("`{}` is read as the rest of the right margin", &whole[at..]));
            }
            Ending::Unclear => {
                doubt = Some("its type is unclear: the right margin may be stuck to it".to_owned())
            }
        },
        _ => {}
    }
    let is_one_name = !trailer.trim_end_matches(" expansion").contains(' ')
        && (!trailer.starts_with(['[', '(', '#', '<']) || trailer.len() <= 2);
    if overprint.covers(row) && is_one_name {
        trailer = "";
    }
    let inner = parenthesized(code).unwrap_or(code);
    match split_once(inner, " = ")
        .filter(|(name, value)| name.split(' ').all(is_name) && split_once(value, ",").is_none())
    {
        Some((name, value)) => {
            Parts { label, shown: inner, assigns: Some(name), code: value, ty, trailer, doubt }
        }
        None => Parts { label, shown: code, assigns: None, code, ty, trailer, doubt },
    }
}
