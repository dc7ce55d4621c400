//! Writes answers to standard output, and all else to standard error.

use std::io::{self, ErrorKind, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use serde::Serialize;

use super::args::Format;
use super::json;
use crate::ir::escaped;

/// The exit status, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Found = 1,
    Failed = 2,
}

/// What would have gone to standard output and error.
#[derive(Default)]
pub struct Printed {
    pub out: String,
    pub err: String,
}

fn capture() -> MutexGuard<'static, Option<Printed>> {
    static CAPTURE: Mutex<Option<Printed>> = Mutex::new(None);
    CAPTURE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps what a command prints, for a caller that is not a shell.
pub fn captured<T>(command: impl FnOnce() -> T) -> (T, Printed) {
    *capture() = Some(Printed::default());
    let outcome = command();
    (outcome, capture().take().unwrap_or_default())
}

/// A reader may stop early, as `head` does. The work goes on, since the exit status is still read.
pub fn emit(text: &str) -> io::Result<()> {
    if let Some(printed) = &mut *capture() {
        printed.out += text;
        return Ok(());
    }
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn json_line(object: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(object)? + "\n")
}

pub fn failure_line(call: &str, error: &anyhow::Error) -> Result<String> {
    json_line(&json::Outcome { call, error: Some(format!("{error:#}")) })
}

pub fn report_failure(call: &str, error: &anyhow::Error, format: Format) -> Result<Status> {
    match format {
        Format::Text => complain("error", &format!("{call}: {error:#}")),
        Format::Json => emit(&failure_line(call, error)?)?,
    }
    Ok(Status::Failed)
}

/// Writes to standard error, which may be closed: then there is no one left to tell.
pub fn complain(level: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(escaped).collect();
    let text = format!("{level}: {}\n", lines.join("\n"));
    match &mut *capture() {
        Some(printed) => printed.err += &text,
        None => drop(io::stderr().write_all(text.as_bytes())),
    }
}
