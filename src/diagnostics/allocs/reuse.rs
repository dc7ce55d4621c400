//! How an array that is made again and again can be made once, or not at all.
//!
//! Filling an old array in place of a new one shows only through another name for the old one.
//! Where the frame's code cannot rule that out, the advice says what must hold.

use super::fusion::{Fusion, Step, dimensions, slice_dimensions};
use super::safety::{self, Hold, sole_use};
use super::spelling::{Dotted, Source};
use crate::diagnostics::advice::written_type;
use crate::diagnostics::barrier::is_in_recursion;
use crate::diagnostics::contexts::{Way, type_name};
use crate::diagnostics::iteration::is_base;
use crate::diagnostics::point::Point;
use crate::diagnostics::uses;
use crate::ir::Slot;
use crate::source::Node;
use crate::types::{Ty, TypeName};

const SAME_SIZE: &str = "its size stays the same";

pub fn of_fusion(fusion: &Fusion) -> Option<String> {
    let (root, source) = (fusion.root, Source::of(fusion.root.context));
    let code = Code(source.as_ref().and_then(|it| it.dotted(fusion)));
    if fusion.has(Step::Filling) {
        let is_sure = !(fusion.is_opaque() && fusion.has(Step::Broadcast));
        return is_sure.then(|| format!("Write {}, which makes no array.", code.in_place(None)));
    }
    let is_repeated = root.loop_depth() > 0;
    let in_place = match (named_variable(root), sole_use(root)) {
        (Some((slot, name)), _) if fusion.updates(slot) => update(fusion, slot, name, &code),
        (Some((_, name)), _) => made_once(root, name, &code.in_place(Some(name))),
        (None, Some((user, index))) if is_slice_store(user, index, root) && !fusion.is_opaque() => {
            Some(format!("Write {}, which makes no array.", code.in_place(None)))
        }
        (None, Some((user, 3)))
            if is_repeated && is_field_store(user, root) && !fusion.is_opaque() =>
        {
            let field = code.target().map_or("the field".to_owned(), |it| format!("`{it}`"));
            Some(format!(
                "If {field} has this size already and nothing else holds its array, which rlyeh \
                 cannot tell, write {}.",
                code.in_place(None)
            ))
        }
        (None, _) => source.as_ref().and_then(|it| reduction(fusion, it)).or_else(|| {
            let name = source.as_ref().map_or("buffer".to_owned(), |it| it.unused_name());
            made_once(root, &name, &code.value(|it| format!("({name} .= {it})")))
        }),
    };
    let dots = || {
        let all = code.0.as_ref().and_then(Dotted::whole);
        let (all, count) = (all.map_or(DOTS.to_owned(), |it| format!("`{it}`")), fusion.arrays());
        let is_kept = is_repeated && safety::hold_on(root) == Hold::Kept;
        let rest =
            if is_kept { " That one is stored or handed on, so it cannot be reused." } else { "" };
        format!("Write {all}, which makes one array in place of {count}.{rest}")
    };
    in_place.or_else(|| (fusion.arrays() > 1).then(dots))
}

/// For a call such as `zeros(n)`, which has a twin that fills an array.
pub fn of_maker(own: Point, function: &str) -> Option<String> {
    let (types, source) = (own.types(), Source::of(own.context));
    dimensions(types, own.result().ty())?;
    let name = named_variable(own).map(|it| it.1.to_owned());
    let name = name.or_else(|| Some(source.as_ref()?.unused_name()))?;
    let first = || source.as_ref()?.call(own)?.called()?.1.first().map(|it| it.text());
    let are_sizes = |from: usize| own.operands()[from..].iter().all(|it| it.ty() == Ty::INT);
    let element = types.params_of(own.result().ty(), TypeName::ARRAY)?[0];
    let is_generator = |ty| {
        let name = type_name(types, ty).map(|it| types.text(types.name_parts(it).name));
        matches!(name, Some("Xoshiro" | "MersenneTwister" | "TaskLocalRNG"))
    };
    let first_type = own.operands().get(1)?.ty();
    let refill = match function {
        "zeros" if is_base(types, element, "Number") => format!("`fill!({name}, 0)`"),
        "ones" if is_base(types, element, "Number") => format!("`fill!({name}, 1)`"),
        "fill" => format!("`fill!({name}, {})`", first()?),
        "copy" => format!("`copyto!({name}, {})`", first().filter(|&it| it != name)?),
        "rand" | "randn" if are_sizes(1) => format!("Random's `{function}!({name})`"),
        "rand" | "randn" if are_sizes(2) && is_generator(first_type) => {
            format!("Random's `{function}!({}, {name})`", first()?)
        }
        _ => return None,
    };
    made_once(own, &name, &refill)
}

/// For `a * b` of two arrays.
pub fn of_product(own: Point) -> Option<String> {
    dimensions(own.types(), own.result().ty())?;
    let source = Source::of(own.context)?;
    let call = source.call(own).filter(|it| !it.text().contains(['\n', '`']))?;
    let name = named_variable(own).map_or_else(|| source.unused_name(), |it| it.1.to_owned());
    // `mul!` cannot write to one of its own factors.
    call.parts().all(|it| it.name() != Some(&name)).then_some(())?;
    let &[a, b] = &call.called()?.1[..] else { return None };
    // A macro without parentheses would take the arguments after it too.
    let [a, b] = [a, b].map(|it| match it.text() {
        text if text.starts_with('@') && !text.ends_with(')') => format!("({text})"),
        text => text.to_owned(),
    });
    made_once(own, &name, &format!("LinearAlgebra's `mul!({name}, {a}, {b})`"))
}

const DOTS: &str = "a dot on each operator and `@view` on each slice";

/// What advice quotes. Without the source, it says the same in words.
struct Code(Option<Dotted>);

impl Code {
    fn target(&self) -> Option<&str> {
        Some(&self.0.as_ref()?.assignment.as_ref()?.0)
    }

    fn value(&self, around: impl Fn(&str) -> String) -> String {
        match &self.0 {
            Some(Dotted { value, .. }) => format!("`{}`", around(value)),
            None => format!("`{}`, with {DOTS}", around("…")),
        }
    }

    /// The assignment with a dot. `variable` is its target, if that is one.
    fn in_place(&self, variable: Option<&str>) -> String {
        match (&self.0, variable) {
            (Some(Dotted { value, assignment: Some((target, operator)), is_slice_update }), _) => {
                let operator = operator.trim_start_matches('.');
                match is_slice_update {
                    true => format!("`@view({target}) .{operator} {value}`"),
                    false => format!("`{target} .{operator} {value}`"),
                }
            }
            (_, Some(name)) => self.value(|value| format!("{name} .= {value}")),
            (_, None) => format!("the assignment with `.=`, {DOTS}"),
        }
    }
}

impl Dotted {
    /// The statement or the expression, still making a new array.
    fn whole(&self) -> Option<String> {
        let value = &self.value;
        Some(match &self.assignment {
            None => value.clone(),
            Some((target, operator)) if operator == "=" => format!("{target} = {value}"),
            // The target is written twice, so working it out must do nothing.
            Some((target, _)) if target.contains('(') => return None,
            Some((target, operator)) => {
                format!("{target} = {target} .{} ({value})", operator.trim_end_matches('='))
            }
        })
    }
}

fn named_variable(made: Point<'_>) -> Option<(Slot, &str)> {
    let slot = uses::variable(made)?;
    Some((slot, made.context.variable_name(slot)?))
}

fn is_in_own_loop(point: Point) -> bool {
    point.loop_depth() > point.context.loop_depth()
}

fn is_slice_store(user: Point, index: usize, value: Point) -> bool {
    (index == 2 && user.library_function().as_deref() == Some("setindex!"))
        && slice_dimensions(user, 3) == dimensions(user.types(), value.result().ty())
}

fn is_field_store(user: Point, value: Point) -> bool {
    let (types, &[_, object, name, _]) = (user.types(), user.operands()) else { return false };
    let name = name.constant().and_then(|it| types.as_symbol(it));
    let mut fields = types.field_names(object.ty()).iter().zip(types.field_types(object.ty()));
    user.library_function().as_deref() == Some("setproperty!")
        && fields.any(|(&field, &ty)| Some(field) == name && ty == value.result().ty())
}

/// `If a and b, do this.`, or `Do this.`
fn provided(conditions: &[String], advice: String) -> String {
    match conditions {
        [] => advice[..1].to_uppercase() + &advice[1..],
        _ => format!("If {}, {advice}", conditions.join(" and ")),
    }
}

/// For `a = a + b`.
fn update(fusion: &Fusion, slot: Slot, name: &str, code: &Code) -> Option<String> {
    let (root, line) = (fusion.root, code.in_place(Some(name)));
    let mut conditions = Vec::new();
    if fusion.has(Step::Broadcast) {
        conditions.push(format!("`{name}` keeps its size"));
    }
    match safety::hold_on_variable(root, slot) {
        Hold::Kept => return None,
        Hold::Passed(function) => conditions.push(format!("`{function}` does not keep `{name}`")),
        Hold::None | Hold::Returned => {}
    }
    let is_other = |it: &Point| is_in_own_loop(*it) && it.at.abs_diff(root.at) > 1;
    let is_set_elsewhere = uses::assignments(root.context, slot)?.iter().any(is_other);
    let advice = if safety::is_made_here(root, slot) {
        format!("write {line}, which works in place.")
    } else if is_in_own_loop(root) && !is_set_elsewhere {
        format!("write `{name} = copy({name})` once before the loop, and {line} here.")
    } else {
        (root.loop_depth() > 0).then_some(())?;
        conditions.push(format!("no other code needs what was in the array that `{name}` names"));
        format!("write {line}, which overwrites it.")
    };
    Some(provided(&conditions, advice))
}

/// For an array that each turn is done with. `refill` is the code that fills one called `name`.
fn made_once(made: Point, name: &str, refill: &str) -> Option<String> {
    let ty = made.result().ty();
    let (variable, mut conditions) = (named_variable(made), vec![SAME_SIZE.to_owned()]);
    let others = variable.map_or(Some(Vec::new()), |it| uses::assignments(made.context, it.0))?;
    let is_local = |slot: Slot| slot.index() >= made.context.frame().code.body.argument_count;
    let is_own = variable.is_none_or(|(slot, _)| {
        others.len() == 1 && is_local(slot) || safety::is_made_here(made, slot)
    });
    // The calls of a recursion cannot share an array that is passed in.
    let is_apart = is_in_own_loop(made) || !is_in_recursion(made.context);
    (made.loop_depth() > 0 && is_own && is_apart).then_some(())?;
    match safety::hold_on(made) {
        Hold::Kept => return None,
        Hold::Passed(function) => conditions.push(format!("`{function}` does not keep it")),
        Hold::Returned if !is_in_own_loop(made) => {
            conditions.push("the caller is done with it before the next call".to_owned());
        }
        Hold::None | Hold::Returned => {}
    }
    // A variable that has an array before the loop may be read before it gets this one.
    if let Some(first) = others.first().filter(|it| it.at < made.at) {
        let is_alike = others.iter().all(|it| it.result().ty() == ty);
        let is_sure = is_alike && super::certainty::runs_with_frame(*first);
        conditions[0] = format!("`{name}` has this size already");
        return is_sure.then(|| provided(&conditions, format!("write {refill} here.")));
    }
    let place = match made.loop_depth() - made.context.loop_depth() {
        0 => format!("before the loop that calls {}, pass it in", made.context.name()),
        1 => "before the loop".to_owned(),
        _ => "before the loops".to_owned(),
    };
    let is_in_task =
        made.outwards().any(|it| it.context.entry().is_some_and(|it| it.way == Way::Task));
    let tasks = if is_in_task { " Each task needs an array of its own." } else { "" };
    let array = format!("`{name} = {}(undef, …)`", written_type(made.context, ty)?);
    let advice = format!("make {array} of that size {place}, and write {refill} here.{tasks}");
    Some(provided(&conditions, advice))
}

/// For `sum(v .^ 2)` and `sum(abs.(v))`. Of all functions, only these have a sum of no items.
fn reduction(fusion: &Fusion, source: &Source) -> Option<String> {
    let (root, (user, _)) = (fusion.root, sole_use(fusion.root)?);
    let is_sum = user.library_function()? == "sum" && user.operands().len() == 2;
    let (function, arguments) =
        source.call(root).filter(|_| is_sum && fusion.arrays() == 1)?.called()?;
    let element = root.types().params_of(root.result().ty(), TypeName::ARRAY)?[0];
    let is_real = element == Ty::INT || is_base(root.types(), element, "AbstractFloat");
    let texts: Vec<_> = arguments.iter().map(|&it| Node::text(it)).collect();
    let (function, array) = match (function.text().trim_start_matches('.'), &texts[..]) {
        ("^", [array, "2"]) if is_real => ("abs2", array),
        (function @ ("abs" | "abs2"), [array]) => (function, array),
        _ => return None,
    };
    let is_alone = fusion.steps.len() == 2 && !fusion.is_opaque();
    is_alone.then(|| format!("Write `sum({function}, {array})`, which makes no array."))
}
