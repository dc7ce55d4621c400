//! An allocation in a loop, which `check --allocations` reports. The sites come from `allocs`, and
//! not from the walk over statements, since they are judged by the compiled code.

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::diagnostics::allocs::{Allocation, When, with_article};
use crate::diagnostics::finding::Groups;

const NAME: &str = "allocation";
const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Slow, name: NAME };

pub fn add_all(sites: Vec<Allocation>, findings: &mut Groups) {
    for (site, has_more) in one_for_each_call(sites) {
        let message = match site.when {
            When::Always => format!("allocates {}", with_article(&site.ty)),
            When::Sometimes => format!("may allocate {}", with_article(&site.ty)),
            When::Unknown => "may allocate, behind a call that cannot be seen into".to_owned(),
            When::Error => continue,
        };
        // The operations of one expression have one cure, and so are one finding.
        let identity = format!("{} {}", site.place, site.advice.as_ref().unwrap_or(&site.reason));
        let more = if has_more { ", and `rlyeh allocs` lists what else it allocates" } else { "" };
        let cause = Cause::new(NAME, &site.plain, site.place.clone())
            .identified_by(identity)
            .saying(site.reason + more, site.advice.unwrap_or_else(|| site.remark.to_owned()))
            .with_related(site.escape);
        let (loop_depth, is_called_in_loop) = (Some(site.loop_depth), site.is_called_in_loop);
        let group = findings.number(&cause);
        let occurrence = Occurrence::new(SYMPTOM, message, site.place, site.position);
        findings.add(
            group,
            Occurrence { loop_depth, is_called_in_loop, path: site.path, ..occurrence },
        );
    }
}

/// The sites to report. Of those in one call of a library, the most telling stands for the others,
/// and comes with whether there are any.
fn one_for_each_call(sites: Vec<Allocation>) -> Vec<(Allocation, bool)> {
    let rank = |it: &Allocation| (it.advice.is_none(), it.when, !it.is_familiar);
    let is_reported =
        |it: &Allocation| it.loop_depth > 0 && !it.is_provided_for && it.when != When::Error;
    let (mut kept, mut calls) = (Vec::<(Allocation, bool)>::new(), FxHashMap::default());
    for site in sites.into_iter().filter(is_reported) {
        let call =
            site.library_function.clone().map(|it| (site.place.clone(), site.position.at, it));
        let index = call.map_or(kept.len(), |it| *calls.entry(it).or_insert(kept.len()));
        match kept.get_mut(index) {
            Some(old) if rank(&site) < rank(&old.0) => *old = (site, true),
            Some(old) => old.1 = true,
            None => kept.push((site, false)),
        }
    }
    kept
}
