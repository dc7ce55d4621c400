//! Which methods a call can reach.
//!
//! A table lists its methods most specific first. So of two that overlap, the earlier one wins
//! wherever both apply, unless Julia says that they are ambiguous. Only the candidates from the
//! table's index are tried, since the other entries cannot overlap the call.

#[cfg(all(test, feature = "julia-tests"))]
mod against_julia;
mod compiled;
mod index;
mod tables;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use index::{Room, Table};
use smallvec::SmallVec;

use super::{MethodId, TableEntry, World};
use crate::types::{Memo, Ty};

/// The search for the nearest methods looks at no more than this many.
const COMPARED_METHODS: usize = 500;

#[derive(Clone, PartialEq, Debug)]
pub struct Match {
    pub method: MethodId,
    /// The part of the call that the method accepts.
    pub signature: Ty,
    /// One that the call does not determine is a `Type::Var`.
    pub static_params: Rc<[Ty]>,
    /// Whether the method accepts the whole call.
    pub covers: bool,
}

#[derive(Clone, Debug)]
pub struct Matches {
    /// Most specific first, without the methods that earlier ones hide.
    pub found: SmallVec<[Match; 1]>,
    /// Whether some arguments would meet an ambiguity.
    pub ambiguous: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Unmatched {
    TooMany,
    /// The method table is not among the facts.
    Unknown,
}

#[derive(Default)]
pub(super) struct Tables {
    by_pattern: Memo<Ty, Option<Rc<Table>>>,
    matches: Memo<(Ty, usize), Found>,
    /// Spares most calls the interning of their signature.
    by_arguments: Memo<(ArgumentTypes, usize), Option<Found>>,
    /// Shared by the matches that have none.
    no_params: Rc<[Ty]>,
}

/// The function's type, then those of its arguments, the last perhaps a `Vararg`.
pub type ArgumentTypes = SmallVec<[Ty; 4]>;

type Found = Result<Rc<Matches>, Unmatched>;

impl Tables {
    #[cfg(feature = "benchmarks")]
    pub fn forget_answers(&mut self) {
        *self = Self { by_pattern: std::mem::take(&mut self.by_pattern), ..Self::default() };
    }
}

impl World {
    /// The methods for a call of this tuple type, as Julia's inference finds them.
    pub fn matches(&self, signature: Ty, limit: usize) -> Found {
        self.dispatch.matches.get((signature, limit), || self.scan(signature, limit).map(Rc::new))
    }

    /// As `matches`. `None` if an argument has no instances, so that there is no such call.
    pub fn matches_for(&self, arguments: ArgumentTypes, limit: usize) -> Option<Found> {
        let types = &self.types;
        self.dispatch.by_arguments.get_by((arguments, limit), |(arguments, _)| {
            let is_possible = |&ty: &Ty| types.may_have_instances(types.without_vararg(ty));
            arguments
                .iter()
                .all(is_possible)
                .then(|| self.scan(types.tuple(arguments), limit).map(Rc::new))
        })
    }

    /// The methods that overlap a call, of those whose declared signature is wanted. It needs no
    /// fact about the others, so one that they hide is not dropped.
    pub fn matches_among(&self, call: Ty, is_wanted: impl Fn(Ty) -> bool) -> Vec<Match> {
        let (Ok(table), mut room) = (self.table(call), Room::new()) else { return Vec::new() };
        let entries = table.candidates(&self.types, call, &mut room).iter();
        let wanted = entries.filter(|entry| is_wanted(entry.signature));
        wanted.filter_map(|&entry| self.match_entry(entry, call)).collect()
    }

    fn scan(&self, call: Ty, limit: usize) -> Result<Matches, Unmatched> {
        let types = &self.types;
        let table = self.table(call)?;
        let mut room = Room::new();
        let table = table.candidates(types, call, &mut room);
        let mut matches = Matches { found: SmallVec::new(), ambiguous: false };
        let mut unhidden = SmallVec::<[TableEntry; 4]>::new();
        for &entry in table {
            let Some(matched) = self.match_entry(entry, call) else { continue };
            // No method is more specific than one for concrete types.
            let may_be_hidden = !unhidden.is_empty() && !types.is_dispatch_tuple(entry.signature);
            if may_be_hidden && self.is_hidden(entry, matched.signature, &unhidden)? {
                continue;
            }
            unhidden.push(entry);

            let mut rivals = Vec::new();
            for rival in self.rivals(entry, table)? {
                if self.is_reached(rival, call, table)? {
                    rivals.push(rival);
                }
            }
            matches.ambiguous |= !rivals.is_empty();
            let covers = matched.covers;
            if !rivals.iter().any(|rival| types.subtype(matched.signature, rival.signature)) {
                matches.found.push(matched);
            }
            if matches.found.len() > limit {
                return Err(Unmatched::TooMany);
            } else if covers {
                break;
            }
        }
        Ok(matches)
    }

    /// Whether an entry overlaps the call somewhere that no more specific method takes.
    fn is_reached(
        &self,
        entry: TableEntry,
        call: Ty,
        table: &[TableEntry],
    ) -> Result<bool, Unmatched> {
        let part = self.types.intersect(call, entry.signature);
        let earlier = table.iter().take_while(|other| other.method != entry.method);
        Ok(part != Ty::BOTTOM && !self.is_hidden(entry, part, earlier)?)
    }

    /// Whether one of the earlier methods accepts all of an entry's `part`, and is more specific.
    fn is_hidden<'a>(
        &self,
        entry: TableEntry,
        part: Ty,
        earlier: impl IntoIterator<Item = &'a TableEntry>,
    ) -> Result<bool, Unmatched> {
        for other in earlier.into_iter().filter(|other| self.types.subtype(part, other.signature)) {
            let other = self.method(other.method).ok_or(Unmatched::Unknown)?;
            if !other.ambiguous_with.contains(&entry.method) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The methods of the table that are ambiguous with an entry.
    fn rivals(
        &self,
        entry: TableEntry,
        table: &[TableEntry],
    ) -> Result<Vec<TableEntry>, Unmatched> {
        let method = self.method(entry.method).ok_or(Unmatched::Unknown)?;
        let entry_of = |&id: &MethodId| table.iter().copied().find(|other| other.method == id);
        Ok(method.ambiguous_with.iter().filter_map(entry_of).collect())
    }

    fn match_entry(&self, entry: TableEntry, call: Ty) -> Option<Match> {
        let types = &self.types;
        let (signature, static_params) = types.accepted_part(call, entry.signature)?;
        Some(Match {
            method: entry.method,
            signature,
            static_params: if static_params.is_empty() {
                self.dispatch.no_params.clone()
            } else {
                static_params.into()
            },
            // Nothing lies below a dispatch tuple.
            covers: signature == call
                && (types.is_dispatch_tuple(call) || types.subtype(call, entry.signature)),
        })
    }

    /// The method that `invoke` runs: the most specific one that accepts all of `signature`.
    pub fn covering_method(&self, signature: Ty) -> Result<Option<MethodId>, Unmatched> {
        let table = &self.table(signature)?.entries;
        let covers = |entry: &TableEntry| self.types.subtype(signature, entry.signature);
        let Some(first) = table.iter().copied().find(covers) else { return Ok(None) };
        Ok((!self.rivals(first, table)?.iter().any(covers)).then_some(first.method))
    }

    /// The methods of the called function that come closest to accepting a call that has none.
    pub fn nearest_methods(&self, signature: Ty, count: usize) -> Vec<MethodId> {
        let types = &self.types;
        let (Ok(table), Some(given)) = (self.table(signature), self.arguments(signature)) else {
            return Vec::new();
        };
        let faults = |entry: &TableEntry| {
            let wanted = self.arguments(entry.signature)?;
            let misfits = |index: usize| match given.element(index).zip(wanted.element(index)) {
                Some((argument, declared)) => {
                    let declared = types.rewrap(declared, entry.signature);
                    types.intersect(types.rewrap(argument, signature), declared) == Ty::BOTTOM
                }
                None => true,
            };
            let length = given.leading.len().max(wanted.leading.len());
            // A constructor's table also holds methods of other types of the same name.
            (!misfits(0)).then(|| (1..length).filter(|&index| misfits(index)).count())
        };
        let entries = table.entries.iter().take(COMPARED_METHODS);
        let mut ranked: Vec<_> =
            entries.filter_map(|entry| Some((faults(entry)?, entry.method))).collect();
        ranked.sort_by_key(|&(faults, _)| faults);
        ranked.into_iter().take(count).map(|(_, method)| method).collect()
    }

    /// A method's match for a call, or `None` when they do not overlap.
    pub fn specialize(&self, method: MethodId, signature: Ty) -> Option<Match> {
        self.match_entry(
            TableEntry { method, signature: self.method(method)?.signature },
            signature,
        )
    }
}
