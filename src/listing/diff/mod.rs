//! The code on both sides of a pass, matched by identity.
//!
//! A statement or block that outlasts the pass goes by its earlier number on both sides, so
//! renumbering is no change. Nor is reading a removed value's twin in its place.

#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Statement;
use crate::opt::{self, Kept, Motion, Pass, Removed, Tally};

#[derive(Debug)]
pub struct Diff {
    /// `None` for two listings of a paste.
    pub pass: Option<Pass>,
    pub before: Vec<Statement>,
    /// With its own numbers.
    pub after: Vec<Statement>,
    /// `after`, with the numbers of `before`.
    pub renamed: Vec<Statement>,
    /// For each statement of the unified listing, its index in `before` and in `renamed`.
    pub sides: Vec<Sides>,
    /// The highest block and statement numbers of `before` and `renamed`.
    pub largest: (usize, usize),
    pub tally: Tally,
}

pub type Sides = (Option<usize>, Option<usize>);

/// What a pass did to a statement. One that moved is dropped in one place and added in another.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Edit {
    #[default]
    Same,
    Dropped,
    Added,
    /// A rewritten statement as it was. In the unified listing, `New` follows.
    Old,
    New,
}

/// What CSE or code motion decided about a statement, and why.
#[derive(Clone, Debug)]
pub enum Ruling {
    Removed(Removed),
    Kept(Kept),
    Moved(Motion),
    Unmoved(Motion),
}

impl Ruling {
    /// The id of the statement that this one repeats.
    pub fn twin(&self) -> Option<usize> {
        match self {
            Ruling::Removed(removed) => Some(removed.same_as),
            Ruling::Kept(kept) => Some(kept.twin),
            Ruling::Moved(_) | Ruling::Unmoved(_) => None,
        }
    }
}

impl Diff {
    /// `before` and `after` describe the step's rows.
    pub fn new(step: &opt::Step, mut before: Vec<Statement>, mut after: Vec<Statement>) -> Self {
        let rulings: FxHashMap<usize, Ruling> = (step.tally.removed.iter())
            .map(|one| (one.id, Ruling::Removed(one.clone())))
            .chain(step.tally.kept.iter().map(|one| (one.id, Ruling::Kept(one.clone()))))
            .chain(step.tally.moved.iter().map(|one| (one.id, Ruling::Moved(one.clone()))))
            .chain(step.tally.unmoved.iter().map(|one| (one.id, Ruling::Unmoved(one.clone()))))
            .collect();
        let rule =
            |statement: &mut Statement| statement.ruling = rulings.get(&statement.id).cloned();
        before.iter_mut().for_each(rule);
        // Reasons name statements by id, so they would mislead in a listing that is renumbered.
        if after.iter().all(|statement| statement.id == statement.number) {
            after.iter_mut().for_each(rule);
        }

        let moved = step.tally.moved.iter().map(|motion| motion.id).collect();
        let anchors = anchors(&before, &after, &moved);
        let mut renamed = renamed(&before, &after, &anchors);
        before.iter_mut().for_each(|statement| statement.edit = Edit::Dropped);
        let twins: FxHashMap<_, _> =
            step.tally.removed.iter().map(|one| (one.id, one.same_as)).collect();
        for &(left, right) in &anchors {
            let (old, new) = (&mut before[left], &mut renamed[right]);
            let text = rename(&old.text, |id| *twins.get(&id).unwrap_or(&id), |block| block);
            let is_same = text == new.text && old.typing == new.typing;
            (old.edit, new.edit) =
                if is_same { (Edit::Same, Edit::Same) } else { (Edit::Old, Edit::New) };
        }
        renamed.iter_mut().filter(|statement| statement.edit == Edit::Added).for_each(rule);

        let largest = (before.iter().chain(&renamed))
            .fold((0, 0), |(block, number), one| (block.max(one.block), number.max(one.number)));
        Self {
            pass: Some(step.pass),
            sides: interleaved(&before, renamed.len(), &anchors),
            before,
            after,
            renamed,
            largest,
            tally: step.tally.clone(),
        }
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
        text: rename(&statement.text, value, block),
        edit: Edit::Added,
        ruling: None,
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

/// A statement's text with other numbers for its values and blocks. Literals stay as they are.
pub fn rename(
    text: &str,
    value: impl Fn(usize) -> usize,
    block: impl Fn(usize) -> usize,
) -> String {
    let mut out = String::new();
    let mut rest = text;
    let mut is_quoted = false;
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        let tail = rest.trim_start_matches(|next: char| next.is_ascii_digit());
        let number = rest[..rest.len() - tail.len()].parse().ok().filter(|_| !is_quoted);
        let is_label =
            || out.ends_with("goto ") || out.ends_with("catch ") || tail.starts_with(" =>");
        let new_number = match letter {
            '%' => number.map(&value),
            '#' if is_label() => number.map(&block),
            _ => None,
        };
        // Outside a string, a quote after an apostrophe is a character.
        is_quoted ^=
            letter == '"' && (is_quoted || !(out.ends_with('\'') && rest.starts_with('\'')));
        out.push(letter);
        if let Some(number) = new_number {
            out += &number.to_string();
            rest = tail;
        } else if let ('\\', Some(escaped)) = (letter, rest.chars().next()) {
            out.push(escaped);
            rest = &rest[escaped.len_utf8()..];
        }
    }
    out
}
