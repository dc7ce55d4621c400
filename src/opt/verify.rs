//! The rules of SSA form, checked after each pass in a debug build.

use super::function::{Function, Id, Kind, Value};
use crate::ir::{Dominators, reversed};

/// The first rule that the code breaks.
pub fn verify(function: &Function) -> Result<(), String> {
    let mut places = vec![None; function.instructions.len()];
    for block in 0..function.blocks.len() {
        let ids = function.block(block);
        if ids.is_empty() {
            return Err(format!("block {block} is empty"));
        }
        for (position, &id) in ids.iter().enumerate() {
            let targets = function[id].kind.successors();
            let fault = if places[id.index()].replace((block, position)).is_some() {
                "is listed twice"
            } else if targets.is_some() != (position + 1 == ids.len()) {
                "breaks the rule that a block ends in its only jump"
            } else if targets
                .unwrap_or_default()
                .iter()
                .any(|&to| to == 0 || to as usize >= function.blocks.len())
            {
                "jumps to the first block or to none"
            } else {
                continue;
            };
            return Err(describe(function, id, fault));
        }
    }
    let successors = function.successors();
    let (predecessors, dominators) = (reversed(&successors), Dominators::new(&successors, 0));
    let is_available = |value: Value, block: usize, position: usize| match value {
        Value::Result(id) => places[id.index()].is_some_and(|(home, defined)| {
            let is_reached = dominators.dominates(block, block);
            if home == block {
                defined < position
            } else {
                !is_reached || dominators.dominates(home, block)
            }
        }),
        Value::Argument(index) => (index as usize) < function.arguments.len(),
        Value::Constant(_) | Value::Named(..) => true,
    };
    for (block, before) in predecessors.iter().enumerate() {
        let ids = function.block(block);
        let joins = ids.iter().take_while(|&&id| function[id].kind.is_join()).count();
        for (position, &id) in ids.iter().enumerate() {
            let instruction = &function[id];
            let operands = function.operands(id);
            let fault = match &instruction.kind {
                Kind::Load(_) | Kind::Store(_) => Some("still names a variable"),
                Kind::Phi(_) | Kind::PhiC if position >= joins => Some("does not start its block"),
                Kind::Phi(edges) if edges.len() != operands.len() => {
                    Some("has not one operand an edge")
                }
                Kind::Phi(_) => {
                    let arrives = |(from, value): (u32, Value)| {
                        let from = from as usize;
                        before.contains(&from) && is_available(value, from, usize::MAX)
                    };
                    (!function.incoming(id).all(arrives))
                        .then_some("has an operand that cannot arrive")
                }
                Kind::PhiC => {
                    let is_upsilon = |id: Id| {
                        places[id.index()].is_some() && matches!(function[id].kind, Kind::Upsilon)
                    };
                    (function.used(id).filter(|&id| is_upsilon(id)).count() != operands.len())
                        .then_some("has an operand that is no upsilon")
                }
                _ => (!operands.iter().all(|&value| is_available(value, block, position)))
                    .then_some("uses a value that does not dominate it"),
            };
            if let Some(fault) = fault {
                return Err(describe(function, id, fault));
            }
        }
    }
    Ok(())
}

fn describe(function: &Function, id: Id, fault: &str) -> String {
    format!("{id:?} {fault}: {:?} of {:?}", function[id].kind, function.operands(id))
}
