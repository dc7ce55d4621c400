//! Colours code with syntect, on a thread of its own: a grammar's first lines are slow.

use std::ops::Range;
use std::sync::mpsc::{self, Sender};
use std::thread;

use ratatui::style::Style;
use syntect::easy::HighlightLines;
use syntect::highlighting;
use syntect::parsing::SyntaxSet;

use super::paint::Colouring;
use super::theme::{Theme, style};
use crate::view::Role;

/// What follows these bytes of a line stays plain, since a grammar's time grows faster than the line.
const LONGEST_LINE: usize = 600;

/// Returns where to send code. `None` for a theme without colours.
pub fn start(
    theme: &Theme,
    deliver: impl Fn(String, Colouring) + Send + 'static,
) -> Option<Sender<String>> {
    let (colours, value) = (theme.colours.clone()?, theme.role(Role::Value));
    let (sender, queue) = mpsc::channel::<String>();
    thread::spawn(move || {
        let syntaxes = two_face::syntax::extra_no_newlines();
        for code in queue {
            let colouring = colour(&code, &syntaxes, &colours, value).unwrap_or_default();
            deliver(code, colouring);
        }
    });
    Some(sender)
}

/// IR is Julia but for `%3`, `#2`, `#self#` and `@_4`, which Julia's grammar would take for an
/// operator, comments and a macro. They are hidden from it behind names of the same length.
pub fn colour(
    code: &str,
    syntaxes: &SyntaxSet,
    colours: &highlighting::Theme,
    value: Style,
) -> Option<Colouring> {
    let code = &code[..code.floor_char_boundary(LONGEST_LINE)];
    let mut masked = code.to_owned();
    let names: Vec<_> = ir_names(code).collect();
    for name in &names {
        masked.replace_range(name.clone(), &"_".repeat(name.len()));
    }
    let mut lines = HighlightLines::new(syntaxes.find_syntax_by_extension("jl")?, colours);
    let mut colouring = Vec::new();
    let mut names = names.into_iter().peekable();
    let mut end = 0;
    for (look, piece) in lines.highlight_line(&masked, syntaxes).ok()? {
        let start = end;
        end += piece.len();
        while let Some(name) = names.next_if(|name| name.start < end) {
            colouring.extend([(style(look), start..name.start), (value, name)]);
        }
        colouring.push((style(look), start..end));
    }
    Some(colouring)
}

fn ir_names(code: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    code.match_indices(['%', '#', '@']).filter_map(move |(at, sign)| {
        let (before, after) = (&code[..at], &code[at + 1..]);
        let rest = after.trim_start_matches(is_part);
        let word = &after[..after.len() - rest.len()];
        let is_name = match sign {
            "%" => !word.is_empty(),
            "@" => word.starts_with('_'),
            _ if word.starts_with(|letter: char| letter.is_ascii_digit()) => true,
            _ => rest.starts_with('#') && !word.is_empty() || before.ends_with(is_part),
        };
        is_name.then_some(at..at + 1 + word.len())
    })
}
