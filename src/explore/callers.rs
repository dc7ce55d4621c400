//! Who calls a frame, as far as the Julia of a REPL has seen.

use anyhow::{Context, Result, bail};

use super::{Inquiry, Program, Query, Unavailable};
use crate::julia::{Ancestor, Ancestry};
use crate::paste::Paste;
use crate::tree::Stage;

const NEEDS_REPL: &str = "Only a Julia that has run your code knows this. Explore from the REPL \
                          with `@rlyeh f(x)`; `rlyeh setup` tells how.";

/// Its answer is a tree in preorder.
#[derive(Debug)]
pub struct ListCallers(pub Query, pub Ancestry);

#[derive(Clone, Debug)]
pub struct Caller {
    /// From zero. It calls the nearest one above it that is less deep.
    pub depth: usize,
    pub label: String,
    pub file: String,
    pub line: u32,
    /// `None` where Julia has not kept the argument types.
    pub query: Option<Query>,
}

impl Inquiry for ListCallers {
    type Answer = Vec<Caller>;

    fn of_program(self, Program { connection, trees, .. }: &mut Program) -> Result<Vec<Caller>> {
        let ListCallers(query, ancestry) = self;
        let Some(repl) = connection.repl() else { bail!(Unavailable(NEEDS_REPL.into())) };
        let found = repl.ancestors(ancestry, &query.frame(trees)?.frame().instance);
        let caller = |Ancestor { depth, call, is_typed, file, line }| {
            let query = is_typed.then(|| Query::root(&call, query.layers, Stage::Typed));
            Caller { depth, label: call, file, line, query }
        };
        let found = found.context("Julia could not list the callers")?.map_err(Unavailable)?;
        Ok(found.into_iter().map(caller).collect())
    }

    fn of_paste(self, _: &Paste) -> Result<Vec<Caller>> {
        bail!(Unavailable(NEEDS_REPL.into()))
    }
}
