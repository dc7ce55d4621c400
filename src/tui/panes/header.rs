//! The top line and the banners under it, with the answers that come after the page.

use ratatui::layout::Margin;

use crate::explore::{Agreement, CompareWithJulia, LookBeyond, Measured, RunAudit, TourHint};
use crate::tui::control::Context;
use crate::tui::draw::{Canvas, indented};
use crate::tui::keys::{Action, Direction};
use crate::tui::state::{Document, State};
use crate::tui::task::{NoAnswer, Task};
use crate::tui::windows::causes::{FINDINGS, WHY};
use crate::tui::windows::flame::FLAME;
use crate::tui::windows::measure::{HOTTEST, MEASURE};
use crate::view::{self, Role, Row, Toggle, measured};

const MOST_STALE_NOTES: usize = 3;
/// With its label, a return type of up to `WHOLE_RESULT` cells comes before the counts. A longer one
/// is cut for them, down to `SHORTEST_RESULT`.
const WHOLE_RESULT: usize = 36;
const SHORTEST_RESULT: usize = 16;

/// `title` is that of the view.
pub fn draw(canvas: &mut Canvas, title: &str, cx: Context) {
    let (page, area) = (&cx.doc.page, cx.area.inner(Margin::new(1, 0)));
    let width = usize::from(area.width);
    let star = Row::of(Role::Union, if cx.state.bookmarks.has(page) { " ★" } else { "" });
    let for_trail = view::trail(page, width / 4).width().min(width / 2) + star.width();
    let spare = width.saturating_sub(view::trail(page, width).width() + star.width() + 2);
    let status = status(title, width.saturating_sub(for_trail + 2), spare, cx);
    let room = width.saturating_sub(status.width() + star.width() + 2);
    canvas.put(area, &view::trail(page, room).clipped(room).then(star));
    canvas.put(indented(area, width.saturating_sub(status.width())), &status);
}

/// `typed · returns Int64 · 2 findings · ■ 3 · Julia agrees`, within about `width` cells. Beyond
/// `spare` cells it shortens the trail.
fn status(title: &str, width: usize, spare: usize, Context { state, doc, .. }: Context) -> Row {
    let title = Row::of(Role::Title, title);
    let mut agreement = match &doc.agreement {
        _ if !doc.page.summary.stale.is_empty() => Some(Row::of(Role::Unstable, "out of date")),
        Some(agreement) => Some(view::agreement(agreement)),
        None => state.is_compared().then(|| Row::of(Role::Dim, "asking Julia…")),
    };
    let toggles = state.toggles().with(Toggle::LongTypes, false);
    let returns =
        Row::of(Role::Dim, "returns ").then(view::typing(&doc.page.summary.returns, toggles));
    let line = |returns: &Row, counts: &[Row], agreement: &Option<Row>| {
        let parts = [&title, returns].into_iter().chain(counts).chain(agreement);
        Row::joined(parts.cloned(), " · ")
    };
    let least = if returns.width() <= WHOLE_RESULT { WHOLE_RESULT } else { SHORTEST_RESULT };
    let least = returns.clone().clipped(least);
    let [spelled, mixed, nonzero, shortest] = counts(doc);
    // Why nothing was compared matters least.
    let is_unknown = matches!(doc.agreement, Some(Agreement::Unknown(_)));
    if is_unknown
        && doc.page.summary.stale.is_empty()
        && line(&least, &mixed, &agreement).width() > width
    {
        agreement = Some(Row::of(Role::Dim, "not compared"));
    }
    // Both counts are spelled out only at no cost to the trail or to the return type.
    let forms =
        [(spelled, &returns, spare.min(width)), (mixed, &least, width), (nonzero, &least, width)];
    let fitting = forms.into_iter().find(|it| line(it.1, &it.0, &agreement).width() <= it.2);
    let counts = fitting.map_or(shortest, |it| it.0);
    let room = width.saturating_sub(line(&Row::default(), &counts, &agreement).width());
    line(&returns.clipped(room.clamp(SHORTEST_RESULT, 60)), &counts, &agreement)
}

/// The counts of findings and of allocations that have come, from the longest form to the shortest.
fn counts(doc: &Document) -> [Vec<Row>; 4] {
    let findings = doc.findings.as_ref().and_then(view::finding_status);
    let allocations = doc.allocating.as_ref().and_then(|it| view::allocation_status(&doc.page, it));
    let form = |are_spelled: [bool; 2], with_zeros: bool| {
        let both = [&findings, &allocations].into_iter().zip(are_spelled);
        let rows = both.filter_map(|(count, is_spelled)| {
            let count = count.as_ref().filter(|count| with_zeros || !count.is_zero)?;
            Some(if is_spelled { &count.spelled } else { &count.short }.clone())
        });
        rows.collect()
    };
    [
        form([true, true], true),
        form([true, false], true),
        form([true, false], false),
        form([false, false], false),
    ]
}

/// What the user should read before any view of this page.
pub fn banners(Context { state, doc, .. }: Context) -> Vec<Row> {
    let failure = doc.reload_error.as_ref().map(|error| {
        let row = Row::of(Role::Unstable, " Last good view; the reload failed: ");
        row.and(Role::Remark, error).clipped(state.size.columns.into())
    });
    let stale = doc.page.summary.stale.iter().take(MOST_STALE_NOTES);
    let stale = stale.map(|note| Row::of(Role::Unstable, " Out of date: ").and(Role::Remark, note));
    let audit = doc.audit.as_ref().map(|audit| {
        let row = Row::of(Role::Plain, " ").then(view::audit(audit));
        let is_clean = audit.doubts.is_empty() && audit.gaps.is_empty();
        let hint = (!is_clean).then(|| state.hint(FINDINGS.action(), "says where"));
        Row::joined([row].into_iter().chain(hint), "  ")
    });
    let tour = state.entry().and_then(|at| {
        let TourHint { topic, advice } = state.calls.entries[at].hint?;
        let title = format!(" {}/{} {topic}:", at + 1, state.calls.entries.len());
        let next = state.hint(Action::Call(Direction::Next), "next");
        Some(
            Row::of(Role::Title, title)
                .and(Role::Remark, format!(" {advice}"))
                .and(Role::Plain, "  ")
                .then(next),
        )
    });
    let compiled = doc.page.summary.compiled_for.as_ref().map(|wider| {
        let start = format!(" Unless it is inlined, Julia runs this as {wider}");
        let show = state.hint(Action::Compiled, "shows that");
        match doc.beyond.as_ref().and_then(|beyond| beyond.own.as_ref()) {
            None => Row::of(Role::Julia, start + ".  ").then(show),
            Some(code) => {
                let text = format!("{start}, {}.", view::dynamic_calls(code));
                let why = state.hint(WHY.action(), "why");
                Row::joined([Row::of(Role::Unstable, text), show, why], "  ")
            }
        }
    });
    let measured = measurements(&doc.page.measured, state);
    failure
        .into_iter()
        .chain(stale)
        .chain([audit, tour, compiled, measured].into_iter().flatten())
        .collect()
}

/// The totals, beside those from before the last reload if the same call was run then.
fn measurements(Measured { profile, earlier, .. }: &Measured, state: &State) -> Option<Row> {
    let Some(profile) = profile else {
        let totals = format!(" Before the reload: {}  ", measured::totals(earlier.as_ref()?));
        return Some(Row::of(Role::Dim, totals).then(state.hint(MEASURE.action(), "run again")));
    };
    let totals = match (earlier, &profile.run) {
        (Some(before), Some(after)) if before.call == after.call => {
            measured::comparison(before, after)
        }
        (_, Some(run)) => Row::of(Role::Plain, measured::totals(run)),
        (_, None) => Row::of(Role::Plain, format!("{} samples of your @profile", profile.samples)),
    };
    let row = Row::of(Role::Title, " Measured: ").then(totals);
    let hints =
        [state.hint(HOTTEST.action(), "hottest"), state.hint(FLAME.action(), "flame graph")];
    let hinted = Row::joined([row.clone()].into_iter().chain(hints), "  ");
    Some(if hinted.width() <= state.size.columns.into() { hinted } else { row })
}

pub fn fetch(Context { state, doc, .. }: Context) -> Option<Task> {
    if doc.beyond.is_none() {
        let task = Task::new(LookBeyond(doc.page.query.clone()), "", |beyond, state| {
            state.doc.as_mut()?.beyond = Some(beyond);
            None
        });
        return Some(task.on_failure(|why, state| {
            state.doc.as_mut()?.beyond = Some(Default::default());
            why.report_unless_unavailable()
        }));
    }
    if state.is_compared() && doc.agreement.is_none() {
        let task = Task::new(CompareWithJulia(doc.page.claims.clone()), "", |agreement, state| {
            state.doc.as_mut()?.agreement = Some(agreement);
            None
        });
        return Some(task.on_failure(|why, state| {
            state.doc.as_mut()?.agreement = Some(Agreement::Unknown(match why {
                NoAnswer::Cancelled => "cancelled",
                NoAnswer::Unavailable(_) => "not available",
                NoAnswer::Error(_) => "Julia did not answer",
            }));
            why.report_unless_unavailable()
        }));
    }
    let request = (!doc.is_audited).then(|| RunAudit(doc.page.query.clone()))?;
    let task =
        Task::new(request, "comparing your frames with this untested Julia", |audit, state| {
            let doc = state.doc.as_mut()?;
            (doc.audit, doc.is_audited) = (audit, true);
            None
        });
    Some(task.on_failure(|why, state| {
        state.doc.as_mut()?.is_audited = true;
        why.report_unless_unavailable()
    }))
}
