//! The questions about causes that the explorer can ask of the page in view.

use anyhow::{Context, Result};

use super::places::Reached;
use super::{Explorer, Located, Query};
use crate::diagnostics::{Chain, Scope, Visit};
use crate::lattice::{Layers, Switch};
use crate::types::Ty;

/// Statements are counted in the typed code.
#[derive(Clone, Copy, Debug)]
pub enum Question {
    Why(usize),
    WhereItStarts(usize),
    WhichLayers(usize),
    Findings,
}

#[derive(Debug)]
pub enum Explanation {
    /// With the query of the frame that its positions start from.
    Chain(Box<Chain>, Query),
    /// Also the answer about a frame in which nothing is unstable.
    Findings(Vec<Located>),
    Layers(Vec<Sharpening>),
}

/// What a layer that is off would make of a statement.
#[derive(Debug)]
pub struct Sharpening {
    pub layer: Switch,
    /// `makes it Float64`.
    pub outcome: String,
}

impl Explorer {
    pub fn explain(&mut self, query: &Query, question: Question) -> Result<Explanation> {
        if let Some(paste) = self.paste.clone() {
            return self.guarded(|_| paste.explain(query, question));
        }
        let chain = match question {
            Question::Why(at) | Question::WhereItStarts(at) => {
                self.guarded(|explorer| explorer.chain(query, at))?
            }
            Question::WhichLayers(at) => {
                return self.guarded(|it| it.sharpenings(query, at)).map(Explanation::Layers);
            }
            Question::Findings => None,
        };
        match chain {
            Some(chain) => Ok(chain),
            None => self
                .findings(&query.call, query.layers, Scope::default())
                .map(Explanation::Findings),
        }
    }

    fn chain(&mut self, query: &Query, at: usize) -> Result<Option<Explanation>> {
        let reached = self.reach(query, query.layers)?.context("the frame is no longer there")?;
        let explainer = reached.place.tree.explainer();
        let mut calls = reached.calls.iter();
        let visit =
            calls.try_fold(Visit::ROOT, |visit, &(at, id)| explainer.reach(visit.at(at), id));
        let chain = explainer.chain(visit.context("the frame is no longer there")?.at(at));
        let root = Query { path: query.path[..reached.to_root].to_vec(), ..query.clone() };
        Ok(chain.map(|chain| Explanation::Chain(Box::new(chain), root)))
    }

    /// Infers the call again under each layer that is off.
    fn sharpenings(&mut self, query: &Query, at: usize) -> Result<Vec<Sharpening>> {
        let mut found: Vec<Sharpening> = Vec::new();
        let Some(now) = self.types_at(query, query.layers, at)?.flatten() else { return Ok(found) };
        let types = self.world.types.clone();
        for layer in Switch::all().filter(|&layer| !query.layers.has(layer)) {
            let layers = query.layers.with(layer);
            let outcome = match self.types_at(query, layers, at)? {
                None => None,
                Some(None) => Some("shows that it never runs".to_owned()),
                Some(Some(then)) => {
                    let is_sharper = |(old, new): &(&Ty, &Ty)| {
                        types.subtype(**new, **old) && !types.subtype(**old, **new)
                    };
                    let sharper =
                        now.iter().zip(&then).enumerate().find(|pair| is_sharper(&pair.1));
                    sharper.map(|(position, (old, &new))| match position {
                        0 => format!("makes it {}", types.show(new)),
                        _ => format!("narrows {} to {}", types.show(*old), types.show(new)),
                    })
                }
            };
            // A layer takes no credit for the work of one that it needs.
            let is_own_work = |outcome: &String| {
                !found.iter().any(|old| layers.has(old.layer) && old.outcome == *outcome)
            };
            if let Some(outcome) = outcome.filter(is_own_work) {
                found.push(Sharpening { layer, outcome });
            }
        }
        Ok(found)
    }

    /// The types of a statement and of its operands. The outer `None` says that the frame is gone,
    /// and the inner that the statement is not reached.
    fn types_at(
        &mut self,
        query: &Query,
        layers: Layers,
        at: usize,
    ) -> Result<Option<Option<Vec<Ty>>>> {
        Ok(self.reach(query, layers)?.and_then(|Reached { place, .. }| {
            let inferred = place.tree.frame(place.frame).statements.iter().nth(at)?;
            Some(inferred.map(|inferred| {
                let operands = inferred.operands.iter().map(|operand| operand.ty());
                [inferred.result.ty()].into_iter().chain(operands).collect()
            }))
        }))
    }
}
