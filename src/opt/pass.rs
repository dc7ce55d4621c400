//! What a pass is, and what it works on.

use std::fmt;

use super::callees::Caller;
use super::function::Function;
use super::memory::{Accesses, Summaries, Trust};
use crate::infer::Effects;
use crate::listing::Ruling;

pub struct Pass {
    /// As `--pass` and JSON have it.
    pub name: &'static str,
    /// As a sentence has it.
    pub title: &'static str,
    pub owner: Owner,
    /// Each says whether it changed the code, which is then tidied before the next.
    pub phases: &'static [fn(&mut Unit) -> bool],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Julia,
    /// Such a pass starts from code that is numbered in order, keeps those numbers, and gives a
    /// ruling on each statement that it considers. `verb` says what it does to them: `moved`.
    Rlyeh {
        verb: &'static str,
    },
}

/// One frame on its way through the passes.
pub struct Unit<'a> {
    pub caller: Caller<'a>,
    pub memory: &'a Summaries,
    /// Of each typed statement. Only conversion to SSA needs them.
    pub effects: &'a [Effects],
    pub function: &'a mut Function,
    /// Those of the latest pass, in the order of the code.
    pub rulings: Vec<Ruling>,
    /// Only the search for repeats trusts anything.
    pub trust: Trust,
}

impl Unit<'_> {
    /// What the code's instructions do to memory.
    pub fn accesses(&self) -> Accesses {
        let Caller { analysis, callees, .. } = self.caller;
        let mut accesses = self.memory.accesses(analysis, callees, self.function);
        self.trust.apply(analysis, self.function, &mut accesses.each);
        accesses
    }
}

impl PartialEq for Pass {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Pass {}

impl fmt::Debug for Pass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}
