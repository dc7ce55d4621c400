//! Loops as rows. What is read from Julia's LLVM IR is labelled as Julia's.

use super::{Role, Row, cause_details, cause_heading};
use crate::explore::{Emitted, Loop, LoopForm};

/// `sim.jl:12: loop over i`.
fn heading(Loop { site, .. }: &Loop) -> Row {
    let over = site.variable.as_ref().map(|name| format!(" over {name}")).unwrap_or_default();
    Row::of(Role::Key, format!("{}: ", site.place)).and(Role::Plain, format!("loop{over}"))
}

fn form(one: &Loop, julia: &Emitted) -> Row {
    match julia.form {
        LoopForm::Vectorized(lanes) => {
            Row::of(Role::Good, format!("vectorized, {lanes} at a time"))
        }
        LoopForm::Scalar if one.site.is_innermost => Row::of(Role::Union, "not vectorized"),
        LoopForm::Scalar => Row::of(Role::Dim, "an outer loop, not vectorized"),
        LoopForm::Removed => Row::of(Role::Good, "unrolled or replaced, so no loop is left"),
    }
}

fn checks(one: &Loop, julia: &Emitted) -> Row {
    let lines: Vec<_> = julia.checks.iter().map(u32::to_string).collect();
    let at = format!("line{} {}", if lines.len() == 1 { "" } else { "s" }, lines.join(", "));
    match (lines.is_empty(), julia.spares_main_part) {
        (true, _) if one.site.is_innermost => Row::of(Role::Good, "no bounds checks"),
        (true, _) => Row::of(Role::Dim, "no bounds checks of its own"),
        (false, true) => {
            Row::of(Role::Plain, format!("bounds checks remain at {at}, outside its main part"))
        }
        (false, false) => Row::of(Role::Union, format!("bounds checks remain at {at}")),
    }
}

fn verdict(one: &Loop) -> Row {
    match &one.julia {
        Ok(julia) => {
            let form = Row::of(Role::Dim, "Julia's LLVM: ").then(form(one, julia));
            form.and(Role::Dim, "; ").then(checks(one, julia))
        }
        Err(why) => {
            Row::of(Role::Remark, format!("vectors and bounds checks are not known: {why}"))
        }
    }
}

fn advice(one: &Loop) -> impl Iterator<Item = Row> {
    one.advice.iter().map(|advice| Row::of(Role::Good, advice))
}

/// For a list, with the kinds of its findings.
pub fn loop_row(one: &Loop) -> Row {
    let row = Row::of(Role::Plain, "  ".repeat(one.site.depth)).then(heading(one));
    let mut kinds: Vec<_> = one.site.findings.iter().map(|it| it.cause.kind).collect();
    kinds.dedup();
    let row = kinds.into_iter().fold(row, |row, kind| row.and(Role::Unstable, format!("  {kind}")));
    row.and(Role::Dim, format!("  in {}", one.site.call))
}

/// Julia's verdict, then the findings and the other advice.
pub fn loop_details(one: &Loop) -> Vec<Row> {
    let causes = one.site.findings.iter().map(|finding| &finding.cause);
    let findings = causes.flat_map(|it| [cause_heading(it)].into_iter().chain(cause_details(it)));
    [verdict(one)].into_iter().chain(findings).chain(advice(one)).collect()
}

/// As `check` prints them, under the call of each frame. Their findings are printed apart.
pub fn loops(all: &[Loop]) -> Vec<Row> {
    let indented = |by: usize, row: Row| Row::of(Role::Plain, "  ".repeat(by)).then(row);
    let mut rows = Vec::new();
    for of_frame in all.chunk_by(|one, other| one.site.instance == other.site.instance) {
        rows.push(Row::of(Role::Title, format!("Loops of {}:", of_frame[0].site.call)));
        for one in of_frame {
            let depth = one.site.depth + 1;
            rows.push(indented(depth, heading(one).and(Role::Dim, ": ").then(verdict(one))));
            rows.extend(advice(one).map(|row| indented(depth + 1, row)));
        }
    }
    rows
}
