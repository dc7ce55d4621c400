//! What the optimizer has to say about a frame as a whole, and about each call that it makes.

use std::cmp::Reverse;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use strum::VariantArray;

use super::attributes::Attribute;
use super::cache::Optimizations;
use super::callees::{Callees, frames};
use super::function::{Function, Kind, Resolution};
use super::pipeline::{by_owner, run};
use super::simplify::sweep;
use crate::infer::{Analysis, FrameId};
use crate::ir::function_name;
use crate::listing::{
    Decision, Descent, Inlining, Lack, Lister, Position, Quoted, Quoter, Reads, Verdict,
};
use crate::world::frames;

/// How many of a callee's statements a call site quotes.
const COSTLIEST: usize = 3;

#[derive(Debug)]
pub struct Report {
    pub verdict: Verdict,
    /// For each statement of the typed code, what its optimized statements cost together; `None`
    /// for one that is never reached.
    pub typed_costs: Rc<[Option<i64>]>,
    /// The typed statements whose own call is still dynamic in the optimized code.
    pub dynamic_calls: Vec<usize>,
    /// Those that hold of `readnone`, `readonly`, `argmemonly`, `nothrow`, `willreturn` and `fresh`.
    /// `readnone` stands for the two after it.
    pub attributes: Vec<&'static str>,
    /// Why each of the first five does not hold, if it does not.
    pub lacks: Vec<Lack>,
    /// What became of each call of a method, in the order of the typed code.
    pub sites: Vec<Arc<Inlining>>,
}

impl Report {
    /// Needs a finished frame, and as much stack as inference does.
    pub fn of(analysis: &Analysis, optimizations: &Optimizations, id: FrameId) -> Self {
        let (reporter, code) =
            (Reporter { analysis, optimizations }, optimizations.code(analysis, id));
        let mut resolutions = reporter.resolutions(id, &code);
        resolutions.dedup();
        resolutions.sort_by_key(|resolution| resolution.origin);
        let lister = Lister::new(analysis, id);
        let dynamic = code.instructions.iter().filter(|call| {
            let function = || code.elem(analysis, code.values[call.operands][0]).ty();
            matches!(call.kind, Kind::Call)
                && lister.function(call.origin())
                    == function_name(&analysis.world.types, function())
        });
        Report {
            verdict: optimizations.verdict(analysis, id),
            typed_costs: optimizations.typed_costs(analysis, id),
            dynamic_calls: dynamic.map(|call| call.origin()).collect(),
            attributes: optimizations.attributes(analysis, id).names(),
            lacks: Attribute::VARIANTS.iter().filter_map(|&it| reporter.lack(id, it)).collect(),
            sites: resolutions.into_iter().map(|it| Arc::new(reporter.site(it))).collect(),
        }
    }

    /// What became of the calls of one typed statement.
    pub fn sites_at(&self, origin: usize) -> impl Iterator<Item = &Arc<Inlining>> {
        let rest = &self.sites[self.sites.partition_point(|site| site.origin < origin)..];
        rest.iter().take_while(move |site| site.origin == origin)
    }
}

#[derive(Clone, Copy)]
pub struct Reporter<'a> {
    pub analysis: &'a Analysis,
    pub optimizations: &'a Optimizations,
}

impl Reporter<'_> {
    pub fn site(self, Resolution { origin, callee, overruled }: Resolution) -> Inlining {
        let verdict = |callee| Decision::Callee(self.optimizations.verdict(self.analysis, callee));
        let decision = overruled.or(callee.map(verdict)).unwrap_or(Decision::NotInferred);
        let costliest = match callee {
            Some(callee) if decision != Decision::Constant => self.costliest(origin, callee),
            _ => Vec::new(),
        };
        Inlining { origin, callee: callee.map(|it| (it, self.call(it))), decision, costliest }
    }

    /// A frame that comes down to a constant has not been through the passes, nor got its arguments.
    fn resolutions(self, id: FrameId, code: &Function) -> Vec<Resolution> {
        if !code.arguments.is_empty() {
            return code.resolutions.clone();
        }
        let (Self { analysis, optimizations }, frame) = (self, self.analysis.frame(id));
        let (effects, mut code) =
            (optimizations.caller(analysis, frame).statement_effects(), Function::default());
        let mut unit = optimizations.unit(analysis, frame, &effects, &mut code);
        run(by_owner().0, &mut unit, |_, code| sweep(code));
        code.resolutions
    }

    fn costliest(self, origin: usize, callee: FrameId) -> Vec<Quoted> {
        let costs = self.optimizations.typed_costs(self.analysis, callee);
        let mut paid: Vec<_> = (0..costs.len()).filter(|&at| costs[at] > Some(0)).collect();
        paid.sort_by_key(|&at| Reverse(costs[at]));
        paid.iter().take(COSTLIEST).map(|&at| self.quote(&[(origin, callee)], callee, at)).collect()
    }

    /// Follows the blame for an attribute down through the callees.
    fn lack(self, id: FrameId, attribute: Attribute) -> Option<Lack> {
        let culprit = |id| {
            let attributes = self.optimizations.attributes(self.analysis, id);
            attributes.culprit(attribute).map(|(at, reason)| (id, *at, reason.clone()))
        };
        let (mut frame, mut at, mut reason) = culprit(id)?;
        let (mut chain, mut calls) = (vec![self.quote(&[], id, at)], Vec::new());
        let mut seen = FxHashSet::from_iter([id]);
        while let Some(inferred) = self.analysis.frame(frame).statements.get(at)
            && let Some(call) = inferred.call
            && let Some(deeper) =
                frames(call).into_iter().filter(|callee| !seen.contains(callee)).find_map(culprit)
        {
            calls.push((at, deeper.0));
            (frame, at, reason) = deeper;
            seen.insert(frame);
            chain.push(self.quote(&calls, frame, at));
        }
        Some(Lack { attribute: attribute.into(), chain, reason })
    }

    /// `calls` lead to the frame: the statement that makes each, and its callee.
    fn quote(self, calls: &[(usize, FrameId)], id: FrameId, at: usize) -> Quoted {
        let frame = self.analysis.frame(id);
        let call = |&(at, callee): &(usize, FrameId)| {
            let instance = &self.analysis.frame(callee).instance;
            Descent::Call(at, instance.method, instance.signature)
        };
        Quoted {
            frame: self.call(id),
            file: frame.method.file.clone(),
            line: frame.line(at),
            expr: Quoter::new(&self.analysis.world.types, frame, Reads::Named).statement(at),
            cost: self.optimizations.typed_costs(self.analysis, id)[at].unwrap_or(0),
            position: Position { calls: calls.iter().map(call).collect(), at },
        }
    }

    fn call(self, id: FrameId) -> String {
        frames::call(&self.analysis.world, &self.analysis.frame(id).instance)
    }
}
