//! What a check looked at, and what it could not see into. "No findings" is said of no more.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::source::SourceLoc;
use crate::world::MethodId;

#[derive(Clone, Default, Debug)]
pub struct Coverage {
    pub own_methods: FxHashSet<MethodId>,
    pub library_methods: FxHashSet<MethodId>,
    /// The names of pasted listings, whose callees are never seen.
    pub listings: BTreeSet<String>,
    /// The user's dynamic calls that may reach a library's method or an unknown function.
    pub open_calls: BTreeSet<SourceLoc>,
    /// The dynamic calls inside libraries, each by its method and statement.
    pub library_calls: FxHashSet<(MethodId, usize)>,
    /// The C functions that are called. One that is called through a pointer has an empty name.
    pub foreign: BTreeSet<String>,
    /// The calls that can run but could not be inferred, for want of a fact or of budget.
    pub uninferred: BTreeSet<String>,
}

impl Coverage {
    pub fn include(&mut self, other: Coverage) {
        self.own_methods.extend(other.own_methods);
        self.library_methods.extend(other.library_methods);
        self.library_methods.retain(|method| !self.own_methods.contains(method));
        self.listings.extend(other.listings);
        self.open_calls.extend(other.open_calls);
        self.library_calls.extend(other.library_calls);
        self.foreign.extend(other.foreign);
        self.uninferred.extend(other.uninferred);
    }

    pub fn method_count(&self) -> usize {
        self.own_methods.len() + self.library_methods.len()
    }
}
