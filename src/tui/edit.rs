//! Opens the user's editor at a line.

use super::command::{Command, Io};
use super::control::Control;
use super::state::Document;
use super::task::Task;
use crate::explore::{EditFile, Query};

pub const EDIT: Control =
    Control::run("E", "edit", "edit", "open the editor at this line", |state| {
        let doc = state.doc.as_ref()?;
        open(doc, doc.page.summary.file.clone(), doc.line())
    })
    .hinted_if(|state| state.launch.is_live());

pub fn open(doc: &Document, file: String, line: u32) -> Option<Command> {
    open_near(doc.page.query.clone(), file, line)
}

/// The file is named as the query's frame, or one of its causes, names it.
pub fn open_near(query: Query, file: String, line: u32) -> Option<Command> {
    let request = EditFile { query, file, line };
    Task::new(request, "looking for the file", |editor, _| Some(Command::Io(Io::Edit(editor))))
        .wait()
}
