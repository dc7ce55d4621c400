//! Each mistake in the user's words, with advice.

use super::mistake::{Keyword, Mistake, field_names};
use crate::diagnostics::point::Point;
use crate::ir::Op;
use crate::types::{Module, Shape, Sym, Ty, TypeName, Types};
use crate::world::Global;

/// How many names a piece of advice lists.
const LISTED_NAMES: usize = 8;

/// What is wrong, and what to do about it.
pub fn words(mistake: &Mistake, point: Point) -> (String, String) {
    let types = point.types();
    let (show, text) = (|ty| types.show(ty), |name| types.text(name));
    match *mistake {
        Mistake::NoField { owner, name } => (
            format!("{} has no field {}", show(owner), text(name)),
            other_field(point, owner, name),
        ),
        Mistake::FixedField { owner, name } => fixed_field(point, owner, name),
        Mistake::FieldType { declared, given } => (
            format!("setfield! does not convert {} to {}", show(given), show(declared)),
            format!("Pass it `convert({}, value)`.", show(declared)),
        ),
        Mistake::Index { owner, index } => (
            format!("{} has no item {index}", show(owner)),
            match types.field_count(types.unwrap(owner)) {
                Some(count @ 1..) => format!("Use an index from 1 to {count}."),
                _ => "Test it with `isempty` first.".to_owned(),
            },
        ),
        Mistake::TooFewItems { owner, wanted } => (
            format!("{} has no item {wanted} to destructure", show(owner)),
            format!("Name fewer than {wanted} variables on the left, or give more values."),
        ),
        Mistake::Condition(ty) => condition(point, ty),
        Mistake::TypeAssert { given, asserted } => (
            format!("a value of type {} is never of type {}", show(given), show(asserted)),
            format!("Assert `::{}`, or give it a value of type {}.", show(given), show(asserted)),
        ),
        Mistake::Assert => (
            "the condition of this @assert is false for these arguments".to_owned(),
            "Correct the condition, or the arguments that reach it.".to_owned(),
        ),
        Mistake::Constant { name } => (
            format!("{} is a constant, so it cannot be assigned", text(name)),
            format!("Declare `{}` with a type in place of `const`.", text(name)),
        ),
        Mistake::GlobalType { name, declared, given } => (
            format!("{} is declared {}, and is given {}", text(name), show(declared), show(given)),
            format!("Give it a value of type {}.", show(declared)),
        ),
        Mistake::NotCallable(ty) => (
            format!("a value of type {} cannot be called", show(ty)),
            "Index with `[]`, multiply with `*`, or rename a variable that hides a function."
                .into(),
        ),
        Mistake::Keyword(ref keyword) => keyword_words(point, keyword),
        Mistake::ZeroDivisor => {
            ("an integer is divided by zero".to_owned(), "Give it another divisor.".to_owned())
        }
        Mistake::Arguments(_) => refusal(point),
    }
}

/// The fields of a library's type are its own business, so they are not listed.
fn other_field(point: Point, owner: Ty, name: Sym) -> String {
    let (types, fields) = (point.types(), field_names(point, owner));
    let is_open =
        point.context.owns_type(owner) || types.params_of(owner, TypeName::NAMED_TUPLE).is_some();
    let is_function = || {
        matches!(point.analysis().world.global(Module::BASE, name), Some(Global::Constant(val))
            if types.isa(val, Ty::FUNCTION))
    };
    let wrong = types.text(name);
    match nearest(types, name, fields) {
        Some(advice) => advice,
        None if is_open && !fields.is_empty() => listed(types, fields, "fields"),
        None if owner != Ty::NOTHING && is_function() => {
            format!("Did you mean the function, as in `{wrong}(x)`?")
        }
        None => format!("Use a value that has a field `{wrong}`."),
    }
}

fn refusal(call: Point) -> (String, String) {
    let (types, function) = (call.types(), call.function_name());
    let shown =
        Vec::from_iter(call.operands().iter().skip(1).map(|operand| match operand.constant() {
            Some(val) => types.show_value(val),
            None => format!("::{}", types.show(operand.ty())),
        }));
    let is_direct = call.function() == call.operands().first().map(|first| first.ty());
    match (&*function, &shown[..]) {
        ("apply_type", [head, params @ ..]) => (
            format!("{head}{{{}}} is no valid type", params.join(", ")),
            format!("Give {head} other parameters."),
        ),
        ("convert", [target, value]) => (
            format!("{value} cannot be converted to {target}"),
            format!("Give it a value that {target} can hold."),
        ),
        _ => {
            let text = if is_direct {
                format!("{function}({})", shown.join(", "))
            } else {
                call.call_text()
            };
            (
                format!("{text} throws for these arguments"),
                format!("Pass {function} other arguments."),
            )
        }
    }
}

fn fixed_field(point: Point, owner: Ty, name: Option<Sym>) -> (String, String) {
    let (types, is_own) = (point.types(), point.context.owns_type(owner));
    let (shown, field) = (types.show(owner), name.map_or("field", |name| types.text(name)));
    let rebuild = format!("Build a new {shown} with the new value");
    if types.shape_of(owner) == Some(Shape::Mutable) {
        let change =
            if is_own { format!(", or remove `const` from `{field}`") } else { String::new() };
        return (format!("{shown}.{field} is const"), format!("{rebuild}{change}."));
    }
    let advice = match types.params_of(owner, TypeName::NAMED_TUPLE) {
        Some(_) => format!("Build a new one, as in `x = merge(x, (; {field} = value))`."),
        None if is_own => format!("{rebuild}, or declare it a `mutable struct`."),
        None => format!("{rebuild}."),
    };
    (format!("{shown} is immutable, so its fields cannot be assigned"), advice)
}

fn condition(point: Point, ty: Ty) -> (String, String) {
    let types = point.types();
    let is_a = |name| types.subtype(ty, types.wrapper(name));
    let example = match () {
        () if is_a(types.name_in(Module::CORE, "Number")) => ", as in `x != 0`",
        () if is_a(TypeName::ABSTRACT_ARRAY) || ty == Ty::STRING => ", as in `!isempty(x)`",
        () if types.overlaps(ty, Ty::NOTHING) => ", as in `!isnothing(x)`",
        () => "",
    };
    let (shown, function) = (types.show(ty), point.nearest_own().function_name());
    if matches!(point.nearest_own().statement().op, Op::GotoIfNot(..)) {
        (format!("the condition is {shown}, and not Bool"), format!("Write a test{example}."))
    } else {
        (
            format!("{function} tests a value of type {shown}, which is not Bool"),
            format!("Make what you give it yield a Bool{example}."),
        )
    }
}

fn keyword_words(call: Point, keyword: &Keyword) -> (String, String) {
    let (types, function) = (call.types(), call.function_name());
    // In a root that fails by its own keywords, the statement is the throw.
    let function = match &*function {
        "throw" | "kwerr" => types.text(call.context.frame().method.name),
        called => called,
    };
    match *keyword {
        Keyword::Unknown { name, ref accepted } => (
            format!("{function} takes no keyword {}", types.text(name)),
            match nearest(types, name, accepted) {
                Some(advice) => advice,
                None if accepted.is_empty() => format!("Leave `{}` out.", types.text(name)),
                None => listed(types, accepted, "keywords"),
            },
        ),
        Keyword::Missing(name) => (
            format!("{function} needs the keyword {}", types.text(name)),
            format!("Pass it, as in `{} = value`.", types.text(name)),
        ),
        Keyword::Type { name, declared, given } => {
            let (name, declared, given) =
                (types.text(name), types.show(declared), types.show(given));
            (
                format!("the keyword {name} is declared {declared}, and is given {given}"),
                format!("Give it a value of type {declared}: a keyword is not converted."),
            )
        }
    }
}

/// Suggests the name that is nearest to a wrong one.
pub fn nearest(types: &Types, wrong: Sym, names: &[Sym]) -> Option<String> {
    let (wrong, names) = (types.text(wrong), names.iter().map(|&name| types.text(name)));
    let distance = |name: &str| strsim::osa_distance(&wrong.to_lowercase(), &name.to_lowercase());
    let is_near = |name: &&str| {
        let length = wrong.chars().count().max(name.chars().count());
        let is_abbreviation = name.starts_with(wrong) || wrong.starts_with(name);
        distance(name) <= length / 3 || (is_abbreviation && wrong.len().min(name.len()) > 2)
    };
    let nearest = names.filter(is_near).min_by_key(|name| distance(name))?;
    Some(format!("Did you mean `{nearest}`?"))
}

fn listed(types: &Types, names: &[Sym], noun: &str) -> String {
    let more = if names.len() > LISTED_NAMES { ", …" } else { "" };
    let first = Vec::from_iter(names.iter().take(LISTED_NAMES).map(|&name| types.text(name)));
    format!("Use one of its {noun}: {}{more}.", first.join(", "))
}
