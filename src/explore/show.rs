//! The requests for a page.

use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::context::in_context;
use super::program::Connection;
use super::wrappers::past_wrappers;
use super::{Goal, Inquiry, Measured, Page, Program, Query, Route};
use crate::agreement::Claims;
use crate::diagnostics::repeats;
use crate::listing::{Summary, Thrown};
use crate::paste::Paste;
use crate::tree::{FrameRef, Stage};
use crate::world::World;
use crate::world::frames::{self, Written};

const ONLY_PASTES: &str = "only the listings of a paste can be compared with each other";

/// The page for a query, as far as its path can be followed.
#[derive(Debug)]
pub struct ShowPage(pub Query);

impl Inquiry for ShowPage {
    type Answer = Page;
    const MAY_LOAD_FILES: bool = true;

    fn of_program(self, program: &mut Program) -> Result<Page> {
        let profile = program.profile(&self.0.call);
        let Program { connection, trees, profiles, .. } = program;
        let (ShowPage(query), world) = (self, trees.world.clone());
        ensure!(!matches!(query.stage, Stage::Versus(_)), ONLY_PASTES);
        let walk = query.walk(trees)?;
        let (at, matches) = (walk.end(), &walk.matches);
        let written = walk.frames.iter().map(|it| Written::frame(&world, &it.frame().instance));
        let written = without_wrappers(written);
        let method = at.frame().instance.method;
        let callers = walk.frames.iter().rev().skip(1);
        let mut in_tree = callers.take_while(|caller| Rc::ptr_eq(&caller.tree, &at.tree));
        let is_recursive_call = in_tree.any(|caller| caller.frame().instance.method == method);

        let mut summary = summary(&world, at);
        let is_covered = matches.found[query.method].covers && !matches.ambiguous;
        summary.effects.nothrow &= is_covered || !walk.steps.is_empty();
        let (statements, diff) = at.tree.listing(at.id, query.stage);
        summary.stale = stale(connection, &world, &query.call).unwrap_or_default();
        let source = at.frame().method.is_users.then(|| world.facts.source(method));
        let earlier = profiles.earlier(&query.call);
        let here = Query { path: walk.steps.clone(), ..query.clone() };
        let repeats = match query.stage.is_our_diff() {
            true => in_context(&here, trees, |context, _| repeats::in_frame(context))?,
            false => Vec::new(),
        };
        Ok(Page {
            measured: Measured::of(profile, earlier, &walk, (query.stage, &statements)),
            route: Route::along(&query, &walk),
            lost: walk.lost,
            query: here,
            trail: written.iter().map(|it| it.briefly(&world)).collect(),
            short_trail: written.iter().map(|it| it.without_arguments(&world)).collect(),
            methods: matches
                .found
                .iter()
                .map(|it| frames::method(&world, it.method, None))
                .collect(),
            summary,
            statements,
            diff,
            repeats,
            source: source.flatten().unwrap_or_default(),
            form: None,
            claims: Claims::of(at, is_recursive_call),
        })
    }

    fn of_paste(self, paste: &Paste) -> Result<Page> {
        super::paste::page(paste, self.0)
    }
}

/// The page for a query or, if that is a wrapper's, for the method that does the work. A capture
/// opens at the frame where it was saved.
#[derive(Debug)]
pub struct Enter(pub Query);

impl Inquiry for Enter {
    type Answer = Page;
    const MAY_LOAD_FILES: bool = true;

    fn of_program(self, program: &mut Program) -> Result<Page> {
        match Goal::saved(&program.connection.reader, &self.0) {
            Some(goal) => Follow(goal).of_program(program),
            None => ShowPage(past_wrappers(self.0, &mut program.trees)?).of_program(program),
        }
    }

    fn of_paste(self, paste: &Paste) -> Result<Page> {
        ShowPage(self.0).of_paste(paste)
    }
}

/// The page at the end of a route, or as far along it as the program still goes.
#[derive(Debug)]
pub struct Follow(pub Goal);

impl Inquiry for Follow {
    type Answer = Page;
    const MAY_LOAD_FILES: bool = true;

    fn of_program(self, program: &mut Program) -> Result<Page> {
        let (query, lost) = self.0.resolve(&mut program.trees)?;
        Ok(Page { lost, ..ShowPage(query).of_program(program)? })
    }

    fn of_paste(self, paste: &Paste) -> Result<Page> {
        ShowPage(self.0.root()).of_paste(paste)
    }
}

/// The stage that compares a paste's listings with the one of this name or number.
pub struct Versus(pub String);

impl Inquiry for Versus {
    type Answer = Stage;

    fn of_program(self, _: &mut Program) -> Result<Stage> {
        bail!(ONLY_PASTES)
    }

    fn of_paste(self, paste: &Paste) -> Result<Stage> {
        paste.position(&self.0).map(Stage::Versus)
    }
}

/// A method with keywords is one call in the source, and two frames.
fn without_wrappers(frames: impl Iterator<Item = Written>) -> Vec<Written> {
    let mut kept: Vec<Written> = Vec::new();
    for frame in frames {
        kept.pop_if(|caller| caller.is_wrapper_of(&frame));
        kept.push(frame);
    }
    kept
}

fn summary(world: &World, at: &FrameRef) -> Summary {
    let frame = at.frame();
    let (report, lister) = (at.tree.report(at.id), at.tree.lister(at.id));
    let effects = at.tree.effects(at.id);
    let compiled = world.wider_instance(&frame.instance);
    Summary {
        heading: lister.heading(),
        file: frame.method.file.clone(),
        line: frame.method.line,
        returns: lister.typing(frame.result, true),
        // The optimizer may prove that nothing is thrown where inference could not.
        exception: Some(if effects.nothrow {
            Thrown::Nothing
        } else {
            lister.thrown(frame.exception)
        }),
        effects,
        verdict: report.verdict,
        attributes: report.attributes.clone(),
        lacks: report.lacks.clone(),
        sites: report.sites.clone(),
        compiled_for: compiled.map(|wider| frames::call(world, &wider)),
        stale: Vec::new(),
    }
}

/// Only a REPL can be out of date. A Julia of our own has loaded the files as they are.
fn stale(connection: &Connection, world: &World, call: &str) -> Option<Vec<String>> {
    let repl = connection.repl()?;
    let unchecked = || vec!["The files could not be compared with Julia's code.".to_owned()];
    let signature = world.facts.signature(&world.types, call).ok()?;
    Some(repl.stale(signature).unwrap_or_else(unchecked))
}
