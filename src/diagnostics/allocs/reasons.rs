//! Why a statement allocates, in the user's terms, and what to write in its place.
//!
//! Advice is given only where the frame's own code shows that it keeps the meaning.

use rustc_hash::FxHashMap;

use super::When;
use super::search::{Site, locate, owner};
use super::uses::{self, is_array, library_function, only_reads};
use crate::diagnostics::contexts::type_name;
use crate::diagnostics::point::Point;
use crate::diagnostics::source::SourceLoc;
use crate::ir::{Op, Operand, Slot};
use crate::opt::codegen::{Escape, Sink, Work};
use crate::types::{Ty, TypeName};

/// So many calls below the user's statement, a box is still that statement's own doing.
pub const NEAR: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Made,
    Boxed(Sink),
    Dispatch,
    Foreign,
    /// A method that could not be inferred.
    Unseen,
    Error,
}

#[derive(Default)]
pub struct Explained {
    pub reason: String,
    pub advice: Option<String>,
    pub escape: Vec<(String, SourceLoc)>,
    pub is_provided_for: bool,
}

fn because(reason: impl Into<String>, advice: Option<String>) -> Explained {
    Explained { reason: reason.into(), advice, ..Explained::default() }
}

/// A statement that gives a new object answers for that object's parts and scratch space too, and
/// one that fills a collection for all of that collection's buffers.
pub fn without_parts(sites: Vec<Site>) -> Vec<Site> {
    let statement = |site: &Site| (site.own.context.frame().instance.method, site.own.at);
    let mut wholes: FxHashMap<_, usize> = FxHashMap::default();
    let mut kept: Vec<Site> = Vec::new();
    for site in sites {
        let whole = whole(&site).filter(|_| site.class == Class::Made);
        let Some(ty) = whole else {
            kept.push(site);
            continue;
        };
        let index = *wholes.entry(statement(&site)).or_insert(kept.len());
        match kept.get_mut(index) {
            Some(old) if site.ty != ty || old.object.is_some() => {
                old.when = old.when.min(site.when)
            }
            Some(old) => *old = Site { when: old.when.min(site.when), ..site },
            None => kept.push(Site {
                ty,
                object: site.object.clone().filter(|_| site.ty == ty),
                ..site
            }),
        }
    }
    kept
}

/// The type that stands for all that a statement's library function makes.
fn whole(site: &Site) -> Option<Ty> {
    let (own, types) = (site.own, site.own.types());
    let function = library_function(own)?;
    let result = own.result().ty();
    let is_object = types.is_concrete(result) && !types.is_bits(result);
    match own.operands().get(1) {
        Some(collection) if GROWING.contains(&&*function) => Some(collection.ty()),
        _ if function.ends_with('!') => None,
        _ => (is_object && (!types.is_stored_inline(result) || is_array(own, result)))
            .then_some(result),
    }
}

const GROWING: &[&str] =
    &["push!", "pushfirst!", "append!", "insert!", "resize!", "setindex!", "get!"];

pub fn explain(site: &Site) -> Explained {
    let (own, types) = (site.own, site.own.types());
    let (ty, subject) = (types.show(site.ty), subject(own));
    match site.class {
        Class::Error => because("it builds an error", None),
        Class::Unseen => because(format!("rlyeh could not infer all that {subject} calls"), None),
        Class::Foreign => {
            let name = match &site.point.statement().op {
                Op::Foreign(foreign) => foreign.name.map_or("a pointer", |name| types.text(name)),
                _ => "the runtime",
            };
            because(format!("{subject} calls C code ({name}), which cannot be seen into"), None)
        }
        Class::Dispatch if site.point == own => because(
            format!(
                "the call of {subject} is dynamic, so its result is boxed, and what it runs is not known"
            ),
            Some("`rlyeh check` names the cause of the dynamic call.".to_owned()),
        ),
        Class::Dispatch => {
            because(format!("{subject} makes a dynamic call, which cannot be seen into"), None)
        }
        Class::Boxed(sink) => boxed(own, &ty, sink),
        Class::Made => match library_function(own).and_then(|name| idiom(site, &name)) {
            Some(explained) => explained,
            None => made(site, &ty, &subject),
        },
    }
}

fn subject(own: Point) -> String {
    match own.statement().op {
        Op::Call(_) => own.function_name(),
        _ => "this line".to_owned(),
    }
}

fn boxed(own: Point, ty: &str, sink: Sink) -> Explained {
    let types = own.types();
    let (what, advice) = match sink {
        Sink::DynamicCall => (
            "to be passed to a dynamic call".to_owned(),
            Some("`rlyeh check` names the cause of the dynamic call.".to_owned()),
        ),
        Sink::Argument => {
            ("to be passed to code that is not compiled for its type".to_owned(), None)
        }
        Sink::Field(Ty::BOX) => (
            "to be stored in a variable that a closure captures".to_owned(),
            Some("`rlyeh check` says how to unbox the variable.".to_owned()),
        ),
        Sink::Field(holder) => {
            let name = types.show_name(holder);
            let advice = own.context.owns_type(holder).then(|| {
                format!("Give that field a concrete type, or give {name} a type parameter for it.")
            });
            (format!("to be stored in an abstract field of {name}"), advice)
        }
        Sink::Element(element) => {
            (format!("to be stored among elements of type {}", types.show(element)), None)
        }
        Sink::Global => ("to be stored in a global variable".to_owned(), None),
        Sink::Variable(wide) => {
            (format!("to be kept in a variable of type {}", types.show(wide)), None)
        }
        Sink::Result(wide) => (format!("to be returned as {}", types.show(wide)), None),
        Sink::Read => {
            ("since the field or element that is read is known only at run time".to_owned(), None)
        }
    };
    because(format!("a {ty} is boxed {what}"), advice)
}

fn made(site: &Site, ty: &str, subject: &str) -> Explained {
    let (own, types) = (site.own, site.own.types());
    if site.ty == Ty::BOX {
        let advice = "`rlyeh check` says how to unbox the variable.".to_owned();
        return because("a variable that a closure captures is kept in a box", Some(advice));
    }
    let escape = site.object.as_ref().filter(|_| {
        !is_array(own, site.ty) && own.context.owns_type(site.ty)
            || own.result().ty() == site.ty
                && site.point.context.depth() <= own.context.depth() + 2
                && !is_array(own, site.ty)
    });
    let Some((context, events, index)) = escape else {
        let what =
            if site.ty == Ty::STRING { "a new String".to_owned() } else { format!("a new {ty}") };
        let verb = if site.when == When::Always { "makes" } else { "may make" };
        return because(format!("{subject} {verb} {what}"), None);
    };
    let Work::Object { escape, .. } = &events[*index].what else {
        unreachable!("the site is an object's")
    };
    let step = |(origin, how): &(_, Escape)| {
        let point = locate(*context, origin);
        let part = match how {
            Escape::Stored => "stored".to_owned(),
            Escape::Returned => format!("returned from {}", context.name()),
            Escape::Passed if point.result().is_bottom() => "passed to an error".to_owned(),
            Escape::Passed => format!("passed to {}, which is not inlined", self::subject(point)),
            Escape::Merged => "merged with another branch or turn of a loop".to_owned(),
            Escape::Addressed => "its address is taken".to_owned(),
        };
        (part, owner(point).place())
    };
    let mut escape: Vec<_> = escape.iter().map(step).collect();
    escape.dedup();
    let kind = if types.shape_of(site.ty) == Some(crate::types::Shape::Mutable) {
        "mutable"
    } else {
        "recursive"
    };
    let last = escape
        .last()
        .map_or(String::new(), |last| format!(": it is {}", last.0.trim_start_matches("its ")));
    Explained { escape, ..because(format!("a {kind} {ty} is made and escapes{last}"), None) }
}

/// The ways of writing that allocate most often, by the function that the user's statement calls.
fn idiom(site: &Site, function: &str) -> Option<Explained> {
    let own = site.own;
    let (types, gives_array) = (own.types(), is_array(own, own.result().ty()));
    let arguments = own.operands().get(1..)?;
    let arrays = arguments.iter().filter(|it| is_array(own, it.ty())).count();
    let is_first = |name| {
        arguments.first().is_some_and(|it| {
            type_name(types, it.ty())
                .is_some_and(|it| types.text(types.name_parts(it).name) == name)
        })
    };
    Some(match function {
        _ if GROWING.contains(&function) => growth(own, function)?,
        "getindex" if gives_array && is_array(own, arguments.first()?.ty()) => slice(own),
        "vect" | "getindex" if gives_array && !arguments.is_empty() => {
            literal(own, function == "vect")
        }
        "collect" if is_first("Generator") => comprehension(own),
        "vcat" | "hcat" | "*" | "string"
            if own.loop_depth() > 0
                && (arrays < 2 || function != "*")
                && let Some(name) = updated(own)
                && !(gives_array && function == "*") =>
        {
            accumulation(own, function, name.1)?
        }
        "*" if gives_array && arrays == 2 && arguments.len() == 2 => product(own),
        "+" | "-" | "*" | "/" if gives_array => arithmetic(own, function),
        "materialize" if gives_array => {
            let is_reusable = own.loop_depth() > 0 && uses::uses(own).into_iter().all(only_reads);
            let advice = "If its size is always the same, make one array before the loop, and fill it with `.=`.";
            because(
                "the broadcast makes a new array for its result",
                is_reusable.then(|| advice.to_owned()),
            )
        }
        "materialize!" | "copyto!" if site.when != When::Always => Explained {
            is_provided_for: true,
            ..because("an input is copied first if it shares memory with the destination", None)
        },
        "string" => because("a new String is built", None),
        _ => return None,
    })
}

/// The variable that a statement both takes first and assigns, as in `a += b`.
fn updated<'a>(own: Point<'a>) -> Option<(Slot, &'a str)> {
    let slot = uses::variable(own).filter(|&slot| own.written(1) == Some(Operand::Slot(slot)))?;
    Some((slot, own.context.variable_name(slot)?))
}

fn growth(own: Point, function: &str) -> Option<Explained> {
    let collection = own.operands().get(1)?.ty();
    if function == "setindex!" && is_array(own, collection) {
        return None;
    }
    let slot = match own.written(1) {
        Some(Operand::Slot(slot)) => Some(slot),
        _ => None,
    };
    let name = slot.and_then(|slot| own.context.variable_name(slot));
    let is_hint = |(user, _): uses::Use| library_function(user).as_deref() == Some("sizehint!");
    let is_hinted =
        slot.is_some_and(|slot| uses::uses_of_variable(own, slot).into_iter().any(is_hint));
    let name = name.unwrap_or("the collection");
    if is_hinted {
        let reason = format!("{name} grows only past the size that `sizehint!` gave it");
        return Some(Explained { is_provided_for: true, ..because(reason, None) });
    }
    let types = own.types();
    let can_hint = type_name(types, collection).is_some_and(|it| {
        it == TypeName::ARRAY || ["Dict", "Set"].contains(&types.text(types.name_parts(it).name))
    });
    let advice = (can_hint && slot.is_some() && own.loop_depth() > 0 && function != "resize!")
        .then(|| {
            format!(
                "Call `sizehint!({name}, n)` before the loop, with the size that it will reach."
            )
        });
    Some(because(format!("{name} moves to a larger buffer whenever it is full"), advice))
}

fn slice(own: Point) -> Explained {
    let uses = uses::uses(own);
    let last = uses.iter().map(|(user, _)| user.at).max().unwrap_or(own.at);
    let is_safe = uses.iter().all(|&it| only_reads(it) && it.0.at > own.at)
        && !uses::may_mutate_after(own, last);
    let is_mask = own.operands()[2..].iter().any(|it| {
        own.types().params_as(it.ty(), TypeName::ABSTRACT_ARRAY).is_some_and(|it| it[0] == Ty::BOOL)
    });
    let advice =
        (is_safe && !is_mask).then(|| "It is only read, so write `@view` before it.".to_owned());
    because("a slice copies the elements that it takes", advice)
}

fn literal(own: Point, is_untyped: bool) -> Explained {
    const FOR_TUPLES: &[&str] =
        &["iterate", "in", "length", "sum", "prod", "maximum", "minimum", "any", "all"];
    let suits = |(user, index): uses::Use| match library_function(user).as_deref() {
        Some("getindex") => {
            index == 1 && user.operands().get(2).is_some_and(|it| it.ty() == Ty::INT)
        }
        name => name.is_some_and(|name| FOR_TUPLES.contains(&name)),
    };
    let items = &own.operands()[1..];
    let is_uniform =
        is_untyped && items.len() > 1 && items.iter().all(|it| it.ty() == items[0].ty());
    let advice = (is_uniform && uses::uses(own).into_iter().all(suits))
        .then(|| "It is only read, so write a tuple: `(a, b)` in place of `[a, b]`.".to_owned());
    because("an array literal makes a new array each time", advice)
}

fn comprehension(own: Point) -> Explained {
    let reducer = match uses::uses(own)[..] {
        [(user, 1)] if user.operands().len() == 2 && uses::variable(own).is_none() => {
            library_function(user)
        }
        _ => None,
    };
    let advice = reducer.and_then(|name| match &*name {
        "sum" => Some(
            "Leave out the square brackets, and add `; init = 0` if it can be empty.".to_owned(),
        ),
        "maximum" | "minimum" | "count" => Some("Leave out the square brackets.".to_owned()),
        _ => None,
    });
    let reason = match advice {
        Some(_) => "the comprehension makes an array that is only reduced",
        None => "the comprehension makes a new array",
    };
    because(reason, advice)
}

fn accumulation(own: Point, function: &str, name: &str) -> Option<Explained> {
    let reason = format!("{function} copies all of {name} on every turn");
    let (slot, _) = updated(own)?;
    let advice = if own.result().ty() == Ty::STRING {
        let is_only_built = uses::uses_of_variable(own, slot)
            .iter()
            .all(|it| it.0 == own || it.0.loop_depth() < own.loop_depth());
        is_only_built.then(|| format!("Print each part to one `IOBuffer`, and set `{name} *= String(take!(buffer))` after the loop."))
    } else {
        let is_vector = function == "vcat"
            && own.operands().len() == 3
            && own.operands()[1].ty() == own.result().ty();
        (is_vector && is_private(own, slot))
            .then(|| format!("Write `append!({name}, …)`, with the same second argument."))
    };
    Some(because(reason, advice))
}

fn product(own: Point) -> Explained {
    let is_reusable = own.loop_depth() > 0
        && updated(own).is_none()
        && uses::variable(own).is_none_or(|slot| own.written(2) != Some(Operand::Slot(slot)))
        && uses::uses(own).into_iter().all(only_reads);
    let advice = "If its size is always the same, make one array `C` before the loop, and write `mul!(C, A, B)` for `A * B`.";
    because("the product goes into a new array", is_reusable.then(|| advice.to_owned()))
}

fn arithmetic(own: Point, operator: &str) -> Explained {
    let is_elementwise =
        operator != "/" || !is_array(own, own.operands()[own.operands().len() - 1].ty());
    let is_product = operator == "*"
        && own.operands()[1..].iter().filter(|it| is_array(own, it.ty())).count() > 1;
    let can_dot = is_elementwise && !is_product && own.operands().len() == 3;
    if let Some((slot, name)) = updated(own) {
        let keeps_type = own.operands()[1].ty() == own.result().ty();
        let is_argument = slot.index() < own.context.frame().code.body.argument_count
            || assignments(own, slot)
                .any(|it| matches!(it.statement().op, Op::Read(Operand::Slot(_))));
        let advice = match is_argument {
            _ if !can_dot || !keeps_type || !is_only_read(own, slot) => None,
            true => Some(format!(
                "Write `{name} = copy({name})` once before the loop, and `.{operator}=` here."
            ))
            .filter(|_| own.loop_depth() > own.context.loop_depth()),
            false => is_private(own, slot)
                .then(|| format!("Write `.{operator}=`, which works in place.")),
        };
        return because(format!("`{name} {operator}= …` makes a new array each time"), advice);
    }
    let is_dotted = |point: Point| {
        matches!(
            library_function(point).as_deref(),
            Some("broadcasted" | "materialize" | "materialize!")
        )
    };
    let feeds_broadcast =
        uses::variable(own).is_none() && uses::uses(own).iter().any(|it| is_dotted(it.0));
    match feeds_broadcast || (1..3).filter_map(|index| own.producer(index)).any(is_dotted) {
        true => because(
            format!(
                "the `{operator}` has no dot, so it breaks the broadcast and makes a temporary array"
            ),
            can_dot.then(|| format!("Write `.{operator}`.")),
        ),
        false => because(format!("`{operator}` on arrays makes a new array for its result"), None),
    }
}

fn assignments(own: Point<'_>, slot: Slot) -> impl Iterator<Item = Point<'_>> {
    own.context.reached().map(|it| it.0).filter(move |it| it.statement().assigns == Some(slot))
}

/// Whether nothing keeps a hold on a variable's array while the frame runs.
fn is_only_read(own: Point, slot: Slot) -> bool {
    let is_harmless =
        |it: uses::Use| only_reads(it) || matches!(it.0.statement().op, Op::Return(_));
    let is_copied = own.context.reached().any(|(it, _)| {
        it.statement().assigns.is_some_and(|to| to != slot)
            && matches!(it.statement().op, Op::Read(_))
            && it.written(0) == Some(Operand::Slot(slot))
    });
    !is_copied && uses::uses_of_variable(own, slot).into_iter().all(is_harmless)
}

/// Whether a variable only ever holds arrays that this frame made, and that nothing else holds.
fn is_private(own: Point, slot: Slot) -> bool {
    const MAKERS: &[&str] = &[
        "zeros",
        "ones",
        "fill",
        "copy",
        "similar",
        "zero",
        "collect",
        "vect",
        "vcat",
        "materialize",
        "+",
        "-",
        "*",
        "/",
    ];
    let is_made = |it: Point| {
        let it = if matches!(it.statement().op, Op::Read(_)) {
            it.producer(0).unwrap_or(it)
        } else {
            it
        };
        let is_typed_literal = || it.types().type_parameter(it.operands()[1].ty()).is_some();
        library_function(it).is_some_and(|name| {
            MAKERS.contains(&&*name) || name == "getindex" && is_typed_literal()
        })
    };
    slot.index() >= own.context.frame().code.body.argument_count
        && assignments(own, slot).all(is_made)
        && is_only_read(own, slot)
}
