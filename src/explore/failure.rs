//! Why a request got no answer.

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
