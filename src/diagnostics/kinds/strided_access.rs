//! An innermost loop that runs across an array's columns, for `check --loops`. Julia stores a
//! column's elements side by side, so each turn of such a loop fetches from another part of memory.

use super::prelude::*;
use crate::diagnostics::iteration::{
    Birth, Caveats, Nest, Obstacle, Row, Strided, birth, interchange, strided, written_place,
};

const NAME: &str = "strided-access";
const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Slow, name: NAME };

/// The arrays that the advice for these loops is to store with their dimensions in the other order.
pub fn transposed(nest: &Nest) -> Vec<Birth> {
    let all = (0..nest.loops.len()).flat_map(|index| strided(nest, index));
    let rows = all.filter(|it| matches!(it.row, Row::Caller(_)));
    rows.filter_map(|it| birth(it.access.point, 1)).collect()
}

/// A loop across an array that is to be `transposed` will be right as it is, and is left out.
pub fn find(nest: &Nest, index: usize, transposed: &[Birth]) -> Vec<(Cause, Occurrence)> {
    let is_cured = |it: &Strided| {
        matches!(&it.row, Row::Loop { band, .. } if band.len() == 2)
            && it.access.indices.len() == 2
            && birth(it.access.point, 1).is_some_and(|it| transposed.contains(&it))
    };
    let finding = |Strided { access, row }: Strided| {
        let (name, inner) = (access.name(), nest.loops[index].place());
        let message = format!(
            "`{name}` is stored column by column, but {} is innermost and does not move its first index",
            called(nest, index)
        );
        let (advice, outer) = match row {
            Row::Loop { band, best } => (advice(nest, &band, &best), nest.loops[band[0]].place()),
            Row::Caller(call) => (for_caller(&name), written_place(call)),
        };
        let related = [
            ("moves the first index".to_owned(), outer.clone()),
            ("innermost".to_owned(), inner.clone()),
        ];
        let cause = Cause::new(NAME, &name, inner.clone())
            .saying(message, advice)
            .with_related(related.into_iter().filter(|_| outer != inner));
        let symptom = format!("each turn jumps to another column of `{name}`");
        (
            cause,
            Occurrence {
                place: written_place(access.point),
                ..access.point.occurrence(SYMPTOM, symptom)
            },
        )
    };
    strided(nest, index).into_iter().filter(|it| !is_cured(it)).map(finding).collect()
}

fn called(nest: &Nest, index: usize) -> String {
    match nest.name(index) {
        Some(name) => format!("the loop over `{name}`"),
        None => format!("the loop at line {}", nest.loops[index].lines().start()),
    }
}

fn for_caller(name: &str) -> String {
    format!(
        "The function works on one row, and is called for each. Store `{name}` with its dimensions \
         in the other order, and swap its indices wherever it is used. That changes which order \
         is right for its other loops, so check again before you swap any."
    )
}

fn advice(nest: &Nest, band: &[usize], best: &[usize]) -> String {
    let outer = called(nest, band[0]);
    let obstacle = match interchange(nest, band) {
        Ok(caveats) => return format!("{} {}", new_order(nest, best), outcome(&caveats)),
        Err(obstacle) => obstacle,
    };
    let reason = match obstacle {
        Obstacle::Threads => "`@threads` must move to the new outer loop, which is right only if the turns of that loop are independent".to_owned(),
        Obstacle::Form(one) => format!(
            "{} is no plain `for` over a range, so check that its turns can run in any order",
            called(nest, one)
        ),
        Obstacle::Range(inner, outer) => format!(
            "the range of {} depends on {}, so both ranges must be rewritten to cover the same pairs",
            called(nest, inner),
            called(nest, outer)
        ),
        Obstacle::Statements(one) => format!(
            "{} has statements of its own. Give those a separate loop, and keep any running value \
             in an array, with an element for each of its turns",
            called(nest, one)
        ),
        Obstacle::EarlyExit => {
            "the loop can end early, and would then stop at another element".to_owned()
        }
        Obstacle::Variable(name) => {
            format!("`{name}` passes from one turn to the next, and may end with another value")
        }
        Obstacle::Effects(name) => format!("the calls of `{name}` would happen in another order"),
        Obstacle::Element(name) => {
            format!(
                "one turn may use an element of `{name}` that another writes, so the result may change"
            )
        }
    };
    format!(
        "Memory would be read in order with {outer} innermost. A plain swap is not enough: {reason}."
    )
}

fn new_order(nest: &Nest, best: &[usize]) -> String {
    let names = best.iter().map(|&it| format!("`{}`", nest.name(it).unwrap_or_default()));
    match &names.collect::<Vec<_>>()[..] {
        [outer, inner] => {
            format!("Swap the loops, so that {outer} is outside and {inner} is inside.")
        }
        names => format!("Put the loops in the order {}, the outermost first.", names.join(", ")),
    }
}

fn outcome(Caveats { rounded, apart }: &Caveats) -> String {
    let result = match rounded.first() {
        None => "The result stays the same".to_owned(),
        Some(first) => format!(
            "The order of the {} of `{}` changes, so it may be rounded differently. The rest stays \
             the same",
            first.operations(),
            rounded.iter().map(|it| it.name).collect::<Vec<_>>().join("` and `")
        ),
    };
    let conditions = apart.chunk_by(|one, other| one.0 == other.0).map(|pairs| {
        let others: Vec<_> = pairs.iter().map(|it| &*it.1).collect();
        format!("`{}` shares no memory with `{}`", pairs[0].0, others.join("` or `"))
    });
    match conditions.collect::<Vec<_>>().join(" and ") {
        none if none.is_empty() => format!("{result}."),
        conditions => format!("{result}, provided that {conditions}."),
    }
}
