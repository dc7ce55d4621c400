//! `rlyeh verify`: whether each call's optimized code does what the original does.

use anyhow::Result;
use serde::Serialize;

use super::args::{Format, Subject};
use super::batch::each_call;
use super::output::{Status, emit, json_line, report_failure};
use crate::explore::{Explorer, Verify};
use crate::ir::escaped;
use crate::world::Verification;

pub fn verify(subject: &Subject, format: Format) -> Result<Status> {
    let ask = |explorer: &mut Explorer, call: &str| {
        explorer.ask(Verify(call.to_owned(), subject.common.layers))
    };
    each_call(subject, ask, |call, outcome| {
        let (status, verification) = match outcome {
            Ok(Ok(differs @ Verification::Differs(_))) => (Status::Found, differs),
            Ok(Ok(verification)) => (Status::Done, verification),
            Ok(Err(loss)) => (Status::Failed, Verification::NotRun(loss)),
            Err(error) => return report_failure(call, &error, format),
        };
        match format {
            Format::Text => emit(&text(call, &verification))?,
            Format::Json => emit(&json_line(&json(call, &verification))?)?,
        }
        Ok(status)
    })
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
