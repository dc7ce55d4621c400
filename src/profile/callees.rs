//! What each method that a frame calls was measured to cost there.

use std::ops::RangeInclusive;

use super::record::Activation;
use super::{Cost, Profile, Way, plain_name};

/// A method as a stack shows it.
pub struct Method<'a> {
    pub function: &'a str,
    pub file: &'a str,
    /// These tell the methods of a function apart.
    pub lines: RangeInclusive<u32>,
}

pub struct Callee<'a> {
    pub method: Method<'a>,
    /// The caller's lines that call it. With none, it counts wherever it runs.
    pub called_at: Vec<u32>,
    /// The user's methods that it leads to, itself included, at which a task's stack may start.
    pub bodies: Vec<Method<'a>>,
}

impl Method<'_> {
    fn is(&self, call: &Activation) -> bool {
        call.frames().any(|it| self.lines.contains(&it.line) && it.file == self.file)
            && plain_name(&call.head().function) == plain_name(self.function)
    }
}

/// One for each callee of a frame in `file`. A task's stack lacks what started it, so it counts for
/// each callee that leads to the first method of the user's on it.
pub fn callee_costs(profile: &Profile, way: &Way, file: &str, callees: &[Callee]) -> Vec<Cost> {
    let mut costs = vec![Cost::default(); callees.len()];
    for stack in &profile.stacks {
        let below = way.below(profile, stack).unwrap_or_default();
        let task = if stack.is_task { profile.activations(stack) } else { Vec::new() };
        let body = task.iter().find(|call| call.own_line().is_some());
        for (Callee { method, called_at, bodies }, cost) in callees.iter().zip(&mut costs) {
            let mut rest = below.iter();
            let is_called = called_at.is_empty()
                || rest.any(|call| called_at.iter().any(|&line| call.is_at(file, line)));
            let is_started = || body.is_some_and(|body| bodies.iter().any(|it| it.is(body)));
            if is_called && rest.any(|call| method.is(call)) || is_started() {
                *cost += stack.cost;
            }
        }
    }
    costs
}
