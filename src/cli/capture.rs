//! `rlyeh capture`: gathers each call, and writes those that could be had.

use std::path::Path;

use anyhow::{Result, ensure};

use super::args::{Format, Subject, has_extension};
use super::batch::{open, revive, warn};
use super::output::{Status, complain, emit, json_line, report_failure};
use super::{json, progress};
use crate::explore::{Explorer, Gather, Input, WriteCapture};

/// A call that has not failed so far.
struct Wanted<'a> {
    call: &'a str,
    with_reference: bool,
    is_reported: bool,
}

pub fn capture(
    subject: &Subject,
    output: &Path,
    no_source: bool,
    format: Format,
) -> Result<Status> {
    let name = output.display();
    check_destination(output)?;
    ensure!(
        matches!(subject.input()?, Input::Live(_)),
        "a capture is made from a live Julia: give a program (.jl) or none, and --call"
    );
    let (mut explorer, _) = open(subject)?;
    let captured = gather(&mut explorer, subject, format)?;
    ensure!(!captured.is_empty(), "no call could be captured, so {name} was not written");
    let (count, asked) = (captured.len(), subject.calls.len());
    let write = WriteCapture { calls: captured, path: output.into(), with_source: !no_source };
    progress::during("writing", || explorer.ask(write))?;
    let source = match no_source {
        true => "with your lowered code but not your source lines",
        false => "with your source lines; --no-source leaves them out",
    };
    complain("note", &format!("{name} holds {count} of {asked} calls, {source}"));
    Ok(if count == asked { Status::Done } else { Status::Failed })
}

pub fn check_destination(output: &Path) -> Result<()> {
    let name = output.display();
    ensure!(has_extension(output, "jlir"), "a capture's name ends in .jlir, and {name} does not");
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {name}: its folder does not exist");
    Ok(())
}

/// Gives the calls whose facts the explorer then holds.
fn gather(explorer: &mut Explorer, subject: &Subject, format: Format) -> Result<Vec<String>> {
    let with_reference = !subject.common.no_reference;
    let calls = subject.calls.iter();
    let mut wanted: Vec<_> =
        calls.map(|call| Wanted { call, with_reference, is_reported: false }).collect();
    let mut done = 0;
    while let Some(Wanted { call, with_reference, is_reported }) = wanted.get_mut(done) {
        let layers = subject.common.layers;
        let gather = Gather { call: call.to_string(), layers, with_reference: *with_reference };
        let outcome = progress::during(call, || explorer.ask(gather));
        warn(explorer);
        match outcome {
            Ok(shortfall) => {
                if !std::mem::replace(is_reported, true) {
                    shortfall.note(call).iter().for_each(|note| complain("note", note));
                    if format == Format::Json {
                        emit(&json_line(&json::Outcome { call, error: None })?)?;
                    }
                }
                done += 1;
            }
            Err(_) if explorer.has_lapsed() => {
                complain("warning", &format!("{call} is captured without Julia's own inference"));
                *with_reference = false;
            }
            Err(error) => {
                report_failure(call, &error, format)?;
                wanted.remove(done);
            }
        }
        // A new Julia numbers its facts anew, so the earlier calls are gathered again.
        if !wanted.is_empty() && revive(explorer, subject)? {
            done = 0;
        }
    }
    Ok(wanted.iter().map(|wanted| wanted.call.to_owned()).collect())
}
