//! Whether a variable that a loop carries only gathers values, so that their order is free.
//!
//! The variable's value is followed forwards through a turn. It is a reduction if that value goes
//! only through operations of one associative kind, and nothing else is assigned to the variable.

use rustc_hash::FxHashSet;

use super::shape::Loop;
use crate::diagnostics::point::Point;
use crate::diagnostics::runs;
use crate::ir::{Op, Operand, Slot};
use crate::types::Ty;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Product,
    Greatest,
    Least,
}

pub struct Reduction<'a> {
    pub name: &'a str,
    pub fold: Fold,
    /// The variable's type at the head of the loop.
    pub ty: Ty,
    /// The first statement that adds to it.
    pub point: Point<'a>,
    /// Whether `@fastmath` has freed the order already.
    pub is_fast: bool,
}

impl<'a> Reduction<'a> {
    pub fn of(one: &Loop<'a>, slot: Slot) -> Option<Self> {
        let (frame, name) = (one.context.frame(), one.context.variable_name(slot)?);
        let ty = frame.on_entry(frame.code.cfg.block_of(one.turn.start), slot)?.ty();
        let mut carriers: FxHashSet<_> = [Operand::Slot(slot)].into_iter().collect();
        let (mut found, mut overwritten) = (None::<Self>, Vec::new());
        for point in one.points(one.turn.clone()) {
            let (op, assigned) =
                (&point.statement().op, point.statement().assigns.map(Operand::Slot));
            let mut carrying =
                (0..op.operands().len()).filter(|&it| carriers.contains(&op.operands()[it]));
            let Some(index) = carrying.next() else {
                overwritten.extend(assigned);
                continue;
            };
            // A variable with a declared type is tested on each assignment, and the test is folded.
            if assigned.is_none() && point.inferred().is_some_and(|it| runs::is_folded(point, it)) {
                continue;
            }
            if !matches!(op, Op::Read(_)) {
                let function = point.library_function().filter(|_| carrying.next().is_none())?;
                let fold = fold(&function, index, op.operands().len() - 1)?;
                let is_fast = function.ends_with("_fast");
                let first = found.get_or_insert(Self { name, fold, ty, point, is_fast });
                (first.fold == fold).then_some(())?;
                first.is_fast &= is_fast;
            }
            carriers.extend([Operand::Ssa(point.at as u32)].into_iter().chain(assigned));
        }
        found.filter(|_| !overwritten.iter().any(|it| carriers.contains(it)))
    }

    pub fn is_float(&self) -> bool {
        matches!(self.ty, Ty::FLOAT32 | Ty::FLOAT64)
    }

    /// Whether any order gives the very same result.
    pub fn is_exact(&self) -> bool {
        let is_integer = matches!(self.ty, Ty::INT | Ty::INT32 | Ty::UINT64 | Ty::UINT32);
        is_integer || (self.is_float() && matches!(self.fold, Fold::Greatest | Fold::Least))
    }

    /// `additions` or `multiplications`.
    pub fn operations(&self) -> &'static str {
        if self.fold == Fold::Product { "multiplications" } else { "additions" }
    }
}

/// What a function does to the running value, which is its argument at `position`, from one.
fn fold(function: &str, position: usize, arguments: usize) -> Option<Fold> {
    match (function.trim_end_matches("_fast"), position, arguments) {
        ("+" | "add", ..) | ("-" | "sub", 1, 2) | ("muladd", 3, 3) => Some(Fold::Sum),
        ("*" | "mul", ..) => Some(Fold::Product),
        ("max", ..) => Some(Fold::Greatest),
        ("min", ..) => Some(Fold::Least),
        _ => None,
    }
}
