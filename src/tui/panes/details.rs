//! The pane with all that is known of the cursor's statement.

use ratatui::layout::Margin;

use crate::explore::Stage;
use crate::listing::{Edit, Stability, Statement};
use crate::tui::control::Context;
use crate::tui::draw::{Canvas, below, line};
use crate::tui::keys::Action;
use crate::tui::state::{Document, State};
use crate::tui::windows::verdicts::INLINING;
use crate::view::{self, Role, Row, Toggle, Toggles};

const DETAILED_CALLEES: usize = 3;
const DETAILED_USES: usize = 8;
/// The details give no more of a type than this many cells, which is more than any pane holds.
const DETAILED_TYPE: usize = 4000;

/// The details repeat what the other panes do not show.
pub struct Details {
    pub is_beside_ir: bool,
    pub is_beside_source: bool,
    /// The cursor's line of the source, where that has no pane.
    pub source_line: Option<Row>,
}

impl Details {
    pub fn draw(&self, canvas: &mut Canvas, cx: Context) {
        let mut area = canvas.frame(cx.area).inner(Margin::new(1, 0));
        let location = if self.is_beside_source { Row::default() } else { cx.doc.location() };
        canvas.captions(line(cx.area, 0), title(cx.doc), location);
        if let Some(row) = &self.source_line {
            canvas.put(line(area, 0), row);
            area = below(area);
        }
        canvas.paragraphs(area, &rows(cx.state, cx.doc, self.is_beside_ir));
    }
}

/// The cursor's statement, unless the cursor is on a line that has none.
fn statement(doc: &Document) -> Option<&Statement> {
    doc.statement().filter(|it| doc.leader.is_none() || doc.page.line_of(it) == doc.line())
}

fn title(doc: &Document) -> Row {
    let number = statement(doc).map(|statement| statement.number).filter(|&number| number > 0);
    Row::of(Role::Value, number.map(|number| format!("%{number}")).unwrap_or_default())
}

/// All that is known of the cursor's statement, the most useful first.
fn rows(state: &State, doc: &Document, is_beside_ir: bool) -> Vec<Row> {
    let Some(statement) = statement(doc) else {
        return vec![Row::of(Role::Dim, "No statement comes from this line.")];
    };
    let mut rows = Vec::new();
    if doc.page.stage() == Stage::Lowered || !is_beside_ir {
        rows.push(Row::of(Role::Code, statement.expr.to_string()));
    }
    rows.extend(counterpart(state, doc));
    let toggles = Toggles::default().with(Toggle::Warnings, state.has(Toggle::Warnings));
    let whole = toggles.with(Toggle::LongTypes, true);
    rows.extend(doc.listing(toggles).notes(doc.cursor));
    rows.extend(statement.typing.iter().filter(|_| !statement.is_unreached).map(|typing| {
        let meaning = match typing.stability {
            Stability::Constant => "  known at compile time",
            Stability::SmallUnion => "  a small union, which costs only a branch",
            Stability::Unstable => "  unstable: its type is found at run time",
            Stability::Concrete | Stability::Moot => "",
        };
        let row = view::typing(typing, whole).clipped(DETAILED_TYPE);
        let is_folded = view::typing(typing, state.toggles()).width() < row.width();
        let hint =
            is_folded.then(|| state.hint(Action::Toggle(Toggle::LongTypes), "unfolds types"));
        Row::joined([row.and(Role::Dim, meaning)].into_iter().chain(hint), "  ")
    }));
    let callees = statement.callees.iter().take(DETAILED_CALLEES);
    rows.extend(callees.map(|callee| Row::of(Role::Key, "› ").and(Role::Plain, &callee.label)));
    if statement.callees.len() > DETAILED_CALLEES {
        let more = statement.callees.len() - DETAILED_CALLEES;
        rows.push(Row::of(Role::Dim, format!("  and {more} more")));
    }
    let verdicts = view::decisions(statement);
    rows.extend((!verdicts.is_empty()).then(|| {
        Row::joined(verdicts, "; ")
            .and(Role::Plain, "  ")
            .then(state.hint(INLINING.action(), "why"))
    }));
    let inlined = statement.inlined.iter().map(|it| {
        let place = format!(" {}", view::place(&it.file, it.line));
        Row::of(Role::Remark, &it.function).and(Role::Dim, place)
    });
    if !statement.inlined.is_empty() {
        rows.push(Row::of(Role::Dim, "inlined from ").then(Row::joined(inlined, " › ")));
    }
    let cost = statement.cost.map(|cost| format!("inlining cost {}", view::cost(cost)));
    let effects = statement.effects.map(|effects| format!("effects {effects}"));
    let facts = cost.into_iter().chain(effects).map(|text| Row::of(Role::Dim, text));
    let thrown = statement.exception.iter().map(|thrown| view::throws(thrown, toggles));
    rows.push(Row::joined(facts.chain(thrown), " · "));
    rows.extend(uses(state, doc));
    let called = statement.inlining().filter(|site| !site.decision.is_inlined());
    rows.extend(called.flat_map(|site| &site.costliest).map(view::costly));
    rows
}

/// `used by %4, %9`.
fn uses(state: &State, doc: &Document) -> Option<Row> {
    let (links, statements) = (&doc.outline.links, &doc.page.statements);
    let names = links.names(doc.statement()?).into_iter();
    let mut uses: Vec<_> =
        names.flat_map(|name| links.uses(name).take(DETAILED_USES + 1)).collect();
    uses.retain(|&at| at != doc.cursor);
    uses.sort_unstable();
    uses.dedup();
    let numbers = uses.iter().take(DETAILED_USES).map(|&at| statements[at].number);
    let numbers: Vec<_> = numbers.filter(|&number| number > 0).collect();
    let more = if uses.len() > numbers.len() { ", …  " } else { "  " };
    let rows = numbers.iter().map(|number| Row::of(Role::Value, format!("%{number}")));
    let row = Row::of(Role::Dim, "used by ").then(Row::joined(rows, ", ")).and(Role::Dim, more);
    (!numbers.is_empty()).then(|| row.then(state.hint(Action::NextUse, "next")))
}

/// Where the counterpart of the cursor's statement is, in the listing and in the source.
fn counterpart(state: &State, doc: &Document) -> Option<Row> {
    let (page, statement) = (&doc.page, doc.statement()?);
    let other = &page.statements[doc.counterpart()?];
    let place = match other.edit {
        Edit::Added if other.id == statement.id => {
            state.hint(Action::Counterpart, "goes to its new place")
        }
        _ if other.id == statement.id => state.hint(Action::Counterpart, "goes to its old place"),
        _ => Row::of(Role::Plain, "twin ").and(Role::Value, format!("%{} ", other.number)).then(
            match page.line_of(other) {
                line if line == doc.line() => Row::of(Role::Plain, "on the same line"),
                line => Row::of(Role::Plain, "at ").then(view::source_line(page, line)),
            },
        ),
    };
    Some(Row::of(Role::Good, "◆ ").then(place))
}
