//! Which calls leave real work in Julia's code: a loop, an allocation, or a call that is not inlined.
//!
//! LLVM merges and hoists straight arithmetic and loads by itself, and none of these.

use rustc_hash::FxHashSet;

use super::function::{Function, Id, Kind};
use crate::infer::Analysis;
use crate::ir::{Builtin, Op};
use crate::types::TypeName;

/// The typed statements that such work comes from, unless it is done on the way to a throw.
pub fn costly_statements(analysis: &Analysis, code: &Function) -> FxHashSet<usize> {
    let (types, throws) = (&analysis.world.types, throwing_blocks(code));
    let is_costly = |&(block, id): &(usize, Id)| match code[id].kind {
        _ if throws[block] => false,
        Kind::Call | Kind::Invoke(_) => true,
        Kind::Primitive(_) => code[id].builtin() == Some(Builtin::MemoryNew),
        // The code generator works out an object's address in place.
        Kind::Lowered(op) if let Op::Foreign(foreign) = &code[op] => {
            types.params_of(foreign.returns, TypeName::PTR).is_none()
        }
        kind => {
            let mut targets = kind.successors().into_iter().flatten();
            code[id].copied_from.is_some() && targets.any(|&to| to as usize <= block)
        }
    };
    code.code().filter(is_costly).map(|(_, id)| code[id].origin()).collect()
}

/// For each block, whether it leads straight to a throw.
pub fn throwing_blocks(code: &Function) -> Vec<bool> {
    let mut throws = vec![false; code.blocks.len()];
    for block in (0..throws.len()).rev() {
        let returns = matches!(code[code.exit(block)].kind, Kind::Return);
        throws[block] = !returns && code.next(block).all(|next| throws[next]);
    }
    throws
}
