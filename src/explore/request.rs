//! What the screen may ask of the engine's thread, and how an answer can fail to come.

use super::session::Session;

/// One thing to ask of the [`Worker`](super::Worker), with the one type that answers it.
pub trait Request: Send + 'static {
    type Answer: Send + 'static;

    /// Whether answering it may run code that includes more files, which are then watched too.
    const MAY_LOAD_FILES: bool = false;

    fn run(self, session: &mut Session) -> Outcome<Self::Answer>;
}

pub type Outcome<T> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The input cannot give the answer. The text says how to get it.
    Unavailable(String),
    /// Julia died or hung in its own inference. A reload starts a Julia that is not asked for it.
    Lapsed,
    Error(anyhow::Error),
}

/// The error that becomes [`Failure::Unavailable`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(pub String);

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().map_or_else(Failure::Error, |Unavailable(why)| Failure::Unavailable(why))
    }
}
