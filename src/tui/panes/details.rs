//! The pane with all that is known of the cursor's statement.

use ratatui::layout::Margin;

use crate::explore::{Rendering, Stage, Text};
use crate::infer::Effects;
use crate::listing::{Edit, Refinement, Stability, Statement};
use crate::tui::control::Context;
use crate::tui::draw::{Canvas, below, line};
use crate::tui::keys::Action;
use crate::tui::state::{Document, State};
use crate::tui::windows::causes::WHY;
use crate::tui::windows::verdicts::INLINING;
use crate::view::{self, Role, Row, Toggle, Toggles};

const DETAILED_CALLEES: usize = 3;
const DETAILED_USES: usize = 8;
/// The most cells of a statement, so that it cannot push its type out of the pane.
const CODE_BEFORE_TYPE: usize = 50;
/// The details give no more of a type than this many cells, which is more than any pane holds.
const DETAILED_TYPE: usize = 4000;

/// The details repeat what the other panes do not show.
pub struct Details {
    pub is_beside_ir: bool,
    pub is_beside_source: bool,
    /// Whether the view is the source, which leaves most types out.
    pub is_under_source: bool,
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
        let variables = self.is_under_source.then(|| variables(cx.state, cx.doc)).flatten();
        canvas.paragraphs(area, &rows(cx.state, cx.doc, self.is_beside_ir, variables));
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

/// The whole type of each variable on the cursor's line of the source.
fn variables(state: &State, doc: &Document) -> Option<Row> {
    let source = doc.cached::<Text>().find(|text| text.rendering == Rendering::Source)?;
    let line = source.lines.iter().find(|line| line.line == doc.line())?;
    let all = view::variables(line, state.toggles());
    (!all.is_empty()).then(|| Row::joined(all, " · ").clipped(DETAILED_TYPE))
}

/// The statement's whole type, and what that means for speed.
fn whole_type(state: &State, statement: &Statement) -> Option<Row> {
    let typing = statement.typing.as_ref().filter(|_| !statement.is_unreached)?;
    let meaning = match typing.stability {
        _ if statement.never_returns => "  never gives a value",
        Stability::Constant => "  known at compile time",
        Stability::SmallUnion => "  a small union, which costs only a branch",
        Stability::Unstable => "  unstable: its type is found at run time",
        Stability::Concrete | Stability::Moot => match typing.refinement {
            Some(Refinement::Conditional) => {
                "  a Bool, and its variable's type if true and if false"
            }
            Some(Refinement::Partial) => "  a type, and what is known of each field",
            None => "",
        },
    };
    let whole = state.toggles().with(Toggle::LongTypes, true);
    let row = view::typing(typing, whole).clipped(DETAILED_TYPE);
    let is_folded = view::typing(typing, state.toggles()).width() < row.width();
    let unfold = is_folded.then(|| state.hint(Action::Toggle(Toggle::LongTypes), "unfolds types"));
    let why = (typing.stability == Stability::Unstable).then(|| state.hint(WHY.action(), "why"));
    Some(Row::joined([row.and(Role::Dim, meaning)].into_iter().chain(why).chain(unfold), "  "))
}

/// All that is known of the cursor's statement, the most useful first.
fn rows(state: &State, doc: &Document, is_beside_ir: bool, variables: Option<Row>) -> Vec<Row> {
    let summary = &doc.page.summary;
    let Some(statement) = statement(doc) else {
        let returns = view::typing(&summary.returns, state.toggles().with(Toggle::LongTypes, true));
        return match variables {
            _ if doc.line() == summary.line => vec![
                Row::of(Role::Plain, &summary.heading).clipped(DETAILED_TYPE),
                Row::of(Role::Dim, "returns ").then(returns.clipped(DETAILED_TYPE)),
            ],
            Some(variables) => vec![variables],
            None => vec![Row::of(Role::Dim, "No statement comes from this line.")],
        };
    };
    let has_code = doc.page.stage() == Stage::Lowered || !is_beside_ir;
    let code = has_code.then(|| Row::of(Role::Code, statement.expr.to_string()));
    let ty = whole_type(state, statement);
    let code = code.map(|code| if ty.is_some() { code.clipped(CODE_BEFORE_TYPE) } else { code });
    let value: Vec<_> = code.into_iter().chain(ty).collect();
    let mut rows = Vec::from_iter(counterpart(state, doc));
    rows.push(Row::joined(value, "::"));
    rows.extend(variables);
    let toggles = Toggles::default().with(Toggle::Warnings, state.has(Toggle::Warnings));
    rows.extend(doc.listing(toggles).explanations(doc.cursor, !is_beside_ir));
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
        Row::of(Role::Remark, &it.name).and(Role::Dim, place)
    });
    if !statement.inlined.is_empty() {
        rows.push(Row::of(Role::Dim, "inlined from ").then(Row::joined(inlined, " › ")));
    }
    // That an assignment or a jump has no effects goes without saying.
    let effects = statement.effects.filter(|&it| statement.is_call() || it != Effects::TOTAL);
    rows.push(view::behaviour(effects, statement.exception.as_ref(), toggles));
    let cost = statement.cost.filter(|&cost| cost > 0).map(view::cost);
    rows.extend(cost.map(|cost| Row::of(Role::Dim, format!("inlining cost {cost}"))));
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
