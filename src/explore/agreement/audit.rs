//! On a Julia that the tests have never run on, holds every frame of the user's against it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::{Agreement, Aspect, Claims, Difference};
use crate::diagnostics::{self, Cause, CauseKind, Finding, Occurrence, Position, SymptomKind};
use crate::explore::places::Place;
use crate::explore::{Explorer, Query, names};
use crate::infer::FrameId;
use crate::ir::{Printer, Reads};
use crate::lattice::Layers;
use crate::types::Ty;
use crate::world::{Match, MethodId, Release};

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
    calls: Vec<(usize, MethodId, Ty)>,
    /// Its frame as inferred from those types alone, if there is one.
    plain: Option<Place>,
    /// Whether no tree so far holds what it calls. A frame inside a recursion is inferred alone
    /// too, but the callees of that one grow without end.
    is_root: bool,
}

impl Subject {
    fn root(instance: Match, calls: Vec<(usize, MethodId, Ty)>) -> Self {
        Self { instance, calls, plain: None, is_root: true }
    }
}

impl Explorer {
    /// Covers the root of the query and, if that is apart, of the frame that it leads to. `None`
    /// for a Julia that the tests run on.
    pub fn audit(&mut self, query: &Query) -> Result<Option<Audit>> {
        if !self.needs_audit() {
            return Ok(None);
        }
        let roots = self.guarded(|explorer| {
            let top = Query { path: Vec::new(), ..query.clone() };
            let places = [explorer.place(&top, "this")?, explorer.place(query, "this")?];
            Ok(places.map(|Place { tree, .. }| tree.frame(tree.root).instance.clone()))
        })?;
        self.audit_roots(&roots).map(Some)
    }

    pub(in crate::explore) fn needs_audit(&self) -> bool {
        self.paste.is_none() && !self.world.release.is_tested()
    }

    /// It goes by Julia's layers, since under others we are narrower by design.
    pub(in crate::explore) fn audit_roots(&mut self, roots: &[Match]) -> Result<Audit> {
        let release = self.world.release;
        let mut audit = Audit { release, compared: 0, doubts: Vec::new(), gaps: Vec::new() };
        for subject in self.guarded(|explorer| explorer.subjects(roots))? {
            ensure!(!self.monitor.cancelled.load(Ordering::SeqCst), "cancelled");
            let plain = subject.plain.as_ref();
            let claims = plain.map_or(Err("rlyeh could not infer it alone"), Place::claims);
            let gap = match self.agreement(&claims)? {
                Agreement::Unknown(reason) => Some(reason),
                Agreement::Compared(comparison) => {
                    let grave = comparison.differences().find(|it| it.1.relation.is_grave());
                    let doubt = |((at, difference), place)| {
                        self.doubt(self.occurrence(&subject), place, at, difference)
                    };
                    audit.doubts.extend(grave.zip(plain).map(doubt));
                    (comparison.has_only_types && grave.is_none()).then_some(ONLY_TYPES)
                }
            };
            audit.compared += usize::from(gap.is_none());
            audit.gaps.extend(gap.map(|reason| (self.occurrence(&subject), reason)));
        }
        Ok(audit)
    }

    /// The roots and each frame of the user's below them, nearest first.
    fn subjects(&mut self, roots: &[Match]) -> Result<Vec<Subject>> {
        let (mut subjects, mut known) = (Vec::new(), FxHashSet::default());
        let mut is_new = |it: &Match| known.insert((it.method, it.signature));
        let roots = roots.iter().filter(|it| is_new(it));
        subjects.extend(roots.map(|it| Subject::root(it.clone(), Vec::new())));
        let (mut done, mut trees) = (0, 0);
        while let Some(subject) = subjects.get_mut(done).filter(|_| trees < MOST_TREES) {
            done += 1;
            if subject.plain.is_some() {
                continue;
            }
            trees += 1;
            subject.plain = self.root(&subject.instance, Layers::julia()).ok();
            ensure!(!self.monitor.cancelled.load(Ordering::SeqCst), "cancelled");
            let root = subject.plain.as_ref().filter(|_| subject.is_root);
            let below = root.map(|root| root.users_callees(&subject.calls));
            subjects.extend(below.into_iter().flatten().filter(|it| is_new(&it.instance)));
        }
        Ok(subjects)
    }

    /// For the first line of a method, and with the call for its message.
    fn occurrence(&self, Subject { instance, calls, .. }: &Subject) -> Occurrence {
        let types = &self.world.types;
        let method = self.world.method(instance.method);
        let (file, line) = method.map(|it| (it.file.clone(), it.line)).unwrap_or_default();
        Occurrence {
            kind: SymptomKind::Unchecked,
            message: names::call(types, instance.signature),
            place: diagnostics::SourceLoc { file, line, source: None },
            position: Position { calls: calls.clone(), at: 0 },
            is_inside: false,
            path: calls.iter().map(|call| names::call(types, call.2).into()).collect(),
        }
    }

    fn doubt(
        &self,
        mut occurrence: Occurrence,
        place: &Place,
        at: Option<usize>,
        Difference { aspect, ours, julias, .. }: &Difference,
    ) -> Occurrence {
        let (frame, call) = (place.tree.frame(place.frame), &occurrence.message);
        let printer =
            Printer::new(&self.world.types, &frame.code, frame.method.signature, Reads::Named);
        occurrence.message = match (at.map(|at| printer.statement(at)), aspect) {
            (None, _) => format!("rlyeh infers {ours} for {call}, and Julia {julias}"),
            (Some(code), Aspect::Reach) => {
                format!("rlyeh never reaches {code} in {call}, and Julia does")
            }
            (Some(code), _) => {
                format!("rlyeh infers {ours} for {code} in {call}, and Julia {julias}")
            }
        };
        let line = at.map(|at| frame.code.body.statements[at].line).filter(|&line| line > 0);
        occurrence.place.line = line.unwrap_or(occurrence.place.line);
        occurrence.position.at = at.unwrap_or(0);
        occurrence
    }
}

impl Place {
    fn claims(&self) -> Result<Claims, &'static str> {
        Claims::of(&self.tree.analysis.lattice, self.tree.frame(self.frame), false)
    }

    /// The user's methods that are called below this frame, to which `calls` lead, and the
    /// closures and tasks that those make.
    fn users_callees(&self, calls: &[(usize, MethodId, Ty)]) -> Vec<Subject> {
        let tree = &self.tree;
        let is_users =
            |it: &Match| tree.analysis.world.method(it.method).is_some_and(|it| it.is_users);
        let place = |frame: FrameId| Place { tree: tree.clone(), frame };
        let (mut called, mut made) = (Vec::new(), Vec::new());
        let mut seen = FxHashSet::from_iter([self.frame]);
        let mut pending = VecDeque::from([(self.frame, calls.to_vec())]);
        while let Some((id, calls)) = pending.pop_front() {
            for at in 0..tree.frame(id).statements.len() {
                let onward = |it: &Match| [&calls[..], &[(at, it.method, it.signature)]].concat();
                for target in tree.targets(id, at) {
                    let Some(callee) = target.sharpest_frame().filter(|&it| seen.insert(it)) else {
                        continue;
                    };
                    let (calls, frame) = (onward(&target.matched), tree.frame(callee));
                    if frame.method.is_users {
                        let plain = target.frame.filter(|&it| !tree.frame(it).is_provisional);
                        let instance = plain.map_or(frame, |it| tree.frame(it)).instance.clone();
                        let (plain, calls) = (plain.map(place), calls.clone());
                        called.push(Subject { instance, calls, plain, is_root: false });
                    }
                    pending.push_back((callee, calls));
                }
                let bodies = tree.frame(id).method.is_users.then(|| tree.body_edges(id, at));
                let bodies = bodies.into_iter().flatten().map(|edge| edge.matched).filter(is_users);
                made.extend(bodies.map(|it| Subject::root(it.clone(), onward(&it))));
            }
        }
        // A closure that is also called has its frame already.
        called.into_iter().chain(made).collect()
    }
}

impl Audit {
    /// `root` is the call that the audit started from.
    pub fn findings(self, root: &str) -> Vec<Finding> {
        let Audit { release, doubts, gaps, .. } = self;
        let untested = format!("rlyeh has never been run on Julia {release}");
        let tested = Release::tested_series();
        let gap = |(occurrence, reason): (Occurrence, &str)| Occurrence {
            message: format!("{} was not compared with Julia: {reason}", occurrence.message),
            ..occurrence
        };
        let differing = (
            doubts,
            format!("{untested}, and its answer here is not Julia's, so findings may be missing"),
            format!("Report this with the output of `rlyeh doctor`. The tests run on {tested}."),
        );
        let uncompared = (
            gaps.into_iter().map(gap).collect(),
            format!("{untested}, so its answers count only where Julia's own inference has them"),
            format!("Let Julia be asked, allow it more time, or use a tested Julia ({tested})."),
        );
        let finding = |(mut occurrences, statement, advice): (Vec<Occurrence>, String, String)| {
            let mut lines = FxHashSet::default();
            occurrences.retain(|occurrence| lines.insert(occurrence.place.clone()));
            for occurrence in &mut occurrences {
                occurrence.message.insert_str(0, "unchecked: ");
                occurrence.path.insert(0, Arc::from(root));
            }
            let first = occurrences.first()?;
            let cause = Cause {
                kind: CauseKind::UntestedJulia,
                name: release.to_string(),
                statement,
                advice,
                place: first.place.clone(),
                related: Vec::new(),
                identity: format!("{root} {}", first.message),
            };
            Some(Finding { cause, occurrences })
        };
        [differing, uncompared].into_iter().filter_map(finding).collect()
    }
}
