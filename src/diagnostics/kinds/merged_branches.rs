//! Branches give a variable or a result different types.

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::diagnostics::printed::PrintedResult;
use crate::diagnostics::reaching::MOST_DEFINITIONS;
use crate::diagnostics::{barrier, stored};
use crate::ir::{Node, Op, Operand, Slot};
use crate::types::Ty;

pub const KIND: Kind = Kind { root, printed_root, ..Kind::NONE };
const NAME: &str = "merged-branches";
const PRINTED_ADVICE: &str = "Give every branch the same type, as with `0.0` in place of `0` beside a \
                              Float64, or test the value with `isa` before you use it.";

struct MergedBranches {
    variable: Option<Slot>,
    branches: Vec<(u32, Ty)>,
}

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::Merge { point, variable, inputs, is_circular } = candidate else { return None };
    let mut tys = FxHashSet::default();
    let all = inputs.iter().map(|&(definition, elem)| (definition.line(), elem.ty()));
    // Of too many branches, one of each type is kept.
    let kept = all.filter(|branch| tys.insert(branch.1) || inputs.len() <= MOST_DEFINITIONS);
    let branches: Vec<_> = kept.take(MOST_DEFINITIONS).collect();
    let trace = Trace::new(MergedBranches { variable, branches }, point, point.is_own());
    Some(match (is_circular, point.is_own()) {
        (true, _) => trace.ranked(Rank::Circular),
        (false, true) => trace.ranked(Rank::OwnMerge),
        (false, false) => trace,
    })
}

impl Root for MergedBranches {
    fn describe(&self, point: Point) -> Rc<Cause> {
        describe(point, self.variable, &self.branches).into()
    }

    /// One call that sorts out all the options, and gives a known type, is a function barrier.
    fn is_meant(&self, call: Point, _: Point) -> bool {
        barrier::is_made_once(call) && call.is_stable(call.result())
    }
}

/// A branch is a line and a type.
fn describe(point: Point, slot: Option<Slot>, branches: &[(u32, Ty)]) -> Cause {
    let (context, own) = (point.context, point.nearest_own());
    let shown: Vec<_> = branches.iter().map(|it| point.types().show(it.1)).collect();
    let tys = alternatives(shown.iter().map(String::as_str));
    let absent = ["Nothing", "Missing"].into_iter().find(|&it| shown.iter().any(|ty| ty == it));
    let test = absent
        .map(|ty| format!("Test the value with `=== {}` before you use it.", ty.to_lowercase()));
    if !is_editable(point) {
        let name = own.function_name();
        let message = format!("branches inside {name} give {tys}");
        let advice = test
            .or_else(|| default_advice(own, branches))
            .unwrap_or("Test the result with `isa` before you use it.".to_owned());
        return Cause::new(NAME, &name, own.place()).saying(message, advice);
    }
    let variable = slot.and_then(|slot| context.variable_name(slot));
    let name = variable.map_or_else(|| context.name(), str::to_owned);
    let message = match (variable, slot) {
        (Some(_), _) => format!("{name} is assigned {tys}"),
        (None, None) => format!("{name} gives {tys}, by the branch taken"),
        (None, Some(_)) => format!("the branches of an expression in {name} give {tys}"),
    };
    let places = branches.iter().map(|branch| context.place(branch.0));
    Cause::new(NAME, &name, context.place(branches[0].0))
        .saying(message, test.unwrap_or_else(|| advice(point, variable, branches)))
        .with_related(shown.into_iter().zip(places))
}

/// For `get(d, key, 0)` where the values are floats.
fn default_advice(call: Point, branches: &[(u32, Ty)]) -> Option<String> {
    let (types, &[_, _, _, default]) = (call.types(), call.operands()) else { return None };
    let tys = types.union(branches.iter().map(|branch| branch.1));
    let widest = stored::widest_number(call.context.calls, types.members(&tys))?;
    (call.library_function()? == "get" && default.ty() != widest).then_some(())?;
    let ty = written_type(call.context, widest)?;
    Some(format!("Give `get` a default of the values' type: write `{ty}(…)` round it."))
}

fn advice(point: Point, variable: Option<&str>, branches: &[(u32, Ty)]) -> String {
    let tys = point.types().union(branches.iter().map(|branch| branch.1));
    let widest = stored::widest_number(point.context.calls, point.types().members(&tys));
    let Some(ty) = widest.and_then(|ty| written_type(point.context, ty)) else {
        return "Give every branch the same type, or test the value with `isa` before you use it."
            .to_owned();
    };
    // Line 0 is that of an argument.
    let is_passed = branches.iter().any(|branch| branch.0 == 0 && Some(branch.1) != widest);
    match variable.filter(|_| is_passed) {
        Some(name) => {
            format!("Start the function with `{name} = {ty}({name})`, and keep it a {ty}.")
        }
        None => format!("Make every branch give {ty}: write `{ty}(…)` round each other value."),
    }
}

/// `Int64 or Float64`, each once.
fn alternatives<'t>(tys: impl Iterator<Item = &'t str>) -> String {
    let mut seen = FxHashSet::default();
    tys.filter(|&ty| seen.insert(ty)).collect::<Vec<_>>().join(" or ")
}

fn printed_root(end @ TrailEnd { row, .. }: TrailEnd) -> Option<Cause> {
    let is_merge = match &row.statement().op {
        Op::Optimized(node, _) => matches!(**node, Node::Phi(_) | Node::PhiC),
        op => matches!(op, Op::Read(Operand::Literal(_))),
    };
    is_merge.then(|| {
        let name = row.value_name();
        end.cause(NAME, &name).saying(
            format!("branches give {name} different types, so it is {}", row.type_text()),
            PRINTED_ADVICE,
        )
    })
}

/// `None` unless the listing has several returns, which may differ in type.
pub fn of_printed_result(result: &PrintedResult) -> Option<Cause> {
    let (count, are_typed) =
        (result.returns.len(), result.returns.iter().all(|it| it.ty.is_some()));
    let given = if are_typed { result.types.join(" or ") } else { result.ty.clone() };
    (count > 1 && (!are_typed || result.types.len() > 1)).then(|| {
        result.cause(NAME).saying(
            format!("its {count} returns give {given}, by the branch taken"),
            PRINTED_ADVICE,
        )
    })
}
