//! Answers queries about one input, on the engine's thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::agreement::Oracle;
use super::paste::{Paste, needs_julia};
use super::places::Place;
use super::route::declared;
use super::{Claims, Entry, Input, Page, Query, Route, Stage, Summary, Unavailable, names};
use crate::infer::{FrameId, Monitor};
use crate::julia::Abort;
use crate::lattice::Layers;
use crate::read::Reader;
use crate::tree::Lister;
use crate::tree::Tree;
use crate::types::Ty;
use crate::world::{MethodId, World};

const ONLY_PASTES: &str = "only the listings of a paste can be compared with each other";

pub struct Explorer {
    pub(super) input: Input,
    pub(super) reader: Rc<Reader>,
    /// Present when the input is printed IR. The reader then knows only `Core`.
    pub(super) paste: Option<Rc<Paste>>,
    pub(super) world: Rc<World>,
    pub(super) monitor: Arc<Monitor>,
    /// Only the latest call keeps its trees, so that a batch needs no more memory than one call.
    pub(super) latest_call: String,
    pub(super) trees: FxHashMap<(MethodId, Ty, Layers), Rc<Tree>>,
    pub(super) oracle: Oracle,
    warned: FxHashSet<String>,
}

impl Explorer {
    pub fn open(input: &Input, abort: &Abort, monitor: Arc<Monitor>) -> Result<Self> {
        let (reader, paste) = caught(|| input.open(abort))??;
        let reader = Rc::new(reader);
        let world = Rc::new(World::new(reader.clone()));
        Ok(Self {
            input: input.clone(),
            oracle: Oracle::new(reader.clone(), world.clone()),
            world,
            reader,
            paste: paste.map(Rc::new),
            monitor,
            latest_call: String::new(),
            trees: FxHashMap::default(),
            warned: FxHashSet::default(),
        })
    }

    /// Whether the Julia behind it has died or hung, so that only a new explorer can go on.
    pub fn has_lost_julia(&self) -> bool {
        self.reader.is_live() && self.world.facts.failure().is_some()
    }

    /// For a process that is about to exit, which frees the memory sooner than dropping it would.
    pub fn close(self) {
        if !self.reader.is_live() {
            std::mem::forget(self);
        }
    }

    /// The files whose edits a reload would see.
    pub(super) fn files(&self) -> Vec<std::path::PathBuf> {
        self.reader.is_live().then(|| self.reader.files()).flatten().unwrap_or_default()
    }

    /// The warnings that have not been handed out yet.
    pub fn new_warnings(&mut self) -> Vec<String> {
        let mut warnings = self.reader.warnings();
        warnings.extend(self.oracle.lapse().map(|how| format!("not compared with Julia: {how}")));
        warnings.retain(|warning| self.warned.insert(warning.clone()));
        warnings
    }

    /// The calls that the user gave, or else those that the input holds.
    pub fn entries(&self, given: &[String]) -> Result<Vec<Entry>> {
        if let Some(paste) = &self.paste {
            return paste.entries(given);
        }
        let opening = matches!(self.input, Input::Repl(_)).then(|| self.reader.opening_call());
        let opening = Vec::from_iter(opening.flatten());
        let offered = if self.reader.is_live() { &opening } else { self.reader.calls() };
        let calls = if given.is_empty() { offered } else { given };
        ensure!(self.reader.is_live() || !calls.is_empty(), "the capture holds no call");
        let entry = |call: &String| Entry { call: call.clone(), hint: self.input.hint(call) };
        Ok(calls.iter().map(entry).collect())
    }

    /// The stage that compares a paste's listings with the one of this name or number.
    pub fn versus(&self, listing: &str) -> Result<Stage> {
        Ok(Stage::Versus(self.paste.as_ref().context(ONLY_PASTES)?.position(listing)?))
    }

    pub fn page(&mut self, query: &Query) -> Result<Page> {
        self.guarded(|explorer| match &explorer.paste {
            Some(paste) => {
                let route = Route::new(&query.call, String::new(), Vec::new());
                Ok(Page { route, ..paste.page(query)? })
            }
            None => explorer.build_page(query),
        })
    }

    /// Does one piece of work. A failure of the facts voids its outcome, and a panic is an error
    /// of this piece alone.
    pub(super) fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = caught(|| work(self)).inspect_err(|_| self.trees.clear()).flatten();
        self.world.facts.failure().map_or(outcome, |failure| Err(anyhow!(failure)))
    }

    /// Fails unless there is a live Julia, with words on how to get `what`.
    pub(super) fn require_julia(&self, what: &str) -> Result<()> {
        let lack = match (&self.paste, &self.input) {
            _ if self.reader.is_live() => return Ok(()),
            (Some(_), _) => return Err(Unavailable(needs_julia(what).to_string()).into()),
            (None, Input::Tour) => "the tour runs",
            (None, _) => "a capture is opened",
        };
        bail!(Unavailable(format!(
            "{what} needs Julia, and {lack} without it. Run `rlyeh prog.jl --call 'f(1.0)'` with \
             Julia installed (https://julialang.org/install)"
        )))
    }

    fn build_page(&mut self, query: &Query) -> Result<Page> {
        ensure!(!matches!(query.stage, Stage::Versus(_)), ONLY_PASTES);
        self.turn_to(&query.call);
        let world = self.world.clone();
        let matches = self.matches(&query.call)?;
        let root = matches.found.get(query.method).with_context(|| {
            format!("there is no method {}: {} match", query.method + 1, matches.found.len())
        })?;
        let crumb = |place: &Place| {
            names::call(&world.types, place.tree.frame(place.frame).instance.signature)
        };

        let mut place = self.root(root, query.layers)?;
        let mut trail = vec![crumb(&place)];
        let (mut path, mut hops) = (Vec::new(), Vec::new());
        let mut callers = Vec::new();
        for &step in &query.path {
            let Some((step, next)) = self.step(&place, step, query.layers)? else { break };
            if Rc::ptr_eq(&place.tree, &next.tree) {
                callers.push(place.tree.frame(place.frame).instance.method);
            } else {
                callers.clear();
            }
            hops.push(place.tree.hop(place.frame, step, &next.tree.frame(next.frame).instance));
            place = next;
            trail.push(crumb(&place));
            path.push(step);
        }

        let frame = place.tree.frame(place.frame);
        let lister = Lister::new(&place.tree, place.frame, query.stage);
        let mut summary = self.summary(&place, &lister);
        summary.effects.nothrow &= !path.is_empty() || (root.covers && !matches.ambiguous);
        let is_recursive_call = callers.contains(&frame.instance.method);
        let (statements, diff) = lister.listing(query.stage);
        summary.stale = self.stale(&query.call).unwrap_or_default();
        Ok(Page {
            lost: query.path.get(path.len()).copied(),
            query: Query { path, ..query.clone() },
            route: Route::new(&query.call, declared(&world, root), hops),
            trail,
            methods: matches.found.iter().map(|m| names::method(&world, m.method, None)).collect(),
            summary,
            statements,
            diff,
            source: self.source(&place.tree, place.frame).unwrap_or_default(),
            form: None,
            claims: Claims::of(&place.tree.analysis.lattice, frame, is_recursive_call),
        })
    }

    pub(super) fn source(&self, tree: &Tree, id: FrameId) -> Option<Vec<(u32, String)>> {
        let frame = tree.frame(id);
        frame.method.is_users.then(|| self.world.facts.source(frame.instance.method))?
    }

    fn summary(&self, place: &Place, lister: &Lister) -> Summary {
        let frame = place.tree.frame(place.frame);
        let report = place.tree.report(place.frame);
        let compiled = self.compiled(&frame.instance);
        Summary {
            heading: lister.heading(),
            file: frame.method.file.clone(),
            line: frame.method.line,
            returns: lister.typing(frame.result, true),
            exception: Some(lister.exception(frame.exception, place.tree.effects(place.frame))),
            effects: place.tree.effects(place.frame),
            verdict: report.verdict,
            attributes: report.attributes.clone(),
            lacks: report.missing.iter().map(|missing| place.tree.lack(missing)).collect(),
            sites: report.sites.iter().map(|site| place.tree.inlining(site)).collect(),
            compiled_for: compiled.map(|wider| names::call(&self.world.types, wider.signature)),
            stale: Vec::new(),
        }
    }

    /// A Julia of our own has loaded the files as they are.
    fn stale(&self, call: &str) -> Option<Vec<String>> {
        matches!(self.input, Input::Repl(_)).then_some(())?;
        let types = &self.world.types;
        let unchecked = || vec!["The files could not be compared with Julia's code.".to_owned()];
        let signature = self.world.facts.signature(types, call).ok()?;
        Some(self.reader.stale(types, signature).unwrap_or_else(unchecked))
    }
}

fn caught<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        anyhow!("rlyeh has a bug, please report it with this call: {message}")
    })
}
