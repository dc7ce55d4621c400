//! What each method that a frame calls was measured to cost there.

use std::ops::RangeInclusive;

use super::record::Activation;
use super::{Cost, Profile, Way, plain_name};

pub struct Callee<'a> {
    /// The caller's lines that call it. With none, it counts wherever it runs.
    pub called_at: Vec<u32>,
    pub function: &'a str,
    pub file: &'a str,
    /// These tell the methods of a function apart.
    pub lines: RangeInclusive<u32>,
}

impl Callee<'_> {
    fn is(&self, call: &Activation) -> bool {
        plain_name(&call.head().function) == plain_name(self.function)
            && call.frames().any(|it| it.file == self.file && self.lines.contains(&it.line))
    }
}

/// One for each callee of a frame in `file`. A task's stack lacks the caller, so it counts for the
/// first method of the user's on it.
pub fn callee_costs(profile: &Profile, way: &Way, file: &str, callees: &[Callee]) -> Vec<Cost> {
    let mut costs = vec![Cost::default(); callees.len()];
    for stack in &profile.stacks {
        let below = way.below(profile, stack).unwrap_or_default();
        let task = if stack.is_task { profile.activations(stack) } else { Vec::new() };
        let body = task.iter().find(|call| call.own_line().is_some());
        for (callee, cost) in callees.iter().zip(&mut costs) {
            let mut rest = below.iter();
            let is_called = callee.called_at.is_empty()
                || rest.any(|call| callee.called_at.iter().any(|&line| call.is_at(file, line)));
            if is_called && rest.any(|call| callee.is(call)) || body.is_some_and(|it| callee.is(it))
            {
                *cost += stack.cost;
            }
        }
    }
    costs
}
