//! Finds code that trusts its operands in a way that Julia's effects overlook. Though they say that
//! it cannot fail, it must not run where a test would have kept it from running.

use rustc_hash::FxHashSet;

use super::callees::Callees;
use super::function::{Function, Instruction, Kind, Value};
use super::memory::may_be_array;
use crate::infer::Analysis;
use crate::ir::{Builtin, Intrinsic, Primitive};
use crate::types::Val;

/// Whether the instruction is such code, or calls any.
pub fn is_unchecked(
    callees: &dyn Callees,
    analysis: &Analysis,
    function: &Function,
    instruction: &Instruction,
) -> bool {
    let mut waiting = function.targets[instruction.targets].to_vec();
    let mut seen: FxHashSet<_> = waiting.iter().copied().collect();
    while let Some(callee) = waiting.pop() {
        let code = callees.code(analysis, callee);
        // A callee that cannot throw does not reach its error paths.
        for inner in code.instructions.iter().filter(|inner| !inner.result.is_bottom()) {
            if trusts_operands(analysis, &code, inner) {
                return true;
            }
            waiting.extend(code.targets[inner.targets].iter().filter(|&&it| seen.insert(it)));
        }
    }
    trusts_operands(analysis, function, instruction)
}

fn trusts_operands(analysis: &Analysis, function: &Function, instruction: &Instruction) -> bool {
    use Builtin::*;
    use Intrinsic::*;
    let types = &analysis.world.types;
    let builtin = match instruction.kind {
        Kind::Primitive(Primitive::Builtin(builtin)) => builtin,
        Kind::Primitive(Primitive::Intrinsic(intrinsic)) => {
            return matches!(intrinsic, SdivInt | UdivInt | SremInt | UremInt);
        }
        _ => return false,
    };
    match (builtin, &function.values[instruction.operands]) {
        (GetField, &[_, name, .., Value::Constant(Val::FALSE)]) => {
            function.known(analysis, name).is_none()
        }
        (MemoryRefNew, [_, _, ..])
        | (MemoryRefGet | MemoryRefIsAssigned | ArrayRef | ConstArrayRef, _) => true,
        // A splat throws on an element that is undefined.
        (ApplyIterate, [_, _, collections @ ..]) => collections
            .iter()
            .any(|&collection| may_be_array(types, function.elem(analysis, collection).ty())),
        _ => false,
    }
}
