//! The frames of a call graph as rows.

use super::allocating::frame_allocations;
use super::gutter::warning;
use super::typing::{folded_among, typed};
use super::{Role, Row, Toggles, cost, place};
use crate::explore::{Node, Reach};
use crate::listing::Stability;

/// A call of more cells than this has its types folded.
const LONG_CALL: usize = 56;

/// What the signs before a frame mean.
pub const FRAME_MARKS: &str = "! unstable  · trouble below  $ too costly to inline  ■ allocations";

/// Stands before a callee that no plain call leads to.
pub fn reach(reach: Reach) -> Row {
    let words = match reach {
        Reach::Call => "",
        Reach::Dispatch => "by dispatch: ",
        Reach::Task => "task: ",
        Reach::Compiled => "compiled as: ",
    };
    Row::of(Role::Remark, words)
}

/// Equally wide for every frame.
pub fn frame_marks(node: &Node) -> Row {
    let trouble = match node.has_trouble_below {
        _ if node.is_troubled => warning(Some(Stability::Unstable), Toggles::default()),
        true => Row::of(Role::Union, "·"),
        false => Row::of(Role::Plain, " "),
    };
    trouble.and(Role::Union, if node.verdict.is_inlineable() { "  " } else { "$ " })
}

/// `line` is the one to name in the frame's file. `beside` are the frames in the rows around it.
pub fn frame<'a>(
    node: &Node,
    line: u32,
    role: Role,
    beside: impl Iterator<Item = &'a Node>,
) -> Row {
    let label = folded_among(&node.label, LONG_CALL, beside.map(|it| &*it.label));
    let stability = if node.is_unstable { Stability::Unstable } else { Stability::Concrete };
    let mut row = Row::of(role, label).and(Role::Dim, "::").then(typed(
        &node.returns,
        stability,
        Toggles::default(),
    ));
    if node.dynamic_calls > 0 {
        let role = if node.has_finding { Role::Unstable } else { Role::Dim };
        row.push(role, format!("  {} dynamic", node.dynamic_calls));
    }
    row = row.then(frame_allocations(node.allocations.get().copied().unwrap_or(0)));
    if !node.verdict.is_inlineable() {
        row.push(Role::Union, format!("  inlining cost {}", cost(node.verdict.cost)));
    }
    row.and(Role::Dim, format!("  {}", place(&node.file, line)))
}
