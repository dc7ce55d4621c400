//! A call that no method matches, whatever its arguments hold.

use super::prelude::*;
use crate::infer::{Inferred, Remark};

pub const KIND: Kind = Kind { symptom, ..Kind::NONE };
pub const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Error, name: "no-method" };

const NEAREST_METHODS: usize = 3;

pub struct NoMethod;

fn symptom(_: &Tracer, _: Point, inferred: Inferred) -> Option<Box<dyn Symptom>> {
    let fails = inferred.call.is_some() && inferred.result.is_bottom();
    (fails && inferred.remarks.contains(&Remark::NoMethod)).then(|| Box::new(NoMethod) as _)
}

impl Symptom for NoMethod {
    fn kind(&self) -> SymptomKind {
        SYMPTOM
    }

    fn message(&self, point: Point) -> String {
        format!("no method matches {}", point.call_text())
    }

    fn traces<'a>(&self, tracer: &Tracer<'a>, point: Point<'a>) -> Vec<Trace<'a>> {
        tracer.blame(point, |_| Some(Trace::new(NoMethod, point, point.is_own())))
    }

    /// Libraries have paths that fail for some types and are never taken with them. A missing
    /// method counts if the user's call cannot succeed, or if it is wanted of the user's own type
    /// other than to reduce an empty collection.
    fn is_reported(&self, point: Point, _: Scope) -> bool {
        let (types, signature) = (point.types(), point.signature());
        let arguments = types.tuple_parts(signature).map_or(&[][..], |parts| parts.leading);
        let mut library = point.outwards().take_while(|point| !point.is_own());
        point.nearest_own().result().is_bottom()
            || (types.is_dispatch_tuple(signature)
                && arguments.iter().any(|&ty| point.context.owns_type(ty))
                && !library
                    .any(|it| types.text(it.context.frame().method.name).ends_with("reduce_empty")))
    }

    fn covers_failing_callees(&self) -> bool {
        true
    }
}

impl Root for NoMethod {
    fn describe(&self, call: Point) -> Rc<Cause> {
        let (world, signature) = (&call.analysis().world, call.signature());
        let (name, text) = (call.function_name(), call.call_text());
        let is_own = call.function().is_some_and(|ty| call.context.owns_type(ty));
        let nearest = is_own.then(|| world.nearest_methods(signature, NEAREST_METHODS));
        let message = match world.matches(signature, usize::MAX) {
            Ok(matches) if matches.ambiguous => format!("the methods for {text} are ambiguous"),
            _ => format!("{name} has no method for these types"),
        };
        Cause::new(SYMPTOM.name, &name, call.nearest_own().place())
            .saying(message, format!("Pass other arguments, or define {text}."))
            .with_related(call.context.calls.sources.methods(nearest.into_iter().flatten()))
            .identified_by(text)
            .into()
    }
}
