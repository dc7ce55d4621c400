//! Lines of source, plain or with the inferred types in place, and what their statements add up to.

use super::gutter::{columns, warning};
use super::listing::commented;
use super::repeats::repeat_notes;
use super::typing::{typed, typing};
use super::{Listing, Role, Row, Toggle, Toggles, decision, measured};
use crate::explore::{Insert, Measured, TextLine};
use crate::infer::{self, Effects};
use crate::listing::{Head, Operand, Remark, Stability, Statement, is_unnamed};

pub fn plain(line: &TextLine, language: Role) -> Row {
    code(&line.text, language)
}

/// The whole types of a line's variables, those of one type together: `a, b::Float64`.
pub fn variables(line: &TextLine, toggles: Toggles) -> Vec<Row> {
    let mut groups: Vec<(Vec<&str>, &Insert)> = Vec::new();
    for insert in &line.inserts {
        let Some(name) = insert.variable.as_deref() else { continue };
        match groups.iter_mut().find(|group| group.1.ty == insert.ty) {
            Some((names, _)) if names.contains(&name) => {}
            Some((names, _)) => names.push(name),
            None => groups.push((vec![name], insert)),
        }
    }
    let whole = toggles.with(Toggle::LongTypes, true);
    let row = |(names, insert): (Vec<&str>, &Insert)| {
        let ty = typed(&insert.ty, insert.stability, whole);
        Row::of(Role::Plain, names.join(", ")).and(Role::Dim, "::").then(ty)
    };
    groups.into_iter().map(row).collect()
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
            self.with_types(line).then(commented(self.line_notes(line))),
        )
    }

    /// A line of the source or of the syntax tree, with the types that the toggles let through.
    pub fn with_types(&self, line: &TextLine) -> Row {
        let (mut text, mut done) = (Row::default(), 0);
        for insert in &line.inserts {
            let Some(ty) = self.shown_type(insert) else { continue };
            text = (text.then(code(&line.text[done..insert.at], Role::Code)))
                .and(Role::Dim, insert.punctuation)
                .then(self.typed(ty, insert.stability));
            done = insert.at;
        }
        text.then(code(&line.text[done..], Role::Code))
    }

    /// Each once. Of the inliner's verdicts only the refusals, which name their call here, and of
    /// what has changed only whether harm has come or gone.
    fn line_notes(&self, text: &TextLine) -> Vec<Row> {
        let line = text.line;
        let toggles = self.toggles.with(Toggle::Costs, false).with(Toggle::Remarks, false);
        let plain = Self { toggles, changes: None, ..*self };
        let is_dead = self.on_line(line).all(|statement| statement.is_unreached);
        let mut notes = Vec::from_iter(self.unseen_harm(text));
        for at in self.outline.on_line(line) {
            let statement = &self.statements[at];
            let has_verdicts = self.toggles.has(Toggle::Costs) && !statement.is_dynamic;
            let refusals =
                statement.inlining().filter(|it| has_verdicts && !it.decision.is_inlined());
            let name = statement.function.as_deref().unwrap_or("a call");
            let refusals =
                refusals.map(|it| Row::of(Role::Union, format!("{name} ")).then(decision(it)));
            for note in plain.notes(at).into_iter().chain(self.remarks(statement)).chain(refusals) {
                if (is_dead || !statement.is_unreached) && !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        notes.extend(self.beyond.into_iter().flat_map(|it| repeat_notes(&it.repeats, line)));
        for statement in self.in_tasks(line) {
            let dynamic = statement.is_dynamic.then(|| Row::of(self.alarm(), "dynamic"));
            for note in dynamic.into_iter().chain(self.remarks(statement)) {
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        let turn = self.outline.on_line(line).find_map(|at| self.changes?.turn(at));
        notes.extend(turn.map(|turn| Row::of(Role::Changed, turn)));
        notes
    }

    /// The variable that gives a line its warning, if no type on the line shows that. In
    /// `total += x`, the type after `total` is the one that it gets, and not the one that it had.
    fn unseen_harm(&self, text: &TextLine) -> Option<Row> {
        let mut shown = text.inserts.iter().filter(|it| self.shown_type(it).is_some());
        if !self.toggles.has(Toggle::Types) || shown.any(|it| it.stability.is_warned_of()) {
            return None;
        }
        self.on_line(text.line).find_map(|Statement { expr, typing: known, .. }| {
            let known = known.as_ref().filter(|it| it.stability.is_warned_of())?;
            let (verb, name) = match (&expr.assigns, expr.head, &expr.operands[..]) {
                (Some(name), ..) => ("sets", name),
                (None, Head::Read, [Operand::Variable(name)]) => ("reads", name),
                _ => return None,
            };
            let start = Row::of(Role::Remark, format!("{verb} {name}::"));
            (!is_unnamed(name)).then(|| start.then(typing(known, self.toggles)))
        })
    }

    /// Without those that only repeat that a call is dynamic, or speak of a variable that lowering
    /// made, unless every type is asked for.
    fn remarks(&self, statement: &Statement) -> impl Iterator<Item = Row> {
        let is_news = |remark: &&Remark| match remark {
            _ if self.toggles.has(Toggle::EveryType) => true,
            Remark::Inference(infer::Remark::TooManyMethods { .. }) => !statement.is_dynamic,
            Remark::MaybeUndefined(name) => !(statement.never_returns && name.contains("@_")),
            _ => true,
        };
        let remarks = statement.remarks.iter().filter(|_| self.toggles.has(Toggle::Remarks));
        remarks.filter(is_news).map(|remark| Row::of(Role::Remark, remark.to_string()))
    }

    /// `None` for a type that the toggles do not let through.
    fn shown_type<'t>(&self, insert: &'t Insert) -> Option<&'t str> {
        let is_hidden = self.toggles.has(Toggle::HideStable) && !insert.stability.is_warned_of();
        match self.toggles.has(Toggle::EveryType) {
            _ if is_hidden || !self.toggles.has(Toggle::Types) => None,
            true => Some(&insert.ty),
            false => insert.brief.as_deref(),
        }
    }

    fn in_tasks(&self, line: u32) -> impl Iterator<Item = &Statement> {
        self.beyond.into_iter().flat_map(move |it| it.on_line(line)).map(|(_, statement)| statement)
    }

    fn on_line(&self, line: u32) -> impl Iterator<Item = &Statement> {
        self.outline.on_line(line).map(|at| &self.statements[at])
    }
}
