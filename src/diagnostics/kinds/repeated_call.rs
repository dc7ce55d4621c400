//! A costly call whose result is known already, which `check --repeats` reports. The calls come
//! from `repeats`, and not from the walk over statements, since the optimizer judges them.

use super::prelude::*;
use crate::diagnostics::contexts::Context;
use crate::diagnostics::finding::Groups;
use crate::diagnostics::repeats::{self, Outcome};

/// Those that are not proved go among the `notes`, and so do those that must stay if they are wanted.
pub fn add_all(
    contexts: &[Context],
    findings: &mut Groups,
    notes: &mut Groups,
    wants_needed: bool,
) {
    for (context, repeat) in repeats::in_program(contexts) {
        let name = repeat.kind();
        let place = &repeat.runs[0].place;
        let mut cause = Cause::new(name, &repeat.name, place.clone())
            .identified_by(format!("{place} {}", repeat.call));
        let (groups, severity) = match repeat.outcome {
            Outcome::Avoidable { ground, advice, rewrite, is_doubtful, .. } => {
                cause = cause.saying(ground, advice);
                cause.rewrite = rewrite;
                match is_doubtful {
                    true => (&mut *notes, Severity::Note),
                    false => (&mut *findings, Severity::Slow),
                }
            }
            Outcome::Stays { obstacle, advice, is_likely } if is_likely || wants_needed => {
                cause = cause.saying(obstacle, advice);
                (&mut *notes, Severity::Note)
            }
            Outcome::Stays { .. } => continue,
        };
        let path = context.at(0).path();
        let (group, kind) = (groups.number(&cause), SymptomKind { severity, name });
        for run in repeat.runs {
            let occurrence = Occurrence::new(kind, run.message, run.place, run.position);
            let (loop_depth, path) = (Some(run.loop_depth), path.clone());
            let is_called_in_loop = context.loop_depth() > 0;
            groups.add(group, Occurrence { loop_depth, is_called_in_loop, path, ..occurrence });
        }
    }
}
