//! On a Julia that the tests have never run on, compares each of the user's frames with it.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Agreement, Aspect, Claims, Difference, Oracle};
use crate::diagnostics::untested_julia::{self, Disagreement};
use crate::diagnostics::{CallTree, Finding, Occurrence};
use crate::lattice::Layers;
use crate::listing::Descent;
use crate::tree::{FrameRef, TreeCache};
use crate::world::{Match, Release};

/// A task takes an inference of its own, and may start ever new ones.
const MOST_TREES: usize = 256;
const ONLY_TYPES: &str = "only Julia's types are known, and not its constants";

#[derive(Debug)]
pub struct Audit {
    pub release: Release,
    /// The frames that were compared in full.
    pub compared: usize,
    /// One for each frame in which we are narrower than Julia, or unrelated to it.
    pub doubts: Vec<Occurrence>,
    /// One for each frame that could not be compared in full, with the reason.
    pub gaps: Vec<(Occurrence, &'static str)>,
}

/// A method for some types, and the way to it from the root.
struct Subject {
    instance: Match,
    calls: Vec<Descent>,
    /// Its frame as inferred from those types alone, if there is one.
    plain: Option<FrameRef>,
    /// Whether its callees have yet to be collected. A frame inside a recursion is inferred alone
    /// too, but is no root, since its callees would grow without end.
    is_root: bool,
}

impl Subject {
    fn root(instance: Match, calls: Vec<Descent>) -> Self {
        Self { instance, calls, plain: None, is_root: true }
    }
}

impl Audit {
    /// Covers these roots and the user's frames below them. It infers under Julia's layers, since
    /// under others we are narrower by design.
    pub fn run(trees: &mut TreeCache, oracle: &Oracle, roots: &[Match]) -> Result<Self> {
        let release = trees.world.release;
        let mut audit = Audit { release, compared: 0, doubts: Vec::new(), gaps: Vec::new() };
        for subject in trees.checked(|trees| subjects(trees, roots))? {
            trees.ensure_wanted()?;
            let plain = subject.plain.as_ref();
            let claims =
                plain.map_or(Err("rlyeh could not infer it alone"), |at| Claims::of(at, false));
            let world = &trees.world;
            let occurrence =
                || untested_julia::occurrence(world, &subject.instance, &subject.calls);
            let gap = match oracle.agreement(&claims)? {
                Agreement::Unknown(reason) => Some(reason),
                Agreement::Compared(comparison) => {
                    let grave = comparison.differences().find(|it| it.1.relation.is_grave());
                    let describe = |((at, difference), plain): (_, &FrameRef)| {
                        let how = disagreement(at, difference);
                        untested_julia::doubt(occurrence(), &world.types, plain.frame(), how)
                    };
                    audit.doubts.extend(grave.zip(plain).map(describe));
                    (comparison.has_only_types && grave.is_none()).then_some(ONLY_TYPES)
                }
            };
            audit.compared += usize::from(gap.is_none());
            audit.gaps.extend(gap.map(|reason| (occurrence(), reason)));
        }
        Ok(audit)
    }

    /// `root` is the call that the audit started from.
    pub fn findings(self, root: &str) -> Vec<Finding> {
        untested_julia::findings(self.release, root, self.doubts, self.gaps)
    }
}

/// The roots and each frame of the user's below them, nearest first.
fn subjects(trees: &mut TreeCache, roots: &[Match]) -> Result<Vec<Subject>> {
    let (mut subjects, mut known) = (Vec::new(), FxHashSet::default());
    let mut is_new = |it: &Match| known.insert((it.method, it.signature));
    let roots = roots.iter().filter(|it| is_new(it));
    subjects.extend(roots.map(|it| Subject::root(it.clone(), Vec::new())));
    let (mut done, mut inferred) = (0, 0);
    while let Some(subject) = subjects.get_mut(done).filter(|_| inferred < MOST_TREES) {
        done += 1;
        if subject.plain.is_some() {
            continue;
        }
        inferred += 1;
        subject.plain = trees.root(&subject.instance, Layers::julia()).ok();
        trees.ensure_wanted()?;
        let root = subject.plain.as_ref().filter(|_| subject.is_root);
        let below = root.map(|root| users_callees(root, &subject.calls));
        subjects.extend(below.into_iter().flatten().filter(|it| is_new(&it.instance)));
    }
    Ok(subjects)
}

fn disagreement(at: Option<usize>, difference: &Difference) -> Disagreement<'_> {
    let Difference { aspect, ours, julias, .. } = difference;
    match (at, aspect) {
        (None, _) => Disagreement::Result { ours, julias },
        (Some(at), Aspect::Reach) => Disagreement::Reach { at },
        (Some(at), _) => Disagreement::Value { at, ours, julias },
    }
}

/// The user's methods that are called below this root, to which `calls` lead, and the
/// closures and tasks that those make.
fn users_callees(from: &FrameRef, calls: &[Descent]) -> Vec<Subject> {
    let (tree, call_tree) = (&from.tree, CallTree::new(&from.tree));
    let is_users = |it: &Match| tree.analysis.world.method(it.method).is_some_and(|it| it.is_users);
    let (mut called, mut made) = (Vec::new(), Vec::new());
    for context in call_tree.users_contexts().filter(|it| it.frame().method.is_users) {
        let calls = [calls, &context.at(0).position().calls].concat();
        for at in 0..context.frame().statements.len() {
            let onward =
                |it: &Match| [&calls[..], &[Descent::Call(at, it.method, it.signature)]].concat();
            let bodies = tree.body_edges(context.frame_id(), at).into_iter().map(|it| it.matched);
            made.extend(bodies.filter(is_users).map(|it| Subject::root(it.clone(), onward(&it))));
        }
        if let Some(entry) = context.entry() {
            let plain = entry.plain_frame.filter(|&it| !tree.frame(it).is_provisional);
            let instance = plain.map_or(context.frame(), |it| tree.frame(it)).instance.clone();
            let plain = plain.map(|id| FrameRef { tree: tree.clone(), id });
            called.push(Subject { instance, calls, plain, is_root: false });
        }
    }
    // A closure that is also called has its frame already.
    called.into_iter().chain(made).collect()
}
