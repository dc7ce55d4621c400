//! What is worth fixing in the whole call tree of a call.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::loops::{Loop, as_compiled};
use super::{Inquiry, Program, Query, Step};
use crate::agreement::Audit;
use crate::diagnostics::{self, Coverage, Finding, Scope};
use crate::lattice::Layers;
use crate::listing::{Descent, Pick, Position};
use crate::paste::Paste;
use crate::profile::{Cost, Profile};
use crate::tree::{Site, Stage, TreeCache};
use crate::triage::Silencing;
use crate::world::{Matches, names};

/// Each method that an abstract call matches is inferred alone, so their number needs a bound.
const CHECKED_METHODS: usize = 64;

/// A statement of the typed code that the explorer can go to.
#[derive(Clone, Debug)]
pub struct Destination {
    pub query: Query,
    pub site: Site,
}

#[derive(Debug)]
pub struct Located {
    /// The root that the finding's positions start from.
    pub root: Query,
    pub finding: Finding,
    /// What its lines were measured to cost.
    pub cost: Option<Cost>,
}

#[derive(Default, Debug)]
pub struct Findings {
    /// Those that cost most come first, and of the rest those that are deepest in loops.
    pub findings: Vec<Located>,
    pub notes: Vec<Located>,
    pub coverage: Coverage,
    pub silencing: Silencing,
    /// Empty unless the scope asks for loops.
    pub loops: Vec<Loop>,
}

impl Findings {
    fn order_by(&mut self, profile: &Profile) {
        for Located { finding, cost, .. } in &mut self.findings {
            let places = finding.occurrences.iter().map(|it| (&it.place.file, it.place.line));
            let lines = places.collect::<BTreeSet<_>>().into_iter();
            *cost = Some(lines.map(|(file, line)| profile.cost_at(file, line)).sum());
        }
        let cost = |located: &Located| located.cost.unwrap_or_default();
        self.findings.sort_by(|one, other| cost(one).by_time(&cost(other)));
    }
}

impl Destination {
    /// `root` leads to the frame that the position starts from.
    pub fn new(root: &Query, position: &Position) -> Self {
        let steps = position.calls.iter().map(|&descent| match descent {
            Descent::Call(at, method, signature) => {
                Step::Call(Site::typed(at), Pick::Method(method, signature))
            }
            Descent::Compiled => Step::Compiled,
        });
        let path = root.path.iter().copied().chain(steps).collect();
        Self {
            query: Query { path, stage: Stage::Typed, ..root.clone() },
            site: Site::typed(position.at),
        }
    }
}

/// The methods that a call matches.
pub(super) fn roots(trees: &mut TreeCache, call: &str) -> Result<Rc<Matches>> {
    let matches = trees.checked(|trees| trees.matches(call))?;
    let count = matches.found.len();
    ensure!(count <= CHECKED_METHODS, "{count} methods match; name narrower argument types");
    Ok(matches)
}

/// The findings under every method that the query's call matches, each cause once.
#[derive(Debug)]
pub struct ListFindings(pub Query, pub Scope);

impl Inquiry for ListFindings {
    type Answer = Findings;
    const OUTLIVES_JULIA: bool = true;

    fn of_program(self, program: &mut Program) -> Result<Findings> {
        let profile = program.profile(&self.0.call);
        let Program { connection, trees, oracle, .. } = program;
        let ListFindings(Query { call, layers, .. }, scope) = self;
        let located = |method, finding| Located {
            root: Query { method, ..Query::root(&call, layers, Stage::Typed) },
            finding,
            cost: None,
        };
        let matches = roots(trees, &call)?;
        let mut own = Findings::default();
        for (method, instance) in matches.found.iter().enumerate() {
            let checked = trees.checked(|trees| {
                Ok(diagnostics::check(&trees.root(instance, layers)?.tree, scope))
            })?;
            own.coverage.include(checked.coverage);
            if !checked.loops.is_empty() {
                let tree = trees.root(instance, layers)?.tree;
                own.loops.extend(as_compiled(connection, trees, &tree, checked.loops)?);
            }
            own.findings.extend(checked.findings.into_iter().map(|it| located(method, it)));
            own.notes.extend(checked.notes.into_iter().map(|it| located(method, it)));
        }
        own.silence(connection);
        trees.checked(|_| Ok(()))?;
        for list in [&mut own.findings, &mut own.notes] {
            let mut known = FxHashSet::default();
            list.retain(|it| known.insert(it.finding.cause.key()));
        }
        own.findings.sort_by_key(|located| Reverse(located.finding.loop_depth()));
        if let Some(profile) = profile {
            own.order_by(&profile);
        }

        // An audit's findings come first, since they cast doubt on the rest.
        let mut all = Vec::new();
        for (method, root) in matches.found.chunks(1).enumerate() {
            if trees.world.release.is_tested() || oracle.lapse().is_some() {
                break;
            }
            let name = names::call(&trees.world.types, root[0].signature);
            let found = Audit::run(trees, oracle, root)?.findings(&name);
            all.extend(found.into_iter().map(|finding| located(method, finding)));
        }
        own.findings.splice(0..0, all);
        Ok(own)
    }

    fn of_paste(self, paste: &Paste) -> Result<Findings> {
        let listing = self.0.listing(paste)?;
        let found = paste.findings(listing, self.1)?.into_iter();
        Ok(Findings {
            findings: found
                .map(|finding| Located { root: self.0.clone(), finding, cost: None })
                .collect(),
            coverage: Coverage {
                listings: [paste.names[listing].clone()].into(),
                ..Coverage::default()
            },
            ..Findings::default()
        })
    }
}

/// How many findings the explorer lists for a call. It is asked for once the page has been drawn.
#[derive(Debug)]
pub struct CountFindings(pub Query);

#[derive(Debug)]
pub struct FindingCount {
    call: String,
    layers: Layers,
    pub count: usize,
    /// Whether every call of the user's code was followed and inferred.
    pub is_whole: bool,
}

impl FindingCount {
    fn new(
        Query { call, layers, .. }: Query,
        Findings { findings, coverage, .. }: Findings,
    ) -> Self {
        let Coverage { listings, open_calls, uninferred, .. } = coverage;
        let is_whole = listings.is_empty() && open_calls.is_empty() && uninferred.is_empty();
        Self { call, layers, count: findings.len(), is_whole }
    }

    /// Whether it also holds for another frame or stage, until the program is read again.
    pub fn holds_for(&self, query: &Query) -> bool {
        (&self.call, self.layers) == (&query.call, query.layers)
    }
}

impl Inquiry for CountFindings {
    type Answer = FindingCount;

    fn of_program(self, program: &mut Program) -> Result<FindingCount> {
        let found = ListFindings(self.0.clone(), Scope::explored()).of_program(program)?;
        Ok(FindingCount::new(self.0, found))
    }

    fn of_paste(self, paste: &Paste) -> Result<FindingCount> {
        let found = ListFindings(self.0.clone(), Scope::explored()).of_paste(paste)?;
        Ok(FindingCount::new(self.0, found))
    }
}
