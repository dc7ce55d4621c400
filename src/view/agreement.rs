//! How our answers stand to Julia's own.

use super::{Role, Row};
use crate::explore::{Agreement, Aspect, Audit, Difference};

pub fn agreement(agreement: &Agreement) -> Row {
    let comparison = match agreement {
        Agreement::Unknown(reason) => return Row::of(Role::Dim, format!("not compared: {reason}")),
        Agreement::Compared(comparison) => comparison,
    };
    let are_types = comparison.differences().all(|it| it.1.aspect == Aspect::Type);
    let text = match (comparison.differences().count(), are_types) {
        (0, _) if comparison.has_only_types => return Row::of(Role::Good, "Julia's types agree"),
        (0, _) => return Row::of(Role::Good, "Julia agrees"),
        (count, true) => format!("Julia differs on {}", counted(count, "type")),
        (count, false) => format!("Julia differs in {}", counted(count, "place")),
    };
    Row::of(Role::Julia, text)
}

/// What stands beside a statement that Julia sees otherwise.
pub fn julias_view(Difference { aspect, relation, julias, .. }: &Difference) -> String {
    match aspect {
        Aspect::Reach if relation.is_grave() => "Julia reaches this".to_owned(),
        Aspect::Reach => "Julia never reaches this".to_owned(),
        _ => format!("Julia has {julias}"),
    }
}

pub fn audit(Audit { release, compared, doubts, gaps }: &Audit) -> Row {
    let untested = format!("Julia {release} is untested");
    if let Some(first) = doubts.first() {
        let (frames, place) = (counted(doubts.len(), "frame"), &first.place);
        let text = format!(" {untested}, and differs from rlyeh in {frames}, first at {place}.");
        Row::of(Role::Unstable, "These answers may be wrong.").and(Role::Remark, text)
    } else if let Some((_, reason)) = gaps.first() {
        let frames = counted(gaps.len(), "frame");
        let text = format!(" {untested}, and {frames} could not be compared with it: {reason}.");
        Row::of(Role::Union, "Unchecked.").and(Role::Remark, text)
    } else {
        let frames = counted(*compared, "frame");
        Row::of(Role::Dim, format!("{untested}; its own inference bears out rlyeh's in {frames}."))
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
