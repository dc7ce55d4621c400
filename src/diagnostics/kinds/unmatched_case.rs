//! One case of a union split finds no method, here or further in, while the others succeed.

use rustc_hash::FxHashSet;

use super::abstract_field::AbstractField;
use super::no_method;
use super::no_method::NoMethod;
use super::prelude::*;
use super::unnarrowed_field::earlier_test;
use crate::diagnostics::advice::is_absent;
use crate::diagnostics::guards;
use crate::infer::{Call, Inferred};
use crate::types::{Ty, TypeName, Types};
use crate::world::names;

pub const KIND: Kind = Kind { symptom, ..Kind::NONE };

/// The signature of that case.
struct UnmatchedCase(Ty);

fn symptom<'a>(
    tracer: &Tracer<'a>,
    point: Point<'a>,
    inferred: Inferred<'a>,
) -> Option<Box<dyn Symptom>> {
    let (types, limits) = (point.types(), &point.analysis().world.release.rules.limits);
    let tys = inferred.operands.iter().map(|operand| operand.ty());
    if !matches!(inferred.call, Some(Call::Methods(_)))
        || inferred.result.is_bottom()
        || !types.can_split(tys.clone(), limits.union_split)
    {
        return None;
    }
    let mut working = inferred.callees();
    working.retain(|&mut callee| {
        let inside = point.context.enter(point.at, callee);
        let failing = inside.filter(|_| callee.target.result.is_bottom());
        let failure = failing.and_then(|it| tracer.failure_in(it, &mut FxHashSet::default()));
        failure.is_none_or(|trace| trace.root_as::<NoMethod>().is_none())
    });
    let is_matched =
        |case| working.iter().any(|it| types.overlaps(case, it.target.matched.signature));
    let mut cases = types.splits(&Vec::from_iter(tys)).into_iter().map(|case| types.tuple(&case));
    Some(Box::new(UnmatchedCase(cases.find(|&case| !is_matched(case))?)))
}

impl UnmatchedCase {
    /// Also one that has been wrapped since, as by `enumerate`.
    fn has_absent_argument(&self, types: &Types) -> bool {
        let arguments = types.tuple_parts(self.0).map_or(&[][..], |parts| parts.leading);
        let wrapped = arguments.iter().filter_map(|&ty| match types.as_data(ty)? {
            (name, &[only]) if name != TypeName::TYPE => Some(only),
            _ => None,
        });
        arguments.iter().copied().chain(wrapped).any(|ty| is_absent(types, ty))
    }
}

impl Symptom for UnmatchedCase {
    fn kind(&self) -> SymptomKind {
        no_method::SYMPTOM
    }

    fn message(&self, point: Point) -> String {
        format!("{}, one case of a union, finds no method", names::call(point.types(), self.0))
    }

    fn is_reported(&self, point: Point, _: Scope) -> bool {
        point.is_own()
    }

    fn is_reported_for<'a>(&self, point: Point<'a>, trace: &Trace<'a>, scope: Scope) -> bool {
        let is_unnarrowed = |&AbstractField(field)| earlier_test(trace.point, field).is_some();
        scope.small_unions
            || trace.root_as().is_some_and(is_unnarrowed)
            || (!self.has_absent_argument(point.types())
                && !guards::has_only_packages_unions(point)
                && trace.is_curable(point))
    }

    /// The case that fails is judged here, where the union is known.
    fn covers_failing_callees(&self) -> bool {
        true
    }
}
