//! A request to the engine, together with what to do with its answer.

use std::any::Any;

use anyhow::Error;

use super::command::{Command, Reason};
use super::state::State;
use crate::explore::{Outcome, Query, Request, Ticket, Worker};
use crate::profile::Progress;

/// An answer that has been paired with its handler, and waits to be applied on the drawing thread.
pub type Reply = Box<dyn FnOnce(&mut State) -> Option<Command> + Send>;

type Handler<A> = Box<dyn FnOnce(A, &mut State) -> Option<Command> + Send>;

pub struct Task {
    pub job: Box<dyn Job>,
    pub pending: Pending,
}

/// The part of a task that stays on the drawing thread while its job runs.
pub struct Pending {
    /// For the line of progress: `inferring f(1)`. An empty text shows no progress.
    pub doing: String,
    /// What follows that text, for work that goes through stages.
    pub stage: Option<Progress>,
    pub purpose: Purpose,
    /// Without one, the failure is only reported.
    pub on_failure: Option<Handler<NoAnswer>>,
    /// What to do after the reload that replaces a Julia which died on this job.
    pub after_restart: Option<Reply>,
}

/// What keys and saved files need to know of the task that is waited for.
pub enum Purpose {
    Page(Query, Reason),
    /// It opens a window that takes typed text.
    Typing,
    /// A reload with nothing to do afterwards, which a newer one may displace.
    Reload,
    Other,
}

pub enum NoAnswer {
    Cancelled,
    /// The input cannot give it. The text says how to get it.
    Unavailable(String),
    Error(Error),
}

impl NoAnswer {
    pub fn report(self) -> Option<Command> {
        Some(match self {
            NoAnswer::Cancelled => Command::say("Cancelled."),
            NoAnswer::Unavailable(why) => Command::unavailable(why),
            NoAnswer::Error(error) => Command::error(&error),
        })
    }

    /// For work that the user did not ask for, where it is no news that the input lacks something.
    pub fn report_unless_unavailable(self) -> Option<Command> {
        if matches!(self, NoAnswer::Unavailable(_)) { None } else { self.report() }
    }
}

impl Pending {
    pub fn new(doing: impl Into<String>) -> Self {
        Self {
            doing: doing.into(),
            stage: None,
            purpose: Purpose::Other,
            on_failure: None,
            after_restart: None,
        }
    }
}

impl Task {
    pub fn new<R: Request>(
        request: R,
        doing: impl Into<String>,
        on_answer: impl FnOnce(R::Answer, &mut State) -> Option<Command> + Send + 'static,
    ) -> Self {
        let job = TypedJob { request, on_answer: Box::new(on_answer) };
        Self { job: Box::new(job), pending: Pending::new(doing) }
    }

    pub fn on_failure(
        mut self,
        handler: impl FnOnce(NoAnswer, &mut State) -> Option<Command> + Send + 'static,
    ) -> Self {
        self.pending.on_failure = Some(Box::new(handler));
        self
    }

    pub fn purpose(mut self, purpose: Purpose) -> Self {
        self.pending.purpose = purpose;
        self
    }

    pub fn wait(self) -> Option<Command> {
        Some(Command::Wait(self))
    }
}

/// A [`TypedJob`] of any request.
pub trait Job: Any {
    fn submit(
        self: Box<Self>,
        worker: &Worker,
        post: Box<dyn FnOnce(Ticket, Outcome<Reply>) + Send>,
    );
}

pub struct TypedJob<R: Request> {
    pub request: R,
    pub on_answer: Handler<R::Answer>,
}

impl<R: Request> Job for TypedJob<R> {
    fn submit(
        self: Box<Self>,
        worker: &Worker,
        post: Box<dyn FnOnce(Ticket, Outcome<Reply>) + Send>,
    ) {
        let Self { request, on_answer } = *self;
        worker.submit(request, |ticket, outcome| post(ticket, reply(outcome, on_answer)));
    }
}

pub fn reply<A: Send + 'static>(
    outcome: Outcome<A>,
    on_answer: impl FnOnce(A, &mut State) -> Option<Command> + Send + 'static,
) -> Outcome<Reply> {
    let answer = outcome?;
    Ok(Box::new(|state| on_answer(answer, state)))
}
