//! Takes each call in turn, so that one bad call does not stop the others.

use anyhow::{Result, ensure};

use super::args::Subject;
use super::output::{Status, complain};
use super::progress;
use crate::diagnostics::Scope;
use crate::explore::{CheckModules, Entry, Explorer, Findings, Input};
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
    let explorer = start(&input, subject)?;
    let entries = explorer.entries(&subject.calls)?;
    Ok((explorer, entries))
}

fn start(input: &Input, subject: &Subject) -> Result<Explorer> {
    let doing = match input {
        _ if input.has_workload() => "starting Julia and running the workload",
        Input::Live(_) => "starting Julia",
        _ => "reading",
    };
    let (wants_reference, monitor) = (!subject.common.no_reference, progress::MONITOR.clone());
    progress::during(doing, || Explorer::open(input, wants_reference, &Abort::default(), monitor))
}

/// Checks a package or a program whole, unless a call is named. Gives its name too.
pub fn every_method(
    subject: &Subject,
    scope: Scope,
    prepare: impl FnOnce(&mut Explorer),
) -> Result<Option<(String, Result<Findings>)>> {
    let input = subject.input()?;
    let Some((module, name)) = subject.whole(&input) else {
        ensure!(
            !input.has_workload(),
            "--workload is for a whole package or program, with no --call"
        );
        return Ok(None);
    };
    let (modules, with_compiled) = (vec![module.to_owned()], input.has_workload());
    let request = CheckModules { modules, with_compiled, layers: subject.common.layers, scope };
    let mut explorer = start(&input, subject)?;
    prepare(&mut explorer);
    let found = progress::during(&format!("checking {name}"), || explorer.ask(request));
    warn(&mut explorer);
    explorer.close();
    Ok(Some((name, found)))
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
