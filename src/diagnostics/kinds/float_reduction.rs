//! A sum or a product of floats that keeps a loop from being vectorized, for `check --loops`.
//! Julia may not reorder it, since that changes the rounding, and `@simd` allows it to.

use super::prelude::*;
use crate::diagnostics::iteration::{Nest, ordered_reductions, written_place};
use crate::ir::{Op, Operand};

const NAME: &str = "float-reduction";
const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Slow, name: NAME };

pub fn find(nest: &Nest, index: usize) -> Vec<(Cause, Occurrence)> {
    let (one, all) = (&nest.loops[index], ordered_reductions(nest, index).unwrap_or_default());
    // In `for i in …, j in …` each turn starts with its own copy of `i`.
    let shares_for = one.points(one.turn.start..one.body.start).any(|point| {
        let named = |slot| one.context.variable_name(slot);
        let copy = point.statement().assigns.and_then(named);
        matches!((&point.statement().op, point.written(0)), (Op::Read(_), Some(Operand::Slot(from)))
            if copy.is_some() && copy == named(from))
    });
    let name = one.variable().unwrap_or("_");
    let change = match shares_for {
        true => format!("Give `{name}` a `for` of its own, and write `@simd` before it."),
        false => format!("Write `@simd` directly before `for {name}`."),
    };
    let finding = |name: &str, operations: &str, point: Point| {
        let message = format!("Julia must keep the {operations} of `{name}` in order");
        let advice = format!(
            "{change} The order of the {operations} changes, so the result may be rounded \
             differently."
        );
        let cause = Cause::new(NAME, name, one.place()).saying(message, advice);
        let symptom = format!("each turn waits for `{name}`, so the loop cannot be vectorized");
        (cause, Occurrence { place: written_place(point), ..point.occurrence(SYMPTOM, symptom) })
    };
    all.iter().map(|it| finding(it.name, it.operations(), it.point)).collect()
}
