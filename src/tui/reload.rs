//! Reads the program again, and returns to the frame in view.

use super::command::{Command, Reason};
use super::control::Control;
use super::state::State;
use super::task::{NoAnswer, Purpose, Reply, Task};
use super::windows::calls;
use crate::explore::{Reload, Reloaded};

pub const RELOAD: Control =
    Control::run("R", "reload", "", "reload the program", |_| Some(Command::Reload(None))).global();

/// `then` runs afterwards, if the frame in view is still there.
pub fn task(state: &State, then: Option<Reply>) -> Task {
    let purpose = if then.is_none() { Purpose::Reload } else { Purpose::Other };
    let goal = state.doc.as_ref().map(|doc| doc.page.goal());
    let task = Task::new(Reload(goal), "reloading", |Reloaded { page, warnings }, state| {
        state.history.note_reload();
        state.calls.findings = None;
        let warning = Command::warn(&warnings);
        let next = match page {
            Some(page) => Command::Show(Box::new(page), None, Reason::Reload)
                .and(then.map(Command::Resume).or(warning)),
            None => {
                let has_lost_call = state.doc.take().is_some();
                let list =
                    (has_lost_call || state.calls.methods.is_some()).then(calls::fetch_methods);
                Command::say("Reloaded.").and(warning).and(list)
            }
        };
        // What a window leads to may be gone.
        Some(Command::CloseWindow.and(next))
    });
    task.purpose(purpose).on_failure(|why, state| {
        let NoAnswer::Error(error) = why else { return why.report() };
        let text = format!("{error:#}");
        if let Some(doc) = &mut state.doc {
            doc.reload_error = text.lines().next().map(str::to_owned);
        }
        Some(Command::Alert("The reload failed", text))
    })
}
