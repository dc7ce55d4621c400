//! An allocation in a loop, which `check --allocations` reports. The sites come from `allocs`, and
//! not from the walk over statements, since they are judged by the compiled code.

use super::prelude::*;
use crate::diagnostics::allocs::{Allocation, When, with_article};
use crate::diagnostics::finding::Groups;

const NAME: &str = "allocation";
const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Slow, name: NAME };

pub fn add_all(sites: Vec<Allocation>, findings: &mut Groups) {
    for site in sites.into_iter().filter(|it| it.loop_depth > 0 && !it.is_provided_for) {
        let message = match site.when {
            When::Always => format!("allocates {}", with_article(&site.ty)),
            When::Sometimes => format!("may allocate {}", with_article(&site.ty)),
            When::Unknown => "may allocate, behind a call that cannot be seen into".to_owned(),
            When::Error => continue,
        };
        // The operations of one expression have one cure, and so are one finding.
        let identity = format!("{} {}", site.place, site.advice.as_ref().unwrap_or(&site.reason));
        let cause = Cause::new(NAME, &site.plain, site.place.clone())
            .identified_by(identity)
            .saying(site.reason, site.advice.unwrap_or_else(|| site.remark.to_owned()))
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
