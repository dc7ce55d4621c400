//! A call that no method matches, whatever its arguments hold.

use super::prelude::*;
use crate::diagnostics::advice::is_number;
use crate::diagnostics::failure::split_keywords;
use crate::diagnostics::guards;
use crate::infer::{Inferred, Remark};
use crate::ir::{Builtin, Operand};
use crate::types::{Module, Shape, Ty, Type, TypeName};
use crate::world::names;

pub const KIND: Kind = Kind { symptom, ..Kind::NONE };
pub const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Error, name: "no-method" };

const NEAREST_METHODS: usize = 3;
/// How many statements lowering may put between its test of a type and its conversion.
const LOWERED_TEST: usize = 7;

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
    /// method counts if the user's call cannot succeed, or if it is wanted of the user's own type.
    /// One that reduces an empty collection counts only if the collection is sure to be empty.
    fn is_reported(&self, point: Point, scope: Scope) -> bool {
        let (types, signature, own) = (point.types(), point.signature(), point.nearest_own());
        let arguments = types.tuple_parts(signature).map_or(&[][..], |parts| parts.leading);
        let mut library = point.outwards().take_while(|point| !point.is_own());
        let counts = if library.any(|it| it.function_name().ends_with("reduce_empty")) {
            own.result().is_bottom() && own.operands().iter().any(|it| it.ty() == Ty::EMPTY_TUPLE)
        } else {
            own.result().is_bottom()
                || (types.is_dispatch_tuple(signature)
                    && arguments.iter().any(|&ty| point.context.owns_type(ty)))
        };
        counts
            && !guards::is_guarded(point, None)
            && !is_left_to_others(point)
            && (scope.small_unions || !converts_absent_case(point))
    }

    fn adjust(&self, point: Point, _: &Cause, occurrence: &mut Occurrence) {
        let origin = origin(point);
        (occurrence.place, occurrence.position) = (origin.place(), origin.position());
        if origin != point {
            occurrence.message += &format!(", inside {}", origin.callee_name());
        }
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
        Cause::new(SYMPTOM.name, &name, origin(call).place())
            .saying(message, advice(call))
            .with_related(call.context.calls.sources.methods(nearest.into_iter().flatten()))
            .identified_by(text)
            .into()
    }
}

/// Whether it is the `nothing` case of `at::Int = findfirst(…)`. Lowering tests the value's type and
/// then converts it, which makes a call of its own for that case.
fn converts_absent_case(call: Point) -> bool {
    let is_open_test = |at: usize| {
        let test = call.context.at(at);
        test.inferred().and_then(builtin) == Some(Builtin::Isa)
            && call.analysis().lattice.truth(test.result()).is_none()
    };
    matches!(call.operands(), [_, _, value] if value.ty() == Ty::NOTHING)
        && matches!(call.written(0), Some(Operand::Global(Module::BASE, _)))
        && call.function_name() == "convert"
        && (call.at.saturating_sub(LOWERED_TEST)..call.at).any(is_open_test)
}

/// Whether a package leaves the method for other code to define: the function has no methods yet,
/// or the call lacks one only for an abstract type of the package's, which others may subtype.
/// The same goes for the constructor of an abstract type at the top of its family, and for another's function that is
/// called with a tag, as `show(io, MIME"text/x"(), x)` is.
fn is_left_to_others(call: Point) -> bool {
    let (types, world) = (call.types(), &call.analysis().world);
    let has_match =
        |signature| world.matches(signature, usize::MAX).is_ok_and(|it| !it.found.is_empty());
    let is_open = |ty| call.context.owns_type(ty) && types.shape_of(ty) == Some(Shape::Abstract);
    let Some(function) = call.function().filter(|_| call.context.calls.is_whole()) else {
        return false;
    };
    let given = call.operands().iter().map(|operand| operand.ty());
    let widened =
        given.clone().enumerate().map(|(at, it)| if at > 0 && is_open(it) { Ty::ANY } else { it });
    let is_unconstructed = |ty| {
        types.shape_of(ty) == Some(Shape::Abstract)
            && !call.context.owns_type(ty)
            && types.supertype(ty) == Ty::ANY
    };
    let is_tag = |ty| {
        matches!(types.as_data(ty), Some((_, &[only]))
            if matches!(types.get(only), Type::Value(_)) && types.int_param(only).is_none())
    };
    let has_unknown = call.operands().iter().any(|&it| !call.is_stable(it));
    (types.subtype(function, Ty::FUNCTION) && !has_match(types.tuple(&[function, Ty::VARARG])))
        || is_open(function)
        || types.type_parameter(function).is_some_and(is_unconstructed)
        || (!call.context.owns_type(function) && given.clone().any(is_tag) && has_unknown)
        || (given.clone().any(is_open) && has_match(types.tuple(&Vec::from_iter(widened))))
}

/// The user's statement that is to blame. A constructor that converts its argument is not.
fn origin(call: Point<'_>) -> Point<'_> {
    let (own, types) = (call.nearest_own(), call.types());
    let frame = own.context.frame();
    let is_conversion = types.type_parameter(types.unwrap(frame.arguments[0].ty())).is_some()
        && matches!(own.written(0), Some(Operand::Global(Module::BASE, _)))
        && own.function_name() == "convert"
        && frame.line(own.at) == frame.method.line;
    let caller = own.context.caller().filter(|_| is_conversion);
    caller.map_or(own, |(caller, _)| caller.nearest_own())
}

/// Whether a call that the user wrote with arrays of numbers has a method for their elements.
fn applies_to_elements(call: Point, arguments: &[Ty]) -> bool {
    let (types, world) = (call.types(), &call.analysis().world);
    let element =
        |ty: Ty| types.params_as(ty, TypeName::ABSTRACT_ARRAY).map_or(ty, |params| params[0]);
    let elements = Vec::from_iter(arguments.iter().map(|&ty| element(ty)));
    // What lowering calls, such as `convert`, is looked up in Base.
    matches!(call.written(0), Some(Operand::Global(module, _)) if call.context.owns_module(module))
        && elements != arguments
        && elements.iter().skip(1).all(|&ty| is_number(types, ty))
        && world.matches(types.tuple(&elements), usize::MAX).is_ok_and(|it| !it.found.is_empty())
}

/// To define a method of another's function for another's types is piracy.
fn advice(call: Point) -> String {
    let (types, own) = (call.types(), origin(call));
    let signature = split_keywords(types, call.signature()).map_or(call.signature(), |it| it.1);
    let arguments = types.tuple_parts(signature).map_or(&[][..], |parts| parts.leading);
    let written = |ty| declared_type(&call.analysis().world, own.context.frame().method.module, ty);
    // A closure's type has no name to define a method for.
    let is_nameable = |ty: Ty| types.type_parameter(ty).is_some() || !types.show(ty).contains('#');
    if call == own && applies_to_elements(call, arguments) {
        let name = call.function_name();
        let is_operator = !name.starts_with(|it: char| it.is_alphabetic() || it == '_');
        let dotted = if is_operator { format!(".{name}") } else { format!("{name}.(…)") };
        return format!("To apply it to each element, write `{dotted}`.");
    }
    if arguments.iter().any(|&ty| call.context.owns_type(ty) && is_nameable(ty)) {
        let method = names::call_with(types, signature, written);
        return format!("Pass other arguments, or define {method}.");
    }
    match *arguments {
        [_, Ty::STRING, _] | [_, _, Ty::STRING] if call.function_name() == "+" => {
            "Join strings with `*` in place of `+`, or write `string(a, b)` if one is no string."
                .to_owned()
        }
        [_, target, given]
            if call.function_name() == "convert"
                && let Some(wanted) = types.type_parameter(target) =>
        {
            let is_parsed =
                given == Ty::STRING && types.is_concrete(wanted) && is_number(types, wanted);
            let wanted = written(wanted);
            let example =
                if is_parsed { format!(", as in `parse({wanted}, text)`") } else { String::new() };
            format!("Give it a value of type {wanted}{example}.")
        }
        _ => format!("Pass {} arguments of other types.", own.function_name()),
    }
}
