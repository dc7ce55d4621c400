//! Finds the calls whose new objects one run could make for many.
//!
//! Two runs of a call that read the same memory make objects that are equal, and differ only in
//! being two. That shows if one is written to, if the two are compared, or if one goes where code
//! is not seen. Where none of those can happen, the objects are as good as values.

use super::behaviour::Behaviour;
use super::identity::Identities;
use super::objects::{Objects, Part};
use crate::opt::function::{Function, Id, Kind};

/// What becomes of a frame's new objects.
pub struct Fates<'a> {
    /// The instructions that make objects, each with its site.
    pub sites: &'a [(Id, Objects)],
    pub identities: &'a Identities,
    /// Those that are returned, stored where older objects lead, or given to code that is not seen.
    pub escaping: Objects,
    /// Those that may still be at hand when their site runs again.
    pub carried: Objects,
}

/// Marks each such call as one that `shares` its result, and so makes nothing that counts.
pub fn share_results(function: &Function, fates: &Fates, each: &mut [Behaviour]) {
    let writes = each.iter().flat_map(|behaviour| behaviour.writes.places());
    let written = writes.filter(|place| place.0 != Part::Global).map(|place| place.1);
    let pinned = written.fold(fates.escaping | fates.identities.revealed, |all, more| all | more);
    let mut comparisons = fates.identities.compared.clone();
    comparisons.retain(|objects| objects.meets(Objects::NEW));
    comparisons.dedup();
    for &(id, site) in fates.sites {
        let behaviour = &mut each[id.index()];
        if behaviour.makes != site || site.meets(pinned) || !is_call(function, id) {
            continue;
        }
        let has_twin = |objects: Objects| {
            let mut others = fates.sites.iter().filter(|it| it.0 != id && it.1.meets(objects));
            others.any(|other| may_be_twins(function, id, other.0))
        };
        let mut own = comparisons.iter().filter(|objects| objects.meets(site));
        if !own.any(|&objects| site.meets(fates.carried) || has_twin(objects)) {
            (behaviour.makes, behaviour.shares) = (Objects::NONE, true);
        }
    }
}

fn is_call(function: &Function, id: Id) -> bool {
    matches!(function[id].kind, Kind::Call | Kind::Invoke(_))
}

fn may_be_twins(function: &Function, one: Id, other: Id) -> bool {
    match (function[one].kind, function[other].kind) {
        (Kind::Invoke(one), Kind::Invoke(other)) => one == other,
        (Kind::Call, Kind::Call) => true,
        _ => false,
    }
}
