//! The loops that `check --loops` lists beside its findings, as text and as JSON.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::explore::{Loop, LoopForm};
use crate::view;

#[derive(Serialize)]
pub struct JsonLoop<'a> {
    file: &'a str,
    line: u32,
    call: &'a str,
    variable: Option<&'a str>,
    innermost: bool,
    julia: Option<JsonEmitted<'a>>,
    /// Why `julia` is null.
    unknown: Option<&'a String>,
    advice: &'a [String],
}

#[derive(Serialize)]
struct JsonEmitted<'a> {
    vectorized: bool,
    lanes: Option<u32>,
    removed: bool,
    bounds_checks: &'a BTreeSet<u32>,
    checks_in_main_part: bool,
}

pub fn text(loops: &[Loop]) -> String {
    let lines: String = view::loops(loops).iter().map(|row| format!("{row}\n")).collect();
    if lines.is_empty() { lines } else { lines + "\n" }
}

pub fn json(Loop { site, julia, advice }: &Loop) -> JsonLoop<'_> {
    let emitted = julia.as_ref().ok().map(|it| {
        let lanes = if let LoopForm::Vectorized(lanes) = it.form { Some(lanes) } else { None };
        JsonEmitted {
            vectorized: lanes.is_some(),
            lanes,
            removed: it.form == LoopForm::Removed,
            bounds_checks: &it.checks,
            checks_in_main_part: !it.checks.is_empty() && !it.spares_main_part,
        }
    });
    JsonLoop {
        file: &site.place.file,
        line: site.place.line,
        call: &site.call,
        variable: site.variable.as_deref(),
        innermost: site.is_innermost,
        julia: emitted,
        unknown: julia.as_ref().err(),
        advice,
    }
}
