//! The statements that a listing leaves out: in typed code those that only load a name or declare a
//! local, and in the diff of a pass of ours those that would hide its few changes.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Role, Row};
use crate::explore::{Page, Stage};
use crate::listing::{Edit, Links, Name, Statement};

/// How many statements are shown on each side of a change.
const CONTEXT: usize = 2;
/// A listing of so many statements is taken in at a glance.
const LONGEST_UNFOLDED: usize = 20;
const SHORTEST_FOLD: usize = 4;

/// For each statement of typed code, whether the rest reads the same without it: no other names it
/// by its number or jumps to it, and it has no cost to show.
pub(super) fn foldable(page: &Page, links: &Links) -> Vec<bool> {
    let is_foldable = |(index, statement): (usize, &Statement)| {
        page.stage() == Stage::Typed
            && statement.is_routine
            && links.uses(Name::Value(statement.number as u32)).len() == 0
            && links.sources(index).len() == 0
            && statement.cost.is_none_or(|cost| cost == 0)
            && page.measured.statements.get(index).is_none_or(|&it| it == Default::default())
    };
    page.statements.iter().enumerate().map(is_foldable).collect()
}

/// In order. The statements of one fold all had the same done to them.
pub fn folds(page: &Page) -> Vec<Range<usize>> {
    let statements = &page.statements;
    if !page.stage().is_our_diff() || statements.len() <= LONGEST_UNFOLDED {
        return Vec::new();
    }
    let is_notable = |&index: &usize| {
        let statement = &statements[index];
        // An inlined callee brings many loads that cannot be shared, and that nobody wrote.
        let is_written = statement.inlined.len() <= 1 || !statement.callees.is_empty();
        match statement.edit {
            Edit::Same => statement.ruling().is_some() && is_written,
            _ if is_written && !statement.inlined.is_empty() => !shares_reason(statements, index),
            _ => !follows_on(statements, index),
        }
    };
    let mut notable: Vec<_> = (0..statements.len()).filter(is_notable).collect();
    let rulings = notable.iter().filter_map(|&index| statements[index].ruling());
    let named: FxHashSet<_> =
        rulings.flat_map(|it| it.fate.original().into_iter().chain(it.reason.statement)).collect();
    notable.extend((0..statements.len()).filter(|&index| named.contains(&statements[index].id)));
    let mut is_shown = vec![false; statements.len()];
    for index in notable {
        is_shown[index.saturating_sub(CONTEXT)..statements.len().min(index + CONTEXT + 1)]
            .fill(true);
    }
    let hidden: Vec<_> = (0..statements.len()).filter(|&index| !is_shown[index]).collect();
    let runs = hidden.chunk_by(|&a, &b| a + 1 == b && statements[a].edit == statements[b].edit);
    runs.filter(|run| run.len() >= SHORTEST_FOLD).map(|run| run[0]..run[0] + run.len()).collect()
}

/// The row that stands for these statements.
pub fn fold(statements: &[Statement]) -> Row {
    let what = match (statements[0].edit, statements[0].ruling().map(|it| it.fate.original())) {
        (Edit::Same, _) => "unchanged statements",
        (_, Some(None)) => "more that move",
        (Edit::Dropped | Edit::Old, _) => "more that go",
        (Edit::Added | Edit::New, _) => "more that are new",
    };
    Row::of(Role::Dim, format!("{:>10} {} {what}", "⋮", statements.len()))
}

/// Whether a statement comes from the same call as the one above, and had the same done to it.
fn follows_on(statements: &[Statement], index: usize) -> bool {
    let (own, above) = (&statements[index], index.checked_sub(1).map(|it| &statements[it]));
    above.is_some_and(|above| (above.origin, above.edit) == (own.origin, own.edit))
}

/// Whether it was for the same reason too, which is then given only once.
pub(super) fn shares_reason(statements: &[Statement], index: usize) -> bool {
    let reason = |index: usize| statements[index].ruling().map(|ruling| &ruling.reason);
    follows_on(statements, index)
        && match statements[index].edit {
            Edit::Added => true,
            Edit::Dropped => reason(index).is_some() && reason(index) == reason(index - 1),
            _ => false,
        }
}
