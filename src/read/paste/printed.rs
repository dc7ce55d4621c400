//! A listing as it was printed: cut out of the paste and into rows, but still text.

use super::brackets::enclosed;
use super::names::bare_name;

/// A name is repeated wherever it is referred to, so no more of it than this is kept.
pub const LONGEST_NAME: usize = 200;
/// What the margin draws the inlined calls with.
pub const STROKES: [char; 4] = ['│', '╻', '╷', '┃'];
/// How many of a margin's names are kept, and how long one may be.
const MOST_NAMES: usize = 64;
pub const WIDEST_NAME: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Side {
    Before,
    After,
}

#[derive(Default, Debug)]
pub struct Printed {
    /// The side of a diff that it stands for.
    pub side: Option<Side>,
    /// The call as it was typed at the prompt.
    pub prompt: Option<String>,
    /// `f(::Int64)`.
    pub signature: Option<String>,
    /// Its function is the whole head of the definition: `f(x)`.
    pub method: Option<Location>,
    pub(super) variables: Vec<Declaration>,
    pub(super) returns: Option<String>,
    pub(super) returns_red: bool,
    /// There is at least one.
    pub rows: Vec<Row>,
    /// Each with the index of the one that it was inlined into.
    pub scopes: Vec<(Location, Option<u32>)>,
    pub(super) margin: Option<Margin>,
    /// What stands between the last row and the closing bracket.
    pub(super) note: Option<String>,
    /// Whether something was left out after the last row.
    pub(super) ends_in_gap: bool,
}

#[derive(Clone, Default, Debug)]
pub struct Location {
    pub function: String,
    pub file: String,
    pub line: u32,
}

#[derive(Debug)]
pub(super) struct Declaration {
    pub section: Section,
    /// `x::Int64`.
    pub text: String,
    pub is_red: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Section {
    Parameters,
    Arguments,
    Locals,
    /// Arguments and locals together, before Julia 1.7.
    Variables,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Gutter {
    #[default]
    Absent,
    /// `│`, which tables and log messages have too.
    Bar,
    /// `3 ─`, or `3 ┄` for a block with several ways in.
    Start { block: u32, is_join: bool },
    /// `└──`.
    End,
}

/// What the rows that are not printed over it show of a listing's margin.
#[derive(Default, Debug)]
pub(super) struct Margin {
    pub names: Vec<String>,
    /// How many characters of a line come before the strokes, and before the name.
    pub start: usize,
    pub column: usize,
}

impl Margin {
    /// Takes in the margin of a line of this width.
    pub fn note(&mut self, text: &str, width: usize) {
        let name = text.trim_start_matches(|c| c == ' ' || STROKES.contains(&c));
        self.start = self.start.max(width.saturating_sub(text.chars().count()));
        self.column = self.column.max(width.saturating_sub(name.chars().count()));
        if (1..=WIDEST_NAME).contains(&name.len())
            && self.names.len() < MOST_NAMES
            && !self.names.iter().any(|known| known == name)
        {
            self.names.push(name.to_owned());
        }
    }
}

#[derive(Default, Debug)]
pub struct Row {
    /// Where it stands in the paste.
    pub line: u32,
    /// The `n` of `%n`: printed, or else counted.
    pub number: u32,
    pub is_numbered: bool,
    /// 0 where the gutter does not tell.
    pub block: u32,
    pub(super) gutter: Gutter,
    pub follows_gap: bool,
    pub cost: Option<i64>,
    pub(super) column: Option<i64>,
    /// The line in the method's own file, or 0.
    pub source_line: u32,
    /// The innermost of the listing's scopes that it is in.
    pub scope: Option<u32>,
    /// What follows `%n =`.
    pub(super) text: String,
    pub(super) has_margin: bool,
    /// How many characters its line has, or 0 if it has several.
    pub(super) width: u32,
    pub(super) is_red: bool,
    /// What the paste has between this row and the one before.
    pub(super) note: Option<Box<str>>,
}

impl Row {
    pub fn starts_block(&self) -> bool {
        matches!(self.gutter, Gutter::Start { .. })
    }

    pub(super) fn ends_block(&self) -> bool {
        self.gutter == Gutter::End || self.text.starts_with("return")
    }

    pub fn is_join(&self) -> bool {
        matches!(self.gutter, Gutter::Start { is_join: true, .. })
    }
}

impl Printed {
    /// The most telling of the ways in which the paste names it.
    pub fn title(&self) -> Option<&str> {
        let method = self.method.as_ref().map(|method| &*method.function);
        let named = self.signature.as_deref().or(self.prompt.as_deref()).or(method);
        named.or_else(|| Some(&self.outermost()?.function)).filter(|title| !title.is_empty())
    }

    /// The bare name of its function.
    pub fn function(&self) -> Option<&str> {
        let title = self.title()?;
        Some(bare_name(enclosed(title, '(').map_or(title, |call| call.0)))
    }

    /// Where its method is defined, or else its first line.
    pub fn place(&self) -> Option<&Location> {
        self.method.as_ref().or_else(|| self.outermost()).filter(|it| !it.file.is_empty())
    }

    fn outermost(&self) -> Option<&Location> {
        self.scopes.first().map(|scope| &scope.0)
    }

    /// Settles what only the whole listing tells.
    pub(super) fn complete(&mut self) {
        self.count_rows();
        self.count_blocks();
        // A listing of costs has one on every row. No line is 0, and a `return` costs just that.
        let has_costs = self.rows.iter().all(|row| row.column.is_some())
            && (self.rows.iter().any(|row| row.column == Some(0))
                || (self.method.is_some() && self.returns.is_none() && self.margin.is_none()));
        let mut line = 0;
        for row in &mut self.rows {
            if has_costs {
                row.cost = row.column;
            } else if row.source_line == 0 {
                line = row.column.and_then(|it| it.try_into().ok()).unwrap_or(line);
                row.source_line = line;
            }
        }
    }

    /// Unused values print no number, so it is counted from the nearest one that does.
    fn count_rows(&mut self) {
        let mut block = None;
        for row in &mut self.rows {
            if let Gutter::Start { block: next, .. } = row.gutter {
                row.follows_gap |= block.replace(next).is_some_and(|it| it + 1 != next);
            }
        }
        let mut last = 0u32;
        for run in self.rows.chunk_by_mut(|_, next| !next.follows_gap) {
            let is_entry = matches!(run[0].gutter, Gutter::Start { block: 1, .. });
            let mut numbered = run.iter().zip(1..).filter(|(row, _)| row.is_numbered);
            let start = numbered.next().map(|(row, nth)| row.number.saturating_sub(nth));
            let before = last;
            last = start.filter(|_| !is_entry).unwrap_or(0).max(last);
            run[0].follows_gap = last > before || (run[0].follows_gap && !is_entry);
            for row in run {
                let next = last.saturating_add(1);
                row.follows_gap |= row.is_numbered && row.number > next;
                last = if row.is_numbered { row.number } else { next };
                row.number = last;
            }
        }
        // A bar alone may be that of a log message.
        let has_blocks =
            self.rows.iter().any(|row| row.starts_block() || row.gutter == Gutter::End);
        let first = &mut self.rows[0];
        first.follows_gap |= has_blocks
            && !matches!(first.gutter, Gutter::Start { block: ..=1, .. } | Gutter::Absent);
    }

    /// A row after a gap lies in the block before the next one that starts.
    fn count_blocks(&mut self) {
        let mut last = 0;
        for run in self.rows.chunk_by_mut(|_, next| !next.follows_gap) {
            let start = |row: &Row| match row.gutter {
                Gutter::Start { block, .. } => Some(block),
                _ => None,
            };
            last = run.iter().find_map(start).map_or(last, |next| next.saturating_sub(1));
            for row in run {
                last = start(row).unwrap_or(last);
                row.block = last;
            }
        }
    }
}
