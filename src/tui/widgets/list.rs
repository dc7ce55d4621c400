//! Rows to scroll through or choose from, which typing can narrow.

use super::{Field, Scroll};
use crate::view::Row;

pub struct List {
    rows: Vec<Row>,
    /// The indices of the rows that pass the filter.
    passing: Vec<usize>,
    pub widest: usize,
    /// Counts only the rows that pass.
    pub scroll: Scroll,
    /// Present while it is being typed.
    pub filter: Option<Field>,
}

impl List {
    pub fn new(rows: impl IntoIterator<Item = Row>, at: usize) -> Self {
        let scroll = Scroll { at, ..Scroll::default() };
        let mut list =
            Self { rows: Vec::new(), passing: Vec::new(), widest: 0, scroll, filter: None };
        list.fill(rows);
        list
    }

    pub fn fill(&mut self, rows: impl IntoIterator<Item = Row>) {
        self.rows = rows.into_iter().collect();
        self.widest = self.rows.iter().map(Row::width).max().unwrap_or(0);
        self.passing = (0..self.rows.len()).collect();
        self.scroll.at = self.scroll.at.min(self.rows.len().saturating_sub(1));
    }

    /// Keeps the rows that hold every word of the filter, in any case.
    pub fn apply_filter(&mut self) {
        let chosen = self.chosen();
        let words = self.filter.as_ref().map_or("", Field::text).to_lowercase();
        let passes = |&index: &usize| {
            let text = self.rows[index].to_string().to_lowercase();
            words.split_whitespace().all(|word| text.contains(word))
        };
        self.passing = (0..self.rows.len()).filter(passes).collect();
        self.scroll.at = chosen.filter(|_| self.filter.is_none()).unwrap_or(0);
    }

    /// The index of the cursor's row among all the rows.
    pub fn chosen(&self) -> Option<usize> {
        self.passing.get(self.scroll.at).copied()
    }

    /// How many rows pass.
    pub fn count(&self) -> usize {
        self.passing.len()
    }

    pub fn total(&self) -> usize {
        self.rows.len()
    }

    /// From the first that is in view.
    pub fn in_view(&self) -> impl Iterator<Item = (usize, &Row)> {
        let passing = self.passing.iter().enumerate().skip(self.scroll.top);
        passing.map(|(at, &index)| (at, &self.rows[index]))
    }
}
