//! The compiler can neither inline a call nor call compiled code directly.

use super::prelude::*;
use super::{unknown_length_splat, unspecialized_argument};
use crate::diagnostics::barrier;
use crate::diagnostics::tracer::open_splat;
use crate::infer::{Call, Inferred, Passing};
use crate::listing::Stability;
use crate::read::paste::Form;

pub const KIND: Kind = Kind { symptom, printed_symptom, ..Kind::NONE };
pub const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Slow, name: "dynamic-call" };

struct DynamicCall;

fn symptom(_: &Tracer, point: Point, inferred: Inferred) -> Option<Box<dyn Symptom>> {
    is_at(point, inferred).then(|| Box::new(DynamicCall) as _)
}

pub fn is_at(point: Point, inferred: Inferred) -> bool {
    let mut is_dynamic = open_splat(point).is_some();
    inferred.call.inspect(|call| {
        call.walk(&mut |call, passing| {
            is_dynamic |= match call {
                _ if passing == Passing::Unknown => false,
                Call::Methods(dispatch) => dispatch.targets.iter().any(|it| !point.resolves(it)),
                call => matches!(call, Call::Dynamic),
            };
        });
    });
    is_dynamic
}

impl Symptom for DynamicCall {
    fn kind(&self) -> SymptomKind {
        SYMPTOM
    }

    fn message(&self, point: Point) -> String {
        format!("dynamic call {}", point.call_text())
    }

    fn traces<'a>(&self, tracer: &Tracer<'a>, point: Point<'a>) -> Vec<Trace<'a>> {
        let mut traces = tracer.blame(point, |search| search.root(Candidate::Call(point)));
        if point.is_own()
            && open_splat(point).is_some_and(|it| unknown_length_splat::is_unstable(point, it.1))
        {
            traces.extend(tracer.blame(point, |search| search.splat(point)));
        }
        traces
    }

    fn is_reported_for<'a>(&self, point: Point<'a>, trace: &Trace<'a>, scope: Scope) -> bool {
        // A wrapper for default arguments or keywords only passes on the dispatch that entered it.
        let is_wrapper = || {
            unspecialized_argument::is_only_at_top(point, trace)
                && point.callees().any(|it| {
                    it.frame().method.line == point.context.frame().method.line && it.is_own()
                })
        };
        scope.libraries
            || (trace.is_curable(point) && !generic::is_meant(point, trace) && !is_wrapper())
    }

    fn excuse(&self, point: Point, trace: &Trace) -> Option<&'static str> {
        if unspecialized_argument::is_only_at_top(point, trace) {
            Some("is made once, and only when no function of yours is the caller")
        } else {
            barrier::is_at(point).then_some("is a function barrier, and is made once")
        }
    }
}

fn printed_symptom(row: PrintedRow, _: Scope) -> Option<(SymptomKind, String)> {
    is_printed_at(row).then(|| (SYMPTOM, format!("dynamic call of {}", row.function_name())))
}

/// Only optimized code shows dispatch. Before that, a call is taken to be dynamic if it has an
/// unstable operand and an unstable result.
pub fn is_printed_at(row: PrintedRow) -> bool {
    row.is_generic_call()
        && match row.code.listing.form {
            Form::Lowered => false,
            Form::Unoptimized => row.has_operand(Stability::Unstable) && row.may_be_unstable(),
            Form::Optimized => true,
        }
}
