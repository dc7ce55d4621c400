//! What the lines and the calls of one frame cost, with all that they call.
//!
//! A stack names lines and functions but no types, so every specialization of a method shares its
//! figures. A method of the user's is given the whole run's. One of Julia's serves many callers, so
//! it is given only the stacks that came by the same way from the user's code.

use std::collections::{BTreeMap, BTreeSet};

use super::record::{Activation, Stack};
use super::{Cost, Profile, plain_name};
use crate::listing::Statement;

/// The files and lines of the calls that lead to a frame from the user's code, outermost first.
#[derive(Clone, Default, Debug)]
pub struct Way(pub Vec<(String, u32)>);

#[derive(Default, Debug)]
pub struct FrameCosts {
    lines: BTreeMap<u32, Cost>,
    /// By line and callee. The name is empty for what the line does itself.
    calls: BTreeMap<(u32, String), Cost>,
}

impl Way {
    /// The rest of a stack that has come this way. Inlining can drop frames, and tasks add them.
    pub(super) fn below<'a>(
        &self,
        profile: &'a Profile,
        stack: &'a Stack,
    ) -> Option<Vec<Activation<'a>>> {
        let mut rest = profile.activations(stack).into_iter();
        let has_come = self.0.iter().all(|(file, line)| rest.any(|it| it.is_at(file, *line)));
        has_come.then(|| rest.collect())
    }
}

impl FrameCosts {
    /// For the methods of a file.
    pub fn of(profile: &Profile, way: &Way, file: &str) -> Self {
        let mut costs = Self::default();
        for stack in &profile.stacks {
            let below = way.below(profile, stack).unwrap_or_default();
            // A recursive call is on the stack many times, and counts once.
            let mut calls = BTreeSet::new();
            for (at, activation) in below.iter().enumerate() {
                let callee = below.get(at + 1).map(|it| it.head()).filter(|it| !it.is_runtime());
                let name = callee.map_or("", |it| plain_name(&it.function));
                let here = activation.frames().filter(|frame| frame.file == file);
                calls.extend(here.map(|frame| (frame.line, name)));
            }
            for line in calls.iter().map(|call| call.0).collect::<BTreeSet<_>>() {
                *costs.lines.entry(line).or_default() += stack.cost;
            }
            for (line, name) in calls {
                *costs.calls.entry((line, name.to_owned())).or_default() += stack.cost;
            }
        }
        costs
    }

    pub fn line(&self, line: u32) -> Cost {
        self.lines.get(&line).copied().unwrap_or_default()
    }

    /// One for each statement. A callee's cost goes to the first statement of its line that calls it.
    /// The rest of a line goes to its first dynamic call, or else to its first statement.
    pub fn of_statements(&self, statements: &[Statement], first_line: u32) -> Vec<Cost> {
        let mut on_line = BTreeMap::<_, Vec<_>>::new();
        for (at, statement) in statements.iter().enumerate() {
            let line = if statement.span.line == 0 { first_line } else { statement.span.line };
            if !statement.is_unreached && !statement.is_lookup && !statement.is_routine {
                on_line.entry(line).or_default().push(at);
            }
        }
        let mut costs = vec![Cost::default(); statements.len()];
        for ((line, name), &cost) in &self.calls {
            let Some(all) = on_line.get(line) else { continue };
            let caller = all.iter().find(|&&at| calls(&statements[at], name));
            let dynamic = || all.iter().find(|&&at| statements[at].is_dynamic);
            costs[*caller.or_else(dynamic).unwrap_or(&all[0])] += cost;
        }
        costs
    }
}

fn calls(statement: &Statement, function: &str) -> bool {
    let is_it = |name: &str| plain_name(name) == function;
    match statement.inlined.first() {
        Some(outermost) => is_it(&outermost.function),
        None => {
            let mut callees = statement.callees.iter().flat_map(|it| it.label.split('(').next());
            statement.function.as_deref().is_some_and(is_it) || callees.any(is_it)
        }
    }
}
