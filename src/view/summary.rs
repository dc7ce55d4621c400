//! What is said about a frame as a whole.

use super::{Role, Row};
use crate::explore::Page;
use crate::listing::{INFINITE_COST, Stability, Summary};

/// From this cost on, a statement stands out: a call that is not inlined costs as much.
const NOTABLE_COST: i64 = 20;
/// What a dynamic call costs.
const HEAVY_COST: i64 = 1000;

pub fn stability_role(stability: Stability) -> Role {
    match stability {
        Stability::Constant => Role::Constant,
        Stability::Concrete => Role::Concrete,
        Stability::SmallUnion => Role::Union,
        Stability::Unstable => Role::Unstable,
        Stability::Moot => Role::Dim,
    }
}

/// `prog.jl:7`, or as much of it as is known.
pub fn place(file: &str, line: u32) -> String {
    match (file, line) {
        (_, 0) => file.to_owned(),
        ("", _) => format!("line {line}"),
        _ => format!("{file}:{line}"),
    }
}

pub fn cost(cost: i64) -> String {
    if cost == INFINITE_COST { "∞".to_owned() } else { cost.to_string() }
}

pub fn cost_role(cost: i64) -> Role {
    match cost {
        HEAVY_COST.. => Role::Unstable,
        NOTABLE_COST.. => Role::Union,
        1.. => Role::Plain,
        _ => Role::Dim,
    }
}

/// `(+c,+e,!n,+t,+s,+m,+u,+o,+r) readnone willreturn`.
pub fn effects(summary: &Summary) -> String {
    let attributes: String = summary.attributes.iter().flat_map(|name| [" ", name]).collect();
    format!("{}{attributes}", summary.effects)
}

/// The calls that lead to the page. To fit `width`, the outer ones lose their arguments, and then
/// are left out.
pub fn trail(page: &Page, width: usize) -> Row {
    let Some((here, callers)) = page.trail.split_last() else { return Row::default() };
    let (short_callers, short_here) =
        (&page.short_trail[..callers.len()], &page.short_trail[callers.len()]);
    let layout = |callers: Vec<String>, here: &str| {
        let callers = callers.into_iter().map(|caller| Row::of(Role::Plain, caller));
        Row::joined(callers.chain([Row::of(Role::Title, here)]), " › ")
    };
    let shortened = |dropped: usize, here: &str| {
        let ellipsis = (dropped > 0).then(|| "…".to_owned());
        let rest = short_callers[dropped..].iter().cloned();
        layout(ellipsis.into_iter().chain(rest).collect(), here)
    };
    let barest = (0..=callers.len()).map(|dropped| shortened(dropped, short_here));
    [layout(callers.to_vec(), here), shortened(0, here)]
        .into_iter()
        .chain(barest)
        .find(|row| row.width() <= width)
        .unwrap_or_else(|| Row::of(Role::Title, short_here))
}
