//! An open input, and the one place where a paste is told from a program.

use std::sync::Arc;

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::capture::partial_warnings;
use super::input::Contents;
use super::program::caught;
use super::{Entry, Input, Program, Unavailable};
use crate::infer::Monitor;
use crate::julia::Abort;
use crate::paste::{Paste, needs_julia};

/// A request that an explorer answers, in one way for a program and in another for a paste.
pub trait Inquiry: Sized + Send + 'static {
    type Answer: Send + 'static;

    /// What it asks for, as in "the call tree needs Julia".
    const WHAT: &str = "this";
    /// Whether answering it may run code that includes more files.
    const MAY_LOAD_FILES: bool = false;
    /// Whether its answer can stand when Julia is lost on the way. It must then put the work that
    /// needs the facts in `TreeCache::checked` itself.
    const OUTLIVES_JULIA: bool = false;

    fn of_program(self, program: &mut Program) -> Result<Self::Answer>;

    fn of_paste(self, _paste: &Paste) -> Result<Self::Answer> {
        bail!(Unavailable(needs_julia(Self::WHAT).to_string()))
    }
}

pub struct Explorer {
    opened: Opened,
    warned: FxHashSet<String>,
}

enum Opened {
    Program(Box<Program>),
    Paste(Box<Paste>),
}

impl Explorer {
    pub fn open(
        input: &Input,
        wants_reference: bool,
        abort: &Abort,
        monitor: Arc<Monitor>,
    ) -> Result<Self> {
        let opened = match caught(|| input.open(abort))?? {
            Contents::Facts(reader) => {
                let mut program = Program::new(input, reader, monitor);
                program.oracle.is_wanted = wants_reference;
                Opened::Program(Box::new(program))
            }
            Contents::Paste(paste) => Opened::Paste(Box::new(paste)),
        };
        Ok(Self { opened, warned: FxHashSet::default() })
    }

    /// Takes these modules, and no other package but that of a call itself, for the user's own.
    pub fn own(&mut self, modules: &[String]) {
        if let Some(program) = self.program() {
            program.trees.world.ownership.name(modules);
        }
    }

    /// Whether types are spelled by their structure alone, and frames as the compiler names them.
    /// JSON has them so, since scripts compare its text.
    pub fn set_plain(&mut self, is_plain: bool) {
        if let Some(program) = self.program() {
            program.trees.world.types.set_plain(is_plain);
        }
    }

    pub fn ask<I: Inquiry>(&mut self, inquiry: I) -> Result<I::Answer> {
        match &mut self.opened {
            Opened::Program(program) if I::OUTLIVES_JULIA => {
                program.isolated(|it| inquiry.of_program(it))
            }
            Opened::Program(program) => program.guarded(|it| inquiry.of_program(it)),
            Opened::Paste(paste) => caught(|| inquiry.of_paste(paste))?,
        }
    }

    /// The calls that the user gave, or else those that the input holds.
    pub fn entries(&self, given: &[String]) -> Result<Vec<Entry>> {
        match &self.opened {
            Opened::Program(program) => program.connection.entries(given),
            Opened::Paste(paste) => {
                let calls = if given.is_empty() { &paste.names } else { given };
                Ok(calls.iter().map(|call| Entry { call: call.clone(), hint: None }).collect())
            }
        }
    }

    pub(super) fn program(&mut self) -> Option<&mut Program> {
        match &mut self.opened {
            Opened::Program(program) => Some(program),
            Opened::Paste(_) => None,
        }
    }

    pub fn has_lost_julia(&mut self) -> bool {
        self.program().is_some_and(|program| program.connection.has_lost_julia())
    }

    /// Whether Julia was lost in its own inference, and so would last if it were not asked for that.
    pub fn has_lapsed(&mut self) -> bool {
        self.program().is_some_and(|program| program.oracle.lapse().is_some())
    }

    /// The warnings that have not been handed out yet.
    pub fn new_warnings(&mut self) -> Vec<String> {
        let Some(program) = self.program() else { return Vec::new() };
        let Program { connection, oracle, .. } = &*program;
        let mut warnings = connection.reader.warnings();
        warnings.extend(partial_warnings(program));
        warnings.extend(oracle.lapse().map(|how| format!("not compared with Julia: {how}")));
        warnings.extend(connection.absent_modules());
        warnings.retain(|warning| self.warned.insert(warning.clone()));
        warnings
    }

    /// For a process that is about to exit, which frees the memory sooner than dropping it would.
    pub fn close(mut self) {
        if self.program().is_none_or(|program| !program.connection.reader.is_live()) {
            std::mem::forget(self);
        }
    }
}
