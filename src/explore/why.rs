//! The questions about causes that the explorer can ask of the page in view.

use anyhow::Result;

use super::context::in_context;
use super::{Findings, Inquiry, ListFindings, Program, Query};
use crate::diagnostics::{self, Chain, Scope};
use crate::lattice::{Layers, Switch};
use crate::paste::Paste;
use crate::tree::TreeCache;
use crate::types::Ty;

#[derive(Debug)]
pub enum Explanation {
    /// With the query of the frame that its positions start from.
    Chain(Box<Chain>, Query),
    /// The answer about a frame in which nothing is unstable.
    Findings(Box<Findings>),
}

/// What a layer that is off would make of a statement.
#[derive(Debug)]
pub struct Sharpening {
    pub layer: Switch,
    /// `makes it Float64`.
    pub outcome: String,
}

/// Why a statement of the typed code is unstable.
#[derive(Debug)]
pub struct Explain(pub Query, pub usize);

impl Inquiry for Explain {
    type Answer = Explanation;
    const OUTLIVES_JULIA: bool = true;

    fn of_program(self, program: &mut Program) -> Result<Explanation> {
        match program.trees.checked(|trees| chain(trees, &self.0, self.1))? {
            Some(chain) => Ok(chain),
            None => ListFindings(self.0, Scope::explored())
                .of_program(program)
                .map(|found| Explanation::Findings(found.into())),
        }
    }

    fn of_paste(self, paste: &Paste) -> Result<Explanation> {
        match paste.chain(self.0.listing(paste)?, self.1) {
            Some(chain) => Ok(Explanation::Chain(Box::new(chain), self.0)),
            None => ListFindings(self.0, Scope::default())
                .of_paste(paste)
                .map(|found| Explanation::Findings(found.into())),
        }
    }
}

fn chain(trees: &mut TreeCache, query: &Query, at: usize) -> Result<Option<Explanation>> {
    in_context(query, trees, |context, root| {
        diagnostics::why(context.at(at)).map(|chain| Explanation::Chain(Box::new(chain), root))
    })
}

/// Infers the call again under each layer that is off, to see what it makes of a typed statement.
#[derive(Debug)]
pub struct TryLayers(pub Query, pub usize);

impl Inquiry for TryLayers {
    type Answer = Vec<Sharpening>;

    fn of_program(self, Program { trees, .. }: &mut Program) -> Result<Vec<Sharpening>> {
        let TryLayers(query, at) = &self;
        let mut found: Vec<Sharpening> = Vec::new();
        let Some(now) = types_at(trees, query, query.layers, *at)?.flatten() else {
            return Ok(found);
        };
        let types = trees.world.types.clone();
        for layer in Switch::all().filter(|&layer| !query.layers.has(layer)) {
            let layers = query.layers.with(layer);
            let outcome = match types_at(trees, query, layers, *at)? {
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

    fn of_paste(self, _: &Paste) -> Result<Vec<Sharpening>> {
        Ok(Vec::new())
    }
}

/// The types of a statement and of its operands. The outer `None` says that the frame is gone,
/// and the inner that the statement is not reached.
fn types_at(
    trees: &mut TreeCache,
    query: &Query,
    layers: Layers,
    at: usize,
) -> Result<Option<Option<Vec<Ty>>>> {
    Ok(query.frame_under(layers, trees)?.and_then(|it| {
        let inferred = it.frame().statements.iter().nth(at)?;
        Some(inferred.map(|inferred| {
            let operands = inferred.operands.iter().map(|operand| operand.ty());
            [inferred.result.ty()].into_iter().chain(operands).collect()
        }))
    }))
}
