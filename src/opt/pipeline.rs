//! The list of passes, and the driver that runs them.

use super::function::Function;
use super::pass::{Owner, Pass, Unit};
use super::simplify::simplify;
use super::{cse, dead_code, inline, licm, lower, sroa, verify};

/// Julia's in Julia's order, then ours.
pub const PASSES: &[&Pass] =
    &[lower::SSA, inline::INLINING, sroa::SROA, dead_code::DCE, cse::CSE, licm::LICM];

impl Pass {
    /// Its place in `PASSES`.
    pub fn position(&self) -> usize {
        PASSES.iter().position(|&pass| pass == self).expect("every pass is listed")
    }
}

/// Julia's passes, and ours.
pub fn by_owner() -> (&'static [&'static Pass], &'static [&'static Pass]) {
    PASSES.split_at(PASSES.partition_point(|pass| pass.owner == Owner::Julia))
}

/// After each phase of Julia's that changes the code, it is simplified and given to `sweep`.
pub fn run(
    passes: &[&'static Pass],
    unit: &mut Unit,
    mut sweep: impl FnMut(&'static Pass, &mut Function),
) {
    for &pass in passes {
        if pass.owner != Owner::Julia {
            *unit.function = unit.function.renumbered();
        }
        for phase in pass.phases {
            if !phase(unit) {
                continue;
            }
            check(unit, pass);
            if pass.owner == Owner::Julia {
                simplify(unit.caller.analysis, unit.function);
                sweep(pass, unit.function);
                check(unit, dead_code::DCE);
            }
        }
    }
}

fn check(Unit { caller, function, .. }: &Unit, pass: &Pass) {
    if cfg!(debug_assertions)
        && let Err(fault) = verify::verify(function)
    {
        let call = caller.analysis.world.types.show(caller.frame.instance.signature);
        panic!("after {} in {call}: {fault}", pass.title);
    }
}
