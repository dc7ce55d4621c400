//! The ways of writing that allocate most often, each with what to write in its place.
//!
//! Advice is given only where the frame's own code shows that it keeps the meaning.

use super::branch;
use super::fusion::Fusion;
use super::reasons::{Explained, because};
use super::reuse;
use super::safety::{self, Hold, is_array, is_only_read};
use super::spelling::Source;
use crate::diagnostics::contexts::type_name;
use crate::diagnostics::iteration::{Atom, origin};
use crate::diagnostics::point::Point;
use crate::diagnostics::uses::{self, Use};
use crate::infer::Passing;
use crate::ir::{Operand, Slot};
use crate::types::{Ty, TypeName};

/// The functions that add to the collection which is their first argument.
pub const GROWING: &[&str] =
    &["push!", "pushfirst!", "append!", "insert!", "resize!", "setindex!", "get!"];

/// By the library function that the user's statement calls.
pub fn idiom(own: Point, function: &str) -> Option<Explained> {
    let (gives_array, arguments) = (is_array(own, own.result().ty()), own.operands().get(1..)?);
    let arrays = arguments.iter().filter(|it| is_array(own, it.ty())).count();
    let is_updated = own.loop_depth() > 0 && updated(own).is_some();
    let fused = || Fusion::of(own).and_then(|it| reuse::of_fusion(&it));
    Some(match function {
        "setindex!" if arrays > 1 && safety::copies_elements(own) => {
            provided_for("an input is copied first if it shares memory with the destination")
        }
        _ if GROWING.contains(&function) => growth(own, function)?,
        "write" if first_type(own) == "GenericIOBuffer" => {
            provided_for("the buffer moves to a larger one whenever it is full")
        }
        "getindex" if gives_array && is_array(own, arguments.first()?.ty()) => slice(own, fused()),
        "vect" | "getindex" if gives_array => literal(own, function == "vect"),
        "collect" if is_comprehension(own) => comprehension(own),
        "vcat" | "hcat" if is_updated => accumulation(own, function)?,
        "*" | "string" if is_updated && own.result().ty() == Ty::STRING => {
            accumulation(own, function)?
        }
        "*" if gives_array && arrays == 2 && arguments.len() == 2 => product(own),
        "+" | "-" | "*" | "/" if gives_array => because(arithmetic(own, function), fused()),
        "materialize" if gives_array && feeds_operator(own) => because(
            "the broadcast ends here, and makes an array for an operator that has no dot",
            fused(),
        ),
        "materialize" if gives_array => {
            because("the broadcast makes a new array for its result", fused())
        }
        "materialize!" | "copyto!" => {
            provided_for("an input is copied first if it shares memory with the destination")
        }
        "string" => because("a new String is built", branch::for_string(own)),
        "*" if let Some(advice) = branch::for_string(own) => {
            because("a new String is built", Some(advice))
        }
        _ => return None,
    })
}

pub fn is_comprehension(own: Point) -> bool {
    own.library_function().as_deref() == Some("collect") && first_type(own) == "Generator"
}

fn feeds_operator(own: Point) -> bool {
    let is_operator = |it: &Use| matches!(it.0.library_function().as_deref(), Some("+" | "-"));
    uses::variable(own).is_none()
        && uses::of_value(own).is_some_and(|all| all.iter().any(is_operator))
}

fn provided_for(reason: impl Into<String>) -> Explained {
    Explained { is_provided_for: true, ..because(reason, None) }
}

/// The bare name of the first argument's type.
fn first_type<'a>(own: Point<'a>) -> &'a str {
    let name = own.operands().get(1).and_then(|it| type_name(own.types(), it.ty()));
    name.map_or("", |it| own.types().text(own.types().name_parts(it).name))
}

fn first_variable<'a>(own: Point<'a>) -> Option<(Slot, &'a str)> {
    let Operand::Slot(slot) = own.written(1)? else { return None };
    Some((slot, own.context.variable_name(slot)?))
}

/// The variable that a statement both takes first and assigns, as in `a += b`.
fn updated<'a>(own: Point<'a>) -> Option<(Slot, &'a str)> {
    first_variable(own).filter(|it| uses::variable(own) == Some(it.0))
}

/// Whether each turn of the frame's loop is done with the result before the next makes it anew.
fn is_reusable(own: Point) -> bool {
    own.loop_depth() > own.context.loop_depth()
        && is_only_read(own)
        && uses::of_value(own).is_some_and(|all| all.iter().all(|it| it.0.at > own.at))
}

fn growth(own: Point, function: &str) -> Option<Explained> {
    if function == "setindex!" && is_array(own, own.operands().get(1)?.ty()) {
        return None;
    }
    let can_hint = ["Array", "Dict", "Set"].contains(&first_type(own)) && function != "resize!";
    let can_hint = can_hint && own.loop_depth() > 0;
    let Some((_, name)) = first_variable(own) else {
        return Some(growth_of_field(own, can_hint));
    };
    if is_hinted(own, 1) {
        return Some(provided_for(format!(
            "{name} grows only past the size that `sizehint!` gave it"
        )));
    }
    let advice = can_hint.then(|| {
        format!("Call `sizehint!({name}, n)` before the loop, with the size that it will reach.")
    });
    Some(because(format!("{name} moves to a larger buffer whenever it is full"), advice))
}

/// Whether `sizehint!` is called on an operand's variable, here or in a caller that passes it down.
fn is_hinted(point: Point, index: usize) -> bool {
    let Some(Operand::Slot(slot)) = point.written(index) else { return false };
    let is_hint = |&(user, _): &Use| user.library_function().as_deref() == Some("sizehint!");
    let body = &point.context.frame().code.body;
    uses::of_variable(point.context, slot).is_some_and(|all| all.iter().any(is_hint))
        || match (origin(point, index), point.context.caller()) {
            (Atom::Variable(argument), Some((call, Passing::InOrder))) => {
                argument.index() < body.argument_count - usize::from(body.is_vararg)
                    && is_hinted(call, argument.index())
            }
            _ => false,
        }
}

/// For a collection that no variable holds. One in a field is known by that field's name.
fn growth_of_field(own: Point, can_hint: bool) -> Explained {
    let field = |call: Point| {
        let read = call.producer(1)?;
        (read.library_function()? == "getproperty").then_some(())?;
        Some((read.operands().get(1)?.ty(), read.operands().get(2)?.constant()?))
    };
    let is_hint = |it: Point| {
        it.library_function().as_deref() == Some("sizehint!") && field(it) == field(own)
    };
    let mut around = own.outwards().filter(|it| it.is_own()).flat_map(|it| it.context.reached());
    if field(own).is_some() && around.any(|it| is_hint(it.0)) {
        return provided_for("the collection grows only past the size that `sizehint!` gave it");
    }
    let source = Source::of(own.context).filter(|_| can_hint && field(own).is_some());
    let advice = source.as_ref().and_then(|it| it.call(own.producer(1)?)).map(|it| {
        format!(
            "Call `sizehint!({}, n)` before the loop, with the size that it will reach.",
            it.text()
        )
    });
    because("the collection moves to a larger buffer whenever it is full", advice)
}

fn slice(own: Point, fused: Option<String>) -> Explained {
    // A view by a mask first makes a list of the places.
    let is_mask = own.operands()[2..].iter().any(|it| {
        own.types().params_as(it.ty(), TypeName::ABSTRACT_ARRAY).is_some_and(|it| it[0] == Ty::BOOL)
    });
    let advice = (!is_mask && safety::is_read_before_any_write(own))
        .then(|| "It is only read, so wrap it in `@view(…)`.".to_owned());
    because("a slice copies the elements that it takes", fused.or(advice))
}

fn literal(own: Point, is_untyped: bool) -> Explained {
    const FOR_TUPLES: &[&str] = &["iterate", "in", "length", "sum", "maximum", "minimum"];
    let suits = |(user, index): Use| match user.library_function().as_deref() {
        Some("getindex") => {
            index == 1 && matches!(user.operands(), [_, _, at] if at.ty() == Ty::INT)
        }
        name => name.is_some_and(|name| FOR_TUPLES.contains(&name)),
    };
    let items = &own.operands()[1..];
    let is_uniform =
        is_untyped && items.len() > 1 && items.iter().all(|it| it.ty() == items[0].ty());
    let advice = (is_uniform && uses::of_value(own).is_some_and(|all| all.into_iter().all(suits)))
        .then(|| "It is only read, so write a tuple: `(a, b)` in place of `[a, b]`.".to_owned());
    because("an array literal makes a new array each time", advice)
}

fn comprehension(own: Point) -> Explained {
    let reducer = match uses::of_value(own).as_deref() {
        Some(&[(user, 1)]) if user.operands().len() == 2 && uses::variable(own).is_none() => {
            user.library_function()
        }
        _ => None,
    };
    let advice = match reducer.as_deref() {
        Some("sum") => {
            "Leave out the square brackets. If it can be empty, add `; init = ` and a zero of its type."
        }
        Some("maximum" | "minimum" | "count") => "Leave out the square brackets.",
        _ => return because("the comprehension makes a new array", None),
    };
    because("the comprehension makes an array that is only reduced", Some(advice.to_owned()))
}

fn accumulation(own: Point, function: &str) -> Option<Explained> {
    let (slot, name) = updated(own)?;
    let advice = if own.result().ty() == Ty::STRING {
        let is_outside = |it: &Use| it.0 == own || it.0.loop_depth() < own.loop_depth();
        let is_only_built =
            uses::of_variable(own.context, slot).is_some_and(|all| all.iter().all(is_outside));
        let is_text = |it: &crate::lattice::Elem| matches!(it.ty(), Ty::STRING | Ty::CHAR);
        (is_only_built && own.operands()[1..].iter().all(is_text)).then(|| {
            format!("`write` each part to one `IOBuffer`, and put `{name} *= String(take!(buffer))` after the loop.")
        })
    } else {
        let is_vector = function == "vcat"
            && matches!(own.operands(), [_, first, rest]
            if first.ty() == own.result().ty() && (rest.ty() == first.ty() || own.types().is_bits(rest.ty())));
        let is_flat = own.types().params_of(own.result().ty(), TypeName::ARRAY).is_some_and(|it| {
            own.types().as_int(own.types().param_value(it[1])) == Some(1)
                && own
                    .operands()
                    .get(2)
                    .is_some_and(|rest| is_array(own, rest.ty()) || rest.ty() == it[0])
        });
        let verb = if own.operands().last().is_some_and(|it| is_array(own, it.ty())) {
            "append!"
        } else {
            "push!"
        };
        (is_vector && is_flat && safety::is_made_here(own, slot) && safety::hold_on_variable(own, slot) <= Hold::Returned)
            .then(|| format!("Write `{verb}({name}, …)` for this line, and call `sizehint!({name}, n)` before the loop."))
    };
    Some(because(format!("{function} copies all of {name} on every turn"), advice))
}

fn product(own: Point) -> Explained {
    let advice = "If its size stays the same, make one array `C` before the loop, and write \
                  LinearAlgebra's `mul!(C, A, B)` for `A * B`.";
    let advice = reuse::of_product(own).or_else(|| is_reusable(own).then(|| advice.to_owned()));
    because("the product goes into a new array", advice)
}

/// Why an operator makes an array.
fn arithmetic(own: Point, operator: &str) -> String {
    if let Some((_, name)) = updated(own) {
        return format!("`{name} {operator}= …` makes a new array each time");
    }
    let is_dotted = |point: Point| {
        matches!(
            point.library_function().as_deref(),
            Some("broadcasted" | "materialize" | "materialize!")
        )
    };
    let feeds_broadcast = safety::sole_use(own).is_some_and(|it| is_dotted(it.0));
    match feeds_broadcast || (1..3).filter_map(|index| own.producer(index)).any(is_dotted) {
        true => format!(
            "the `{operator}` has no dot, so it breaks the broadcast and makes a temporary array"
        ),
        false => format!("`{operator}` on arrays makes a new array for its result"),
    }
}
