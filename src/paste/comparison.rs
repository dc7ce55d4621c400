//! Any two listings as a diff. Rows are matched by their text, with the numbers left out.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::listing::{Diff, Statement};

/// Matching is quadratic where listings differ, so it looks this many rows ahead.
const WINDOW: usize = 2000;

pub fn compared(before: Vec<Statement>, mut after: Vec<Statement>) -> Diff {
    let mut shapes = FxHashMap::default();
    let mut shape = |statement: &Statement| {
        let next = shapes.len();
        *shapes.entry(statement.expr.renumbered(|_| 0, |_| 0).verbatim).or_insert(next)
    };
    let [old, new] = [&before, &after].map(|side| side.iter().map(&mut shape).collect::<Vec<_>>());
    let mut ids = vec![None; after.len()];
    for (left, right) in matched(&old, &new) {
        ids[right] = Some(before[left].id);
    }
    let mut highest = before.iter().map(|statement| statement.id).max().unwrap_or(0);
    for (statement, id) in after.iter_mut().zip(ids) {
        highest += usize::from(id.is_none());
        statement.id = id.unwrap_or(highest);
    }
    // Whatever is asked of a row is asked of the first listing.
    let mut origin = 0;
    let origins: FxHashMap<_, _> = before.iter().map(|it| (it.id, it.origin)).collect();
    for statement in &mut after {
        origin = origins.get(&statement.id).copied().unwrap_or(origin);
        statement.origin = origin;
    }
    Diff::new(before, after, Vec::new())
}

fn matched(old: &[usize], new: &[usize]) -> Vec<(usize, usize)> {
    let (mut pairs, mut left, mut right) = (Vec::new(), 0, 0);
    while left < old.len() && right < new.len() {
        let (left_end, right_end) = (old.len().min(left + WINDOW), new.len().min(right + WINDOW));
        let is_last = left_end == old.len() && right_end == new.len();
        let mut next = (left + WINDOW / 2, right + WINDOW / 2);
        for op in
            capture_diff_slices(Algorithm::Myers, &old[left..left_end], &new[right..right_end])
        {
            let DiffOp::Equal { old_index, new_index, len } = op else { continue };
            pairs.extend((0..len).map(|it| (left + old_index + it, right + new_index + it)));
            // What a window matches near its end may match better in the next.
            next = (left + old_index + len, right + new_index + len);
            if !is_last && (old_index + len).max(new_index + len) >= WINDOW / 2 {
                break;
            }
        }
        let has_advanced = (next.0 - left).max(next.1 - right) >= WINDOW / 2;
        (left, right) = match (is_last, has_advanced) {
            (true, _) => break,
            (false, true) => next,
            (false, false) => (left + WINDOW / 2, right + WINDOW / 2),
        };
    }
    pairs
}
