//! What is said about a pass.

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantArray;

use super::{Role, Row, cost};
use crate::explore::{Diff, Edit, Page, Ruling};
use crate::opt::Pass;

/// `1 removed, 0 kept, cost 42 → 22`.
pub fn pass_total(diff: &Diff) -> Row {
    let count = |edit| diff.before.iter().chain(&diff.renamed).filter(|it| it.edit == edit).count();
    let counts = match diff.pass {
        Some(Pass::Cse) => {
            format!("{} removed, {} kept", diff.tally.removed.len(), diff.tally.kept.len())
        }
        Some(Pass::Licm) => {
            format!("{} moved, {} kept", diff.tally.moved.len(), diff.tally.unmoved.len())
        }
        _ => {
            let [removed, added, rewritten] = [Edit::Dropped, Edit::Added, Edit::New].map(count);
            format!("{removed} removed, {added} added, {rewritten} rewritten")
        }
    };
    let (before, after) = (cost(diff.tally.cost_before), cost(diff.tally.cost_after));
    Row::of(Role::Good, format!("{counts}, cost {before} → {after}"))
}

/// Whether Julia has the pass too.
pub fn pass_owner(pass: Pass) -> Row {
    let name = match pass {
        Pass::Ssa => "conversion to SSA",
        Pass::Inlining => "inlining",
        Pass::Sroa => "scalar replacement",
        Pass::Dce => "dead-code removal",
        Pass::Cse => "CSE",
        Pass::Licm => "hoisting",
    };
    match pass.is_ours() {
        true => Row::of(Role::Remark, format!("{name} is rlyeh's: Julia will not do it")),
        false => Row::of(Role::Dim, format!("{name}, as Julia does it")),
    }
}

/// The passes in order, with this one in brackets.
pub fn passes(current: Pass) -> Row {
    let name = |&pass: &Pass| match <&str>::from(pass) {
        name if pass == current => Row::of(Role::Title, format!("[{name}]")),
        name => Row::of(Role::Dim, name),
    };
    Row::joined(Pass::VARIANTS.iter().map(name), " ")
}

pub fn ruling(ruling: &Ruling) -> Row {
    match ruling {
        Ruling::Removed(it) => {
            Row::of(Role::Good, format!("removed, same as %{}: {}", it.same_as, it.reason))
        }
        Ruling::Kept(it) => {
            Row::of(Role::Remark, format!("kept, though it repeats %{}: {}", it.twin, it.reason))
        }
        Ruling::Moved(it) => Row::of(Role::Good, format!("moved out of the loop: {}", it.reason)),
        Ruling::Unmoved(it) => Row::of(Role::Remark, format!("kept in the loop: {}", it.reason)),
    }
}

/// A line of the page's method with its place, and its text if that is known.
pub fn source_line(page: &Page, line: u32) -> Row {
    let place = Row::of(Role::Key, format!("{}:{line}", page.summary.file));
    match page.source.iter().find(|numbered| numbered.0 == line) {
        Some((_, text)) => {
            place.and(Role::Plain, "  ").and(Role::Code, text.trim().replace('\t', " "))
        }
        None => place,
    }
}

/// The lines that the pass's rulings and their twins come from, for whoever does its work by hand.
pub fn ruled_lines(page: &Page, diff: &Diff) -> Vec<Row> {
    let mut lines: BTreeMap<u32, BTreeSet<usize>> = BTreeMap::new();
    for statement in &diff.before {
        let Some(ruling) = &statement.ruling else { continue };
        let twin = ruling.twin().and_then(|id| diff.before.get(id - 1));
        for one in twin.into_iter().chain([statement]) {
            lines.entry(page.line_of(one)).or_default().insert(one.id);
        }
    }
    let row = |(line, ids): (u32, BTreeSet<usize>)| {
        let ids = ids.into_iter().map(|id| Row::of(Role::Value, format!("%{id}")));
        source_line(page, line).and(Role::Dim, "   # ").then(Row::joined(ids, ", "))
    };
    lines.into_iter().map(row).collect()
}
