//! Finds the file to edit, and the command that opens it.

use anyhow::Result;

use super::{Inquiry, Program, Query, Unavailable};
use crate::editing::Editor;

/// Only a live Julia resolves the file's name, so a capture or a paste cannot have a file of its
/// choice opened.
#[derive(Debug)]
pub struct EditFile {
    pub query: Query,
    /// As the frame or one of its causes names it.
    pub file: String,
    pub line: u32,
}

impl Inquiry for EditFile {
    type Answer = Editor;
    const WHAT: &str = "editing";

    fn of_program(self, Program { connection, trees, .. }: &mut Program) -> Result<Editor> {
        let EditFile { query, file, line } = self;
        let julia = connection.julia(Self::WHAT)?;
        let found = julia.path(query.frame(trees)?.frame().instance.method, &file, line);
        let (path, line) =
            found.ok_or_else(|| Unavailable(format!("There is no file {file} to edit.")))?;
        Editor::chosen(&path, line)
    }
}
