//! A page's statements, one row each. A row costs the same however long the listing is.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::diff::ruling;
use super::{Role, Row, cost, cost_role, decision, stability_role};
use crate::explore::{Comparison, Edit, Page, Stability, Stage, Statement};
use crate::opt::Pass;

/// A sign in the gutter, so that nothing is told by colour alone.
pub struct Mark {
    pub role: Role,
    pub sign: &'static str,
    pub meaning: &'static str,
}

const fn mark(role: Role, sign: &'static str, meaning: &'static str) -> Mark {
    Mark { role, sign, meaning }
}

const CALL: Mark = mark(Role::Key, "›", "a call that can be descended into");
const UNSTABLE: Mark = mark(Role::Unstable, "!", "an abstract or boxed value");
const SMALL_UNION: Mark = mark(Role::Union, "~", "a union of a few concrete types");
const CHANGED: Mark = mark(Role::Changed, "*", "changed by the layer that was just switched");
const DIFFERENT: Mark = mark(Role::Julia, "≠", "Julia's own inference has another type");
const REMOVED: Mark = mark(Role::Good, "-", "only before the pass: removed, moved or rewritten");
const ADDED: Mark = mark(Role::Changed, "+", "only after the pass");
const KEPT: Mark = mark(Role::Remark, "=", "a repeat or a loop invariant that has to stay");
pub const MARKS: [Mark; 8] =
    [CALL, UNSTABLE, SMALL_UNION, CHANGED, DIFFERENT, REMOVED, ADDED, KEPT];

fn cell(mark: Option<Mark>) -> Row {
    mark.map_or(Row::of(Role::Plain, " "), |mark| Row::of(mark.role, mark.sign))
}

fn commented(notes: Vec<Row>) -> Row {
    if notes.is_empty() {
        return Row::default();
    }
    Row::of(Role::Dim, "   # ").then(Row::joined(notes, "; "))
}

#[derive(Clone, Copy, Default, Debug)]
pub struct Columns {
    pub costs: bool,
    pub effects: bool,
}

/// For each statement that switching a layer changed, by index, a note on what it was before.
#[derive(Default, Debug)]
pub struct Changes(BTreeMap<usize, String>);

impl Changes {
    pub fn between(old: &Page, new: &Page) -> Self {
        let before: FxHashMap<_, _> = identities(old).zip(&old.statements).collect();
        let pairs = identities(new).zip(&new.statements).enumerate();
        let changed = pairs.filter_map(|(index, (identity, now))| {
            let was = match before.get(&identity) {
                None => "new".to_owned(),
                Some(old) if old.is_unreached && !now.is_unreached => "was unreached".to_owned(),
                Some(old) if old.typing != now.typing && old.typing.is_some() => {
                    format!("was {}", old.typing.as_ref()?.shown)
                }
                Some(old) if old.is_unreached != now.is_unreached => "was reached".to_owned(),
                Some(old) if old.remarks == now.remarks => return None,
                Some(old) if old.remarks.is_empty() => "had no remark".to_owned(),
                Some(old) => format!("no longer: {}", old.remarks.join("; ")),
            };
            Some((index, was))
        });
        Self(changed.collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// Names each statement in a way that outlasts a change of layers, which renumbers optimized code.
fn identities(page: &Page) -> impl Iterator<Item = (usize, Option<&str>, usize)> {
    let mut counts = FxHashMap::default();
    page.statements.iter().map(move |statement| {
        let function = statement.function.as_deref().filter(|_| page.stage().is_optimized());
        let count = counts.entry((statement.origin, function)).or_insert(0);
        *count += 1;
        (statement.origin, function, *count)
    })
}

#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub page: &'a Page,
    /// The page's statements, or one side of its diff.
    pub statements: &'a [Statement],
    pub columns: Columns,
    pub comparison: Option<&'a Comparison>,
    pub changes: Option<&'a Changes>,
}

impl Listing<'_> {
    pub fn row(&self, index: usize) -> Row {
        let notes = self.reasons(index).into_iter().chain(self.notes(index));
        self.gutter(index).then(self.code(index)).then(commented(notes.collect()))
    }

    /// The marks, the cost, the block and the statement's number: equally wide in every row.
    pub fn gutter(&self, index: usize) -> Row {
        let statement = &self.statements[index];
        let stability = statement.typing.as_ref().and_then(|typing| match typing.stability {
            Stability::Unstable => Some(UNSTABLE),
            Stability::SmallUnion => Some(SMALL_UNION),
            _ => None,
        });
        let mut row = cell(self.mark(index)).then(cell(stability)).and(Role::Plain, " ");
        if self.columns.costs && self.page.stage() != Stage::Lowered {
            let role = statement.cost.map_or(Role::Dim, cost_role);
            row.push(role, format!("{:>5} ", statement.cost.map(cost).unwrap_or_default()));
        }
        if self.columns.effects && self.page.stage() != Stage::Lowered {
            let effects = statement.effects.map(|effects| effects.to_string());
            row.push(Role::Dim, format!("{:28} ", effects.unwrap_or_default()));
        }

        let is_outside =
            |other: Option<&Statement>| other.is_none_or(|o| o.block != statement.block);
        let starts = is_outside(index.checked_sub(1).map(|before| &self.statements[before]));
        let ends = is_outside(self.statements.get(index + 1));
        let last = &self.statements[self.statements.len() - 1];
        let (blocks, numbers) =
            self.page.listed_diff().map_or((last.block, last.number), |diff| diff.largest);
        let width = |largest: usize| largest.to_string().len() + 1;
        if self.page.stage().is_optimized() {
            let label = if starts { format!("#{}", statement.block) } else { String::new() };
            row.push(Role::Value, format!("{label:>0$} ", width(blocks)));
        }
        let bracket = match (starts, ends) {
            (true, true) => "╶ ",
            (true, false) => "┌ ",
            (false, false) => "│ ",
            (false, true) => "└ ",
        };
        let number = format!("{:>1$} ", format!("%{}", statement.number), width(numbers));
        let role = if statement.typing.is_some() { Role::Value } else { Role::Dim };
        row.and(Role::Border, bracket)
            .and(if statement.is_unreached { Role::Dim } else { role }, number)
            .then(cell((!statement.callees.is_empty()).then_some(CALL)))
            .and(Role::Plain, " ")
    }

    /// The statement with its type.
    pub fn code(&self, index: usize) -> Row {
        let statement = &self.statements[index];
        if statement.is_unreached {
            return Row::of(Role::Dim, &statement.text);
        }
        let role = match statement.edit {
            Edit::Dropped | Edit::Old => Role::Removed,
            _ if statement.is_lookup => Role::Dim,
            _ => Role::Code,
        };
        let row = Row::of(role, &statement.text);
        match &statement.typing {
            Some(typing) if statement.is_lookup => row.and(role, "::").and(role, &typing.shown),
            Some(typing) => {
                row.and(Role::Dim, "::").and(stability_role(typing.stability), &typing.shown)
            }
            None => row,
        }
    }

    /// The notes, to follow the statement on its line.
    pub fn margin(&self, index: usize) -> Row {
        commented(self.notes(index))
    }

    /// Why the page's pass did what it did to a statement.
    pub fn reasons(&self, index: usize) -> Vec<Row> {
        let statement = &self.statements[index];
        if statement.edit == Edit::Added && statement.ruling.is_some() {
            return vec![Row::of(Role::Good, "moved here")];
        }
        let is_inlining = self.page.stage() == Stage::Diff(Pass::Inlining);
        let is_judged = is_inlining && !matches!(statement.edit, Edit::Added | Edit::New);
        let decisions = statement.inlining.iter().filter(|_| is_judged).map(decision);
        statement.ruling.iter().map(ruling).chain(decisions).collect()
    }

    /// All else that there is to say about a statement.
    pub fn notes(&self, index: usize) -> Vec<Row> {
        let statement = &self.statements[index];
        let notes = [
            statement.is_unreached.then(|| Row::of(Role::Dim, "unreached")),
            statement.is_dynamic.then(|| Row::of(Role::Unstable, "dynamic")),
        ];
        let remarks = statement.remarks.iter().map(|remark| Row::of(Role::Remark, remark));
        let former = self.former(index).map(|was| Row::of(Role::Changed, was));
        let julias = self.julias(index).map(|julias| Row::of(Role::Julia, julias));
        let has_verdicts =
            self.columns.costs && self.page.listed_diff().is_none() && !statement.is_dynamic;
        let decisions = statement.inlining.iter().filter(|_| has_verdicts).map(decision);
        notes
            .into_iter()
            .flatten()
            .chain(remarks)
            .chain(decisions)
            .chain(former)
            .chain(julias)
            .collect()
    }

    /// Whether the gutter draws attention to the statement.
    pub fn is_marked(&self, index: usize) -> bool {
        let stability = self.statements[index].typing.as_ref().map(|typing| typing.stability);
        self.mark(index).is_some() || stability == Some(Stability::Unstable)
    }

    fn mark(&self, index: usize) -> Option<Mark> {
        let statement = &self.statements[index];
        match statement.edit {
            Edit::Dropped | Edit::Old => Some(REMOVED),
            Edit::Added | Edit::New => Some(ADDED),
            Edit::Same if statement.ruling.is_some() => Some(KEPT),
            Edit::Same => {
                self.former(index).map(|_| CHANGED).or(self.julias(index).map(|_| DIFFERENT))
            }
        }
    }

    fn julias(&self, index: usize) -> Option<String> {
        let comparison = self.comparison.filter(|_| self.page.stage() == Stage::Typed)?;
        if self.statements[index].is_return && !self.statements[index].is_unreached {
            return Some(format!("Julia's result is {}", comparison.returns.as_ref()?));
        }
        Some(format!("Julia has {}", comparison.statements.get(&index)?))
    }

    fn former(&self, index: usize) -> Option<&String> {
        self.changes?.0.get(&index)
    }
}
