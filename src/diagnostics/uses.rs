//! Where a frame uses a value, seen through copies and the variables that it is given to.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::contexts::Context;
use super::point::Point;
use crate::infer::FrameId;
use crate::ir::{Op, Operand, Slot};
use crate::types::Memo;

/// A value with more uses than this is not followed, which keeps a long frame linear.
const MOST_USES: usize = 256;

/// A statement, and which of its operands.
pub type Use<'a> = (Point<'a>, usize);

/// The statements of a frame that are reached, by what they read and by what they assign.
#[derive(Default)]
struct Index {
    reads: FxHashMap<Operand, Vec<(usize, usize)>>,
    assignments: FxHashMap<Slot, Vec<usize>>,
}

fn index(context: Context) -> Rc<Index> {
    context.calls.cache::<Memo<FrameId, Rc<Index>>>().get(context.frame_id(), || {
        let mut index = Index::default();
        for (point, _) in context.reached() {
            for (nth, &operand) in point.statement().op.operands().iter().enumerate() {
                index.reads.entry(operand).or_default().push((point.at, nth));
            }
            if let Some(slot) = point.statement().assigns {
                index.assignments.entry(slot).or_default().push(point.at);
            }
        }
        Rc::new(index)
    })
}

/// The uses of a statement's value. `None` if there are too many.
pub fn of_value(made: Point<'_>) -> Option<Vec<Use<'_>>> {
    follow(made.context, names(made).collect())
}

/// The uses of a variable, in any part of the frame.
pub fn of_variable(context: Context<'_>, slot: Slot) -> Option<Vec<Use<'_>>> {
    follow(context, vec![Operand::Slot(slot)])
}

/// The statements that assign a variable. `None` if there are too many.
pub fn assignments(context: Context<'_>, slot: Slot) -> Option<Vec<Point<'_>>> {
    let index = index(context);
    let all = index.assignments.get(&slot).map_or(&[][..], Vec::as_slice);
    (all.len() <= MOST_USES).then(|| all.iter().map(|&at| context.at(at)).collect())
}

/// The variable that a statement's value is given to, at once or by the next statement.
pub fn variable(made: Point) -> Option<Slot> {
    let next = made.context.frame().code.body.statements.get(made.at + 1);
    let copy = next.filter(|it| it.op == Op::Read(Operand::Ssa(made.at as u32)));
    made.statement().assigns.or_else(|| copy?.assigns)
}

fn names(point: Point) -> impl Iterator<Item = Operand> {
    [Operand::Ssa(point.at as u32)].into_iter().chain(point.statement().assigns.map(Operand::Slot))
}

fn follow(context: Context<'_>, mut aliases: Vec<Operand>) -> Option<Vec<Use<'_>>> {
    let (index, mut found, mut done) = (index(context), Vec::new(), 0);
    while let Some(alias) = aliases.get(done) {
        for &(at, nth) in index.reads.get(alias).into_iter().flatten() {
            let user = context.at(at);
            match user.statement().op {
                Op::Read(_) => names(user)
                    .for_each(|it| aliases.extend((!aliases.contains(&it)).then_some(it))),
                _ => found.push((user, nth)),
            }
            if found.len() + aliases.len() > MOST_USES {
                return None;
            }
        }
        done += 1;
    }
    Some(found)
}
