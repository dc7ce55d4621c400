//! What all panes and windows may read. Never knows about any one of them.

mod bookmarks;
mod calls;
mod document;
pub mod files;
mod history;
mod settings;

pub use bookmarks::{Bookmark, Bookmarks};
pub use calls::Calls;
pub use document::{Document, Leader};
pub use history::History;
pub use settings::Settings;

use super::keys::Action;
use super::layout::Size;
use crate::explore::Input;
use crate::lattice::Layers;
use crate::view::{Role, Row, Toggle, Toggles};

/// What the explorer is started on.
#[derive(Clone)]
pub struct Launch {
    pub input: Input,
    /// When empty, the calls that the input holds.
    pub calls: Vec<String>,
    pub layers: Layers,
    pub wants_reference: bool,
    /// The modules that count as the user's.
    pub own_modules: Vec<String>,
}

impl Launch {
    pub(super) fn is_live(&self) -> bool {
        matches!(self.input, Input::Live(_) | Input::Repl(_))
    }

    /// Whether the input is taken for printed IR.
    pub(super) fn is_text(&self) -> bool {
        matches!(self.input, Input::Paste(_) | Input::Piped(_))
    }
}

pub struct State {
    pub launch: Launch,
    pub settings: Settings,
    pub bookmarks: Bookmarks,
    pub size: Size,
    pub calls: Calls,
    /// `None` until a call has been opened.
    pub doc: Option<Document>,
    pub history: History,
    pub search: String,
}

impl State {
    pub fn new(launch: Launch, settings: Settings, bookmarks: Bookmarks, size: Size) -> Self {
        let (calls, doc, history, search) = Default::default();
        Self { launch, settings, bookmarks, size, calls, doc, history, search }
    }

    pub fn toggles(&self) -> Toggles {
        self.settings.toggles
    }

    pub fn has(&self, toggle: Toggle) -> bool {
        self.toggles().has(toggle)
    }

    pub fn layers(&self) -> Layers {
        self.doc.as_ref().map_or(self.launch.layers, |doc| doc.page.query.layers)
    }

    pub fn key(&self, action: Action) -> String {
        self.settings.keymap.name(action)
    }

    /// `y why`.
    pub fn hint(&self, action: Action, text: &str) -> Row {
        Row::of(Role::Key, self.key(action)).and(Role::Dim, format!(" {text}"))
    }

    /// The place in the list of the call in view.
    pub fn entry(&self) -> Option<usize> {
        let call = &self.doc.as_ref()?.page.query.call;
        self.calls.entries.iter().position(|entry| entry.call == *call)
    }

    pub fn is_paste(&self) -> bool {
        self.doc.as_ref().is_some_and(|doc| doc.page.form.is_some())
    }

    pub fn has_program(&self) -> bool {
        !self.is_paste()
    }

    /// Whether the page in view is compared with Julia's own inference.
    pub fn is_compared(&self) -> bool {
        self.launch.wants_reference && !self.is_paste()
    }
}
