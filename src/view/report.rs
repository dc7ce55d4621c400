//! A whole page as the rows that `show` and `diff` print.

use std::ops::Range;

use super::diff::ruled_lines;
use super::{
    Detail, Listing, Role, Row, Toggle, agreement, call_sites, effects, fold, lacks, pass_owner,
    pass_total, place, repeat_summary, trail,
};
use crate::explore::{Agreement, Stage};
use crate::opt::CSE;

/// `folds` are the runs of statements to leave out, in order.
pub fn report(
    listing: &Listing,
    with_julia: Option<&Agreement>,
    folds: &[Range<usize>],
) -> Vec<Row> {
    let Listing { page, toggles, .. } = *listing;
    let summary = &page.summary;
    let field = |name: &str, value: Row| Row::of(Role::Dim, format!("  {name:9}")).then(value);
    let plain = |name: &str, value: String| field(name, Row::of(Role::Plain, value));

    let place = format!(" at {}", place(&summary.file, summary.line));
    let mut rows = vec![Row::of(Role::Title, &summary.heading).and(Role::Dim, place)];
    if page.trail.len() > 1 {
        rows.push(field("path", trail(page, usize::MAX)));
    }
    if page.methods.len() > 1 {
        let (nth, count) = (page.query.method + 1, page.methods.len());
        let choice = format!("number {nth} of the {count} that match; --method picks another");
        rows.push(plain("method", choice));
    }
    let stage = page.form.as_deref().unwrap_or(page.stage().name());
    rows.push(plain("stage", format!("{stage}, with layers {}", page.query.layers)));
    if page.stage() != Stage::Lowered {
        rows.push(plain("returns", summary.returns.shown.clone()));
        rows.extend(with_julia.map(|with_julia| field("check", agreement(with_julia))));
        if toggles.has(Toggle::Effects) {
            rows.push(plain("effects", effects(summary)));
        }
        if toggles.has(Toggle::Costs) {
            rows.push(plain("inlining", format!("cost {}", summary.verdict)));
        }
    }
    if let Some(wider) = &summary.compiled_for {
        rows.push(plain("compiled", format!("for the wider {wider}; see --descend compiled")));
    }
    if let Some(diff) = &page.diff {
        let pass = page.stage().pass();
        let name = if pass == Some(CSE) { "repeats" } else { "changes" };
        rows.push(field(
            name,
            Row::joined([pass_total(diff, pass)].into_iter().chain(pass.map(pass_owner)), " · "),
        ));
    }
    if !page.repeats.is_empty() {
        rows.push(Row::default());
        let summary = repeat_summary(&page.repeats, Detail::Lines).into_iter();
        rows.extend(summary.map(|row| Row::of(Role::Plain, "  ").then(row)));
    }
    rows.push(Row::default());
    let mut next = 0;
    for hidden in folds {
        rows.extend((next..hidden.start).map(|index| listing.row(index)));
        rows.push(fold(&listing.statements[hidden.clone()]));
        next = hidden.end;
    }
    rows.extend((next..listing.statements.len()).map(|index| listing.row(index)));

    let mut section = |title: &str, lines: Vec<Row>| {
        if !lines.is_empty() {
            rows.extend([Row::default(), Row::of(Role::Title, format!("  {title}"))]);
            rows.extend(lines.into_iter().map(|line| Row::of(Role::Plain, "    ").then(line)));
        }
    };
    let texts = |rows: Vec<(Row, _)>| rows.into_iter().map(|row| row.0).collect();
    if let Some(diff) = page.listed_diff() {
        section("in the source", ruled_lines(page, diff));
    } else if page.stage() != Stage::Lowered {
        if toggles.has(Toggle::Costs) {
            let title = "calls in the typed code, and the statements that cost the inliner most";
            section(title, texts(call_sites(&summary.sites)));
        }
        if toggles.has(Toggle::Effects) {
            let title = "missing attributes, and the typed statements that cost them";
            section(title, texts(lacks(&summary.lacks)));
        }
    }
    rows
}
