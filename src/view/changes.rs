//! What is different about a page since a layer was switched or the program was edited.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use crate::explore::Page;
use crate::listing::Statement;

/// After this long, what is left of two huge listings counts as all changed.
const PATIENCE: Duration = Duration::from_secs(2);

/// The statements that changed, by index.
#[derive(Default, Debug)]
pub struct Changes(BTreeMap<usize, Change>);

#[derive(Debug)]
struct Change {
    /// What it was before.
    note: String,
    /// The same for a line of source, if its type has started or stopped doing harm.
    turn: Option<String>,
    /// Whether it was worth no row before, and is worth none now.
    is_routine: bool,
}

impl Changes {
    /// For one frame under other layers.
    pub fn between(old: &Page, new: &Page) -> Self {
        let before: FxHashMap<_, _> = identities(old).zip(&old.statements).collect();
        Self::of(identities(new).map(|identity| before.get(&identity).copied()), new)
    }

    /// For one frame after an edit. Also gives the place of each old statement in the new listing.
    pub fn after_edit(old: &Page, new: &Page) -> (Self, Vec<usize>) {
        let mut earlier = vec![None; new.statements.len()];
        let mut places = vec![0; old.statements.len()];
        let mut shapes = FxHashMap::default();
        let [before, after] = [old, new].map(|page| {
            let number = |statement: &Statement| {
                let unused = shapes.len();
                *shapes.entry(statement.expr.shape()).or_insert(unused)
            };
            page.statements.iter().map(number).collect::<Vec<_>>()
        });
        let deadline = Instant::now() + PATIENCE;
        for edit in capture_diff_slices_deadline(Algorithm::Myers, &before, &after, Some(deadline))
        {
            let now = edit.new_range();
            for (nth, was) in edit.old_range().enumerate() {
                let place = now.start + nth.min(now.len().saturating_sub(1));
                places[was] = place.min(after.len().saturating_sub(1));
                if let DiffOp::Equal { .. } = edit {
                    earlier[place] = Some(&old.statements[was]);
                }
            }
        }
        (Self::of(earlier.into_iter(), new), places)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// `earlier` has what each statement of the page was, if anything.
    fn of<'a>(earlier: impl Iterator<Item = Option<&'a Statement>>, page: &Page) -> Self {
        let changed =
            earlier.zip(&page.statements).enumerate().filter_map(|(index, (old, now))| {
                let was = match old {
                    None => "new".to_owned(),
                    Some(old) if old.is_unreached && !now.is_unreached => {
                        "was unreached".to_owned()
                    }
                    Some(old) if old.typing != now.typing && old.typing.is_some() => {
                        format!("was {}", old.typing.as_ref()?.shown)
                    }
                    Some(old) if old.is_unreached != now.is_unreached => "was reached".to_owned(),
                    Some(old) if old.remarks == now.remarks => return None,
                    Some(old) if old.remarks.is_empty() => "had no remark".to_owned(),
                    Some(old) => {
                        let remarks: Vec<_> = old.remarks.iter().map(ToString::to_string).collect();
                        format!("no longer: {}", remarks.join("; "))
                    }
                };
                let harm = |it: &Statement| {
                    let typing = it.typing.as_ref().filter(|it| it.stability.is_warned_of());
                    typing.map(|it| it.shown.clone())
                };
                let turn = match (old.map(harm), harm(now)) {
                    (Some(Some(ty)), None) => Some(format!("was {ty}")),
                    (Some(None), Some(_)) if old?.is_unreached => Some(was.clone()),
                    (Some(None), Some(_)) => Some("was stable".to_owned()),
                    _ => None,
                };
                let is_routine = now.is_routine && old.is_none_or(|old| old.is_routine);
                Some((index, Change { note: was, is_routine: is_routine && turn.is_none(), turn }))
            });
        Self(changed.collect())
    }

    pub(super) fn get(&self, index: usize) -> Option<&String> {
        self.0.get(&index).map(|change| &change.note)
    }

    pub(super) fn turn(&self, index: usize) -> Option<&String> {
        self.0.get(&index)?.turn.as_ref()
    }

    /// Whether a statement has changed in a way that unfolds it.
    pub(super) fn stands_out(&self, index: usize) -> bool {
        self.0.get(&index).is_some_and(|change| !change.is_routine)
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
