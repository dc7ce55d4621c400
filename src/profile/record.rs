//! A profile: the stacks that were seen, each with what it cost.
//!
//! Captures hold these types as JSON, so the names of their fields may not change.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Cost;

#[derive(Default, Debug, Serialize, Deserialize)]
pub struct Profile {
    /// `None` for a profile that the user took.
    pub run: Option<Run>,
    pub samples: u64,
    pub(super) frames: Vec<Frame>,
    pub(super) stacks: Vec<Stack>,
}

/// How the call was run, and the mean of what Julia's clock and counters gave for one run.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Run {
    pub call: String,
    /// Those that were sampled.
    pub runs: u64,
    pub seconds: f64,
    /// The part of that time which went to collecting garbage.
    pub gc_share: f64,
    pub allocations: u64,
    pub bytes: u64,
    /// The part of the allocations whose stacks were recorded.
    pub allocation_rate: f64,
    /// Whether the arguments were evaluated anew for each run.
    pub is_mutating: bool,
    pub threads: u32,
}

/// A line of a function, or of a macro that is expanded in the frame above.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Frame {
    pub function: String,
    /// Empty for what the runtime or a C library does.
    pub file: String,
    pub line: u32,
    pub is_own: bool,
    /// The line's source, if it is the user's own. A capture does not keep it.
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Stack {
    /// Outermost first.
    pub frames: Vec<usize>,
    /// Whether it starts at a task, and so does not show what started that.
    pub is_task: bool,
    pub cost: Cost,
}

/// One call on a stack: a function's frame, and those of the macros that it is in.
#[derive(Clone, Copy)]
pub(super) struct Activation<'a> {
    table: &'a [Frame],
    numbers: &'a [usize],
}

/// A call on a way through a profile.
#[derive(Clone, Debug)]
pub struct Stop {
    pub frame: Frame,
    /// The innermost line of the user's own, which is not the frame's if that is a macro's call.
    pub own_line: Option<Frame>,
}

impl Frame {
    /// The function as people know it, without the numbers that lowering makes up.
    pub fn name(&self) -> &str {
        match plain_name(&self.function) {
            "threadsfor_fun" => "@threads loop",
            name if name == "#" || self.function.contains("##") => "closure",
            name => name,
        }
    }

    pub fn is_runtime(&self) -> bool {
        self.file.is_empty()
    }

    /// Code that has no line of its own, such as a function's entry, has none or the `function` line.
    fn is_own_statement(&self) -> bool {
        let is_header = self.text.starts_with("function ") && !self.text.ends_with("end");
        self.is_own && self.line > 0 && !is_header
    }
}

impl<'a> Activation<'a> {
    pub fn head(self) -> &'a Frame {
        &self.table[self.numbers[0]]
    }

    pub fn frames(self) -> impl DoubleEndedIterator<Item = &'a Frame> {
        self.numbers.iter().map(|&number| &self.table[number])
    }

    pub fn is_at(self, file: &str, line: u32) -> bool {
        self.frames().any(|frame| frame.line == line && frame.file == file)
    }

    pub fn own_line(self) -> Option<&'a Frame> {
        self.frames().rfind(|frame| frame.is_own)
    }

    pub fn stop(self) -> Stop {
        // The body of `@threads` has Julia's file, and the explorer places it at the user's lines.
        let place = self.frames().find(|frame| frame.is_own).unwrap_or(self.head());
        let frame = Frame { function: self.head().function.clone(), ..place.clone() };
        Stop { frame, own_line: self.own_line().cloned() }
    }
}

impl Profile {
    pub fn from_json(text: &str) -> Result<Self> {
        let profile: Self = serde_json::from_str(text)?;
        ensure!(profile.is_well_formed(), "a stack has a frame or a cost that cannot be");
        Ok(profile)
    }

    pub(super) fn is_well_formed(&self) -> bool {
        self.stacks.iter().all(|Stack { frames, cost, .. }| {
            frames.iter().all(|&number| number < self.frames.len())
                && (0.0..=1.0).contains(&cost.share)
                && [cost.allocations, cost.bytes].iter().all(|it| (0.0..1e30).contains(it))
        })
    }

    pub(super) fn activations<'a>(&'a self, stack: &'a Stack) -> Vec<Activation<'a>> {
        let calls = stack.frames.chunk_by(|_, &next| is_macro(&self.frames[next]));
        calls.map(|numbers| Activation { table: &self.frames, numbers }).collect()
    }

    /// What the user's line cost itself, with the libraries that it calls but not their other code.
    pub fn cost_at(&self, file: &str, line: u32) -> Cost {
        let is_there = |stack: &&Stack| {
            let innermost = self.activations(stack).into_iter().rfind(|it| it.own_line().is_some());
            innermost.is_some_and(|it| it.is_at(file, line))
        };
        self.stacks.iter().filter(is_there).map(|stack| stack.cost).sum()
    }

    /// The user's lines, each with the stacks on which it is the innermost of them. Slowest first.
    /// What a function spends at no statement goes to the line that calls it.
    pub fn own_lines(&self) -> Vec<(&Frame, Cost)> {
        self.innermost(|frame| frame.is_own_statement().then_some((&*frame.file, "", frame.line)))
    }

    /// The functions that were running themselves, and what the runtime was doing. Slowest first.
    pub fn leaves(&self) -> Vec<(&Frame, Cost)> {
        self.innermost(|frame| (!is_macro(frame)).then_some((&*frame.file, &*frame.function, 0)))
    }

    /// Gives each stack to its innermost frame that has a key, and adds up those of one key.
    fn innermost<'a>(
        &'a self,
        key: impl Fn(&'a Frame) -> Option<(&'a str, &'a str, u32)>,
    ) -> Vec<(&'a Frame, Cost)> {
        let mut totals = BTreeMap::new();
        for stack in &self.stacks {
            let mut frames = stack.frames.iter().rev().map(|&number| &self.frames[number]);
            if let Some((key, frame)) = frames.find_map(|frame| Some((key(frame)?, frame))) {
                totals.entry(key).or_insert((frame, Cost::default())).1 += stack.cost;
            }
        }
        let mut totals: Vec<_> = totals.into_values().collect();
        totals.sort_by(|one, other| one.1.by_time(&other.1));
        totals
    }

    pub fn total(&self) -> Cost {
        self.stacks.iter().map(|stack| stack.cost).sum()
    }

    pub fn has_tasks(&self) -> bool {
        self.stacks.iter().any(|stack| stack.is_task)
    }

    /// Whether some stack has a function of this name from this file.
    pub fn has_function(&self, name: &str, file: &str) -> bool {
        self.frames.iter().any(|it| it.file == file && plain_name(&it.function) == plain_name(name))
    }
}

fn is_macro(frame: &Frame) -> bool {
    frame.function == "macro expansion"
}

/// A function's name without what Julia adds for a keyword body or a closure: `f` for `#f#12`.
pub fn plain_name(name: &str) -> &str {
    if !name.starts_with('#') {
        return name;
    }
    let is_word = |part: &&str| !part.bytes().all(|byte| byte.is_ascii_digit());
    name.split('#').find(is_word).unwrap_or("#")
}
