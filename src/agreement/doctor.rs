//! Compares the engine with Julia on a sample of the calls that Julia has compiled for itself.

use anyhow::{Result, anyhow};

use super::{Aspect, Claims, Difference, Oracle, Relation};
use crate::ir::Op;
use crate::julia::Verdicts;
use crate::lattice::Layers;
use crate::listing::{Expr, Quoter, Reads};
use crate::read::Reach;
use crate::tree::{FrameRef, TreeCache};

const EFFECTS: [&str; 4] = ["consistent", "effect_free", "nothrow", "terminates"];

/// A harmless miss is rare if no more than one call in this many has one.
const RARE: usize = 20;
/// Even a small sample may have this many harmless misses.
const FEW: usize = 2;

/// The outcome for one call.
#[derive(Default, Debug)]
pub struct Examination {
    pub file: String,
    pub line: u32,
    /// The gravest first.
    pub misses: Vec<Miss>,
    /// Of its calls whose result is used, those that have Julia's type.
    pub(super) calls: Share,
}

#[derive(Debug)]
pub struct Miss {
    /// The number and the text of its statement; `None` for one about the whole call.
    pub statement: Option<(usize, Expr)>,
    pub difference: Difference,
}

#[derive(Clone, Copy, Default, Debug)]
pub struct Share {
    pub equal: usize,
    pub of: usize,
}

/// The outcome for a sample.
#[derive(Default, Debug)]
pub struct Checkup {
    pub returns: Share,
    pub statements: Share,
    /// Calls in which all constants are equal, and the same statements are reached.
    pub constants: Share,
    pub effects: Share,
    pub inlining: Share,
    /// Calls in which we claim more than Julia, or something else.
    pub grave: usize,
    /// The other calls that have a miss.
    pub harmless: usize,
    pub failed: usize,
}

impl Share {
    fn count(&mut self, is_equal: bool) {
        self.equal += usize::from(is_equal);
        self.of += 1;
    }

    pub fn percent(self) -> Option<f64> {
        (self.of > 0).then(|| 100.0 * self.equal as f64 / self.of as f64)
    }
}

impl Checkup {
    pub fn add(&mut self, outcome: &Result<Examination>) {
        let Ok(Examination { misses, calls, .. }) = outcome else {
            self.returns.count(false);
            self.failed += 1;
            return;
        };
        let lacks = |aspect| misses.iter().all(|miss| miss.difference.aspect != aspect);
        let mut of_call = misses.iter().filter(|miss| miss.statement.is_none());
        self.returns.count(of_call.all(|miss| miss.difference.aspect != Aspect::Type));
        self.statements.equal += calls.equal;
        self.statements.of += calls.of;
        self.constants
            .count([Aspect::Constant, Aspect::Field, Aspect::Reach].into_iter().all(lacks));
        self.effects.count(lacks(Aspect::Effects));
        self.inlining.count(lacks(Aspect::Inlining));
        // Julia drops a constant field now and then, where it re-interprets optimized code.
        let is_grave = |Miss { difference: it, .. }: &Miss| {
            it.relation.is_grave()
                && (it.aspect, it.relation) != (Aspect::Field, Relation::Narrower)
        };
        if misses.iter().any(is_grave) {
            self.grave += 1;
        } else {
            self.harmless += usize::from(!misses.is_empty());
        }
    }

    pub fn calls(&self) -> usize {
        self.returns.of
    }

    /// How many calls may have a harmless miss.
    pub fn allowance(&self) -> usize {
        FEW.max(self.calls() / RARE)
    }

    pub fn agrees(&self) -> bool {
        self.grave + self.failed == 0 && self.harmless <= self.allowance()
    }
}

impl Examination {
    /// For a call of the sample.
    pub fn of(trees: &mut TreeCache, oracle: &Oracle, call: &str, layers: Layers) -> Result<Self> {
        let matches = trees.matches(call)?;
        let root = &matches.found[0];
        let at = trees.root(root, layers)?;
        let mut examination = Self::of_types(oracle, &at)?;

        let effects = at.tree.effects(at.id);
        let nothrow = effects.nothrow && root.covers && !matches.ambiguous;
        let (consistent, effect_free) = (effects.consistent, effects.effect_free);
        let ours = Verdicts {
            effects: [consistent.holds(), effect_free.holds(), nothrow, effects.terminates],
            is_inlineable: at.tree.optimizations.verdict(&at.tree.analysis, at.id).is_inlineable(),
        };
        let julias = oracle.verdicts(root);
        let julias = julias.map_err(|reason| anyhow!("no effects to compare: {reason}"))?;
        let differences = [other_effects(ours, julias), other_inlining(ours, julias)];
        let miss = |difference| Miss { statement: None, difference };
        examination.misses.extend(differences.into_iter().flatten().map(miss));
        let rank = |miss: &Miss| (miss.difference.relation, miss.statement.is_some());
        examination.misses.sort_by_key(rank);
        Ok(examination)
    }

    pub(super) fn of_types(oracle: &Oracle, at: &FrameRef) -> Result<Self> {
        let (frame, types) = (at.frame(), &at.tree.analysis.world.types);
        let uncompared = |reason| anyhow!("not compared: {reason}");
        let claims = Claims::of(at, false).map_err(uncompared)?;
        let julias = oracle.inference(claims.method, claims.signature).map_err(uncompared)?;
        let comparison = claims.against(types, &julias).map_err(uncompared)?;

        let mut calls = Share::default();
        let statements = frame.code.body.statements.iter().zip(&julias.elements.statements);
        for (at, (statement, reach)) in statements.enumerate() {
            if let (Op::Call(_), Reach::Reached(Some(_))) = (&statement.op, reach) {
                let difference = comparison.statements.get(&at);
                calls.count(
                    difference
                        .is_none_or(|it| matches!(it.aspect, Aspect::Constant | Aspect::Field)),
                );
            }
        }
        let quoter = Quoter::new(types, frame, Reads::Named);
        let miss = |(at, difference): (Option<usize>, &Difference)| Miss {
            statement: at.map(|at| (at + 1, quoter.statement(at))),
            difference: difference.clone(),
        };
        let misses = comparison.differences().map(miss).collect();
        Ok(Self { file: frame.method.file.clone(), line: frame.method.line, misses, calls })
    }
}

fn other_effects(ours: Verdicts, julias: Verdicts) -> Option<Difference> {
    let is_stronger =
        ours.effects.iter().zip(julias.effects).any(|(&ours, julias)| ours && !julias);
    let relation = if is_stronger { Relation::Stronger } else { Relation::Weaker };
    let is_other = ours.effects != julias.effects;
    let [ours, julias] = [ours, julias].map(|verdicts| {
        let mark = |(name, holds)| format!("{}{name}", if holds { '+' } else { '!' });
        EFFECTS.into_iter().zip(verdicts.effects).map(mark).collect::<Vec<_>>().join(" ")
    });
    is_other.then_some(Difference { aspect: Aspect::Effects, relation, ours, julias })
}

fn other_inlining(ours: Verdicts, julias: Verdicts) -> Option<Difference> {
    let words = |it: Verdicts| if it.is_inlineable { "inlineable" } else { "not inlineable" };
    (ours.is_inlineable != julias.is_inlineable).then(|| Difference {
        aspect: Aspect::Inlining,
        relation: Relation::Opposite,
        ours: words(ours).to_owned(),
        julias: words(julias).to_owned(),
    })
}
