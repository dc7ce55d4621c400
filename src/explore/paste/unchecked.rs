//! The rows of which nothing can be said, so that "no findings" is never said of them.

use super::Subject;
use crate::diagnostics::{Cause, Finding, Severity, SymptomKind};
use crate::explore::Stability;
use crate::ir::Op;
use crate::read::paste::{Elision, Form};

impl Subject<'_> {
    pub(super) fn unchecked(self) -> Option<Finding> {
        let occurrence = |at| {
            let message = self.obstacle(at)?.to_owned();
            Some(self.occurrence(
                at,
                SymptomKind { severity: Severity::Unknown, name: "unchecked" },
                message,
            ))
        };
        let occurrences: Vec<_> = (0..self.printed.rows.len()).filter_map(occurrence).collect();
        let statement = match occurrences.len() {
            1 => "1 statement was not understood, so it was not checked".to_owned(),
            count => format!("{count} statements were not understood, so they were not checked"),
        };
        let cause = Cause::new("missing-fact", self.name(), occurrences.first()?.place.clone())
            .saying(statement, "Paste the listing as Julia printed it.")
            .identified_by(format!("{} unchecked", self.index));
        Some(Finding { cause, occurrences })
    }

    /// What keeps a row from being checked.
    fn obstacle(self, at: usize) -> Option<&'static str> {
        let (listing, entry) = (self.listing, &self.listing.entries[at]);
        // Before optimization, only its arguments tell whether a call is dynamic.
        let may_be_dynamic = || {
            listing.form == Form::Unoptimized
                && matches!(listing.body.statements[at].op, Op::Call(_))
                && listing.primitive(&self.paste.world, at).is_none()
                && listing.type_at(at).is_none_or(|ty| self.stability(ty) == Stability::Unstable)
                && !self.is_dynamic(at)
        };
        match entry.elision {
            _ if entry.is_opaque => Some("this statement was not understood"),
            Elision::Operation => Some("the call is left out"),
            Elision::Operands if may_be_dynamic() => Some("the call's arguments are left out"),
            _ => None,
        }
    }
}
