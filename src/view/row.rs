//! A line of text whose parts say what they are, and leave their looks to the theme.

use std::fmt;

use strum::{IntoStaticStr, VariantArray};
use unicode_width::UnicodeWidthStr;

use crate::ir::escaped;

#[derive(Clone, Copy, PartialEq, Eq, Debug, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Plain,
    /// Julia or IR, to be highlighted by its syntax.
    Code,
    Dim,
    Border,
    Title,
    Key,
    /// `%3` and `#2`.
    Value,
    Constant,
    Concrete,
    Union,
    Unstable,
    Remark,
    Good,
    Changed,
    Removed,
    /// What Julia's own inference says.
    Julia,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Span {
    pub role: Role,
    /// Free of control characters.
    pub text: String,
}

#[derive(Clone, PartialEq, Debug, Default)]
pub struct Row {
    pub spans: Vec<Span>,
}

impl Row {
    pub fn of(role: Role, text: impl AsRef<str>) -> Self {
        Self::default().and(role, text)
    }

    pub fn and(mut self, role: Role, text: impl AsRef<str>) -> Self {
        self.push(role, text);
        self
    }

    pub fn then(mut self, rest: Row) -> Self {
        self.spans.extend(rest.spans);
        self
    }

    pub fn push(&mut self, role: Role, text: impl AsRef<str>) {
        self.spans.push(Span { role, text: escaped(text.as_ref()) });
    }

    /// In terminal cells.
    pub fn width(&self) -> usize {
        self.spans.iter().map(|span| span.text.width()).sum()
    }

    pub fn joined(rows: impl IntoIterator<Item = Row>, separator: &str) -> Row {
        let join = |all: Row, next| all.and(Role::Dim, separator).then(next);
        rows.into_iter().reduce(join).unwrap_or_default()
    }
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spans.iter().try_for_each(|span| out.write_str(&span.text))
    }
}
