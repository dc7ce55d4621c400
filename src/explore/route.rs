//! A place in a call tree in words, which outlast an edit, a new Julia and the run.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Explorer, Page, Pick, Query, Site, Stage, Step, names};
use crate::infer::{Frame, FrameId};
use crate::ir::{Operand, Printer, Reads};
use crate::lattice::Layers;
use crate::tree::{Edge, Tree};
use crate::world::{Match, World};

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
pub(super) enum Hop {
    Compiled,
    Call(Passage),
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(super) struct Passage {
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
    pub(super) fn new(call: &str, method: String, hops: Vec<Hop>) -> Self {
        Self { call: call.to_owned(), method, hops }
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
pub(super) fn declared(world: &World, matched: &Match) -> String {
    let method = world.method(matched.method);
    names::call(&world.types, method.map_or(matched.signature, |method| method.signature))
}

impl Explorer {
    /// The page at the end of a route, or as far along it as the program still goes.
    pub fn follow(&mut self, goal: &Goal) -> Result<Page> {
        let Goal { route, layers, stage } = goal;
        let mut query = Query::root(&route.call, *layers, *stage);
        if self.paste.is_some() {
            return self.page(&query);
        }
        let lost = self.guarded(|explorer| {
            explorer.turn_to(&route.call);
            let matches = explorer.matches(&route.call)?;
            let is_it = |root: &Match| declared(&explorer.world, root) == route.method;
            query.method = matches.found.iter().position(is_it).unwrap_or(0);
            let mut place = explorer.root(&matches.found[query.method], *layers)?;
            for hop in &route.hops {
                let step = match hop {
                    Hop::Compiled => Step::Compiled,
                    Hop::Call(passage) => place.tree.find(place.frame, passage),
                };
                let Some((step, next)) = explorer.step(&place, step, *layers)? else {
                    return Ok(Some(step));
                };
                query.path.push(step);
                place = next;
            }
            Ok(None)
        })?;
        Ok(Page { lost, ..self.page(&query)? })
    }

    /// Where the capture was saved, if the query opens that call.
    pub(super) fn saved_goal(&self, query: &Query) -> Option<Goal> {
        let route: Route = serde_json::from_str(&self.reader.saved_place()?).ok()?;
        let is_opening = query.path.is_empty() && query.method == 0 && route.call == query.call;
        is_opening.then_some(Goal { route, layers: query.layers, stage: query.stage })
    }
}

impl Tree {
    pub(super) fn hop(&self, id: FrameId, step: Step, callee: &Match) -> Hop {
        let Step::Call(site, _) = step else { return Hop::Compiled };
        let spelled = self.spelled(id);
        Hop::Call(self.passage(&spelled, site, callee))
    }

    fn passage(&self, spelled: &[String], site: Site, callee: &Match) -> Passage {
        let world = &self.analysis.world;
        let statement = spelled.get(site.origin).cloned().unwrap_or_default();
        Passage {
            function: self.function(callee),
            declared: declared(world, callee),
            called: names::call(&world.types, callee.signature),
            nth: spelled.iter().take(site.origin).filter(|&other| *other == statement).count(),
            statement,
            at: site.origin,
            is_optimized: site.stage.is_optimized(),
        }
    }

    /// Closures and the bodies of methods with keywords are numbered anew by each edit.
    fn function(&self, callee: &Match) -> String {
        let world = &self.analysis.world;
        let name = world.method(callee.method).map_or("", |method| world.types.text(method.name));
        let is_numbered = name.starts_with('#');
        name.trim_end_matches(|it: char| is_numbered && (it == '#' || it.is_ascii_digit())).into()
    }

    /// The step that is most like the passage, among those to a function of its name. If there is
    /// none, it is a step that leads nowhere from about the same place.
    fn find(&self, id: FrameId, wanted: &Passage) -> Step {
        let spelled = self.spelled(id);
        let mut ways: Vec<(Site, Edge)> = Vec::new();
        if wanted.is_optimized {
            for (index, row) in self.report(id).before.iter().enumerate() {
                let site = Site { stage: Stage::Optimized, index, origin: row.origin };
                let edges = self.optimized_edges(&row.targets).into_iter();
                ways.extend(edges.chain(self.inlined_edges(id, site)).map(|edge| (site, edge)));
            }
        }
        for (at, text) in spelled.iter().enumerate() {
            let mut edges = self.typed_edges(id, at);
            if edges.is_empty() && text.contains(&wanted.function) {
                edges = self.candidates(id, at, usize::MAX).unwrap_or_default();
            }
            ways.extend(edges.into_iter().map(|edge| (Site::typed(at), edge)));
        }
        ways.retain(|(_, edge)| self.function(&edge.matched) == wanted.function);
        let best = ways.iter().min_by_key(|(site, edge)| {
            let found = self.passage(&spelled, *site, &edge.matched);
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
                let near = Site::typed(wanted.at.min(spelled.len().saturating_sub(1)));
                Step::Call(near, Pick::Nth(usize::MAX))
            }
        }
    }

    /// Each statement with its operands in place of their numbers, which an edit shifts.
    fn spelled(&self, id: FrameId) -> Vec<String> {
        let frame = self.frame(id);
        let types = &self.analysis.world.types;
        let printer = Printer::new(types, &frame.code, frame.method.signature, Reads::Named);
        (0..frame.statements.len()).map(|at| spell(frame, &printer, at, SPELLED_DEPTH)).collect()
    }
}

fn spell(frame: &Frame, printer: &Printer, at: usize, depth: usize) -> String {
    let operand = |&operand: &Operand| match operand {
        Operand::Ssa(source) if depth > 0 => spell(frame, printer, source as usize, depth - 1),
        Operand::Ssa(_) => String::new(),
        _ => printer.operand(operand, at),
    };
    let operands: Vec<_> =
        frame.code.body.statements[at].op.operands().iter().map(operand).collect();
    format!("({})", operands.join(" "))
}
