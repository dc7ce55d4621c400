//! Lines of source, plain or with the inferred types in place, and what their statements add up to.

use super::gutter::{columns, warning};
use super::listing::commented;
use super::repeats::repeat_notes;
use super::typing::typed;
use super::{Listing, Role, Row, Toggle, decision, measured};
use crate::explore::{Insert, Measured, TextLine};
use crate::infer::Effects;
use crate::listing::{Stability, Statement};

pub fn plain(line: &TextLine, language: Role) -> Row {
    code(&line.text, language)
}

fn code(text: &str, language: Role) -> Row {
    Row::of(language, text.replace('\t', "    "))
}

impl Listing<'_> {
    /// The worst warning among a line's statements, those of its tasks too, and its number.
    pub fn source_gutter(&self, line: u32, digits: usize) -> Row {
        let has = |stability| {
            let mut typings = self.in_tasks(line).flat_map(|statement| &statement.typing);
            self.on_line(line).any(|statement| self.stability(statement) == Some(stability))
                || typings.any(|typing| typing.stability == stability)
        };
        let worst = [Stability::Unstable, Stability::SmallUnion].into_iter().find(|&it| has(it));
        let row = warning(worst, self.toggles)
            .then(self.allocation_column(line))
            .and(Role::Dim, format!("{line:>digits$} "));
        let Measured { profile, costs, .. } = &self.page.measured;
        if profile.is_some() { row.then(measured::column(costs.line(line))) } else { row }
    }

    /// The gutter and the text of a line of the source view.
    pub fn annotated(&self, line: &TextLine, digits: usize) -> (Row, Row) {
        let is_changed = self.outline.on_line(line.line).any(|at| self.former(at).is_some());
        let gutter = Row::of(Role::Changed, if is_changed { "*" } else { " " })
            .then(self.source_gutter(line.line, digits));
        let cost = self.on_line(line.line).flat_map(|it| it.cost).reduce(i64::saturating_add);
        let effects = self.on_line(line.line).flat_map(|it| it.effects).reduce(Effects::and);
        (
            gutter.then(columns(cost, effects, self.toggles)),
            self.with_types(line).then(commented(self.line_notes(line.line))),
        )
    }

    /// A line of the source or of the syntax tree, with the types that the toggles let through.
    pub fn with_types(&self, line: &TextLine) -> Row {
        let (mut text, mut done) = (Row::default(), 0);
        for insert in line.inserts.iter().filter(|insert| self.lets_through(insert)) {
            text = (text.then(code(&line.text[done..insert.at], Role::Code)))
                .and(Role::Dim, insert.punctuation)
                .then(typed(&insert.ty, insert.stability, self.toggles));
            done = insert.at;
        }
        text.then(code(&line.text[done..], Role::Code))
    }

    /// Each once. Of the inliner's verdicts only the refusals, which name their call here.
    fn line_notes(&self, line: u32) -> Vec<Row> {
        let without_verdicts = Self { toggles: self.toggles.with(Toggle::Costs, false), ..*self };
        let is_dead = self.on_line(line).all(|statement| statement.is_unreached);
        let mut notes = Vec::new();
        for at in self.outline.on_line(line) {
            let statement = &self.statements[at];
            let has_verdicts = self.toggles.has(Toggle::Costs) && !statement.is_dynamic;
            let refusals =
                statement.inlining().filter(|it| has_verdicts && !it.decision.is_inlined());
            let name = statement.function.as_deref().unwrap_or("a call");
            let refusals =
                refusals.map(|it| Row::of(Role::Union, format!("{name} ")).then(decision(it)));
            for note in without_verdicts.notes(at).into_iter().chain(refusals) {
                if (is_dead || !statement.is_unreached) && !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        notes.extend(self.beyond.into_iter().flat_map(|it| repeat_notes(&it.repeats, line)));
        let has_remarks = self.toggles.has(Toggle::Remarks);
        for statement in self.in_tasks(line) {
            let dynamic = statement.is_dynamic.then(|| Row::of(self.alarm(), "dynamic"));
            let remarks = statement.remarks.iter().filter(|_| has_remarks);
            for note in
                dynamic.into_iter().chain(remarks.map(|it| Row::of(Role::Remark, it.to_string())))
            {
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        notes
    }

    fn lets_through(&self, insert: &Insert) -> bool {
        let is_stable = !insert.stability.is_warned_of();
        self.toggles.has(Toggle::Types) && !(is_stable && self.toggles.has(Toggle::HideStable))
    }

    fn in_tasks(&self, line: u32) -> impl Iterator<Item = &Statement> {
        self.beyond.into_iter().flat_map(move |it| it.on_line(line)).map(|(_, statement)| statement)
    }

    fn on_line(&self, line: u32) -> impl Iterator<Item = &Statement> {
        self.outline.on_line(line).map(|at| &self.statements[at])
    }
}
