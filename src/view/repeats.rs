//! Costly repeats as rows.

use super::rewrite::rewrite;
use super::{Role, Row};
use crate::diagnostics::repeats::{Outcome, Repeat, Run};

/// How much is said of each repeat. Each has all of the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Sentences,
    Advice,
    Lines,
}

pub fn repeat_summary(repeats: &[Repeat], detail: Detail) -> Vec<Row> {
    let mut rows = Vec::new();
    for repeat in repeats {
        let sentence = |run: &Run| {
            Row::of(Role::Key, format!("{}: ", run.place)).and(role(repeat), &run.message)
        };
        rows.extend(repeat.runs.iter().map(sentence));
        if let Outcome::Avoidable { ground, advice, rewrite: lines, .. } = &repeat.outcome
            && detail >= Detail::Advice
        {
            rows.push(Row::of(Role::Plain, format!("  {ground}. ")).and(Role::Good, advice));
            let lines = lines.iter().filter(|_| detail == Detail::Lines).flat_map(rewrite);
            rows.extend(lines.map(|row| Row::of(Role::Plain, "  ").then(row)));
        }
    }
    rows
}

/// What stands at the end of a line of the source.
pub(super) fn repeat_notes(repeats: &[Repeat], line: u32) -> impl Iterator<Item = Row> {
    repeats.iter().flat_map(move |repeat| {
        let runs = repeat.runs.iter().filter(move |run| run.place.line == line);
        runs.map(|run| Row::of(role(repeat), &run.brief))
    })
}

fn role(repeat: &Repeat) -> Role {
    match repeat.outcome {
        Outcome::Avoidable { .. } => Role::Union,
        Outcome::Stays { .. } => Role::Remark,
    }
}
