//! A program that is open, whose facts come from a live Julia or a capture.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::measure::Profiles;
use super::{Entry, Input, Unavailable};
use crate::agreement::Oracle;
use crate::infer::Monitor;
use crate::julia::{self, Abort, Live};
use crate::profile::{self, Profile};
use crate::read::Reader;
use crate::tree::TreeCache;
use crate::triage::SourceFile;
use crate::types::Memo;
use crate::world::World;

/// A request borrows the parts that it needs.
pub struct Program {
    pub connection: Connection,
    pub trees: TreeCache,
    pub oracle: Oracle,
    pub(super) profiles: Profiles,
}

/// Where the facts come from.
pub struct Connection {
    pub reader: Rc<Reader>,
    world: Rc<World>,
    pub(super) input: Input,
    pub(super) source_files: Memo<String, Option<Arc<SourceFile>>>,
}

impl Program {
    pub(super) fn new(input: &Input, reader: Reader, monitor: Arc<Monitor>) -> Self {
        let reader = Rc::new(reader);
        let world = Rc::new(World::new(reader.clone()));
        if matches!(input, Input::Live(it) if it.program.is_some() && it.package.is_none()) {
            reader.set_has_program();
        }
        world.ownership.has_program.set(reader.has_program());
        Self {
            trees: TreeCache::new(world.clone(), monitor),
            oracle: Oracle::new(reader.clone(), world.clone()),
            connection: Connection {
                reader,
                world,
                input: input.clone(),
                source_files: Memo::default(),
            },
            profiles: Profiles::default(),
        }
    }

    pub fn start(options: &julia::Options, monitor: Arc<Monitor>) -> Result<Self> {
        let reader = julia::start(options, &Abort::default())?;
        Ok(Self::new(&Input::Live(options.clone()), reader, monitor))
    }

    /// What has been measured of a call: by a run, in the capture, or by the user in their REPL.
    pub fn profile(&mut self, call: &str) -> Option<Arc<Profile>> {
        let Self { connection, trees, profiles, .. } = self;
        let reader = &connection.reader;
        profiles.of(call, || {
            // After a reload, the REPL's samples are of code that has since been edited.
            if connection.repl().is_none() || profiles.follows_reload {
                return Profile::from_json(&reader.profile(call)?).ok();
            }
            let taken = profile::taken(reader)?;
            let method =
                connection.world.method(trees.matches(call).ok()?.found.first()?.method)?;
            let name = connection.world.types.text(method.name);
            taken.has_function(name, &method.file).then_some(())?;
            reader.set_profile(call, &serde_json::to_string(&taken).ok()?);
            Some(taken)
        })
    }

    /// Does one piece of work. A failure of the facts replaces its outcome.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = self.isolated(work);
        self.trees.checked(|_| outcome)
    }

    /// Turns a panic into an error of this work alone, and drops the trees that it may have spoilt.
    pub(super) fn isolated<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        caught(|| work(self)).unwrap_or_else(|bug| {
            self.trees.clear();
            self.trees.checked(|_| Err(bug))
        })
    }
}

impl Connection {
    pub fn live(&self) -> Option<Live<'_>> {
        Live::of(&self.reader, &self.world.types)
    }

    /// The Julia of the REPL that started us.
    pub fn repl(&self) -> Option<Live<'_>> {
        self.live().filter(|_| matches!(self.input, Input::Repl(_)))
    }

    /// The live Julia that `what` needs, or else advice on how to get one.
    pub fn julia(&self, what: &str) -> Result<Live<'_>, Unavailable> {
        let input =
            if matches!(self.input, Input::Tour) { "the tour runs" } else { "a capture is opened" };
        self.live().ok_or_else(|| {
            Unavailable(format!(
                "{what} needs Julia, and {input} without it. Run `rlyeh prog.jl --call 'f(1.0)'` \
                 with Julia installed (https://julialang.org/install)"
            ))
        })
    }

    /// Whether the Julia has died or hung, so that only a new one can go on.
    pub fn has_lost_julia(&self) -> bool {
        self.reader.is_live() && self.reader.loss().is_some()
    }

    /// The files whose edits a reload would see.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.live().and_then(Live::files).unwrap_or_default()
    }

    /// A warning for each of the modules named as the user's that Julia has not loaded.
    pub(super) fn absent_modules(&self) -> Vec<String> {
        let is_absent =
            |name: &&String| self.live().and_then(|it| it.has_module(name)) == Some(false);
        let warning = |name| format!("--own names {name}, but no module has that full name");
        self.world.ownership.named().iter().filter(is_absent).map(warning).collect()
    }

    /// Has a REPL load the user's edits. Gives a warning if it cannot see them.
    pub(super) fn revise(&self) -> Result<Option<String>> {
        let Some(repl) = self.repl() else { return Ok(None) };
        let has_revise =
            repl.revise().context("the REPL did not answer")?.map_err(anyhow::Error::msg)?;
        Ok((!has_revise).then(|| "Revise is not loaded, so edits to files are not seen".to_owned()))
    }

    /// The calls that the user gave, or else those that the input holds.
    pub(super) fn entries(&self, given: &[String]) -> Result<Vec<Entry>> {
        let opening = Vec::from_iter(self.repl().and_then(Live::opening_call));
        let held = if self.reader.is_live() { &opening } else { self.reader.calls() };
        let calls = if given.is_empty() { held } else { given };
        ensure!(self.reader.is_live() || !calls.is_empty(), "the capture holds no call");
        let entry = |call: &String| Entry { call: call.clone(), hint: self.input.hint(call) };
        Ok(calls.iter().map(entry).collect())
    }
}

pub(super) fn caught<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        anyhow!("rlyeh has a bug, please report it with this call: {message}")
    })
}
