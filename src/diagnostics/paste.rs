//! Findings and "why?" for a pasted listing, by the kinds' detectors for printed code.

use rustc_hash::FxHashMap;

use super::chain::{Chain, ChainLink, LinkCode};
use super::finding::{Cause, Finding, Groups, Occurrence, Scope, SymptomKind};
use super::kinds::{self, dynamic_call, merged_branches, missing_fact, unchecked};
use super::printed::{PrintedCode, PrintedResult, PrintedRow, Return, TrailEnd, Trails};
use super::{allocs, loops};
use crate::ir::{Op, escaped};
use crate::listing::{Expr, Stability};
use crate::read::paste::Form;

/// `None` if nothing is found in lowered code, since without types that proves nothing.
pub fn findings(code: PrintedCode, scope: Scope) -> Option<Vec<Finding>> {
    let (trails, is_on_error_path) = (Trails::new(code), error_paths(code));
    let (mut groups, mut by_end) = (Groups::default(), FxHashMap::default());
    let depths = loops::of_printed(code);
    for row in code.rows().filter(|row| scope.error_paths || !is_on_error_path[row.at]) {
        if let Some((kind, message)) = symptom(row, scope) {
            let end = trails.end(row);
            let group = *by_end.entry(end.row.at).or_insert_with(|| groups.number(&cause(end)));
            // A fragment may lie in a loop that it does not show.
            let loop_depth = Some(depths[row.at]).filter(|&it| it > 0 || !code.listing.is_fragment);
            groups.add(group, Occurrence { loop_depth, ..row.occurrence(kind, message) });
        }
    }
    if scope.allocations {
        kinds::allocation::add_all(allocs::printed::allocations(code), &mut groups);
    }
    let found = groups.finish();
    (!found.is_empty() || code.listing.form != Form::Lowered)
        .then(|| found.into_iter().chain(unchecked::printed_finding(code)).collect())
}

/// For each row, whether its block goes on to a throw.
pub fn error_paths(code: PrintedCode) -> Vec<bool> {
    let mut throws = vec![false; code.printed.rows.len()];
    for row in code.rows().rev() {
        let next = code.printed.rows.get(row.at + 1);
        let goes_on = next.is_some_and(|next| !next.starts_block() && !next.follows_gap);
        throws[row.at] = row.never_returns() || (goes_on && throws[row.at + 1]);
    }
    throws
}

fn symptom(row: PrintedRow, scope: Scope) -> Option<(SymptomKind, String)> {
    kinds::ALL.iter().find_map(|kind| (kind.printed_symptom)(row, scope))
}

fn cause(end: TrailEnd) -> Cause {
    let claimed = kinds::ALL.iter().find_map(|kind| (kind.printed_root)(end));
    claimed.unwrap_or_else(|| missing_fact::of_printed_value(end))
}

/// Explains the row. If nothing is wrong with it, it explains the first grave problem, or else a
/// result of several types, or else the first small union.
pub fn why(code: PrintedCode, asked: usize) -> Option<Chain> {
    let trails = Trails::new(code);
    let gives = |row: &PrintedRow, wanted| {
        (row.at == asked || code.printed.rows[row.at].is_numbered)
            && row.stability() == Some(wanted)
    };
    let is_grave = |row: &PrintedRow| {
        gives(row, Stability::Unstable) || symptom(*row, Scope::default()).is_some()
    };
    let is_union = |row: &PrintedRow| gives(row, Stability::SmallUnion);
    let (here, explain) = (code.rows().nth(asked), |row| chain(&trails, row));
    let result = || Some(result_chain(&trails, PrintedResult::of(code)?));
    here.filter(|row| is_grave(row) || is_union(row) || trails.inputs[row.at].is_some())
        .map(explain)
        .or_else(|| matches!(here?.statement().op, Op::Return(_)).then(result)?)
        .or_else(|| code.rows().find(is_grave).map(explain))
        .or_else(result)
        .or_else(|| code.rows().find(is_union).map(explain))
}

fn chain<'a>(trails: &Trails<'a>, row: PrintedRow<'a>) -> Chain {
    let question = match dynamic_call::is_printed_at(row) {
        true => format!("%{} is a dynamic call", row.number()),
        false => format!("%{} is {}", row.number(), row.type_text()),
    };
    Chain::new(row.at, question, trails.steps(row), link, cause(trails.end(row)))
}

fn result_chain<'a>(trails: &Trails<'a>, result: PrintedResult<'a>) -> Chain {
    // One return may account for the whole type, and then its value is what needs explaining.
    let is_whole =
        |it: &&Return| it.ty.as_ref().is_some_and(|ty| ty.eq_ignore_ascii_case(&result.ty));
    if let Some(whole) = result.returns.iter().find(is_whole) {
        return chain(trails, whole.row);
    }
    let cause = merged_branches::of_printed_result(&result)
        .unwrap_or_else(|| missing_fact::of_printed_result(&result));
    let (row, mut steps) = (result.row(), result.returns);
    if steps.is_empty() {
        steps.push(Return { row, ty: None, is_concrete: false });
    }
    let link = |it: Return| ChainLink {
        ty: it.type_text(),
        stability: it.is_concrete.then_some(Stability::Concrete),
        ..link(it.row)
    };
    Chain::new(row.at, format!("the result is {}", result.ty), steps, link, cause)
}

fn link(row: PrintedRow) -> ChainLink {
    let PrintedCode { world, printed, listing, .. } = row.code;
    ChainLink {
        code: LinkCode::Statement(None, Expr::of_printed(&world.types, printed, listing, row.at)),
        ty: row.type_text(),
        stability: row.stability(),
        function: escaped(row.code.printed.function().unwrap_or(row.code.name)),
        place: row.place(),
        position: row.position(),
    }
}
