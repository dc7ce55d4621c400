//! The rows of the parts of the screen around the listing.

use crate::explore::{Edit, Stability, Stage, Statement};
use crate::tui::app::{App, Aside};
use crate::tui::keys::{Action, Direction};
use crate::tui::shown::Shown;
use crate::tui::views::View;
use crate::view::{self, Role, Row, Toggle, Toggles};

const MOST_STALE_NOTES: usize = 3;
const DETAILED_CALLEES: usize = 3;
const DETAILED_USES: usize = 8;
/// The details give no more of a type than this many cells, which is more than any pane holds.
const DETAILED_TYPE: usize = 4000;

impl App {
    /// `typed`, `LLVM` or `pasted optimized code`.
    pub fn view_name<'a>(&self, shown: &'a Shown) -> &'a str {
        match self.view() {
            View::Typed => shown.page.form.as_deref().unwrap_or(shown.page.stage().name()),
            view => view.name(),
        }
    }
}

/// `typed · returns Int64 · Julia agrees`, within about `width` cells.
pub fn status(app: &App, shown: &Shown, width: usize) -> Row {
    let view = Row::of(Role::Title, app.view_name(shown));
    let agreement = match &shown.agreement {
        _ if !shown.page.summary.stale.is_empty() => Some(Row::of(Role::Unstable, "out of date")),
        Some(agreement) => Some(view::agreement(agreement)),
        None => app.is_compared().then(|| Row::of(Role::Dim, "asking Julia…")),
    };
    let returns = &shown.page.summary.returns;
    let toggles = app.toggles().with(Toggle::LongTypes, false);
    let returns = Row::of(Role::Dim, "returns ").then(view::typing(returns, toggles));
    let taken = view.width() + agreement.as_ref().map_or(0, Row::width) + 6;
    let returns = returns.clipped(width.saturating_sub(taken).clamp(16, 60));
    Row::joined([view, returns].into_iter().chain(agreement), " · ")
}

/// What the user should read before the listing.
pub fn banners(app: &App) -> Vec<Row> {
    let Some(shown) = &app.shown else { return Vec::new() };
    let breakage = shown.breakage.as_ref().map(|error| {
        let row = Row::of(Role::Unstable, " Last good view; the reload failed: ");
        row.and(Role::Remark, error).clipped(app.size.columns.into())
    });
    let stale = shown.page.summary.stale.iter().take(MOST_STALE_NOTES);
    let stale = stale.map(|note| Row::of(Role::Unstable, " Out of date: ").and(Role::Remark, note));
    let hint = app.entry().and_then(|at| {
        let (topic, advice) = app.calls.entries[at].hint?.split_once(':')?;
        let title = format!(" {}/{} {topic}:", at + 1, app.calls.entries.len());
        let next = app.hint(Action::Call(Direction::Next), "next");
        Some(
            Row::of(Role::Title, title).and(Role::Remark, advice).and(Role::Plain, "  ").then(next),
        )
    });
    let compiled = shown.page.summary.compiled_for.as_ref().map(|wider| {
        Row::of(Role::Julia, format!(" Unless it is inlined, Julia runs this as {wider}.  "))
            .then(app.hint(Action::Compiled, "shows that"))
    });
    let pass = shown.page.listed_diff().and_then(|diff| diff.pass);
    let passes = pass.filter(|_| app.view() == View::Typed).map(|pass| {
        let (back, on) = (Action::Pass(Direction::Previous), Action::Pass(Direction::Next));
        Row::of(Role::Key, format!(" {} ", app.key(back)))
            .then(view::passes(pass))
            .and(Role::Key, format!(" {}  ", app.key(on)))
            .then(view::pass_owner(pass))
    });
    let note = app.main_sheet().and_then(|sheet| shown.sheets[sheet].note.as_ref());
    let note = note.map(|note| Row::of(Role::Julia, format!(" {note}")));
    let audit = shown.audit.as_ref().map(|audit| {
        let row = Row::of(Role::Plain, " ").then(view::audit(audit));
        let is_clean = audit.doubts.is_empty() && audit.gaps.is_empty();
        let hint = (!is_clean).then(|| app.hint(Action::Findings, "says where"));
        Row::joined([row].into_iter().chain(hint), "  ")
    });
    let others = [audit, hint, compiled, passes, note].into_iter().flatten();
    breakage.into_iter().chain(stale).chain(others).collect()
}

/// The line under the listing: the inliner's verdict, or what a pass did.
pub fn total(app: &App, shown: &Shown) -> Row {
    let summary = &shown.page.summary;
    let role = if summary.verdict.is_inlineable() { Role::Good } else { Role::Union };
    let total = match shown.outline.pass_total.clone() {
        Some(total) => total.and(Role::Dim, format!(", threshold {}", summary.verdict.threshold)),
        None => Row::of(Role::Dim, "cost ").and(role, summary.verdict.to_string()),
    };
    let thrown = summary.exception.as_ref().filter(|_| app.has(Toggle::Exceptions));
    let thrown = thrown.map(|thrown| view::throws(thrown, app.toggles()));
    let effects = app.has(Toggle::Effects).then(|| Row::of(Role::Plain, view::effects(summary)));
    Row::joined([total].into_iter().chain(thrown).chain(effects), " · ")
}

/// `prog.jl:7`, for the cursor.
pub fn position(shown: &Shown) -> Row {
    Row::of(Role::Dim, view::place(&shown.page.summary.file, shown.line()))
}

/// How to get into the pane of the source, or out of it.
pub fn focus(app: &App) -> Row {
    app.hint(Action::Focus, if app.aside == Aside::Leading { "to the IR" } else { "move here" })
}

/// The cursor's statement, unless the cursor is on a line that has none.
fn statement(shown: &Shown) -> Option<&Statement> {
    shown.statement().filter(|it| shown.leader.is_none() || shown.page.line_of(it) == shown.line())
}

pub fn details_title(shown: &Shown) -> Row {
    let number = statement(shown).map(|statement| statement.number).filter(|&number| number > 0);
    Row::of(Role::Value, number.map(|number| format!("%{number}")).unwrap_or_default())
}

/// All that is known of the cursor's statement, the most telling first.
pub fn details(app: &App, shown: &Shown) -> Vec<Row> {
    let Some(statement) = statement(shown) else {
        return vec![Row::of(Role::Dim, "No statement comes from this line.")];
    };
    let mut rows = Vec::new();
    if shown.page.stage() == Stage::Lowered || app.view() != View::Typed {
        rows.push(Row::of(Role::Code, &statement.text));
    }
    rows.extend(twin(app, shown));
    let toggles = Toggles::default().with(Toggle::Warnings, app.has(Toggle::Warnings));
    let whole = toggles.with(Toggle::LongTypes, true);
    rows.extend(shown.listing(toggles).notes(shown.cursor));
    rows.extend(statement.typing.iter().filter(|_| !statement.is_unreached).map(|typing| {
        let meaning = match typing.stability {
            Stability::Constant => "  known at compile time",
            Stability::SmallUnion => "  a small union, which costs only a branch",
            Stability::Unstable => "  unstable: its type is found at run time",
            Stability::Concrete | Stability::Moot => "",
        };
        let row = view::typing(typing, whole).clipped(DETAILED_TYPE);
        let is_folded = view::typing(typing, app.toggles()).width() < row.width();
        let hint = is_folded.then(|| app.hint(Action::Toggle(Toggle::LongTypes), "unfolds types"));
        Row::joined([row.and(Role::Dim, meaning)].into_iter().chain(hint), "  ")
    }));
    let callees = statement.callees.iter().take(DETAILED_CALLEES);
    rows.extend(callees.map(|callee| Row::of(Role::Key, "› ").and(Role::Plain, &callee.label)));
    if statement.callees.len() > DETAILED_CALLEES {
        let more = statement.callees.len() - DETAILED_CALLEES;
        rows.push(Row::of(Role::Dim, format!("  and {more} more")));
    }
    let verdicts = view::decisions(&statement.inlining);
    rows.extend((!statement.inlining.is_empty()).then(|| {
        Row::joined(verdicts, "; ").and(Role::Plain, "  ").then(app.hint(Action::Inlining, "why"))
    }));
    let inlined = statement.inlined.iter().map(|it| {
        let place = format!(" {}", view::place(&it.file, it.line));
        Row::of(Role::Remark, &it.function).and(Role::Dim, place)
    });
    if !statement.inlined.is_empty() {
        rows.push(Row::of(Role::Dim, "inlined from ").then(Row::joined(inlined, " › ")));
    }
    let cost = statement.cost.map(|cost| format!("cost {}", view::cost(cost)));
    let effects = statement.effects.map(|effects| format!("effects {effects}"));
    let facts = cost.into_iter().chain(effects).map(|text| Row::of(Role::Dim, text));
    let thrown = statement.exception.iter().map(|thrown| view::throws(thrown, toggles));
    rows.push(Row::joined(facts.chain(thrown), " · "));
    rows.extend(uses(app, shown));
    let called = statement.inlining.iter().filter(|site| !site.decision.is_inlined());
    rows.extend(called.flat_map(|site| &site.costliest).map(view::costly));
    rows
}

/// `used by %4, %9`.
fn uses(app: &App, shown: &Shown) -> Option<Row> {
    let (links, statements) = (&shown.outline.links, &shown.page.statements);
    let names = links.names(shown.statement()?).into_iter();
    let mut uses: Vec<_> =
        names.flat_map(|name| links.uses(name).take(DETAILED_USES + 1)).collect();
    uses.retain(|&at| at != shown.cursor);
    uses.sort_unstable();
    uses.dedup();
    let numbers = uses.iter().take(DETAILED_USES).map(|&at| statements[at].number);
    let numbers: Vec<_> = numbers.filter(|&number| number > 0).collect();
    let more = if uses.len() > numbers.len() { ", …  " } else { "  " };
    let rows = numbers.iter().map(|number| Row::of(Role::Value, format!("%{number}")));
    let row = Row::of(Role::Dim, "used by ").then(Row::joined(rows, ", ")).and(Role::Dim, more);
    (!numbers.is_empty()).then(|| row.then(app.hint(Action::NextUse, "next")))
}

/// Where the twin of the cursor's statement is, in the listing and in the source.
fn twin(app: &App, shown: &Shown) -> Option<Row> {
    let (page, statement) = (&shown.page, shown.statement()?);
    let twin = &page.statements[shown.outline.twin(shown.cursor)?];
    let place = match twin.edit {
        Edit::Added if twin.id == statement.id => app.hint(Action::Twin, "goes to its new place"),
        _ if twin.id == statement.id => app.hint(Action::Twin, "goes to its old place"),
        _ => Row::of(Role::Plain, "twin ").and(Role::Value, format!("%{} ", twin.number)).then(
            match page.line_of(twin) {
                line if line == shown.line() => Row::of(Role::Plain, "on the same line"),
                line => Row::of(Role::Plain, "at ").then(view::source_line(page, line)),
            },
        ),
    };
    Some(Row::of(Role::Good, "◆ ").then(place))
}
