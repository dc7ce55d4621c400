//! Printed names, and which of them surely are Julia's builtins and intrinsics.

use super::brackets::{matches, parenthesized, parts, split_once};
use super::terms::is_listed;
use crate::ir::{Builtin, Intrinsic, Primitive};

/// The builtins that every module sees. Under `Main`, any other name may be the user's own.
const EXPORTED: &str = "=== <: isa typeof typeassert throw tuple getfield setfield! swapfield! \
    modifyfield! replacefield! fieldtype nfields isdefined applicable getglobal setglobal!";

/// The builtins for which Base has, or has had, an ordinary function of the same name.
const SHADOWED: &str = "sizeof ifelse finalizer invokelatest invoke_in_world";

/// Primitives of other Julias, or for definitions, of which the engine knows nothing.
pub const UNMODELLED: &str = "rem_float rem_float_fast fpislt _apply_pure _structtype _abstracttype \
    _primitivetype _setsuper! _typebody! _equiv_typedef set_binding_type! _defaultctors _import _using \
    declare_const declare_global";

/// What Julia 1.12 prints before a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Absent,
    Primitive,
    Dynamic,
}

pub fn is_operator(word: &str) -> bool {
    let is_symbolic =
        |c: char| "+-*/\\^%<>=!&|~:$".contains(c) || !(c.is_ascii() || c.is_alphanumeric());
    let first = word.chars().next();
    matches!(word, "isa" | "in")
        || (first.is_some_and(is_symbolic) && word.chars().all(|c| is_symbolic(c) || !c.is_ascii()))
}

pub fn is_name(text: &str) -> bool {
    // The variable that gathers keywords keeps its dots: `options...`, or `options...@_3`.
    let text = match text.split_once("...") {
        Some((name, place)) if place.is_empty() || place.starts_with("@_") => name,
        _ => text,
    };
    let is_letter = |c: char| {
        c.is_alphanumeric()
            || "_!#@".contains(c)
            || !(c.is_ascii() || c.is_whitespace() || c.is_control())
    };
    let is_quoted =
        text.strip_prefix("var\"").is_some_and(|it| it.find('"') == Some(it.len().wrapping_sub(1)));
    is_quoted
        || (!text.is_empty()
            && !text.starts_with(|c: char| c.is_ascii_digit() || "!√∛¬".contains(c))
            && text.chars().all(is_letter))
}

/// Whether two words or values follow each other outside brackets, as in hardly any constant.
pub fn is_phrase(text: &str) -> bool {
    let is_word = |it: &str| {
        it != "where" && it.strip_prefix('%').unwrap_or(it).starts_with(char::is_alphanumeric)
    };
    let words = || parts(text, " ").map(is_word);
    words().zip(words().skip(1)).any(|(first, second)| first && second)
}

/// Whether a line starts as only a printed call does, so that it is a statement without a number.
pub fn is_call(text: &str) -> bool {
    let starts = ["invoke ", "dynamic ", "builtin ", "intrinsic "];
    let code =
        starts.into_iter().fold(text, |text, label| text.trim_start_matches(label).trim_start());
    let is_julias = ["Base.", "Core.", "Main.", "%", "$(Expr("]
        .iter()
        .any(|it| code.trim_start_matches('(').starts_with(it));
    let code = split_once(code, "::").map_or(code, |it| it.0);
    is_julias && code.contains('(') && matches(code, " ").next().is_none()
}

/// `f` for `Main.f`, `Main.:(var"f")` and `(f)`.
pub fn bare_name(mut name: &str) -> &str {
    name = name.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(name);
    name = matches(name, ".")
        .last()
        .filter(|&at| at + 1 < name.len())
        .map_or(name, |at| &name[at + 1..]);
    name = name.strip_prefix(':').filter(|it| !it.is_empty()).unwrap_or(name);
    name = name.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(name);
    name.strip_prefix("var\"").and_then(|it| it.strip_suffix('"')).unwrap_or(name)
}

/// `Base.Math.sin` as its module and its bare name.
pub fn qualified(text: &str) -> Option<(&str, &str)> {
    let at = matches(text, ".").last()?;
    let (module, name) = (&text[..at], &text[at + 1..]);
    let is_plain = is_name(name)
        || is_operator(name)
        || name.strip_prefix(':').is_some_and(|it| is_name(it) || parenthesized(it).is_some());
    (is_plain && module.split('.').all(is_name)).then(|| (module, bare_name(name)))
}

/// The builtin or intrinsic that a name surely is.
pub fn primitive(module: &str, name: &str, label: Label) -> Option<Primitive> {
    let root = module.split('.').next().unwrap_or_default();
    let is_julias = matches!(root, "" | "Core" | "Base");
    let found = match name {
        "_apply" => Primitive::Builtin(Builtin::ApplyIterate),
        "_call_latest" | "_apply_latest" => Primitive::Builtin(Builtin::InvokeLatest),
        "_call_in_world" => Primitive::Builtin(Builtin::InvokeInWorld),
        "memoryref" if label != Label::Dynamic && root == "Core" => {
            Primitive::Builtin(Builtin::MemoryRefNew)
        }
        _ => name
            .parse()
            .map(Primitive::Intrinsic)
            .or_else(|_| name.parse().map(Primitive::Builtin))
            .ok()?,
    };
    let is_sure = match label {
        Label::Primitive => true,
        Label::Dynamic => false,
        Label::Absent => {
            root == "Core"
                || (is_julias && !is_listed(SHADOWED, name))
                || is_listed(EXPORTED, name)
                || (root != "Main" && found == Primitive::Intrinsic(Intrinsic::Llvmcall))
        }
    };
    is_sure.then_some(found)
}
