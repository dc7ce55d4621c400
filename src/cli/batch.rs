//! Takes each call in turn, so that one bad call does not stop the others.

use anyhow::{Result, ensure};

use super::args::Subject;
use super::output::{Status, complain};
use super::progress;
use crate::explore::{Entry, Explorer, Input};
use crate::julia::Abort;

/// `ask` runs under a line of progress, so only `report` may print. Gives the worst status.
pub fn each_call<T>(
    subject: &Subject,
    ask: impl Fn(&mut Explorer, &str) -> Result<T>,
    mut report: impl FnMut(&str, Result<T>) -> Result<Status>,
) -> Result<Status> {
    let (mut explorer, entries) = open(subject)?;
    let mut status = Status::Done;
    for Entry { call, .. } in &entries {
        revive(&mut explorer, subject)?;
        let outcome = progress::during(call, || ask(&mut explorer, call));
        warn(&mut explorer);
        status = status.max(report(call, outcome)?);
    }
    explorer.close();
    Ok(status)
}

pub fn open(subject: &Subject) -> Result<(Explorer, Vec<Entry>)> {
    let input = subject.input()?;
    let is_live = matches!(input, Input::Live(_));
    ensure!(
        !is_live || !subject.calls.is_empty(),
        "name the call to explore, as in --call 'f(1.0, ::Int)'"
    );
    let explorer = progress::during(if is_live { "starting Julia" } else { "reading" }, || {
        Explorer::open(
            &input,
            !subject.common.no_reference,
            &Abort::default(),
            progress::MONITOR.clone(),
        )
    })?;
    let entries = explorer.entries(&subject.calls)?;
    Ok((explorer, entries))
}

/// Starts a new Julia if an earlier call ended the last one, and tells whether it did.
pub fn revive(explorer: &mut Explorer, subject: &Subject) -> Result<bool> {
    let is_lost = explorer.has_lost_julia();
    if is_lost {
        *explorer = open(subject)?.0;
    }
    Ok(is_lost)
}

pub fn warn(explorer: &mut Explorer) {
    explorer.new_warnings().iter().for_each(|warning| complain("warning", warning));
}
