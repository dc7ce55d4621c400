//! Describes a listing as a whole.

use super::Subject;
use super::inference::{Inference, typing};
use super::statements::printed_typing;
use crate::infer::Effects;
use crate::ir::{SlotInfo, escaped};
use crate::listing::{Ground, Stability, Statement, Summary, Typing, Verdict, total_cost};
use crate::opt::THRESHOLD;
use crate::read::paste::{Elision, Entry, Form, Variable};
use crate::types::Ty;

impl Subject<'_> {
    pub(super) fn summary(self, inference: &Inference, statements: &[Statement]) -> Summary {
        let Subject { printed, listing, program, .. } = self;
        let returns = match (&listing.returns, inference.result().filter(|it| it.ty() != Ty::ANY)) {
            (Some(ty), _) => printed_typing(ty, inference, (inference.result(), None)),
            (None, Some(elem)) => {
                let ((text, facts), types) = (inference.show(elem), &self.paste.world.types);
                // A type with a part that is not Core's is known only by a bound, which would mislead.
                match types.members(&elem.ty()).iter().all(|&it| types.is_concrete(it)) {
                    true => typing(
                        format!("{text}, as rlyeh infers"),
                        types.show(elem.ty()),
                        Stability::Concrete,
                        facts,
                    ),
                    false => unprinted(),
                }
            }
            (None, None) => unprinted(),
        };
        let cost = total_cost(statements);
        let is_unread = |it: &Entry| it.is_opaque || it.elision == Elision::Operation;
        let is_whole = !listing.is_fragment && !listing.entries.iter().any(is_unread);
        let is_judged = listing.form == Form::Optimized && (is_whole || cost > THRESHOLD);
        let (file, line) =
            self.source_place().unwrap_or_else(|| (self.paste.name.clone(), printed.rows[0].line));
        Summary {
            heading: self.heading(),
            file,
            line,
            returns,
            exception: None,
            effects: if program.is_faithful && inference.result().is_some() {
                inference.frame().effects
            } else {
                Effects::UNKNOWN
            },
            verdict: Verdict {
                cost,
                threshold: THRESHOLD,
                ground: if is_judged { Ground::Cost } else { Ground::Unjudged },
            },
            attributes: Vec::new(),
            lacks: Vec::new(),
            sites: Vec::new(),
            compiled_for: None,
            stale: Vec::new(),
        }
    }

    /// The file and the line that the listing is of. Without one, its lines are the paste's own.
    pub(super) fn source_place(self) -> Option<(String, u32)> {
        let named = self.printed.place().map(|place| (escaped(&place.file), place.line));
        let first = || self.printed.rows.iter().map(|row| row.source_line).find(|&line| line > 0);
        named.or_else(|| Some(("source".to_owned(), first()?)))
    }

    /// `f(x::Int64)` if the arguments are declared, and otherwise the listing's name.
    fn heading(self) -> String {
        let Subject { listing, printed, paste, .. } = self;
        let arguments = listing
            .variables
            .iter()
            .zip(&listing.body.slots)
            .take(listing.body.argument_count)
            .skip(1);
        let argument = |(variable, slot): (&Variable, &SlotInfo)| {
            Some(format!("{}::{}", paste.world.types.text(slot.name), variable.ty.as_ref()?.text))
        };
        match (printed.function(), arguments.map(argument).collect::<Option<Vec<_>>>()) {
            (Some(function), Some(all)) if !all.is_empty() && printed.side.is_none() => {
                escaped(&format!("{function}({})", all.join(", ")))
            }
            _ => self.name().to_owned(),
        }
    }
}

fn unprinted() -> Typing {
    typing("a type that is not printed".to_owned(), String::new(), Stability::Moot, Vec::new())
}
