//! What is said about a pass.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{Role, Row, cost};
use crate::explore::Page;
use crate::listing::{Diff, Edit, Fate, Reason, Ruling, total_cost};
use crate::opt::{Owner, PASSES, Pass};

/// How many statements are named for one line of the source.
const LISTED_IDS: usize = 8;

/// `1 removed, 0 kept, inlining cost 42 → 22`. Two pasted listings are compared with no pass.
pub fn pass_total(diff: &Diff, pass: Option<&Pass>) -> Row {
    let count = |edit| diff.before.iter().chain(&diff.renamed).filter(|it| it.edit == edit).count();
    let counts = match pass.map(|pass| pass.owner) {
        Some(Owner::Rlyeh { verb }) => {
            let kept = diff.rulings.iter().filter(|ruling| ruling.fate.is_refusal()).count();
            format!("{} {verb}, {kept} kept", diff.rulings.len() - kept)
        }
        _ => {
            let [removed, added, rewritten] = [Edit::Dropped, Edit::Added, Edit::New].map(count);
            format!("{removed} removed, {added} added, {rewritten} rewritten")
        }
    };
    let [before, after] = [&diff.before, &diff.after].map(|side| cost(total_cost(side)));
    Row::of(Role::Good, format!("{counts}, inlining cost {before} → {after}"))
}

/// Whether Julia has the pass too.
pub fn pass_owner(Pass { title, owner, .. }: &Pass) -> Row {
    match owner {
        Owner::Julia => Row::of(Role::Dim, format!("{title}, as Julia does it")),
        _ => Row::of(Role::Remark, format!("{title} is rlyeh's: Julia will not do it")),
    }
}

/// The passes in order, with this one in brackets.
pub fn passes(current: &Pass) -> Row {
    let name = |&pass: &&Pass| match pass == current {
        true => Row::of(Role::Title, format!("[{}]", pass.name)),
        false => Row::of(Role::Dim, pass.name),
    };
    Row::joined(PASSES.iter().map(name), " ")
}

pub fn ruling(Ruling { fate, reason, .. }: &Ruling) -> Row {
    let what = match fate {
        Fate::Removed(original) => format!("removed, same as %{original}"),
        Fate::Kept(original) => format!("kept, though it repeats %{original}"),
        Fate::Moved => "moved out of the loop".to_owned(),
        Fate::Unmoved => "kept in the loop".to_owned(),
    };
    Row::of(if fate.is_refusal() { Role::Remark } else { Role::Good }, format!("{what}: {reason}"))
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.before)?;
        self.statement.map_or(Ok(()), |id| write!(out, "%{id} {}", self.after))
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

/// The lines that the pass's rulings and their originals come from, for whoever does its work by hand.
pub fn ruled_lines(page: &Page, diff: &Diff) -> Vec<Row> {
    let mut lines: BTreeMap<u32, BTreeSet<usize>> = BTreeMap::new();
    for statement in &diff.before {
        let Some(ruling) = statement.ruling() else { continue };
        let original = ruling.fate.original().and_then(|id| diff.before.get(id - 1));
        for one in original.into_iter().chain([statement]) {
            lines.entry(page.line_of(one)).or_default().insert(one.id);
        }
    }
    let row = |(line, ids): (u32, BTreeSet<usize>)| {
        let more = (ids.len() > LISTED_IDS).then(|| Row::of(Role::Dim, "…"));
        let ids = ids.into_iter().take(LISTED_IDS).map(|id| Row::of(Role::Value, format!("%{id}")));
        let ids = ids.chain(more);
        source_line(page, line).and(Role::Dim, "   # ").then(Row::joined(ids, ", "))
    };
    lines.into_iter().map(row).collect()
}
