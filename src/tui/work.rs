//! The one job that the engine is on, and the keys that wait for it.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use anyhow::anyhow;

use super::command::{Command, Io, Reason};
use super::keys::{Action, Key, Keymap};
use super::state::State;
use super::task::{NoAnswer, Pending, Purpose, Reply, Task};
use crate::explore::{Failure, Input, Outcome, Query};
use crate::view::{Role, Row};

const SPINNER: [&str; 8] = ["⠋", "⠙", "⠸", "⢰", "⣠", "⣄", "⡆", "⠇"];

pub struct Work {
    running: Option<Running>,
    /// Keys that were pressed for a screen that has yet to come.
    typed_ahead: VecDeque<Key>,
    /// Whether the program was saved while other work was waited for.
    is_reload_due: bool,
}

struct Running {
    pending: Pending,
    /// The type of a job that runs in the background; `None` for one that is waited for.
    prefetched: Option<TypeId>,
    ticks: usize,
    frames_inferred: usize,
}

impl Running {
    fn new(pending: Pending, prefetched: Option<TypeId>) -> Option<Self> {
        Some(Self { pending, prefetched, ticks: 0, frames_inferred: 0 })
    }

    fn fail(self, why: NoAnswer, state: &mut State) -> Option<Command> {
        match self.pending.on_failure {
            Some(handler) => handler(why, state),
            None => why.report(),
        }
    }
}

impl Work {
    /// The worker starts by opening the input, without being asked.
    pub fn opening() -> Self {
        let running = Running::new(Pending::new("loading"), None);
        Self { running, typed_ahead: VecDeque::new(), is_reload_due: false }
    }

    /// Whether an answer is still to come.
    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_waiting(&self) -> bool {
        self.purpose().is_some()
    }

    /// The page that is waited for.
    pub fn page(&self) -> Option<(&Query, Reason)> {
        let Purpose::Page(query, reason) = self.purpose()? else { return None };
        Some((query, *reason))
    }

    pub fn wait(&mut self, Task { job, pending }: Task) -> Command {
        self.running = Running::new(pending, None);
        Command::Io(Io::Submit(job))
    }

    /// Starts what is due now that nothing is waited for, and stops what is no longer wanted.
    pub fn prefetch(&mut self, task: Option<Task>) -> Option<Command> {
        if std::mem::take(&mut self.is_reload_due) {
            return Some(Command::Reload(None));
        }
        let Some(Task { job, pending }) = task else {
            return self.running.take().map(|_| Command::Io(Io::Cancel));
        };
        let kind = Some((&*job as &dyn Any).type_id());
        self.running.as_ref().is_none_or(|running| running.prefetched != kind).then(|| {
            self.running = Running::new(pending, kind);
            Command::Io(Io::Submit(job))
        })
    }

    /// A reload that is under way starts afresh. Any other work that is waited for goes first.
    pub fn note_save(&mut self) -> Option<Command> {
        let can_reload = matches!(self.purpose(), None | Some(Purpose::Reload));
        self.is_reload_due |= !can_reload;
        can_reload.then_some(Command::Reload(None))
    }

    pub fn receive(&mut self, outcome: Outcome<Reply>, state: &mut State) -> Option<Command> {
        let running = self.running.take()?;
        match outcome {
            Ok(reply) => reply(state),
            Err(Failure::Lapsed) => Some(Command::Reload(running.pending.after_restart)),
            Err(Failure::Unavailable(why)) => running.fail(NoAnswer::Unavailable(why), state),
            Err(Failure::Error(error)) if state.doc.is_none() && !state.calls.has_choice() => {
                Some(Command::Io(Io::Fail(error)))
            }
            Err(Failure::Error(error)) => {
                self.typed_ahead.clear();
                running.fail(NoAnswer::Error(error), state)
            }
        }
    }

    /// A job in the background is cancelled only once it has run for long enough to be seen.
    pub fn cancel(&mut self, state: &mut State) -> Option<Command> {
        let running = self.running.take_if(|it| it.prefetched.is_none() || it.ticks > 0)?;
        self.typed_ahead.clear();
        Some(match state.doc.is_none() && state.calls.is_empty() {
            true => Command::Io(Io::Fail(anyhow!("cancelled"))),
            false => Command::Io(Io::Cancel).and(running.fail(NoAnswer::Cancelled, state)),
        })
    }

    pub fn type_ahead(&mut self, key: Key) {
        self.typed_ahead.push_back(key);
    }

    pub fn has_typed_ahead(&self) -> bool {
        !self.typed_ahead.is_empty()
    }

    pub fn next_typed_ahead(&mut self) -> Option<Key> {
        if self.is_waiting() { None } else { self.typed_ahead.pop_front() }
    }

    /// Whether the next key will end up as text, so that `q` must not quit.
    pub fn expects_text(&self, keymap: &Keymap) -> bool {
        let mut earlier =
            self.typed_ahead.iter().flat_map(|&it| keymap.binding(keymap.action(it)?));
        matches!(self.purpose(), Some(Purpose::Typing)) || earlier.any(|it| it.takes_text)
    }

    pub fn tick(&mut self, frames_inferred: usize) {
        if let Some(running) = &mut self.running {
            running.ticks += 1;
            running.frames_inferred = frames_inferred;
        }
    }

    /// Quick work shows nothing, so that the screen does not flicker.
    pub fn progress(&self, state: &State) -> Option<Row> {
        let running = self.running.as_ref();
        let running = running.filter(|it| it.ticks > 0 && !it.pending.doing.is_empty())?;
        let precompiling = match &state.launch.input {
            Input::Live(options) => options.precompiling.now(),
            _ => None,
        };
        let count = match (&precompiling, &running.pending.stage, running.frames_inferred) {
            (Some((_, elapsed)), ..) => format!(": {} s  ", elapsed.as_secs()),
            (_, Some(stage), _) => format!(": {}…  ", stage.doing()),
            (_, None, 0) => "…  ".to_owned(),
            (_, None, frames) => format!(": {frames} frames  "),
        };
        let doing = match precompiling {
            Some((packages, _)) => format!(" Julia is {packages}"),
            None => format!(" {}", running.pending.doing),
        };
        let doing = Row::of(Role::Plain, doing);
        let row = Row::of(Role::Key, SPINNER[running.ticks % SPINNER.len()]).then(
            doing.clipped(usize::from(state.size.columns).saturating_sub(count.len().max(16) + 16)),
        );
        Some(row.and(Role::Plain, count).then(state.hint(Action::Cancel, "cancel")))
    }

    fn purpose(&self) -> Option<&Purpose> {
        self.running.as_ref().filter(|it| it.prefetched.is_none()).map(|it| &it.pending.purpose)
    }
}
