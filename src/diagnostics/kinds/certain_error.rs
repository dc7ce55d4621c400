//! A statement must throw whenever it is reached, and its author did not write it as a throw.

use super::prelude::*;
use crate::diagnostics::advice::is_absent;
use crate::diagnostics::failure::{self, Keyword, Mistake, split_keywords, words};
use crate::diagnostics::guards;
use crate::infer::Inferred;
use crate::types::{Module, Sym, Ty, TypeName, Types};

pub const KIND: Kind = Kind { symptom, ..Kind::NONE };
/// For a call that fails in one case of a union, while the others succeed.
pub const IN_ONE_CASE: Kind = Kind { symptom: case_symptom, ..Kind::NONE };
const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Error, name: "certain-error" };

#[derive(Clone)]
struct CertainError {
    mistake: Mistake,
    /// The signature of the case that fails, if not all do.
    case: Option<Ty>,
}

fn symptom(_: &Tracer, point: Point, _: Inferred) -> Option<Box<dyn Symptom>> {
    let assert = || failure::is_failed_assert(point).then_some(Mistake::Assert);
    let mistake = failure::mistake(point).or_else(|| assert().filter(|_| point.is_own()))?;
    Some(Box::new(CertainError { mistake, case: None }))
}

/// Any test before the call may tell the cases apart, in a way that inference cannot follow.
fn case_symptom(_: &Tracer, point: Point, inferred: Inferred) -> Option<Box<dyn Symptom>> {
    if !point.is_own() || inferred.result.is_bottom() || !is_split(point) {
        return None;
    }
    let cases = inferred.callees().into_iter().filter_map(|callee| {
        let mistake = failure::mistake_in(point, callee)?;
        let case = Some(callee.target.matched.signature);
        (!matches!(mistake, Mistake::Arguments(_))).then_some(CertainError { mistake, case })
    });
    let error = cases.min_by_key(|error| error.is_for_absent_value(point))?;
    (!guards::follows_test(point)).then(|| Box::new(error) as _)
}

fn is_split(call: Point) -> bool {
    let tys = call.operands().iter().map(|operand| operand.ty());
    call.types().can_split(tys, call.analysis().world.release.rules.limits.union_split)
}

impl CertainError {
    /// Whether it fails on a `nothing` or a `missing` that is one case of a union, here or at a call
    /// further out.
    fn is_for_absent_value(&self, point: Point) -> bool {
        let types = point.types();
        let has_absent = |signature: Ty| {
            let arguments = types.tuple_parts(signature).map_or(&[][..], |parts| parts.leading);
            arguments.iter().any(|&ty| is_absent(types, ty))
        };
        let is_absent_case = |inner: Point| {
            inner
                .context
                .caller()
                .is_some_and(|(call, _)| is_split(call) && !call.result().is_bottom())
                && has_absent(inner.context.frame().instance.signature)
        };
        self.case.is_some_and(has_absent)
            || (point.operands().iter().any(|operand| is_absent(types, operand.ty()))
                && point.outwards().any(is_absent_case))
    }

    /// Whether a method that serves several cases of a union is called behind a test.
    fn is_for_tested_case(point: Point) -> bool {
        point.outwards().any(|inner| {
            inner.context.caller().is_some_and(|(call, _)| {
                let method = inner.context.frame().instance.method;
                let cases = call.callees().filter(|it| it.frame().instance.method == method);
                let mut cases = cases.map(|it| it.frame().statements.get(inner.at));
                is_split(call)
                    && cases.any(|it| it.is_some_and(|it| !it.result.is_bottom()))
                    && inner.result().is_bottom()
                    && guards::follows_test(call)
            })
        })
    }

    /// The statement that wrote the name: methods that only pass it on are not to blame.
    fn origin<'a>(&self, point: Point<'a>) -> Point<'a> {
        let passes_on = |inner: Point| {
            let Some((call, _)) = inner.context.caller() else { return false };
            match self.mistake {
                Mistake::NoField { name, .. } => {
                    let key = call.operands().get(2).and_then(|key| key.constant());
                    call.function_name().contains("etproperty")
                        && key.and_then(|key| call.types().as_symbol(key)) == Some(name)
                }
                Mistake::Keyword(Keyword::Unknown { name, .. } | Keyword::Type { name, .. }) => {
                    let arguments = &inner.context.frame().arguments;
                    let is_sorter = split_keywords(call.types(), call.signature()).is_some();
                    arguments.iter().any(|it| holds_keyword(call.types(), it.ty(), name, is_sorter))
                }
                _ => false,
            }
        };
        point.outwards().find(|&it| it.is_own() && !passes_on(it)).unwrap_or(point.nearest_own())
    }
}

/// A sorter gets its keywords as a named tuple, and a method's `kwargs...` are the pairs of one.
fn holds_keyword(types: &Types, ty: Ty, name: Sym, is_sorter: bool) -> bool {
    let pairs = types.params_of(ty, types.name_in(Module::BASE, "Pairs"));
    let keywords = if is_sorter { Some(ty) } else { pairs.and_then(|it| it.last().copied()) };
    keywords.is_some_and(|ty| {
        types.params_of(ty, TypeName::NAMED_TUPLE).is_some()
            && types.field_names(ty).contains(&name)
    })
}

impl Symptom for CertainError {
    fn kind(&self) -> SymptomKind {
        SYMPTOM
    }

    fn message(&self, point: Point) -> String {
        let exception = self.mistake.exception(point);
        match self.case {
            Some(_) => format!("throws {exception} in one case of a union"),
            None => format!("always throws {exception}"),
        }
    }

    fn traces<'a>(&self, tracer: &Tracer<'a>, point: Point<'a>) -> Vec<Trace<'a>> {
        tracer.blame(point, |_| Some(Trace::new(self.clone(), point, true)))
    }

    fn is_reported(&self, point: Point, scope: Scope) -> bool {
        let field = match self.mistake {
            Mistake::NoField { name, .. } => Some(name),
            _ => None,
        };
        // A library compares `missing` with anything, on paths that it may never take.
        let tests_absent = !point.is_own()
            && matches!(self.mistake, Mistake::Condition(ty) if ty != Ty::NOTHING && is_absent(point.types(), ty));
        let is_packages = || self.case.is_some() && guards::has_only_packages_unions(point);
        (scope.small_unions || !(tests_absent || self.is_for_absent_value(point) || is_packages()))
            && !(self.case.is_some() && generic::is_at(point))
            && !Self::is_for_tested_case(point)
            && !guards::is_guarded(point, field)
            && !guards::is_probe(point)
    }

    fn covers_failing_callees(&self) -> bool {
        self.case.is_none()
    }

    fn adjust(&self, point: Point, cause: &Cause, occurrence: &mut Occurrence) {
        occurrence.place = cause.place.clone();
        occurrence.position = self.origin(point).position();
        if occurrence.is_inside {
            occurrence.message += &format!(", inside {}", point.nearest_own().callee_name());
        }
    }
}

impl Root for CertainError {
    fn describe(&self, point: Point) -> Rc<Cause> {
        let origin = self.origin(point);
        let (message, advice) = words(&self.mistake, point);
        let identity = format!("{} {message}", origin.place());
        Cause::new(SYMPTOM.name, self.mistake.exception(point), origin.place())
            .saying(message, advice)
            .identified_by(identity)
            .into()
    }
}
