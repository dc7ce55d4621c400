//! Runs a call's optimized code in Julia, beside the original.

#[cfg(all(test, feature = "julia-tests"))]
mod tests;

use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::Explorer;
use crate::infer::Optimizer;
use crate::ir::Op;
use crate::lattice::Layers;
use crate::tree::Tree;
use crate::world::{Runnable, Verification};

impl Explorer {
    /// The inner error says that Julia died or hung while it ran the call.
    pub fn verify(&mut self, call: &str, layers: Layers) -> Result<Result<Verification, String>> {
        let not_run = |reason: &str| Ok(Ok(Verification::NotRun(reason.to_owned())));
        if !self.reader.is_live() {
            self.guarded(|explorer| explorer.matches(call))?;
            return not_run("a capture holds no values; give the program (.jl) instead");
        }
        let code =
            self.guarded(|explorer| Ok(explorer.hold(call, layers)?.map(|tree| tree.runnable())))?;
        match code {
            Some(code) => Ok(self.reader.try_out(&self.world.types, &code)),
            None => not_run("an argument is a ::Type; give a value for each"),
        }
    }

    /// Has Julia hold the call's values, if it has any, and infers the method that they reach.
    fn hold(&mut self, call: &str, layers: Layers) -> Result<Option<Rc<Tree>>> {
        self.turn_to(call);
        let held = self.reader.hold_arguments(&self.world.types, call);
        let Some(signature) = held.map_err(anyhow::Error::msg)? else { return Ok(None) };
        let matches = self.matches_of(signature)?;
        Ok(Some(self.root(&matches.found[0], layers)?.tree))
    }
}

impl Tree {
    fn runnable(&self) -> Runnable {
        Runnable {
            method: self.frame(self.root).instance.method,
            rounds_freely: self.may_inline_simd(),
            commands: self.optimizations.commands(&self.analysis, self.root),
        }
    }

    /// Whether a `@simd` loop can be part of the root's code, in which it leaves no trace.
    fn may_inline_simd(&self) -> bool {
        let mark = Op::Marker(self.analysis.world.types.sym("loopinfo"));
        let mut seen = FxHashSet::default();
        let mut waiting = vec![self.root];
        while let Some(id) = waiting.pop() {
            let statements = &self.frame(id).code.body.statements;
            if statements.iter().any(|statement| statement.op == mark) {
                return true;
            }
            let edges = (0..statements.len()).flat_map(|index| self.typed_edges(id, index));
            waiting.extend(edges.filter_map(|edge| edge.frame).filter(|&callee| {
                seen.insert(callee) && self.optimizations.is_inlineable(&self.analysis, callee)
            }));
        }
        false
    }
}
