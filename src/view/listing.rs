//! A page's statements, one row each. A row costs the same however long the listing is.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Role, Row, cost, stability_role};
use crate::explore::{Comparison, Page, Stability, Stage, Statement};

/// From this cost on, a statement stands out: a call that is not inlined costs as much.
const NOTABLE_COST: i64 = 20;
/// What a dynamic call costs.
const HEAVY_COST: i64 = 1000;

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
const REMOVED: Mark = mark(Role::Good, "-", "a repeat that CSE removes");
const KEPT: Mark = mark(Role::Remark, "=", "a repeat that has to stay");
pub const MARKS: [Mark; 7] = [CALL, UNSTABLE, SMALL_UNION, CHANGED, DIFFERENT, REMOVED, KEPT];

fn cell(mark: Option<Mark>) -> Row {
    mark.map_or(Row::of(Role::Plain, " "), |mark| Row::of(mark.role, mark.sign))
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

pub struct Listing<'a> {
    pub page: &'a Page,
    /// The page's statements, before or after its pass.
    pub statements: &'a [Statement],
    pub columns: Columns,
    pub comparison: Option<&'a Comparison>,
    pub changes: Option<&'a Changes>,
}

impl Listing<'_> {
    pub fn row(&self, index: usize) -> Row {
        self.gutter(index).then(self.code(index)).then(self.margin(index))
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
            let role = match statement.cost {
                Some(HEAVY_COST..) => Role::Unstable,
                Some(NOTABLE_COST..) => Role::Union,
                Some(1..) => Role::Plain,
                _ => Role::Dim,
            };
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
        let width = |largest: usize| largest.to_string().len() + 1;
        if self.page.stage().is_optimized() {
            let label = if starts { format!("#{}", statement.block) } else { String::new() };
            row.push(Role::Value, format!("{label:>0$} ", width(last.block)));
        }
        let bracket = match (starts, ends) {
            (true, true) => "╶ ",
            (true, false) => "┌ ",
            (false, false) => "│ ",
            (false, true) => "└ ",
        };
        let number = format!("{:>1$} ", format!("%{}", statement.number), width(last.number));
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
        let role = match self.removal(index) {
            Some(_) => Role::Removed,
            None if statement.is_lookup => Role::Dim,
            None => Role::Code,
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
        let notes = self.notes(index);
        if notes.is_empty() {
            return Row::default();
        }
        Row::of(Role::Dim, "   # ").then(Row::joined(notes, "; "))
    }

    /// All else that there is to say about a statement.
    pub fn notes(&self, index: usize) -> Vec<Row> {
        let statement = &self.statements[index];
        let notes = [
            statement.is_unreached.then(|| Row::of(Role::Dim, "unreached")),
            self.removal(index).map(|removal| Row::of(Role::Good, removal)),
            self.refusal(index).map(|refusal| Row::of(Role::Remark, refusal)),
            statement.is_dynamic.then(|| Row::of(Role::Unstable, "dynamic")),
        ];
        let remarks = statement.remarks.iter().map(|remark| Row::of(Role::Remark, remark));
        let former = self.former(index).map(|was| Row::of(Role::Changed, was));
        let julias = self.julias(index).map(|julias| Row::of(Role::Julia, julias));
        notes.into_iter().flatten().chain(remarks).chain(former).chain(julias).collect()
    }

    /// Whether the gutter draws attention to the statement.
    pub fn is_marked(&self, index: usize) -> bool {
        let stability = self.statements[index].typing.as_ref().map(|typing| typing.stability);
        self.mark(index).is_some() || stability == Some(Stability::Unstable)
    }

    /// Whether CSE removed the statement, or had to keep it.
    pub fn is_repeat(&self, index: usize) -> bool {
        self.removal(index).or(self.refusal(index)).is_some()
    }

    fn mark(&self, index: usize) -> Option<Mark> {
        (self.removal(index).map(|_| REMOVED))
            .or(self.refusal(index).map(|_| KEPT))
            .or(self.former(index).map(|_| CHANGED))
            .or(self.julias(index).map(|_| DIFFERENT))
    }

    fn removal(&self, index: usize) -> Option<String> {
        let removed = &self.page.diff.as_ref()?.removed;
        let id = self.statements[index].id;
        let removal = &removed[removed.binary_search_by_key(&id, |removal| removal.id).ok()?];
        Some(format!("removed, same as %{}: {}", removal.same_as, removal.reason))
    }

    /// Reasons name statements by their numbers before the pass, so only that listing has them.
    fn refusal(&self, index: usize) -> Option<String> {
        let is_before = self.statements.len() == self.page.statements.len();
        let kept = &self.page.diff.as_ref().filter(|_| is_before)?.kept;
        let id = self.statements[index].id;
        let repeat = &kept[kept.binary_search_by_key(&id, |repeat| repeat.id).ok()?];
        Some(format!("kept, though it repeats %{}: {}", repeat.twin, repeat.reason))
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
