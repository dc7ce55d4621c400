//! The explorer that answers the screen, and how a reload replaces it.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Explorer, Failure, Goal, Input, Outcome, Page, Request};
use crate::julia::Abort;

pub struct Session {
    explorer: Explorer,
    /// What the latest request loaded, if it was a reload that succeeded. The screen goes on with
    /// its old queries until it has taken that answer, so the old explorer stays until then too.
    successor: Option<Explorer>,
    /// Ends any Julia that the request in hand starts.
    abort: Abort,
    /// Whether the latest reload failed only on the call in view.
    has_broken_call: bool,
    /// Whether a new Julia has been tried since this one lapsed.
    has_tried_restart: bool,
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

impl Session {
    pub(super) fn new(explorer: Explorer) -> Self {
        let (successor, abort) = Default::default();
        Self { explorer, successor, abort, has_broken_call: false, has_tried_restart: false }
    }

    /// Prepares for the next request. `is_taken` says whether the screen took the last answer.
    pub(super) fn begin(&mut self, is_taken: bool, abort: Abort) {
        if let Some(successor) = self.successor.take().filter(|_| is_taken) {
            *self = Self::new(successor);
        }
        self.abort = abort;
    }

    pub(super) fn has_successor(&self) -> bool {
        self.successor.is_some()
    }

    /// The files whose edits a reload would see.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.successor.as_ref().unwrap_or(&self.explorer).files()
    }

    /// Tells the failures that a reload would mend from the others.
    pub(super) fn ask<T>(&mut self, work: impl FnOnce(&mut Explorer) -> Result<T>) -> Outcome<T> {
        let outcome = work(&mut self.explorer).map_err(Failure::from);
        match outcome {
            _ if !matches!(self.explorer.input, Input::Live(_)) => outcome,
            _ if self.explorer.has_lapsed() && !self.has_tried_restart => Err(Failure::Lapsed),
            Err(Failure::Error(error)) if self.explorer.has_lost_julia() => {
                Err(anyhow!("{error:#}\nIn the explorer, reloading starts a new Julia.").into())
            }
            _ => outcome,
        }
    }

    fn reload(&mut self, goal: Option<Goal>) -> Result<Reloaded> {
        let old = &self.explorer;
        let is_cancelled = || old.monitor.cancelled.load(Ordering::SeqCst);
        let mut warnings = Vec::new();
        if let Input::Repl(_) = old.input {
            let revised = old.reader.revise().context("the REPL did not answer")?;
            if !revised.map_err(|error| anyhow!(error))? {
                warnings.push("Revise is not loaded, so edits to files are not seen".to_owned());
            }
        }
        let had_broken_call = std::mem::take(&mut self.has_broken_call);
        self.has_tried_restart = old.has_lapsed();
        ensure!(!is_cancelled(), "cancelled");
        let mut new = Explorer::open(&old.input, &self.abort, old.monitor.clone())?;
        new.oracle.succeed(&old.oracle);
        warnings.extend(old.oracle.lapse().map(|how| {
            let how = how.split([';', '\n']).next().unwrap_or_default();
            format!("{how}, so nothing is compared with it until the next reload")
        }));
        // An edit that breaks the call may be a slip, so only a second reload gives the call up.
        let page = match goal.map(|goal| new.follow(&goal)).transpose() {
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
