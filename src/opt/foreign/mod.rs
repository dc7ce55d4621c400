//! What is known of foreign functions: what they read and write, and what they take from Julia's
//! heap. One that is not listed may do anything.

mod algebra;
mod runtime;
mod signature;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use signature::{Access, Runtime, Signature, Yield};

use super::function::{Function, Instruction, Kind};
use crate::infer::Analysis;
use crate::ir::Op;

static KNOWN: LazyLock<FxHashMap<String, (Runtime, Option<Signature>)>> =
    LazyLock::new(|| runtime::functions().chain(algebra::routines()).collect());

/// What a `ccall` does to memory, if it calls a listed function with at least its arguments.
pub fn signature(
    analysis: &Analysis,
    function: &Function,
    instruction: &Instruction,
) -> Option<Signature> {
    let name = standard_name(analysis, function, instruction)?;
    let signature = KNOWN.get(unprefixed(name))?.1?;
    let Kind::Lowered(op) = instruction.kind else { return None };
    let Op::Foreign(foreign) = &function[op] else { return None };
    (foreign.parameter_types.len() >= signature.arguments().count()).then_some(signature)
}

/// The name that a `ccall` calls, unless it may be another library's function of that name.
pub fn standard_name<'a>(
    analysis: &'a Analysis,
    function: &Function,
    instruction: &Instruction,
) -> Option<&'a str> {
    let types = &analysis.world.types;
    let Kind::Lowered(op) = instruction.kind else { return None };
    let Op::Foreign(foreign) = &function[op] else { return None };
    let name = match foreign.name {
        Some(name) => foreign.is_standard.then_some(name)?,
        // A constant that holds a bare name has no library.
        None => {
            let target = *function.values[instruction.operands].first()?;
            types.as_symbol(function.known(analysis, target)?)?
        }
    };
    Some(types.text(name))
}

/// What a function takes from Julia's heap; `None` if it may do anything.
pub fn runtime(name: &str) -> Option<Runtime> {
    if let Some(&(runtime, _)) = KNOWN.get(unprefixed(name)) {
        return Some(runtime);
    }
    // Julia's BLAS and LAPACK have this suffix, and work in buffers of their own.
    if name.ends_with("64_") || name.starts_with("utf8proc_") && !name.contains("map") {
        return Some(Runtime::Silent);
    }
    // GMP and MPFR take their limbs from Julia's heap, except to compare or to convert.
    let is_big = name.starts_with("__gmp") || name.starts_with("mpfr_");
    let only_reads = ["cmp", "_get_", "sizeinbase", "_fits_", "less", "greater", "equal"];
    let is_silent = only_reads.iter().any(|it| name.contains(it)) && !name.contains("_str");
    is_big.then_some(if is_silent { Runtime::Silent } else { Runtime::MayAllocate })
}

/// The runtime exports each `jl_` function as `ijl_` too.
fn unprefixed(name: &str) -> &str {
    name.strip_prefix('i').filter(|it| it.starts_with("jl_")).unwrap_or(name)
}
