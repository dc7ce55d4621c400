//! The way to a frame, described so that it can be found again after an edit or in a later run.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::context::unseen_edges;
use super::query::Walk;
use super::{Query, Step};
use crate::infer::{Frame, FrameId};
use crate::ir;
use crate::lattice::Layers;
use crate::listing::{Operand, Pick, Quoter, Reads};
use crate::read::Reader;
use crate::tree::{Edge, FrameRef, Site, Stage, Tree, TreeCache};
use crate::types::Ty;
use crate::world::{Match, World, names};

/// How deep a statement's operands are spelled out, to tell it from its neighbours.
const SPELLED_DEPTH: usize = 3;
const LONGEST_FILE_STEM: usize = 40;

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Route {
    call: String,
    /// The root's method, as it is declared.
    method: String,
    hops: Vec<Hop>,
}

/// A page to go to.
#[derive(Clone, Debug)]
pub struct Goal {
    pub route: Route,
    pub layers: Layers,
    pub stage: Stage,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Hop {
    Compiled,
    Call(StoredCall),
}

/// Bookmarks and captures hold this as JSON, so neither its names nor its spellings may change.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
struct StoredCall {
    function: String,
    declared: String,
    called: String,
    statement: String,
    /// How many statements before it read the same.
    nth: usize,
    at: usize,
    is_optimized: bool,
}

impl Route {
    pub(super) fn along(query: &Query, walk: &Walk) -> Self {
        let hop = |(&step, ends): (&Step, &[FrameRef])| match step {
            Step::Compiled => Hop::Compiled,
            Step::Call(site, _) => {
                Hop::Call(Calls::of(&ends[0]).describe(site, &ends[1].frame().instance))
            }
        };
        Self {
            call: query.call.clone(),
            method: declared(&walk.end().tree.analysis.world, &walk.matches.found[query.method]),
            hops: walk.steps.iter().zip(walk.frames.windows(2)).map(hop).collect(),
        }
    }

    pub(super) fn to_listing(name: &str) -> Self {
        Self { call: name.to_owned(), ..Self::default() }
    }

    /// A name for a capture of it: `f.jlir`.
    pub fn file_name(&self) -> String {
        let function = self.call.split(['(', '{', '[']).next().unwrap_or_default();
        let letters = function.chars().filter(|&letter| letter.is_alphanumeric() || letter == '_');
        let stem: String = letters.take(LONGEST_FILE_STEM).collect();
        format!("{}.jlir", if stem.is_empty() { "call" } else { &stem })
    }
}

/// The signature that a method is declared with.
fn declared(world: &World, matched: &Match) -> String {
    let method = world.method(matched.method);
    stored(world, method.map_or(matched.signature, |method| method.signature))
}

fn stored(world: &World, signature: Ty) -> String {
    world.types.plainly(|| names::call(&world.types, signature))
}

impl Goal {
    /// Where a capture was saved, if the query opens that call.
    pub(super) fn saved(reader: &Reader, query: &Query) -> Option<Self> {
        let route: Route = serde_json::from_str(&reader.saved_route()?).ok()?;
        let is_opening = query.path.is_empty() && query.method == 0 && route.call == query.call;
        is_opening.then_some(Self { route, layers: query.layers, stage: query.stage })
    }

    pub(super) fn root(&self) -> Query {
        Query::root(&self.route.call, self.layers, self.stage)
    }

    /// The query for as much of the route as the program still has, and the first step it lacks.
    pub(super) fn resolve(&self, trees: &mut TreeCache) -> Result<(Query, Option<Step>)> {
        let (mut query, matches) = (self.root(), trees.matches(&self.route.call)?);
        let is_it = |root: &Match| declared(&trees.world, root) == self.route.method;
        query.method = matches.found.iter().position(is_it).unwrap_or(0);
        let mut at = trees.root(&matches.found[query.method], self.layers)?;
        for hop in &self.route.hops {
            let step = match hop {
                Hop::Compiled => Step::Compiled,
                Hop::Call(wanted) => {
                    let calls = Calls::of(&at);
                    let mut ways = calls.ways(wanted);
                    // Asking what runs unseen is slow, so a call that is seen is tried first.
                    if !ways.iter().any(|(site, edge)| calls.is_same(*site, edge, wanted)) {
                        ways.extend(unseen_edges(&query, trees, 0..calls.spelled.len())?);
                    }
                    calls.nearest(ways, wanted)
                }
            };
            let Some((step, next)) = step.take(&at, trees, self.layers)? else {
                return Ok((query, Some(step)));
            };
            query.path.push(step);
            at = next;
        }
        Ok((query, None))
    }
}

/// The calls of one frame.
struct Calls<'a> {
    tree: &'a Tree,
    id: FrameId,
    /// Each statement with its operands in place of their numbers, which an edit shifts.
    spelled: Vec<String>,
}

impl<'a> Calls<'a> {
    fn of(at: &'a FrameRef) -> Self {
        let (frame, types) = (at.frame(), &at.tree.analysis.world.types);
        let quoter = Quoter::new(types, frame, Reads::Named);
        let spelled =
            (0..frame.statements.len()).map(|at| spell(frame, &quoter, at, SPELLED_DEPTH));
        Self { tree: &at.tree, id: at.id, spelled: types.plainly(|| spelled.collect()) }
    }

    fn describe(&self, site: Site, callee: &Match) -> StoredCall {
        let (world, spelled) = (&self.tree.analysis.world, &self.spelled);
        let statement = spelled.get(site.origin).cloned().unwrap_or_default();
        StoredCall {
            function: self.function(callee),
            declared: declared(world, callee),
            called: stored(world, callee.signature),
            nth: spelled.iter().take(site.origin).filter(|&other| *other == statement).count(),
            statement,
            at: site.origin,
            is_optimized: site.stage.is_optimized(),
        }
    }

    /// The callee's name, without the number that each edit gives anew to a closure or a keyword body.
    fn function(&self, callee: &Match) -> String {
        let world = &self.tree.analysis.world;
        let name = world.method(callee.method).map_or("", |method| world.types.text(method.name));
        let is_numbered = name.starts_with('#');
        name.trim_end_matches(|it: char| is_numbered && (it == '#' || it.is_ascii_digit())).into()
    }

    fn is_same(&self, site: Site, edge: &Edge, wanted: &StoredCall) -> bool {
        self.spelled.get(site.origin) == Some(&wanted.statement)
            && declared(&self.tree.analysis.world, &edge.matched) == wanted.declared
    }

    /// The ways down that may be the stored call.
    fn ways(&self, wanted: &StoredCall) -> Vec<(Site, Edge)> {
        let Self { tree, id, ref spelled } = *self;
        let mut ways: Vec<(Site, Edge)> = Vec::new();
        if wanted.is_optimized {
            for (index, lead) in tree.leads(id).iter().enumerate() {
                let site = Site { stage: Stage::Optimized, index, origin: lead.origin };
                let edges = tree.optimized_edges(&lead.targets).into_iter();
                ways.extend(edges.chain(tree.inlined_edges(id, site)).map(|edge| (site, edge)));
            }
        }
        for (at, text) in spelled.iter().enumerate() {
            let mut edges = tree.typed_edges(id, at);
            if edges.is_empty() && text.contains(&wanted.function) {
                edges = tree.candidates(id, at, usize::MAX).unwrap_or_default();
            }
            ways.extend(edges.into_iter().map(|edge| (Site::typed(at), edge)));
        }
        ways
    }

    /// The step that is most like the stored call, among those to a function of its name. If there is
    /// none, it is a step that leads nowhere from about the same place.
    fn nearest(&self, mut ways: Vec<(Site, Edge)>, wanted: &StoredCall) -> Step {
        // A macro's hygiene also puts numbers inside a name.
        let plain = |name: &str| match name.starts_with('#') {
            true => name.replace(|it: char| it.is_ascii_digit(), ""),
            false => name.to_owned(),
        };
        ways.retain(|(_, edge)| plain(&self.function(&edge.matched)) == plain(&wanted.function));
        let best = ways.iter().min_by_key(|(site, edge)| {
            let found = self.describe(*site, &edge.matched);
            (
                found.is_optimized != wanted.is_optimized,
                if found.statement == wanted.statement {
                    found.nth.abs_diff(wanted.nth)
                } else {
                    usize::MAX
                },
                found.declared != wanted.declared,
                found.called != wanted.called,
                found.at.abs_diff(wanted.at),
            )
        });
        match best {
            Some((site, edge)) => Step::Call(*site, edge.pick()),
            None => {
                let near = Site::typed(wanted.at.min(self.spelled.len().saturating_sub(1)));
                Step::Call(near, Pick::Nth(usize::MAX))
            }
        }
    }
}

/// Part of a stored format, so it does not go through `view`, whose wording may change.
fn spell(frame: &Frame, quoter: &Quoter, at: usize, depth: usize) -> String {
    let operand = |&operand: &ir::Operand| match operand {
        ir::Operand::Ssa(source) if depth > 0 => spell(frame, quoter, source as usize, depth - 1),
        ir::Operand::Ssa(_) => String::new(),
        _ => match quoter.operand(operand, at) {
            Operand::Variable(name)
            | Operand::Global { name, .. }
            | Operand::StaticParam(name)
            | Operand::Constant(name) => name,
            _ => "$(Expr(:boundscheck))".to_owned(),
        },
    };
    let operands: Vec<_> =
        frame.code.body.statements[at].op.operands().iter().map(operand).collect();
    format!("({})", operands.join(" "))
}
