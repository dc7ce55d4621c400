//! The code on both sides of a pass, matched by identity.
//!
//! A statement or block that outlasts the pass goes by its earlier number on both sides, so
//! renumbering is no change. Nor is reading, in place of a removed value, the one that it repeats.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edit, Fate, Mark, Ruling, Statement};

#[derive(Debug)]
pub struct Diff {
    pub before: Vec<Statement>,
    /// With its own numbers.
    pub after: Vec<Statement>,
    /// `after`, with the numbers of `before`.
    pub renamed: Vec<Statement>,
    /// For each statement of the unified listing, its index in `before` and in `renamed`.
    pub sides: Vec<Sides>,
    /// The highest block and statement numbers of `before` and `renamed`.
    pub largest: (usize, usize),
    /// In the order of `before`.
    pub rulings: Vec<Ruling>,
}

pub type Sides = (Option<usize>, Option<usize>);

pub fn total_cost(statements: &[Statement]) -> i64 {
    statements.iter().filter_map(|statement| statement.cost).fold(0, i64::saturating_add)
}

impl Diff {
    /// A statement of `after` has the id of the one that it continues, or a higher one if it is new.
    pub fn new(
        mut before: Vec<Statement>,
        mut after: Vec<Statement>,
        rulings: Vec<Ruling>,
    ) -> Self {
        let by_id: FxHashMap<_, _> = rulings.iter().map(|ruling| (ruling.id, ruling)).collect();
        let rule = |statement: &mut Statement| {
            statement.marks.extend(by_id.get(&statement.id).map(|&it| Mark::Ruling(it.clone())));
        };
        let moved = rulings.iter().filter(|it| it.fate == Fate::Moved);
        let anchors = anchors(&before, &after, &moved.map(|it| it.id).collect());
        let mut renamed = renamed(&before, &after, &anchors);
        before.iter_mut().for_each(rule);
        // Reasons name statements by id, so they would mislead in a listing that is renumbered.
        if after.iter().all(|statement| statement.id == statement.number) {
            after.iter_mut().for_each(rule);
        }

        before.iter_mut().for_each(|statement| statement.edit = Edit::Dropped);
        let replacement = |id| match by_id.get(&id).map(|ruling| ruling.fate) {
            Some(Fate::Removed(original)) => original,
            _ => id,
        };
        for &(left, right) in &anchors {
            let (old, new) = (&mut before[left], &mut renamed[right]);
            let expr = old.expr.renumbered(replacement, |block| block);
            let is_same = expr.as_shown() == new.expr.as_shown() && old.typing == new.typing;
            (old.edit, new.edit) =
                if is_same { (Edit::Same, Edit::Same) } else { (Edit::Old, Edit::New) };
        }
        renamed.iter_mut().filter(|statement| statement.edit == Edit::Added).for_each(rule);

        let largest = (before.iter().chain(&renamed))
            .fold((0, 0), |(block, number), one| (block.max(one.block), number.max(one.number)));
        let sides = interleaved(&before, renamed.len(), &anchors);
        Self { before, after, renamed, sides, largest, rulings }
    }

    /// Both listings in one, in which what goes comes ahead of what takes its place.
    pub fn unified(&self) -> Vec<Statement> {
        let mut all: Vec<Statement> = Vec::with_capacity(self.sides.len());
        for &(left, right) in &self.sides {
            let follows_old = all.last().is_some_and(|last| last.edit == Edit::Old);
            let statement = match (left.filter(|_| !follows_old), right) {
                (Some(left), Some(right)) => {
                    Statement { block: self.renamed[right].block, ..self.before[left].clone() }
                }
                (Some(left), None) => {
                    let dropped = &self.before[left];
                    // Its block may have been split or merged by the time that it is listed.
                    let goes_on = left > 0 && self.before[left - 1].block == dropped.block;
                    let block = all.last().filter(|_| goes_on).unwrap_or(dropped).block;
                    Statement { block, ..dropped.clone() }
                }
                (None, right) => self.renamed[right.expect("a line has a side")].clone(),
            };
            all.push(statement);
        }
        all
    }
}

/// The most statements that stay in order, each by its index before and after the pass.
fn anchors(
    before: &[Statement],
    after: &[Statement],
    moved: &FxHashSet<usize>,
) -> Vec<(usize, usize)> {
    let places: FxHashMap<_, _> = before.iter().map(|statement| statement.id).zip(0..).collect();
    // `ends[n]` ends the rising run of n + 1 ids that leaves the most room for further ones.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = vec![None; after.len()];
    for (index, Statement { id, .. }) in after.iter().enumerate() {
        if let Some(place) = places.get(id).filter(|_| !moved.contains(id)) {
            let length = ends.partition_point(|&end| places[&after[end].id] < *place);
            previous[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
            match ends.get_mut(length) {
                Some(end) => *end = index,
                None => ends.push(index),
            }
        }
    }
    let run = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut anchors: Vec<_> = run.map(|index| (places[&after[index].id], index)).collect();
    anchors.reverse();
    anchors
}

/// A block takes the number of the earlier one whose start it replaces, else of the first that it
/// continues, else a new one.
fn renamed(
    before: &[Statement],
    after: &[Statement],
    anchors: &[(usize, usize)],
) -> Vec<Statement> {
    let anchored: FxHashSet<_> = anchors.iter().map(|&(left, _)| before[left].id).collect();
    let replaced: FxHashMap<_, _> = (block_starts(before))
        .filter(|start| !anchored.contains(&start.id))
        .map(|start| (start.origin, start.block))
        .collect();
    let last_id = before.last().map_or(0, |last| last.id);
    let by_start = (block_starts(after).filter(|start| start.id > last_id))
        .filter_map(|start| Some((*replaced.get(&start.origin)?, start.block)));
    let by_anchor = anchors.iter().map(|&(left, right)| (before[left].block, after[right].block));
    let mut blocks = FxHashMap::default();
    let mut taken = FxHashSet::default();
    for (old, new) in by_start.chain(by_anchor) {
        if !blocks.contains_key(&new) && taken.insert(old) {
            blocks.insert(new, old);
        }
    }
    let mut highest = before.last().map_or(0, |last| last.block);
    for statement in after {
        blocks.entry(statement.block).or_insert_with(|| {
            highest += 1;
            highest
        });
    }
    let ids: FxHashMap<_, _> = after.iter().map(|one| (one.number, one.id)).collect();
    let value = |number: usize| *ids.get(&number).unwrap_or(&number);
    let block = |number: usize| *blocks.get(&number).unwrap_or(&number);
    let rename = |statement: &Statement| Statement {
        number: statement.id,
        block: block(statement.block),
        expr: statement.expr.renumbered(value, block),
        edit: Edit::Added,
        ..statement.clone()
    };
    after.iter().map(rename).collect()
}

fn block_starts(statements: &[Statement]) -> impl Iterator<Item = &Statement> {
    statements.chunk_by(|a, b| a.block == b.block).map(|block| &block[0])
}

fn interleaved(before: &[Statement], count: usize, anchors: &[(usize, usize)]) -> Vec<Sides> {
    let mut sides = Vec::new();
    let mut next = (0, 0);
    for (left, right) in anchors.iter().copied().chain([(before.len(), count)]) {
        sides.extend((next.0..left).map(|dropped| (Some(dropped), None)));
        sides.extend((next.1..right).map(|added| (None, Some(added))));
        let lines = before.get(left).map_or(0, |old| if old.edit == Edit::Old { 2 } else { 1 });
        sides.extend(std::iter::repeat_n((Some(left), Some(right)), lines));
        next = (left + 1, right + 1);
    }
    sides
}
