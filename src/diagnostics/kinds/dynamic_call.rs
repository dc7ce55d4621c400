//! The compiler can neither inline a call nor call compiled code directly.

use crate::diagnostics::finding::{Scope, Severity, SymptomKind};
use crate::diagnostics::kind::{Kind, Symptom};
use crate::diagnostics::point::Point;
use crate::diagnostics::trace::Trace;
use crate::diagnostics::tracer::Tracer;
use crate::infer::{Call, Inferred, Passing};

pub const KIND: Kind = Kind { symptom, ..Kind::NONE };
pub const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Slow, name: "dynamic-call" };

struct DynamicCall;

fn symptom(_: &Tracer, point: Point, inferred: Inferred) -> Option<Box<dyn Symptom>> {
    let mut is_dynamic = false;
    inferred.call?.walk(&mut |call, passing| {
        is_dynamic |= match call {
            _ if passing == Passing::Unknown => false,
            Call::Methods(dispatch) => dispatch.targets.iter().any(|it| !point.resolves(it)),
            call => matches!(call, Call::Dynamic),
        };
    });
    is_dynamic.then(|| Box::new(DynamicCall) as _)
}

impl Symptom for DynamicCall {
    fn kind(&self) -> SymptomKind {
        SYMPTOM
    }

    fn message(&self, point: Point) -> String {
        format!("dynamic call {}", point.call_text())
    }

    fn is_reported_for<'a>(&self, point: Point<'a>, trace: &Trace<'a>, _: Scope) -> bool {
        trace.is_curable(point)
    }
}
