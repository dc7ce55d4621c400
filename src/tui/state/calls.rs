//! The calls that can be opened.

use std::sync::Arc;

use crate::explore::{Entry, MethodEntry, ModuleFindings};

#[derive(Default)]
pub struct Calls {
    pub entries: Vec<Entry>,
    /// The program's methods, when no call was named.
    pub methods: Option<Vec<MethodEntry>>,
    /// The findings of the package, until it is reloaded.
    pub findings: Option<Arc<ModuleFindings>>,
    /// The row among them that the list opens at, while the list is theirs and not the methods'.
    pub finding_row: Option<usize>,
    /// The call that was last opened or typed.
    pub latest: String,
}

impl Calls {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.methods.is_none()
    }

    /// Whether there is a list to go back to.
    pub fn has_choice(&self) -> bool {
        self.entries.len() > 1 || self.methods.is_some()
    }

    /// Adds a call that has been opened to the list.
    pub fn remember(&mut self, call: &str) {
        call.clone_into(&mut self.latest);
        if self.entries.iter().all(|entry| entry.call != call) {
            self.entries.push(Entry { call: call.to_owned(), hint: None });
        }
    }
}
