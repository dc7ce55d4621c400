//! Why a statement allocates, in the user's terms.

use rustc_hash::FxHashMap;

use super::When;
use super::certainty::runs_with_line;
use super::fusion::dimensions;
use super::idioms::{GROWING, idiom, is_comprehension};
use super::reuse::of_maker;
use super::safety::{Hold, hold_on, is_array};
use super::search::{Site, locate, owner};
use crate::diagnostics::point::Point;
use crate::diagnostics::source::SourceLoc;
use crate::ir::Op;
use crate::opt::codegen::{Escape, Sink, Work};
use crate::types::{Shape, Ty, TypeName};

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

pub fn because(reason: impl Into<String>, advice: Option<String>) -> Explained {
    Explained { reason: reason.into(), advice, ..Explained::default() }
}

/// A statement that gives a new object answers for that object's parts and scratch space too, and
/// one that fills a collection for all of that collection's buffers.
pub fn without_parts(sites: Vec<Site>) -> Vec<Site> {
    let statement = |site: &Site| (site.own.context.frame().instance.method, site.own.at);
    let mut wholes: FxHashMap<_, usize> = FxHashMap::default();
    let mut kept: Vec<Site> = Vec::new();
    for mut site in sites {
        // Whichever way it goes, a comprehension gives a new array.
        if site.class == Class::Made && is_comprehension(site.own) && runs_with_line(site.own) {
            site.when = When::Always;
        }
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
    let function = own.library_function()?;
    let result = own.result().ty();
    let is_object = types.is_concrete(result) && !types.is_bits(result);
    match own.operands().get(1) {
        Some(collection) if GROWING.contains(&&*function) => Some(collection.ty()),
        _ if function.ends_with('!') || function == "write" => Some(site.ty),
        _ => (is_object && (!types.is_stored_inline(result) || is_array(own, result)))
            .then_some(result),
    }
}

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
        Class::Made => match own.library_function().and_then(|name| idiom(own, &name)) {
            Some(explained) => explained,
            None => {
                let advice = own.library_function().and_then(|it| of_maker(own, &it));
                let explained = made(site, &ty, &subject);
                Explained { advice: explained.advice.or(advice), ..explained }
            }
        },
    }
}

/// For a site with no advice. None of these claims that a change is safe.
pub fn remark(site: &Site) -> &'static str {
    let (own, types) = (site.own, site.own.types());
    let is_vector = types.params_of(site.ty, TypeName::ARRAY).is_some();
    match site.class {
        _ if site.when == When::Unknown => {
            "rlyeh cannot tell whether it allocates. `rlyeh profile` measures that."
        }
        Class::Boxed(_) if site.point == own => {
            "Give the place that it goes to a concrete type, if you can."
        }
        _ if site.ty == Ty::STRING => {
            "Each string is a new object. If it is only printed, give its parts to `print`. If it \
             is only a key, a tuple of its parts needs no memory."
        }
        _ if is_vector && is_short(own) => {
            "For so few elements, a tuple or an `SVector` from StaticArrays needs no memory."
        }
        _ if own.result().ty() == site.ty && hold_on(own) == Hold::Kept => {
            "It is stored or handed on, so rlyeh knows no way to reuse it. `rlyeh profile` shows \
             whether it costs much."
        }
        _ => {
            "rlyeh knows no change that is sure to avoid it. `rlyeh profile` shows whether it costs much."
        }
    }
}

/// Whether a statement makes an array of a few elements, and says how many.
fn is_short(own: Point) -> bool {
    const MOST_ELEMENTS: i64 = 8;
    let (types, operands) = (own.types(), own.operands());
    let length = match own.library_function().as_deref() {
        Some("vect") => Some(operands.len() as i64 - 1),
        Some("zeros" | "ones" | "rand" | "randn")
            if dimensions(types, own.result().ty()) == Some(1) =>
        {
            operands.last().and_then(|it| types.as_int(it.constant()?))
        }
        _ => None,
    };
    length.is_some_and(|it| (1..=MOST_ELEMENTS).contains(&it))
}

pub fn with_article(ty: &str) -> String {
    format!("{} {ty}", if ty.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" })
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
    because(format!("{} is boxed {what}", with_article(ty)), advice)
}

fn made(site: &Site, ty: &str, subject: &str) -> Explained {
    let (own, types) = (site.own, site.own.types());
    if site.ty == Ty::BOX {
        let advice = "`rlyeh check` says how to unbox the variable.".to_owned();
        return because("a variable that a closure captures is kept in a box", Some(advice));
    }
    // A library's own objects and arrays nearly always escape, and the way they do is no help.
    let is_made_here =
        own.result().ty() == site.ty && site.point.context.depth() <= own.context.depth() + 2;
    let is_telling = own.context.owns_type(site.ty) || (is_made_here && !is_array(own, site.ty));
    let escape = site.object.as_ref().filter(|_| is_telling);
    let Some((context, events, index)) = escape else {
        let verb = if site.when == When::Always { "makes" } else { "may make" };
        return because(format!("{subject} {verb} a new {ty}"), None);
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
            Escape::Handled => "kept across a `try`".to_owned(),
            Escape::Addressed => "used through a pointer".to_owned(),
        };
        (part, owner(point).place())
    };
    let mut escape: Vec<_> = escape.iter().map(step).collect();
    escape.dedup();
    let kind =
        if types.shape_of(site.ty) == Some(Shape::Mutable) { "mutable" } else { "recursive" };
    let last = escape.last().map_or(String::new(), |last| format!(": it is {}", last.0));
    Explained { escape, ..because(format!("a {kind} {ty} is made and escapes{last}"), None) }
}
