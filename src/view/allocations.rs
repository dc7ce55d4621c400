//! Allocations as rows.

use super::causes::{counted, loops, quoted_lines};
use super::typing::folded_among;
use super::{Role, Row};
use crate::diagnostics::allocs::{Allocation, When};

const WIDEST_TYPE: usize = 40;

/// `sim.jl:12: Vector{Float64}, always  [in a loop]`.
pub fn allocation(site: &Allocation, all: &[Allocation]) -> Row {
    let (role, when) = match site.when {
        When::Always => (Role::Unstable, "always"),
        When::Sometimes => (Role::Union, "sometimes"),
        When::Unknown => (Role::Remark, "not known"),
        When::Error => (Role::Dim, "only on the way to an error"),
    };
    let row = Row::of(Role::Key, format!("{}: ", site.place));
    let row = match site.when {
        When::Always | When::Sometimes => {
            let ty = folded_among(&site.ty, WIDEST_TYPE, all.iter().map(|it| &*it.ty));
            row.and(Role::Title, ty).and(Role::Plain, ", ")
        }
        _ => row,
    };
    row.and(role, when).then(loops(Some(site.loop_depth)))
}

/// The reason, the line and those by which the object escapes, then the advice.
pub fn allocation_details(site: &Allocation) -> Vec<Row> {
    let is_on_chain = site.escape.iter().any(|(_, place)| *place == site.place);
    let main = (!is_on_chain && site.place.source.is_some()).then_some(("", &site.place));
    let lines =
        main.into_iter().chain(site.escape.iter().map(|(part, place)| (part.as_str(), place)));
    let advice = site.advice.iter().map(|advice| Row::of(Role::Good, advice));
    [Row::of(Role::Plain, &site.reason)]
        .into_iter()
        .chain(quoted_lines(lines.collect()))
        .chain(advice)
        .collect()
}

/// `3 allocations, 2 in loops`. It says "allocates nothing" only if no site is unknown.
pub fn allocation_count<'a>(sites: impl Iterator<Item = &'a Allocation> + Clone) -> String {
    let count = |is_it: fn(&Allocation) -> bool| sites.clone().filter(|it| is_it(it)).count();
    let known = count(|it| it.when.is_known());
    let in_loops = count(|it| it.when.is_known() && it.loop_depth > 0);
    let (unknown, errors) =
        (count(|it| it.when == When::Unknown), count(|it| it.when == When::Error));
    let parts = [
        (known > 0).then(|| counted(known, "allocation")),
        (in_loops > 0).then(|| format!("{in_loops} in loops")),
        (unknown > 0).then(|| format!("{} not seen into", counted(unknown, "call"))),
    ];
    match parts.into_iter().flatten().collect::<Vec<_>>() {
        none if none.is_empty() && errors > 0 => "allocates nothing, except to throw".to_owned(),
        none if none.is_empty() => "allocates nothing".to_owned(),
        parts => parts.join(", "),
    }
}
