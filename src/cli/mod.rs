//! Arguments in, text and an exit status out. Never knows about the lattice's internals.

mod allocs;
mod args;
mod assertions;
mod batch;
mod cache;
mod capture;
mod check;
mod check_json;
mod commands;
mod doctor;
mod github;
mod install;
mod json;
mod loops;
mod output;
mod print;
mod profile;
mod progress;
mod project;
mod review;
mod sarif;
mod verify;
mod workspace;

use std::process::ExitCode;

use anyhow::{Result, anyhow};

use crate::lattice::{Extension, Layer, register};
use commands::{Cli, run};
use output::{Status, complain};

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
        let registered = register(self.layers).map_err(|why| anyhow!(why));
        let outcome = registered.and_then(|()| run(arguments()?));
        crate::julia::build_missed_image();
        exit_code(outcome)
    }
}

fn arguments() -> Result<Cli> {
    let parsed = project::parse(std::env::args_os().collect(), None);
    parsed.map_err(|error| error.downcast::<clap::Error>().map_or_else(|it| it, |it| it.exit()))
}

fn exit_code(outcome: Result<Status>) -> ExitCode {
    let status = outcome.unwrap_or_else(|error| {
        complain("error", &format!("{error:#}"));
        Status::Failed
    });
    ExitCode::from(status as u8)
}
