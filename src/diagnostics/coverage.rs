//! What a check looked at, and what it could not see into. "No findings" is said of no more.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::source::SourceLoc;
use crate::world::{Match, MethodId, World, names};

#[derive(Clone, Default, Debug)]
pub struct Coverage {
    pub own_methods: FxHashSet<MethodId>,
    pub library_methods: FxHashSet<MethodId>,
    /// The user's methods that were checked for declared types which are not concrete.
    pub generic_methods: FxHashSet<MethodId>,
    /// The package's extensions that are not loaded, each with the reason.
    pub unloaded: BTreeSet<String>,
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
    /// Those of them that are `@generated` methods, checked for types that give them no code.
    pub generated: BTreeSet<String>,
    /// For each file, the best look at each line of the user's methods that were checked.
    pub lines: BTreeMap<String, BTreeMap<u32, Look>>,
}

/// How well a line was looked at, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Look {
    Unreached,
    /// It only builds an error, and such work was left out.
    Skipped,
    /// Its method was checked for abstract arguments.
    Generic,
    Exact,
}

impl Coverage {
    pub fn include(&mut self, other: Coverage) {
        other.own_methods.iter().for_each(|method| _ = self.library_methods.remove(method));
        self.own_methods.extend(other.own_methods);
        let libraries = other.library_methods.into_iter();
        self.library_methods.extend(libraries.filter(|it| !self.own_methods.contains(it)));
        self.generic_methods.extend(other.generic_methods);
        self.unloaded.extend(other.unloaded);
        self.listings.extend(other.listings);
        self.open_calls.extend(other.open_calls);
        self.library_calls.extend(other.library_calls);
        self.foreign.extend(other.foreign);
        self.uninferred.extend(other.uninferred);
        self.generated.extend(other.generated);
        for (file, lines) in other.lines {
            self.add_lines(file, lines);
        }
    }

    pub fn give_up(&mut self, world: &World, call: &Match) {
        let name = names::call(&world.types, call.signature);
        let is_generated = world.method(call.method).is_some_and(|it| it.is_generated);
        if is_generated && !world.types.is_dispatch_tuple(call.signature) {
            self.generated.insert(name.clone());
        }
        self.uninferred.insert(name);
    }

    pub fn add_lines(&mut self, file: String, lines: impl IntoIterator<Item = (u32, Look)>) {
        let known = self.lines.entry(file).or_default();
        for (line, look) in lines {
            known.entry(line).and_modify(|old| *old = look.max(*old)).or_insert(look);
        }
    }

    /// The worst look at any of these lines that does real work.
    pub fn look(&self, file: &str, lines: RangeInclusive<u32>) -> Look {
        let all = self.lines.get(file).into_iter().flatten();
        let looks = all.filter(|it| lines.contains(it.0)).map(|it| *it.1);
        looks.filter(|&look| look != Look::Skipped).min().unwrap_or(Look::Unreached)
    }

    pub fn method_count(&self) -> usize {
        self.own_methods.len() + self.library_methods.len()
    }
}
