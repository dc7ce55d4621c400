//! The lines of the user's source as advice would leave them.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::{Role, Row};
use crate::source::Rewrite;

/// As a diff, in which a line that only moves in or out is unchanged. Each run of unchanged lines
/// keeps its first and its last.
pub fn rewrite(Rewrite { first_line, before, after }: &Rewrite) -> Vec<Row> {
    let [old, new] = [before, after].map(|lines| Vec::from_iter(lines.iter().map(|it| it.trim())));
    let indent = |line: &String| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = before.iter().chain(after).filter(|line| !line.trim().is_empty());
    let margin = lines.map(indent).min().unwrap_or(0);
    let digits = (*first_line as usize + before.len()).to_string().len();
    let mut rows = Vec::new();
    for run in capture_diff_slices(Algorithm::Patience, &old, &new) {
        let changes: Vec<_> = run.iter_changes(&old, &new).collect();
        for (nth, change) in changes.iter().enumerate() {
            let is_inside = changes.len() > 3 && (1..changes.len() - 1).contains(&nth);
            if change.tag() == ChangeTag::Equal && is_inside {
                rows.extend((nth == 1).then(|| Row::of(Role::Dim, format!("{:>digits$}", "⋮"))));
                continue;
            }
            let (sign, role, text_role) = match change.tag() {
                ChangeTag::Equal => (" ", Role::Dim, Role::Code),
                ChangeTag::Delete => ("-", Role::Unstable, Role::Removed),
                ChangeTag::Insert => ("+", Role::Good, Role::Code),
            };
            let (old, new) = (change.old_index(), change.new_index());
            let number = old.map(|index| (*first_line as usize + index).to_string());
            let text = new.map(|index| &after[index]).or(old.map(|index| &before[index]));
            let text = text.and_then(|it| it.get(margin..)).unwrap_or_default();
            let row = Row::of(Role::Dim, format!("{:>digits$} ", number.unwrap_or_default()));
            rows.push(row.and(role, format!("{sign} ")).and(text_role, text.replace('\t', "    ")));
        }
    }
    rows
}
