//! Runs a call's optimized code in Julia beside the original, to check the optimizer. Never knows
//! how the outcome is reported.

#[cfg(all(test, feature = "julia-tests"))]
mod tests;

use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::infer::Optimizer;
use crate::ir::Op;
use crate::julia::Live;
use crate::lattice::Layers;
use crate::tree::{Tree, TreeCache};
use crate::world::{Runnable, Verification};

/// The inner error says that Julia died or hung while it ran the call.
pub fn verify(
    julia: Option<Live>,
    trees: &mut TreeCache,
    call: &str,
    layers: Layers,
) -> Result<Result<Verification, String>> {
    let not_run = |reason: &str| Ok(Ok(Verification::NotRun(reason.to_owned())));
    let Some(julia) = julia else {
        trees.checked(|trees| trees.matches(call))?;
        return not_run("a capture holds no values; give the program (.jl) instead");
    };
    match trees.checked(|trees| Ok(hold(julia, trees, call, layers)?.as_deref().map(runnable)))? {
        Some(code) => Ok(julia.verify(&code)),
        None => not_run("an argument is a ::Type; give a value for each"),
    }
}

/// Has Julia hold the call's values, if it has any, and infers the method that they reach.
fn hold(
    julia: Live,
    trees: &mut TreeCache,
    call: &str,
    layers: Layers,
) -> Result<Option<Rc<Tree>>> {
    trees.turn_to(call);
    let held = julia.hold_arguments(call).map_err(anyhow::Error::msg)?;
    let Some(signature) = held else { return Ok(None) };
    let matches = trees.matches_of(signature)?;
    Ok(Some(trees.root(&matches.found[0], layers)?.tree))
}

fn runnable(tree: &Tree) -> Runnable {
    Runnable {
        method: tree.frame(tree.root).instance.method,
        rounds_freely: may_inline_simd(tree),
        commands: crate::opt::commands(&tree.analysis, &tree.optimizations, tree.root),
    }
}

/// Whether a `@simd` loop may have been inlined into the root. Optimized code has no mark of it.
fn may_inline_simd(tree: &Tree) -> bool {
    let mark = Op::Marker(tree.analysis.world.types.sym("loopinfo"));
    let mut seen = FxHashSet::default();
    let mut waiting = vec![tree.root];
    while let Some(id) = waiting.pop() {
        let statements = &tree.frame(id).code.body.statements;
        if statements.iter().any(|statement| statement.op == mark) {
            return true;
        }
        let edges = (0..statements.len()).flat_map(|index| tree.typed_edges(id, index));
        waiting.extend(edges.filter_map(|edge| edge.frame).filter(|&callee| {
            seen.insert(callee) && tree.optimizations.is_inlineable(&tree.analysis, callee)
        }));
    }
    false
}
