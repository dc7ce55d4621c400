//! A page's statements, one row each. A row costs the same however long the listing is.

use std::fmt;

use super::agreement::julias_view;
use super::causes::counted;
use super::diff::ruling;
use super::folds::shares_reason;
use super::gutter::{
    ADDED, CALL, CHANGED, DEFINITION, DIFFERENT, KEPT, Mark, REMOVED, USE, cell, columns, warning,
};
use super::outline::DEEPEST_BAR;
use super::typing::{type_among, type_role, type_text};
use super::words::{dynamic, explained};
use super::{Changes, Outline, Role, Row, Toggle, Toggles, decisions, measured};
use crate::explore::{Allocating, Beyond, Comparison, Page, Stage, WideCode};
use crate::listing::{Edit, Head, Name, Remark, Stability, Statement, Thrown};
use crate::opt::INLINING;

pub(super) fn commented(notes: Vec<Row>) -> Row {
    if notes.is_empty() {
        return Row::default();
    }
    Row::of(Role::Dim, "   # ").then(Row::joined(notes, "; "))
}

/// The statement under the cursor, whose links the gutter shows.
#[derive(Default)]
pub struct Subject {
    pub index: usize,
    /// What its value goes by.
    pub names: Vec<Name>,
    pub operands: Vec<Name>,
}

#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub page: &'a Page,
    pub outline: &'a Outline,
    /// The page's statements, or one side of its diff.
    pub statements: &'a [Statement],
    pub toggles: Toggles,
    pub comparison: Option<&'a Comparison>,
    pub changes: Option<&'a Changes>,
    pub beyond: Option<&'a Beyond>,
    pub allocating: Option<&'a Allocating>,
    /// `None` for a listing that is printed, which has brackets for its blocks in place of arrows.
    pub subject: Option<&'a Subject>,
}

impl<'a> Listing<'a> {
    /// As it is printed.
    pub fn new(page: &'a Page, outline: &'a Outline, toggles: Toggles) -> Self {
        let statements = &page.statements;
        let (comparison, changes, beyond, allocating, subject) = Default::default();
        Self {
            page,
            outline,
            statements,
            toggles,
            comparison,
            changes,
            beyond,
            allocating,
            subject,
        }
    }

    pub fn row(&self, index: usize) -> Row {
        let notes = self.reasons(index).into_iter().chain(self.notes(index));
        self.gutter(index).then(self.code(index)).then(commented(notes.collect()))
    }

    /// The marks, the columns that are on, the block and the number: equally wide in every row.
    pub fn gutter(&self, index: usize) -> Row {
        let (statement, Outline { widths, links, .. }) = (&self.statements[index], self.outline);
        let mut row = cell(self.mark(index)).then(warning(self.stability(statement), self.toggles));
        row = row.then(cell(self.allocation_mark(index)));
        if let Some(&cost) = self.page.measured.statements.get(index) {
            row = row.then(measured::column(cost));
        }
        if self.toggles.has(Toggle::DebugInfo) {
            row = row.then(self.debug_info(index));
        }
        if self.page.stage() != Stage::Lowered {
            row = row.then(columns(statement.cost, statement.effects, self.toggles));
        }
        let is_outside =
            |other: Option<&Statement>| other.is_none_or(|o| o.block != statement.block);
        let starts = is_outside(self.previous(index));
        let label =
            |sign, number| if number > 0 { format!("{sign}{number}") } else { String::new() };
        if self.page.stage().is_optimized() || links.has_block_jumps {
            let block = label('#', if starts { statement.block } else { 0 });
            row.push(Role::Value, format!("{block:>0$} ", widths.block));
        }
        row = row.then(match self.subject {
            Some(subject) if !self.outline.is_diff => {
                let arrows = self.outline.arrows.row(links, index, subject.index);
                arrows.then(cell(self.link(subject, index)))
            }
            _ => bracket(starts, is_outside(self.statements.get(index + 1))),
        });
        let has_value = statement.typing.is_some() && !statement.is_unreached;
        let number = format!("{:>1$} ", label('%', statement.number), widths.number);
        row.and(if has_value { Role::Value } else { Role::Dim }, number)
            .then(cell((!statement.callees.is_empty()).then_some(CALL)))
            .and(Role::Plain, " ")
    }

    /// The statement with its type.
    pub fn code(&self, index: usize) -> Row {
        let statement = &self.statements[index];
        if statement.is_unreached {
            return Row::of(Role::Dim, statement.expr.to_string());
        }
        let role = match statement.edit {
            Edit::Dropped | Edit::Old => Role::Removed,
            _ if statement.is_lookup => Role::Dim,
            _ => Role::Code,
        };
        let row = match &statement.variable {
            Some(name) if self.subject.is_some() => Row::of(Role::Value, format!("{name} = ")),
            _ => Row::default(),
        };
        let row = row.and(role, statement.expr.to_string());
        match statement.typing.as_ref().filter(|_| self.toggles.has(Toggle::Types)) {
            Some(known) if statement.is_lookup => {
                row.and(role, "::").then(self.type_text(role, &known.shown))
            }
            Some(known) => row.and(Role::Dim, "::").then(self.typed(&known.shown, known.stability)),
            None => row,
        }
    }

    /// A type that, if it is shortened, still differs from the others on the page.
    pub(super) fn typed(&self, text: &str, stability: Stability) -> Row {
        self.type_text(type_role(stability, self.toggles), text)
    }

    fn type_text(&self, role: Role, text: &str) -> Row {
        type_among(role, text, self.toggles, || self.outline.types(self.page))
    }

    /// The statement with its type and its notes.
    pub fn text(&self, index: usize) -> Row {
        self.code(index).then(commented(self.notes(index)))
    }

    /// Why the page's pass did what it did to a statement.
    pub fn reasons(&self, index: usize) -> Vec<Row> {
        let statement = &self.statements[index];
        if shares_reason(self.statements, index) {
            return Vec::new();
        }
        if statement.edit == Edit::Added && statement.ruling().is_some() {
            return vec![Row::of(Role::Good, "moved here")];
        }
        let is_inlining = self.page.stage() == Stage::Diff(INLINING);
        let is_judged = is_inlining && !matches!(statement.edit, Edit::Added | Edit::New);
        let verdicts = if is_judged { decisions(statement) } else { Vec::new() };
        statement.ruling().map(ruling).into_iter().chain(verdicts).collect()
    }

    /// All else that there is to say about a statement.
    pub fn notes(&self, index: usize) -> Vec<Row> {
        let (statement, toggles) = (&self.statements[index], self.toggles);
        let alarm = self.alarm();
        let mut notes = Vec::new();
        notes.extend(statement.is_unreached.then(|| Row::of(Role::Dim, "unreached")));
        notes.extend(statement.is_dynamic.then(|| Row::of(alarm, "dynamic")));
        notes.extend(self.wide_call(statement).map(|note| Row::of(alarm, note)));
        if toggles.has(Toggle::Remarks) {
            notes.extend(
                statement.remarks.iter().map(|remark| Row::of(Role::Remark, remark.to_string())),
            );
        }
        if toggles.has(Toggle::Exceptions) {
            notes.extend(statement.exception.iter().map(|thrown| throws(thrown, toggles)));
        }
        if toggles.has(Toggle::Costs) && self.page.listed_diff().is_none() && !statement.is_dynamic
        {
            notes.extend(decisions(statement));
        }
        notes.extend(self.former(index).map(|was| Row::of(Role::Changed, was)));
        notes.extend(self.julias(index).map(|julias| Row::of(Role::Julia, julias)));
        notes
    }

    /// The notes that need no toggle, with the remarks as sentences.
    /// `is_for_line` adds that another call of the statement's line is dynamic.
    pub fn explanations(&self, index: usize, is_for_line: bool) -> Vec<Row> {
        let statement = &self.statements[index];
        let unreached = statement.is_unreached.then_some("This is never reached for these types.");
        let mut rows = Vec::from_iter(unreached.map(|text| Row::of(Role::Dim, text)));
        let line = self.outline.on_line(self.page.line_of(statement)).filter(|_| is_for_line);
        let mut calls = [index].into_iter().chain(line);
        rows.extend(calls.find(|&at| self.statements[at].is_dynamic).map(|at| {
            let other = Some(&self.statements[at]).filter(|_| at != index);
            Row::of(self.alarm(), dynamic(other.and_then(|it| it.function.as_deref())))
        }));
        rows.extend(self.wide_call(statement).map(|note| Row::of(self.alarm(), note)));
        rows.extend(self.former(index).map(|was| Row::of(Role::Changed, was)));
        rows.extend(self.julias(index).map(|julias| Row::of(Role::Julia, julias)));
        rows.extend(statement.remarks.iter().map(|it| Row::of(Role::Remark, explained(it))));
        rows
    }

    /// Whether the gutter draws attention to the statement.
    pub fn is_marked(&self, index: usize) -> bool {
        let stability = self.stability(&self.statements[index]);
        self.mark(index).is_some()
            || self.allocation_mark(index).is_some()
            || stability == Some(Stability::Unstable)
    }

    /// Whether the statement has something to say to one who hides what is stable.
    pub fn is_notable(&self, index: usize) -> bool {
        self.is_warned_of(index) || self.is_marked(index)
    }

    /// Whether it is unstable, a small union, dynamic or remarked on.
    pub fn is_warned_of(&self, index: usize) -> bool {
        let statement = &self.statements[index];
        self.stability(statement).is_some_and(Stability::is_warned_of)
            || statement.is_dynamic
            || !statement.remarks.is_empty()
    }

    /// Whether the screen leaves the statement out until a jump leads to it. Print never does.
    pub fn is_folded(&self, index: usize) -> bool {
        self.subject.is_some()
            && !self.toggles.has(Toggle::EveryStatement)
            && self.outline.foldable.get(index) == Some(&true)
            && !Self { changes: None, ..*self }.is_notable(index)
            && !self.changes.is_some_and(|changes| changes.stands_out(index))
    }

    /// How many of the statements that have changed are folded.
    pub fn folded_changes(&self) -> usize {
        let all = 0..self.statements.len();
        all.filter(|&index| self.former(index).is_some() && self.is_folded(index)).count()
    }

    /// Whether a note that came after the page has some text, which is in lower case.
    pub fn has_late_note(&self, index: usize, wanted: &str) -> bool {
        let has = |note: &String| note.to_ascii_lowercase().contains(wanted);
        let others = [self.julias(index), self.wide_call(&self.statements[index])];
        self.former(index).into_iter().chain(others.iter().flatten()).any(has)
    }

    /// A call that runs unstable code in the place of the stable code that it shows is warned of too.
    pub(super) fn stability(&self, statement: &Statement) -> Option<Stability> {
        let is_wide = self.beyond.is_some_and(|beyond| beyond.wide_call(statement).is_some());
        let own = statement.typing.as_ref().map(|typing| typing.stability);
        is_wide.then_some(Stability::Unstable).or(own)
    }

    pub(super) fn alarm(&self) -> Role {
        if self.toggles.has(Toggle::Warnings) { Role::Unstable } else { Role::Remark }
    }

    fn wide_call(&self, statement: &Statement) -> Option<String> {
        let code = self.beyond?.wide_call(statement)?;
        let verb = if code.is_indirect { "runs" } else { "runs as" };
        Some(format!("{verb} {}, {}", code.call, dynamic_calls(code)))
    }

    /// The line where it changes, a bar for each level of inlining, and the innermost function
    /// where that changes.
    fn debug_info(&self, index: usize) -> Row {
        let (statement, widths) = (&self.statements[index], &self.outline.widths);
        // The statement above may be hidden, and its line with it.
        let above = (0..index).rev().find(|&above| !self.is_folded(above));
        let previous = above.map(|above| &self.statements[above]);
        let previous = previous.filter(|_| !self.toggles.has(Toggle::HideStable));
        let line = self.page.line_of(statement);
        let is_new_line = previous.is_none_or(|it| self.page.line_of(it) != line);
        let line = if is_new_line && line > 0 { line.to_string() } else { String::new() };
        let row = Row::of(Role::Dim, format!("{line:>0$} ", widths.line));
        let Some(innermost) = statement.inlined.last() else {
            return row.and(Role::Plain, " ".repeat(widths.inlined + widths.inlined.min(1)));
        };
        let depth = statement.inlined.len();
        let goes_on = !is_new_line
            && previous.is_some_and(|previous| {
                previous.inlined.len() == depth
                    && previous.inlined[..depth - 1] == statement.inlined[..depth - 1]
                    && previous.inlined[depth - 1].function == innermost.function
            });
        let bars = match depth {
            ..=DEEPEST_BAR => "│".repeat(depth - 1),
            _ => format!("{:┄<1$}", format!("│{depth}"), DEEPEST_BAR - 1),
        };
        let inlining = match goes_on {
            true => Row::of(Role::Dim, bars + "│"),
            false => Row::of(Role::Dim, bars + "╷ ").and(Role::Remark, &innermost.name),
        };
        row.then(inlining.fitted(widths.inlined)).and(Role::Plain, " ")
    }

    fn previous(&self, index: usize) -> Option<&Statement> {
        self.statements.get(index.checked_sub(1)?)
    }

    fn link(&self, subject: &Subject, index: usize) -> Option<Mark> {
        let links = &self.outline.links;
        if index == subject.index {
            None
        } else if subject.operands.iter().any(|&name| links.is_defined_at(name, index)) {
            Some(DEFINITION)
        } else {
            subject.names.iter().any(|&name| links.is_used_at(name, index)).then_some(USE)
        }
    }

    fn mark(&self, index: usize) -> Option<Mark> {
        let statement = &self.statements[index];
        match statement.edit {
            Edit::Dropped | Edit::Old => Some(REMOVED),
            Edit::Added | Edit::New => Some(ADDED),
            Edit::Same if statement.ruling().is_some() => Some(KEPT),
            Edit::Same => {
                self.former(index).map(|_| CHANGED).or(self.julias(index).map(|_| DIFFERENT))
            }
        }
    }

    fn julias(&self, index: usize) -> Option<String> {
        let comparison = self.comparison.filter(|_| self.page.stage() == Stage::Typed)?;
        let Statement { expr, is_unreached, .. } = &self.statements[index];
        let result =
            comparison.returns.as_ref().filter(|_| expr.head == Head::Return && !is_unreached);
        let own = comparison.statements.get(&index).map(julias_view);
        own.or_else(|| Some(format!("Julia's result is {}", result?.julias)))
    }

    pub(super) fn former(&self, index: usize) -> Option<&String> {
        self.changes?.get(index)
    }
}

/// `with 2 dynamic calls`.
pub fn dynamic_calls(code: &WideCode) -> String {
    format!("with {}", counted(code.dynamic_calls, "dynamic call"))
}

/// `throws DomainError`.
pub fn throws(exception: &Thrown, toggles: Toggles) -> Row {
    match exception {
        Thrown::Nothing => Row::of(Role::Good, "never throws"),
        Thrown::Type(ty) => Row::of(Role::Dim, "throws ").then(type_text(Role::Julia, ty, toggles)),
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Remark::Inference(remark) => remark.fmt(out),
            Remark::MaybeUndefined(name) => write!(out, "{name} may be undefined"),
            Remark::Paste(note) => out.write_str(note),
        }
    }
}

fn bracket(starts_block: bool, ends_block: bool) -> Row {
    let sign = match (starts_block, ends_block) {
        (true, true) => "╶ ",
        (true, false) => "┌ ",
        (false, false) => "│ ",
        (false, true) => "└ ",
    };
    Row::of(Role::Border, sign)
}
