//! Every heap allocation that a call can make, at the user's own lines.
//!
//! The optimizer says what each compiled method allocates and calls. This follows those calls,
//! through tasks and into the user's methods behind dynamic calls, and gives each allocation to the
//! innermost statement of the user's own. What cannot be seen into is a site too, so a call with no
//! sites is proved to allocate nothing.

mod branch;
mod certainty;
mod fusion;
mod idioms;
pub mod printed;
mod reasons;
mod reuse;
mod safety;
mod search;
mod spelling;
#[cfg(test)]
mod tests;
mod trails;

use std::sync::Arc;

use super::source::SourceLoc;
use crate::listing::Position;
use crate::types::Ty;
use crate::world::MethodId;
pub use reasons::with_article;
pub use search::{allocations, traced_allocations};

/// One sort of allocation at one statement of the user's own.
#[derive(Clone, Debug)]
pub struct Allocation {
    pub place: SourceLoc,
    pub position: Position,
    pub ty: String,
    /// The type as a baseline names it.
    pub plain: String,
    /// The type as Julia can evaluate it.
    pub qualified: Arc<str>,
    pub when: When,
    /// How many loops the user's statement lies in, along the calls from the root.
    pub loop_depth: usize,
    /// Whether a loop calls the statement's method.
    pub is_called_in_loop: bool,
    /// The library function that the user's statement calls.
    pub library_function: Option<String>,
    /// Whether it is an array or that statement's result, and so no part of a library's workings.
    pub is_familiar: bool,
    /// Why it allocates, as a sentence without its full stop.
    pub reason: String,
    /// What to write, if that is sure to keep the meaning.
    pub advice: Option<String>,
    /// What can be said if there is no advice.
    pub remark: &'static str,
    /// For an object that escapes, each statement on its way out with what that does.
    pub escape: Vec<(String, SourceLoc)>,
    /// Whether the user has already done what can be done, as with `sizehint!`.
    pub is_provided_for: bool,
    /// The calls from the root to the frame where it happens.
    pub path: Vec<Arc<str>>,
    /// Every statement by which it is reached. Only [`traced_allocations`] gives them.
    pub passages: Vec<Passage>,
}

/// A method with the signature that it is inferred for.
pub type FrameKey = (MethodId, Ty);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Passage {
    pub frame: FrameKey,
    pub at: usize,
    /// Whether it is the statement that allocates, or the user's that answers for that.
    pub is_end: bool,
}

/// From the surest to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum When {
    /// Whenever its line runs.
    Always,
    Sometimes,
    /// It lies behind a call that cannot be seen into.
    Unknown,
    /// Only on the way to a throw.
    Error,
}

impl When {
    /// Whether it is known to allocate when all goes well.
    pub fn is_known(self) -> bool {
        self <= When::Sometimes
    }
}

/// As findings are sorted, but with those of errors last.
pub fn sort(allocations: &mut [Allocation]) {
    allocations.sort_by_cached_key(|it| {
        (
            it.when == When::Error,
            std::cmp::Reverse((it.loop_depth, it.is_called_in_loop)),
            it.place.clone(),
            it.when,
        )
    });
}
