//! The signs and the columns that stand before a statement or a line of source.

use super::{Role, Row, Toggle, Toggles, cost, cost_role};
use crate::infer::Effects;
use crate::listing::Stability;

/// A sign in the gutter, so that nothing is told by colour alone.
pub struct Mark {
    pub role: Role,
    pub sign: &'static str,
    pub meaning: &'static str,
}

const fn mark(role: Role, sign: &'static str, meaning: &'static str) -> Mark {
    Mark { role, sign, meaning }
}

pub(super) const CALL: Mark = mark(Role::Key, "›", "a call that can be descended into");
pub(super) const UNSTABLE: Mark =
    mark(Role::Unstable, "!", "unstable: its type is known only at run time");
pub(super) const SMALL_UNION: Mark =
    mark(Role::Union, "~", "one of up to four types, which is usually harmless");
pub(super) const ALLOCATES: Mark = mark(Role::Union, "■", "allocates on the heap");
pub(super) const ALLOCATES_BELOW: Mark =
    mark(Role::Union, "□", "a call below which something allocates");
pub(super) const DEFINITION: Mark =
    mark(Role::Key, "•", "defines what the cursor's statement reads");
pub(super) const USE: Mark = mark(Role::Key, "◦", "uses the value under the cursor");
pub(super) const CHANGED: Mark =
    mark(Role::Changed, "*", "changed by the last layer switched, or by a reload");
pub(super) const DIFFERENT: Mark = mark(Role::Julia, "≠", "Julia's own inference has another type");
pub(super) const REMOVED: Mark =
    mark(Role::Good, "-", "only before the pass: removed, moved or rewritten");
pub(super) const ADDED: Mark = mark(Role::Changed, "+", "only after the pass");
pub(super) const KEPT: Mark =
    mark(Role::Remark, "=", "a repeat or a loop invariant that has to stay");
pub(super) const BRANCH: Mark = mark(Role::Dim, "╰▸", "where a branch leads");
pub(super) const LOOP: Mark = mark(Role::Value, "┎▸", "the top of a loop");
pub const MARKS: [Mark; 14] = [
    CALL,
    UNSTABLE,
    SMALL_UNION,
    ALLOCATES,
    ALLOCATES_BELOW,
    DEFINITION,
    USE,
    BRANCH,
    LOOP,
    CHANGED,
    DIFFERENT,
    REMOVED,
    ADDED,
    KEPT,
];

pub(super) fn cell(mark: Option<Mark>) -> Row {
    mark.map_or(Row::of(Role::Plain, " "), |mark| Row::of(mark.role, mark.sign))
}

/// The sign of a type that does harm, or a space.
pub fn warning(stability: Option<Stability>, toggles: Toggles) -> Row {
    cell(match stability.filter(|_| toggles.has(Toggle::Warnings)) {
        Some(Stability::Unstable) => Some(UNSTABLE),
        Some(Stability::SmallUnion) => Some(SMALL_UNION),
        _ => None,
    })
}

/// The columns of cost and effects, as far as they are on.
pub(super) fn columns(price: Option<i64>, effects: Option<Effects>, toggles: Toggles) -> Row {
    let mut row = Row::default();
    if toggles.has(Toggle::Costs) {
        let role = price.map_or(Role::Dim, cost_role);
        row.push(role, format!("{:>5} ", price.map(cost).unwrap_or_default()));
    }
    if toggles.has(Toggle::Effects) {
        let effects = effects.map(|effects| effects.to_string());
        row.push(Role::Dim, format!("{:28} ", effects.unwrap_or_default()));
    }
    row
}
