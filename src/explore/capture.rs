//! Asks for every fact that exploring a call without Julia will need, and writes a capture.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::program::Connection;
use super::{Inquiry, Program, Query, ShowPage};
use crate::agreement::{Audit, Oracle};
use crate::diagnostics::{self, CallTree, Survey};
use crate::lattice::{Layers, Switch};
use crate::tree::{Stage, Tree, TreeCache};
use crate::world::Match;

/// Of the methods that match an abstract call, how many are captured.
const CAPTURED_METHODS: usize = 8;
/// A dynamic call's methods are captured if the user wrote them, and no more than these match.
const CAPTURED_CANDIDATES: usize = 16;

/// Gathers a call's facts under Julia's layers, none, all, each single toggle, and `layers`.
pub struct Gather {
    pub call: String,
    pub layers: Layers,
    pub with_reference: bool,
}

impl Inquiry for Gather {
    type Answer = ();

    fn of_program(self, program: &mut Program) -> Result<()> {
        let Gather { call, layers, with_reference } = self;
        ShowPage(Query::root(&call, layers, Stage::Typed)).of_program(program)?;
        let matches = program.trees.matches(&call)?;
        let roots = &matches.found[..matches.found.len().min(CAPTURED_METHODS)];
        let toggles = Switch::all().map(|layer| Layers::julia().toggled(layer));
        let sets =
            [Layers::julia(), Layers::NONE, Layers::all(), layers].into_iter().chain(toggles);
        let mut done = FxHashSet::default();
        for layers in sets.filter(|&layers| done.insert(layers)) {
            Gatherer::new(program, with_reference).roots(roots.to_vec(), layers);
            program.trees.checked(|_| Ok(()))?;
        }
        // An rlyeh that is not tested on this Julia will audit the capture, and needs the facts.
        for root in roots.chunks(1).filter(|_| with_reference) {
            Audit::run(&mut program.trees, &program.oracle, root)?;
        }
        Ok(())
    }
}

/// Writes all that has been gathered.
pub struct WriteCapture {
    pub calls: Vec<String>,
    pub path: PathBuf,
    /// Whether the user's source lines are kept.
    pub with_source: bool,
}

impl Inquiry for WriteCapture {
    type Answer = ();

    fn of_program(self, Program { connection, .. }: &mut Program) -> Result<()> {
        if !self.with_source {
            connection.reader.forget_source();
        }
        connection.reader.save(&self.calls, &self.path)
    }
}

/// Gathers and writes a capture of a query's call, which opens at the end of its path.
#[derive(Debug)]
pub struct SaveCapture {
    pub query: Query,
    pub path: PathBuf,
    pub overwrite: bool,
}

#[derive(Debug)]
pub enum Saved {
    Written(PathBuf),
    /// Nothing was saved, since the file is there already.
    Exists(PathBuf),
}

impl Inquiry for SaveCapture {
    type Answer = Saved;
    const WHAT: &str = "a capture";

    fn of_program(self, program: &mut Program) -> Result<Saved> {
        let SaveCapture { query, path, overwrite } = self;
        query.frame(&mut program.trees)?;
        let path = match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jlir")) {
            true => path,
            false => path.with_added_extension("jlir"),
        };
        if !overwrite && path.symlink_metadata().is_ok() {
            return Ok(Saved::Exists(path));
        }
        let (call, layers) = (query.call.clone(), query.layers);
        Gather { call: call.clone(), layers, with_reference: true }.of_program(program)?;
        for at in query.walk(&mut program.trees)?.frames {
            program.oracle.gather(&at.frame().instance);
            if at.id == at.tree.root {
                Gatherer::new(program, true).roots(vec![at.frame().instance.clone()], layers);
            }
        }
        let route = ShowPage(query).of_program(program)?.route;
        let reader = &program.connection.reader;
        reader.set_saved_route(&serde_json::to_string(&route)?);
        program.trees.ensure_wanted()?;

        if overwrite {
            reader.save(&[call], &path)?;
        } else {
            // Gathering takes a while, in which the file may have appeared.
            let failed = || format!("cannot write {}", path.display());
            let folder = std::path::absolute(&path)?.with_file_name("");
            let draft =
                tempfile::NamedTempFile::new_in(folder).with_context(failed)?.into_temp_path();
            reader.save(&[call], &draft)?;
            draft.persist_noclobber(&path).with_context(failed)?;
        }
        Ok(Saved::Written(path))
    }
}

/// Asks for facts and drops the answers, which the reader remembers.
pub(super) struct Gatherer<'a> {
    connection: &'a Connection,
    trees: &'a TreeCache,
    /// `None` if Julia's own inference is left out.
    oracle: Option<&'a Oracle>,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        Program { connection, trees, oracle, .. }: &'a Program,
        with_reference: bool,
    ) -> Self {
        Self { connection, trees, oracle: with_reference.then_some(oracle) }
    }

    pub fn roots(&self, mut roots: Vec<Match>, layers: Layers) {
        let mut done = FxHashSet::default();
        while let Some(root) = roots.pop() {
            // A root that cannot be inferred live gives the same remark from the capture.
            if done.insert((root.method, root.signature))
                && let Ok(tree) = self.trees.infer(&root, layers)
            {
                diagnostics::request_facts(&tree);
                roots.extend(self.frames(&tree));
            }
        }
    }

    /// Visits every frame that runs or can be descended to. Returns the other roots that one step
    /// leads to, from the root or from the user's own frames.
    fn frames(&self, tree: &Tree) -> Vec<Match> {
        let world = &self.trees.world;
        let mut other_roots = Vec::new();
        let (calls, mut seen) = (CallTree::new(tree), FxHashSet::default());
        let running = Survey::of(calls.root()).contexts.into_iter().map(|it| it.frame_id());
        let mut pending: Vec<_> = running.filter(|&id| seen.insert(id)).collect();
        // The root comes first, since Julia's answer for it can depend on what it has inferred before.
        pending.reverse();
        while let Some(id) = pending.pop() {
            let frame = tree.frame(id);
            let is_near = id == tree.root || frame.method.is_users;
            let compiled = world.wider_instance(&frame.instance);
            tree.effects(id);
            if frame.method.is_users {
                world.facts.source(frame.instance.method);
                self.connection.source_file(&frame.method.file);
                self.connection.reader.syntax(frame.instance.method, true);
                let statements = 0..frame.statements.len();
                let candidates =
                    statements.flat_map(|at| tree.candidates(id, at, CAPTURED_CANDIDATES));
                let is_users = |it: &Match| world.method(it.method).is_some_and(|it| it.is_users);
                other_roots.extend(candidates.flatten().map(|edge| edge.matched).filter(is_users));
            }
            if is_near {
                other_roots.extend(compiled);
                if let Some(oracle) = self.oracle.filter(|_| !frame.is_specialized) {
                    oracle.gather(&frame.instance);
                }
            }
            let typed = (0..frame.statements.len()).flat_map(|at| tree.typed_edges(id, at));
            let optimized = tree.optimized_edges(&tree.optimizations.gather(&tree.analysis, id));
            for edge in typed.chain(optimized) {
                world.method(edge.matched.method);
                match edge.frame {
                    Some(callee) if seen.insert(callee) => pending.push(callee),
                    None if is_near => other_roots.push(edge.matched),
                    _ => {}
                }
            }
        }
        other_roots
    }
}
