//! What is worked out once about a whole listing, so that no key and no row has to look through it.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::arrows::Arrows;
use super::folds::foldable;
use super::shortening::Neighbours;
use super::typing::neighbours;
use super::{Row, pass_total};
use crate::explore::Page;
use crate::listing::{Edit, Links, Statement};

/// Inlining that is deeper than this is given as a number.
pub(super) const DEEPEST_BAR: usize = 6;
/// The most cells for the name of an inlined function.
const WIDEST_INLINED: usize = 16;

pub struct Outline {
    pub links: Links,
    pub(super) arrows: Arrows,
    pub(super) widths: Widths,
    /// What the page's pass did.
    pub pass_total: Option<Row>,
    /// Whether some statements are only of one side of a comparison.
    pub(super) is_diff: bool,
    counterparts: FxHashMap<usize, usize>,
    /// Whether each statement can be left out, unless something is found to say about it.
    pub(super) foldable: Vec<bool>,
    /// Each line of the source with each of its statements, sorted.
    by_line: Vec<(u32, u32)>,
    types: OnceLock<Neighbours>,
}

/// The cells that each column of the gutter takes.
pub(super) struct Widths {
    pub block: usize,
    pub number: usize,
    pub line: usize,
    pub inlined: usize,
}

impl Outline {
    pub fn of(page: &Page) -> Self {
        let links = Links::of(&page.statements);
        let mut is_diff = page.listed_diff().is_some();
        let (mut block, mut number) = page.listed_diff().map_or((0, 0), |diff| diff.largest);
        let (mut inlined, mut by_line) = (0, Vec::with_capacity(page.statements.len()));
        for (statement, index) in page.statements.iter().zip(0..) {
            is_diff |= statement.edit != Edit::Same;
            (block, number) = (block.max(statement.block), number.max(statement.number));
            inlined = inlined.max(inlined_width(statement));
            by_line.push((page.line_of(statement), index));
        }
        by_line.sort_unstable();
        let digits = |number: usize| number.to_string().len();
        let line = digits(by_line.last().map_or(0, |last| last.0 as usize));
        Self {
            arrows: if is_diff { Arrows::default() } else { Arrows::of(&links) },
            foldable: foldable(page, &links),
            links,
            widths: Widths { block: digits(block) + 1, number: digits(number) + 1, line, inlined },
            pass_total: page.diff.as_ref().map(|diff| pass_total(diff, page.stage().pass())),
            is_diff,
            counterparts: counterparts(page),
            by_line,
            types: OnceLock::new(),
        }
    }

    pub(super) fn types(&self, page: &Page) -> &Neighbours {
        let typings = page.statements.iter().flat_map(|statement| &statement.typing);
        self.types.get_or_init(|| neighbours(typings.map(|typing| &*typing.shown)))
    }

    /// In a diff, the statement that one repeats, else its first repeat, else its other place if
    /// it moved.
    pub fn counterpart(&self, index: usize) -> Option<usize> {
        self.counterparts.get(&index).copied()
    }

    /// The statements that come from a line of the source.
    pub fn on_line(&self, line: u32) -> impl Iterator<Item = usize> {
        let rest = &self.by_line[self.by_line.partition_point(|entry| entry.0 < line)..];
        rest.iter().take_while(move |entry| entry.0 == line).map(|entry| entry.1 as usize)
    }
}

fn inlined_width(statement: &Statement) -> usize {
    let name = statement.inlined.last().map_or(0, |last| last.name.width() + 1);
    statement.inlined.len().min(DEEPEST_BAR) + name.min(WIDEST_INLINED + 1)
}

fn counterparts(page: &Page) -> FxHashMap<usize, usize> {
    let mut counterparts = FxHashMap::default();
    if page.listed_diff().is_none() {
        return counterparts;
    }
    let mut first_places = FxHashMap::default();
    for (index, statement) in page.statements.iter().enumerate() {
        let first = *first_places.entry(statement.id).or_insert(index);
        if first != index && matches!(statement.edit, Edit::Dropped | Edit::Added) {
            counterparts.extend([(first, index), (index, first)]);
        }
    }
    let repeats = page.statements.iter().enumerate().filter_map(|(index, statement)| {
        Some((index, *first_places.get(&statement.ruling()?.fate.original()?)?))
    });
    counterparts.extend(repeats.clone().rev().map(|(repeat, original)| (original, repeat)));
    counterparts.extend(repeats);
    counterparts
}
