//! `rlyeh verify`: whether each call's optimized code does what the original does.

use anyhow::Result;
use serde::Serialize;

use super::args::{Format, Subject};
use super::batch::{open, revive, warn};
use super::output::{emit, json_line, report_failure};
use super::{Status, progress};
use crate::explore::Entry;
use crate::ir::escaped;
use crate::world::Verification;

pub fn verify(subject: &Subject, format: Format) -> Result<Status> {
    let (mut explorer, entries) = open(subject)?;
    let mut status = Status::Done;
    for Entry { call, .. } in &entries {
        revive(&mut explorer, subject)?;
        let outcome = progress::during(call, || explorer.verify(call, subject.common.layers));
        warn(&mut explorer);
        status = status.max(match outcome {
            Ok(Ok(Verification::Differs(_))) => Status::Found,
            Ok(Ok(_)) => Status::Done,
            _ => Status::Failed,
        });
        match (
            outcome.map(|verification| verification.unwrap_or_else(Verification::NotRun)),
            format,
        ) {
            (Ok(verification), Format::Text) => emit(&text(call, &verification))?,
            (Ok(verification), Format::Json) => emit(&json_line(&json(call, &verification))?)?,
            (Err(error), _) => report_failure(call, &error, format)?,
        }
    }
    Ok(status)
}

fn text(call: &str, verification: &Verification) -> String {
    let verdict = match verification {
        Verification::Same(notes) if notes.is_empty() => "same".to_owned(),
        Verification::Same(notes) => format!("same ({})", notes.join("; ")),
        Verification::Differs(difference) => format!("DIFFERENT: {difference}"),
        Verification::NotRun(reason) => format!("not verified: {reason}"),
    };
    let lines: Vec<_> = verdict.lines().map(escaped).collect();
    format!("{}: {}\n", escaped(call), lines.join("\n  "))
}

#[derive(Default, Serialize)]
struct Verified<'a> {
    call: &'a str,
    ran: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    same: Option<bool>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

fn json<'a>(call: &'a str, verification: &'a Verification) -> Verified<'a> {
    let ran = Verified { call, ran: true, ..Verified::default() };
    match verification {
        Verification::Same(notes) => Verified { same: Some(true), notes, ..ran },
        Verification::Differs(what) => {
            Verified { same: Some(false), difference: Some(what), ..ran }
        }
        Verification::NotRun(reason) => Verified { ran: false, reason: Some(reason), ..ran },
    }
}
