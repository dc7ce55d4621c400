//! The views of a frame that are no listing of statements: its source with the inferred types in
//! place, its syntax tree, and Julia's LLVM IR and native code for it.

use anyhow::{Context, Result, bail};

use super::beyond::task_bodies;
use super::program::Connection;
use super::{Inquiry, Program, Query, Unavailable};
use crate::paste::{Paste, needs_julia};
use crate::source::{Annotated, TextLine, machine_lines};
use crate::tree::FrameRef;

#[derive(Debug)]
pub struct ShowText(pub Query, pub Rendering);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rendering {
    Source,
    Syntax,
    /// `debug` keeps the comments that name source lines and inlined functions.
    Llvm {
        debug: bool,
    },
    Native {
        debug: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Text {
    pub rendering: Rendering,
    pub lines: Vec<TextLine>,
    /// Why types are lacking, or what else the reader should know.
    pub note: Option<String>,
}

impl Rendering {
    fn what(self) -> &'static str {
        match self {
            Rendering::Source => "the source",
            Rendering::Syntax => "the syntax tree",
            Rendering::Llvm { .. } => "LLVM IR",
            Rendering::Native { .. } => "native code",
        }
    }
}

impl Inquiry for ShowText {
    type Answer = Text;

    fn of_program(self, Program { connection, trees, .. }: &mut Program) -> Result<Text> {
        let ShowText(query, rendering) = self;
        let (at, what) = (&query.frame(trees)?, rendering.what());
        let tasks: Vec<_> = match rendering {
            Rendering::Llvm { .. } | Rendering::Native { .. } => Vec::new(),
            _ => task_bodies(&query, trees)?.into_iter().map(|(_, body)| body).collect(),
        };
        let annotated = || annotated(connection, at, &tasks);
        let (lines, note) = match rendering {
            Rendering::Llvm { debug } => machine_code(connection, at, "llvm", debug, what)?,
            Rendering::Native { debug } => machine_code(connection, at, "native", debug, what)?,
            Rendering::Source => annotated().map(|it| (it.source(), it.note))?,
            Rendering::Syntax => annotated().map(|it| (it.syntax_tree(), it.note))?,
        };
        Ok(Text { rendering, lines, note: note.map(str::to_owned) })
    }

    fn of_paste(self, _: &Paste) -> Result<Text> {
        bail!(Unavailable(needs_julia(self.1.what()).to_string()))
    }
}

/// The lines, with a note if they are not what runs for this frame.
fn machine_code(
    connection: &Connection,
    at: &FrameRef,
    language: &str,
    debug: bool,
    what: &str,
) -> Result<(Vec<TextLine>, Option<&'static str>)> {
    let frame = at.frame();
    let listing = connection.julia(what)?.machine_code(language, &frame.instance);
    let listing = listing.with_context(|| format!("Julia could not make {what} for this frame"))?;
    let lines = machine_lines(&listing.map_err(Unavailable)?, debug);
    let note = "Julia compiles this for the argument types alone, without the constants.";
    let caveat = "These types are abstract: what runs is compiled for the concrete ones.";
    let is_abstract = !at.tree.analysis.world.types.is_dispatch_tuple(frame.instance.signature);
    Ok((lines, is_abstract.then_some(caveat).or(frame.is_specialized.then_some(note))))
}

fn annotated<'a>(
    connection: &Connection,
    at: &'a FrameRef,
    tasks: &'a [FrameRef],
) -> Result<Annotated<'a>> {
    let frame = at.frame();
    let Some(parsed) = connection.reader.syntax(frame.instance.method, frame.method.is_users)
    else {
        connection.julia(match frame.method.is_users {
            true => "source that the capture left out",
            false => "the source of Julia's own methods",
        })?;
        bail!(Unavailable(format!("Julia has no source in {}.", frame.method.file)));
    };
    Ok(Annotated::new(at, tasks, parsed))
}
