//! The clean-up between passes: constants, copies, decided branches and straight runs of blocks.
//!
//! An instruction whose inferred result is one constant yields that constant if it yields at all,
//! so its users can name the constant; the instruction itself stays until it is shown to be dead.
//! A pi that says nothing new is its operand. A branch on a constant is a jump, which may leave
//! blocks that nothing reaches, and a phi with one way in is a pi. Like Julia, this does not infer
//! again: a result stays as wide as inference left it, so that the costs come out the same.

use super::dead_code::remove_dead_code;
use super::function::{Function, Id, Instruction, Kind, Scratch, Value};
use crate::infer::Analysis;
use crate::ir::{Builtin, Primitive};
use crate::types::{Ty, Val};

pub fn simplify(analysis: &Analysis, function: &mut Function) {
    // A round that goes on has decided a branch, and none adds one.
    let mut changed = true;
    let mut ways_in = Scratch::new();
    while std::mem::take(&mut changed) {
        remove_unreachable(function, &mut ways_in);
        for (block, &ways_in) in ways_in[..function.blocks.len()].iter().enumerate() {
            for place in function.blocks[block].places() {
                let id = function.ids.items[place];
                shorten_operands(analysis, function, id);
                changed |= fold(analysis, function, id, ways_in);
            }
        }
    }
    // A phi can name a value further on, which may have become a copy since.
    for block in 1..function.blocks.len() {
        function.visit_joins(function.blocks[block], |function, id| {
            if matches!(function[id].kind, Kind::Phi(_)) {
                shorten_operands(analysis, function, id);
            }
        });
    }
}

/// Ends the clean-up, but for renumbering.
pub fn sweep(function: &mut Function) {
    remove_dead_code(function);
    merge_blocks(function);
}

/// Points an instruction past the copies and constants among its operands.
#[inline(always)]
pub fn shorten_operands(analysis: &Analysis, function: &mut Function, id: Id) {
    for place in function[id].operands.places() {
        let operand = function.values.items[place];
        let may_be_long = match operand {
            Value::Result(used) => {
                matches!(function[used].kind, Kind::Pi) || !function[used].result.is_just_type()
            }
            Value::Argument(index) => !function.arguments[index as usize].is_just_type(),
            Value::Constant(_) | Value::Named(_) => false,
        };
        if may_be_long {
            function.values.items[place] = shortest(analysis, function, operand);
        }
    }
}

#[inline(never)]
fn shortest(analysis: &Analysis, function: &Function, mut value: Value) -> Value {
    let lattice = &analysis.lattice;
    loop {
        let elem = match value {
            Value::Result(id) => match function[id] {
                Instruction { kind: Kind::Upsilon, .. } => return value,
                Instruction { kind: Kind::Pi, result, .. }
                    if let &[copied] = function.operands(id)
                        && lattice.le(function.elem(analysis, copied), result) =>
                {
                    value = copied;
                    continue;
                }
                Instruction { result, .. } => result,
            },
            Value::Argument(index) => function.arguments[index as usize],
            Value::Constant(_) | Value::Named(_) => return value,
        };
        return lattice.embeddable(elem).map_or(value, Value::Constant);
    }
}

/// Rewrites one instruction, and says whether that calls for another round.
#[inline]
fn fold(analysis: &Analysis, function: &mut Function, id: Id, ways_in: u32) -> bool {
    let (yes, no) = (Value::Constant(Val::TRUE), Value::Constant(Val::FALSE));
    match function[id].kind {
        Kind::Branch(arms) => {
            let arm = [yes, no].iter().position(|truth| *truth == function.operands(id)[0]);
            arm.inspect(|&arm| function.replace(id, Kind::Goto(arms[arm]), &[]));
            return arm.is_some();
        }
        Kind::Phi(_) => match *function.operands(id) {
            [] => function.replace(id, Kind::Undefined, &[]),
            [only] if ways_in == 1 => function.forward(id, only),
            _ => {}
        },
        Kind::Upsilon if let &[recorded] = function.operands(id) => {
            function[id].result = function.elem(analysis, recorded);
        }
        Kind::ThrowUndefIfNot(_) if function.operands(id) == [yes] => {
            function.forward(id, Value::Constant(Val::NOTHING));
        }
        Kind::Primitive(Primitive::Builtin(
            builtin @ (Builtin::IfElse | Builtin::TypeAssert | Builtin::CompilerBarrier),
        )) if let Some(value) = passed_through(analysis, function, builtin, id) => {
            function.forward(id, value);
        }
        _ => {}
    }
    false
}

/// The operand that a builtin surely returns, with no other effect.
fn passed_through(
    analysis: &Analysis,
    function: &Function,
    builtin: Builtin,
    call: Id,
) -> Option<Value> {
    let types = &analysis.world.types;
    let elem = |value| function.elem(analysis, value);
    match (builtin, function.operands(call)) {
        (Builtin::IfElse, _) if !analysis.world.release.rules.folds_ifelse => None,
        (Builtin::IfElse, &[Value::Constant(condition), yes, no]) => {
            Some(if condition.as_bool()? { yes } else { no })
        }
        (Builtin::IfElse, &[condition, yes, no]) => {
            (yes == no && elem(condition).ty() == Ty::BOOL).then_some(yes)
        }
        (Builtin::TypeAssert, &[value, ty]) => {
            let check = Primitive::Builtin(Builtin::TypeAssert);
            let passes = function[call].effects.nothrow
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

/// Counts, for each block, the blocks before it that can be reached.
fn count_ways_in(function: &Function, ways_in: &mut Scratch<u32>) {
    ways_in.clear();
    (0..function.blocks.len()).for_each(|_| ways_in.push(0));
    if let [_] = function.blocks[..] {
        return;
    }
    let (ways_in, mut pending) = (ways_in.as_mut_slice(), Scratch::new());
    let mut next = Some(0);
    while let Some(block) = next.take().or_else(|| pending.pop()) {
        for to in function.next(block) {
            ways_in[to] += 1;
            if ways_in[to] == 1
                && let Some(other) = next.replace(to)
            {
                pending.push(other);
            }
        }
    }
}

/// Drops the blocks that cannot be reached, and what phis and φᶜs took along edges that are gone.
/// Counts the ways into those that are left.
fn remove_unreachable(function: &mut Function, ways_in: &mut Scratch<u32>) {
    count_ways_in(function, ways_in);
    let counts = ways_in.as_slice();
    let is_reached = |block: usize| block == 0 || counts[block] > 0;
    let mut has_unreached = false;
    for block in (1..counts.len()).filter(|&block| !is_reached(block)) {
        has_unreached = true;
        for id in &function.ids[function.blocks[block]] {
            function.instructions[id.index()].kind = Kind::Undefined;
        }
    }
    for block in 1..counts.len() {
        function.visit_joins(function.blocks[block], |function, id| {
            let is_taken = |&(from, _): &(u32, Value)| {
                is_reached(from as usize) && function.next(from as usize).any(|to| to == block)
            };
            if matches!(function[id].kind, Kind::PhiC) {
                let Function { instructions, values, .. } = function;
                let mut upsilons = instructions[id.index()].operands;
                let is_gone = |id: Id| matches!(instructions[id.index()].kind, Kind::Undefined);
                values.retain(&mut upsilons, |value| value.id().is_some_and(|id| !is_gone(id)));
                function[id].operands = upsilons;
            } else if !function.incoming(id).all(|pair| is_taken(&pair)) {
                let incoming: Vec<_> = function.incoming(id).filter(is_taken).collect();
                function.make_phi(id, incoming.into_iter());
            }
        });
    }
    if has_unreached {
        let reached: Vec<_> = (0..counts.len()).filter(|&block| is_reached(block)).collect();
        function.keep_blocks(&reached);
        reached.iter().enumerate().for_each(|(new, &old)| ways_in[new] = ways_in[old]);
    }
}

/// Joins each block to the one before it, where a jump from there is the only way in.
pub fn merge_blocks(function: &mut Function) {
    if let [_] = function.blocks[..] {
        return;
    }
    let mut ways_in = Scratch::new();
    count_ways_in(function, &mut ways_in);
    // Each count gives way to the block's new number.
    let renamed = ways_in.as_mut_slice();
    let mut last = 0;
    for (block, number) in renamed.iter_mut().enumerate().skip(1) {
        let exit = function[function.exit(last)].kind;
        let code = function.blocks[block];
        if matches!(exit, Kind::Goto(next) if next as usize == block) && *number == 1 {
            let joined = &mut function.blocks[last];
            function.ids.pop(joined);
            function.ids.concatenate(joined, code);
        } else {
            last += 1;
            function.blocks[last] = code;
        }
        *number = last as u32;
    }
    if last + 1 < function.blocks.len() {
        function.blocks.truncate(last + 1);
        function.rename_all_blocks(renamed);
    }
}
