//! Colours code with syntect, on a thread of its own: a grammar's first lines are slow.

use std::ops::Range;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, LazyLock};
use std::thread;

use ratatui::style::Style;
use syntect::easy::HighlightLines;
use syntect::parsing::SyntaxSet;

use super::theme::Theme;
use crate::view::Role;

/// What follows these bytes of a line stays plain, since a grammar's time grows faster than the line.
pub const LONGEST_LINE: usize = 600;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_no_newlines);

/// A line of code, with the role that names its language.
pub type Code = (Role, String);

/// The styles of a line of code, by byte range and in order.
pub type Colouring = Vec<(Style, Range<usize>)>;

/// The code of one screen that has no colours yet.
pub struct Request {
    pub theme: Arc<Theme>,
    pub lines: Vec<Code>,
}

pub struct Coloured {
    pub theme: Arc<Theme>,
    pub lines: Vec<(Code, Colouring)>,
}

impl Request {
    pub fn answer(self) -> Coloured {
        let coloured = |code: Code| {
            let colouring = colour(&code, &self.theme).unwrap_or_default();
            (code, colouring)
        };
        Coloured { lines: self.lines.into_iter().map(coloured).collect(), theme: self.theme }
    }
}

/// Returns where to send requests. Of those that wait, only the newest is answered.
pub fn start(deliver: impl Fn(Coloured) + Send + 'static) -> Sender<Request> {
    let (sender, queue) = mpsc::channel::<Request>();
    thread::spawn(move || {
        while let Ok(request) = queue.recv() {
            deliver(queue.try_iter().last().unwrap_or(request).answer());
        }
    });
    sender
}

/// IR is Julia but for `%3`, `#2`, `#self#` and `@_4`, which Julia's grammar would take for an
/// operator, comments and a macro. They are hidden from it behind names of the same length.
fn colour((language, code): &Code, theme: &Theme) -> Option<Colouring> {
    let (extension, names) = match language {
        Role::Llvm => ("ll", Vec::new()),
        Role::Assembly => ("asm", Vec::new()),
        _ => ("jl", ir_names(code).collect()),
    };
    let mut masked = code.to_owned();
    for name in &names {
        masked.replace_range(name.clone(), &"_".repeat(name.len()));
    }
    let syntax = SYNTAXES.find_syntax_by_extension(extension)?;
    let mut lines = HighlightLines::new(syntax, &theme.colours);
    let mut colouring = Vec::new();
    let mut names = names.into_iter().peekable();
    let mut end = 0;
    for (look, piece) in lines.highlight_line(&masked, &SYNTAXES).ok()? {
        let (style, start) = (theme.style(look), end);
        end += piece.len();
        while let Some(name) = names.next_if(|name| name.start < end) {
            colouring.extend([(style, start..name.start), (theme.role(Role::Value), name)]);
        }
        colouring.push((style, start..end));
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
