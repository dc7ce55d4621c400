//! Branches and loops as arrows in the gutter.
//!
//! The jumps from one side to one statement share an arrow, and arrows that do not overlap share a
//! lane. The shortest lie innermost. An arrow that finds none is shown by its ends alone.

use std::collections::BTreeMap;

use super::{Role, Row};
use crate::listing::Links;

/// The outer lanes are kept for loops.
const LANES: usize = 6;
const BRANCH_LANES: usize = 4;

#[derive(Clone, Copy)]
struct Arrow {
    top: usize,
    bottom: usize,
    /// Whether it leads up, to `top`.
    is_loop: bool,
}

impl Arrow {
    fn target(self) -> usize {
        if self.is_loop { self.top } else { self.bottom }
    }

    fn leaves(self, links: &Links, at: usize) -> bool {
        (self.top..=self.bottom).contains(&at) && links.targets(at).any(|to| to == self.target())
    }
}

#[derive(Default)]
pub struct Arrows {
    /// Outermost first, each by the tops of its arrows.
    lanes: Vec<BTreeMap<usize, Arrow>>,
}

impl Arrows {
    pub fn of(links: &Links) -> Self {
        let same_way = |a: &(u32, u32), b: &(u32, u32)| a.0 == b.0 && (a.1 < a.0) == (b.1 < b.0);
        let arrow = |jumps: &[(u32, u32)]| {
            let ((target, first), (_, last)) = (jumps[0], jumps[jumps.len() - 1]);
            let (top, bottom) = (target.min(first) as usize, target.max(last) as usize);
            Arrow { top, bottom, is_loop: first >= target }
        };
        let all = links.incoming().chunk_by(same_way).map(arrow);
        let mut arrows: Vec<_> = all.filter(|it| it.is_loop || it.bottom > it.top + 1).collect();
        arrows.sort_by_key(|arrow| arrow.bottom - arrow.top);

        let mut lanes = vec![BTreeMap::new(); LANES];
        for arrow in arrows {
            let is_free = |lane: &&mut BTreeMap<usize, Arrow>| {
                let above = lane.range(..=arrow.bottom).next_back();
                above.is_none_or(|(_, other)| other.bottom < arrow.top)
            };
            let open = if arrow.is_loop { LANES } else { BRANCH_LANES };
            if let Some(lane) = lanes.iter_mut().rev().take(open).find(is_free) {
                lane.insert(arrow.top, arrow);
            }
        }
        lanes.retain(|lane| !lane.is_empty());
        Self { lanes }
    }

    /// Equally wide for every statement. The arrows that leave the cursor's statement stand out.
    pub fn row(&self, links: &Links, at: usize, cursor: usize) -> Row {
        let mut row = Row::default();
        if self.lanes.is_empty() {
            return row;
        }
        // The role of the line that runs from a lane to the statement.
        let mut across = None;
        for lane in &self.lanes {
            let arrow = lane.range(..=at).next_back().map(|(_, &arrow)| arrow);
            let Some(arrow) = arrow.filter(|arrow| at <= arrow.bottom) else {
                row.push(across.unwrap_or(Role::Plain), if across.is_some() { "─" } else { " " });
                continue;
            };
            let role = match arrow.is_loop {
                _ if arrow.leaves(links, cursor) => Role::Key,
                true => Role::Value,
                false => Role::Dim,
            };
            let signs = if arrow.is_loop {
                ["┎", "┖", "┠", "┃"]
            } else {
                ["╭", "╰", "├", "│"]
            };
            let ends = [at == arrow.top, at == arrow.bottom, arrow.leaves(links, at)];
            let end = ends.iter().position(|&is_end| is_end);
            row.push(role, signs[end.unwrap_or(3)]);
            across = end.map(|_| role).filter(|_| across != Some(Role::Key)).or(across);
        }
        let is_reached = links.sources(at).take(2).any(|from| from + 1 != at);
        let sign = match (links.targets(at).find(|&to| to != at + 1), across) {
            _ if is_reached => "▸",
            (_, Some(_)) => "─",
            (Some(to), None) if to > at => "↓",
            (Some(_), None) => "↑",
            (None, None) => " ",
        };
        row.and(across.unwrap_or(Role::Dim), sign)
    }
}
