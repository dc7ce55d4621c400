//! What is worth fixing in all the methods of some modules, such as those of a package.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::Ordering;

use anyhow::{Error, Result};

use super::program::caught;
use super::roots::Roots;
use super::{Destination, Findings, Inquiry, Located, Program, Query};
use crate::diagnostics::{Batch, Coverage, Finding, Gathered, Occurrence, Scope};
use crate::infer::Analysis;
use crate::lattice::Layers;
use crate::tree::{Stage, Tree, TreeCache};
use crate::types::{Memo, Module};
use crate::world::{Match, names};

/// A batch takes no further root once it has this many frames, of some 7 kB each.
const BATCH_FRAMES: usize = 50_000;
/// But it takes its share of the roots in any case. Where each root reaches most of the package,
/// every batch would otherwise be full after one, and infer it all again.
const MOST_BATCHES: usize = 3;

/// Checks every method of some loaded modules, of their submodules and of their extensions. Any
/// live Julia can answer it.
#[derive(Clone, Debug)]
pub struct CheckModules {
    /// Such as `Foo`, `Foo.Inner` or `Main`.
    pub modules: Vec<String>,
    /// Whether to check the methods also for the concrete types that Julia has compiled them for.
    pub with_compiled: bool,
    pub layers: Layers,
    pub scope: Scope,
}

impl Inquiry for CheckModules {
    /// Errors come first. A finding's root is that of its first occurrence.
    type Answer = Findings;
    const WHAT: &str = "checking every method";

    fn of_program(self, program: &mut Program) -> Result<Findings> {
        Ok(self.run(program)?.0)
    }
}

/// The same check, as one list whose every line the explorer can go to.
#[derive(Debug)]
pub struct ListModuleFindings(pub CheckModules);

#[derive(Debug)]
pub struct ModuleFindings {
    /// Each with a destination for each occurrence.
    pub findings: Vec<(Finding, Vec<Destination>)>,
    pub silenced: usize,
    pub coverage: Coverage,
}

impl Inquiry for ListModuleFindings {
    type Answer = ModuleFindings;
    const WHAT: &str = CheckModules::WHAT;
    const MAY_LOAD_FILES: bool = true;

    fn of_program(self, program: &mut Program) -> Result<ModuleFindings> {
        let (Findings { findings, coverage, silencing, .. }, roots) = self.0.run(program)?;
        let (julia, world) = (program.connection.julia(Self::WHAT)?, &program.trees.world);
        // More specific methods may match the signature of a root too.
        let query = |root: &Match| {
            let matches = world.matches(root.signature, usize::MAX).ok()?;
            let method = matches.found.iter().position(|it| it.method == root.method).unwrap_or(0);
            let call = julia.call_for(root.signature)?;
            Some(Query { method, ..Query::root(&call, self.0.layers, Stage::Typed) })
        };
        let queries = Memo::default();
        let with_destinations = |Located { root: written, finding, .. }| {
            let destination = |it: &Occurrence| {
                let root = queries.get(it.root, || query(&roots[it.root]));
                Destination::new(root.as_ref().unwrap_or(&written), &it.position)
            };
            let destinations = finding.occurrences.iter().map(destination).collect();
            (finding, destinations)
        };
        let findings = findings.into_iter().map(with_destinations).collect();
        Ok(ModuleFindings { findings, silenced: silencing.count(), coverage })
    }
}

impl CheckModules {
    /// Also gives the roots, which the occurrences name by their numbers.
    fn run(&self, program: &mut Program) -> Result<(Findings, Vec<Match>)> {
        let Roots { modules, all, unloaded } =
            Roots::of(program, &self.modules, self.with_compiled)?;
        let (trees, coverage) = (&program.trees, Coverage { unloaded, ..Coverage::default() });
        let (gathered, bugs) = Default::default();
        let mut run = Run { request: self, trees, roots: &all, next: 0, gathered, coverage, bugs };
        trees.monitor.roots_done.store(0, Ordering::Relaxed);
        trees.monitor.roots.store(all.len(), Ordering::Relaxed);
        let outcome = run.check_all(&modules);
        trees.monitor.roots.store(0, Ordering::Relaxed);
        outcome?;

        let Run { mut gathered, coverage, bugs, .. } = run;
        for (number, bug) in bugs {
            gathered.add_failure(&trees.world, (number, &all[number]), &format!("{bug:#}"));
        }
        let located = |finding: Finding| {
            let (types, root) = (&trees.world.types, &all[finding.occurrences[0].root]);
            let call = types.plainly(|| names::call(types, root.signature));
            Located { root: Query::root(&call, self.layers, Stage::Typed), finding, cost: None }
        };
        let [findings, notes] = gathered.finish().map(|it| it.into_iter().map(located).collect());
        let mut found = Findings { findings, notes, coverage, ..Findings::default() };
        found.silence(&program.connection);
        found.findings.sort_by_key(|it| it.finding.occurrences[0].kind.severity);
        Ok((found, all))
    }
}

/// A check that is under way.
struct Run<'a> {
    request: &'a CheckModules,
    trees: &'a TreeCache,
    roots: &'a [Match],
    /// The first root that has not been inferred.
    next: usize,
    gathered: Gathered,
    coverage: Coverage,
    /// A panic spoils only the root that met it.
    bugs: BTreeMap<usize, Error>,
}

impl Run<'_> {
    fn check_all(&mut self, modules: &Rc<[Module]>) -> Result<()> {
        while let Some(batch) = self.infer_batch()? {
            batch.check(modules, self.request.scope, &mut self.gathered, |number, work| {
                match caught(work) {
                    Ok(more) => self.coverage.include(more),
                    Err(bug) => _ = self.bugs.insert(number, bug),
                }
                ensure_going(self.trees)
            })?;
        }
        Ok(())
    }

    /// Infers further roots until the batch is full. `None` if there are no more.
    fn infer_batch(&mut self) -> Result<Option<Batch>> {
        let (first, mut batch) = (self.next, None::<Batch>);
        let share = self.roots.len().div_ceil(MOST_BATCHES);
        let has_room = |Batch { tree, roots }: &Batch| {
            (tree.analysis.frame_count() < BATCH_FRAMES || roots.len() < share)
                && !tree.analysis.is_spent()
        };
        while self.next < self.roots.len() && batch.as_ref().is_none_or(has_room) {
            let (number, root) = (self.next, &self.roots[self.next]);
            self.next += 1;
            if self.bugs.contains_key(&number) {
                continue;
            }
            let inferred = caught(|| {
                match &mut batch {
                    Some(batch) => batch.roots.push((number, batch.tree.add_root(root)?)),
                    None => {
                        let TreeCache { world, monitor, .. } = self.trees;
                        let analysis =
                            Analysis::new(world.clone(), self.request.layers, monitor.clone());
                        let tree = Tree::within(analysis.sketching(), root, monitor)?;
                        batch = Some(Batch { roots: vec![(number, tree.root)], tree });
                    }
                }
                anyhow::Ok(())
            });
            match inferred {
                Ok(Ok(())) => {}
                Ok(Err(_)) => self.coverage.give_up(&self.trees.world, root),
                // The frames that were in progress spoil the batch, so it starts again.
                Err(bug) => {
                    self.bugs.insert(number, bug);
                    (self.next, batch) = (first, None);
                }
            }
            self.trees.monitor.roots_done.store(self.next, Ordering::Relaxed);
            ensure_going(self.trees)?;
        }
        Ok(batch)
    }
}

fn ensure_going(trees: &TreeCache) -> Result<()> {
    trees.world.facts.failure().map_or_else(|| trees.ensure_wanted(), |it| Err(Error::msg(it)))
}
