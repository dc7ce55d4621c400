//! The user splats a collection whose length is not part of its type.
//!
//! The call is then put together at run time, with each item boxed, and its method is chosen by
//! dispatch. Inference must allow for any number of arguments, so its result is often unstable too.

use std::cell::OnceCell;

use super::prelude::*;
use crate::diagnostics::advice::is_number;
use crate::diagnostics::contexts::Context;
use crate::diagnostics::tracer::open_splat;
use crate::ir::Operand;
use crate::listing::Stability;
use crate::types::Ty;

pub const KIND: Kind = Kind { root, ..Kind::NONE };

/// The operand that is splatted.
struct UnknownLengthSplat(usize);

/// Whether any of the user's frames has such a splat.
#[derive(Default)]
struct IsPresent(OnceCell<bool>);

fn root<'a>(search: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let (Candidate::Value(point) | Candidate::Call(point) | Candidate::Splat { point, .. }) =
        candidate
    else {
        return None;
    };
    match open_splat(point).filter(|_| point.is_own()) {
        // Unstable items are a second cause, which is to blame for the result.
        Some((_, item)) if is_unstable(point, item) && !matches!(candidate, Candidate::Call(_)) => {
            None
        }
        // An unstable collection, such as a tuple of unknown length, has a cause of its own.
        Some((index, _)) => (point.stability(point.operands()[index]) < Stability::Unstable)
            .then(|| Trace::new(UnknownLengthSplat(index), point, true)),
        None if matches!(candidate, Candidate::Value(_)) => of_union(search, point),
        None => None,
    }
}

pub fn is_unstable(point: Point, item: Ty) -> bool {
    Stability::of_type(point.types(), item) == Stability::Unstable
}

/// `vcat()` is a `Vector{Any}`, so the result of a splat is often a small union with such a member.
/// What a call then makes of that member is the splat's doing, and no container's.
fn of_union<'a>(search: &mut Search<'_, 'a>, call: Point<'a>) -> Option<Trace<'a>> {
    let calls = call.context.calls;
    let is_present = || {
        let mut points = calls.users_contexts().flat_map(Context::reached);
        points.any(|(point, _)| point.is_own() && open_splat(point).is_some())
    };
    let worst = call.operands().iter().map(|&it| call.stability(it)).max();
    if !call.is_own()
        || worst != Some(Stability::SmallUnion)
        || !*calls.cache::<IsPresent>().0.get_or_init(is_present)
    {
        return None;
    }
    let passed = search.operands(call, 0..call.operands().len());
    passed.filter(|trace| trace.root_as::<UnknownLengthSplat>().is_some())
}

impl Root for UnknownLengthSplat {
    fn describe(&self, call: Point) -> Rc<Cause> {
        let (types, index) = (call.types(), self.0);
        let written = match call.written(index) {
            Some(Operand::Slot(slot)) => call.context.variable_name(slot),
            Some(Operand::Global(_, name)) => Some(types.text(name)),
            _ => None,
        };
        let field = || types.as_symbol(call.producer(index)?.operands().get(2)?.constant()?);
        let name = written.or_else(|| Some(types.text(field()?)));
        let (function, ty) = (call.function_name(), types.show(call.operands()[index].ty()));
        let plain = types.plainly(|| types.show(call.operands()[index].ty()));
        let is_bases = call.function().is_some_and(|ty| !call.context.owns_type(ty));
        let cure =
            is_bases.then(|| cure(call, &function, index, written.unwrap_or("xs"))).flatten();
        let advice = match cure {
            Some(cure) if written.is_some() => format!("Write {cure}."),
            Some(cure) => format!("In place of a splat of `xs`, write {cure}."),
            None => "Pass the collection itself, to a method that loops over it, or keep the items in a tuple.".to_owned(),
        };
        let message = format!(
            "{} is splatted into {function}, and the length of a {ty} is known only at run time",
            name.unwrap_or("a collection"),
        );
        Rc::new(
            Cause::new("unknown-length-splat", name.unwrap_or(&plain), call.place())
                .saying(message, advice),
        )
    }

    /// Any other splat in a generic method may be its author's way to reach a method for the types.
    fn holds_for_any_argument(&self, call: Point) -> bool {
        call.function().is_some_and(|ty| !call.context.owns_type(ty))
            && cure(call, &call.function_name(), self.0, "").is_some()
    }

    fn is_meant(&self, _: Point, call: Point) -> bool {
        call.loop_depth() == 0 && !self.holds_for_any_argument(call)
    }

    fn is_accidental(&self) -> bool {
        true
    }
}

/// What does the same without a splat, for the functions that people splat into most.
fn cure(call: Point, function: &str, index: usize, xs: &str) -> Option<String> {
    let unless_empty = |code: String| format!("`{code}`, which needs at least one item");
    let is_alone = call.operands().len() == 4;
    let (_, item) = open_splat(call)?;
    let is_number = is_number(call.types(), item) && item != Ty::BOTTOM;
    Some(match function {
        "push!" if index == 4 && call.operands().len() == 5 => {
            format!("`append!` in place of `push!`, and `{xs}` without the dots")
        }
        _ if !is_alone => return None,
        "vect" => format!("`vec(collect({xs}))`"),
        "vcat" if is_number => format!("`vec(collect({xs}))`"),
        "string" => format!("`join({xs})`"),
        "max" => format!("`maximum({xs})`"),
        "min" => format!("`minimum({xs})`"),
        "+" | "*" => format!("`reduce({function}, {xs})`"),
        "vcat" | "hcat" | "merge" | "union" | "intersect" | "kron" if !is_number => {
            unless_empty(format!("reduce({function}, {xs})"))
        }
        _ => return None,
    })
}
