//! What the screen may ask of the engine's thread, and how a reload replaces the explorer there.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Result, anyhow, bail, ensure};

use super::{Explorer, Failure, Follow, Goal, Input, Inquiry, Outcome, Page};
use crate::infer::Monitor;
use crate::julia::Abort;

/// One thing to ask of the [`Worker`](super::Worker), with the one type that answers it. Every
/// [`Inquiry`] is one.
pub trait Request: Send + 'static {
    type Answer: Send + 'static;

    /// Whether answering it may run code that includes more files, which are then watched too.
    const MAY_LOAD_FILES: bool = false;

    fn run(self, session: &mut Session) -> Outcome<Self::Answer>;
}

impl<I: Inquiry> Request for I {
    type Answer = I::Answer;
    const MAY_LOAD_FILES: bool = I::MAY_LOAD_FILES;

    /// Tells the failures that a new Julia would mend from the others.
    fn run(self, session: &mut Session) -> Outcome<I::Answer> {
        let outcome = session.explorer.ask(self).map_err(Failure::from);
        match outcome {
            _ if !matches!(session.input, Input::Live(_)) => outcome,
            _ if session.explorer.has_lapsed() && !session.has_tried_restart => {
                Err(Failure::Lapsed)
            }
            Err(Failure::Error(error)) if session.explorer.has_lost_julia() => {
                Err(anyhow!("{error:#}\nIn the explorer, reloading starts a new Julia.").into())
            }
            _ => outcome,
        }
    }
}

/// A request whose answer comes with the warnings that have not been handed out yet.
#[derive(Debug)]
pub struct WithWarnings<R>(pub R);

impl<R: Request> Request for WithWarnings<R> {
    type Answer = (R::Answer, Vec<String>);
    const MAY_LOAD_FILES: bool = R::MAY_LOAD_FILES;

    fn run(self, session: &mut Session) -> Outcome<Self::Answer> {
        Ok((self.0.run(session)?, session.explorer.new_warnings()))
    }
}

/// Reads the input again, and goes to the goal. If that succeeds, every earlier `Query` is void.
#[derive(Debug)]
pub struct Reload(pub Option<Goal>);

#[derive(Debug)]
pub struct Reloaded {
    /// `None` if there was no goal, or its call has been given up.
    pub page: Option<Page>,
    pub warnings: Vec<String>,
}

impl Request for Reload {
    type Answer = Reloaded;
    const MAY_LOAD_FILES: bool = true;

    fn run(self, session: &mut Session) -> Outcome<Reloaded> {
        Ok(session.reload(self.0)?)
    }
}

pub struct Session {
    pub(super) input: Input,
    wants_reference: bool,
    own_modules: Vec<String>,
    monitor: Arc<Monitor>,
    pub(super) explorer: Explorer,
    /// What the latest request loaded, if it was a reload that succeeded. The screen goes on with
    /// its old queries until it has taken that answer, so the old explorer stays until then too.
    successor: Option<Explorer>,
    /// Ends any Julia that the request in hand starts.
    pub(super) abort: Abort,
    /// Whether the latest reload failed only on the call in view.
    has_broken_call: bool,
    /// Whether a new Julia has been tried since this one lapsed.
    has_tried_restart: bool,
}

impl Session {
    pub(super) fn open(
        input: Input,
        wants_reference: bool,
        own_modules: Vec<String>,
        abort: Abort,
        monitor: Arc<Monitor>,
    ) -> Result<Self> {
        let mut explorer = Explorer::open(&input, wants_reference, &abort, monitor.clone())?;
        explorer.own(&own_modules);
        Ok(Self {
            explorer,
            own_modules,
            input,
            wants_reference,
            monitor,
            abort,
            successor: None,
            has_broken_call: false,
            has_tried_restart: false,
        })
    }

    /// Prepares for the next request. `is_taken` says whether the screen took the last answer.
    pub(super) fn begin(&mut self, is_taken: bool, abort: Abort) {
        if let Some(successor) = self.successor.take().filter(|_| is_taken) {
            (self.explorer, self.has_broken_call, self.has_tried_restart) =
                (successor, false, false);
        }
        self.abort = abort;
    }

    pub(super) fn has_successor(&self) -> bool {
        self.successor.is_some()
    }

    /// The files whose edits a reload would see.
    pub(super) fn files(&mut self) -> Vec<PathBuf> {
        let newest = self.successor.as_mut().unwrap_or(&mut self.explorer);
        newest.program().map(|program| program.connection.files()).unwrap_or_default()
    }

    fn reload(&mut self, goal: Option<Goal>) -> Result<Reloaded> {
        let is_cancelled = || self.monitor.cancelled.load(Ordering::SeqCst);
        let old = self.explorer.program().map(|old| &*old);
        let mut warnings = Vec::from_iter(old.map_or(Ok(None), |old| old.connection.revise())?);
        let lapse = old.and_then(|old| old.oracle.lapse());
        let profiles = old.map(|old| old.profiles.after_reload());
        let had_broken_call = std::mem::take(&mut self.has_broken_call);
        self.has_tried_restart = lapse.is_some();

        ensure!(!is_cancelled(), "cancelled");
        let mut new =
            Explorer::open(&self.input, self.wants_reference, &self.abort, self.monitor.clone())?;
        new.own(&self.own_modules);
        if let Some((profiles, program)) = profiles.zip(new.program()) {
            program.profiles = profiles;
        }
        if let Some((lapse, program)) = lapse.zip(new.program()) {
            program.oracle.follows_lapse = true;
            warnings.push(format!(
                "{}, so nothing is compared with it until the next reload",
                lapse.cause
            ));
        }
        // An edit that breaks the call may be a slip, so only a second reload gives the call up.
        let page = match goal.map(|goal| new.ask(Follow(goal))).transpose() {
            Ok(page) => page,
            Err(_) if had_broken_call => None,
            Err(error) => {
                self.has_broken_call = !is_cancelled();
                bail!(
                    "{error:#}\nThe program loads, but not the call. Reload again to pick another."
                )
            }
        };
        warnings.extend(new.new_warnings());
        self.successor = Some(new);
        Ok(Reloaded { page, warnings })
    }
}
