//! Arguments in, text and an exit status out. Never knows about the lattice's internals.

mod args;
mod batch;
mod capture;
mod check;
mod doctor;
mod github;
mod install;
mod json;
mod output;
mod progress;
mod verify;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Parser;

use crate::explore::on_engine_thread;
use crate::lattice::{Extension, Layer, register};
use crate::tui;
use args::{Cli, Command, Subject};
use output::{complain, emit};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    Found = 1,
    Failed = 2,
}

/// The whole program, to which layers can be added.
pub struct Rlyeh {
    layers: Vec<Extension>,
}

impl Default for Rlyeh {
    fn default() -> Self {
        Self::new()
    }
}

impl Rlyeh {
    /// With rlyeh's own layers.
    pub fn new() -> Self {
        Self { layers: crate::layers::registry() }
    }

    /// Adds a layer, off until the user switches it on with the next free digit or by name.
    pub fn with_layer<L: Layer>(mut self) -> Self {
        self.layers.push(Extension::of::<L>());
        self
    }

    /// Runs on the arguments of this process. A process can do so once.
    pub fn run(self) -> ExitCode {
        exit_code(
            register(self.layers).map_err(|why| anyhow!(why)).and_then(|()| run(Cli::parse())),
        )
    }
}

fn exit_code(outcome: Result<Status>) -> ExitCode {
    let status = outcome.unwrap_or_else(|error| {
        complain("error", &format!("{error:#}"));
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn run(cli: Cli) -> Result<Status> {
    match cli.command {
        None => tui::explore(session(cli.subject)?, cli.config.as_deref(), cli.theme.as_deref())
            .map(|()| Status::Done),
        Some(Command::Render { subject, keys, size, format, theme }) => {
            emit(&tui::render(session(subject)?, &keys, size, format, theme.as_deref())?)?;
            Ok(Status::Done)
        }
        Some(Command::Show { print, stage }) => with_engine(move || batch::show(&print, stage)),
        Some(Command::Diff { print, pass, against }) => {
            with_engine(move || batch::diff(&print, pass, against.as_deref()))
        }
        Some(Command::Setup { dir }) => install::setup(dir),
        Some(Command::Completions { shell }) => install::completions(shell),
        Some(Command::Man) => install::man(),
        Some(Command::Check(check)) => with_engine(move || check::check(&check)),
        Some(Command::Doctor(doctor)) => with_engine(move || doctor::doctor(&doctor)),
        Some(Command::Verify { subject, format }) => {
            with_engine(move || verify::verify(&subject, format))
        }
        Some(Command::Capture { subject, output, no_source, format }) => {
            with_engine(move || capture::capture(&subject, &output, no_source, format))
        }
    }
}

fn session(subject: Subject) -> Result<tui::Session> {
    Ok(tui::Session {
        input: subject.input()?,
        calls: subject.calls,
        layers: subject.common.layers,
        wants_reference: !subject.common.no_reference,
    })
}

fn with_engine(work: impl FnOnce() -> Result<Status> + Send + 'static) -> Result<Status> {
    on_engine_thread(work)?.join().map_err(|_| anyhow!("rlyeh has a bug, please report it"))?
}
