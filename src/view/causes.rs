//! Causes and findings as rows.

use super::{Role, Row};
use crate::diagnostics::{Cause, ChainLink, Finding, LinkCode, Occurrence, SourceLoc};
use crate::explore::Sharpening;
use crate::listing::Stability;

/// How many further lines are listed under a cause.
const LISTED_OCCURRENCES: usize = 5;
const DEEPEST_INDENT: usize = 8;

/// `abstract-field: Body.mass is declared Real`.
pub fn cause_heading(cause: &Cause) -> Row {
    Row::of(Role::Unstable, cause.kind).and(Role::Dim, ": ").and(Role::Title, &cause.message)
}

/// The line to change and the others that play a part, aligned, then the advice.
pub fn cause_details(cause: &Cause) -> Vec<Row> {
    let is_related = cause.related.iter().any(|(_, place)| *place == cause.place);
    let main = (!is_related).then_some(("", &cause.place));
    let related = cause.related.iter().map(|(part, place)| (part.as_str(), place));
    let lines: Vec<_> = main.into_iter().chain(related).collect();
    let width = lines.iter().map(|(_, place)| place.to_string().chars().count()).max();
    let row = |&(part, place): &(&str, &SourceLoc)| {
        let row = Row::of(Role::Key, format!("{:1$}  ", place.to_string(), width.unwrap_or(0)));
        match (&place.source, part) {
            (Some(source), "") => row.and(Role::Code, source.trim().replace('\t', " ")),
            (Some(source), _) => (row.and(Role::Code, source.trim().replace('\t', " ")))
                .and(Role::Dim, format!("  ← {part}")),
            (None, _) => row.and(Role::Code, part),
        }
    };
    lines.iter().map(row).chain([Row::of(Role::Good, &cause.advice)]).collect()
}

pub fn occurrence(occurrence: &Occurrence) -> Row {
    Row::of(Role::Key, format!("{}: ", occurrence.place)).and(Role::Plain, &occurrence.message)
}

/// A finding as `check` prints it.
pub fn finding(finding: &Finding) -> Vec<Row> {
    let indented = |by: usize, row: Row| Row::of(Role::Plain, " ".repeat(by)).then(row);
    let (first, others) = (&finding.occurrences[0], &finding.occurrences[1..]);
    let mut rows = vec![occurrence(first), indented(2, cause_heading(&finding.cause))];
    rows.extend(cause_details(&finding.cause).into_iter().map(|row| indented(4, row)));
    let also = |row: Row| Row::of(Role::Dim, "  also ").then(row);
    rows.extend(others.iter().take(LISTED_OCCURRENCES).map(occurrence).map(also));
    if others.len() > LISTED_OCCURRENCES {
        rows.push(Row::of(Role::Dim, format!("  and {} more", others.len() - LISTED_OCCURRENCES)));
    }
    rows
}

/// `no findings`, `1 finding` or `2 findings`.
pub fn finding_count(count: usize) -> String {
    match count {
        0 => "no findings".to_owned(),
        1 => "1 finding".to_owned(),
        _ => format!("{count} findings"),
    }
}

/// The steps of a chain, each further in than the one before.
pub fn chain(links: &[ChainLink]) -> Vec<Row> {
    let place = |link: &ChainLink| format!("{} in {}", link.place, link.function);
    let width = links.iter().map(|link| place(link).chars().count()).max().unwrap_or(0);
    let row = |(depth, link): (usize, &ChainLink)| {
        let indent = " ".repeat(depth.saturating_sub(1).min(DEEPEST_INDENT));
        let is_stable = matches!(link.stability, Some(Stability::Constant | Stability::Concrete));
        let code = match &link.code {
            LinkCode::Argument(name) => format!("argument {name}"),
            LinkCode::Statement(Some(number), expr) => format!("%{number} = {expr}"),
            LinkCode::Statement(None, expr) => expr.to_string(),
        };
        Row::of(Role::Dim, format!("{:width$}  {indent}", place(link)))
            .and(Role::Border, if depth == 0 { "" } else { "└ " })
            .and(Role::Code, code)
            .and(Role::Dim, "::")
            .and(if is_stable { Role::Concrete } else { Role::Unstable }, &link.ty)
    };
    links.iter().enumerate().map(row).collect()
}

pub fn sharpening(Sharpening { layer, outcome }: &Sharpening) -> Row {
    Row::of(Role::Changed, format!("The {} layer {outcome}: press ", layer.name()))
        .and(Role::Key, layer.key().to_string())
}
