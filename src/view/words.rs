//! Effects and remarks in the words of one who has never met a compiler.

use super::typing::type_text;
use super::{Role, Row, Toggles};
use crate::infer::{self, Claim, Effects};
use crate::listing::{Remark, Thrown};

/// `same result each time, no side effects, may throw DomainError`.
pub fn behaviour(effects: Option<Effects>, thrown: Option<&Thrown>, toggles: Toggles) -> Row {
    let [result, changes, throwing, ending] = effects.map(phrases).unwrap_or_default();
    let dim = |text: &str| (!text.is_empty()).then(|| Row::of(Role::Dim, text));
    let throwing = match thrown.and_then(Thrown::ty) {
        None | Some("Any") => dim(throwing),
        Some(ty) => {
            Some(Row::of(Role::Dim, "may throw ").then(type_text(Role::Julia, ty, toggles)))
        }
    };
    Row::joined([dim(result), dim(changes), throwing, dim(ending)].into_iter().flatten(), ", ")
}

/// What is now said of some code that was not before, or else the letters that changed.
pub fn effects_change(was: Effects, now: Effects) -> String {
    let changed = phrases(was).into_iter().zip(phrases(now)).filter(|(was, now)| was != now);
    let words: Vec<_> = changed.map(|it| if it.1.is_empty() { "ends" } else { it.1 }).collect();
    match words.is_empty() {
        true => format!("effects {was} → {now}"),
        false => format!("now: {}", words.join(", ")),
    }
}

/// On its result, what it changes, throwing and ending. What is not proved is only said to be possible.
fn phrases(effects: Effects) -> [&'static str; 4] {
    let result = match effects.consistent {
        Claim::ALWAYS => "same result each time",
        Claim::IF_NOT_RETURNED => "may give a new object each time",
        _ => "result may vary",
    };
    let changes = match effects.effect_free {
        Claim::ALWAYS => "no side effects",
        Claim::IF_INACCESSIBLE_MEMORY => "may write to mutable objects",
        _ => "may have side effects",
    };
    let throwing = if effects.nothrow { "never throws" } else { "may throw" };
    [result, changes, throwing, if effects.terminates { "" } else { "not proved to end" }]
}

pub fn dynamic(function: Option<&str>) -> String {
    let of = function.map(|name| format!(" of {name}")).unwrap_or_default();
    format!("Dynamic call{of}: Julia looks up the method each time, which is slow.")
}

/// A remark as a sentence, with what follows from it.
pub fn explained(remark: &Remark) -> String {
    use infer::Remark::*;
    let remark = match remark {
        Remark::Inference(remark) => remark,
        Remark::MaybeUndefined(name) => {
            return format!("{name} may have no value yet, so Julia checks it here.");
        }
        Remark::Paste(note) => return note.clone(),
    };
    let fixed = match remark {
        TooManyMethods { limit } => {
            return format!(
                "The types fit more than {limit} methods, too many to infer the result."
            );
        }
        NoMethod => "No method takes these arguments, so the call throws a MethodError.",
        UnknownCallee => "Which function this calls is known only at run time.",
        OtherWorld => "The call may run methods that are defined later, so its result is unknown.",
        RecursionLimited => {
            "The types grow at each turn of a recursion, so inference settled for a wider one."
        }
        OnErrorPath => "This only builds an error, and this Julia does not infer such code.",
        Deprecation => "This only warns of a deprecation, and this Julia does not infer it.",
        Sketched => "The types are abstract, so rlyeh looked no further into the library.",
        GeneratorNotRun => "A @generated method has code only once the types are concrete.",
        MissingFact(_) | Unmodelled(_) | NestedTooDeep | TooManyVariables | OutOfBudget => {
            return format!("rlyeh gave up here, and Julia may know more ({remark}).");
        }
    };
    fixed.to_owned()
}
