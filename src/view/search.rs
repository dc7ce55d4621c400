//! The text of a whole listing, kept in one piece so that a search builds no rows.

use super::{Listing, Row, Toggle, Toggles, decisions};
use crate::listing::Thrown;

/// The toggle that shows each part of a statement's text. The type goes on from the code.
const PARTS: [Option<Toggle>; 7] = [
    None,
    Some(Toggle::Types),
    None,
    Some(Toggle::Remarks),
    Some(Toggle::Exceptions),
    Some(Toggle::DebugInfo),
    Some(Toggle::Costs),
];

pub struct Haystack {
    /// In lower case.
    text: String,
    /// Where each part of each statement starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Haystack {
    pub fn of(listing: &Listing) -> Self {
        let mut bounds = Vec::with_capacity(listing.statements.len() * PARTS.len() + 1);
        let mut text = String::new();
        let mut part = |pieces: &mut dyn Iterator<Item = &str>| {
            bounds.push(text.len());
            text.extend(pieces);
        };
        for (index, it) in listing.statements.iter().enumerate() {
            let reasons = Row::joined(listing.reasons(index), " ").to_string();
            let verdicts = Row::joined(decisions(it), "; ").to_string();
            let remarks: Vec<_> = it.remarks.iter().map(ToString::to_string).collect();
            let (code, thrown) = (it.expr.to_string(), it.exception.as_ref().and_then(Thrown::ty));
            let flags =
                [it.is_unreached.then_some("unreached"), it.is_dynamic.then_some("dynamic")];
            part(&mut it.variable.iter().flat_map(|name| [name, " = "]).chain([&*code]));
            part(&mut it.typing.iter().flat_map(|typing| ["::", &typing.shown]));
            part(&mut flags.into_iter().flatten().chain([&*reasons]));
            part(&mut remarks.iter().flat_map(|remark| ["; ", remark]));
            part(&mut thrown.into_iter().flat_map(|thrown| ["throws ", thrown]));
            part(&mut it.inlined.last().iter().map(|last| &*last.name));
            part(&mut [&*verdicts].into_iter());
        }
        bounds.push(text.len());
        text.make_ascii_lowercase();
        Self { text, bounds }
    }

    /// Whether a statement shows some text, which is in lower case.
    pub fn has(&self, index: usize, wanted: &str, toggles: Toggles) -> bool {
        let bounds = &self.bounds[index * PARTS.len()..];
        let holds = |first: usize, last: usize| {
            let text = &self.text[bounds[first]..bounds[last + 1]];
            text.len() >= wanted.len() && text.contains(wanted)
        };
        let mut shown = (0..PARTS.len()).filter(|&at| PARTS[at].is_none_or(|it| toggles.has(it)));
        holds(0, PARTS.len() - 1) && shown.any(|at| holds(if at == 1 { 0 } else { at }, at))
    }
}
