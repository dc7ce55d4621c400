//! The clean-up between passes: constants, copies, decided branches and straight runs of blocks.
//!
//! An instruction whose inferred result is one constant yields that constant if it yields at all,
//! so its users can name the constant; the instruction itself stays until it is shown to be dead.
//! A pi that says nothing new is its operand. A branch on a constant is a jump, which may leave
//! blocks that nothing reaches, and a phi with one way in is a pi. Like Julia, this does not infer
//! again: a result stays as wide as inference left it, so that the costs come out the same.

use super::dead_code::remove_dead_code;
use super::function::{Function, Id, Instruction, Kind, Value};
use crate::infer::Analysis;
use crate::ir::{Builtin, Primitive, reachable, reversed};
use crate::lattice::embeddable;
use crate::types::{Ty, Val};

pub fn simplify(analysis: &Analysis, function: &mut Function) {
    // A round that goes on has decided a branch or removed a phi, and none adds either.
    loop {
        remove_unreachable(function);
        let predecessors = reversed(&function.successors());
        let mut changed = false;
        for (block, id) in function.code().collect::<Vec<_>>() {
            shorten_operands(analysis, function, id);
            changed |= fold(analysis, function, id, predecessors[block].len());
        }
        if !changed {
            break;
        }
    }
    // A phi can name a value further on, which may have become a copy since.
    for (_, id) in function.code().collect::<Vec<_>>() {
        if matches!(function[id].kind, Kind::Phi(_)) {
            shorten_operands(analysis, function, id);
        }
    }
}

/// Ends the clean-up. Gives the id that each instruction had before.
pub fn sweep(function: &mut Function) -> Vec<Id> {
    remove_dead_code(function);
    merge_blocks(function);
    function.renumber()
}

/// Points an instruction past the copies and constants among its operands.
pub fn shorten_operands(analysis: &Analysis, function: &mut Function, id: Id) {
    for position in 0..function[id].operands.len() {
        function[id].operands[position] =
            shortest(analysis, function, function[id].operands[position]);
    }
}

fn shortest(analysis: &Analysis, function: &Function, mut value: Value) -> Value {
    loop {
        if let Value::Result(id) = value {
            let instruction = &function[id];
            match instruction.kind {
                Kind::Upsilon => return value,
                Kind::Pi => {
                    let (inner, claimed) = (instruction.operands[0], instruction.result);
                    let known = function.elem(analysis, inner);
                    if known == claimed || analysis.lattice.le(known, claimed) {
                        value = inner;
                        continue;
                    }
                }
                _ => {}
            }
        }
        if matches!(value, Value::Constant(_) | Value::Named(..)) {
            return value;
        }
        let elem = function.elem(analysis, value);
        return embeddable(&analysis.world.types, elem).map_or(value, Value::Constant);
    }
}

/// Rewrites one instruction, and says whether that calls for another round.
fn fold(analysis: &Analysis, function: &mut Function, id: Id, ways_in: usize) -> bool {
    let instruction = &function[id];
    let truth = |value| match value {
        Value::Constant(val) => val.as_bool(),
        _ => None,
    };
    let value = match (&instruction.kind, instruction.operands.as_slice()) {
        (&Kind::Branch([yes, no]), &[condition]) => {
            let Some(holds) = truth(condition) else { return false };
            function[id].replace(Kind::Goto(if holds { yes } else { no }), &[]);
            return true;
        }
        (Kind::Phi(_), &[only]) if ways_in == 1 => Some(only),
        (Kind::Upsilon, &[recorded]) => {
            function[id].result = function.elem(analysis, recorded);
            return false;
        }
        (Kind::Phi(_), []) => {
            function[id].replace(Kind::Undefined, &[]);
            return false;
        }
        (Kind::ThrowUndefIfNot(_), &[is_assigned]) if truth(is_assigned) == Some(true) => {
            Some(Value::Constant(Val::NOTHING))
        }
        _ => passed_through(analysis, function, instruction),
    };
    if let Some(value) = value {
        function[id].forward(value);
    }
    false
}

/// The operand that a builtin surely returns, with no other effect.
fn passed_through(analysis: &Analysis, function: &Function, call: &Instruction) -> Option<Value> {
    let types = &analysis.world.types;
    let elem = |value| function.elem(analysis, value);
    match (call.builtin()?, call.operands.as_slice()) {
        (Builtin::IfElse, &[Value::Constant(condition), yes, no]) => {
            Some(if condition.as_bool()? { yes } else { no })
        }
        (Builtin::IfElse, &[condition, yes, no]) => {
            (yes == no && elem(condition).ty() == Ty::BOOL).then_some(yes)
        }
        (Builtin::TypeAssert, &[value, ty]) => {
            let check = Primitive::Builtin(Builtin::TypeAssert);
            let passes = call.effects.nothrow
                || analysis.primitive_call(check, &[elem(value), elem(ty)]).effects.nothrow;
            passes.then_some(value)
        }
        // Only inference heeds this kind of barrier.
        (Builtin::CompilerBarrier, &[Value::Constant(setting), value]) => {
            (types.text(types.as_symbol(setting)?) == "conditional").then_some(value)
        }
        _ => None,
    }
}

/// Drops the blocks that cannot be reached, and what phis and φᶜs took along edges that are gone.
pub fn remove_unreachable(function: &mut Function) {
    let successors = function.successors();
    let is_reached = reachable(&successors, &[0], |_| false);
    let mut is_listed = vec![false; function.instructions.len()];
    let code: Vec<_> = function.code().filter(|&(block, _)| is_reached[block]).collect();
    for &(_, id) in &code {
        is_listed[id.index()] = true;
    }
    for (block, id) in code {
        let Instruction { kind, operands, .. } = &mut function[id];
        match kind {
            Kind::Phi(edges) => {
                let is_taken = |from: usize| is_reached[from] && successors[from].contains(&block);
                let mut taken = edges.iter().map(|&from| is_taken(from));
                operands.retain(|_| taken.next() == Some(true));
                drop(taken);
                edges.retain(|from| is_taken(*from));
            }
            Kind::PhiC => operands
                .retain(|upsilon| matches!(upsilon, Value::Result(id) if is_listed[id.index()])),
            _ => {}
        }
    }
    if is_reached.contains(&false) {
        function.keep_blocks(
            &(0..is_reached.len()).filter(|&block| is_reached[block]).collect::<Vec<_>>(),
        );
    }
}

/// Joins each block to the one before it, where a jump from there is the only way in.
pub fn merge_blocks(function: &mut Function) {
    let predecessors = reversed(&function.successors());
    let mut merged: Vec<Vec<Id>> = Vec::new();
    let mut renamed = Vec::with_capacity(function.blocks.len());
    for (block, code) in std::mem::take(&mut function.blocks).into_iter().enumerate() {
        let falls_in =
            |exit: &Id| matches!(function[*exit].kind, Kind::Goto(next) if next == block);
        match merged.last_mut() {
            Some(before)
                if predecessors[block].len() == 1 && before.last().is_some_and(falls_in) =>
            {
                before.pop();
                before.extend(code);
            }
            _ => merged.push(code),
        }
        renamed.push(merged.len() - 1);
    }
    for &id in merged.iter().flatten() {
        function[id].kind.rename_blocks(|block| renamed[block], |block| renamed[block]);
    }
    function.blocks = merged;
}
