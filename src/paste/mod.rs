//! Pasted listings as statements. Types and text stay as they were printed, and what the engine
//! adds is always marked as its own. Never knows about the screen.

mod comparison;
mod costs;
mod inference;
mod program;
mod repeats;
mod slots;
mod statements;
mod summary;

use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail};
use rustc_hash::FxHashMap;

use crate::diagnostics::allocs::{self, Allocation};
use crate::diagnostics::{self, Chain, Finding, PrintedCode, Scope};
use crate::ir::escaped;
use crate::lattice::Layers;
use crate::listing::{Callee, Diff, Expr, Pick, Reading, Statement, Summary};
use crate::opt::CSE;
use crate::read::paste::{AnnotatedBody, Form, LONGEST_NAME, PastedFacts, Printed, Side, find};
use crate::tree::Stage;
use crate::types::Memo;
use crate::world::World;
use inference::Inference;
use program::Program;

/// How many listings are offered for one call, or named in a message.
const MOST_CHOICES: usize = 16;

pub struct Paste {
    /// The file's name.
    name: String,
    printed: Vec<Printed>,
    /// A name for each listing that no other has.
    pub names: Vec<String>,
    by_name: FxHashMap<String, usize>,
    by_function: FxHashMap<String, Vec<usize>>,
    facts: Rc<PastedFacts>,
    world: Rc<World>,
    read: Memo<usize, Rc<(AnnotatedBody, Program)>>,
}

/// One listing at one stage.
pub struct Described {
    /// For a comparison, the names of both listings.
    pub name: String,
    /// What it is, as in `pasted fragment of optimized code`.
    pub form: String,
    pub stage: Stage,
    pub summary: Summary,
    pub statements: Vec<Statement>,
    pub diff: Option<Diff>,
}

/// One listing, with all that is needed to describe it.
#[derive(Clone, Copy)]
struct Subject<'a> {
    paste: &'a Paste,
    index: usize,
    printed: &'a Printed,
    listing: &'a AnnotatedBody,
    program: &'a Program,
}

/// The error for whatever a printed listing cannot give.
pub fn needs_julia(what: &str) -> anyhow::Error {
    anyhow!(
        "{what} needs Julia and the code, and a paste has only what was printed. Run \
         `rlyeh prog.jl --call 'f(1.0)'` with Julia installed (https://julialang.org/install), \
         or ask the author for a `rlyeh capture`"
    )
}

impl Paste {
    pub fn read(name: &str, text: &str) -> Result<Self> {
        let printed = find(text)?;
        let (mut names, mut by_name) = (Vec::new(), FxHashMap::default());
        let mut by_function = FxHashMap::<_, Vec<_>>::default();
        for (index, listing) in printed.iter().enumerate() {
            let title = listing
                .title()
                .map(|it| escaped(&it.chars().take(LONGEST_NAME).collect::<String>()));
            let mut name = title.unwrap_or_else(|| format!("listing {}", index + 1));
            name += listing
                .side
                .map_or("", |side| if side == Side::Before { " (before)" } else { " (after)" });
            while by_name.contains_key(&name) {
                name += &format!(" (listing {})", index + 1);
            }
            by_name.insert(name.clone(), index);
            names.push(name);
            if let Some(function) = listing.function() {
                by_function.entry(function.to_owned()).or_default().push(index);
            }
        }
        let facts = Rc::new(PastedFacts::new()?);
        let world = Rc::new(World::new(facts.clone()));
        Ok(Self {
            name: escaped(name),
            printed,
            names,
            by_name,
            by_function,
            facts,
            world,
            read: Memo::default(),
        })
    }

    /// Finds a listing by its name, its number, or the name of its function.
    pub fn position(&self, call: &str) -> Result<usize> {
        let numbered = call.parse::<usize>().ok().and_then(|nth| nth.checked_sub(1));
        let named =
            self.by_name.get(call).copied().or(numbered.filter(|&it| it < self.names.len()));
        let function = call.split('(').next().unwrap_or(call);
        match (named, self.by_function.get(function).map(Vec::as_slice)) {
            (Some(index), _) | (None, Some(&[index])) => Ok(index),
            (None, found) => {
                let problem = if found.is_some() { "several listings" } else { "no listing" };
                let choices = self.names.iter().zip(1..).take(MOST_CHOICES);
                let choices: String =
                    choices.map(|(name, nth)| format!("\n  {nth}  {name}")).collect();
                bail!(
                    "the paste has {problem} of {call}; give the number of one of its {}:{choices}",
                    self.names.len()
                )
            }
        }
    }

    /// A listing at a stage, or at its own if the stage is one that is not derived from it.
    pub fn describe(&self, index: usize, stage: Stage, layers: Layers) -> Result<Described> {
        self.with(index, |subject| subject.describe(stage, layers))
    }

    pub fn findings(&self, index: usize, scope: Scope) -> Result<Vec<Finding>> {
        self.with(index, |subject| diagnostics::paste::findings(subject.code(), scope))
            .ok_or_else(|| needs_julia("lowered code has no types, so finding its dynamic calls"))
    }

    pub fn allocations(&self, index: usize) -> Vec<Allocation> {
        self.with(index, |subject| allocs::printed::allocations(subject.code()))
    }

    pub fn chain(&self, index: usize, at: usize) -> Option<Chain> {
        self.with(index, |subject| diagnostics::paste::why(subject.code(), at))
    }

    pub fn readings(&self, index: usize, layers: Layers) -> Result<Vec<Reading>> {
        self.with(index, |subject| Ok(Inference::new(subject, layers)?.readings()))
    }

    /// One of the callees of the statement that has this number.
    pub fn callee(&self, index: usize, number: usize, nth: usize) -> Option<Pick> {
        let at = self.printed[index].rows.iter().position(|row| row.number as usize == number)?;
        self.with(index, |subject| Some(subject.callees(at).get(nth)?.pick))
    }

    /// The function's name, for a listing that is named by its signature.
    pub fn short_name(&self, index: usize) -> String {
        let printed = &self.printed[index];
        let function = printed.signature.as_ref().and(printed.function());
        let fitting = function.filter(|it| (1..=LONGEST_NAME).contains(&it.len()));
        fitting.map_or_else(|| self.names[index].clone(), escaped)
    }

    fn with<T>(&self, index: usize, work: impl FnOnce(Subject) -> T) -> T {
        let printed = &self.printed[index];
        let read = self.read.get(index, || {
            let listing = AnnotatedBody::read(printed, &self.world);
            let program = Program::new(&listing, &self.world, &self.facts);
            Rc::new((listing, program))
        });
        work(Subject { paste: self, index, printed, listing: &read.0, program: &read.1 })
    }
}

impl<'a> Subject<'a> {
    fn code(self) -> PrintedCode<'a> {
        let Subject { paste, index, printed, listing, program } = self;
        let (file, name, world) = (&paste.name, &paste.names[index], &paste.world);
        PrintedCode { file, name, printed, listing, world, slot_types: &program.slot_types }
    }

    fn name(&self) -> &str {
        &self.paste.names[self.index]
    }

    fn expr(self, at: usize) -> Expr {
        Expr::of_printed(&self.paste.world.types, self.printed, self.listing, at)
    }

    fn stage(self) -> Stage {
        match self.listing.form {
            Form::Lowered => Stage::Lowered,
            Form::Unoptimized => Stage::Typed,
            Form::Optimized => Stage::Optimized,
        }
    }

    fn describe(self, stage: Stage, layers: Layers) -> Result<Described> {
        let inference = Inference::new(self, layers)?;
        let statements = self.statements(&inference)?;
        let mut summary = self.summary(&inference, &statements);
        let mut name = self.name().to_owned();
        let (stage, statements, diff) = match stage {
            _ if stage.pass() == Some(CSE) => {
                let diff = self.merged(&inference, statements);
                let listed = if stage == Stage::Cse { diff.after.clone() } else { diff.unified() };
                (stage, listed, Some(diff))
            }
            Stage::Versus(other) => {
                let other_name = self.paste.names.get(other).context("there is no such listing")?;
                name += &format!(" → {other_name}");
                let after =
                    self.paste.with(other, |it| it.statements(&Inference::new(it, layers)?))?;
                summary.heading.clone_from(&name);
                let diff = comparison::compared(statements, after);
                (stage, diff.unified(), Some(diff))
            }
            Stage::Diff(_) => return Err(needs_julia("any pass but CSE")),
            _ => (self.stage(), statements, None),
        };
        Ok(Described { name, form: self.form(), stage, summary, statements, diff })
    }

    fn form(self) -> String {
        let stage = match self.listing.form {
            Form::Lowered => "lowered",
            Form::Unoptimized => "typed",
            Form::Optimized => "optimized",
        };
        format!("pasted {}{stage} code", if self.listing.is_fragment { "fragment of " } else { "" })
    }

    /// The listings of the function that a statement calls: those of its signature, if any are.
    fn callees(self, at: usize) -> Vec<Callee> {
        let (paste, entry) = (self.paste, &self.listing.entries[at]);
        let found = entry.callee.as_ref().and_then(|name| paste.by_function.get(name));
        let Some(found) = found.filter(|_| self.listing.primitive(&paste.world, at).is_none())
        else {
            return Vec::new();
        };
        let dense = |text: &str| text.replace(' ', "");
        let arguments: Vec<_> =
            entry.invoked.iter().map(|ty| format!("::{}", dense(&ty.text))).collect();
        let arguments = format!("({})", arguments.join(","));
        let found = &found[..found.len().min(MOST_CHOICES)];
        let is_exact = |&index: &usize| dense(&paste.names[index]).contains(&arguments);
        let exact: Vec<_> = found.iter().copied().filter(is_exact).collect();
        let callee = |&index: &usize| Callee {
            is_task: false,
            label: paste.names[index].clone(),
            pick: Pick::Listing(index),
            frame: None,
        };
        if exact.is_empty() || entry.invoked.is_empty() { found } else { &exact }
            .iter()
            .map(callee)
            .collect()
    }
}
