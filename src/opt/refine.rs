//! The effects that optimized code proves, which can be better than those inferred from its source.
//!
//! Inference charges a frame with everything that any statement does. Optimized code has lost what
//! was dead, and shows where values flow. It cannot throw, or has no effect, if that holds of each
//! instruction. It is consistent if nothing that may differ between runs can decide what is
//! returned, whether it throws or whether it ends. Code with a `try` is not looked into.

use std::iter::repeat;

use super::function::{Function, Id, Instruction, Kind, Scratch, Value};
use crate::infer::{Analysis, Claim, Effects};
use crate::ir::{Builtin, Dominators, Edges, reachable};

/// What the code proves of the effects that can be refined. `terminates` is what inference found.
pub fn proved_effects(analysis: &Analysis, function: &Function, terminates: bool) -> Effects {
    let mut proved = Effects::TOTAL;
    let mut has_try = false;
    function.code().for_each(|(_, id)| {
        let own @ Instruction { effects, kind, .. } = &function[id];
        has_try |= matches!(kind, Kind::Enter(_));
        if *effects != Effects::TOTAL {
            let is_effect_free = proved.effect_free.holds()
                && (effects.effect_free.holds() || writes_own_objects(analysis, function, own));
            let (effect_free, no_ub) = (Claim::when(is_effect_free), no_ub(function, own));
            proved = proved.and(Effects { effect_free, no_ub, ..*effects });
        }
    });
    if has_try {
        return Effects::UNKNOWN;
    }
    let Effects { consistent, effect_free, nothrow, no_ub, no_return_type_call, .. } = proved;
    let consistent = Claim::when(consistent.holds() || is_consistent(function, terminates));
    Effects { consistent, effect_free, nothrow, no_ub, no_return_type_call, ..Effects::UNKNOWN }
}

/// For a builtin whose last operand says whether to check bounds, what is settled about that.
fn bounds_check(function: &Function, call: &Instruction) -> Option<Option<bool>> {
    use Builtin::*;
    let (GetField | MemoryRefNew | MemoryRefGet | MemoryRefSet | MemoryRefIsAssigned) =
        call.builtin()?
    else {
        return None;
    };
    let [_, _, .., Value::Result(last)] = function.values[call.operands] else {
        return None;
    };
    match function[last].kind {
        Kind::BoundsCheck(settled) => Some(settled),
        _ => None,
    }
}

fn no_ub(function: &Function, instruction: &Instruction) -> Claim {
    match bounds_check(function, instruction) {
        _ if instruction.effects.no_ub.holds() => Claim::ALWAYS,
        Some(None | Some(true)) => Claim::IF_NO_INBOUNDS,
        Some(Some(false)) | None => Claim::UNPROVEN,
    }
}

/// Whether a call writes only to its arguments, and those are objects that this code made and keeps.
fn writes_own_objects(analysis: &Analysis, function: &Function, call: &Instruction) -> bool {
    let is_inert =
        |value| analysis.world.types.is_mutation_free(function.elem(analysis, value).ty());
    let returns_inert = |exit: Id| {
        !matches!(function[exit].kind, Kind::Return) || is_inert(function.operands(exit)[0])
    };
    let is_confined = matches!(call.kind, Kind::Invoke(_))
        && call.effects.effect_free == Claim::IF_INACCESSIBLE_MEMORY
        && call.effects.inaccessible_memory_only == Claim::ARGUMENT_MEMORY
        && (0..function.blocks.len()).all(|block| returns_inert(function.exit(block)));
    if !is_confined {
        return false;
    }
    let mut pending = function.values[call.operands].to_vec();
    let mut is_seen = vec![false; function.instructions.len()];
    while let Some(value) = pending.pop() {
        match value {
            _ if is_inert(value) => {}
            Value::Result(id) if matches!(function[id].kind, Kind::New) => {
                if !std::mem::replace(&mut is_seen[id.index()], true) {
                    pending.extend(&function.operands(id)[1..]);
                }
            }
            _ => return false,
        }
    }
    true
}

fn is_consistent(function: &Function, terminates: bool) -> bool {
    let is_varying = |&(_, id): &(usize, Id)| !function[id].effects.consistent.holds();
    if function.code().filter(is_varying).any(|(_, id)| !function[id].effects.nothrow) {
        return false;
    }
    let mut varying: Scratch<_> = function.code().filter(is_varying).map(|(_, id)| id).collect();
    let mut uses = Scratch::<(u32, Id)>::new();
    let mut block_of = Scratch::from_elem(0, function.instructions.len());
    for (block, id) in function.code() {
        let instruction = &function[id];
        block_of[id.index()] = block as u32;
        // Whether bounds are checked decides only whether a bad index is undefined behaviour.
        let ignored = usize::from(bounds_check(function, instruction).is_some());
        let used = function.used(id).take(function.used(id).count() - ignored);
        used.for_each(|used| uses.push((used.0, id)));
    }
    uses.sort_unstable_by_key(|&(used, _)| used);
    let mut control = None;
    let mut is_seen = Scratch::from_elem(false, function.instructions.len());
    while let Some(id) = varying.pop() {
        if std::mem::replace(&mut is_seen[id.index()], true) {
            continue;
        }
        match function[id].kind {
            Kind::Return => return false,
            _ if !function[id].effects.nothrow => return false,
            Kind::Branch(_) if !terminates => return false,
            Kind::Branch(_) => {
                let control = control.get_or_insert_with(|| Control::new(function));
                let Some(phis) = control.swayed_phis(function, block_of[id.index()] as usize)
                else {
                    return false;
                };
                varying.extend(phis);
            }
            _ => {
                let users = uses[uses.partition_point(|&(used, _)| used < id.0)..].iter();
                varying.extend(users.take_while(|&&(used, _)| used == id.0).map(|&(_, user)| user));
            }
        }
    }
    true
}

struct Control {
    successors: Vec<Edges>,
    /// Rooted at one more block, which follows every way out.
    postdominators: Dominators,
}

impl Control {
    fn new(function: &Function) -> Self {
        let mut successors = function.successors();
        Self { postdominators: Dominators::from_exit(&mut successors), successors }
    }

    /// The phis that the branch of a block can sway; `None` if it also sways how the code ends.
    fn swayed_phis(&self, function: &Function, block: usize) -> Option<Vec<Id>> {
        let join =
            self.postdominators.parent(block).filter(|&join| join < function.blocks.len())?;
        let swayed = reachable(&self.successors, &self.successors[block], |next| next == join);
        let mut phis = Vec::new();
        for (block, &id) in swayed.flat_map(|block| repeat(block).zip(function.block(block))) {
            if matches!(function[id].kind, Kind::Phi(_)) {
                phis.push(id);
            } else if block != join && !function[id].effects.nothrow {
                return None;
            }
        }
        Some(phis)
    }
}
