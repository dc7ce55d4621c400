//! Saves a capture: asks for its name, and then whether to replace a file that is there.

use std::path::PathBuf;

use crossterm::event::KeyCode;

use super::prompt::{self, Question};
use crate::explore::{SaveCapture, Saved};
use crate::tui::command::{Command, Footer, Overlay};
use crate::tui::control::Control;
use crate::tui::keys::Key;
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::tui::widgets::Field;
use crate::view::{Role, Row};

pub const CAPTURE: Control =
    Control::run("X", "capture", "", "save a capture of what is open", |state| {
        let name = state.doc.as_ref()?.page.route.file_name();
        let stem = 0..name.rfind('.').unwrap_or(name.len());
        Some(prompt::ask(FileName, Field::new(&name, &[stem])))
    })
    .takes_text();

struct FileName;

impl Question for FileName {
    const LABEL: &str = "save as: ";

    fn answer(&self, text: &str, state: &State) -> Option<Command> {
        let name = Some(text.trim()).filter(|name| !name.is_empty())?;
        save(name.into(), false, state)
    }

    fn advice(&self, _: &Field) -> &'static str {
        "it will hold your source lines"
    }
}

struct Overwrite(PathBuf);

impl Overlay for Overwrite {
    fn press(&mut self, key: Key, state: &State) -> Option<Command> {
        Some(Command::Close.and(match key.code {
            KeyCode::Char('y' | 'Y') => save(self.0.clone(), true, state),
            _ => Some(Command::say("Nothing was saved.")),
        }))
    }

    fn footer(&self, width: usize) -> Footer {
        let fact = Row::of(Role::Remark, format!("{} exists.", self.0.display()));
        Footer::Prompt(fact.clipped(width.saturating_sub(18)).and(Role::Key, " Replace it? y/n"))
    }
}

fn save(path: PathBuf, overwrite: bool, state: &State) -> Option<Command> {
    let query = state.doc.as_ref()?.page.query.clone();
    let request = SaveCapture { query, path: path.clone(), overwrite };
    let mut task = Task::new(request, "capturing", |saved, _| {
        Some(match saved {
            Saved::Written(path, None) => {
                Command::Notify("Saved", format!("Saved {}", path.display()))
            }
            Saved::Written(path, Some(note)) => {
                Command::Alert("Saved", format!("Saved {}\n{note}", path.display()))
            }
            Saved::Exists(path) => Command::Open(Box::new(Overwrite(path))),
        })
    });
    task.pending.after_restart = Some(Box::new(move |state| save(path, overwrite, state)));
    task.wait()
}
