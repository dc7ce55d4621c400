//! Causes and findings as rows.

use super::rewrite::rewrite;
use super::{Role, Row};
use crate::diagnostics::{
    Cause, ChainLink, Coverage, Finding, LinkCode, Occurrence, Scope, SourceLoc,
};
use crate::explore::Sharpening;
use crate::listing::Stability;

/// How many further lines are listed under a cause.
const LISTED_OCCURRENCES: usize = 5;
/// How many of the things that were not seen into are named, of each sort.
const NAMED: usize = 3;
const DEEPEST_INDENT: usize = 8;

/// `abstract-field: Body.mass is declared Real`.
pub fn cause_heading(cause: &Cause) -> Row {
    Row::of(Role::Unstable, cause.kind).and(Role::Dim, ": ").and(Role::Title, &cause.message)
}

/// The line to change and the others that play a part, aligned, then the advice. Advice that
/// comes with its lines needs no others.
pub fn cause_details(cause: &Cause) -> Vec<Row> {
    if let Some(lines) = &cause.rewrite {
        return [Row::of(Role::Good, &cause.advice)].into_iter().chain(rewrite(lines)).collect();
    }
    let is_related = cause.related.iter().any(|(_, place)| *place == cause.place);
    let main = (!is_related).then_some(("", &cause.place));
    let related = cause.related.iter().map(|(part, place)| (part.as_str(), place));
    let lines = quoted_lines(main.into_iter().chain(related).collect());
    lines.into_iter().chain([Row::of(Role::Good, &cause.advice)]).collect()
}

/// Lines of source, aligned, each with the part that it plays.
pub(super) fn quoted_lines(lines: Vec<(&str, &SourceLoc)>) -> Vec<Row> {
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
    lines.iter().map(row).collect()
}

/// A finding's occurrences, of which the first speaks for all in saying how deep in loops it lies.
fn occurrences(finding: &Finding) -> impl Iterator<Item = Row> {
    finding.occurrences.iter().enumerate().map(|(nth, it)| match nth {
        0 => occurrence(it, finding.loop_depth()),
        _ => Row::of(Role::Dim, "  also ").then(occurrence(it, it.loop_depth.filter(|&it| it > 0))),
    })
}

fn occurrence(occurrence: &Occurrence, loop_depth: Option<usize>) -> Row {
    let place = Row::of(Role::Key, format!("{}: ", occurrence.place));
    place.and(Role::Plain, &occurrence.message).then(loops(loop_depth))
}

pub(super) fn loops(depth: Option<usize>) -> Row {
    depth.map(|depth| Row::of(Role::Dim, "  ").then(loop_depth(depth))).unwrap_or_default()
}

fn loop_depth(depth: usize) -> Row {
    match depth {
        0 => Row::of(Role::Dim, "[in no loop]"),
        1 => Row::of(Role::Union, "[in a loop]"),
        _ => Row::of(Role::Unstable, format!("[in {depth} nested loops]")),
    }
}

/// A finding's occurrences for a window, which cuts long rows short,
/// so the depth in loops comes first.
pub fn listed(finding: &Finding) -> impl Iterator<Item = Row> {
    let depth = finding.loop_depth().map(|depth| loop_depth(depth).and(Role::Dim, " "));
    let first = finding.occurrences.iter().take(1);
    let first = first.map(move |it| depth.clone().unwrap_or_default().then(occurrence(it, None)));
    first.chain(occurrences(finding).skip(1))
}

/// A finding as `check` prints it.
pub fn finding(finding: &Finding) -> Vec<Row> {
    let indented = |by: usize, row: Row| Row::of(Role::Plain, " ".repeat(by)).then(row);
    let mut others = occurrences(finding);
    let mut rows: Vec<_> = others.next().into_iter().collect();
    rows.push(indented(2, cause_heading(&finding.cause)));
    rows.extend(cause_details(&finding.cause).into_iter().map(|row| indented(4, row)));
    // Whoever asks for the places inside libraries needs every one.
    let is_whole = finding.occurrences.iter().any(|it| it.inner.is_some());
    rows.extend(others.by_ref().take(if is_whole { usize::MAX } else { LISTED_OCCURRENCES }));
    let left = others.count();
    rows.extend((left > 0).then(|| Row::of(Role::Dim, format!("  and {left} more"))));
    rows
}

/// A row for each line of a note.
pub fn note(note: &Finding) -> impl Iterator<Item = Row> {
    note.occurrences.iter().map(|it| Row::of(Role::Dim, "note: ").then(occurrence(it, None)))
}

/// What was checked, what was not seen into, and what is off, as sentences.
pub fn coverage(coverage: &Coverage, scope: Scope) -> Vec<String> {
    let Coverage { own_methods, listings, open_calls, library_calls, foreign, uninferred, .. } =
        coverage;
    let Coverage { generic_methods, unloaded, generated, .. } = coverage;
    let uninferred = Vec::from_iter(uninferred.difference(generated));
    let checked = match listings.len() {
        0 => format!(
            "{}, {} of them yours",
            counted(coverage.method_count(), "method"),
            own_methods.len()
        ),
        count => counted(count, "pasted listing"),
    };
    let named = foreign.iter().map(|name| if name.is_empty() { "a pointer" } else { name });
    let unseen = [
        (listings.len(), "the methods that a listing calls".to_owned()),
        (
            listings.len() * usize::from(scope.loops),
            "its loops, which need the program and a live Julia".to_owned(),
        ),
        (open_calls.len(), format!("what is called by dispatch at {}", some_of(open_calls.iter()))),
        (
            library_calls.len(),
            format!(
                "what is behind {} inside libraries",
                counted(library_calls.len(), "dynamic call")
            ),
        ),
        (uninferred.len(), format!("{}, which could not be inferred", some_of(uninferred.iter()))),
        (
            generated.len(),
            format!(
                "{}, whose code is generated only for concrete types",
                some_of(generated.iter())
            ),
        ),
        (
            unloaded.len(),
            format!("the extension {}", Vec::from_iter(unloaded.iter().cloned()).join(", ")),
        ),
        (foreign.len(), format!("C code ({})", some_of(named))),
    ];
    let unseen: Vec<_> = unseen.into_iter().filter(|it| it.0 > 0).map(|it| it.1).collect();
    let off: Vec<_> = scope
        .off()
        .into_iter()
        .filter(|&it| listings.is_empty() || !["libraries", "repeats"].contains(&it))
        .map(|option| format!("--{option}"))
        .collect();
    let mut sentences = vec![format!("Checked {checked}.")];
    sentences.extend((!generic_methods.is_empty()).then(|| {
        format!(
            "Of yours, {} generic, and checked for what is wrong for any argument; --workload adds \
             the types of a run.",
            match generic_methods.len() {
                1 => "1 is".to_owned(),
                count => format!("{count} are"),
            }
        )
    }));
    sentences
        .extend((!unseen.is_empty()).then(|| format!("Not seen into: {}.", unseen.join("; "))));
    sentences.extend((!off.is_empty()).then(|| format!("Off: {}.", off.join(", "))));
    sentences
}

/// A line for one whose call has no findings. `None` once they have asked for more.
pub fn next_steps(scope: Scope) -> Option<String> {
    let advice = "Still slow? Add `--allocations --repeats --loops --unions` to look for more, or write \
                  `profile` for `check` to run the call and see which lines take the time.\n";
    scope.on().is_empty().then(|| advice.to_owned())
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b, c and 4 more`.
fn some_of(mut items: impl Iterator<Item = impl ToString>) -> String {
    let first: Vec<_> = items.by_ref().take(NAMED).map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(", "),
        rest => format!("{} and {rest} more", first.join(", ")),
    }
}

/// `no findings`, `1 finding` or `2 findings`.
pub fn finding_count(count: usize) -> String {
    match count {
        0 => "no findings".to_owned(),
        _ => counted(count, "finding"),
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
